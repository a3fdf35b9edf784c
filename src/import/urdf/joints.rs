//! Joints: the tree that they make of the links, their limits, and their mimics.

use super::units::{look_like_degrees, per_urdf_unit};
use super::{UrdfReader, dynamics, values};
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Diagnostic, list};
use crate::expression::Affine;
use crate::geometry::Vector;
use crate::import::xml::Element;
use crate::model::{Coupling, DofId, JointKind, ObjectId, Range, dependency_order};
use foldhash::HashMap;
use nalgebra::Unit;

#[derive(Clone, Copy, PartialEq)]
enum UrdfJointType {
    Revolute,
    Continuous,
    Prismatic,
    Fixed,
    Floating,
    Planar,
    /// Only PyBullet has it.
    Spherical,
}

impl Keyword for UrdfJointType {
    const WORDS: &[(&str, Self)] = &[
        ("revolute", Self::Revolute),
        ("continuous", Self::Continuous),
        ("prismatic", Self::Prismatic),
        ("fixed", Self::Fixed),
        ("floating", Self::Floating),
        ("planar", Self::Planar),
        ("spherical", Self::Spherical),
    ];
}

/// Each joint's element, and its child's object unless it has a fault.
type Joints<'a> = HashMap<&'a str, (&'a Element, Option<ObjectId>)>;

impl<'a> UrdfReader<'a, '_> {
    pub(super) fn read_joints(&mut self, robot: &'a Element) {
        let mut joints = Joints::default();
        let (mut hangs_by, mut found, mut is_whole) = (HashMap::default(), Vec::new(), true);
        for joint in robot.all("joint") {
            if self.load.report.is_full() {
                return;
            }
            let name = self.take(values::name(joint).and_then(|name| unique(name, joint, &joints)));
            let child = name.and_then(|name| self.hang(name, joint, &mut hangs_by));
            is_whole &= child.is_some();
            let Some(name) = name else { continue };
            let (mount, movement) = (values::origin(joint), self.read_movement(name, joint));
            let (mount, movement) = (self.take(mount), self.take(movement));
            let child = child.zip(movement).map(|(child, movement)| {
                self.draft.objects[child].mount = mount.unwrap_or_default();
                found.push((child, name, movement, joint));
                child
            });
            joints.insert(name, (joint, child));
        }
        if is_whole {
            self.check_one_root();
        }
        // Joints are numbered in the order of their links.
        found.sort_by_key(|found| found.0);
        let mut mimics = Vec::new();
        for (child, name, (kind, axis, limits), joint) in found {
            // A joint's own name wins over the name of another's value.
            let is_named =
                |&(suffix, _): &(&str, _)| !suffix.is_empty() && joints.contains_key(&*format!("{name}{suffix}"));
            let kind = if kind.values().iter().any(is_named) { JointKind::Fixed } else { kind };
            let Some(id) = self.draft.add_joint(child, name.into(), kind, axis) else { continue };
            let (own, scale) = (self.draft.dofs[id].joint, self.per_urdf_unit(id));
            self.draft.joints[own].dynamics = dynamics::read(joint, scale, &mut self.load.report);
            if kind.values().len() == 1 {
                self.draft.dofs[id].limits = limits.map(|limit| limit * scale);
                mimics.extend(joint.child("mimic").map(|mimic| (id, mimic)));
            }
        }
        self.read_mimics(&mimics, &joints);
    }

    fn per_urdf_unit(&self, id: DofId) -> f64 {
        per_urdf_unit(self.draft.dofs[id].quantity, self.draft.unit)
    }

    /// Attaches a joint's child to its parent, and returns the child.
    fn hang(
        &mut self,
        name: &str,
        joint: &'a Element,
        hangs_by: &mut HashMap<ObjectId, &'a Element>,
    ) -> Option<ObjectId> {
        let [parent, child] = ["parent", "child"].map(|end| {
            let link = self.end(name, joint, end);
            self.take(link)
        });
        let (parent, child) = (parent?, child?);
        if let Some(first) = hangs_by.insert(child, joint) {
            let (link, other) = (&self.draft.objects[child].name, first.get("name").unwrap_or_default());
            let fault =
                joint.location.error(format!("the link `{link}` has two parents, by `{other}` and by `{name}`"));
            self.load
                .report
                .add(fault.also(&first.location, "the other is here").hint("URDF cannot hold a closed loop"));
            return None;
        }
        self.draft.objects[child].parent = Some(parent);
        Some(child)
    }

    fn end(&mut self, name: &str, joint: &'a Element, end: &str) -> Checked<ObjectId> {
        let element = joint.required_child(end)?;
        let written = element.required("link")?;
        match (self.links.get(written.value.as_str()), written.value.as_str()) {
            (Some(&id), _) => Ok(id),
            (None, "world") if end == "parent" => Ok(self.add_link("world", element)),
            (None, link) => {
                let fault =
                    written.location.error(format!("there is no link `{link}`, the {end} of the joint `{name}`"));
                Err(fault.suggest(link, self.draft.objects.iter().map(|object| object.name.as_str())))
            }
        }
    }

    /// The limits are in radians or metres.
    fn read_movement(&mut self, name: &str, joint: &Element) -> Checked<(JointKind, Unit<Vector>, Range)> {
        let written = joint.required("type")?;
        let kind = UrdfJointType::from_word(written.value.trim()).ok_or_else(|| {
            written
                .location
                .error(format!("there is no joint type `{}`", written.value))
                .suggest(&written.value, UrdfJointType::words())
        })?;
        let moves = match kind {
            UrdfJointType::Revolute | UrdfJointType::Continuous => JointKind::Hinge,
            UrdfJointType::Prismatic => JointKind::Slide,
            UrdfJointType::Fixed => return Ok((JointKind::Fixed, Vector::x_axis(), Range::ALL)),
            UrdfJointType::Floating => return Ok((JointKind::Free, Vector::x_axis(), Range::ALL)),
            UrdfJointType::Spherical => return Ok((JointKind::Ball, Vector::x_axis(), Range::ALL)),
            // Exporters give a zero axis to any joint that is not a hinge or a slide.
            UrdfJointType::Planar => {
                return Ok((JointKind::Planar, axis(name, joint).unwrap_or(Vector::x_axis()), Range::ALL));
            }
        };
        let axis = axis(name, joint);
        let axis = self.take(axis).unwrap_or(Vector::x_axis());
        // Real grippers get the limits of their followers wrong, and ROS never looks at them.
        let is_limited = kind != UrdfJointType::Continuous && joint.child("mimic").is_none();
        let limits = if is_limited { self.limits(name, joint)? } else { Range::ALL };
        if let Some(limit) = joint.child("limit").filter(|_| moves == JointKind::Hinge) {
            look_like_degrees(limits, &limit.location)
                .into_iter()
                .for_each(|fault| self.warn(fault.hint("URDF's are in radians")));
        }
        Ok((moves, axis, limits))
    }

    fn limits(&mut self, name: &str, joint: &Element) -> Checked<Range> {
        let Some(limit) = joint.child("limit") else {
            self.warn(joint.location.error(format!("the joint `{name}` has no <limit>, so it is unbounded")));
            return Ok(Range::ALL);
        };
        let (low, high) = match (values::bound(limit, "lower")?, values::bound(limit, "upper")?) {
            (None, None) => return Ok(Range::ALL),
            (low, high) => (low.unwrap_or(0.0), high.unwrap_or(0.0)),
        };
        if low > high || (low == high && low.is_infinite()) {
            self.warn(limit.location.error(format!("`lower` is above `upper`, so the joint `{name}` is unbounded")));
            return Ok(Range::ALL);
        }
        Ok(Range { low, high })
    }

    fn check_one_root(&mut self) {
        let roots: Vec<_> = self.draft.objects.iter().filter(|object| object.parent.is_none()).collect();
        if let [first, second, ..] = roots[..] {
            let names = list(roots.iter().map(|root| root.name.as_str()));
            let fault = second.location.error(format!("a robot has one root link, but no joint holds {names}"));
            self.load
                .report
                .add(fault.also(&first.location, "this is a root too").hint("join them with a fixed joint"));
        }
    }

    fn read_mimics(&mut self, mimics: &[(DofId, &Element)], joints: &Joints) {
        let mut lines = vec![None; self.draft.dofs.len()];
        for &(follower, mimic) in mimics {
            let line = if self.load.report.is_full() { return } else { self.mimic(follower, mimic, joints) };
            lines[follower.index()] = self.take(line).flatten().map(|line| (line, &mimic.location));
        }
        for ring in dependency_order(lines.len(), |id| lines[id].map(|(line, _)| line.variable.index())).1 {
            let names = list(ring.iter().map(|&id| self.draft.dofs.raw[id].name.as_str()));
            let problem = if ring.len() == 1 { "mimics itself" } else { "mimic one another, in a ring" };
            if let Some((_, location)) = lines[ring[0]].take() {
                self.load.report.add(location.error(format!("{names} {problem}")));
            }
        }
        for (follower, (line, location)) in lines.into_iter().enumerate().filter_map(|(id, line)| Some((id, line?))) {
            self.draft.couplings.push(Coupling::new(follower.into(), line.into(), location.clone()));
        }
    }

    /// The follower as a function of its leader. If that is fixed, the follower is held at its offset instead.
    fn mimic(&mut self, follower: DofId, mimic: &Element, joints: &Joints) -> Checked<Option<Affine<DofId>>> {
        let written = mimic.required("joint")?;
        let (_, leader) = joints.get(written.value.as_str()).ok_or_else(|| {
            let (mut names, own) = (Vec::from_iter(joints.keys().copied()), &self.draft.dofs[follower].name);
            names.sort_unstable();
            let fault = written.location.error(format!("there is no joint `{}` for `{own}` to mimic", written.value));
            fault.suggest(&written.value, names.into_iter())
        })?;
        let leader = &self.draft.objects[leader.ok_or_else(Diagnostic::echo)?];
        let [multiplier] = values::optional(mimic, "multiplier")?.unwrap_or([1.0]);
        let [offset] = values::optional(mimic, "offset")?.unwrap_or([0.0]);
        let offset = offset * self.per_urdf_unit(follower);
        let values: Vec<_> = leader.joints().flat_map(|joint| self.draft.joints[joint].dofs()).collect();
        let [variable] = values[..] else {
            let why = if values.is_empty() {
                "is fixed, so what mimics it stays put too"
            } else {
                "has several values, so what mimics it stays put"
            };
            self.warn(mimic.location.error(format!("`{}` {why}", written.value)));
            self.draft.dofs[follower].limits = Range { low: offset, high: offset };
            return Ok(None);
        };
        let ratio = self.per_urdf_unit(follower) / self.per_urdf_unit(variable);
        Ok(Some(Affine { variable, scale: multiplier * ratio, offset }))
    }
}

fn unique<'a>(name: &'a str, joint: &Element, joints: &Joints) -> Checked<&'a str> {
    let twice = || joint.location.error(format!("there are two joints named `{name}`"));
    joints.get(name).map_or(Ok(name), |(first, _)| Err(twice().also(&first.location, "the other is here")))
}

fn axis(name: &str, joint: &Element) -> Checked<Unit<Vector>> {
    let Some(axis) = joint.child("axis") else { return Ok(Vector::x_axis()) };
    let direction = values::optional::<3>(axis, "xyz")?.map_or(Vector::x(), Vector::from);
    let zero = || axis.location.error(format!("the axis of the joint `{name}` is zero, so it has no direction"));
    Unit::try_new(direction / direction.amax(), 0.0).ok_or_else(zero)
}

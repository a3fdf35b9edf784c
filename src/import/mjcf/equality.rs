//! `<equality>`: a `joint` is a coupling, and a `connect` is a loop.

use super::MjcfReader;
use super::document::MAIN_CLASS;
use super::scope::pairs;
use super::styled::Styled;
use crate::diagnostic::{Checked, Location};
use crate::expression::{Affine, Formula};
use crate::geometry::Point;
use crate::import::xml::{Attribute, Element};
use crate::model::{Attachment, Coupling, DofId, Joint, JointId, Loop, ObjectId, PerJoint, Range};
use crate::union_find::UnionFind;
use foldhash::HashSet;

/// The stiffness of a joint that is drawn at a limit, against which a spring is taken to press it.
const STOP: f64 = 1e4;

impl<'a> MjcfReader<'a, '_> {
    pub(super) fn read_equalities(&mut self) {
        let mut followers = HashSet::default();
        for (instance, element) in self.children_of("equality") {
            let read = self.instances[instance].document.styled(element, "equality", MAIN_CLASS).and_then(|equality| {
                match (equality.word("active", &["true", "false"])?, element.name.as_str()) {
                    ("false", _) => {}
                    (_, "joint") => self.couple(instance, &equality, &mut followers)?,
                    (_, "connect") => self.connect(instance, element)?,
                    (_, other) => self.leave_out(element, &format!("an equality of the kind <{other}>")),
                }
                Ok(())
            });
            self.take(read);
        }
        if !self.draft.loops.is_empty() {
            let driven = self.driven_joints();
            self.free_joints(driven);
        }
    }

    /// What a kind of section holds, in each instance.
    pub(super) fn children_of(&self, section: &'static str) -> Vec<(usize, &'a Element)> {
        let of_instance = |index: usize| {
            let sections = self.instances[index].document.root.all(section);
            sections.flat_map(move |section| section.children.iter().map(move |child| (index, child)))
        };
        (0..self.instances.len()).flat_map(of_instance).collect()
    }

    /// `joint1` less its `ref` is a polynomial of `joint2` less its own, in radians and metres.
    fn couple(&mut self, instance: usize, equality: &Styled<'a>, followers: &mut HashSet<DofId>) -> Checked<()> {
        let (element, terms) = (equality.own(), equality.leading("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?);
        let first = self.joints.find(&self.instances[instance], element.required("joint1")?)?;
        let Some(second) = element.attribute("joint2") else {
            return first.into_iter().try_for_each(|(_, joint)| {
                let line = self.value_of_qpos(joint, &element.location)?;
                if !followers.insert(line.variable) {
                    self.leave_out(element, "a second equality for one joint");
                    return Ok(());
                }
                let (dof, value) = (&mut self.draft.dofs[line.variable], line.apply(terms[0]));
                (dof.limits, dof.start) = (Range { low: value, high: value }, Some((value, element.location.clone())));
                Ok(())
            });
        };
        for joints in pairs(&first, &self.joints.find(&self.instances[instance], second)?) {
            let [one, other] = joints.map(|joint| self.value_of_qpos(joint, &element.location));
            let (one, other) = (one?, other?);
            let is_line = terms[1] != 0.0 && terms[2..] == [0.0; 3];
            // A joint that already follows another leads instead, as the motor of several fingers may.
            let (follower, leader, terms) = match [one, other].map(|line| followers.contains(&line.variable)) {
                [false, _] => (one, other, terms),
                [true, false] if is_line => (other, one, [-terms[0] / terms[1], terms[1].recip(), 0.0, 0.0, 0.0]),
                _ => {
                    self.leave_out(element, "a second equality for one joint");
                    continue;
                }
            };
            let qpos =
                Affine { variable: leader.variable.index(), scale: leader.scale.recip(), offset: leader.solve(0.0) };
            let formula = Formula::polynomial(&terms, qpos).scaled(follower.scale, follower.offset);
            self.draft.couplings.push(Coupling::new(follower.variable, formula, element.location.clone()));
            followers.insert(follower.variable);
            // MuJoCo's limits are soft.
            let dof = &mut self.draft.dofs[follower.variable];
            (dof.limits, dof.start) = (Range::ALL, None);
        }
        Ok(())
    }

    /// The value of a hinge or a slide, as a function of its `qpos` less its `ref`.
    fn value_of_qpos(&self, id: JointId, location: &Location) -> Checked<Affine<DofId>> {
        let joint = &self.draft.joints[id];
        let [(_, quantity)] = joint.kind.values() else {
            return Err(location.error(format!("`{}` is not a hinge or a slide", joint.name)));
        };
        Ok(Affine { variable: joint.dof(0), scale: quantity.per_radian_or(1.0), offset: joint.zero })
    }

    fn connect(&mut self, instance: usize, element: &'a Element) -> Checked<()> {
        let all = if let Some(site) = element.attribute("site1") {
            pairs(
                &self.sites.find(&self.instances[instance], site)?,
                &self.sites.find(&self.instances[instance], element.required("site2")?)?,
            )
        } else {
            let bodies = |name: Option<&'a Attribute>| match name.filter(|name| name.value != "world") {
                Some(name) => self
                    .bodies
                    .find(&self.instances[instance], name)
                    .map(|all| all.into_iter().map(|(suffix, id)| (suffix, Some(id))).collect()),
                None => Ok(vec![("".into(), None)]),
            };
            let (anchor, rest) = (Point::from(element.required("anchor")?.numbers()?), |id: Option<ObjectId>| {
                id.map(|id| self.rest[id]).unwrap_or_default()
            });
            let ends = |objects: [_; 2]| {
                objects.map(|object| Attachment { object, point: rest(object).inv_mul(&rest(objects[0])) * anchor })
            };
            pairs(&bodies(Some(element.required("body1")?))?, &bodies(element.attribute("body2"))?)
                .into_iter()
                .map(ends)
                .collect()
        };
        for ends in all {
            let name = match element.get("name") {
                Some(name) => format!("{}{name}{}", self.instances[instance].prefix, self.instances[instance].suffix),
                None => format!("connect_{}", self.draft.loops.len() + 1),
            };
            let (cam, free, stiffnesses) = Default::default();
            let location = element.location.clone();
            self.draft.loops.push(Loop { name, ends, cam, length: 0.0, free, stiffnesses, included: false, location });
        }
        Ok(())
    }

    /// Those that are locked or that an actuator drives, directly or through a fixed tendon, and those coupled to one.
    fn driven_joints(&mut self) -> PerJoint<bool> {
        let (actuators, mut names) = (self.children_of("actuator"), Vec::new());
        let pulled: HashSet<_> =
            actuators.iter().filter_map(|&(instance, own)| Some((instance, own.get("tendon")?))).collect();
        for (instance, tendon) in self.children_of("tendon") {
            if tendon.name == "fixed" && tendon.get("name").is_some_and(|name| pulled.contains(&(instance, name))) {
                names.extend(tendon.children.iter().filter_map(|own| Some((instance, own.attribute("joint")?))));
            }
        }
        let joint = |&(instance, own): &(usize, &'a Element)| {
            Some((instance, Styled::plain(own).any_of(&["joint", "jointinparent"])?))
        };
        let is_locked =
            |joint: &Joint| joint.dofs().map(|id| self.draft.dofs[id].limits).any(|own| own.low == own.high);
        let mut driven: PerJoint<_> = self.draft.joints.iter().map(is_locked).collect();
        for (instance, name) in names.into_iter().chain(actuators.iter().filter_map(joint)) {
            let found = self.joints.find(&self.instances[instance], name);
            self.take(found).into_iter().flatten().for_each(|(_, id)| driven[id] = true);
        }
        let mut sets = UnionFind::new(driven.len());
        let joint_of = |id: DofId| self.draft.dofs[id].joint.index();
        self.draft
            .couplings
            .iter()
            .for_each(|own| own.leaders().for_each(|leader| sets.join(joint_of(leader), joint_of(own.follower))));
        let moved: HashSet<_> = (0..driven.len()).filter(|&id| driven.raw[id]).map(|id| sets.find(id)).collect();
        (0..driven.len()).map(|id| moved.contains(&sets.find(id))).collect()
    }

    /// Frees the joints round each loop that nothing drives. Of loops that share joints and have no driver, the first is one.
    fn free_joints(&mut self, mut driven: PerJoint<bool>) {
        let draft = &mut self.draft;
        let around = |closed: &Loop| {
            // A parent comes before its children, so the later of two objects is never their common ancestor.
            let (mut ends, mut joints) = (closed.ends.map(|end| end.object), Vec::new());
            while let Some(later) = ends[0].max(ends[1]).filter(|_| ends[0] != ends[1]) {
                joints.extend(draft.objects[later].joints());
                ends = [ends[0].min(ends[1]), draft.objects[later].parent];
            }
            joints.sort_unstable();
            joints
        };
        let (rounds, mut sets) = (Vec::from_iter(draft.loops.iter().map(around)), UnionFind::new(driven.len()));
        rounds.iter().flat_map(|joints| joints.windows(2)).for_each(|pair| sets.join(pair[0].index(), pair[1].index()));
        let mut followers = HashSet::default();
        for coupling in &draft.couplings {
            let follower = draft.dofs[coupling.follower].joint;
            followers.insert(follower);
            coupling.leaders().for_each(|leader| sets.join(draft.dofs[leader].joint.index(), follower.index()));
        }
        let mut has_driver: HashSet<_> =
            driven.keys().filter(|&id| driven[id]).map(|id| sets.find(id.index())).collect();
        let mut in_loops = rounds.concat();
        in_loops.sort_unstable();
        for id in in_loops.into_iter().filter(|id| !followers.contains(id) && draft.joints[*id].dofs().len() == 1) {
            driven[id] |= has_driver.insert(sets.find(id.index()));
        }
        for (closed, joints) in draft.loops.iter_mut().zip(rounds) {
            for joint in joints.into_iter().filter(|joint| !driven[*joint] && !followers.contains(joint)) {
                for id in draft.joints[joint].dofs() {
                    // MuJoCo's limits are soft, and have already chosen the first guess.
                    let Range { low, high } = std::mem::replace(&mut draft.dofs[id].limits, Range::ALL);
                    let is_on_stop = [low, high].contains(&draft.joints[joint].zero);
                    closed.free.push((id, closed.location.clone()));
                    closed.stiffnesses.push(self.stiffnesses[joint] + if is_on_stop { STOP } else { 0.0 });
                }
            }
        }
    }
}

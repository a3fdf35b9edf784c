//! MoveIt's SRDF: its `group_state`s are poses, and its `disable_collisions` are pairs that may touch. One that was only
//! found never stops a robot from opening.

use super::{UrdfReader, per_urdf_unit};
use crate::diagnostic::{Checked, Diagnostic, Location, Report};
use crate::geometry::{Rotation, Vector};
use crate::import::options::Argument;
use crate::import::robot_poses::RobotPoses;
use crate::import::xml::{self, Element};
use crate::import::{urdf::UNBOUNDED, xacro};
use crate::model::{DofId, DraftPose, Joint, JointKind, ball};
use crate::paths;
use foldhash::HashMap;
use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The fault, if this is MoveIt's description of a robot, whose root is a `<robot>` too.
pub fn refusal(robot: &Element) -> Option<Diagnostic> {
    const TAGS: [&str; 7] = [
        "group",
        "group_state",
        "end_effector",
        "virtual_joint",
        "passive_joint",
        "disable_collisions",
        "disable_default_collisions",
    ];
    let is_srdf = || {
        let is_named_so =
            robot.location.path().file_name().is_some_and(|name| name.to_string_lossy().contains(".srdf"));
        let macros = robot.all("xacro:macro").flat_map(|definition| &definition.children);
        is_named_so || robot.children.iter().chain(macros).any(|child| TAGS.contains(&child.name.as_str()))
    };
    (robot.child("link").is_none() && is_srdf()).then(|| {
        let fault = robot.location.error("this is an SRDF, which groups a robot's links but does not describe them");
        fault.hint("open the robot's URDF or xacro file")
    })
}

/// A file's name up to its first dot, in lower case.
fn base_name(path: &Path) -> String {
    paths::stem(path).split('.').next().unwrap_or_default().to_lowercase()
}

impl UrdfReader<'_, '_> {
    /// `file` is the robot's own.
    pub(super) fn read_srdf(&mut self, named: Option<&Path>, arguments: &[Argument], file: &Location) {
        let srdf = match named {
            Some(path) => self.named_srdf(path, arguments),
            None => self.candidates().iter().find_map(|path| self.found_srdf(path, arguments, file)),
        };
        let Some(srdf) = srdf else { return };
        self.read_group_states(&srdf, named.is_some());
        let pair = |pair: &Element| Some([*self.links.get(pair.get("link1")?)?, *self.links.get(pair.get("link2")?)?]);
        let pairs: Vec<_> = srdf.all("disable_collisions").filter_map(pair).collect();
        self.draft.exclude(pairs);
    }

    fn open_srdf(&mut self, path: &Path, arguments: &[Argument], from: Option<&Location>) -> Checked<Element> {
        let root = xml::parse(self.load.files.source(path, from)?.span())?;
        let root = if xacro::is_used(&root) { xacro::expand(self.load, &root, arguments)?.0 } else { root };
        if root.name != "robot" || root.all("link").flat_map(|link| &link.children).any(|own| own.name != "sphere") {
            return Err(root
                .location
                .error("this is not an SRDF")
                .hint("that is a <robot> of groups and their states"));
        }
        Ok(root)
    }

    fn named_srdf(&mut self, path: &Path, arguments: &[Argument]) -> Option<Element> {
        let opened = self.open_srdf(path, arguments, None);
        let srdf = self.take(opened)?;
        if let Some(name) = srdf.attribute("name").filter(|name| name.value != self.draft.name) {
            self.warn(name.location.error(format!("this SRDF is for `{}`, not `{}`", name.value, self.draft.name)));
        }
        Some(srdf)
    }

    /// The file, if it is this robot's. One that cannot be read is worth a warning only if it is named like the robot's.
    fn found_srdf(&mut self, path: &Path, arguments: &[Argument], file: &Location) -> Option<Element> {
        let own = std::mem::take(&mut self.load.report);
        let opened = self.open_srdf(path, arguments, Some(file));
        let mut faults: Report = std::mem::replace(&mut self.load.report, own);
        let srdf = faults.take(opened);
        if srdf.is_none() && base_name(path) == base_name(self.path) {
            self.warn(faults.first().hint("the robot opens without this SRDF's poses"));
        }
        srdf.filter(|srdf| srdf.get("name") == Some(&self.draft.name))
    }

    /// The SRDFs beside the robot, and in the `config` and `srdf` folders of its package. Those named like it come first.
    fn candidates(&mut self) -> Vec<PathBuf> {
        // So that the window notices one that is written later.
        self.load.files.note(&self.path.with_extension("srdf"));
        let (world, beside) = (self.load.files.world, paths::beside(self.path, ""));
        let home = world.identity(&beside.join("."));
        let package = home.ancestors().find(|folder| world.is_file(&folder.join("package.xml")));
        // A package may have no manifest, or share one with other robots.
        let mut roots =
            Vec::from_iter(home.ancestors().take(if package == Some(&home) { 1 } else { 2 }).chain(package));
        roots.dedup();
        let folders = roots.into_iter().flat_map(|root| ["config", "srdf"].map(|folder| root.join(folder)));
        let is_srdf = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.ends_with(".srdf") || name.ends_with(".srdf.xacro")
        };
        let beside = if beside.as_os_str().is_empty() { ".".into() } else { beside };
        let mut found: Vec<_> =
            [beside].into_iter().chain(folders).flat_map(|own| world.list(&own)).filter(is_srdf).collect();
        let stem = |path: &Path| paths::stem(path).to_lowercase().replace(".urdf", "").replace(".srdf", "");
        found.sort_by_key(|path| (stem(path) != stem(self.path), base_name(path) != base_name(self.path)));
        found
    }

    /// States of one name in several groups are one pose, unless they disagree. Then the later takes its group's name too.
    fn read_group_states(&mut self, srdf: &Element, is_named: bool) {
        let joints: HashMap<_, _> = self.draft.joints.iter().map(|joint| (joint.name.as_str(), joint)).collect();
        let mut poses: IndexMap<String, (String, BTreeMap<DofId, f64>, &Location)> = IndexMap::new();
        for state in srdf.all("group_state") {
            let Some(name) = state.get("name").map(|name| name.replace(char::is_control, " ")) else { continue };
            let mut values = BTreeMap::new();
            for written in state.all("joint") {
                let name = written.get("name").unwrap_or_default();
                let read = match joints.get(name) {
                    Some(joint) => self.state_of(joint, written),
                    None if is_named => Err(written.location.error(format!("there is no joint `{name}`"))),
                    None => continue,
                };
                values.extend(
                    self.load
                        .report
                        .take(read.map_err(|fault| fault.hint("it is skipped").warning()))
                        .unwrap_or_default(),
                );
            }
            let differs =
                |other: &BTreeMap<_, _>| values.iter().any(|(id, own)| other.get(id).is_some_and(|other| other != own));
            let is_free = |name: &String| {
                !name.eq_ignore_ascii_case(DraftPose::START)
                    && poses.get(&name.to_lowercase()).is_none_or(|(_, other, _)| !differs(other))
            };
            let with_group = format!("{name}_{}", state.get("group").unwrap_or("srdf").replace(char::is_control, " "));
            let numbered = (poses.len()..).map(|number| format!("{with_group}_{number}"));
            let name = [name, with_group.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
            if !values.is_empty() && !name.trim().is_empty() {
                poses.entry(name.to_lowercase()).or_insert((name, BTreeMap::new(), &state.location)).1.extend(values);
            }
        }
        let mut all = RobotPoses::new(&self.draft);
        for (name, values, location) in poses.into_values() {
            all.add(&mut self.draft, &name, values.into_iter().collect(), location);
        }
    }

    /// A joint's values. A turn of any way is written as a quaternion, whose `w` comes last.
    fn state_of(&self, joint: &Joint, written: &Element) -> Checked<Vec<(DofId, f64)>> {
        let value = written.required("value")?;
        let numbers = xml::numbers(&value.value, &value.location)?;
        let plain = if joint.ball_angles().is_some() { joint.dofs().len() - 3 } else { joint.dofs().len() };
        let scaled =
            |(id, number): (DofId, &f64)| number * per_urdf_unit(self.draft.dofs[id].quantity, self.draft.unit);
        let mut values: Vec<_> = joint.dofs().zip(&numbers).take(plain).map(scaled).collect();
        let unfit =
            || value.location.error(format!("`{}` is not a value of `{}`", xml::excerpt(&value.value), joint.name));
        match (joint.kind, numbers.get(plain..)) {
            (JointKind::Fixed, _) => {}
            _ if numbers.iter().any(|number| number.abs() >= UNBOUNDED) => return Err(unfit()),
            (JointKind::Hinge | JointKind::Slide | JointKind::Planar, Some([])) => {}
            (JointKind::Ball | JointKind::Free, Some(xyzw @ [_, _, _, _])) => {
                let turn =
                    Rotation::try_new(nalgebra::Vector4::from_column_slice(xyzw).into(), 0.0).ok_or_else(unfit)?;
                values.extend(&ball::angles_near(turn, Vector::zeros()));
            }
            (JointKind::Hinge | JointKind::Slide | JointKind::Planar | JointKind::Ball | JointKind::Free, _) => {
                return Err(unfit());
            }
        }
        Ok(joint.dofs().zip(values).collect())
    }
}

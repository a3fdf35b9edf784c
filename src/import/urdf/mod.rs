//! Reads URDF into a draft. Where the specification and RViz differ, it follows RViz, as robots do.

mod collisions;
mod dynamics;
mod inertial;
mod joints;
mod materials;
mod spelling;
mod srdf;
mod units;
mod values;
mod visuals;

pub use units::{UNBOUNDED, look_like_degrees, per_urdf_unit};

use super::load::Load;
use super::options::Argument;
use super::xml::{self, Element};
use super::{address, xacro};
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::model::{Draft, DraftPose, Mass, Object, ObjectId, Up};
use crate::paths;
use foldhash::HashMap;
use std::path::Path;

/// The elements that ROS uses and a model has no place for, and what a conversion calls them.
const NOT_CARRIED: [(&str, &str); 6] = [
    ("transmission", "transmissions"),
    ("gazebo", "Gazebo settings"),
    ("ros2_control", "ros2_control settings"),
    ("sensor", "sensors"),
    ("safety_controller", "safety controllers"),
    ("calibration", "calibration"),
];

/// What the readers of links and joints share.
struct UrdfReader<'a, 'l> {
    load: &'a mut Load<'l>,
    /// The file that relative paths start from.
    path: &'a Path,
    draft: Draft,
    links: HashMap<&'a str, ObjectId>,
}

/// Also says whether the file is xacro. `srdf` is one that the user has named.
pub(super) fn read(load: &mut Load, text: Span, arguments: &[Argument], srdf: Option<&Path>) -> Checked<(Draft, bool)> {
    let file = text.location();
    let mut robot = xml::parse(text)?;
    if robot.name != "robot" {
        let fault = robot.location.error(format!("a URDF file holds a <robot>, not <{}>", robot.name));
        return Err(match robot.name.as_str() {
            "sdf" => fault.hint("SDFormat is not read; look for the robot's URDF, xacro or MJCF file"),
            "mujoco" => fault.hint("this is MJCF: give the file the extension `.xml`"),
            _ => fault,
        });
    }
    let mut draft = Draft { up: Up::Z, poses: vec![DraftPose::start()], ..Draft::default() };
    let (defines_macros, is_xacro) = (robot.child("xacro:macro").is_some(), xacro::is_used(&robot));
    if is_xacro {
        (robot, draft.params, draft.param_names) =
            xacro::expand(load, &robot, arguments).map_err(|fault| srdf::refusal(&robot).unwrap_or(fault))?;
    }
    spelling::check(&robot, &mut load.report);
    load.addresses.extend(address::all_in(&robot).into_iter().map(|address| (file.path().to_owned(), address)));
    if let Some(fault) = srdf::refusal(&robot) {
        return Err(fault);
    }
    if robot.child("link").is_none() {
        let fault = robot.location.error("this robot has no links");
        return Err(if defines_macros { fault.hint("it defines macros: open the file that uses them") } else { fault });
    }
    draft.name = robot.get("name").filter(|name| !name.is_empty()).map_or_else(|| paths::stem(file.path()), Into::into);
    let mut reader = UrdfReader { load, path: file.path(), draft, links: HashMap::default() };
    reader.note_what_is_not_carried(&robot);
    let links = reader.read_links(&robot)?;
    reader.read_inertials(&links);
    reader.read_joints(&robot);
    reader.read_visuals(&robot, &links);
    reader.defer_collisions(&links);
    reader.read_srdf(srdf, arguments, &file);
    let unknown = arguments.iter().filter(|argument| !reader.draft.param_names.contains(&argument.name));
    reader.load.refuse_arguments(unknown, "param or xacro argument", &reader.draft);
    if reader.load.report.is_full() { Err(Diagnostic::echo()) } else { Ok((reader.draft, is_xacro)) }
}

impl<'a> UrdfReader<'a, '_> {
    /// The value, or `None` once its fault is recorded.
    fn take<T>(&mut self, result: Checked<T>) -> Option<T> {
        self.load.report.take(result)
    }

    fn warn(&mut self, fault: Diagnostic) {
        self.load.report.add(fault.warning());
    }

    /// Makes an object of each link, and returns their elements in the same order.
    fn read_links(&mut self, robot: &'a Element) -> Checked<Vec<&'a Element>> {
        let mut links: Vec<&Element> = Vec::new();
        for link in robot.all("link") {
            let Some(name) = self.take(values::name(link)) else { continue };
            if let Some(&first) = self.links.get(name) {
                let fault = link.location.error(format!("there are two links named `{name}`"));
                self.load.report.add(fault.also(&links[first.index()].location, "the other is here"));
                continue;
            }
            self.load.spent.add(1, 0.0, &link.location)?;
            self.add_link(name, link);
            links.push(link);
        }
        Ok(links)
    }

    /// In a robot that gives any, a link with none weighs nothing, whatever density an including model has.
    fn read_inertials(&mut self, links: &[&Element]) {
        if links.iter().any(|link| link.child("inertial").is_some()) {
            for (object, link) in self.draft.objects.iter_mut().zip(links) {
                object.mass = Mass::Total(0.0);
                link.child("inertial").inspect(|element| inertial::read(element, object, &mut self.load.report));
            }
        }
    }

    fn add_link(&mut self, name: &'a str, written: &Element) -> ObjectId {
        let id = self.draft.objects.push_and_get_key(Object::new(name.to_owned(), written.location.clone()));
        self.links.insert(name, id);
        id
    }

    fn note_what_is_not_carried(&mut self, robot: &Element) {
        for (tag, what) in NOT_CARRIED {
            if robot.children.iter().any(|child| child.name == tag || child.child(tag).is_some()) {
                self.draft.not_carried.insert(what.into());
            }
        }
    }
}

#[cfg(test)]
mod tests;

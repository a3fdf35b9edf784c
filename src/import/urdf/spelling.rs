//! Warns of misspelt names. Any tool may add names to URDF, so an unknown one is a fault only if near a known one.

use crate::diagnostic::{Diagnostic, Location, Report, nearest};
use crate::import::xml::Element;

type KnownNames = &'static [&'static str];

/// Other tools' names that are near one of URDF's.
const FOREIGN: KnownNames = &["axis2", "iyx", "izx", "izy", "sensors"];

/// The attributes and children of an element. What simulators put in their own elements is not known.
fn vocabulary(element: &str) -> (KnownNames, KnownNames) {
    match element {
        "robot" => {
            (&["name", "version"], &["link", "joint", "material", "transmission", "gazebo", "ros2_control", "sensor"])
        }
        "link" => (&["name"], &["visual", "collision", "inertial"]),
        "visual" | "collision" => (&["name"], &["origin", "geometry", "material"]),
        "inertial" => (&[], &["origin", "mass", "inertia"]),
        "mass" => (&["value"], &[]),
        "inertia" => (&["ixx", "ixy", "ixz", "iyy", "iyz", "izz"], &[]),
        "origin" => (&["xyz", "rpy", "quat_xyzw"], &[]),
        "geometry" => (&[], &["box", "cylinder", "sphere", "capsule", "ellipsoid", "mesh"]),
        "box" => (&["size"], &[]),
        "sphere" => (&["radius"], &[]),
        "cylinder" | "capsule" => (&["radius", "length"], &[]),
        "mesh" => (&["filename", "scale"], &[]),
        "material" => (&["name"], &["color", "texture"]),
        "color" => (&["rgba"], &[]),
        "texture" => (&["filename"], &[]),
        "joint" => (
            &["name", "type"],
            &["origin", "parent", "child", "axis", "limit", "mimic", "dynamics", "calibration", "safety_controller"],
        ),
        "parent" | "child" => (&["link"], &[]),
        "axis" => (&["xyz"], &[]),
        "limit" => (&["lower", "upper", "effort", "velocity", "acceleration", "deceleration", "jerk"], &[]),
        "mimic" => (&["joint", "multiplier", "offset"], &[]),
        "dynamics" => (&["damping", "friction"], &[]),
        "calibration" => (&["rising", "falling", "reference_position"], &[]),
        "safety_controller" => (&["soft_lower_limit", "soft_upper_limit", "k_position", "k_velocity"], &[]),
        _ => (&[], &[]),
    }
}

pub fn check(robot: &Element, report: &mut Report) {
    let mut pending = vec![("", robot)];
    while let Some((owner, element)) = pending.pop() {
        let tag = element.name.as_str();
        let (attributes, children) = vocabulary(tag);
        for attribute in &element.attributes {
            let message = |name| format!("<{tag}> has no attribute `{name}`, so it is skipped");
            near_miss(&attribute.name, attributes, &attribute.location, message)
                .into_iter()
                .for_each(|f| report.add(f));
        }
        // The reader of visuals reports every shape that it cannot draw.
        for child in element.children.iter().filter(|_| (owner, tag) != ("visual", "geometry")) {
            let message = |name| format!("<{tag}> holds no element <{name}>, so it is skipped");
            near_miss(&child.name, children, &child.location, message).into_iter().for_each(|fault| report.add(fault));
        }
        let known = element.children.iter().rev().filter(|child| children.contains(&child.name.as_str()));
        pending.extend(known.map(|child| (tag, child)));
    }
}

fn near_miss(
    name: &str,
    known: KnownNames,
    location: &Location,
    message: impl Fn(String) -> String,
) -> Option<Diagnostic> {
    if known.contains(&name) || FOREIGN.contains(&name) || name.contains(':') {
        return None;
    }
    // What was pasted in may be invisible, and is then shown by its code.
    let plain: String = name.chars().filter(char::is_ascii).collect();
    let meant = nearest(&plain, known.iter().copied())?;
    Some(location.error(message(name.escape_debug().to_string())).hint(format!("did you mean `{meant}`?")).warning())
}

//! Warns of the misspellings that would leave a model silently wrong. MuJoCo gains names often, so others are let by.

use crate::diagnostic::{Report, nearest};
use crate::import::xml::Element;

const SECTIONS: [&str; 9] =
    ["compiler", "option", "default", "asset", "worldbody", "equality", "actuator", "tendon", "keyframe"];
const TAGS: [&str; 6] = ["compiler", "body", "frame", "joint", "geom", "inertial"];
const ATTRIBUTES: [&str; 24] = [
    "name",
    "class",
    "childclass",
    "type",
    "pos",
    "quat",
    "euler",
    "axisangle",
    "xyaxes",
    "zaxis",
    "axis",
    "range",
    "size",
    "fromto",
    "mass",
    "density",
    "mesh",
    "material",
    "limited",
    "diaginertia",
    "angle",
    "eulerseq",
    "meshdir",
    "settotalmass",
];
/// MuJoCo's other attributes that are near to those.
const ALIKE: [&str; 11] =
    ["ref", "rgba", "user", "gap", "group", "margin", "fullinertia", "shellinertia", "simple", "assetdir", "sleep"];

pub fn check(root: &Element, report: &mut Report) {
    for section in &root.children {
        if let Some(meant) = nearest(&section.name, SECTIONS.into_iter()).filter(|&meant| meant != section.name) {
            let fault = section.location.error(format!("there is no section <{}>", section.name));
            report.add(fault.hint(format!("did you mean <{meant}>?")).warning());
        }
    }
    let sections =
        root.children.iter().filter(|section| ["compiler", "default", "worldbody"].contains(&section.name.as_str()));
    for element in sections.flat_map(Element::descendants).filter(|element| TAGS.contains(&element.name.as_str())) {
        for attribute in &element.attributes {
            let name = attribute.name.as_str();
            if !(ATTRIBUTES.contains(&name) || ALIKE.contains(&name))
                && let Some(meant) = nearest(name, ATTRIBUTES.into_iter())
            {
                let fault = attribute.location.error(format!("a <{}> has no attribute `{name}`", element.name));
                report.add(fault.hint(format!("did you mean `{meant}`?")).warning());
            }
        }
    }
}

//! Reads MJCF into a draft. MuJoCo's XML reference is the specification.
//!
//! `document` reads the files and their settings, `bodies` walks the tree, and the rest read what refers to that.

mod bodies;
mod cube_map;
mod document;
mod dynamics;
mod equality;
mod geoms;
mod inertia;
mod joints;
mod keyframes;
mod materials;
mod meshes;
mod orientation;
mod scope;
mod spelling;
mod styled;
mod textures;

use super::load::Load;
use super::options::Argument;
use super::xml::Element;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::geometry::{Frame, Vector};
use crate::model::{Attachment, Draft, DraftPose, JointId, ObjectId, PerJoint, PerObject, Up};
use crate::paths;
use document::MjcfDocument;
use scope::{ModelInstance, Named};

/// The sections that a model has no place for, and what a conversion calls them.
const NOT_CARRIED: [(&str, &str); 3] = [("actuator", "actuators"), ("tendon", "tendons"), ("sensor", "sensors")];

/// The same for attributes.
const SETTINGS: [(&[&str], &str); 3] = [
    (&["stiffness", "springref", "springdamper"], "springs"),
    (&["armature"], "armature"),
    (
        &["friction", "condim", "solref", "solimp", "margin", "priority", "timestep", "cone"],
        "settings of contact and of the solver",
    ),
];

struct MjcfReader<'a, 'l> {
    load: &'a mut Load<'l>,
    /// The model's own, and then those that it may attach.
    documents: &'a [MjcfDocument],
    instances: Vec<ModelInstance<'a>>,
    draft: Draft,
    /// Each object's frame in the world, as it is written.
    rest: PerObject<Frame>,
    stiffnesses: PerJoint<f64>,
    bodies: Named<'a, ObjectId>,
    joints: Named<'a, JointId>,
    sites: Named<'a, Attachment>,
    /// How many elements have been met, counting each copy.
    visited: usize,
}

pub(super) fn read(load: &mut Load, text: Span, arguments: &[Argument]) -> Checked<Draft> {
    let documents = document::read_all(load, text)?;
    documents.iter().for_each(|document| spelling::check(&document.root, &mut load.report));
    let root = &documents[0].root;
    let name = root.get("model").filter(|name| !name.is_empty());
    let name = name.map_or_else(|| paths::stem(root.location.path()), Into::into);
    let mut reader = MjcfReader {
        load,
        documents: &documents,
        instances: Vec::new(),
        draft: Draft { name, up: Up::Z, poses: vec![DraftPose::start()], ..Draft::default() },
        rest: PerObject::new(),
        stiffnesses: PerJoint::new(),
        bodies: Named::new("body"),
        joints: Named::new("joint"),
        sites: Named::new("site"),
        visited: 0,
    };
    let errors = reader.load.report.error_count();
    reader.read_tree()?;
    // What refers to a body that has a fault would only repeat it.
    if reader.load.report.error_count() == errors {
        reader.read_equalities();
        reader.read_keyframes();
        reader.read_exclusions();
        reader.read_actuator_limits();
    }
    reader.read_settings(root);
    reader.load.refuse_arguments(arguments, "param", &reader.draft);
    if reader.load.report.is_full() { Err(Diagnostic::echo()) } else { Ok(reader.draft) }
}

impl MjcfReader<'_, '_> {
    /// The value, or `None` once its fault is recorded.
    fn take<T>(&mut self, result: Checked<T>) -> Option<T> {
        self.load.report.take(result)
    }

    /// Warns that something that would change a frame, a shape or a mass is left out.
    fn leave_out(&mut self, element: &Element, what: &str) {
        self.load.report.add(element.location.error(format!("{what} is not supported, so it is left out")).warning());
    }

    /// The pairs of bodies that are never checked for clashes.
    fn read_exclusions(&mut self) {
        let world_collides = self.draft.geoms.iter().any(|geom| geom.role.collides && geom.object.is_none());
        let mut pairs = Vec::new();
        for (instance, exclude) in self.children_of("contact").into_iter().filter(|(_, own)| own.name == "exclude") {
            if world_collides && exclude.attributes.iter().any(|own| own.name != "name" && own.value == "world") {
                self.leave_out(exclude, "an <exclude> of the world");
            }
            let [first, second] = ["body1", "body2"].map(|end| match exclude.required(end)? {
                name if name.value == "world" => Ok(Vec::new()),
                name => self.bodies.find(&self.instances[instance], name),
            });
            pairs.extend(self.take(first.and_then(|first| Ok(scope::pairs(&first, &second?)))).unwrap_or_default());
        }
        self.draft.exclude(pairs);
    }

    fn read_settings(&mut self, root: &Element) {
        if let Some(written) = root.all("option").filter_map(|option| option.attribute("gravity")).last()
            && let Some(gravity) = self.take(written.numbers().map(Vector::from))
        {
            if gravity.xy().norm() == 0.0 && gravity.z <= 0.0 {
                self.draft.gravity = Some(gravity.z.abs());
            } else {
                self.load.report.add(written.location.error("gravity that is not along -Z is ignored").warning());
            }
        }
        let soft = root.all("deformable").chain(root.all("asset")).flat_map(|section| &section.children);
        for element in soft.filter(|element| ["skin", "flex"].contains(&element.name.as_str())) {
            self.leave_out(element, &format!("<{}>", element.name));
        }
        let held = NOT_CARRIED.iter().filter(|(tag, _)| root.child(tag).is_some());
        self.draft.not_carried.extend(held.map(|&(_, what)| what.into()));
        let elements = self.documents.iter().flat_map(|document| document.root.descendants());
        let written: foldhash::HashSet<_> =
            elements.flat_map(|own| &own.attributes).map(|own| own.name.as_str()).collect();
        let set = SETTINGS.iter().filter(|(names, _)| names.iter().any(|name| written.contains(name)));
        self.draft.not_carried.extend(set.map(|&(_, what)| what.into()));
    }
}

#[cfg(test)]
mod tests;

//! The checked, constant description of a mechanism. Every format fills in a [`Draft`], and [`Draft::build`] alone
//! turns that into a [`Model`], so each rule is written once. There is no I/O here.

mod body;
mod build;
mod drawing;
mod embed;
mod joint;
mod links;
mod movement;
mod names;
mod poses;
mod settings;
mod tree;

pub use body::{Attachment, Form, Part, Rope, Skin, Trace, palette};
pub use drawing::{Drawing, Planes, Table};
pub use joint::{Drive, Joint, JointKind, Object, Range};
pub use links::Link;
pub use movement::{Key, Loop, Motion};
pub use names::{Directory, Names};
pub use poses::{Include, Pose, Setting};
pub use settings::{Param, Unit, Up, View};
pub use tree::{Tree, dependency_order};

use crate::diagnostic::{Checked, Diagnostic, Place};
use crate::geometry::{Bounds, Frame};
use std::{collections::BTreeSet, sync::OnceLock};

/// An object's place in [`Draft::objects`]. It stands for the object's joint too.
pub type ObjectId = usize;

pub const MAX_OBJECTS: usize = 100_000;
pub const MAX_TRIANGLES: usize = 20_000_000;

/// Refuses a model of more triangles than the limit, blaming `place`.
pub fn check_triangle_count(triangles: f64, place: &Place) -> Checked<()> {
    if triangles > MAX_TRIANGLES as f64 {
        return Err(place.error("this takes the model past the limit of 20 million triangles"));
    }
    Ok(())
}

/// Refuses a model of more objects than the limit, blaming `place`.
pub fn check_object_count(objects: usize, place: &Place) -> Checked<()> {
    if objects > MAX_OBJECTS {
        return Err(place.error("this takes the model past the limit of 100,000 objects"));
    }
    Ok(())
}

/// What a file says, not yet checked.
#[derive(Clone, Default)]
pub struct Draft {
    pub name: String,
    pub up: Up,
    pub unit: Unit,
    pub view: View,
    pub params: Vec<Param>,
    /// Of all the params, whatever their values.
    pub param_names: Vec<String>,
    pub objects: Vec<Object>,
    pub parts: Vec<Part>,
    pub ropes: Vec<Rope>,
    pub skins: Vec<Skin>,
    pub traces: Vec<Trace>,
    pub drawings: Vec<Drawing>,
    /// In a built model, leaders come before their followers and there are no rings.
    pub links: Vec<Link>,
    pub loops: Vec<Loop>,
    /// `start`, the file's own, and then the included ones that its motions name.
    pub poses: Vec<Pose>,
    /// The included models that have poses, in the order of their hosts.
    pub includes: Vec<Include>,
    pub motions: Vec<Motion>,
    /// What the file holds that a model does not, such as `inertia`, for a conversion to list.
    pub not_carried: BTreeSet<String>,
}

/// A draft that has passed every check, and what follows from it. It reads as its draft.
pub struct Model {
    draft: Draft,
    pub tree: Tree,
    /// What sets each joint.
    pub drives: Vec<Drive>,
    /// Each joint's limits, narrowed by those of the joints that follow it in a straight line.
    pub ranges: Vec<Range>,
    /// The longest side of the bounds at rest.
    pub size: f64,
    /// For each joint, the link that it follows.
    link_of: Vec<Option<usize>>,
    directory: OnceLock<Directory>,
    own_poses: OnceLock<Names>,
    /// For each motion, all that it sets.
    set_by: Vec<OnceLock<Setting>>,
}

impl std::ops::Deref for Model {
    type Target = Draft;

    fn deref(&self) -> &Draft {
        &self.draft
    }
}

impl Model {
    /// Finds objects and joints by name.
    pub fn directory(&self) -> &Directory {
        self.directory.get_or_init(|| Directory::new(&self.objects))
    }

    /// The joint that a user means to drive.
    pub fn find_joint(&self, name: &str) -> Checked<ObjectId> {
        self.directory().joint(name).map_err(|fault| {
            match self.param_names.iter().find(|param| param.eq_ignore_ascii_case(name)) {
                Some(param) => Diagnostic::error(format!("`{param}` is a param, not a joint"))
                    .hint(format!("give it with `--param {param}=VALUE`")),
                None => fault,
            }
        })
    }

    /// The objects whose joints move, parents first.
    pub fn movable(&self) -> impl Iterator<Item = ObjectId> + '_ {
        self.tree.order.iter().copied().filter(|&id| self.objects[id].joint.moves())
    }

    /// An object, its parent, and so on to the root.
    pub fn ancestors(&self, object: Option<ObjectId>) -> impl Iterator<Item = ObjectId> + '_ {
        std::iter::successors(object, |&id| self.objects[id].parent)
    }

    /// For each end, the objects from just below the two ends' common ancestor down to its own.
    pub fn chains(&self, ends: &[Attachment; 2]) -> [Vec<ObjectId>; 2] {
        [(ends[0], ends[1]), (ends[1], ends[0])].map(|(end, other)| {
            let is_common = |id| other.object.is_some_and(|other| self.tree.carries(id, other));
            let mut chain: Vec<_> = self.ancestors(end.object).take_while(|&id| !is_common(id)).collect();
            chain.reverse();
            chain
        })
    }

    /// The link that a joint follows.
    pub fn link_of(&self, id: ObjectId) -> Option<usize> {
        self.link_of[id]
    }

    /// Poses laid over one another.
    pub fn overlay(&self, poses: impl IntoIterator<Item = usize>) -> Setting {
        Setting::of(poses.into_iter().map(|pose| &self.poses[pose]))
    }

    /// Everything that a motion sets at any time.
    pub fn set_by(&self, motion: usize) -> &Setting {
        let poses = || self.motions[motion].keys.iter().flat_map(|key| key.poses.iter().copied());
        self.set_by[motion].get_or_init(|| self.overlay(poses().collect::<BTreeSet<_>>()))
    }

    /// Whether the user may set a joint.
    pub fn is_drivable(&self, id: ObjectId) -> bool {
        matches!(self.drives[id], Drive::Direct | Drive::Ring(_))
    }

    /// What moves a joint, other than the user: its leaders, or its loop.
    pub fn moved_by(&self, id: ObjectId) -> String {
        let leaders = match self.drives[id] {
            Drive::Fixed | Drive::Direct => Vec::new(),
            Drive::Ring(line) => vec![line.variable],
            Drive::Link(link) => self.links[link].formula.variables(),
            Drive::Loop(index) => return format!("loop {}", self.loops[index].name),
        };
        leaders.into_iter().take(8).map(|id| self.objects[id].joint_label()).collect::<Vec<_>>().join(", ")
    }

    /// The unit of a joint's value, as it is written after a number.
    pub fn joint_unit(&self, id: ObjectId) -> &'static str {
        if self.objects[id].joint.kind == JointKind::Slide { self.unit.suffix() } else { "°" }
    }
}

impl Draft {
    pub fn joint(&self, id: ObjectId) -> &Joint {
        &self.objects[id].joint
    }

    pub fn triangle_count(&self) -> usize {
        let parts = self.parts.iter().map(|part| &part.mesh);
        let meshes =
            parts.chain(self.skins.iter().map(|skin| &skin.mesh)).chain(self.ropes.iter().map(|_| Rope::mesh()));
        meshes.map(|mesh| mesh.triangles.len()).sum()
    }

    /// The tight box around all faces when the objects are at `frames`.
    pub fn bounds(&self, frames: &[Frame]) -> Bounds {
        use rayon::prelude::*;
        let parts = self.parts.par_iter().with_min_len(4).map(|part| part.mesh.bounds(&part.to_world(frames)));
        let ropes = self.ropes.iter().map(|rope| Rope::mesh().bounds(&rope.to_world(frames)));
        let skins = self.skins.iter().map(|skin| Bounds::of(skin.corners.iter().map(|corner| corner.to_world(frames))));
        ropes.chain(skins).fold(parts.reduce(|| Bounds::EMPTY, Bounds::union), Bounds::union)
    }
}

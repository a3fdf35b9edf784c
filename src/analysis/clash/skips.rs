//! The pairs that are not checked, and why.

use super::Pair;
use super::colliders::Colliders;
use crate::model::{Model, ObjectId, PerObject};
use std::collections::BTreeSet;

/// Why some objects are not checked against one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipReason {
    /// They cannot move relative to each other.
    Rigid,
    /// A joint or a loop joins their bodies, and they overlap at the start.
    Joined,
    /// One names the other in its `Touches`.
    Touches,
}

/// Objects of which no two are checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    /// Their names, in the file's order.
    pub objects: Vec<String>,
    /// Why not.
    pub reason: SkipReason,
}

impl Skip {
    /// How many pairs that makes.
    pub fn pairs(&self) -> usize {
        self.objects.len() * self.objects.len().saturating_sub(1) / 2
    }
}

/// The pairs that a `Touches` names. An object with no shapes, such as the mount of an include, stands for all that it carries.
pub fn named(model: &Model, colliders: &Colliders) -> Vec<Pair> {
    let meant = |id: ObjectId| -> Vec<usize> {
        let is_carried = |&index: &usize| colliders.0[index].object.is_some_and(|own| model.tree.carries(id, own));
        colliders.index(id).map_or_else(|| (0..colliders.0.len()).filter(is_carried).collect(), |index| vec![index])
    };
    let mut pairs = Vec::new();
    for (id, object) in model.objects.iter_enumerated().filter(|(_, object)| !object.touches.is_empty()) {
        let others: Vec<_> = object.touches.iter().flat_map(|&other| meant(other)).collect();
        pairs.extend(meant(id).into_iter().flat_map(|a| others.iter().map(move |&b| [a.min(b), a.max(b)])));
    }
    pairs
}

/// Which bodies a joint or a loop joins directly.
pub struct Joins {
    /// The first object of each object's body. Fixed objects with no parent in common are not one body here, since a
    /// lever on a base is not joined to a post beside it.
    heads: PerObject<ObjectId>,
    joined: BTreeSet<[ObjectId; 2]>,
}

impl Joins {
    pub fn new(model: &Model, colliders: &Colliders) -> Self {
        let mut heads = PerObject::from_iter(model.objects.keys());
        for &id in &model.tree.order {
            if let Some(parent) = model.objects[id].parent.filter(|_| model.body_of(Some(id)) != Some(id)) {
                heads[id] = heads[parent];
            }
        }
        // A body with no shapes, as between the hinges of a universal joint, stands for the one that carries it.
        let shaped: BTreeSet<_> = colliders.0.iter().filter_map(|collider| Some(heads[collider.object?])).collect();
        for &id in &model.tree.order {
            if let Some(parent) = model.objects[id].parent.filter(|_| !shaped.contains(&heads[id])) {
                heads[id] = heads[parent];
            }
        }
        let joints = model.dofs.iter().map(|dof| [Some(dof.object), model.objects[dof.object].parent]);
        let loops = model.loops.iter().map(|closed| closed.ends.map(|end| end.object));
        let joined = joints.chain(loops).filter_map(|[a, b]| Some([heads[a?], heads[b?]]));
        Self { joined: joined.flat_map(|[a, b]| [[a, b], [b, a]]).collect(), heads }
    }

    pub fn has(&self, objects: [Option<ObjectId>; 2]) -> bool {
        matches!(objects, [Some(a), Some(b)] if self.joined.contains(&[self.heads[a], self.heads[b]]))
    }
}

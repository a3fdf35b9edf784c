//! Objects that have been picked up, and so hang from something other than their parents.

use crate::geometry::Frame;
use crate::model::{Attachment, DofId, Frames, Model, ObjectId, dependency_order};
use std::{borrow::Cow, collections::BTreeMap};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grips {
    by_object: BTreeMap<ObjectId, Grip>,
    /// The part of a motion that they are for, unless a pose made them.
    pub stretch: Option<Stretch>,
}

/// The time from one key of a motion to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub motion: usize,
    /// How many times the motion has begun again.
    pub run: f64,
    /// The key that it ends at.
    pub key: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Grip {
    /// What the object hangs from now.
    bearer: Option<ObjectId>,
    /// What stands for its parent's frame, in the bearer's.
    shift: Frame,
    /// If not, it has been put down.
    is_held: bool,
}

impl Grips {
    pub fn places_as(&self, other: &Self) -> bool {
        self.by_object == other.by_object
    }

    /// Each object that is held, with its holder.
    pub fn holders(&self) -> impl Iterator<Item = (ObjectId, ObjectId)> {
        self.by_object.iter().filter(|(_, grip)| grip.is_held).filter_map(|(&id, grip)| Some((id, grip.bearer?)))
    }

    /// What an object hangs from.
    pub fn bearer(&self, model: &Model, id: ObjectId) -> Option<ObjectId> {
        self.by_object.get(&id).map_or(model.objects[id].parent, |grip| grip.bearer)
    }

    /// The objects, each after what it hangs from.
    pub fn order<'a>(&self, model: &'a Model) -> Cow<'a, [ObjectId]> {
        if self.by_object.is_empty() {
            return (&model.tree.order).into();
        }
        let order = dependency_order(model.objects.len(), |id| self.bearer(model, id.into()).map(ObjectId::index)).0;
        order.into_iter().map(ObjectId::from).collect()
    }

    pub fn frames(&self, model: &Model, value: impl Fn(DofId) -> f64) -> Frames {
        if self.by_object.is_empty() {
            return model.frames(value);
        }

        model.chain_frames(self.order(model).iter().map(|&id| {
            let local = model.local_frame(id, &value);
            (id, self.bearer(model, id), self.by_object.get(&id).map_or(local, |grip| grip.shift * local))
        }))
    }

    /// Gives these objects these holders, and puts down the others. Nothing moves from where `frames` have it.
    pub fn change_to(&mut self, model: &Model, frames: &Frames, holders: &BTreeMap<ObjectId, ObjectId>) {
        // What is put down stays with whatever carries both its parent and its holder, such as the ship that a crane is on.
        let left = self.holders().filter(|(id, _)| !holders.contains_key(id)).map(|(id, holder)| {
            (id, model.ancestors(model.objects[id].parent).find(|&base| model.tree.carries(base, holder)), false)
        });
        let changes: Vec<_> = left.chain(holders.iter().map(|(&id, &holder)| (id, Some(holder), true))).collect();

        for (id, bearer, is_held) in changes {
            let mount = frames.of(self.bearer(model, id))
                * self.by_object.get(&id).map_or(Frame::identity(), |grip| grip.shift);
            self.by_object.insert(id, Grip { bearer, shift: frames.of(bearer).inv_mul(&mount), is_held });
        }
    }

    /// The object that an object moves with: itself, unless it is on something that has been picked up.
    pub fn mover(&self, model: &Model, object: Option<ObjectId>) -> Option<ObjectId> {
        let grip = |object| model.ancestors(object).find_map(|id| self.by_object.get(&id));
        self.by_object.keys().fold(object, |object, _| grip(object).map_or(object, |grip| grip.bearer))
    }

    /// An object's rigid body. One that is held, and has no joints, is part of its holder's.
    pub fn rigid_body(&self, model: &Model, object: Option<ObjectId>) -> Option<ObjectId> {
        let holder = |body: &Option<ObjectId>| {
            let grip = self.by_object.get(&body.filter(|&id| model.dofs_of(id).next().is_none())?)?;
            grip.is_held.then(|| model.body_of(grip.bearer))
        };
        std::iter::successors(Some(model.body_of(object)), holder).take(self.by_object.len() + 1).last().flatten()
    }

    /// The same point of the world, as a point of that object.
    pub fn on_mover(&self, model: &Model, value: impl Fn(DofId) -> f64, point: Attachment) -> Attachment {
        let object = self.mover(model, point.object);
        if object == point.object {
            return point;
        }
        let frames = self.frames(model, value);
        Attachment::at(object, point.to_world(&frames), &frames)
    }
}

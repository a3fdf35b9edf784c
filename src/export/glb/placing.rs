//! Where each node is in its parent, in metres.

use crate::geometry::{Frame, Rotation, Vector};
use crate::kinematics::State;
use crate::model::{DofId, Frames, Geom, Model, ObjectId, Rope, Shape, Up};

#[derive(Clone, Copy)]
pub struct Placing {
    pub frame: Frame,
    pub scale: Vector,
}

impl Placing {
    /// `frames` are needed only if it is portable.
    pub fn of_object(model: &Model, id: ObjectId, value: impl Fn(DofId) -> f64, frames: &Frames) -> Self {
        let object = &model.objects[id];
        let carried = || object.parent.map_or(frames[id], |parent| frames[parent].inv_mul(&frames[id]));
        let mut frame = if object.is_portable { carried() } else { model.local_frame(id, value) };
        frame.translation.vector *= model.unit.metres();
        Self { frame, scale: Vector::repeat(1.0) }
    }

    /// The node that a recording moves the whole model by. It is above the one that turns the model upright.
    pub fn of_root(model: &Model, state: &State) -> Self {
        let upright = model.up.turn_to(Up::Y);
        let mut frame = upright * state.root() * upright.inverse();
        frame.translation.vector *= model.unit.metres();
        Self { frame, scale: Vector::repeat(1.0) }
    }

    /// A rope turns as little as it can from where it was `before`.
    pub fn of_rope(Rope { radius, ends }: &Rope, frames: &Frames, before: Rotation, metres: f64) -> Self {
        let [from, to] = ends.map(|end| end.to_world(frames));
        // A rod is the same from either end, so the half turn, which has no one axis, is never needed.
        let turn = Rotation::rotation_between(&(before * Vector::y()), &(to - from)).unwrap_or_default() * before;
        let size = Vector::new(*radius, (to - from).norm().max(radius * 1e-6), *radius);
        Self { frame: Frame::from_parts((nalgebra::center(&from, &to) * metres).into(), turn), scale: size * metres }
    }
}

/// Whether an object may both move and turn in its parent.
pub fn moves_freely(model: &Model, id: ObjectId) -> bool {
    let object = &model.objects[id];
    object.is_portable
        || model.dofs_of(id).nth(1).is_some()
        || object.joints().any(|joint| model.joints[joint].has_anchor())
}

/// The ropes, in the order of their nodes.
pub fn ropes(model: &Model) -> impl Iterator<Item = (&Geom, &Rope)> {
    model.seen_geoms().filter_map(|geom| if let Shape::Rope(rope) = &geom.shape { Some((geom, rope)) } else { None })
}

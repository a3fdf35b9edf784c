//! A camera that goes along with a model's base, while the ground stays where it is.

use super::hull::outermost;
use super::{MotionEnvelope, Scene};
use crate::geometry::{Bounds, Point, Vector};
use crate::kinematics::{Playback, State};
use crate::model::{Attachment, DofId, Frames, JointKind, Model};
use crate::render::Stage;

/// What is followed, and the space that the model sweeps around it.
pub struct Follow {
    base: Attachment,
    /// Measured from the base.
    hull: Vec<Point>,
    /// That of the whole movement.
    stage: Stage,
}

impl Follow {
    /// The first object with a free or planar joint, for choice one that is played, or else the root.
    pub fn base(model: &Model, playback: &Playback) -> Attachment {
        let is_base =
            |id: &DofId| matches!(model.joints[model.dofs[*id].joint].kind, JointKind::Free | JointKind::Planar);
        let first = model.dofs_in_order().filter(is_base).min_by_key(|&id| !playback.sets(model, id));
        Attachment { object: first.map(|id| model.dofs[id].object), point: Point::origin() }
    }

    /// `stage` is that of the `seconds` that follow `state`.
    pub fn new(scene: &Scene, state: &State, playback: &Playback, seconds: f64, stage: Stage) -> Self {
        let base = Self::base(&scene.mechanism.model, playback);
        let mut hull = Vec::new();
        scene.each_step(state, playback, seconds, scene.envelope_steps(playback), |frames| {
            let from = base.to_world(frames).coords;
            hull.extend(scene.hull(frames).into_iter().map(|point| point - from));
        });
        if hull.is_empty() {
            hull.push(Point::origin());
        }
        Self { base, hull: outermost(&hull), stage }
    }

    /// Where the base is.
    pub fn place(&self, frames: &Frames) -> Vector {
        self.base.to_world(frames).coords
    }

    /// The envelope with the base at a place. The stage slides along the ground, and keeps its size.
    pub fn move_envelope(&self, envelope: &mut MotionEnvelope, place: Vector) {
        envelope.hull = self.hull.iter().map(|point| point + place).collect();
        let (mut bounds, up) = (Bounds::of(envelope.hull.iter().copied()), self.stage.up.imax());
        (bounds.low[up], bounds.high[up]) = (self.stage.bounds.low[up], self.stage.bounds.high[up]);
        envelope.stage = Stage { bounds, ..self.stage };
    }
}

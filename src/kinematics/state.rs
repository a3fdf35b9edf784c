use super::grips::Grips;
use super::playback::Playback;
use super::recording::{ROOT_VALUES, three};
use crate::geometry::{Frame, turn};
use crate::model::{DofId, Frames, Model, ObjectId, PerDof};

/// Where a mechanism's joints stand. It is only of use with the [`Mechanism`](crate::Mechanism) that made it:
/// another may panic on it.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// Only this module changes them, so couplings and loops always hold.
    pub(super) values: PerDof<f64>,
    /// As the last pose or motion set it.
    pub(crate) shading: Option<f64>,
    /// Which of the degrees of freedom with a `Speed` are on their way back.
    pub(crate) returning: PerDof<bool>,
    /// For each group of loops that rests on a dead centre, its values just before, which tell how it goes on.
    pub(super) approaches: Vec<Option<Vec<f64>>>,
    pub(super) grips: Grips,
    /// The motion that it is part of, and when. That tells how fast it is moving.
    pub(crate) playing: Option<Playback>,
    /// Where a recording has put the whole model.
    pub(super) root: [f64; ROOT_VALUES],
    /// Whether a recording has set it, so that it may be past the joints' limits.
    pub(super) is_recorded: bool,
}

impl State {
    /// The model's own frame in the world. Only a recording moves it.
    pub fn root(&self) -> Frame {
        Frame::from_parts(three(&self.root, 0).into(), turn(three(&self.root, 3)))
    }

    /// The same as X, Y and Z, and then three angles as in `Turn`.
    pub fn root_values(&self) -> [f64; 6] {
        self.root
    }

    /// The objects with what each hangs from, which comes before it.
    pub(crate) fn bearers(&self, model: &Model) -> Vec<(ObjectId, Option<ObjectId>)> {
        self.grips.order(model).iter().map(|&id| (id, self.grips.bearer(model, id))).collect()
    }

    pub(super) fn new(values: PerDof<f64>, systems: usize) -> Self {
        Self {
            returning: vec![false; values.len()].into(),
            values,
            shading: None,
            approaches: vec![None; systems],
            grips: Grips::default(),
            playing: None,
            root: [0.0; ROOT_VALUES],
            is_recorded: false,
        }
    }

    pub(crate) fn value(&self, id: DofId) -> f64 {
        self.values[id]
    }

    /// Takes a joint from the motion, which then no longer gives it a speed.
    pub(crate) fn hold(&mut self, id: DofId) {
        self.playing.iter_mut().for_each(|playback| _ = playback.held.insert(id));
    }

    /// Whether everything is in the same place in both.
    pub(crate) fn stands_as(&self, other: &Self) -> bool {
        self.values == other.values && self.root == other.root && self.grips.places_as(&other.grips)
    }

    /// The object whose joints move this one: itself, unless it has been picked up.
    pub(crate) fn mover(&self, model: &Model, object: ObjectId) -> Option<ObjectId> {
        self.grips.mover(model, Some(object))
    }

    /// Objects that share one cannot move relative to each other just now.
    pub(crate) fn rigid_body(&self, model: &Model, object: Option<ObjectId>) -> Option<ObjectId> {
        self.grips.rigid_body(model, object)
    }

    pub(super) fn frames(&self, model: &Model) -> Frames {
        let frames = self.model_frames(model);
        if self.is_recorded { frames.moved_by(self.root()) } else { frames }
    }

    /// The frames as they would be if the root had not moved.
    pub(crate) fn model_frames(&self, model: &Model) -> Frames {
        self.grips.frames(model, |id| self.values[id])
    }
}

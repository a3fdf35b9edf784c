//! What moves by itself: joints with a `Speed`, and motions through poses.

use crate::model::{DofId, Model, Range};
use std::collections::BTreeSet;

/// A clock, and the motion that it plays, if any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    pub motion: Option<usize>,
    pub time: f64,
    /// Joints that the motion leaves alone.
    pub held: BTreeSet<DofId>,
}

impl Playback {
    /// How long a turntable lasts, and how much is shown of a movement that never repeats.
    pub const USUAL_SECONDS: f64 = 4.0;

    /// The model's own movement: its first motion, if it has one.
    pub fn of(model: &Model) -> Self {
        Self { motion: (!model.motions.is_empty()).then_some(0), ..Self::default() }
    }

    /// The degrees of freedom that the motion sets at any time.
    pub fn dofs<'a>(&self, model: &'a Model) -> impl Iterator<Item = DofId> + use<'a> {
        self.motion.into_iter().flat_map(|motion| model.set_by(motion).values.keys().copied())
    }

    /// Whether this is one of them.
    pub fn sets(&self, model: &Model, id: DofId) -> bool {
        self.motion.is_some_and(|motion| model.set_by(motion).values.contains_key(&id))
    }

    /// Whether anything changes as time passes.
    pub fn moves(&self, model: &Model) -> bool {
        self.motion.is_some_and(|motion| model.motions[motion].duration() > 0.0) || !self.runners(model).is_empty()
    }

    /// The joints that run on by themselves, and how fast.
    pub fn runners(&self, model: &Model) -> Vec<(DofId, f64)> {
        let movable = model.dofs.iter_enumerated().filter(|(_, dof)| dof.range.low < dof.range.high);
        let speeds = movable.filter_map(|(id, dof)| Some((id, dof.speed?)));
        speeds.filter(|&(id, speed)| speed != 0.0 && !self.sets(model, id)).collect()
    }
}

/// Where a joint ends after running a distance, back and forth if its range is bounded.
pub(super) fn run(value: f64, distance: f64, range: Range, returning: &mut bool) -> f64 {
    if !range.is_bounded() {
        return range.clamp(value + if *returning { -distance } else { distance });
    }
    // Unfolded, there and back is one lap.
    let (width, along) = (range.high - range.low, value - range.low);
    let lap = (if *returning { 2.0 * width - along } else { along } + distance).rem_euclid(2.0 * width);
    *returning = lap > width;
    range.clamp(range.low + if *returning { 2.0 * width - lap } else { lap })
}

//! What moves by itself: joints with a `Speed`, motions through poses, and recordings.

use super::recording::Recording;
use crate::model::{DofId, Model, Range};
use std::collections::BTreeSet;

/// A motion of either kind.
#[derive(Clone, Debug, PartialEq)]
pub enum Played {
    /// The model's own with this index.
    Motion(usize),
    Recording(Recording),
}

/// A clock, and the motion that it plays, if any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    pub played: Option<Played>,
    pub time: f64,
    /// Joints that the motion leaves alone.
    pub held: BTreeSet<DofId>,
}

impl Playback {
    /// How long a turntable lasts, and how much is shown of a movement that never repeats.
    pub const USUAL_SECONDS: f64 = 4.0;

    /// The model's own movement: its first motion, if it has one.
    pub fn of(model: &Model) -> Self {
        Self { played: (!model.motions.is_empty()).then_some(Played::Motion(0)), ..Self::default() }
    }

    /// The index of the model's motion, if it plays one.
    pub fn motion(&self) -> Option<usize> {
        if let Some(Played::Motion(index)) = self.played { Some(index) } else { None }
    }

    pub fn recording(&self) -> Option<&Recording> {
        if let Some(Played::Recording(recording)) = &self.played { Some(recording) } else { None }
    }

    pub fn name<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(match self.played.as_ref()? {
            Played::Motion(index) => &model.motions[*index].name,
            Played::Recording(recording) => recording.name(),
        })
    }

    /// The seconds that the motion lasts, or 0.
    pub fn duration(&self, model: &Model) -> f64 {
        match &self.played {
            Some(Played::Motion(index)) => model.motions[*index].duration(),
            Some(Played::Recording(recording)) => recording.duration(),
            None => 0.0,
        }
    }

    /// The time and index of each key or row that is passed from one time to another, forward or back.
    pub fn keys_between<'a>(
        &self,
        model: &'a Model,
        from: f64,
        to: f64,
    ) -> Box<dyn Iterator<Item = (f64, usize)> + 'a> {
        match &self.played {
            Some(Played::Motion(index)) if self.duration(model) > 0.0 => {
                Box::new(model.motions[*index].keys_between(from, to))
            }
            Some(Played::Recording(recording)) => Box::new(recording.rows_between(from, to)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The degrees of freedom that the motion sets at any time.
    pub fn dofs<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = DofId> + use<'a> {
        let written = self.motion().into_iter().flat_map(|motion| model.set_by(motion).values.keys());
        written.chain(self.recording().into_iter().flat_map(|recording| recording.dofs.keys())).copied()
    }

    /// Whether this is one of them.
    pub fn sets(&self, model: &Model, id: DofId) -> bool {
        match &self.played {
            Some(Played::Motion(index)) => model.set_by(*index).values.contains_key(&id),
            Some(Played::Recording(recording)) => recording.dofs.contains_key(&id),
            None => false,
        }
    }

    /// Whether anything changes as time passes.
    pub fn moves(&self, model: &Model) -> bool {
        self.duration(model) > 0.0 || !self.runners(model).is_empty()
    }

    /// The joints that run on by themselves, and how fast. What a recording leaves out stays still.
    pub fn runners(&self, model: &Model) -> Vec<(DofId, f64)> {
        if self.recording().is_some() {
            return Vec::new();
        }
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

//! What moves by itself: joints with a `Speed`, and motions through poses.

use super::limits::lerp;
use super::{Mechanism, State, Stop, cycle, play};
use crate::model::{Model, ObjectId, Range, Setting};
use std::collections::{BTreeMap, BTreeSet};

/// A clock, and the motion that it plays, if any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    pub motion: Option<usize>,
    pub time: f64,
    /// Joints that the motion leaves alone.
    pub held: BTreeSet<ObjectId>,
}

impl Playback {
    /// The model's own movement: its first motion, if it has one.
    pub fn of(model: &Model) -> Self {
        Self { motion: (!model.motions.is_empty()).then_some(0), ..Self::default() }
    }

    /// Everything that the motion sets at any time.
    pub fn named(&self, model: &Model) -> Setting {
        self.motion.map(|motion| model.set_by(motion).clone()).unwrap_or_default()
    }

    /// Whether anything changes as time passes.
    pub fn moves(&self, model: &Model) -> bool {
        self.motion.is_some_and(|motion| model.motions[motion].duration() > 0.0) || !self.runners(model).is_empty()
    }

    /// The joints that run on by themselves, and how fast.
    pub(super) fn runners(&self, model: &Model) -> Vec<(ObjectId, f64)> {
        let is_named = |id| self.motion.is_some_and(|motion| model.set_by(motion).values.contains_key(&id));
        let speeds =
            model.objects.iter().enumerate().filter_map(|(id, object)| Some((id, object.joint.speed.as_ref()?.0)));
        speeds
            .filter(|&(id, speed)| speed != 0.0 && model.ranges[id].low < model.ranges[id].high && !is_named(id))
            .collect()
    }

    /// Lets time pass, forward or back, by way of every key and every turning point in between.
    pub fn advance(&mut self, mechanism: &Mechanism, state: &mut State, seconds: f64) -> Result<(), Stop> {
        let runners = self.runners(&mechanism.model);
        play::play(mechanism, self, state, runners, seconds)
    }

    /// Writes where the motion has each of its joints now into `targets`, and sets the state's shading.
    pub fn aim(&self, mechanism: &Mechanism, state: &mut State, targets: &mut BTreeMap<ObjectId, f64>) {
        if let Some(motion) = self.motion {
            self.aim_between(mechanism, state, mechanism.model.motions[motion].between(self.time), targets);
        }
    }

    /// The same at a fraction of the way from one key to another.
    pub(super) fn aim_between(
        &self,
        mechanism: &Mechanism,
        state: &mut State,
        (before, after, fraction): (usize, usize, f64),
        targets: &mut BTreeMap<ObjectId, f64>,
    ) {
        let model = &mechanism.model;
        let Some((motion, named)) = self.motion.map(|motion| (&model.motions[motion], model.set_by(motion))) else {
            return;
        };
        let [before, after] = [before, after].map(|key| model.overlay(motion.keys[key].poses.iter().copied()));
        for &id in named.values.keys().filter(|id| !self.held.contains(id)) {
            let value = |key: &Setting| key.values.get(&id).copied().unwrap_or(mechanism.start.values[id]);
            targets.insert(id, lerp(value(&before), value(&after), fraction));
        }
        if named.shading.is_some() {
            let shading = |key: &Setting| key.shading.or(model.view.shading).unwrap_or(1.0);
            state.shading = Some(lerp(shading(&before), shading(&after), fraction));
        }
    }

    /// The seconds after which the movement repeats: all of it, if that comes soon enough, or else its slowest driver.
    pub fn cycle(&self, mechanism: &Mechanism) -> Option<f64> {
        *mechanism.cycles[self.motion.map_or(0, |motion| motion + 1)]
            .get_or_init(|| cycle::find(mechanism, self.motion))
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

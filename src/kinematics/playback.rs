//! What moves by itself: joints with a `Speed`, and motions through poses.

use super::travel::between;
use super::{Mechanism, State, Stop};
use crate::model::{JointKind, Model, ObjectId, Range};
use std::collections::{BTreeMap, BTreeSet};

/// A clock, and the motion that it plays, if any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Playback {
    pub motion: Option<usize>,
    pub time: f64,
    /// Joints that the motion leaves alone.
    pub held: BTreeSet<ObjectId>,
}

/// Joint values and shading, as some poses give them.
#[derive(Default)]
pub struct Setting {
    pub values: BTreeMap<ObjectId, f64>,
    pub shading: Option<f64>,
}

impl Model {
    /// Poses laid over one another.
    pub fn overlay(&self, poses: impl IntoIterator<Item = usize>) -> Setting {
        let mut setting = Setting::default();
        for pose in poses.into_iter().map(|pose| &self.poses[pose]) {
            setting.values.extend(pose.values.iter().map(|&(id, value, _)| (id, value)));
            setting.shading = pose.shading.or(setting.shading);
        }
        setting
    }

    /// The joints that run on by themselves, and how fast.
    fn runners(&self) -> impl Iterator<Item = (ObjectId, f64)> + '_ {
        let speeds =
            self.objects.iter().enumerate().filter_map(|(id, object)| Some((id, object.joint.speed.as_ref()?.0)));
        speeds.filter(|&(id, speed)| speed != 0.0 && self.ranges[id].low < self.ranges[id].high)
    }
}

impl Playback {
    /// The model's own movement: its first motion, if it has one.
    pub fn of(model: &Model) -> Self {
        Self { motion: (!model.motions.is_empty()).then_some(0), ..Self::default() }
    }

    /// Everything that the motion sets at any time.
    pub fn named(&self, model: &Model) -> Setting {
        let keys = self.motion.iter().flat_map(|&motion| &model.motions[motion].keys);
        model.overlay(keys.flat_map(|key| key.poses.iter().copied()).collect::<BTreeSet<_>>())
    }

    /// Whether anything changes as time passes.
    pub fn moves(&self, model: &Model) -> bool {
        self.motion.is_some_and(|motion| model.motions[motion].duration() > 0.0) || model.runners().next().is_some()
    }

    /// Lets time pass.
    pub fn advance(&mut self, mechanism: &Mechanism, state: &mut State, seconds: f64) -> Result<(), Stop> {
        let mut targets = BTreeMap::new();
        self.aim(mechanism, state, seconds, &mut targets);
        mechanism.travel(state, &Vec::from_iter(targets))
    }

    /// Lets time pass, but only writes where that takes each joint into `targets`, running on from any value there.
    pub fn aim(
        &mut self,
        mechanism: &Mechanism,
        state: &mut State,
        seconds: f64,
        targets: &mut BTreeMap<ObjectId, f64>,
    ) {
        let model = &mechanism.model;
        self.time += seconds;
        let named = self.named(model);
        for (id, speed) in model.runners().filter(|(id, _)| !named.values.contains_key(id)) {
            let value = targets.entry(id).or_insert(state.values[id]);
            *value = run(*value, speed * seconds, model.ranges[id], &mut state.returning[id]);
        }
        let Some(motion) = self.motion.map(|motion| &model.motions[motion]) else { return };
        let (before, after, share) = motion.between(self.time);
        let [before, after] = [before, after].map(|key| model.overlay(motion.keys[key].poses.iter().copied()));
        for &id in named.values.keys().filter(|id| !self.held.contains(id)) {
            let value = |key: &Setting| key.values.get(&id).copied().unwrap_or(mechanism.start.values[id]);
            targets.insert(id, between(value(&before), value(&after), share));
        }
        if named.shading.is_some() {
            let shading = |key: &Setting| key.shading.or(model.view.shading).unwrap_or(1.0);
            state.shading = Some(between(shading(&before), shading(&after), share));
        }
    }

    /// The seconds after which the movement repeats: all of it, if that comes soon enough, or else its slowest driver.
    pub fn cycle(&self, model: &Model) -> Option<f64> {
        const LONGEST: f64 = 60.0;
        let named = self.named(model);
        let duration = self.motion.map(|motion| model.motions[motion].duration()).filter(|&duration| duration > 0.0);
        let mut periods = Vec::new();
        let mut rates = vec![0.0; model.objects.len()];
        for (id, speed) in model.runners().filter(|(id, _)| !named.values.contains_key(id)) {
            let range = model.ranges[id];
            if range.is_bounded() {
                periods.push(2.0 * (range.high - range.low) / speed.abs());
            } else if model.joint(id).kind == JointKind::Hinge {
                periods.push(360.0 / speed.abs());
                rates[id] = speed;
            }
        }
        let base = duration.or(periods.iter().copied().reduce(f64::max)).filter(|base| base.is_finite())?;
        let drivers = periods.len();
        for link in &model.links {
            rates[link.follower] = link.formula.straight().map_or(0.0, |line| line.scale * rates[line.variable]);
            if rates[link.follower] != 0.0 && model.joint(link.follower).kind == JointKind::Hinge {
                periods.push(360.0 / rates[link.follower].abs());
            }
        }
        let common = |periods: &[f64]| {
            let cycles = (1..=240).map(|times| base * f64::from(times)).take_while(|&cycle| cycle <= LONGEST.max(base));
            cycles
                .into_iter()
                .find(|cycle| periods.iter().all(|period| (cycle / period - (cycle / period).round()).abs() < 1e-4))
        };
        Some(common(&periods).or_else(|| common(&periods[..drivers])).unwrap_or(base))
    }
}

/// Where a joint ends after running a distance, back and forth if its range is bounded.
fn run(value: f64, distance: f64, range: Range, returning: &mut bool) -> f64 {
    if !range.is_bounded() {
        return range.clamp(value + distance);
    }
    // Unfolded, there and back is one lap.
    let (width, along) = (range.high - range.low, value - range.low);
    let lap = (if *returning { 2.0 * width - along } else { along } + distance).rem_euclid(2.0 * width);
    *returning = lap > width;
    range.clamp(range.low + if *returning { 2.0 * width - lap } else { lap })
}

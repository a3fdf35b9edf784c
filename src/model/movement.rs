//! Motions through poses, and the loops that hold a mechanism together.

use super::geom::PlacedOutline;
use super::ids::DofId;
use super::object::Attachment;
use crate::appearance::Keyword;
use crate::diagnostic::Location;

#[derive(Clone)]
pub struct Motion {
    pub name: String,
    /// At least one, in order of time.
    pub keys: Vec<Keyframe>,
    pub ease: Ease,
}

/// A time in seconds, and the indices of the poses that are overlaid then.
#[derive(Clone)]
pub struct Keyframe {
    pub time: f64,
    pub poses: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    #[default]
    Smooth,
    Linear,
}

impl Keyword for Ease {
    const WORDS: &[(&str, Self)] = &[("smooth", Self::Smooth), ("linear", Self::Linear)];
}

impl Motion {
    /// The seconds after which it repeats.
    pub fn duration(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time)
    }

    /// The indices of the keys before and after a time, and how far it has eased from one to the other.
    pub fn between(&self, time: f64) -> (usize, usize, f64) {
        self.beyond(time, 0.0)
    }

    /// The same after some more seconds, as if the easing between those two keys went on past them.
    pub fn beyond(&self, time: f64, more: f64) -> (usize, usize, f64) {
        let (duration, last) = (self.duration(), self.keys.len() - 1);
        if duration == 0.0 {
            return (last, last, 0.0);
        }
        // The end of the first run shows the last key, though the next run may start elsewhere.
        let time = if time == duration { time } else { time.rem_euclid(duration) };
        let after = self.keys.partition_point(|key| key.time <= time).min(last);
        let (before, since) = self.key_before(after);
        let t = (time - since + more) / (self.keys[after].time - since);
        (before, after, if self.ease == Ease::Smooth { t * t * (3.0 - 2.0 * t) } else { t })
    }

    /// The key before one, and its time. A first key that is later than 0 is come to from the last.
    pub fn key_before(&self, key: usize) -> (usize, f64) {
        key.checked_sub(1).map_or((self.keys.len() - 1, 0.0), |before| (before, self.keys[before].time))
    }

    /// How many times it has begun again by a time.
    pub fn run_at(&self, time: f64) -> f64 {
        let duration = self.duration();
        if duration == 0.0 || time == duration { 0.0 } else { time.div_euclid(duration) }
    }

    /// The seconds between the keys on either side of a time, or just past it when time runs this `way`.
    pub fn interval_at(&self, time: f64, way: f64) -> f64 {
        let (before, after, _) = self.between(time + way * 1e-9 * self.duration());
        self.keys[after].time - if before < after { self.keys[before].time } else { 0.0 }
    }

    /// The time and index of each key that is passed from one time to another, forward or back.
    pub fn keys_between(&self, from: f64, to: f64) -> impl Iterator<Item = (f64, usize)> {
        let (duration, count) = (self.duration(), self.keys.len() as i128);
        let keys_before = move |time: f64| {
            let within = self.keys.partition_point(|key| key.time < time.rem_euclid(duration));
            (time.div_euclid(duration) as i128).saturating_mul(count).saturating_add(within as i128)
        };
        let (first, last) = (keys_before(from), keys_before(to));
        (first..last).chain((last..first).rev()).map(move |number| {
            let key = number.rem_euclid(count) as usize;
            (number.div_euclid(count) as f64 * duration + self.keys[key].time, key)
        })
    }
}

/// Two points held together, or a fixed distance apart, or a point held on an outline.
#[derive(Clone)]
pub struct Loop {
    pub name: String,
    pub ends: [Attachment; 2],
    /// The copies of a cam's outline, on the second end's object. If there are any, that end's point is unused.
    pub cam: Vec<PlacedOutline>,
    /// Zero for a pin.
    pub length: f64,
    /// The joints that the solver may move, and where each is written.
    pub free: Vec<(DofId, Location)>,
    /// If they may be more than the loop needs: the stiffness of each one's spring. They then move as little as they can.
    pub stiffnesses: Vec<f64>,
    /// Whether it came, already closed, with an included model.
    pub included: bool,
    pub location: Location,
}

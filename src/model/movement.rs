//! Poses, the motions between them, and the loops that hold a mechanism together.

use super::{Attachment, ObjectId};
use crate::appearance::Keyword;
use crate::diagnostic::Place;

#[derive(Clone)]
pub struct Pose {
    pub name: String,
    /// Joints, their values, and where each is written. In a built model they are all driven directly.
    pub values: Vec<(ObjectId, f64, Place)>,
    pub shading: Option<f64>,
    /// Whether it came with an included model.
    pub included: bool,
}

impl Pose {
    /// The first pose of every model, in which each joint is at its `Start`.
    pub fn start() -> Self {
        Self { name: "start".into(), values: Vec::new(), shading: None, included: false }
    }
}

#[derive(Clone)]
pub struct Motion {
    pub name: String,
    /// At least one, in order of time.
    pub keys: Vec<Key>,
    pub ease: Ease,
}

/// Poses, by index, laid over one another at a time in seconds.
#[derive(Clone)]
pub struct Key {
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
        let (duration, last) = (self.duration(), self.keys.len() - 1);
        if duration == 0.0 {
            return (last, last, 0.0);
        }
        // The end of the first run shows the last key, though the next run may start elsewhere.
        let time = if time == duration { time } else { time.rem_euclid(duration) };
        let after = self.keys.partition_point(|key| key.time <= time).min(last);
        // Ahead of a first key that is later than 0, it comes round from the last.
        let (before, since) = after.checked_sub(1).map_or((last, 0.0), |before| (before, self.keys[before].time));
        let t = (time - since) / (self.keys[after].time - since);
        (before, after, if self.ease == Ease::Smooth { t * t * (3.0 - 2.0 * t) } else { t })
    }
}

/// Two points held together, or a fixed way apart.
#[derive(Clone)]
pub struct Loop {
    pub name: String,
    pub ends: [Attachment; 2],
    /// Zero for a pin.
    pub length: f64,
    /// The joints that the solver may move, and where each is written.
    pub free: Vec<(ObjectId, Place)>,
    /// Whether it came, already closed, with an included model.
    pub included: bool,
    pub place: Place,
}

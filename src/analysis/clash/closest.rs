//! The least gap: in a pose, and over a movement by branch and bound.

use super::Pair;
use super::course::{Course, CourseStep, Waypoint};
use super::findings::Closest;
use super::pairs::Pairs;
use crate::diagnostic::Checked;
use crate::geometry::proximity::Nearest;
use crate::kinematics::State;
use crate::model::Frames;
use std::{collections::BTreeSet, rc::Rc};

/// As fractions of the model's size: how much less than the gap found the true one may be, and how much less a gap must
/// be to replace an earlier one.
const PRECISION: f64 = 5e-6;
const TIE: f64 = 1e-11;
/// As a fraction of the course.
const SHORTEST: f64 = 1e-8;

pub struct LeastGap<'a> {
    pairs: &'a Pairs,
    /// The pairs that clash, and so do not count.
    clashing: &'a BTreeSet<Pair>,
    best: Option<(Pair, Nearest)>,
    /// Where on a course that is, and the length of the step that it was found in.
    place: Option<(Rc<Waypoint>, f64)>,
}

impl<'a> LeastGap<'a> {
    pub fn new(pairs: &'a Pairs, clashing: &'a BTreeSet<Pair>) -> Self {
        Self { pairs, clashing, best: None, place: None }
    }

    pub fn in_pose(mut self, state: &State, frames: &Frames) -> Option<Closest> {
        self.try_all(state, frames);
        self.found()
    }

    /// Among separate poses, each with its position.
    pub fn among(mut self, poses: &mut dyn Iterator<Item = Checked<(f64, State)>>) -> Checked<Option<Closest>> {
        let mut at = None;
        for pose in poses {
            let (position, state) = pose?;
            if self.try_all(&state, &self.pairs.mechanism.world_frames(&state)) {
                at = Some(position);
            }
        }
        Ok(self.found().map(|closest| Closest { at, ..closest }))
    }

    pub fn along(mut self, course: &Course) -> Checked<Option<Closest>> {
        // A good first answer lets most steps be passed over whole.
        let mut is_first = true;
        course.for_each_step(|step| {
            for sample in step.0.first().filter(|_| std::mem::take(&mut is_first)).into_iter().chain(step.0.last()) {
                if self.try_all(sample.state(), &sample.frames) {
                    self.place = Some((sample.clone(), step.length()));
                }
            }
            Ok(())
        })?;
        if self.best.is_some() && self.to_beat(PRECISION) > 0.0 {
            course.for_each_step(|step| {
                let near = self.pairs.near(&self.pairs.over_step(step), self.to_beat(PRECISION));
                self.within(course, step, near.into_iter().filter(|pair| !self.clashing.contains(pair)).collect())
            })?;
        }
        self.polish(course)?;
        Ok(self.found())
    }

    fn to_beat(&self, by: f64) -> f64 {
        self.best.map_or(f64::INFINITY, |(_, best)| best.distance - by * self.pairs.mechanism.model.size)
    }

    /// Whether the pair is the closest yet.
    fn try_pair(&mut self, pair: Pair, state: &State, frames: &Frames) -> bool {
        let counts = self.to_beat(TIE) >= 0.0 && !self.pairs.is_held(pair, state);
        let found = counts.then(|| self.pairs.colliders.nearest(pair, frames, self.to_beat(TIE))).flatten();
        found.inspect(|&found| self.best = Some((pair, found))).is_some()
    }

    fn try_all(&mut self, state: &State, frames: &Frames) -> bool {
        // The last winner is likely to be close again, which rules the others out early.
        let last = self.best.map(|(pair, _)| pair);
        let mut is_closer = last.is_some_and(|pair| self.try_pair(pair, state, frames));
        self.pairs.in_pose(frames).search(self.to_beat(TIE), |pair| {
            if Some(pair) != last && !self.pairs.skipped.contains_key(&pair) && !self.clashing.contains(&pair) {
                is_closer |= self.try_pair(pair, state, frames);
            }
            self.to_beat(TIE)
        });
        is_closer
    }

    fn try_sample(&mut self, pair: Pair, sample: &Rc<Waypoint>, length: f64) -> bool {
        let is_closer = self.try_pair(pair, sample.state(), &sample.frames);
        if is_closer {
            self.place = Some((sample.clone(), length));
        }
        is_closer
    }

    fn within(&mut self, course: &Course, step: &CourseStep, mut some: Vec<Pair>) -> Checked<()> {
        let gap = self.to_beat(PRECISION);
        some.retain(|&pair| gap > 0.0 && !self.pairs.stays_beyond(pair, step, gap));
        if some.is_empty() || step.length() <= course.fraction(SHORTEST) {
            return Ok(());
        }
        some.iter().for_each(|&pair| _ = self.try_sample(pair, &step.0[step.0.len() / 2], step.length()));
        course.halves(step)?.iter().try_for_each(|half| self.within(course, half, some.clone()))
    }

    /// Goes downhill in ever shorter strides, since a gap that is nearly least may still be far from where it is least.
    fn polish(&mut self, course: &Course) -> Checked<()> {
        let (Some((pair, _)), Some((_, mut stride))) = (self.best, self.place.clone()) else { return Ok(()) };
        while let Some((from, _)) = self.place.clone().filter(|_| stride > course.fraction(SHORTEST)) {
            stride /= 2.0;
            for at in [from.at - stride, from.at + stride] {
                if self.try_sample(pair, &course.sample(&from, course.clamp(at))?, stride) {
                    break;
                }
            }
        }
        Ok(())
    }

    fn found(&self) -> Option<Closest> {
        let (pair, Nearest { distance, points }) = self.best?;
        let at = self.place.as_ref().map(|(sample, _)| sample.at);
        Some(Closest { pair: self.pairs.names(pair), gap: distance, at, points })
    }
}

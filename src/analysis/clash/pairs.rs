//! Which pairs of objects are checked, and what is asked of each, in a pose or over a step.

use super::Pair;
use super::broad_phase::BroadPhase;
use super::colliders::{Collider, Colliders};
use super::course::CourseStep;
use super::skips::{self, Joins, SkipReason};
use crate::diagnostic::Report;
use crate::geometry::proximity::{self, Passage, SAMPLES, Solid};
use crate::geometry::{Bounds, Frame};
use crate::kinematics::{Mechanism, State};
use crate::model::Frames;
use std::{collections::BTreeMap, sync::Arc};

pub struct Pairs {
    pub mechanism: Arc<Mechanism>,
    pub colliders: Colliders,
    /// A gap under this is a clash.
    pub clearance: f64,
    /// A number for each collider's rigid body.
    pub bodies: Vec<usize>,
    /// Those on different bodies that are skipped.
    pub skipped: BTreeMap<Pair, SkipReason>,
}

impl Pairs {
    pub fn new(mechanism: &Arc<Mechanism>, clearance: f64, report: &mut Report) -> Self {
        let (model, colliders) = (&mechanism.model, Colliders::new(&mechanism.model, report));
        let body = |collider: &Collider| model.body_of(collider.object).map_or(0, |id| id.index() + 1);
        let bodies: Vec<_> = colliders.0.iter().map(body).collect();
        let named = skips::named(model, &colliders).into_iter().filter(|&[a, b]| bodies[a] != bodies[b]);
        let (skipped, joins) = (named.map(|pair| (pair, SkipReason::Touches)).collect(), Joins::new(model, &colliders));
        let mut pairs = Self { mechanism: mechanism.clone(), colliders, clearance: 0.0, bodies, skipped };
        let start = mechanism.start();
        let frames = mechanism.world_frames(&start);
        let mut joined = pairs.near(&pairs.in_pose(&frames), 0.0);
        joined.retain(|&pair| joins.has(pairs.both(pair).map(|own| own.object)) && pairs.clash(pair, &start, &frames));
        pairs.skipped.extend(joined.into_iter().map(|pair| (pair, SkipReason::Joined)));
        Self { clearance, ..pairs }
    }

    pub fn name(&self, collider: usize) -> &str {
        self.colliders.0[collider].object.map_or("world", |id| &self.mechanism.model.objects[id].name)
    }

    pub fn names(&self, pair: Pair) -> [String; 2] {
        pair.map(|collider| self.name(collider).into())
    }

    fn both(&self, pair: Pair) -> [&Collider; 2] {
        pair.map(|index| &self.colliders.0[index])
    }

    pub fn in_pose(&self, frames: &Frames) -> BroadPhase {
        self.broad_phase(|own| Bounds::of(own.bounds.corners().map(|corner| own.frame(frames) * corner)))
    }

    pub fn over_step(&self, step: &CourseStep) -> BroadPhase {
        self.broad_phase(|own| Passage::new(&step.0.each_ref().map(|at| own.frame(&at.frames))).bounds(&own.bounds))
    }

    fn broad_phase(&self, bounds: impl Fn(&Collider) -> Bounds) -> BroadPhase {
        BroadPhase::new(self.colliders.0.iter().map(bounds).zip(self.bodies.iter().copied()))
    }

    /// The pairs that are checked, and may come within `reach`.
    pub fn near(&self, boxes: &BroadPhase, reach: f64) -> Vec<Pair> {
        boxes.pairs(reach).into_iter().filter(|pair| !self.skipped.contains_key(pair)).collect()
    }

    /// Whether one has been picked up by the other, or both by the same body.
    pub fn is_held(&self, pair: Pair, state: &State) -> bool {
        let [a, b] = self.both(pair).map(|own| state.rigid_body(&self.mechanism.model, own.object));
        a == b
    }

    fn is_held_through(&self, pair: Pair, step: &CourseStep) -> bool {
        step.0.iter().all(|sample| self.is_held(pair, sample.state()))
    }

    /// The second's frame in the first's.
    fn frame(&self, pair: Pair, frames: &Frames) -> Frame {
        let [a, b] = self.both(pair);
        a.frame(frames).inv_mul(&b.frame(frames))
    }

    fn frames(&self, pair: Pair, step: &CourseStep) -> [Frame; SAMPLES] {
        step.0.each_ref().map(|sample| self.frame(pair, &sample.frames))
    }

    /// The solids that clash if they are within a margin, and that margin. A gap of just the clearance is no clash.
    fn rule(&self, pair: Pair) -> ([&Solid; 2], f64) {
        let both @ [a, b] = self.both(pair);
        if self.clearance > 0.0 {
            (both.map(Collider::whole), (self.clearance - a.tolerance - b.tolerance).max(self.clearance / 2.0))
        } else {
            (both.map(Collider::core), 0.0)
        }
    }

    pub fn clash(&self, pair: Pair, state: &State, frames: &Frames) -> bool {
        let (solids, margin) = self.rule(pair);
        !self.is_held(pair, state) && proximity::is_within(solids, &self.frame(pair, frames), margin)
    }

    /// The same with no tolerance.
    pub fn touch(&self, pair: Pair, state: &State, frames: &Frames) -> bool {
        let solids = self.both(pair).map(Collider::whole);
        !self.is_held(pair, state) && proximity::is_within(solids, &self.frame(pair, frames), self.clearance)
    }

    /// Whether a pair that `clashes` at both ends of a step, or at neither, is sure to be so all through it.
    pub fn is_steady(&self, pair: Pair, step: &CourseStep, clashes: bool) -> bool {
        let ((solids, margin), frames) = (self.rule(pair), self.frames(pair, step));
        self.is_held_through(pair, step)
            || (clashes && proximity::stays_within(solids, &frames, margin))
            || proximity::stays_beyond(solids, &frames, margin)
    }

    /// Whether a pair is sure to be more than `gap` apart all through a step.
    pub fn stays_beyond(&self, pair: Pair, step: &CourseStep, gap: f64) -> bool {
        self.is_held_through(pair, step)
            || proximity::stays_beyond(self.both(pair).map(Collider::whole), &self.frames(pair, step), gap)
    }
}

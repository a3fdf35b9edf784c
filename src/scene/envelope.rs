//! The motion envelope. A movement is sampled before it is drawn, so that the camera and the ground can stay still.

use super::hull::outermost;
use super::{Marks, Scene};
use crate::geometry::{Bounds, Point};
use crate::kinematics::{Playback, Sampler, State};
use crate::model::{Frames, View};
use crate::render::Stage;

/// The space that a model sweeps as it moves, and the paths of its traces.
#[derive(Clone)]
pub struct MotionEnvelope {
    pub stage: Stage,
    /// A few points whose hull is nearly that of the whole movement.
    pub hull: Vec<Point>,
    /// For each trace, its path over one cycle.
    pub paths: Vec<Vec<Point>>,
}

impl MotionEnvelope {
    /// Grows to hold more points, and then puts the ground back at any height that is given.
    pub(super) fn hold(&mut self, points: Vec<Point>, ground: Option<f64>) {
        if !points.is_empty() {
            self.stage.bounds = self.stage.bounds.union(Bounds::of(points.iter().copied()));
            self.hull = outermost(&[points, std::mem::take(&mut self.hull)].concat());
            self.set_ground(ground);
        }
    }

    /// Puts the bottom of the stage at a height, if one is given.
    pub(super) fn set_ground(&mut self, height: Option<f64>) {
        let (bounds, up) = (&mut self.stage.bounds, self.stage.up.imax());
        if let Some(height) = height.filter(|_| !bounds.is_empty()) {
            (bounds.low[up], bounds.high[up]) = (height, bounds.high[up].max(height));
        }
    }
}

impl Scene {
    /// The path of each trace over one cycle of the movement.
    pub fn paths(&self, state: &State, playback: &Playback) -> Vec<Vec<Point>> {
        let model = &self.mechanism.model;
        let mut paths = vec![Vec::new(); model.traces.len()];
        if !paths.is_empty() {
            let steps = affordable(model.objects.len() + 40 * model.loops.len(), steps_of_recording(playback).max(240));
            let (mut state, mut playback) = (state.clone(), playback.clone());
            // Return to the motion, in case the user has moved a joint off it. A jam here recurs in the first step.
            let _ = self.mechanism.advance(&mut state, &mut playback, 0.0);
            let _ = self.mechanism.rewind(&mut state, &mut playback);
            self.each_step(&state, &playback, self.mechanism.cycle(&playback).unwrap_or(0.0), steps, |frames| {
                paths.iter_mut().zip(model.traced(frames)).for_each(|(path, point)| path.push(point));
            });
        }
        paths
    }

    /// The envelope of the `seconds` that follow `state`.
    pub fn envelope(&self, state: &State, playback: &Playback, seconds: f64, view: &View) -> MotionEnvelope {
        let (model, paths) = (&self.mechanism.model, self.paths(state, playback));
        let (mut bounds, mut hull) = (Bounds::EMPTY, Vec::new());
        self.each_step(state, playback, seconds, self.envelope_steps(playback), |frames| {
            if hull.is_empty() {
                bounds = model.bounds(frames);
            }
            hull.extend(self.hull(frames));
        });
        hull.extend(paths.iter().flatten());
        if hull.is_empty() {
            let frames = self.mechanism.world_frames(state);
            hull = self.proxy_extremes(&frames, Marks { collisions: true, ..Marks::default() });
            hull.extend(frames.iter().map(|frame| frame * Point::origin()));
        }
        let stage = Stage { bounds: bounds.union(Bounds::of(hull.iter().copied())), up: model.up.vector() };
        let mut envelope = MotionEnvelope { stage, hull: outermost(&hull), paths };
        envelope.set_ground(view.ground.or(model.view.ground));
        envelope
    }

    pub(super) fn envelope_steps(&self, playback: &Playback) -> usize {
        let model = &self.mechanism.model;
        let parts = model.seen_geoms().filter(|geom| geom.shape.rigid().is_some()).count();
        let cost = 200 * parts + 20 * model.objects.len();
        let usual = affordable(model.triangle_count() + cost, 40).max(if parts < 1000 { 12 } else { 2 });
        usual.max(affordable(cost, steps_of_recording(playback)))
    }

    pub(super) fn each_step(
        &self,
        state: &State,
        playback: &Playback,
        seconds: f64,
        steps: usize,
        mut visit: impl FnMut(&Frames),
    ) {
        let mut show = |state: &State| visit(&self.mechanism.world_frames(state));
        show(state);
        if seconds > 0.0 && playback.moves(&self.mechanism.model) {
            // A jam only ends the movement early.
            let mut sampler = Sampler::in_time(state.clone(), playback.clone());
            let _ = sampler.step_to(&self.mechanism, playback.time + seconds, steps, show);
        }
    }
}

/// A recording may go anywhere at any row, so it takes more steps than a cycle.
fn steps_of_recording(playback: &Playback) -> usize {
    playback.recording().map_or(0, |recording| recording.row_count()).clamp(2, 4000)
}

/// How many poses to sample at this cost each. A large model gets fewer, so that it still opens at once.
fn affordable(cost: usize, most: usize) -> usize {
    (2_000_000 / cost.max(1)).clamp(2, most)
}

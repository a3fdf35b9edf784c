//! Runs through a movement once, ahead of drawing it, so that the camera and the ground can stay still.

use super::{Scene, framing};
use crate::geometry::{Bounds, Frame, Point};
use crate::kinematics::{Playback, State};
use crate::model::{Model, View};
use crate::render::Stage;

/// The space that a model sweeps as it moves, and the paths of its traces.
#[derive(Clone)]
pub struct Survey {
    pub stage: Stage,
    /// A few points whose hull is nearly that of the whole movement.
    pub outline: Vec<Point>,
    /// For each trace, its path over one cycle.
    pub paths: Vec<Vec<Point>>,
}

impl Model {
    /// Where each traced point is.
    pub fn traced<'a>(&'a self, frames: &'a [Frame]) -> impl Iterator<Item = Point> + 'a {
        self.traces.iter().map(|trace| frames[trace.object] * trace.point)
    }
}

impl Scene {
    /// The path of each trace over one cycle of the movement.
    pub fn paths(&self, state: &State, playback: &Playback) -> Vec<Vec<Point>> {
        let model = &self.mechanism.model;
        let mut paths = vec![Vec::new(); model.traces.len()];
        if !paths.is_empty() {
            let steps = affordable(model.objects.len() + 40 * model.loops.len(), 240);
            let (mut state, mut playback) = (state.clone(), playback.clone());
            // Start on the motion, which the user may have moved a joint away from. A jam recurs in the first step.
            let _ = playback.advance(&self.mechanism, &mut state, 0.0);
            self.each_step(&state, &playback, playback.cycle(&self.mechanism).unwrap_or(0.0), steps, |frames| {
                paths.iter_mut().zip(model.traced(frames)).for_each(|(path, point)| path.push(point));
            });
        }
        paths
    }

    /// Surveys so many seconds from `state` on.
    pub fn survey(&self, state: &State, playback: &Playback, seconds: f64, view: &View) -> Survey {
        let (model, paths) = (&self.mechanism.model, self.paths(state, playback));
        let (mut bounds, mut outline) = (Bounds::EMPTY, Vec::new());
        let steps = affordable(model.triangle_count() + 200 * model.parts.len() + 20 * model.objects.len(), 40)
            .max(if model.parts.len() < 1000 { 12 } else { 2 });
        self.each_step(state, playback, seconds, steps, |frames| {
            if outline.is_empty() {
                bounds = model.bounds(frames);
            }
            outline.extend(self.outline(frames));
        });
        outline.extend(paths.iter().flatten());
        if outline.is_empty() {
            outline.extend(self.mechanism.frames(state).iter().map(|frame| frame * Point::origin()));
        }
        let (mut bounds, up) = (bounds.union(Bounds::of(outline.iter().copied())), model.up.vector());
        if let Some(ground) = view.ground.or(model.view.ground).filter(|_| !bounds.is_empty()) {
            (bounds.low[up.imax()], bounds.high[up.imax()]) = (ground, bounds.high[up.imax()].max(ground));
        }
        let stage = Stage { bounds, up };
        Survey { stage, outline: framing::outermost(&outline), paths }
    }

    fn each_step(
        &self,
        state: &State,
        playback: &Playback,
        seconds: f64,
        steps: usize,
        mut visit: impl FnMut(&[Frame]),
    ) {
        let (mut state, mut playback) = (state.clone(), playback.clone());
        visit(&self.mechanism.frames(&state));
        let steps = if seconds > 0.0 && playback.moves(&self.mechanism.model) { steps } else { 0 };
        for _ in 0..steps {
            let is_jammed = playback.advance(&self.mechanism, &mut state, seconds / steps as f64).is_err();
            visit(&self.mechanism.frames(&state));
            if is_jammed {
                break;
            }
        }
    }
}

/// How many poses to sample at this cost each. A large model gets fewer, so that it still opens at once.
fn affordable(cost: usize, most: usize) -> usize {
    (2_000_000 / cost.max(1)).clamp(2, most)
}

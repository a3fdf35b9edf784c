//! Motions, played here with their links and loops, and stored as samples.

use super::container::Container;
use super::{PATHS, Placing, placings};
use crate::kinematics::{Mechanism, Posing};
use crate::model::{JointKind, Model};
use serde_json::json;
use std::io;

const SAMPLES_A_SECOND: f64 = 30.0;
/// Between two samples a player turns the short way round, so no hinge may go far.
const LONGEST_TURN: f64 = 90.0;
const MOST_SAMPLES: f64 = 20_000.0;
/// For a movement that never repeats.
const USUAL_SECONDS: f64 = 4.0;

/// An animation for each motion or, if there is none, one of the joints that have a `Speed`.
pub fn add_all(glb: &mut Container, mechanism: &Mechanism, rest: &[Placing]) -> io::Result<()> {
    let model = &mechanism.model;
    let names = model.motions.iter().map(|motion| Some(motion.name.clone()));
    for motion in names.chain(model.motions.is_empty().then_some(None)) {
        let name = motion.clone().unwrap_or("run".into());
        let take = Take::best(mechanism, &Posing { motion, ..Posing::default() }, rest)
            .map_err(|fault| io::Error::other(format!("in the animation `{name}`, {}", fault.summary())))?;
        take.into_iter().for_each(|take| take.store(glb, &name));
    }
    Ok(())
}

/// One run through a movement.
struct Take {
    times: Vec<f32>,
    /// For each node and each of its properties, a value for each time; or none, if it is always as at rest.
    tracks: Vec<[Vec<f32>; 3]>,
    /// The most that any hinge turns from one time to the next, in degrees.
    longest_turn: f64,
}

impl Take {
    /// A take that is fine enough for the fastest hinge, unless nothing is played.
    fn best(mechanism: &Mechanism, posing: &Posing, rest: &[Placing]) -> crate::diagnostic::Checked<Option<Self>> {
        let model = &mechanism.model;
        let (start, playback) = mechanism.pose_to_play(posing, true)?;
        if playback.motion.is_none() && !playback.moves(model) {
            return Ok(None);
        }
        let motion = playback.motion.map(|motion| &model.motions[motion]);
        let seconds = motion.map(|motion| motion.duration()).filter(|&seconds| seconds > 0.0);
        let seconds = seconds.or(playback.cycle(model)).unwrap_or(USUAL_SECONDS);
        let mut marks =
            Vec::from_iter(motion.iter().flat_map(|motion| &motion.keys).map(|key| key.time).chain([seconds]));
        marks.dedup();
        let mut rate = SAMPLES_A_SECOND;
        loop {
            let (mut state, mut playback) = (start.clone(), playback.clone());
            let mut take = Self { times: Vec::new(), tracks: vec![Default::default(); rest.len()], longest_turn: 0.0 };
            let mut placed = rest.to_vec();
            for time in times(&marks, rate.min(MOST_SAMPLES / seconds)) {
                let before = state.values.clone();
                playback.advance(mechanism, &mut state, time - playback.time).map_err(|stop| stop.explain(model))?;
                take.longest_turn = take.longest_turn.max(longest_turn(model, &before, &state.values));
                placed = placings(model, &state.values, &mechanism.frames(&state), Some(&placed));
                take.record(time as f32, &placed, rest);
            }
            if take.longest_turn <= LONGEST_TURN || rate * seconds >= MOST_SAMPLES {
                return Ok(Some(take));
            }
            rate *= (take.longest_turn / LONGEST_TURN).ceil();
        }
    }

    fn record(&mut self, time: f32, placed: &[Placing], rest: &[Placing]) {
        if self.times.last().is_some_and(|&last| last >= time) {
            return;
        }
        let single = |values: &[f64]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
        for ((track, now), rest) in
            self.tracks.as_flattened_mut().iter_mut().zip(placed.as_flattened()).zip(rest.as_flattened())
        {
            if track.is_empty() && now != rest {
                *track = single(rest).repeat(self.times.len());
            } else if track.is_empty() {
                continue;
            }
            track.extend(single(now));
        }
        self.times.push(time);
    }

    fn store(&self, glb: &mut Container, name: &str) {
        if self.tracks.as_flattened().iter().all(Vec::is_empty) {
            return;
        }
        let input = glb.accessor(&self.times, 1, None);
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (node, tracks) in self.tracks.iter().enumerate() {
            for (path, track) in PATHS.iter().zip(tracks).filter(|(_, track)| !track.is_empty()) {
                channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
                samplers
                    .push(json!({"input": input, "output": glb.accessor(track, track.len() / self.times.len(), None)}));
            }
        }
        glb.add("animations", json!({"name": name, "samplers": samplers, "channels": channels}));
    }
}

/// From 0, at about this rate, and exactly at each mark.
fn times(marks: &[f64], rate: f64) -> impl Iterator<Item = f64> {
    let stretches = [0.0].into_iter().chain(marks.iter().copied()).zip(marks);
    [0.0].into_iter().chain(stretches.flat_map(move |(from, &to)| {
        let steps = ((to - from) * rate).ceil();
        (0..steps as usize).rev().map(move |left| to - (to - from) * left as f64 / steps)
    }))
}

fn longest_turn(model: &Model, before: &[f64], after: &[f64]) -> f64 {
    let hinges = model.movable().filter(|&id| model.joint(id).kind == JointKind::Hinge);
    hinges.map(|id| (after[id] - before[id]).abs()).fold(0.0, f64::max)
}

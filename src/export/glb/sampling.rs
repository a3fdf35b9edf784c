//! Plays a movement, with its couplings and loops, in steps that are short enough for a player to interpolate.

use super::placing::{moves_freely, ropes};
use crate::diagnostic::{Checked, Diagnostic, number};
use crate::geometry;
use crate::kinematics::{Mechanism, Playback, Recording, Sampler, State};
use crate::limits::ANIMATION_STEPS;
use crate::model::{DofId, Model};

/// Between two samples a player turns the short way round, so no hinge may go further, in degrees.
pub const LONGEST_TURN: f64 = 90.0;
const USUAL_STEP: f64 = 1.0 / 30.0;
/// A longer movement takes longer steps than usual, as far as its joints allow.
const MOST_USUAL_STEPS: f64 = 20_000.0;
/// Enough to follow the easing from one key to the next.
const STEPS_TO_EASE: f64 = 64.0;
/// A change within this many seconds is a jump, which no sampling can smooth.
const INSTANT: f64 = 1e-4;

/// How far a hinge may turn in a step, in degrees.
struct Turns {
    /// In a step of the usual length or less.
    quick: f64,
    slow: f64,
}

impl Turns {
    fn of(model: &Model, playback: &Playback) -> Self {
        // With a loop, a rope, a ball, a holder, a root that moves or a non-linear coupling, interpolating linearly
        // between samples is not exact.
        let is_linear = model.loops.is_empty()
            && !playback.recording().is_some_and(Recording::has_root)
            && ropes(model).next().is_none()
            && !model.objects.keys().any(|id| moves_freely(model, id))
            && model.couplings.iter().all(|coupling| coupling.affine().is_some());
        if is_linear { Self { quick: LONGEST_TURN, slow: LONGEST_TURN } } else { Self { quick: 30.0, slow: 3.0 } }
    }

    fn allowed_in(&self, seconds: f64) -> f64 {
        if seconds <= USUAL_STEP * 1.1 { self.quick } else { self.slow }
    }

    /// A step that suits a hinge of this speed, with room for rounding.
    fn step_at(&self, speed: f64) -> f64 {
        (0.9 * self.quick / speed).min(USUAL_STEP).max(0.9 * self.slow / speed)
    }
}

/// Calls `visit` with the state at 0, at each key and between them. The times differ even in 32 bits.
pub fn play(
    mechanism: &Mechanism,
    (state, playback): (State, Playback),
    mut visit: impl FnMut(f64, &State) -> Checked<()>,
) -> Checked<()> {
    let (model, turns) = (&mechanism.model, Turns::of(&mechanism.model, &playback));
    if let Some(batch) = playback.recording().filter(|recording| recording.is_batch()).cloned() {
        check_steps(batch.row_count() as f64)?;
        let mut sampler = Sampler::in_time(state, playback);
        for row in 0..batch.row_count() {
            sampler.seek_row(mechanism, &batch, row).map_err(|stop| stop.explain(model))?;
            visit(batch.time_of(row), &sampler.state)?;
        }
        // The last row lasts for a frame too.
        return visit(batch.duration(), &sampler.state);
    }
    let hinges: Vec<_> = model.dofs.keys().filter(|&id| model.dofs[id].quantity.choose(true, false)).collect();
    let mut pending = plan(mechanism, &playback, &turns)?;
    pending.reverse();
    let (mut sampler, mut now, mut splits) = (Sampler::in_time(state, playback), 0.0, 0.0);
    visit(now, &sampler.state)?;
    while let Some(&time) = pending.last() {
        let mut next = sampler.clone();
        next.seek(mechanism, time).map_err(|stop| stop.explain(model))?;
        let states = [&sampler.state, &next.state];
        let turn = hinges.iter().map(|&id| turned(model, id, states)).fold(root_turned(states), f64::max);
        let middle = stored(f64::midpoint(now, time));
        if turn > turns.allowed_in(time - now) && stored(now) < middle && middle < stored(time) {
            splits += 1.0;
            check_steps(splits)?;
            pending.push(middle);
            continue;
        }
        if turn > LONGEST_TURN && time - now > INSTANT {
            return Err(too_late(time));
        }
        (now, sampler) = (time, next);
        pending.pop();
        visit(now, &sampler.state)?;
    }
    Ok(())
}

/// How far a hinge, or the ball that an angle belongs to, has turned from one state to another.
fn turned(model: &Model, id: DofId, states @ [from, to]: [&State; 2]) -> f64 {
    let Some(angles) = model.ball_of(id) else { return (to.value(id) - from.value(id)).abs() };
    let [from, to] = states.map(|state| geometry::turn(angles.map(|id| state.value(id)).into()));
    from.angle_to(&to).to_degrees()
}

/// The angles of a root may go round and come back between two states, so it is they that are compared.
fn root_turned(states: [&State; 2]) -> f64 {
    let [from, to] = states.map(State::root_values);
    (3..6).map(|nth| (to[nth] - from[nth]).abs()).fold(0.0, f64::max)
}

/// The times of a recording's rows that differ in 32 bits. A jump gets another just before it.
fn row_times(recording: &Recording) -> Vec<f64> {
    let mut times = Vec::new();
    for row in 1..recording.row_count() {
        let (time, is_jump) = (recording.time_of(row), recording.time_of(row) == recording.time_of(row - 1));
        if is_jump && times.pop_if(|last| *last == time).is_some() {
            times.push(f64::from((time as f32).next_down()));
        }
        times.push(time);
    }
    times.dedup_by_key(|time| stored(*time));
    times
}

/// The times after 0 that the keys and the joints with a `Speed` call for.
fn plan(mechanism: &Mechanism, playback: &Playback, turns: &Turns) -> Checked<Vec<f64>> {
    let model = &mechanism.model;
    let motion = playback.motion().map(|motion| &model.motions[motion]);
    let mut keys = Vec::from_iter(motion.iter().flat_map(|motion| &motion.keys).map(|key| key.time));
    keys.extend(playback.recording().map(row_times).unwrap_or_default());
    keys.retain(|&time| time > 0.0);
    if keys.is_empty() {
        keys.push(mechanism.cycle(playback).unwrap_or(Playback::USUAL_SECONDS));
    }
    let seconds = keys[keys.len() - 1];
    let longest = longest_step(model, playback, turns);
    check_steps(seconds / longest)?;
    let (mut times, mut from) = (Vec::new(), 0.0);
    for to in keys {
        if stored(to) <= stored(from) || stored(to).is_infinite() {
            return Err(too_late(to));
        }
        let span = to - from;
        let usual = (span / USUAL_STEP).min(STEPS_TO_EASE.max(MOST_USUAL_STEPS * span / seconds));
        let steps = usual.max(span / longest).ceil();
        let between = (1..steps as usize).map(|step| stored(from + span * step as f64 / steps));
        times.extend(between.filter(|&time| stored(from) < time && time < stored(to)).chain([to]));
        from = to;
    }
    times.dedup();
    Ok(times)
}

/// The longest step that follows every joint with a `Speed`. One that runs to and fro could otherwise seem to be still.
fn longest_step(model: &Model, playback: &Playback, turns: &Turns) -> f64 {
    let step = |(id, speed): (DofId, f64)| {
        let (dof, speed) = (&model.dofs[id], speed.abs());
        dof.quantity.choose(turns.step_at(speed), f64::INFINITY).min((dof.range.high - dof.range.low) / speed / 16.0)
    };
    playback.runners(model).into_iter().map(step).fold(f64::INFINITY, f64::min)
}

/// A time as glTF holds it.
fn stored(time: f64) -> f64 {
    f64::from(time as f32)
}

fn check_steps(steps: f64) -> Checked<()> {
    if ANIMATION_STEPS.is_passed_by(steps) {
        return Err(Diagnostic::error(format!("the joints move so far that they pass {ANIMATION_STEPS}")));
    }
    Ok(())
}

fn too_late(time: f64) -> Diagnostic {
    Diagnostic::error(format!("glTF's 32-bit times are too coarse for what happens at {} s", number(time)))
}

//! Plays a movement, with its links and loops, in steps that are short enough for a player to interpolate.

use crate::diagnostic::{Checked, Diagnostic, number};
use crate::kinematics::{Mechanism, Playback, State};
use crate::model::{JointKind, Model};

/// Between two samples a player turns the short way round, so no hinge may go further, in degrees.
pub const LONGEST_TURN: f64 = 90.0;
const USUAL_STEP: f64 = 1.0 / 30.0;
/// A longer movement takes longer steps than usual, as far as its joints allow.
const MOST_USUAL_STEPS: f64 = 20_000.0;
/// Enough to follow the easing from one key to the next.
const STEPS_TO_EASE: f64 = 64.0;
/// What this many seconds cannot part is a jump, not a movement.
const INSTANT: f64 = 1e-4;
/// Besides those that the keys need.
const MOST_STEPS: f64 = 500_000.0;
/// For a movement that never repeats.
const USUAL_SECONDS: f64 = 4.0;

/// How far a hinge may turn in a step, in degrees.
struct Turns {
    /// In one of the usual length or less.
    quick: f64,
    slow: f64,
}

impl Turns {
    fn of(model: &Model) -> Self {
        // A loop, a rope or a curved link is not halfway when its driver is.
        let is_linear = model.loops.is_empty()
            && model.ropes.is_empty()
            && model.links.iter().all(|link| link.formula.straight().is_some());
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

/// Shows `visit` the state at 0, at each key and between them. The times differ even in 32 bits.
pub fn play(
    mechanism: &Mechanism,
    (mut state, mut playback): (State, Playback),
    mut visit: impl FnMut(f64, &State) -> Checked<()>,
) -> Checked<()> {
    let (model, turns) = (&mechanism.model, Turns::of(&mechanism.model));
    let hinges: Vec<_> = model.movable().filter(|&id| model.joint(id).kind == JointKind::Hinge).collect();
    let mut pending = plan(mechanism, &playback, &turns)?;
    pending.reverse();
    let (mut now, mut splits) = (0.0, 0.0);
    visit(now, &state)?;
    while let Some(&time) = pending.last() {
        let (mut next, mut clock) = (state.clone(), playback.clone());
        clock.advance(mechanism, &mut next, time - clock.time).map_err(|stop| stop.explain(model))?;
        let turn = hinges.iter().map(|&id| (next.values[id] - state.values[id]).abs()).fold(0.0, f64::max);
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
        (now, state, playback) = (time, next, clock);
        pending.pop();
        visit(now, &state)?;
    }
    Ok(())
}

/// The times after 0 that the keys and the joints with a `Speed` call for.
fn plan(mechanism: &Mechanism, playback: &Playback, turns: &Turns) -> Checked<Vec<f64>> {
    let model = &mechanism.model;
    let motion = playback.motion.map(|motion| &model.motions[motion]);
    let mut keys = Vec::from_iter(motion.iter().flat_map(|motion| &motion.keys).map(|key| key.time));
    keys.retain(|&time| time > 0.0);
    if keys.is_empty() {
        keys.push(playback.cycle(mechanism).unwrap_or(USUAL_SECONDS));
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
    let named = playback.named(model).values;
    let step = |id| {
        let (joint, range) = (model.joint(id), model.ranges[id]);
        let speed = joint.speed.as_ref().filter(|_| range.low < range.high && !named.contains_key(&id))?.0.abs();
        let to_turn = if joint.kind == JointKind::Hinge { turns.step_at(speed) } else { f64::INFINITY };
        Some(to_turn.min((range.high - range.low) / speed / 16.0))
    };
    model.movable().filter_map(step).fold(f64::INFINITY, f64::min)
}

/// A time as glTF holds it.
fn stored(time: f64) -> f64 {
    f64::from(time as f32)
}

fn check_steps(steps: f64) -> Checked<()> {
    if steps > MOST_STEPS {
        return Err(Diagnostic::error("the joints move so far that they pass the limit of 500,000 samples"));
    }
    Ok(())
}

fn too_late(time: f64) -> Diagnostic {
    Diagnostic::error(format!("glTF's 32-bit times are too coarse for what happens at {} s", number(time)))
}

//! Leaves a dead centre that a mechanism was assembled on. Nothing tells which way it came, so it takes the branch
//! that people mean: a parallelogram stays parallel, and anything else goes the way that its limits leave most room.

use super::descend::{close, nudge};
use super::newton::{Refusal, Sample, correct};
use super::path::{LONGEST_STEP, Path};

/// In radians or spans.
pub const BLIND_STEP: f64 = 0.01;

/// Closes the loops with the drivers as in `driven`, a short step from the dead centre `now`.
pub fn choose(path: &Path, now: &[f64], driven: Vec<f64>) -> Result<Sample, Refusal> {
    let Path { model, system, .. } = *path;
    let step = path.driven_distance(now, &driven);
    if step > BLIND_STEP {
        return Err(None);
    }
    let close_from = |guess: Vec<f64>| {
        let sample = correct(model, system, close(model, system, guess).0)?;
        if system.distance(&driven, &sample.values) <= LONGEST_STEP { Ok(sample) } else { Err(None) }
    };
    // Past a fold the free joints move as the square root of the step. Branches that cross move in step with it.
    if let Some(guess) = system.parallel_guess(model, now, &driven)
        && let Ok(parallel) = close_from(guess.clone())
        && system.distance(&guess, &parallel.values) <= step.sqrt() / 2.0
    {
        return Ok(parallel);
    }
    let nudges = (1..5).flat_map(|attempt| [1.0, -1.0].map(|sign| (attempt, sign * step.sqrt())));
    let mut best = Err(None);
    for (attempt, size) in [(0, 0.0)].into_iter().chain(nudges) {
        let found = close_from(system.advanced(&driven, &nudge(system.free_count(), attempt, size)));
        best = match (best, found.map(|sample| (room_ahead(path, now, &sample.values), sample))) {
            (Ok((most, _)), Ok((room, sample))) if room > most + BLIND_STEP => Ok((room, sample)),
            (Ok(best), _) => Ok(best),
            (Err(cause), found) => found.map_err(|other| cause.or(other)),
        };
        if best.as_ref().is_ok_and(|(room, _)| *room == f64::INFINITY) {
            break;
        }
    }
    best.map(|(_, sample)| sample)
}

/// How far the free joints could go on as they have just moved before one met its limit.
fn room_ahead(path: &Path, from: &[f64], to: &[f64]) -> f64 {
    let Path { model, system, .. } = *path;
    let longest = system.distance(from, to);
    let room = |joint: usize| {
        let (rate, room) = ((to[joint] - from[joint]) / system.units[joint] / longest, system.room(model, to, joint));
        if rate == 0.0 { f64::INFINITY } else { (if rate > 0.0 { room.high } else { room.low }) / rate }
    };
    (0..system.free_count()).map(room).fold(f64::INFINITY, f64::min)
}

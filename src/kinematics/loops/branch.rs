//! Leaves a dead centre that a mechanism was assembled on. Nothing tells which way it came, so it goes the way that
//! its limits leave most room.

use super::descend::{close, nudge};
use super::newton::{Iterate, Refusal, correct};
use super::path::{DriverPath, LONGEST_STEP};

/// In radians or spans.
pub const BLIND_STEP: f64 = 0.01;

/// Closes the loops with the drivers as in `driven`, a short step from the dead centre `now`.
pub fn choose(path: &DriverPath, now: &[f64], driven: Vec<f64>) -> Result<Iterate, Refusal> {
    let DriverPath { model, system, .. } = *path;
    let step = path.driven_distance(now, &driven);
    if step > BLIND_STEP {
        return Err(None);
    }
    let close_from = |guess: Vec<f64>| {
        let iterate = correct(model, system, close(model, system, guess).0)?;
        if system.distance(&driven, &iterate.values) <= LONGEST_STEP { Ok(iterate) } else { Err(None) }
    };
    // Past a fold the free joints move as the square root of the step.
    let nudges = (1..5).flat_map(|attempt| [1.0, -1.0].map(|sign| (attempt, sign * step.sqrt())));
    let mut best = Err(None);
    for (attempt, size) in [(0, 0.0)].into_iter().chain(nudges) {
        let found = close_from(system.advanced(&driven, &nudge(system.free_count(), attempt, size)));
        best = match (best, found.map(|iterate| (travel_ahead(path, now, &iterate.values), iterate))) {
            (Ok((most, _)), Ok((ahead, iterate))) if ahead > most + BLIND_STEP => Ok((ahead, iterate)),
            (Ok(best), _) => Ok(best),
            (Err(cause), found) => found.map_err(|other| cause.or(other)),
        };
        if best.as_ref().is_ok_and(|(ahead, _)| *ahead == f64::INFINITY) {
            break;
        }
    }
    best.map(|(_, iterate)| iterate)
}

/// How far the free joints could go on as they have just moved before one met its limit.
fn travel_ahead(path: &DriverPath, from: &[f64], to: &[f64]) -> f64 {
    let DriverPath { model, system, .. } = *path;
    let longest = system.distance(from, to);
    let ahead = |column: usize| {
        let (rate, step_bounds) = (system.step(column, from, to) / longest, system.step_bounds(model, to, column));
        if rate == 0.0 { f64::INFINITY } else { (if rate > 0.0 { step_bounds.high } else { step_bounds.low }) / rate }
    };
    (0..system.free_count()).map(ahead).fold(f64::INFINITY, f64::min)
}

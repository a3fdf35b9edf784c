//! Leaves a dead centre that a mechanism was assembled on. Nothing tells which way it came, so it takes the branch
//! that people mean: a parallelogram stays parallel, and anything else goes the way that its limits leave most room.

use super::descend::{close, nudge};
use super::newton::{Iterate, Refusal, correct};
use super::path::{DriverPath, LONGEST_STEP};

use crate::geometry::Vector;
use crate::model::Twist;
use nalgebra::DVector;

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
    // Past a fold the free joints move as the square root of the step. Branches that cross move in step with it.
    if let Some(guess) = parallel_guess(path, now, &driven)
        && let Ok(parallel) = close_from(guess.clone())
        && system.distance(&guess, &parallel.values) <= step.sqrt() / 2.0
    {
        return Ok(parallel);
    }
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

/// The values of a parallelogram whose drivers have gone from `now` to `driven`: down each chain, the hinges turn as far
/// as the driven one, alternately with it and against it.
fn parallel_guess(path: &DriverPath, now: &[f64], driven: &[f64]) -> Option<Vec<f64>> {
    let DriverPath { model, system, .. } = *path;
    let mut axes: Vec<Option<Vector>> = vec![None; now.len()];
    for pivots in system.equations.pivots(model, now) {
        let mut signs = [-1.0; 2];
        for pivot in pivots {
            if let Twist::Turn(axis) = pivot.twist {
                signs[pivot.end] = -signs[pivot.end];
                axes[pivot.column].get_or_insert(axis * signs[pivot.end]);
            }
        }
    }
    let turns = axes.iter().zip(now.iter().zip(driven)).filter_map(|(axis, (from, to))| Some((*axis)? * (to - from)));
    let turn = turns.max_by(|a, b| a.norm().total_cmp(&b.norm())).filter(|turn| turn.norm() > 0.0)?;
    let step = |column: usize, _| axes[column].map_or(0.0, |axis| axis.dot(&turn).to_radians());
    Some(system.advanced(driven, &DVector::from_fn(system.free_count(), step)))
}

/// How far the free joints could go on as they have just moved before one met its limit.
fn travel_ahead(path: &DriverPath, from: &[f64], to: &[f64]) -> f64 {
    let DriverPath { model, system, .. } = *path;
    let longest = system.distance(from, to);
    let ahead = |column: usize| {
        let (rate, step_bounds) =
            ((to[column] - from[column]) / system.unit(column) / longest, system.step_bounds(model, to, column));
        if rate == 0.0 { f64::INFINITY } else { (if rate > 0.0 { step_bounds.high } else { step_bounds.low }) / rate }
    };
    (0..system.free_count()).map(ahead).fold(f64::INFINITY, f64::min)
}

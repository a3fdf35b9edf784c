//! Finds how long a movement takes to come round, so that a film of it has no seam.

use super::Mechanism;
use super::play::Player;
use super::playback::{Playback, Played};
use super::stop::Cause;
use crate::model::{Dof, DofId, Model, PerDof, Quantity, Range};

/// A cycle is lengthened to at most so many seconds, or times over, to bring other joints round too.
const LONGEST: f64 = 60.0;
const MOST_TIMES: f64 = 240.0;
/// A stepping wheel may lengthen it this many times over, however long that is.
const STEPPING_TIMES: usize = 12;
/// In turns or model sizes.
const SEAM: f64 = 1e-4;
/// Each search for a runner's stroke moves the whole model.
const MOST_SEARCHES: usize = 64;

/// The cycle while this motion plays, or none.
pub fn of(mechanism: &Mechanism, motion: Option<usize>) -> Option<f64> {
    *mechanism.cycles[motion.map_or(0, |motion| motion + 1)].get_or_init(|| find(mechanism, motion))
}

fn find(mechanism: &Mechanism, motion: Option<usize>) -> Option<f64> {
    let (model, playback) = (&mechanism.model, Playback { played: motion.map(Played::Motion), ..Playback::default() });
    let duration = motion.map(|motion| model.motions[motion].duration()).filter(|&duration| duration > 0.0);
    let may_stop_runner = stepped_joints(model).into_iter().any(|id| model.dofs[id].limits.is_bounded());
    let mut searches = 0..if may_stop_runner { MOST_SEARCHES } else { 0 };
    let mut periods = Vec::new();
    let mut rates = PerDof::from(vec![0.0; model.dofs.len()]);
    for (id, speed) in playback.runners(model) {
        let is_searched = mechanism.solver.is_path_dependent[id] && searches.next().is_some();
        let range = if is_searched { stroke(mechanism, id, speed) } else { model.dofs[id].range };
        if range.is_bounded() && range.low < range.high {
            periods.push(2.0 * (range.high - range.low) / speed.abs());
        } else if let Some(turn) = model.dofs[id].quantity.period() {
            periods.push(turn / speed.abs());
            rates[id] = speed;
        }
    }
    let base = duration.or(periods.iter().copied().reduce(f64::max)).filter(|base| base.is_finite())?;
    let drivers = periods.len();
    for coupling in &model.couplings {
        rates[coupling.follower] = coupling.affine().map_or(0.0, |line| line.scale * rates[line.variable]);
        if let Some(turn) = model.dofs[coupling.follower].quantity.period().filter(|_| rates[coupling.follower] != 0.0)
        {
            periods.push(turn / rates[coupling.follower].abs());
        }
    }
    let common = |periods: &[f64]| {
        // A gearbox may need many more turns, in no time.
        let slowest =
            periods.iter().copied().reduce(f64::max).filter(|&slowest| slowest <= LONGEST && is_whole(slowest / base));
        let mut cycles = (1..=times_allowed(base)).map(|times| base * times as f64).chain(slowest);
        cycles.find(|cycle| periods.iter().all(|period| is_whole(cycle / period)))
    };
    let cycle = common(&periods).or_else(|| common(&periods[..drivers])).unwrap_or(base);
    Some(cycle * rounds(mechanism, playback, cycle).unwrap_or(1) as f64)
}

fn times_allowed(seconds: f64) -> usize {
    (LONGEST / seconds).clamp(1.0, MOST_TIMES) as usize
}

fn is_whole(turns: f64) -> bool {
    (turns - turns.round()).abs() < SEAM
}

/// The joints that do not move in proportion to a driver: those behind a loop or a non-linear coupling.
fn stepped_joints(model: &Model) -> Vec<DofId> {
    let mut is_stepped: PerDof<_> = model.dofs.iter().map(Dof::is_free).collect();
    for coupling in &model.couplings {
        is_stepped[coupling.follower] = coupling.affine().is_none_or(|line| is_stepped[line.variable]);
    }
    is_stepped.keys().filter(|&id| is_stepped[id]).collect()
}

/// The values that a runner goes to and fro between, as its own limits and its followers' leave them.
fn stroke(mechanism: &Mechanism, id: DofId, speed: f64) -> Range {
    let (range, from) = (mechanism.model.dofs[id].range, mechanism.start.values[id]);
    let Mechanism { model, solver, .. } = mechanism;
    // Loops are followed step by step, so behind them only what a film could show is searched.
    let free = solver.systems.iter().flat_map(|system| system.goal.free.iter().copied());
    let wanted = if solver.drivers(model, free).contains(&id) { speed.abs() * LONGEST } else { f64::INFINITY };
    let end = |limit: f64| {
        let farthest = wanted.clamp(360.0, 36_000.0).copysign(limit);
        let mut state = mechanism.start();
        let moved = mechanism.travel(&mut state, &[(id, if limit.is_finite() { limit } else { from + farthest })]);
        if moved.is_err_and(|stop| matches!(stop.cause, Cause::Limit(_))) { state.values[id] } else { limit }
    };
    let high = end(range.high);
    Range { low: if high.is_finite() { end(range.low) } else { range.low }, high }
}

/// How many of the drivers' cycles bring the other joints round too or, failing that, the most of them, hinges first.
fn rounds(mechanism: &Mechanism, mut playback: Playback, cycle: f64) -> Option<usize> {
    // A wheel may dwell, or pass the same value twice, so it is compared at two unrelated moments.
    const PHASES: [f64; 2] = [0.137, 0.618];
    let (model, mut state) = (&mechanism.model, mechanism.start());
    let stepped = Some(stepped_joints(model)).filter(|stepped| !stepped.is_empty())?;
    let runners = playback.runners(model);
    let mut player = Player::new(mechanism, &mut playback, &mut state, runners);
    let mut values_in = |round: usize| {
        let mut values: Vec<_> = stepped.iter().map(|&id| (model.dofs[id].quantity, PHASES)).collect();
        for (nth, phase) in PHASES.into_iter().enumerate() {
            player.play_to((round as f64 + phase) * cycle).ok()?;
            values.iter_mut().zip(&stepped).for_each(|((_, values), &id)| values[nth] = player.state.values[id]);
        }
        Some(values)
    };
    let (first, mut best) = (values_in(0)?, ([0, 0], 1));
    for round in 1..=times_allowed(cycle).max(STEPPING_TIMES) {
        let Some(values) = values_in(round) else { break };
        let mut come_round = [0, 0];
        for (before, after) in first.iter().zip(&values) {
            let mut changes = before.1.iter().zip(after.1).map(|(before, after)| after - before);
            match before.0 {
                Quantity::Angle => come_round[0] += usize::from(changes.all(|change| is_whole(change / 360.0))),
                Quantity::Length => {
                    come_round[1] += usize::from(changes.all(|change| change.abs() < SEAM * model.size))
                }
            }
        }
        if come_round[0] + come_round[1] == stepped.len() {
            return Some(round);
        }
        if come_round > best.0 {
            best = (come_round, round);
        }
    }
    Some(best.1)
}

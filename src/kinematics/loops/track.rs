//! Keeps loops closed along a move, on the same assembly: predict along the tangent, then correct by Newton's method.
//!
//! Two assemblies meet only at a dead centre, where the Jacobian loses rank, so a step that changes its orientation
//! has either flipped or passed through one. Such a step is halved until it is tiny. A flip then goes away, while a
//! true crossing is taken, straight on. A jam is a step that fails at any size.

use super::arclength::{self, CLEAR_PIVOT};
use super::branch::{self, BLIND_STEP};
use super::descend::close;
use super::newton::{Iterate, Refusal, correct};
use super::path::{DriverPath, LONGEST_STEP};
use super::system::System;
use super::unspin::unspin;
use crate::kinematics::stop::Cause;
use crate::limits::LOOP_TURNS;
use crate::model::{Model, PerDof};

/// In radians or spans, as is the next.
const SHORTEST_STEP: f64 = 1e-12;
/// A jam that a loose tolerance gets this far past came from rounded numbers.
const CLEARANCE: f64 = 0.02;
/// With larger pivots, no parallelogram lies so flat that rounding could tip it over.
const CLEAR_OF_FLAT: f64 = 0.02;
const MOST_TRIES: usize = 1_000_000;

/// Where a move left a system.
pub struct Tracked {
    /// How much of the move was made.
    pub fraction: f64,
    pub cause: Option<Cause>,
    pub values: Vec<f64>,
    /// If it ends on a dead centre, the last values before that.
    pub approach: Option<Vec<f64>>,
}

/// Moves the drivers from one set of the model's values toward another, for a fraction `until` of the way.
pub fn track(
    model: &Model,
    system: &System,
    [from, to]: [&PerDof<f64>; 2],
    until: f64,
    approach: Option<&[f64]>,
) -> Tracked {
    let start = system.load(from);
    let stay = |fraction, cause, values| Tracked { fraction, cause, values, approach: approach.map(<[f64]>::to_vec) };
    if system.drivers.iter().all(|&column| from[system.dof(column)] == to[system.dof(column)]) {
        return stay(until, None, start);
    }
    let end = system.load(to);
    let path = DriverPath::new(model, system, &start, &end);
    let last = path.driven(&start, until);
    let turns =
        |column: usize| Some((last[column] - start[column]).abs() / model.dofs[system.dof(column)].quantity.period()?);
    if (0..last.len()).filter_map(turns).any(|turns| LOOP_TURNS.is_passed_by(turns)) {
        return stay(0.0, Some(Cause::TooFar(system.goal.loops[0])), start);
    }
    let track_to = |until| match track_held(&path, until, approach) {
        // One that was assembled flat may be unable to leave that way.
        Some(held) if held.cause.is_none() || approach.is_some() || held.fraction * path.length > BLIND_STEP => held,
        _ => track_from(&path, start.clone(), until, approach),
    };
    let (mut tracked, before) = (track_to(until), approach.unwrap_or(&start));
    let gap = |tracked: &Tracked| system.widest_gap(&system.linearize(model, &tracked.values)).1;
    // The rows of the springs may jam the loops, or hold them a little open.
    if system.has_spring_rows() && (tracked.cause.is_some() || gap(&tracked) > 2.0 * system.tolerance) {
        let slack = system.slackened();
        let farther = track(model, &slack, [from, to], until, approach);
        if farther.fraction > tracked.fraction || (farther.cause.is_none() && gap(&farther) < gap(&tracked) / 10.0) {
            // Once it is near the shares of the start again it takes them up, so that it comes back to the same pose.
            let settled = correct(model, system, farther.values.clone()).ok().filter(|own| {
                own.linearization.residual.norm() < system.loose_tolerance
                    && system.distance(&own.values, &farther.values) < LONGEST_STEP
            });
            return match settled {
                Some(own) => Tracked { values: own.values, approach: None, ..farther },
                None => farther,
            };
        }
    }
    // A crossed parallelogram that stops nearly flat passes for parallel, so it remembers where it clearly was not.
    if let Some(play) = system.newly_parallel(before, tracked.approach.as_ref().unwrap_or(&tracked.values)) {
        let back_by = |step: f64| match tracked.fraction - step / path.length {
            ..=0.0 => before.to_vec(),
            earlier => track_to(earlier).values,
        };
        let mut earlier = (-3..3).map(|power| back_by(play.max(BLIND_STEP) * 3_f64.powi(power)));
        let crossed = earlier.find(|values| system.newly_parallel(before, values).is_none());
        tracked.approach =
            crossed.filter(|crossed| system.distance(crossed, &tracked.values) < LONGEST_STEP).or(tracked.approach);
    }
    if tracked.approach.is_none() {
        tracked.values = unspin(model, system, tracked.values);
    }
    tracked
}

/// Follows the path with the parallelograms, if there are any, held parallel or crossed as they have come.
fn track_held(path: &DriverPath, until: f64, approach: Option<&[f64]>) -> Option<Tracked> {
    let DriverPath { model, system, start, .. } = *path;
    let held = system.held_as(approach.unwrap_or(start))?;
    let is_rounded = held.linearize(model, start).residual.norm() > held.tolerance;
    let start = if is_rounded { correct(model, &held.loosened(), start.to_vec()).ok()?.values } else { start.to_vec() };
    let mut tracked = track_from(&DriverPath { system: &held, ..*path }, start, until, approach);
    if Iterate::new(model, system, tracked.values.clone()).has_pivots_over(CLEAR_OF_FLAT) {
        // Away from flat, even one of rounded numbers can close exactly.
        tracked.values = correct(model, system, tracked.values.clone()).map_or(tracked.values, |exact| exact.values);
    } else {
        tracked.approach.get_or_insert_with(|| tracked.values.clone());
    }
    Some(tracked)
}

/// Follows the path exactly or, where rounded numbers do not let it, with the loose tolerance.
fn track_from(path: &DriverPath, start: Vec<f64>, until: f64, approach: Option<&[f64]>) -> Tracked {
    let DriverPath { model, system, .. } = *path;
    let loosely = |system: &System, until| {
        follow(&DriverPath { system, ..*path }, Iterate::new(model, system, start.clone()), until, approach)
    };
    let first = Iterate::new(model, system, start.clone());
    if system.widest_gap(&first.linearization).1 > 2.0 * system.tolerance {
        return loosely(&system.loosened(), until);
    }
    let exact = follow(path, first, until, approach);
    let is_rounded = matches!(exact.cause, Some(Cause::Jam(_) | Cause::Locked(_)))
        && loosely(&system.loosened().without_limits(), exact.fraction + CLEARANCE / path.length).cause.is_none();
    if is_rounded { loosely(&system.loosened(), until) } else { exact }
}

/// Follows the path from its `first` point.
fn follow(path: &DriverPath, first: Iterate, until: f64, approach: Option<&[f64]>) -> Tracked {
    let DriverPath { model, system, length, .. } = *path;
    let mut tracker = Tracker { fraction: 0.0, values: first.values.clone(), base: None };
    let mut may_whip = !system.is_loose();
    let mut is_in_doubt = !first.is_regular;
    tracker.base = Some(approach.map_or(first, |values| Iterate::new(model, system, values.to_vec())));
    tracker.base.take_if(|base| !base.is_regular);
    // Going back the way that it came onto a dead centre, it steps straight to where it was.
    let back = approach.map(|values| path.fraction_at(values)).filter(|&back| back > 0.0 && tracker.base.is_some());
    let mut step = back.unwrap_or(LONGEST_STEP / length);
    let mut cause = Some(Cause::TooFar(system.goal.loops[0]));
    for _ in 0..MOST_TRIES {
        if std::mem::take(&mut is_in_doubt)
            && std::mem::take(&mut may_whip)
            && let Some((fraction, iterate, limit)) = arclength::pass(path, tracker.fraction, &tracker.values, until)
        {
            tracker.land(system, fraction, iterate);
            if limit.is_some() || fraction == until {
                cause = limit;
                break;
            }
            may_whip = true;
        }
        let fraction = (tracker.fraction + step).min(until);
        step = fraction - tracker.fraction;
        let landed = match &tracker.base {
            Some(base) => step_from(path, base, &tracker.values, path.driven(&base.values, fraction)),
            None => branch::choose(path, &tracker.values, path.driven(&tracker.values, fraction)),
        };
        match landed {
            Ok(iterate) if !iterate.is_regular && may_whip => is_in_doubt = true,
            Ok(iterate) => {
                may_whip |= !system.is_loose() && iterate.has_pivots_over(CLEAR_PIVOT);
                tracker.land(system, fraction, iterate);
                step *= 2.0;
                if fraction == until {
                    cause = None;
                    break;
                }
            }
            Err(limit) if step * length < SHORTEST_STEP || tracker.fraction + step / 4.0 == tracker.fraction => {
                cause = Some(limit.unwrap_or_else(|| tracker.jam(path)));
                break;
            }
            Err(_) => step /= 2.0,
        }
    }
    let Tracker { fraction, values, base } = tracker;
    Tracked { fraction, cause, approach: base.map(|base| base.values).filter(|base| *base != values), values }
}

/// How far along its path a system has come.
struct Tracker {
    fraction: f64,
    values: Vec<f64>,
    /// What the next step is predicted from: these values or, on a dead centre, the last regular ones nearby.
    base: Option<Iterate>,
}

impl Tracker {
    fn land(&mut self, system: &System, fraction: f64, iterate: Iterate) {
        self.fraction = fraction;
        self.values.clone_from(&iterate.values);
        self.base.take_if(|base| system.distance(&base.values, &iterate.values) >= LONGEST_STEP);
        if iterate.is_regular {
            self.base = Some(iterate);
        }
    }

    /// Names the loop that gives way when the drivers are forced a little farther.
    fn jam(&self, path: &DriverPath) -> Cause {
        let DriverPath { model, system, length, .. } = *path;
        let forced = close(model, system, path.driven(&self.values, self.fraction + 1e-3 / length)).0;
        let index = system.widest_gap(&system.linearize(model, &forced)).0;
        // A loop at the end of its reach is on a dead centre.
        let least = CLEAR_PIVOT.max(3.0 * system.dead_pivot());
        let is_clear = self.base.as_ref().is_some_and(|base| base.values == self.values && base.has_pivots_over(least));
        if is_clear { Cause::Locked(index) } else { Cause::Jam(index) }
    }
}

/// Solves for the drivers in `values`, which otherwise are those of `base`. Unless the mechanism is on a dead
/// centre, `base` is also where it is `now`.
fn step_from(path: &DriverPath, base: &Iterate, now: &[f64], values: Vec<f64>) -> Result<Iterate, Refusal> {
    let DriverPath { model, system, .. } = *path;
    let crossing_step = system.dead_pivot() * 20.0 / 3.0;
    let step = path.driven_distance(now, &values).min(path.driven_distance(&base.values, &values));
    let opened = path.opening(&base.linearization, &base.values, &values);
    let values = system.advanced(&values, &base.cancel(&opened).ok_or(None)?);
    let predicted = system.distance(&base.values, &values);
    // A step so short that it cannot be halved is taken whatever a coupling makes of it, such as a `floor`.
    if predicted > LONGEST_STEP * 1.001 && step > SHORTEST_STEP * 4.0 {
        return Err(None);
    }
    // A free joint could pass its limit and come back within one step, but its tangent would not come back.
    if step > crossing_step && system.over_limit(&values).is_some() {
        return Err(None);
    }
    let iterate = correct(model, system, values.clone())?;
    if let Some(id) = system.limit_between(now, &iterate.values) {
        return Err(Some(Cause::Limit(id)));
    }
    let corrected = system.distance(&values, &iterate.values);
    let is_tiny = step <= crossing_step && (predicted <= 5.0 * crossing_step || base.values != now);
    let is_sound = if iterate.is_regular {
        let free = system.free_count();
        let kept =
            base.linearization.jacobian.columns(0, free).tr_mul(&iterate.linearization.jacobian.columns(0, free));
        let noise = if system.is_loose() { system.dead_pivot() / 4.0 } else { 1e-7 };
        // Just past a crossing, the other assembly has the first one's orientation, and may be the nearer.
        let is_clear = iterate.has_pivots_over((2.0 * corrected).min(base.least_pivot() / 4.0));
        corrected <= predicted / 2.0 + noise && (is_tiny || (is_clear && kept.determinant().is_sign_positive()))
    } else {
        is_tiny && corrected < BLIND_STEP.max(predicted * 2.0)
    };
    if is_sound { Ok(iterate) } else { Err(None) }
}

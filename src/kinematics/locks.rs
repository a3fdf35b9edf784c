//! Finds loops with too few free joints. Such a loop assembles, and then locks whatever should drive it.

use super::loops::{System, close, nudge};
use super::state::State;
use super::stop::Cause;
use super::travel::Solver;
use crate::diagnostic::{Diagnostic, list};
use crate::model::{DofId, Model};
use std::cmp::Reverse;

/// In radians or spans.
const PUSH: f64 = 0.1;
/// Each try moves the whole model.
const MOST_TRIED: usize = 32;

/// A warning for each group of loops that locks a drivable joint.
pub fn warnings(model: &Model, solver: &Solver, start: &State) -> Vec<Diagnostic> {
    let mut tried = foldhash::HashSet::default();
    let mut warnings = Vec::new();
    let suspects = solver.systems.iter().filter(|system| !gives_way(model, system, start));
    for system in suspects.take(MOST_TRIED) {
        let mut drivers = solver.drivers(model, system.driver_dofs());
        // The one that is most clearly meant to be driven comes first.
        drivers.sort_by_key(|&id| (Reverse((model.dofs[id].speed.is_some(), model.dofs[id].limits.is_bounded())), id));
        let untried = drivers.iter().filter(|&&id| tried.len() < MOST_TRIED && tried.insert(id));
        let locked: Vec<_> = untried.filter_map(|&id| Some((id, lock(model, solver, system, start, id)?))).collect();
        warnings.extend(locked.split_first().map(|(&(id, index), others)| warning(model, system, id, index, others)));
    }
    warnings
}

/// Whether the loops close again after a push on all their drivers. If not, that may be only a jam or a limit.
fn gives_way(model: &Model, system: &System, start: &State) -> bool {
    let mut values = system.load(&start.values);
    for (&column, push) in system.drivers.iter().zip(&nudge(system.drivers.len(), 0, 1.0)) {
        values[column] += PUSH * (1.0 + push.abs()).copysign(*push) / 2.0 * system.unit(column);
    }
    system.follow(&mut values);
    close(model, system, values).1 <= system.loose_tolerance
}

/// The loop that holds a joint still, both ways.
fn lock(model: &Model, solver: &Solver, system: &System, start: &State, id: DofId) -> Option<usize> {
    let push = PUSH * model.dofs[id].quantity.per_radian_or(system.equations.span);
    let targets = [push, -push].map(|push| model.dofs[id].range.clamp(start.values[id] + push));
    let causes = targets.into_iter().filter(|&target| target != start.values[id]).map(|target| {
        match solver.travel(model, &mut start.clone(), &[(id, target)]).err()?.cause {
            Cause::Locked(index) => Some(index),
            _ => None,
        }
    });
    causes.collect::<Option<Vec<_>>>()?.first().copied()
}

/// `others` are the other locked joints: freeing one of them would let `locked` move.
fn warning(model: &Model, system: &System, locked: DofId, index: usize, others: &[(DofId, usize)]) -> Diagnostic {
    let passes = |index: &usize| model.dofs_between(&model.loops[*index].ends).any(|id| id == locked);
    let closed =
        &model.loops[[index].into_iter().chain(system.goal.loops.iter().copied()).find(passes).unwrap_or(index)];
    let fixed = model.chains(&closed.ends).concat().into_iter().filter(|&id| model.dofs_of(id).next().is_none());
    let fixed = list(fixed.map(|id| model.objects[id].name.as_str()));
    let hint = match others.last() {
        Some(&(missing, _)) => format!("`{}` is probably missing from its `Free`", model.dofs[missing].name),
        None if fixed.is_empty() => "it needs one more joint, listed in its `Free`".into(),
        None => format!("it needs one more `Free` joint: perhaps {fixed} should have an `Axis`"),
    };
    let (name, joint) = (&closed.name, &model.dofs[locked].name);
    closed
        .location
        .error(format!("the loop `{name}` has too few `Free` joints, so it locks `{joint}`"))
        .warning()
        .hint(hint)
}

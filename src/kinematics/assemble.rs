//! Closes a model's loops for the first time, from rough values.

use super::loops::{self, System, Tracked, nudge};
use super::state::State;
use super::travel::Solver;
use crate::diagnostic::{Checked, Report, number};
use crate::geometry::axis_name;
use crate::model::{DofId, Drive, Loop, Model, PerDof};

/// The state that a model starts in.
pub fn first_state(model: &Model, solver: &Solver, report: &mut Report) -> Option<State> {
    let mut values = first_values(model);
    let has_included = model.loops.iter().any(|closed| closed.included);
    let mut approach = if has_included { report.take(move_included(model, &mut values))? } else { Vec::new() };
    solver.followers.follow(&mut values.raw);
    let mut rest = PerDof::from(vec![0.0; values.len()]);
    solver.followers.follow(&mut rest.raw);
    for system in &solver.systems {
        let guess = match move_from_rest(model, system, &mut rest, &values) {
            Some(track) => {
                approach.extend(system.equations.dofs.iter().copied().zip(track.approach.into_iter().flatten()));
                track.values
            }
            None => fit_unwritten(model, system, system.load(&values)),
        };
        system.store(&guess, &mut values);
    }
    let mut state = settle(model, solver, values, report)?;
    solver.adopt_approach(model, &mut state, &approach);
    let errors = report.error_count();
    for system in &solver.systems {
        report.take(check_determined(model, system, system.load(&state.values)));
    }
    (report.error_count() == errors).then_some(state)
}

/// The values from the start that come nearest to closing the loops, and the loops that stay open.
pub fn nearest(model: &Model, solver: &Solver) -> (PerDof<f64>, Vec<usize>) {
    let (mut values, mut open) = (first_values(model), Vec::new());
    solver.followers.follow(&mut values.raw);
    for system in &solver.systems {
        let found = search(model, system, &values).unwrap_or_else(|nearest| nearest);
        let at = system.linearize(model, &found);
        let gaps = system.goal.loops.iter().zip(system.equations.gaps(&at));
        open.extend(gaps.filter(|&(_, gap)| gap > system.loose_tolerance).map(|(&index, _)| index));
        system.store(&found, &mut values);
    }
    (values, open)
}

fn first_values(model: &Model) -> PerDof<f64> {
    model.dofs.iter().map(|dof| dof.range.clamp(dof.first_value().unwrap_or(0.0))).collect()
}

/// Takes included linkages from where they were assembled alone to where this model's couplings put them. Returns the
/// approach of any that end on a dead centre.
fn move_included(model: &Model, values: &mut PerDof<f64>) -> Checked<Vec<(DofId, f64)>> {
    model.couplings.iter().for_each(|coupling| values[coupling.follower] = coupling.evaluate(values));
    let inner = Solver::new(model, true)?;
    let as_assembled = model.dofs.iter().zip(&*values).map(|(dof, &value)| dof.assembled.unwrap_or(value));
    let mut state = State::new(as_assembled.collect(), inner.systems.len());
    let drivers = model.dofs_in_order().filter(|&id| !model.dofs[id].is_free());
    let targets: Vec<_> = drivers.map(|id| (id, values[id])).collect();
    inner.travel(model, &mut state, &targets).map_err(|stop| stop.explain(model))?;
    inner.systems.iter().for_each(|system| system.store(&system.load(&state.values), values));
    Ok(inner.approach(&state))
}

/// Keeps the driven joints at `values`, and closes each loop from the values of its free joints.
pub fn settle(model: &Model, solver: &Solver, mut values: PerDof<f64>, report: &mut Report) -> Option<State> {
    if let Some(coupling) = solver.followers.follow(&mut values.raw).and_then(|id| model.dofs.raw[id].coupling) {
        let coupling = &model.couplings[coupling];
        let (dof, value) = (&model.dofs[coupling.follower], values[coupling.follower]);
        let outcome = if value.is_finite() {
            format!("{}, outside its limits of {}", number(value), dof.limits)
        } else {
            "no finite value".into()
        };
        let fault = coupling.location.error(format!("at the start, this link gives `{}` {outcome}", dof.name));
        report.add(fault.hint("give the joints that it follows another `Start`"));
        return None;
    }
    let errors = report.error_count();
    for system in &solver.systems {
        if let Some(closed) = report.take(close(model, system, &values)) {
            system.store(&closed, &mut values);
        } else if report.is_full() {
            break;
        }
    }
    (report.error_count() == errors).then(|| State::new(values, solver.systems.len()))
}

/// The guess with the free joints that `may_move` set off by up to `size`, within their limits.
fn scatter(
    model: &Model,
    system: &System,
    guess: &[f64],
    attempt: usize,
    size: f64,
    may_move: impl Fn(usize) -> bool,
) -> Vec<f64> {
    let step = nudge(system.free_count(), attempt, size.min(3.0));
    let allowed =
        |column, _, step| if may_move(column) { system.step_bounds(model, guess, column).clamp(step) } else { 0.0 };
    system.advanced(guess, &step.map_with_location(allowed))
}

/// Whether nothing says where a free joint starts.
fn has_no_guess(model: &Model, id: DofId) -> bool {
    let (dof, is_solved) =
        (&model.dofs[id], matches!(model.dofs[id].drive, Drive::Loop(index) if model.loops[index].included));
    dof.start.is_none() && dof.assembled.is_none_or(|value| value == 0.0 && !is_solved)
}

/// A linkage that is drawn assembled and has no guesses is closed as drawn, and then moved to its drivers' `Start`.
fn move_from_rest(model: &Model, system: &System, rest: &mut PerDof<f64>, start: &PerDof<f64>) -> Option<Tracked> {
    let [drawn, guessed] = [&*rest, start].map(|all| {
        let mut values = system.load(all);
        system.follow(&mut values);
        (system.linearize(model, &values).residual.norm(), values)
    });
    if !system.goal.free.iter().all(|&id| has_no_guess(model, id)) || drawn.0 >= guessed.0 {
        return None;
    }
    // Rest may lie outside the limits.
    let unlimited = system.without_limits();
    let (closed, gap) =
        if drawn.0 <= system.tolerance { (drawn.1, drawn.0) } else { loops::close(model, system, drawn.1) };
    system.store(&closed, rest);
    (gap <= system.loose_tolerance)
        .then(|| loops::track(model, &unlimited, [rest, start], 1.0, None))
        .filter(|track| track.cause.is_none())
}

/// Where only some free joints have a `Start`, those choose the assembly: the others are first fitted to them.
fn fit_unwritten(model: &Model, system: &System, mut guess: Vec<f64>) -> Vec<f64> {
    let is_unwritten = |column: usize| has_no_guess(model, system.dof(column));
    if !(1..system.free_count()).contains(&(0..system.free_count()).filter(|&column| is_unwritten(column)).count()) {
        return guess;
    }
    system.follow(&mut guess);
    let fit = |attempt| {
        loops::close_with(
            model,
            system,
            scatter(model, system, &guess, attempt, attempt as f64, is_unwritten),
            is_unwritten,
        )
    };
    // A farther fit must be clearly better.
    (1..4).map(fit).fold(fit(0), |best, other| if other.1 < best.1 * 0.8 - 1e-9 { other } else { best }).0
}

/// Tries the guess that is among `all` the values, and then guesses ever farther from it. If none closes the loops, the
/// error is the one that comes nearest.
fn search(model: &Model, system: &System, all: &PerDof<f64>) -> Result<Vec<f64>, Vec<f64>> {
    let guess = system.load(all);
    let attempts = if system.free_count() > 60 { 3 } else { 40 };
    let mut nearest = (guess.clone(), f64::INFINITY);
    for attempt in 0..attempts {
        let (values, gap) =
            loops::close(model, system, scatter(model, system, &guess, attempt, attempt as f64 * 0.1, |_| true));
        if gap <= system.loose_tolerance && system.over_limit(&values).is_none() {
            return Ok(values);
        }
        // A farther guess must be clearly better.
        if gap < nearest.1 * 0.999 {
            nearest = (values, gap);
        }
    }
    Err(nearest.0)
}

fn close(model: &Model, system: &System, all: &PerDof<f64>) -> Checked<Vec<f64>> {
    let nearest = match search(model, system, all) {
        Ok(closed) => return Ok(closed),
        Err(nearest) => nearest,
    };
    let (index, gap) = system.widest_gap(&system.linearize(model, &nearest));
    let closed = &model.loops[index];
    let fault = |why: String| closed.location.error(format!("the loop `{}` cannot be assembled: {why}", closed.name));
    if let Some(id) = system.over_limit(&nearest) {
        return Err(fault(format!("it puts `{}` outside its limits", model.dofs[id].name)));
    }
    let is_pressed = |&column: &usize| {
        let step_bounds = system.step_bounds(model, &nearest, column);
        step_bounds.high.min(-step_bounds.low) < 1e-9
    };
    let hint = match (0..system.free_count()).find(is_pressed) {
        Some(column) => format!("`{}` is held by its limits", model.dofs[system.dof(column)].name),
        None => {
            "check the lengths, that both points lie in the plane of the movement, and that enough joints are `Free`"
                .into()
        }
    };
    let mut all = all.clone();
    system.store(&nearest, &mut all);
    let (gap, direction) = (number(gap * system.equations.span), gap_direction(model, closed, &all));
    Err(fault(format!("a gap of {gap}{} remains, {direction}", model.unit.suffix())).hint(hint))
}

/// Which way a loop's gap lies in the world.
fn gap_direction(model: &Model, closed: &Loop, values: &PerDof<f64>) -> String {
    if !closed.cam.is_empty() {
        return "between `Pin` and the outline".into();
    }
    let frames = model.frames(|id| values[id]);
    let across = closed.ends[1].to_world(&frames) - closed.ends[0].to_world(&frames);
    let along = across.try_normalize(0.0).unwrap_or_default().map(|part| (part * 100.0).round() / 100.0);
    let along = axis_name(along).unwrap_or_else(|| along.map(number).as_slice().join(", "));
    match closed.length {
        0.0 => format!("along {along} from `Pin` to `To`"),
        length if across.norm() > length => format!("with the points too far apart along {along}"),
        _ => "with the points too near each other".into(),
    }
}

/// Fails if some free joints can move while every loop stays closed.
fn check_determined(model: &Model, system: &System, values: Vec<f64>) -> Checked<()> {
    const PUSH: f64 = 0.05;
    if system.free_count() == 0 {
        return Ok(());
    }
    let linearization = system.linearize(model, &values);
    let own_gap = system.widest_gap(&linearization).1;
    let jacobian = linearization.jacobian.columns(0, system.free_count()).into_owned();
    let modes = jacobian.tr_mul(&jacobian).symmetric_eigen();
    let slack = modes.eigenvectors.column_iter().zip(&modes.eigenvalues).filter(|(_, stiffness)| **stiffness < 1e-9);
    // A dead centre is slack too, but from there a push springs back.
    for push in slack.flat_map(|(mode, _)| [mode * PUSH, mode * -PUSH]) {
        let (pushed, gap) = loops::close(model, system, system.advanced(&values, &push));
        let has_moved = |&column: &usize| system.step(column, &values, &pushed).abs() > push.amax() / 4.0;
        let loose: Vec<_> = (0..system.free_count()).filter(has_moved).map(|column| system.dof(column)).collect();
        if let Some(&first) = loose.first().filter(|_| (gap - own_gap).abs() <= system.tolerance.max(own_gap / 100.0))
            && let Drive::Loop(index) = model.dofs[first].drive
        {
            let closed = &model.loops[index];
            let location =
                closed.free.iter().find(|(id, _)| *id == first).map_or(&closed.location, |(_, location)| location);
            let names = model.list(loose.iter().copied());
            let fault = location.error(format!("the loop `{}` leaves {names} undetermined", closed.name));
            return Err(fault.hint("take a joint out of `Free`, or add a loop; if it only starts folded flat, give a driven joint another `Start`"));
        }
    }
    Ok(())
}

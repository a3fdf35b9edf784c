//! Closes a model's loops for the first time, from rough values.

use super::State;
use super::loops::{self, System, Track, nudge};
use super::travel::Solver;
use crate::diagnostic::{Checked, Report, list, number};
use crate::model::{Drive, Loop, Model, ObjectId};

/// The state that a model starts in.
pub fn first_state(model: &Model, solver: &Solver, report: &mut Report) -> Option<State> {
    let first_value = |id: usize| model.ranges[id].clamp(model.joint(id).first_value().unwrap_or(0.0));
    let mut values: Vec<_> = (0..model.objects.len()).map(first_value).collect();
    let has_included = model.loops.iter().any(|closed| closed.included);
    let mut approach = if has_included { report.take(move_included(model, &mut values))? } else { Vec::new() };
    solver.followers.follow(&mut values);
    let mut rest = vec![0.0; values.len()];
    solver.followers.follow(&mut rest);
    for system in &solver.systems {
        let guess = match move_from_rest(model, system, &mut rest, &values) {
            Some(track) => {
                approach.extend(system.joints.iter().copied().zip(track.approach.into_iter().flatten()));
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

/// Takes included linkages from where they were assembled alone to where this model's links put them. Returns the
/// approach of any that end on a dead centre.
fn move_included(model: &Model, values: &mut [f64]) -> Checked<Vec<(ObjectId, f64)>> {
    model.links.iter().for_each(|link| values[link.follower] = link.formula.evaluate(values));
    let inner = Solver::new(model, true)?;
    let as_assembled =
        model.objects.iter().zip(&*values).map(|(object, &value)| object.joint.assembled.unwrap_or(value));
    let mut state = new_state(&inner, as_assembled.collect());
    let drivers = model.movable().filter(|&id| !matches!(model.drives[id], Drive::Loop(_)));
    let targets: Vec<_> = drivers.map(|id| (id, values[id])).collect();
    inner.travel(model, &mut state, &targets).map_err(|stop| stop.explain(model))?;
    inner.systems.iter().for_each(|system| system.store(&system.load(&state.values), values));
    Ok(inner.approach(&state))
}

fn new_state(solver: &Solver, values: Vec<f64>) -> State {
    State { returning: vec![false; values.len()], values, shading: None, approaches: vec![None; solver.systems.len()] }
}

/// Keeps the driven joints at `values`, and closes each loop from the values of its free joints.
pub fn settle(model: &Model, solver: &Solver, mut values: Vec<f64>, report: &mut Report) -> Option<State> {
    if let Some(link) = solver.followers.follow(&mut values).and_then(|id| model.link_of(id)) {
        let link = &model.links[link];
        let (joint, value) = (model.joint(link.follower), values[link.follower]);
        let outcome = if value.is_finite() {
            format!("{}, outside its limits of {}", number(value), joint.limits)
        } else {
            "no finite value".into()
        };
        let fault = link.place.error(format!("at the start, this link gives `{}` {outcome}", joint.name));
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
    (report.error_count() == errors).then(|| new_state(solver, values))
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
    let allowed = |joint, _, step| if may_move(joint) { system.room(model, guess, joint).clamp(step) } else { 0.0 };
    system.advanced(guess, &step.map_with_location(allowed))
}

/// Whether nothing says where a free joint starts.
fn has_no_guess(model: &Model, id: ObjectId) -> bool {
    let (joint, is_solved) =
        (model.joint(id), matches!(model.drives[id], Drive::Loop(index) if model.loops[index].included));
    joint.start.is_none() && joint.assembled.is_none_or(|value| value == 0.0 && !is_solved)
}

/// A linkage that is drawn assembled and has no guesses is closed as drawn, and then moved to its drivers' `Start`.
fn move_from_rest(model: &Model, system: &System, rest: &mut [f64], start: &[f64]) -> Option<Track> {
    let [drawn, guessed] = [&*rest, start].map(|all| {
        let mut values = system.load(all);
        system.follow(&mut values);
        (system.gaps(model, &values).residual.norm(), values)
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
    let is_unwritten = |joint: usize| has_no_guess(model, system.joints[joint]);
    if !(1..system.free_count()).contains(&(0..system.free_count()).filter(|&joint| is_unwritten(joint)).count()) {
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

/// Tries the guess that is among `all` the values, and then guesses ever farther from it.
fn close(model: &Model, system: &System, all: &[f64]) -> Checked<Vec<f64>> {
    let guess = system.load(all);
    let attempts = if system.free_count() > 60 { 3 } else { 40 };
    let mut nearest = (guess.clone(), f64::INFINITY);
    for attempt in 0..attempts {
        let (values, gap) =
            loops::close(model, system, scatter(model, system, &guess, attempt, attempt as f64 * 0.1, |_| true));
        if gap <= system.loose_tolerance && system.over_limit(&values).is_none() {
            return Ok(values);
        }
        if gap < nearest.1 {
            nearest = (values, gap);
        }
    }
    let (index, gap) = system.widest_gap(&system.gaps(model, &nearest.0));
    let closed = &model.loops[index];
    let fault = |why: String| closed.place.error(format!("the loop `{}` cannot be assembled: {why}", closed.name));
    if let Some(id) = system.over_limit(&nearest.0) {
        return Err(fault(format!("it puts `{}` outside its limits", model.joint(id).name)));
    }
    let is_pressed = |&joint: &usize| {
        let room = system.room(model, &nearest.0, joint);
        room.high.min(-room.low) < 1e-9
    };
    let hint = match (0..system.free_count()).find(is_pressed) {
        Some(joint) => format!("`{}` is held by its limits", model.joint(system.joints[joint]).name),
        None => {
            "check the lengths, that both points lie in the plane of the movement, and that enough joints are `Free`"
                .into()
        }
    };
    let mut all = all.to_vec();
    system.store(&nearest.0, &mut all);
    let (gap, direction) = (number(gap * system.span), gap_direction(model, closed, &all));
    Err(fault(format!("a gap of {gap}{} remains, {direction}", model.unit.suffix())).hint(hint))
}

/// Which way a loop's gap lies in the world.
fn gap_direction(model: &Model, closed: &Loop, values: &[f64]) -> String {
    let frames = model.tree.frames(&model.objects, values);
    let across = closed.ends[1].to_world(&frames) - closed.ends[0].to_world(&frames);
    let way = across.try_normalize(0.0).unwrap_or_default();
    let (axis, rounded) = (way.iamax(), way.map(|part| number((part * 100.0).round() / 100.0)));
    let along = if way[axis].abs() > 0.9999 {
        format!("{}{}", if way[axis] < 0.0 { "-" } else { "" }, ["X", "Y", "Z"][axis])
    } else {
        rounded.as_slice().join(", ")
    };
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
    let gaps = system.gaps(model, &values);
    let own_gap = system.widest_gap(&gaps).1;
    let jacobian = gaps.jacobian.columns(0, system.free_count()).into_owned();
    let modes = jacobian.tr_mul(&jacobian).symmetric_eigen();
    let slack = modes.eigenvectors.column_iter().zip(&modes.eigenvalues).filter(|(_, stiffness)| **stiffness < 1e-9);
    // A dead centre is slack too, but from there a push springs back.
    for push in slack.flat_map(|(mode, _)| [mode * PUSH, mode * -PUSH]) {
        let (pushed, gap) = loops::close(model, system, system.advanced(&values, &push));
        let has_moved =
            |&joint: &usize| (pushed[joint] - values[joint]).abs() > system.units[joint] * push.amax() / 4.0;
        let loose: Vec<_> = (0..system.free_count()).filter(has_moved).map(|joint| system.joints[joint]).collect();
        if let Some(&first) = loose.first().filter(|_| (gap - own_gap).abs() <= system.tolerance.max(own_gap / 100.0))
            && let Drive::Loop(index) = model.drives[first]
        {
            let closed = &model.loops[index];
            let place = closed.free.iter().find(|(id, _)| *id == first).map_or(&closed.place, |(_, place)| place);
            let names = list(loose.iter().map(|&id| model.joint(id).name.as_str()));
            let fault = place.error(format!("the loop `{}` leaves {names} undetermined", closed.name));
            return Err(fault.hint("take a joint out of `Free`, or add a loop; if it only starts folded flat, give a driven joint another `Start`"));
        }
    }
    Ok(())
}

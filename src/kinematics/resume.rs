//! States to set out from when a pose is restored. Where a move starts decides which assembly its loops end in.

use super::playback::Playback;
use super::posing::Posing;
use super::state::State;
use super::{Mechanism, assemble};
use crate::diagnostic::Report;
use crate::model::{DofId, Model, PerDof};

/// A hinge that is to go round more often than this skips the turns that only repeat.
const FEW_TURNS: f64 = 8.0;
/// How many turns are searched for a repeat.
const LONGEST_REPEAT: u32 = 360;

/// The model's start. A hinge that has far to go, as after an hour's play, is wound on to near its target.
pub fn start_toward(mechanism: &Mechanism, targets: &[(DofId, f64)]) -> State {
    let model = &mechanism.model;
    let hinges =
        targets.iter().filter(|(id, _)| !model.loops.is_empty() && model.dofs[*id].quantity.period().is_some());
    hinges.fold(mechanism.start(), |state, &(id, target)| skip_turns(mechanism, &state, id, target).unwrap_or(state))
}

/// Turns a hinge until the loops are back as they were, and jumps over as many such periods as come before `target`.
fn skip_turns(mechanism: &Mechanism, from: &State, hinge: DofId, target: f64) -> Option<State> {
    let turns = Some((target - from.values[hinge]) / 360.0).filter(|turns| turns.abs() > FEW_TURNS)?;
    let mut state = from.clone();
    for period in (1..=LONGEST_REPEAT).map(f64::from).take_while(|&period| period < turns.abs()) {
        mechanism.travel(&mut state, &[(hinge, from.values[hinge] + 360.0 * period.copysign(turns))]).ok()?;
        if loops_agree(&mechanism.model, &from.values, &state.values) {
            let more = (turns.abs() / period).floor() - 1.0;
            let wind = |(id, value): (DofId, f64)| {
                let gained = state.values[id] - from.values[id];
                let dof = &mechanism.model.dofs[id];
                (id, value + more * if dof.is_free() { dof.quantity.whole_turns(gained) } else { gained })
            };
            let values: Vec<_> = state.values.clone().into_iter_enumerated().map(wind).collect();
            let approach: Vec<_> = approach(mechanism, &state).into_iter().map(wind).collect();
            return closed_at(mechanism, &values, &approach);
        }
    }
    None
}

/// The state with just these values, if the loops are closed there.
pub fn closed_at(mechanism: &Mechanism, values: &[(DofId, f64)], approach: &[(DofId, f64)]) -> Option<State> {
    let Mechanism { model, solver, start, .. } = mechanism;
    let mut all = start.values.clone();
    values.iter().for_each(|&(id, value)| all[id] = model.dofs[id].range.clamp(value));
    let mut state = assemble::settle(model, solver, all.clone(), &mut Report::default())?;
    solver.adopt_approach(model, &mut state, approach);
    loops_agree(model, &all, &state.values).then_some(state)
}

/// For the joints of loops that rest on a dead centre, their values just before.
pub fn approach(mechanism: &Mechanism, state: &State) -> Vec<(DofId, f64)> {
    mechanism.solver.approach(state)
}

/// The state that the motion, if there is one, has led to by now.
pub fn along_motion(mechanism: &Mechanism, playback: &Playback) -> Option<State> {
    if let Some(recording) = playback.recording().cloned() {
        return mechanism
            .pose(&Posing { recording: Some(recording), time: Some(playback.time), ..Posing::default() })
            .ok();
    }
    let motion = &mechanism.model.motions[playback.motion()?];
    let time = Some(playback.time.rem_euclid(motion.duration())).filter(|time| time.is_finite());
    mechanism.pose(&Posing { motion: Some(motion.name.clone()), time, ..Posing::default() }).ok()
}

/// Whether each joint that a loop moves stands alike in both, whole turns apart.
fn loops_agree(model: &Model, these: &PerDof<f64>, those: &PerDof<f64>) -> bool {
    model.dofs.iter_enumerated().filter(|(_, dof)| dof.is_free()).all(|(id, dof)| {
        let change = these[id] - those[id];
        (change - dof.quantity.whole_turns(change)).abs() < 1e-5 * dof.quantity.choose(360.0, model.size)
    })
}

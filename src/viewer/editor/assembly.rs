//! States to set out from when a pose is restored. Where a move starts decides which assembly its loops end in.

use crate::kinematics::{Mechanism, Playback, Posing, State};
use crate::model::{Drive, JointKind, Model, ObjectId};

/// A hinge that is to go round more often than this skips the turns that only repeat.
const FEW_TURNS: f64 = 8.0;
/// How many turns are searched for a repeat.
const LONGEST_REPEAT: u32 = 360;

/// The model's start. A hinge that has far to go, as after an hour's play, is wound on to near its target.
pub fn start_toward(mechanism: &Mechanism, targets: &[(ObjectId, f64)]) -> State {
    let model = &mechanism.model;
    let hinges = targets.iter().filter(|(id, _)| !model.loops.is_empty() && model.joint(*id).kind == JointKind::Hinge);
    hinges.fold(mechanism.start(), |state, &(id, target)| skip_turns(mechanism, &state, id, target).unwrap_or(state))
}

/// Turns a hinge until the loops are back as they were, and jumps over as many such periods as come before `target`.
fn skip_turns(mechanism: &Mechanism, from: &State, hinge: ObjectId, target: f64) -> Option<State> {
    let turns = Some((target - from.values[hinge]) / 360.0).filter(|turns| turns.abs() > FEW_TURNS)?;
    let mut state = from.clone();
    for period in (1..=LONGEST_REPEAT).map(f64::from).take_while(|&period| period < turns.abs()) {
        mechanism.travel(&mut state, &[(hinge, from.values[hinge] + 360.0 * period.copysign(turns))]).ok()?;
        if loops_agree(&mechanism.model, &from.values, &state.values) {
            let more = (turns.abs() / period).floor() - 1.0;
            let wind = |(id, value): (ObjectId, f64)| {
                let gained = state.values[id] - from.values[id];
                let is_solved = matches!(mechanism.model.drives[id], Drive::Loop(_));
                (id, value + more * if is_solved { gained - within_turn(&mechanism.model, id, gained) } else { gained })
            };
            let values: Vec<_> = state.values.iter().copied().enumerate().map(wind).collect();
            let approach: Vec<_> = mechanism.approach(&state).into_iter().map(wind).collect();
            return closed_at(mechanism, &values, &approach);
        }
    }
    None
}

/// The state with just these values, if the loops are closed there.
pub fn closed_at(mechanism: &Mechanism, values: &[(ObjectId, f64)], approach: &[(ObjectId, f64)]) -> Option<State> {
    let (model, mut state) = (&mechanism.model, mechanism.start());
    let mut all = state.values.clone();
    values.iter().for_each(|&(id, value)| all[id] = model.ranges[id].clamp(value));
    mechanism.settle(&mut state, all.clone(), approach);
    let is_there = model.movable().all(|id| model.drives[id] != Drive::Direct || state.values[id] == all[id]);
    (is_there && loops_agree(model, &all, &state.values)).then_some(state)
}

/// The state that the motion, if there is one, has led to by now.
pub fn along_motion(mechanism: &Mechanism, playback: &Playback) -> Option<State> {
    let motion = &mechanism.model.motions[playback.motion?];
    let time = Some(playback.time.rem_euclid(motion.duration())).filter(|time| time.is_finite());
    mechanism.pose(&Posing { motion: Some(motion.name.clone()), time, ..Posing::default() }).ok()
}

/// Whether each joint that a loop moves stands alike in both, whole turns apart.
fn loops_agree(model: &Model, these: &[f64], those: &[f64]) -> bool {
    model.movable().filter(|&id| matches!(model.drives[id], Drive::Loop(_))).all(|id| {
        let scale = if model.joint(id).kind == JointKind::Hinge { 360.0 } else { model.size };
        within_turn(model, id, these[id] - those[id]).abs() < 1e-5 * scale
    })
}

/// A joint's change of value, less any whole turns.
fn within_turn(model: &Model, id: ObjectId, change: f64) -> f64 {
    if model.joint(id).kind == JointKind::Hinge { change - 360.0 * (change / 360.0).round() } else { change }
}

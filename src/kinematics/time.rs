//! Lets any length of time pass, skipping the whole cycles that change nothing.

use super::play::{Player, too_long};
use super::playback::Playback;
use super::state::State;
use super::stop::Stop;
use super::{Mechanism, carry, cycle};
use crate::limits::PLAYED_MOVES;
use crate::model::{DofId, Drive};
use std::collections::BTreeMap;

/// Plays forward or back, by way of every key and every turning point in between.
pub fn advance(mechanism: &Mechanism, playback: &mut Playback, state: &mut State, seconds: f64) -> Result<(), Stop> {
    let runners = playback.runners(&mechanism.model);
    advance_with(mechanism, playback, state, runners, seconds)
}

/// The same for the motion and only these `runners`.
pub fn advance_with(
    mechanism: &Mechanism,
    playback: &mut Playback,
    state: &mut State,
    runners: Vec<(DofId, f64)>,
    seconds: f64,
) -> Result<(), Stop> {
    let played = play(mechanism, playback, state, runners.clone(), seconds);
    carry::follow_motion(mechanism, state, playback, &runners);
    played
}

fn play(
    mechanism: &Mechanism,
    playback: &mut Playback,
    state: &mut State,
    runners: Vec<(DofId, f64)>,
    seconds: f64,
) -> Result<(), Stop> {
    let (end, motion) = (playback.time + seconds, playback.motion());
    if playback.recording().is_some() {
        // It is quicker to start again than to play most of it backward.
        if end < playback.time / 2.0 && !mechanism.solver.systems.is_empty() {
            restart(mechanism, playback, state)?;
        }
        return Player::new(mechanism, playback, state, runners).play_to(end);
    }
    let mut player = Player::new(mechanism, playback, state, runners);
    let cycle = player.is_path_dependent().then(|| cycle::of(mechanism, motion)).flatten();
    if let Some(cycle) = cycle.map(|cycle| cycle.copysign(seconds)).filter(|cycle| seconds / cycle > 3.0) {
        // The first cycle may begin off the motion.
        player.play_to(player.time() + cycle)?;
        let (before, moves) = (player.state.clone(), player.moves);
        player.play_to(player.time() + cycle)?;
        let (cycles, moves_a_cycle) = (((end - player.time()) / cycle).floor(), player.moves - moves);
        if player.is_back_at(&before) {
            player.skip(cycles * cycle)?;
        } else if moves_a_cycle > 1 && PLAYED_MOVES.is_passed_by(moves_a_cycle as f64 * cycles) {
            return Err(too_long());
        }
    }
    player.play_to(end)
}

/// Goes straight to a row of the recording that plays.
pub fn go_to_row(mechanism: &Mechanism, playback: &mut Playback, state: &mut State, row: usize) -> Result<(), Stop> {
    go_to_row_with(mechanism, playback, state, row, BTreeMap::new())
}

/// Goes to the first row from the model's start, and takes along the joints that the recording leaves out.
fn restart(mechanism: &Mechanism, playback: &mut Playback, state: &mut State) -> Result<(), Stop> {
    let dofs = &mechanism.model.dofs;
    let driven = dofs.keys().filter(|&id| dofs[id].drive == Drive::Direct).map(|id| (id, state.values[id])).collect();
    State { values: state.values, approaches: state.approaches, .. } = mechanism.start();
    go_to_row_with(mechanism, playback, state, 0, driven)
}

fn go_to_row_with(
    mechanism: &Mechanism,
    playback: &mut Playback,
    state: &mut State,
    row: usize,
    mut targets: BTreeMap<DofId, f64>,
) -> Result<(), Stop> {
    playback.time = playback.recording().map_or(0.0, |recording| recording.time_of(row));
    playback.aim_at_key(mechanism, state, row, &mut targets);
    mechanism.solver.renumber_balls(state, &targets);
    carry::follow_motion(mechanism, state, playback, &[]);
    mechanism.travel(state, &Vec::from_iter(targets))
}

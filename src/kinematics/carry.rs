//! Works out the grips that a pose or a motion makes. A motion's depend on where things stood at its earlier keys, so
//! a copy of the state is played back to each. Films, animations and scrubbing then agree.

use super::Mechanism;
use super::grips::{Grips, Stretch};
use super::play::Player;
use super::playback::Playback;
use super::state::State;
use crate::model::{DofId, Setting};
use std::collections::BTreeMap;

/// Takes hold of what a pose holds, as the model stands in that pose.
pub fn take_hold(mechanism: &Mechanism, state: &mut State, pose: &Setting) {
    if !pose.holds.is_empty() {
        let mut posed = mechanism.start();
        mechanism.solver.renumber_balls(&mut posed, &pose.values);
        // A pose that jams is reported when the state itself goes there.
        let _ = mechanism.travel(&mut posed, &Vec::from_iter(pose.values.clone()));
        let holders = pose.holds.iter().map(|(&id, hold)| (id, hold.holder)).collect();
        state.grips.change_to(&mechanism.model, &posed.frames(&mechanism.model), &holders);
    }
}

/// Brings the grips up to the playback's time, and notes that time in the state.
pub fn follow_motion(mechanism: &Mechanism, state: &mut State, playback: &Playback, runners: &[(DofId, f64)]) {
    let model = &mechanism.model;
    state.playing = playback.played.is_some().then(|| playback.clone());
    let Some(index) = playback.motion().filter(|&motion| !model.set_by(motion).holds.is_empty()) else {
        if state.grips.stretch.is_some() {
            state.grips = Grips::default();
        }
        return;
    };
    let motion = &model.motions[index];
    let now = Stretch { motion: index, run: motion.run_at(playback.time), key: motion.between(playback.time).1 };
    let done = state.grips.stretch.filter(|last| Stretch { key: now.key, ..*last } == now && last.key <= now.key);
    if done == Some(now) {
        return;
    }
    let (mut copy, mut clock) = (state.clone(), playback.clone());
    if done.is_none() {
        copy.grips = Grips::default();
    }
    let mut player = Player::new(mechanism, &mut clock, &mut copy, runners.to_vec());
    // Nothing comes before a first key at 0.
    let first = usize::from(motion.keys[0].time == 0.0 && motion.duration() > 0.0);
    for key in done.map_or(first, |last| last.key + 1)..=now.key {
        let (before, since) = motion.key_before(key);
        let [from, to] = [before, key].map(|key| model.overlay(motion.keys[key].poses.iter().copied()).holds);
        let kept = from.iter().filter(|(id, hold)| to.get(id).is_some_and(|other| other.holder == hold.holder));
        let holders: BTreeMap<_, _> = kept.map(|(&id, hold)| (id, hold.holder)).collect();
        if !player.state.grips.holders().eq(holders.clone()) {
            // A jam on the way has been met, and reported, by the state itself.
            let _ = player.play_to_key(now.run * motion.duration() + since, before);
            let frames = player.state.frames(model);
            player.state.grips.change_to(model, &frames, &holders);
        }
    }
    state.grips = copy.grips;
    state.grips.stretch = Some(now);
}

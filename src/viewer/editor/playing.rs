//! Playing, pausing and scrubbing the model's motions, and a recording.

use super::snapshot::Prefer;
use super::{PoseEditor, next};
use crate::kinematics::{Playback, Played, Recording};

impl PoseEditor {
    pub fn is_playing(&self) -> bool {
        !self.is_paused && self.playback.moves(self.model())
    }

    /// Whether it shows the rows of a stream as they come.
    pub fn is_live(&self) -> bool {
        self.playback.recording().is_some_and(Recording::is_excerpt)
    }

    /// The recording, if it has a length to play over, and then the model's motions.
    pub fn playlist(&self) -> impl Iterator<Item = Played> {
        let recording = self.recording.clone().filter(|recording| !recording.is_excerpt());
        recording.map(Played::Recording).into_iter().chain((0..self.model().motions.len()).map(Played::Motion))
    }

    /// Lets the model's own time pass, forward or back. A jam pauses it, and a recording starts again at its end.
    pub fn advance(&mut self, seconds: f64) {
        let (time, length) = (self.playback.time, self.playback.recording().map_or(0.0, Recording::duration));
        let seconds = if length > 0.0 { (time + seconds).rem_euclid(length) - time } else { seconds };
        let moved = self.mechanism.advance(&mut self.state, &mut self.playback, seconds);
        self.is_paused |= self.has_stopped(moved);
    }

    pub fn toggle_play(&mut self) {
        if self.is_playing() {
            self.is_paused = true;
        } else {
            let first = self.playlist().next();
            self.play(self.playback.played.clone().or(first));
        }
    }

    pub fn next_motion(&mut self, backward: bool) {
        let all = Vec::from_iter(self.playlist());
        let at = all.iter().position(|played| Some(played) == self.playback.played.as_ref());
        if let Some(played) = all.get(at.map_or(0, |at| next(at, all.len(), backward))) {
            self.playback.time = 0.0;
            self.play(Some(played.clone()));
        }
    }

    fn play(&mut self, played: Option<Played>) {
        let was_recorded = self.playback.recording().is_some();
        (self.playback.played, self.is_paused) = (played, false);
        self.yield_to_motion();
        // Only a recording moves the root or passes limits, so there is no straight way to or from one.
        if was_recorded != self.playback.recording().is_some() {
            self.stay_within_recording();
            self.restore(self.take_snapshot(), Prefer::FromStart);
        }
    }

    /// Pauses at so many seconds into the cycle.
    pub fn scrub(&mut self, seconds: f64) {
        let Some(cycle) = self.mechanism.cycle(&self.playback) else { return };
        self.is_paused = true;
        self.yield_to_motion();
        self.advance(seconds.clamp(0.0, cycle * (1.0 - 1e-9)) - self.playback.time.rem_euclid(cycle));
    }

    /// Takes the newest rows of a stream, and shows the last. Or it takes a file that has been saved, for the next reload.
    pub fn take_recording(&mut self, recording: &Recording) {
        let recording = recording.for_model(self.model());
        if recording.is_excerpt() {
            let last = recording.row_count() - 1;
            let moved = self.mechanism.go_to_row(&mut self.state, &mut self.playback, &recording, last);
            self.has_stopped(moved);
            self.yield_to_motion();
        } else if self.recording.is_none() {
            self.playback = Playback { played: Some(Played::Recording(recording.clone())), ..Playback::default() };
        }
        self.recording = Some(recording);
    }

    /// The timeline has no place for a time past a recording's end.
    pub(super) fn stay_within_recording(&mut self) {
        if let Some(length) = self.playback.recording().and_then(|_| self.mechanism.cycle(&self.playback)) {
            self.playback.time = self.playback.time.clamp(0.0, length * (1.0 - 1e-12));
        }
    }
}

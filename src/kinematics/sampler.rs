//! Steps through a movement. Films, framing, animations, sweeps and the window all go by way of this, so they agree.

use super::Mechanism;
use super::playback::Playback;
use super::recording::Recording;
use super::state::State;
use super::stop::Stop;
use super::time::advance;
use crate::model::DofId;

/// A state, and what it goes on along. Each sample goes on from the one before, so that loops keep their assembly.
#[derive(Clone)]
pub struct Sampler {
    pub state: State,
    along: Along,
}

#[derive(Clone)]
enum Along {
    Time(Playback),
    /// The value of a directly driven degree of freedom.
    Dof(DofId),
}

impl Sampler {
    pub fn in_time(state: State, playback: Playback) -> Self {
        Self { state, along: Along::Time(playback) }
    }

    pub fn along_dof(state: State, id: DofId) -> Self {
        Self { state, along: Along::Dof(id) }
    }

    /// The time, or the value.
    pub fn position(&self) -> f64 {
        match &self.along {
            Along::Time(playback) => playback.time,
            Along::Dof(id) => self.state.values[*id],
        }
    }

    /// Goes on to a position, or as far toward it as the mechanism goes.
    pub fn seek(&mut self, mechanism: &Mechanism, position: f64) -> Result<(), Stop> {
        match &mut self.along {
            Along::Time(playback) => {
                let seconds = position - playback.time;
                advance(mechanism, playback, &mut self.state, seconds)
            }
            Along::Dof(id) => mechanism.travel(&mut self.state, &[(*id, position)]),
        }
    }

    /// Goes straight on to a row of a recording. Along a joint there are no rows.
    pub fn seek_row(&mut self, mechanism: &Mechanism, recording: &Recording, row: usize) -> Result<(), Stop> {
        let Along::Time(playback) = &mut self.along else { return Ok(()) };
        mechanism.go_to_row(&mut self.state, playback, recording, row)
    }

    /// What `go_to` gives at each stop, up to the first that fails.
    pub fn visit<S, T, E>(
        mut self,
        stops: impl Iterator<Item = S>,
        mut go_to: impl FnMut(&mut Self, S) -> Result<T, E>,
    ) -> impl Iterator<Item = Result<T, E>> {
        let mut has_failed = false;
        stops.map_while(move |stop| (!has_failed).then(|| go_to(&mut self, stop).inspect_err(|_| has_failed = true)))
    }

    /// Goes on to `end` in equal steps, and shows `visit` the state after each, even one that is stopped short.
    pub fn step_to(
        &mut self,
        mechanism: &Mechanism,
        end: f64,
        steps: usize,
        mut visit: impl FnMut(&State),
    ) -> Result<(), Stop> {
        evenly(self.position(), end, steps).skip(1).try_for_each(|position| {
            let moved = self.seek(mechanism, position);
            visit(&self.state);
            moved
        })
    }
}

/// `from`, and the position after each of so many equal steps. The last is exactly `to`.
pub fn evenly(from: f64, to: f64, steps: usize) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| if step == steps { to } else { from + (to - from) * step as f64 / steps as f64 })
}

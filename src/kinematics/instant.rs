//! A state and its near neighbours, from which rates are worked out. The movement is carried on smoothly past limits and
//! keys, so that a rate there is the one that the model has at that instant.

use super::Mechanism;
use super::loops::close_nearby;
use super::playback::Playback;
use super::state::State;
use crate::geometry::turn;
use crate::model::{DofId, PerDof, ball};

/// What a rate is taken along.
#[derive(Clone, Copy)]
pub enum Direction {
    Time,
    /// The value of a joint that can be driven.
    Joint(DofId),
}

#[derive(Clone)]
pub struct Instant {
    /// The free joints of a loop that cannot be followed here are not numbers.
    pub state: State,
    /// How many seconds it is past the state that it was first made from.
    elapsed: f64,
}

/// Degrees of freedom, each with the change in it that counts as a step of 1.
pub type Watched = Vec<(DofId, f64)>;

impl Instant {
    pub fn new(mechanism: &Mechanism, state: &State) -> Self {
        let mut instant = Self { state: state.clone(), elapsed: 0.0 };
        // A joint that has run to a limit is about to turn back.
        for (id, speed) in instant.runners(mechanism) {
            let range = mechanism.model.dofs[id].range;
            if range.is_bounded() && state.values[id] == if speed > 0.0 { range.high } else { range.low } {
                instant.state.returning[id] ^= true;
            }
        }
        instant.close(mechanism, &state.values, true);
        instant
    }

    /// The joints that run by themselves, and how fast they go now.
    fn runners(&self, mechanism: &Mechanism) -> Vec<(DofId, f64)> {
        let State { playing, returning, .. } = &self.state;
        let mut runners = playing.as_ref().unwrap_or(&Playback::default()).runners(&mechanism.model);
        runners.iter_mut().filter(|(id, _)| returning[*id]).for_each(|(_, speed)| *speed = -*speed);
        runners
    }

    /// Where it is after a step: of seconds, or of the joint's own unit.
    pub fn moved(&self, mechanism: &Mechanism, direction: Direction, step: f64) -> Self {
        let mut moved = self.clone();
        match direction {
            Direction::Time => moved.pass(mechanism, step),
            Direction::Joint(id) => {
                mechanism
                    .model
                    .driver(id)
                    .into_iter()
                    .for_each(|line| moved.state.values[line.variable] += step / line.scale);
            }
        }
        mechanism.solver.followers.follow(&mut moved.state.values.raw);
        moved.close(mechanism, &self.state.values, false);
        moved
    }

    fn pass(&mut self, mechanism: &Mechanism, seconds: f64) {
        self.runners(mechanism).into_iter().for_each(|(id, speed)| self.state.values[id] += speed * seconds);
        let (model, State { values, playing, .. }) = (&mechanism.model, &mut self.state);
        let times = [self.elapsed, self.elapsed + seconds];
        self.elapsed = times[1];
        let Some((playback, motion)) = playing.as_ref().and_then(|own| Some((own, &model.motions[own.motion?]))) else {
            return;
        };
        let (before, after, _) = motion.between(playback.time);
        let poses = [before, after].map(|key| model.overlay(motion.keys[key].poses.iter().copied()));
        let [from, to] = times.map(|more| {
            Vec::from_iter(playback.values_between(mechanism, poses.each_ref(), motion.beyond(playback.time, more).2))
        });
        let old = values.clone();
        from.iter().zip(to).for_each(|(&(id, from), (_, to))| values[id] += to - from);
        // The shortest turn may hop to other angles for the same rotation.
        for angles in from.iter().filter_map(|&(id, _)| model.ball_of(id).filter(|angles| angles[0] == id)) {
            let near = ball::angles_near(turn(angles.map(|id| values[id]).into()), angles.map(|id| old[id]).into());
            angles.into_iter().zip(&near).for_each(|(id, &angle)| values[id] = angle);
        }
    }

    /// Closes the loops whose drivers are not as in `from`, or else `all` of them.
    fn close(&mut self, Mechanism { model, solver, .. }: &Mechanism, from: &PerDof<f64>, all: bool) {
        let State { values, approaches, .. } = &mut self.state;
        for (system, approach) in solver.systems.iter().zip(approaches) {
            if all || system.driver_dofs().any(|id| values[id] != from[id]) {
                let mut to = system.load(values);
                system.follow(&mut to);
                let closed = close_nearby(model, system, &system.load(from), to.clone(), approach.as_deref());
                system.store(&closed.unwrap_or_else(|| if all { to } else { vec![f64::NAN; to.len()] }), values);
            }
        }
    }

    /// The step that moves the fastest of the `watched` by about `reach`, or `None` if nothing moves that way.
    pub fn step_for(&self, mechanism: &Mechanism, direction: Direction, watched: &Watched, reach: f64) -> Option<f64> {
        let model = &mechanism.model;
        let unit = |id: DofId| model.dofs[id].quantity.per_radian_or(model.size);
        // The step in which the quickest driver would move by 1, and the time between the keys of a motion.
        let (short, long) = match direction {
            Direction::Joint(id) => (unit(id), f64::INFINITY),
            Direction::Time => {
                let runners = self.runners(mechanism).into_iter().map(|(id, speed)| unit(id) / speed.abs());
                let playing = self.state.playing.as_ref().and_then(|own| Some((&model.motions[own.motion?], own.time)));
                let interval = playing
                    .filter(|(motion, _)| motion.duration() > 0.0)
                    .map(|(motion, time)| motion.interval_at(time, 0.0));
                (runners.chain(interval).reduce(f64::min)?, interval.unwrap_or(f64::INFINITY))
            }
        };
        let probe = short * 1e-6;
        let moved = self.moved(mechanism, direction, probe).state.values;
        let farthest =
            watched.iter().map(|&(id, unit)| (moved[id] - self.state.values[id]).abs() / unit).fold(0.0, f64::max);
        Some(reach * if farthest > 0.0 { (probe / farthest).min(long) } else { short })
    }
}

impl Mechanism {
    /// These degrees of freedom, and all that must not be stepped far: those of loops, and the leaders of curves.
    pub(crate) fn watch(&self, ids: impl Iterator<Item = DofId>) -> Watched {
        let model = &self.model;
        let curves = model.couplings.iter().filter(|coupling| coupling.affine().is_none());
        let own = ids.chain(curves.flat_map(|coupling| coupling.leaders()));
        let loops = self
            .solver
            .systems
            .iter()
            .flat_map(|system| system.equations.dofs.iter().copied().zip(system.equations.units.iter().copied()));
        own.map(|id| (id, model.dofs[id].quantity.per_radian_or(model.size))).chain(loops).collect()
    }
}

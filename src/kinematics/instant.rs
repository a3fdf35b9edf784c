//! A state and its near neighbours, from which rates are worked out. The movement is carried on smoothly past limits and
//! keys, so that a rate there is the one that the model has at that instant.

use super::Mechanism;
use super::loops::close_nearby;
use super::playback::Playback;
use super::state::State;
use super::trend::{RootRates, Trend};
use crate::expression::Affine;
use crate::geometry::turn;
use crate::model::{Coupling, DofId, PerDof, ball};
use std::sync::Arc;

/// What a rate is taken along.
#[derive(Clone, Copy, PartialEq)]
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
    /// The whole turns taken off each value, since a large angle would swallow the digits of a small step.
    turns: Arc<PerDof<f64>>,
    /// How the recording that it is part of goes on.
    trend: Option<Arc<Trend>>,
}

impl Instant {
    pub fn new(mechanism: &Mechanism, state: &State) -> Self {
        let model = &mechanism.model;
        let mut turns: PerDof<_> =
            model.dofs.iter().zip(&state.values).map(|(dof, &value)| dof.quantity.whole_turns(value)).collect();
        // A coupling may tell one turn from the next.
        model
            .couplings
            .iter()
            .flat_map(|coupling| coupling.leaders().chain([coupling.follower]))
            .for_each(|id| turns[id] = 0.0);
        let trend = state.playing.as_ref().and_then(Trend::of).map(Arc::new);
        let mut instant = Self { state: state.clone(), elapsed: 0.0, turns: Arc::new(turns), trend };
        instant.state.values.iter_mut().zip(instant.turns.iter()).for_each(|(value, turns)| *value -= turns);
        // A joint that has run to a limit is about to turn back.
        for (id, speed) in instant.runners(mechanism) {
            let range = model.dofs[id].range;
            if range.is_bounded() && state.values[id] == if speed > 0.0 { range.high } else { range.low } {
                instant.state.returning[id] ^= true;
            }
        }
        instant.close(mechanism, &instant.state.values.clone(), true);
        instant
    }

    /// A joint's value, with its whole turns.
    pub fn value(&self, id: DofId) -> f64 {
        self.state.values[id] + self.turns[id]
    }

    pub fn root_rates(&self) -> RootRates {
        self.trend.as_ref().map(|trend| trend.root_rates(&self.state)).unwrap_or_default()
    }

    /// The speed of each joint that goes steadily: runners, those that are still, and their affine followers.
    pub fn steady_speeds(&self, mechanism: &Mechanism) -> PerDof<Option<f64>> {
        let model = &mechanism.model;
        let mut speeds = PerDof::from(vec![Some(0.0); model.dofs.len()]);
        let played = self.state.playing.iter().flat_map(|playback| playback.dofs(model));
        let free = mechanism
            .solver
            .systems
            .iter()
            .flat_map(|system| (0..system.free_count()).map(|column| system.dof(column)));
        played.chain(free).for_each(|id| speeds[id] = None);
        self.runners(mechanism).into_iter().for_each(|(id, speed)| speeds[id] = Some(speed));
        for coupling in &model.couplings {
            speeds[coupling.follower] = coupling.affine().and_then(|line| Some(line.scale * speeds[line.variable]?));
        }
        speeds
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
        let times = [self.elapsed, self.elapsed + seconds];
        self.elapsed = times[1];
        if let Some(trend) = &self.trend {
            return trend.carry_on(&mut self.state, times);
        }
        let (model, State { values, playing, .. }) = (&mechanism.model, &mut self.state);
        let Some((playback, motion)) = playing.as_ref().and_then(|own| Some((own, &model.motions[own.motion()?])))
        else {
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

    /// It is `None` if nothing moves that way.
    pub fn paces(&self, mechanism: &Mechanism, direction: Direction) -> Option<Paces> {
        let model = &mechanism.model;
        let unit = |id: DofId| model.dofs[id].quantity.per_radian_or(model.size);
        // The step in which the quickest driver would move by 1, and the time between the keys of a motion.
        let (short, long) = match direction {
            Direction::Joint(id) if self.value(id) >= model.dofs[id].range.high => (-unit(id), f64::INFINITY),
            Direction::Joint(id) => (unit(id), f64::INFINITY),
            Direction::Time => {
                let runners = self.runners(mechanism).into_iter().map(|(id, speed)| unit(id) / speed.abs());
                let playing =
                    self.state.playing.as_ref().and_then(|own| Some((&model.motions[own.motion()?], own.time)));
                let interval = playing
                    .filter(|(motion, _)| motion.duration() > 0.0)
                    .map(|(motion, time)| motion.interval_at(time, 0.0))
                    .or_else(|| self.trend.as_ref()?.time_scale(model));
                (runners.chain(interval).reduce(f64::min)?, interval.unwrap_or(f64::INFINITY))
            }
        };
        let probe = short * 1e-6;
        let moved = self.moved(mechanism, direction, probe).state.values;
        let speed = |id: DofId| ((moved[id] - self.state.values[id]) / probe).abs().max(0.0);
        let mut paces: PerDof<_> = model.dofs.keys().map(|id| speed(id) / unit(id)).collect();
        let follow = |paces: &mut PerDof<f64>| {
            for coupling @ &Coupling { follower, .. } in &model.couplings {
                let geared = |line: Affine<DofId>| {
                    paces[line.variable] * line.scale.abs() * unit(line.variable) / unit(follower)
                };
                let led = coupling
                    .affine()
                    .map_or_else(|| coupling.leaders().map(|id| paces[id]).fold(0.0, f64::max), geared);
                paces[follower] = paces[follower].max(led);
            }
        };
        follow(&mut paces);
        for system in &mechanism.solver.systems {
            let of_column = |(&id, unit): (&DofId, &f64)| {
                (speed(id) / unit).max(model.dofs[id].coupling.map_or(0.0, |_| paces[id]))
            };
            let fastest = system.equations.dofs.iter().zip(&system.equations.units).map(of_column).fold(0.0, f64::max);
            (0..system.free_count()).for_each(|column| paces[system.dof(column)] = fastest);
        }
        follow(&mut paces);
        Some(Paces { paces, short, long })
    }
}

/// How fast each joint changes, or the loops and curves that set it do, in radians or spans for a step of 1.
pub struct Paces {
    paces: PerDof<f64>,
    /// It is negative at a joint's upper limit, where the way on leads out of its range.
    short: f64,
    long: f64,
}

impl Paces {
    /// The step that moves the fastest of these by about 1.
    pub fn step(&self, ids: impl IntoIterator<Item = DofId>) -> f64 {
        let fastest = ids.into_iter().map(|id| self.paces[id]).fold(0.0, f64::max);
        Some(fastest.recip().min(self.long)).filter(|step| step.is_finite()).unwrap_or(self.short).copysign(self.short)
    }
}

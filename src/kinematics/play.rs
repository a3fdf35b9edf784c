//! Plays a stretch of time as a series of straight moves.
//!
//! For most joints only the end matters, and one move will do. Where a joint leads a loop or a non-linear coupling, the
//! way there decides whether it jams and how it winds, so each key and each turning point ends a move.

use super::Mechanism;
use super::playback::{Playback, run};
use super::state::State;
use super::stop::{Cause, Stop};
use crate::limits::PLAYED_MOVES;
use crate::model::DofId;
use std::collections::BTreeMap;

/// A ball makes a curve, as do an eased motion and a steady runner together. It takes this many moves from key to key.
const MOVES_A_KEY: f64 = 32.0;

pub fn too_long() -> Stop {
    Stop { cause: Cause::TooLong, fraction: 0.0, moved: Vec::new() }
}

pub struct Player<'a> {
    mechanism: &'a Mechanism,
    playback: &'a mut Playback,
    pub state: &'a mut State,
    /// Joints and their speeds.
    runners: Vec<(DofId, f64)>,
    /// Whether the motion sets a path-dependent joint.
    must_pass_keys: bool,
    /// Whether that joint is a ball, whose angles do not go straight from key to key.
    turns_ball: bool,
    pub moves: usize,
}

impl<'a> Player<'a> {
    pub fn new(
        mechanism: &'a Mechanism,
        playback: &'a mut Playback,
        state: &'a mut State,
        runners: Vec<(DofId, f64)>,
    ) -> Self {
        let model = &mechanism.model;
        let is_path = |id: &DofId| mechanism.solver.is_path_dependent[*id] && !playback.held.contains(id);
        let named = || playback.dofs(model).filter(is_path);
        let must_pass_keys = playback.duration(model) > 0.0 && named().next().is_some();
        let turns_ball = must_pass_keys && named().any(|id| model.ball_of(id).is_some());
        Self { mechanism, playback, state, runners, must_pass_keys, turns_ball, moves: 0 }
    }

    pub fn time(&self) -> f64 {
        self.playback.time
    }

    fn path_dependent_runners(&self) -> impl Iterator<Item = (DofId, f64)> {
        self.runners.iter().copied().filter(|&(id, _)| self.mechanism.solver.is_path_dependent[id])
    }

    pub fn is_path_dependent(&self) -> bool {
        self.must_pass_keys || self.path_dependent_runners().next().is_some()
    }

    /// Whether every path-dependent joint is as it was.
    pub fn is_back_at(&self, before: &State) -> bool {
        let Mechanism { model, solver, .. } = self.mechanism;
        let (now, noise) = (&*self.state, 1e-7);
        model
            .dofs_in_order()
            .filter(|&id| solver.is_path_dependent[id])
            .all(|id| (now.values[id] - before.values[id]).abs() <= noise && now.returning[id] == before.returning[id])
    }

    /// Lets time pass for the runners that are not path-dependent alone.
    pub fn skip(&mut self, seconds: f64) -> Result<(), Stop> {
        self.playback.time += seconds;
        let targets = self.run_on(seconds, |is_path_dependent| !is_path_dependent);
        self.mechanism.travel(self.state, &Vec::from_iter(targets))
    }

    pub fn play_to(&mut self, end: f64) -> Result<(), Stop> {
        if self.must_pass_keys {
            for (time, key) in self.playback.keys_between(&self.mechanism.model, self.playback.time, end) {
                self.move_to(time, Some(key))?;
                // A recording ends, so the work is in step with its rows, and needs no limit.
                if self.playback.recording().is_some() {
                    self.moves = 0;
                }
            }
        }
        self.move_to(end, None)
    }

    /// Plays to the time of a key, and takes its pose.
    pub fn play_to_key(&mut self, time: f64, key: usize) -> Result<(), Stop> {
        self.play_to(time)?;
        self.move_to(time, Some(key))
    }

    /// Goes on to a time, with no key before it. A `key` says which is meant, where the last and the first share a time.
    fn move_to(&mut self, end: f64, key: Option<usize>) -> Result<(), Stop> {
        let mut was_stuck = false;
        while self.moves < PLAYED_MOVES.most {
            self.moves += 1;
            let (start, remaining) = (self.playback.time, end - self.playback.time);
            let seconds = remaining.abs().min(self.longest_move(remaining.signum())).copysign(remaining);
            let (before, is_last) = (self.state.clone(), seconds == remaining);
            self.playback.time = if is_last { end } else { start + seconds };
            let mut targets = self.run_on(seconds, |_| true);
            match key.filter(|_| is_last) {
                Some(key) => self.playback.aim_at_key(self.mechanism, self.state, key, &mut targets),
                None => self.playback.aim(self.mechanism, self.state, &mut targets),
            }
            self.mechanism.solver.renumber_balls(self.state, &targets);
            let Err(stop) = self.mechanism.travel(self.state, &Vec::from_iter(targets)) else {
                if is_last {
                    return Ok(());
                }
                was_stuck = false;
                continue;
            };
            self.rewind(&before, start, seconds * stop.fraction)?;
            let is_stuck = (seconds * stop.fraction).abs() < 1e-9;
            if (is_stuck && was_stuck) || !self.turn_back(&stop) {
                return Err(stop);
            }
            was_stuck = is_stuck;
        }
        Err(too_long())
    }

    /// Where the runners get to. `takes` chooses them by whether they are path-dependent.
    fn run_on(&mut self, seconds: f64, takes: fn(bool) -> bool) -> BTreeMap<DofId, f64> {
        let (Mechanism { model, solver, .. }, State { values, returning, .. }) = (self.mechanism, &mut *self.state);
        let taken = self.runners.iter().filter(|(id, _)| takes(solver.is_path_dependent[*id]));
        taken
            .map(|&(id, speed)| (id, run(values[id], speed * seconds, model.dofs[id].range, &mut returning[id])))
            .collect()
    }

    /// After a move that stopped early, makes the clock and the other runners agree with the time that did pass.
    fn rewind(&mut self, before: &State, start: f64, seconds: f64) -> Result<(), Stop> {
        self.state.returning.clone_from(&before.returning);
        for &(id, _) in self.runners.iter().filter(|(id, _)| !self.mechanism.solver.is_path_dependent[*id]) {
            self.state.values[id] = before.values[id];
        }
        self.playback.time = start;
        self.skip(seconds)
    }

    /// Reverses the runners that have brought a follower to its limit, if there are any.
    fn turn_back(&mut self, stop: &Stop) -> bool {
        let Mechanism { model, solver, .. } = self.mechanism;
        let Cause::Limit(follower) = stop.cause else { return false };
        let mut drivers = solver.drivers(model, model.dofs[follower].limits.is_bounded().then_some(follower));
        drivers.retain(|id| self.runners.binary_search_by_key(id, |runner| runner.0).is_ok());
        drivers.iter().for_each(|&id| self.state.returning[id] ^= true);
        !drivers.is_empty()
    }

    /// The seconds for which the path-dependent joints go straight, with time running this `way`.
    fn longest_move(&self, way: f64) -> f64 {
        let (model, state) = (&self.mechanism.model, &*self.state);
        let until_turn = |(id, speed): (DofId, f64)| {
            let (range, is_rising) = (model.dofs[id].range, (speed * way > 0.0) != state.returning[id]);
            let ahead = if is_rising { range.high - state.values[id] } else { state.values[id] - range.low };
            let width = range.high - range.low;
            (if ahead > 1e-12 * width { ahead } else { width }) / speed.abs()
        };
        let motion = self.playback.motion().filter(|_| self.must_pass_keys).map(|motion| &model.motions[motion]);
        let curve = motion.map_or(f64::INFINITY, |motion| motion.interval_at(self.playback.time, way) / MOVES_A_KEY);
        let turn = self.path_dependent_runners().map(until_turn).reduce(f64::min);
        turn.or(self.turns_ball.then_some(curve)).map_or(f64::INFINITY, |turn| turn.min(curve))
    }
}

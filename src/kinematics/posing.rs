//! A pose as a person asks for it, by names.

use super::playback::{Playback, Played};
use super::reach::ReachGoal;
use super::recording::Recording;
use super::sampler::{Sampler, evenly};
use super::state::State;
use super::{Mechanism, carry, reach, time};
use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::{Frame, Point};
use crate::model::Names;

/// A pose, applied in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posing {
    /// A `[POSE]` to take.
    pub pose: Option<String>,
    /// A `[MOTION]` to play. Given a time but no pose, it is the model's first.
    pub motion: Option<String>,
    /// A recording to play instead. Joints with a `Speed` then stay still.
    pub recording: Option<Recording>,
    /// How many seconds the motion, and joints with a `Speed`, have run.
    pub time: Option<f64>,
    /// Joints and their values.
    pub set: Vec<(String, f64)>,
    /// Objects, and the points in the world that their pivots are brought to.
    pub reach: Vec<(String, Point)>,
    /// Objects, and the frames in the world that they are brought to, at the same time as those.
    pub reach_frames: Vec<(String, Frame)>,
}

impl Mechanism {
    /// The state that is reached by moving all driven joints together, from the start.
    pub fn pose(&self, posing: &Posing) -> Checked<State> {
        Ok(self.pose_to_play(posing, posing.time.is_some())?.0)
    }

    /// Drives the joints that move an object until its pivot is at `target`, or fails with how near it came.
    pub fn reach(&self, state: &mut State, object: &str, target: Point) -> Checked<()> {
        reach::reach(
            &self.model,
            &self.solver,
            state,
            &[ReachGoal::point(self.model.directory().object(object)?, target)],
        )
    }

    /// The same, until the object also has the target's orientation.
    pub fn reach_frame(&self, state: &mut State, object: &str, target: Frame) -> Checked<()> {
        reach::reach(
            &self.model,
            &self.solver,
            state,
            &[ReachGoal::frame(self.model.directory().object(object)?, target)],
        )
    }

    /// Drives a joint to a value; its followers and loops go with it. Where a loop jams, it stops there and fails.
    pub fn set(&self, state: &mut State, joint: &str, value: f64) -> Checked<()> {
        let setting = self.model.setting(self.model.find_dof(joint)?, value)?;
        state.hold(setting.0);
        self.travel(state, &[setting]).map_err(|stop| stop.explain(&self.model))
    }

    /// Drives a joint to `from` and on to `to` in equal steps, and gives the state at each. It ends where one fails.
    pub fn sweep(
        &self,
        mut state: State,
        joint: &str,
        [from, to]: [f64; 2],
        steps: usize,
    ) -> Checked<impl Iterator<Item = Checked<State>> + use<'_>> {
        let swept = self.model.find_dof(joint)?;
        let (leader, _) = self.model.setting(swept, from).and(self.model.setting(swept, to))?;
        state.hold(leader);
        Ok(Sampler::along_dof(state, leader).visit(evenly(from, to, steps), move |sampler, value| {
            let position = self.model.setting(swept, value)?.1;
            sampler.seek(self, position).map_err(|stop| stop.explain(&self.model))?;
            Ok(sampler.state.clone())
        }))
    }

    /// Plays on from a pose, as a film does, and gives the state at `from` seconds and after each of equal steps to `to`.
    /// It ends where one fails.
    pub fn play(
        &self,
        posing: &Posing,
        [from, to]: [f64; 2],
        steps: usize,
    ) -> Checked<impl Iterator<Item = Checked<State>> + use<'_>> {
        let (state, playback) = self.pose_to_play(posing, true)?;
        Ok(Sampler::in_time(state, playback).visit(evenly(from, to, steps), move |sampler, time| {
            sampler.seek(self, time).map_err(|stop| stop.explain(&self.model))?;
            Ok(sampler.state.clone())
        }))
    }

    /// Plays a pose's recording, and gives the state at each row with its [position](Recording::position_of). It ends
    /// where one fails.
    pub fn play_rows(&self, posing: &Posing) -> Checked<impl Iterator<Item = Checked<(f64, State)>> + use<'_>> {
        let (state, playback) = self.pose_to_play(&Posing { time: None, ..posing.clone() }, true)?;
        let recording =
            playback.recording().cloned().ok_or_else(|| Diagnostic::error("there is no recording to play"))?;
        Ok(Sampler::in_time(state, playback).visit(0..recording.row_count(), move |sampler, row| {
            let explain =
                |stop: super::Stop| stop.explain(&self.model).hint(format!("that is on the way to row {}", row + 1));
            sampler.seek_row(self, &recording, row).map_err(explain)?;
            Ok((recording.position_of(row), sampler.state.clone()))
        }))
    }

    /// The seconds after which what plays from a pose repeats, if anything moves by itself and comes round, or after
    /// which its recording ends.
    pub fn period(&self, posing: &Posing) -> Checked<Option<f64>> {
        Ok(self.cycle(&self.pose_to_play(posing, true)?.1))
    }

    /// Whether anything moves by itself from a pose.
    pub fn plays(&self, posing: &Posing) -> Checked<bool> {
        Ok(self.pose_to_play(posing, true)?.1.moves(&self.model))
    }

    /// The state that a [`Posing`] gives, and what goes on from there. If it `plays` and no pose is asked for, that is the first motion.
    pub(crate) fn pose_to_play(&self, posing: &Posing, plays: bool) -> Checked<(State, Playback)> {
        let model = &self.model;
        let motions = Names::of(model.motions.iter().map(|motion| motion.name.as_str()));
        let pose = posing.pose.as_ref().map(|name| model.pose(name)).transpose()?;
        let motion = posing.motion.as_ref().map(|name| motions.find(name, "motion")).transpose()?;
        let recording = posing.recording.as_ref().map(|recording| Played::Recording(recording.for_model(model)));
        if motion.is_some() && recording.is_some() {
            return Err(Diagnostic::error("a motion and a recording cannot play at once"));
        }
        let own_motion = Playback::of(model).played.filter(|_| plays && pose.is_none());
        let mut playback =
            Playback { played: recording.or(motion.map(Played::Motion)).or(own_motion), ..Playback::default() };
        let mut setting = pose.unwrap_or_default();
        let mut state = State { shading: setting.shading, ..self.start() };
        carry::take_hold(self, &mut state, &setting);
        playback.aim(self, &mut state, &mut setting.values);
        self.solver.renumber_balls(&mut state, &setting.values);
        let mut given = foldhash::HashMap::default();
        for (name, value) in &posing.set {
            let joint = model.find_dof(name)?;
            let (id, value) = model.setting(joint, *value)?;
            if given
                .insert(id, (joint, value))
                .is_some_and(|(other, earlier)| other != joint && (earlier - value).abs() > 1e-9)
            {
                return Err(Diagnostic::error(format!(
                    "`{name}` is linked to a joint that is already set, to a value that disagrees"
                )));
            }
            setting.values.insert(id, value);
            playback.held.insert(id);
        }
        self.travel(&mut state, &Vec::from_iter(setting.values)).map_err(|stop| stop.explain(model))?;
        // What is set by name comes after the time, so it does not run.
        let mut runners = playback.runners(model);
        runners.retain(|(id, _)| !playback.held.contains(id));
        match posing.time {
            Some(seconds) => time::advance_with(self, &mut playback, &mut state, runners, seconds)
                .map_err(|stop| stop.explain(model))?,
            None => carry::follow_motion(self, &mut state, &playback, &runners),
        }
        if posing.time.is_some() && !posing.set.is_empty() && state.grips.stretch.is_some() {
            // The motion took hold before anything was set.
            let played = Posing { set: Vec::new(), reach: Vec::new(), reach_frames: Vec::new(), ..posing.clone() };
            state.grips = self.pose_to_play(&played, plays).map_or(state.grips, |(played, _)| played.grips);
        }
        let find = |name| model.directory().object(name);
        let points = posing.reach.iter().map(|(object, point)| Ok(ReachGoal::point(find(object)?, *point)));
        let frames = posing.reach_frames.iter().map(|(object, frame)| Ok(ReachGoal::frame(find(object)?, *frame)));
        let targets = points.chain(frames).collect::<Checked<Vec<_>>>()?;
        if !targets.is_empty() {
            reach::reach(model, &self.solver, &mut state, &targets)?;
        }
        playback.held.extend(
            targets
                .iter()
                .filter_map(|target| state.mover(model, target.object))
                .flat_map(|object| self.drivers_of(object)),
        );
        playback.held.iter().for_each(|&id| state.hold(id));
        Ok((state, playback))
    }
}

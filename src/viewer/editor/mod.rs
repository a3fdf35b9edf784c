//! The pose editor: the mechanism as the user has posed it, with playback and undo.

mod playing;
mod rows;
mod snapshot;

pub use rows::Row;

use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::Point;
use crate::kinematics::{Mechanism, Playback, Played, Posing, Recording, Sampler, State, Stop};
use crate::model::{Attachment, DofId, Drive, Frames, Model, ObjectId, Param};
use crate::viewer::slider::JointSlider;
use crate::viewer::trials::Trials;
use rows::PanelRows;
use snapshot::{Prefer, Snapshot};
use std::sync::Arc;

const MOST_UNDOS: usize = 200;
const LONGEST_TRAIL: usize = 4000;

pub struct PoseEditor {
    pub mechanism: Arc<Mechanism>,
    pub rows: PanelRows,
    pub state: State,
    pub playback: Playback,
    /// It is kept while something else plays.
    recording: Option<Recording>,
    pub is_paused: bool,
    /// The joint that the arrow keys move, unless a param is chosen.
    pub chosen: Option<DofId>,
    chosen_param: Option<String>,
    /// Why the last move ended early, until the user has been told.
    pub stopped: Option<Diagnostic>,
    /// Where each traced point has been as the user moved it.
    pub trails: Vec<Vec<Point>>,
    pub trials: Trials,
    /// The snapshot that an undo will restore, once the model has been loaded with its params.
    awaited: Option<Snapshot>,
    /// The last joint that the user chose, which a reload may lose and bring back.
    chosen_name: Option<String>,
    snapshot: Snapshot,
    undos: Vec<Snapshot>,
    redos: Vec<Snapshot>,
}

impl PoseEditor {
    pub fn new(mechanism: Arc<Mechanism>, posing: &Posing) -> Checked<Self> {
        let (state, playback) = mechanism.pose_to_play(posing, true)?;
        let mut rows = PanelRows::default();
        rows.list(&mechanism.model);
        let mut editor = Self {
            chosen: first_drivable(&mechanism.model),
            chosen_param: None,
            is_paused: posing.time.is_some() || (playback.played.is_some() && !playback.held.is_empty()),
            recording: playback.recording().cloned(),
            snapshot: Snapshot::of_pose(posing.pose.clone()),
            mechanism,
            rows,
            state,
            playback,
            stopped: None,
            trails: Vec::new(),
            trials: Trials::default(),
            awaited: None,
            chosen_name: None,
            undos: Vec::new(),
            redos: Vec::new(),
        };
        std::mem::take(&mut editor.playback.held).into_iter().for_each(|id| editor.note(id));
        editor.stay_within_recording();
        Ok(editor)
    }

    pub fn model(&self) -> &Model {
        &self.mechanism.model
    }

    pub fn frames(&self) -> Frames {
        self.mechanism.world_frames(&self.state)
    }

    /// Takes a new version of the model, and keeps by name all that the user has set.
    pub fn reload(&mut self, mechanism: Arc<Mechanism>) {
        let snapshot = self.take_snapshot();
        let had_motions = !self.model().motions.is_empty();
        let motion = self.playback.motion().map(|motion| self.model().motions[motion].name.clone());
        self.rows.list(&mechanism.model);
        self.mechanism = mechanism;
        let same = self.model().motions.iter().position(|other| Some(&other.name) == motion.as_ref());
        let may_start = motion.is_some() || (!had_motions && snapshot.pose.is_none());
        self.recording = self.recording.as_ref().map(|recording| recording.for_model(self.model()));
        let recorded = self.playback.recording().and(self.recording.clone()).map(Played::Recording);
        self.playback.played =
            recorded.or(same.map(Played::Motion)).or(Playback::of(self.model()).played.filter(|_| may_start));
        self.stay_within_recording();
        let named = self.chosen_name.as_ref().and_then(|name| self.model().directory().named_dof(name));
        self.chosen = named.filter(|&id| self.model().dofs[id].is_drivable()).or_else(|| first_drivable(self.model()));
        self.restore(snapshot, if self.awaited.is_some() { Prefer::AsItStood } else { Prefer::FromStart });
    }

    /// The params to load the model with now, if it is not yet as the user wants it.
    pub fn next_trial(&mut self) -> Option<Vec<Param>> {
        let next = self.trials.next_load(&self.mechanism.model.params);
        self.awaited.take_if(|_| self.trials.is_settled());
        next
    }

    pub fn choose(&mut self, id: DofId) {
        (self.chosen, self.chosen_name) = (Some(id), Some(self.model().dofs[id].name.clone()));
        self.chosen_param = None;
    }

    pub fn choose_param(&mut self, index: usize) {
        self.chosen_param = self.model().params.get(index).map(|param| param.name.clone());
    }

    /// The joint or the param that the arrow keys move.
    pub fn chosen_row(&self) -> Option<Row> {
        let params = &self.model().params;
        let named = self.chosen_param.as_ref().and_then(|name| params.iter().position(|param| param.name == *name));
        named.map(Row::Param).or(self.chosen.map(Row::Joint)).or(params.first().map(|_| Row::Param(0)))
    }

    pub fn choose_next(&mut self, backward: bool) {
        let is_driven = |row: &Row| {
            matches!(*row, Row::Joint(id) if self.model().dofs[id].is_drivable()) || matches!(row, Row::Param(_))
        };
        let (rows, chosen) = (Vec::from_iter(self.rows.listed.iter().copied().filter(is_driven)), self.chosen_row());
        match rows.iter().position(|&row| Some(row) == chosen).map(|at| rows[next(at, rows.len(), backward)]) {
            Some(Row::Joint(id)) => self.choose(id),
            Some(Row::Param(index)) => self.choose_param(index),
            _ => {}
        }
    }

    /// The joint to drive when an object is grabbed: the nearest above it, or else the one that drives that.
    pub fn handle_of(&self, object: ObjectId) -> Option<DofId> {
        let own = self.model().mover_of(Some(object)).filter(|&id| self.model().dofs[id].is_drivable());
        own.or_else(|| self.mechanism.drivers_of(self.state.mover(self.model(), object)?).first().copied())
    }

    /// Moves a drivable joint as far toward a value as it goes.
    pub fn drive(&mut self, id: DofId, value: f64) {
        let Ok(line) = self.model().driver(id) else { return };
        self.choose(id);
        let (leader, from) = (line.variable, self.state.value(line.variable));
        let to = self.model().dofs[leader].range.clamp(line.solve(value));
        // A trail needs the points on the way.
        let steps = if self.model().traces.is_empty() {
            1.0
        } else {
            ((to - from).abs() / JointSlider::of(self.model(), leader).stroke() * 120.0).clamp(1.0, 240.0).ceil()
        };
        extend_trails(&mut self.trails, &self.mechanism, &self.state);
        let mut sampler = Sampler::along_dof(self.state.clone(), leader);
        let visit = |state: &State| extend_trails(&mut self.trails, &self.mechanism, state);
        let moved = sampler.step_to(&self.mechanism, to, steps as usize, visit);
        self.state = sampler.state;
        self.has_stopped(moved);
        self.take_over(leader);
    }

    /// Brings a point of the mechanism toward a target, with those of the joints that move it that `may_move`.
    pub fn pull(&mut self, point: Attachment, target: Point, may_move: impl Fn(DofId) -> bool) {
        self.mechanism.pull(&mut self.state, point, target, &may_move);
        extend_trails(&mut self.trails, &self.mechanism, &self.state);
        let mover = point.object.and_then(|object| self.state.mover(self.model(), object));
        let drivers = mover.map(|object| self.mechanism.drivers_of(object)).unwrap_or_default();
        drivers.into_iter().filter(|&id| may_move(id)).for_each(|id| self.take_over(id));
    }

    /// The user has set this joint, so a motion that also sets it must wait.
    fn take_over(&mut self, id: DofId) {
        self.is_paused |= self.playback.sets(&self.mechanism.model, id);
        self.note(id);
    }

    fn has_stopped(&mut self, moved: Result<(), Stop>) -> bool {
        moved.map_err(|stop| self.stopped = Some(stop.explain(self.model()))).is_err()
    }

    pub fn pose_name(&self) -> Option<&str> {
        self.snapshot.pose.as_deref()
    }

    pub fn next_pose(&mut self, backward: bool) {
        let is_current = |pose: String| self.pose_name().is_some_and(|name| name.eq_ignore_ascii_case(&pose));
        let (at, count) = (self.model().pose_names().position(is_current), self.model().pose_names().count());
        let pose = self.model().pose_names().nth(next(at.unwrap_or(0), count.max(1), backward));
        if pose.is_some() {
            let snapshot = Snapshot::of_pose(pose);
            self.checkpoint();
            self.playback.played = None;
            self.restore(snapshot, Prefer::FromStart);
        }
    }

    pub fn reset(&mut self) {
        self.checkpoint();
        self.playback.time = 0.0;
        self.trials.want_all(&[], &[]);
        self.restore(Snapshot::default(), Prefer::FromStart);
    }

    /// Records the pose that an undo will go back to. Call it before each gesture.
    pub fn checkpoint(&mut self) {
        let snapshot = self.take_snapshot();
        self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        self.undos.push(snapshot);
        self.redos.clear();
        self.awaited = None;
        self.trials.begin_gesture();
    }

    /// Goes back a gesture, or forward again.
    pub fn undo(&mut self, redo: bool) {
        let now = self.take_snapshot();
        let (from, to) = if redo { (&mut self.redos, &mut self.undos) } else { (&mut self.undos, &mut self.redos) };
        // Skip gestures that changed nothing, such as a key pressed against a limit.
        let Some(snapshot) = std::iter::from_fn(|| from.pop()).find(|snapshot| *snapshot != now) else { return };
        to.push(now);
        self.trials.want_all(&snapshot.trials, &self.mechanism.model.params);
        self.awaited = (!self.trials.is_settled()).then(|| snapshot.clone());
        self.restore(snapshot, Prefer::AsItStood);
        // Do not report a jam of a model that is about to be replaced.
        self.stopped.take_if(|_| self.awaited.is_some());
    }

    /// How many gestures can be undone, and redone.
    pub fn history(&self) -> [usize; 2] {
        [self.undos.len(), self.redos.len()]
    }

    fn is_direct(&self, id: DofId) -> bool {
        self.model().dofs[id].drive == Drive::Direct
    }
}

fn first_drivable(model: &Model) -> Option<DofId> {
    model.dofs_in_order().find(|&id| model.dofs[id].is_drivable())
}

fn extend_trails(trails: &mut Vec<Vec<Point>>, mechanism: &Mechanism, state: &State) {
    let traces = mechanism.traces(state);
    trails.resize(traces.len(), Vec::new());
    for (trail, (_, point)) in trails.iter_mut().zip(traces) {
        if trail.last().is_none_or(|last| (last - point).norm() > mechanism.size() * 1e-4) {
            trail.drain(..trail.len().saturating_sub(LONGEST_TRAIL));
            trail.push(point);
        }
    }
}

fn next(at: usize, count: usize, backward: bool) -> usize {
    (at + if backward { count - 1 } else { 1 }) % count
}

//! A snapshot of the pose, for reload, undo and reset. It stores joints by name, since a reload renumbers them.

use super::PoseEditor;
use crate::kinematics::{State, Stop, resume};
use crate::model::{DofId, Param, Quantity};
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    /// The `[POSE]` that the values are laid over.
    pub pose: Option<String>,
    /// By name: the joints that the user has set, whether or not the model has them now.
    set: BTreeMap<String, JointValue>,
    /// The joints that a `Speed` or a loop moves.
    moved: BTreeMap<String, JointValue>,
    /// Every joint's value, if there are loops.
    stood: Vec<(String, f64)>,
    /// For loops on a dead centre, their joints' values just before it, which tell which way they go on.
    approach: Vec<(String, f64)>,
    /// The playback time, if it is paused.
    time: Option<f64>,
    /// The params that were on trial.
    pub trials: Vec<Param>,
}

/// Which assembly to restore, where a loop has more than one for the same values.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    /// The one that is reached from the model's start, as by `armini pose`.
    FromStart,
    /// The remembered one, if the model can still take it.
    AsItStood,
}

#[derive(Clone, Copy, PartialEq)]
struct JointValue {
    value: f64,
    is_returning: bool,
    /// The joint's `Type` and `Start` at the time. Once either is edited, this value no longer counts.
    written: (Quantity, Option<f64>),
}

impl Snapshot {
    pub fn of_pose(pose: Option<String>) -> Self {
        Self { pose, ..Self::default() }
    }
}

impl PoseEditor {
    fn entry(&self, id: DofId) -> (String, JointValue) {
        let joint = &self.model().dofs[id];
        (
            joint.name.clone(),
            JointValue {
                value: self.state.value(id),
                is_returning: self.state.returning[id],
                written: (joint.quantity, joint.first_value()),
            },
        )
    }

    /// Remembers that the user has set a joint.
    pub(super) fn note(&mut self, id: DofId) {
        let (name, value) = self.entry(id);
        self.snapshot.set.insert(name, value);
    }

    /// Hands the motion's joints back to it, by forgetting the values that the user gave them.
    pub(super) fn yield_to_motion(&mut self) {
        let model = &self.mechanism.model;
        self.playback.dofs(model).for_each(|id| _ = self.snapshot.set.remove(&model.dofs[id].name));
    }

    /// The pose as it is now.
    pub(super) fn take_snapshot(&self) -> Snapshot {
        if let Some(awaited) = &self.awaited {
            return awaited.clone();
        }
        let model = self.model();
        let named = |(id, value): (DofId, f64)| (model.dofs[id].name.clone(), value);
        let has_moved = |&id: &DofId| model.dofs[id].speed.is_some() || model.dofs[id].is_free();
        Snapshot {
            moved: model.dofs_in_order().filter(has_moved).map(|id| self.entry(id)).collect(),
            stood: model
                .dofs_in_order()
                .filter(|_| !model.loops.is_empty())
                .map(|id| named((id, self.state.value(id))))
                .collect(),
            approach: resume::approach(&self.mechanism, &self.state).into_iter().map(named).collect(),
            time: self.is_paused.then_some(self.playback.time),
            trials: self.trials.wanted().to_vec(),
            ..self.snapshot.clone()
        }
    }

    /// Restores a snapshot, as far as the model's limits and loops allow.
    pub(super) fn restore(&mut self, mut snapshot: Snapshot, prefer: Prefer) {
        let mechanism = self.mechanism.clone();
        let (model, start) = (&mechanism.model, mechanism.start());
        let find = |name: &str| model.directory().named_dof(name);
        let is_current = |name: &String, value: &mut JointValue| {
            find(name).is_none_or(|id| (model.dofs[id].quantity, model.dofs[id].first_value()) == value.written)
        };
        let remembered = snapshot.moved.len();
        snapshot.set.retain(is_current);
        snapshot.moved.retain(is_current);

        let pose = snapshot.pose.as_ref().and_then(|name| model.pose(name).ok()).unwrap_or_default();
        let mut setting = pose.clone();
        self.playback.time = snapshot.time.filter(|_| !self.is_live()).unwrap_or(self.playback.time);
        self.stay_within_recording();
        self.state = start.clone();
        self.state.shading = setting.shading;
        self.playback.aim(&mechanism, &mut self.state, &mut setting.values);
        let kept =
            snapshot.set.iter().map(|entry| (true, entry)).chain(snapshot.moved.iter().map(|entry| (false, entry)));
        for (was_set, (name, value)) in kept {
            let Some(id) = find(name).filter(|&id| self.is_direct(id)) else { continue };
            if was_set
                || (model.dofs[id].speed.is_some()
                    && !self.playback.sets(model, id)
                    && self.playback.recording().is_none())
            {
                setting.values.insert(id, model.dofs[id].range.clamp(value.value));
                self.state.returning[id] = value.is_returning;
            }
        }

        // An edited `Start` may ask for another assembly.
        if snapshot.moved.len() != remembered {
            snapshot.stood.clear();
        }
        let target = |id: DofId| (id, setting.values.get(&id).copied().unwrap_or(start.value(id)));
        let targets: Vec<_> = model.dofs_in_order().filter(|&id| self.is_direct(id)).map(target).collect();
        let moved = self.assemble(&targets, &snapshot, prefer);
        self.has_stopped(moved);
        mechanism.pick_up(&mut self.state, &pose, &self.playback);
        self.is_paused |= snapshot.set.keys().filter_map(|name| find(name)).any(|id| self.playback.sets(model, id));
        self.trails.clear();
        self.snapshot = snapshot;
    }

    /// Brings the driven joints to their targets, by the first route that does not jam. If all do, it stops where the
    /// route from the start does.
    fn assemble(&mut self, targets: &[(DofId, f64)], snapshot: &Snapshot, prefer: Prefer) -> Result<(), Stop> {
        let mechanism = &self.mechanism;
        let by_id = |named: &[(String, f64)]| -> Vec<_> {
            let find = |name| mechanism.model.directory().named_dof(name);
            named.iter().filter_map(|(name, value)| Some((find(name)?, *value))).collect()
        };
        let travel = |mut state: State| (mechanism.travel(&mut state, targets), state);
        let arrive = |from: Option<State>| from.map(travel).filter(|(moved, _)| moved.is_ok());
        let as_it_stood = || {
            let stood = Some(by_id(&snapshot.stood)).filter(|stood| !stood.is_empty())?;
            arrive(resume::closed_at(mechanism, &stood, &by_id(&snapshot.approach)))
        };
        let from_start = || match travel(resume::start_toward(mechanism, targets)) {
            arrived @ (Ok(()), _) => arrived,
            // The user or the motion may have gone round what is in the way.
            jammed => {
                as_it_stood().or_else(|| arrive(resume::along_motion(mechanism, &self.playback))).unwrap_or(jammed)
            }
        };
        // Only the recording itself can take the model past its limits, and move its root.
        let recorded = self
            .playback
            .recording()
            .map(|_| resume::along_motion(mechanism, &self.playback).unwrap_or(self.state.clone()));
        let remembered = || (prefer == Prefer::AsItStood).then(as_it_stood).flatten();
        let (moved, mut state) = recorded.map(travel).or_else(remembered).unwrap_or_else(from_start);
        (state.shading, state.returning) = (self.state.shading, std::mem::take(&mut self.state.returning));
        self.state = state;
        moved
    }
}

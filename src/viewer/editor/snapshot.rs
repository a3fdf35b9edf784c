//! A snapshot of the pose, for reload, undo and reset. It goes by joints' names, since a reload renumbers them.

use super::{PoseEditor, assembly};
use crate::kinematics::{State, Stop};
use crate::model::{Drive, JointKind, ObjectId, Param};
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq)]
pub struct Snapshot {
    /// The `[POSE]` that the values are laid over.
    pub pose: Option<String>,
    /// By name: the joints that the user has set, whether or not the model has them now.
    set: BTreeMap<String, Value>,
    /// The joints that a `Speed` or a loop moves.
    moved: BTreeMap<String, Value>,
    /// If there are loops, where every joint stood.
    stood: Vec<(String, f64)>,
    /// For loops on a dead centre, their joints' values just before it, which tell which way they go on.
    approach: Vec<(String, f64)>,
    /// Where the clock stands, if it is paused.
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
struct Value {
    value: f64,
    is_returning: bool,
    /// The joint's `Type` and `Start` at the time. Once either is edited, this value no longer counts.
    written: (JointKind, Option<f64>),
}

impl Snapshot {
    pub fn of_pose(pose: Option<String>) -> Self {
        Self { pose, ..Self::default() }
    }
}

impl PoseEditor {
    fn entry(&self, id: ObjectId) -> (String, Value) {
        let joint = self.model().joint(id);
        (
            joint.name.clone(),
            Value {
                value: self.state.values[id],
                is_returning: self.state.returning[id],
                written: (joint.kind, joint.first_value()),
            },
        )
    }

    /// Remembers that the user has set a joint.
    pub(super) fn note(&mut self, id: ObjectId) {
        let (name, value) = self.entry(id);
        self.snapshot.set.insert(name, value);
    }

    /// Hands the motion's joints back to it, by forgetting the values that the user gave them.
    pub(super) fn yield_to_motion(&mut self) {
        let model = &self.mechanism.model;
        self.playback.named(model).values.keys().for_each(|&id| _ = self.snapshot.set.remove(&model.joint(id).name));
    }

    /// The pose as it is now.
    pub(super) fn take_snapshot(&self) -> Snapshot {
        if let Some(awaited) = &self.awaited {
            return awaited.clone();
        }
        let model = self.model();
        let named = |(id, value): (ObjectId, f64)| (model.joint(id).name.clone(), value);
        let has_moved = |&id: &ObjectId| model.joint(id).speed.is_some() || matches!(model.drives[id], Drive::Loop(_));
        Snapshot {
            moved: model.movable().filter(has_moved).map(|id| self.entry(id)).collect(),
            stood: model
                .movable()
                .filter(|_| !model.loops.is_empty())
                .map(|id| named((id, self.state.values[id])))
                .collect(),
            approach: self.mechanism.approach(&self.state).into_iter().map(named).collect(),
            time: self.is_paused.then_some(self.playback.time),
            trials: self.trials.wanted().to_vec(),
            ..self.snapshot.clone()
        }
    }

    /// Restores a snapshot, as far as the model's limits and loops allow.
    pub(super) fn restore(&mut self, mut snapshot: Snapshot, prefer: Prefer) {
        let mechanism = self.mechanism.clone();
        let (model, start) = (&mechanism.model, mechanism.start());
        let find = |name: &str| model.directory().moving_joint(name);
        let is_current = |name: &String, value: &mut Value| {
            find(name).is_none_or(|id| (model.joint(id).kind, model.joint(id).first_value()) == value.written)
        };
        let remembered = snapshot.moved.len();
        snapshot.set.retain(is_current);
        snapshot.moved.retain(is_current);

        let mut setting = snapshot.pose.as_ref().and_then(|name| model.pose(name).ok()).unwrap_or_default();
        self.playback.time = snapshot.time.unwrap_or(self.playback.time);
        self.state = start.clone();
        self.state.shading = setting.shading;
        self.playback.aim(&mechanism, &mut self.state, &mut setting.values);
        let in_motion = self.playback.named(model).values;
        let kept =
            snapshot.set.iter().map(|entry| (true, entry)).chain(snapshot.moved.iter().map(|entry| (false, entry)));
        for (was_set, (name, value)) in kept {
            let Some(id) = find(name).filter(|&id| self.is_direct(id)) else { continue };
            if was_set || (model.joint(id).speed.is_some() && !in_motion.contains_key(&id)) {
                setting.values.insert(id, model.ranges[id].clamp(value.value));
                self.state.returning[id] = value.is_returning;
            }
        }

        // An edited `Start` may ask for another assembly.
        if snapshot.moved.len() != remembered {
            snapshot.stood.clear();
        }
        let target = |id: ObjectId| (id, *setting.values.get(&id).unwrap_or(&start.values[id]));
        let targets: Vec<_> = model.movable().filter(|&id| self.is_direct(id)).map(target).collect();
        let moved = self.assemble(&targets, &snapshot, prefer);
        self.has_stopped(moved);
        self.is_paused |= snapshot.set.keys().filter_map(|name| find(name)).any(|id| in_motion.contains_key(&id));
        self.trails.clear();
        self.snapshot = snapshot;
    }

    /// Brings the driven joints to their targets, by the first route that does not jam. If all do, it stops where the
    /// route from the start does.
    fn assemble(&mut self, targets: &[(ObjectId, f64)], snapshot: &Snapshot, prefer: Prefer) -> Result<(), Stop> {
        let mechanism = &self.mechanism;
        let by_id = |named: &[(String, f64)]| -> Vec<_> {
            let find = |name| mechanism.model.directory().moving_joint(name);
            named.iter().filter_map(|(name, value)| Some((find(name)?, *value))).collect()
        };
        let travel = |mut state: State| (mechanism.travel(&mut state, targets), state);
        let arrive = |from: Option<State>| from.map(travel).filter(|(moved, _)| moved.is_ok());
        let as_it_stood = || {
            let stood = Some(by_id(&snapshot.stood)).filter(|stood| !stood.is_empty())?;
            arrive(assembly::closed_at(mechanism, &stood, &by_id(&snapshot.approach)))
        };
        let from_start = || match travel(assembly::start_toward(mechanism, targets)) {
            arrived @ (Ok(()), _) => arrived,
            // The user or the motion may have gone round what is in the way.
            jammed => {
                as_it_stood().or_else(|| arrive(assembly::along_motion(mechanism, &self.playback))).unwrap_or(jammed)
            }
        };
        let (moved, mut state) = (prefer == Prefer::AsItStood).then(as_it_stood).flatten().unwrap_or_else(from_start);
        (state.shading, state.returning) = (self.state.shading, std::mem::take(&mut self.state.returning));
        self.state = state;
        moved
    }
}

//! A pose by names, so that it outlives the model that it was made on. Reload, undo and reset all go through it.

use super::Rig;
use crate::model::{Drive, JointKind, ObjectId};
use std::collections::BTreeMap;

#[derive(Clone, Default, PartialEq)]
pub struct Memory {
    /// The `[POSE]` that the values are laid over.
    pub pose: Option<String>,
    /// By name: the joints that the user has set, whether or not the model has them now.
    set: BTreeMap<String, Value>,
    /// The joints that have run on by themselves, or been solved.
    moved: BTreeMap<String, Value>,
    /// If there are loops, where every joint stood.
    stood: Vec<(String, f64)>,
    /// How any loop that rests on a dead centre came to it.
    approach: Vec<(String, f64)>,
    /// Where the clock stands, if it is paused.
    time: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
struct Value {
    value: f64,
    is_returning: bool,
    /// The joint's `Type` and `Start` at the time. Once either is edited, this value no longer counts.
    written: (JointKind, Option<f64>),
}

impl Memory {
    pub fn of_pose(pose: Option<String>) -> Self {
        Self { pose, ..Self::default() }
    }
}

impl Rig {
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
        self.memory.set.insert(name, value);
    }

    /// Forgets what the user set of the joints that the motion sets.
    pub(super) fn yield_to_motion(&mut self) {
        let model = &self.mechanism.model;
        self.playback.named(model).values.keys().for_each(|&id| _ = self.memory.set.remove(&model.joint(id).name));
    }

    /// The pose as it is now.
    pub(super) fn recall(&self) -> Memory {
        let model = self.model();
        let named = |(id, value): (ObjectId, f64)| (model.joint(id).name.clone(), value);
        let has_moved = |&id: &ObjectId| model.joint(id).speed.is_some() || matches!(model.drives[id], Drive::Loop(_));
        Memory {
            moved: model.movable().filter(has_moved).map(|id| self.entry(id)).collect(),
            stood: model
                .movable()
                .filter(|_| !model.loops.is_empty())
                .map(|id| named((id, self.state.values[id])))
                .collect(),
            approach: self.mechanism.approach(&self.state).into_iter().map(named).collect(),
            time: self.is_paused.then_some(self.playback.time),
            ..self.memory.clone()
        }
    }

    /// Poses the model as near to a memory as it goes.
    pub(super) fn restore(&mut self, mut memory: Memory) {
        let mechanism = self.mechanism.clone();
        let (model, start) = (&mechanism.model, mechanism.start());
        let find = |name: &str| model.directory().moving_joint(name);
        let is_current = |name: &String, value: &mut Value| {
            find(name).is_none_or(|id| (model.joint(id).kind, model.joint(id).first_value()) == value.written)
        };
        let remembered = memory.moved.len();
        memory.set.retain(is_current);
        memory.moved.retain(is_current);

        let poses = model.pose_names();
        let mut setting = model.overlay(memory.pose.as_ref().and_then(|name| poses.get(name)));
        self.playback.time = memory.time.unwrap_or(self.playback.time);
        self.state = start.clone();
        self.state.shading = setting.shading;
        self.playback.aim(&mechanism, &mut self.state, 0.0, &mut setting.values);
        let in_motion = self.playback.named(model).values;
        let kept = memory.set.iter().map(|entry| (true, entry)).chain(memory.moved.iter().map(|entry| (false, entry)));
        for (was_set, (name, value)) in kept {
            let Some(id) = find(name).filter(|&id| self.is_direct(id)) else { continue };
            if was_set || (model.joint(id).speed.is_some() && !in_motion.contains_key(&id)) {
                setting.values.insert(id, model.ranges[id].clamp(value.value));
                self.state.returning[id] = value.is_returning;
            }
        }

        // Loops are closed again where they stood, unless an edited `Start` asks for another assembly.
        let is_away = setting.values.iter().any(|(&id, &value)| value != start.values[id]);
        if is_away && !memory.stood.is_empty() && memory.moved.len() == remembered {
            let by_id = |named: &[(String, f64)]| {
                named.iter().filter_map(|(name, value)| Some((find(name)?, *value))).collect::<Vec<_>>()
            };
            let mut stood = start.values.clone();
            by_id(&memory.stood).into_iter().for_each(|(id, value)| stood[id] = model.ranges[id].clamp(value));
            mechanism.settle(&mut self.state, stood, &by_id(&memory.approach));
        }
        let target = |id: ObjectId| (id, *setting.values.get(&id).unwrap_or(&start.values[id]));
        let targets: Vec<_> = model.movable().filter(|&id| self.is_direct(id)).map(target).collect();
        let moved = mechanism.travel(&mut self.state, &targets);
        self.has_stopped(moved);
        self.is_paused |= memory.set.keys().filter_map(|name| find(name)).any(|id| in_motion.contains_key(&id));
        self.trails.clear();
        self.memory = memory;
    }
}

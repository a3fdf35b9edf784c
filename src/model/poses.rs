//! Named poses. Those of an included model stay with it and are mapped only when asked for, since a file of many poses
//! may be included many times.

use super::{Directory, Draft, JointKind, Model, Names, ObjectId};
use crate::diagnostic::{Checked, Diagnostic, Place};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone)]
pub struct Pose {
    pub name: String,
    /// Joints, their values, and where each is written. In a built model they are all driven directly.
    pub values: Vec<(ObjectId, f64, Place)>,
    pub shading: Option<f64>,
    /// Whether it is a copy of an included model's, made for a motion.
    pub included: bool,
}

impl Pose {
    /// The first pose of every model, in which each joint is at its `Start`.
    pub fn start() -> Self {
        Self { name: "start".into(), values: Vec::new(), shading: None, included: false }
    }
}

/// Joint values and shading, as some poses give them.
#[derive(Clone, Default)]
pub struct Setting {
    pub values: BTreeMap<ObjectId, f64>,
    pub shading: Option<f64>,
}

impl Setting {
    /// Poses laid over one another.
    pub fn of<'a>(poses: impl IntoIterator<Item = &'a Pose>) -> Self {
        let mut setting = Self::default();
        for pose in poses {
            setting.values.extend(pose.values.iter().map(|&(id, value, _)| (id, value)));
            setting.shading = pose.shading.or(setting.shading);
        }
        setting
    }
}

/// An included model that has poses.
#[derive(Clone)]
pub struct Include {
    pub host: ObjectId,
    /// The id here of its first object.
    pub first: ObjectId,
    /// The change in every length.
    pub factor: f64,
    pub model: Arc<Model>,
}

impl Include {
    /// Its pose of this name, on the joints as they are numbered here.
    fn pose(&self, name: &str) -> Option<Pose> {
        let mut pose = self.model.unchecked_pose(name).filter(|pose| !pose.values.is_empty())?;
        for (id, value, _) in &mut pose.values {
            *value *= if self.model.joint(*id).kind == JointKind::Slide { self.factor } else { 1.0 };
            *id += self.first;
        }
        Some(Pose { included: true, ..pose })
    }

    fn pose_names(&self) -> Box<dyn Iterator<Item = String> + '_> {
        let own = self.model.poses.iter().filter(|pose| !pose.included && !pose.values.is_empty());
        Box::new(own.map(|pose| pose.name.clone()).chain(self.model.included_pose_names()))
    }
}

impl Draft {
    /// The pose of an included model that `host.pose` names.
    pub fn included_pose(&self, directory: &Directory, name: &str) -> Option<Pose> {
        name.match_indices('.').find_map(|(dot, _)| {
            let host = directory.named_object(&name[..dot])?;
            let include = &self.includes[self.includes.binary_search_by_key(&host, |include| include.host).ok()?];
            let pose = include.pose(&name[dot + 1..])?;
            Some(Pose { name: format!("{}.{}", self.objects[host].name, pose.name), ..pose })
        })
    }

    /// The fault of a name that no pose has.
    pub fn unknown_pose(&self, name: &str) -> Diagnostic {
        const MOST_COMPARED: usize = 10_000;
        let own = self.poses.iter().filter(|pose| !pose.included).map(|pose| pose.name.clone());
        let known: Vec<_> = own.chain(self.all_included_pose_names().take(MOST_COMPARED)).collect();
        Diagnostic::error(format!("there is no pose `{name}`")).once().suggest(name, known.iter().map(String::as_str))
    }

    fn all_included_pose_names(&self) -> impl Iterator<Item = String> {
        self.includes
            .iter()
            .flat_map(|include| include.pose_names().map(|name| format!("{}.{name}", self.objects[include.host].name)))
    }
}

impl Model {
    /// Whether it has any besides `start`.
    pub fn has_poses(&self) -> bool {
        self.poses.len() > 1 || !self.includes.is_empty()
    }

    /// `start`, the file's own, and then those of included models.
    pub fn pose_names(&self) -> impl Iterator<Item = String> {
        let own = self.poses.iter().filter(|pose| !pose.included).map(|pose| pose.name.clone());
        own.chain(self.included_pose_names())
    }

    /// What a pose sets.
    pub fn pose(&self, name: &str) -> Checked<Setting> {
        let mut pose = self.unchecked_pose(name).ok_or_else(|| self.unknown_pose(name))?;
        self.adopt(&mut pose);
        Ok(Setting::of([&pose]))
    }

    /// Puts an included pose's values on the joints that hold them here. This model may have taken a joint over, or
    /// limited it, which stops the pose only if it is taken.
    pub(super) fn adopt(&self, pose: &mut Pose) {
        pose.values.retain_mut(|(id, value, _)| {
            let line = self.is_drivable(*id).then(|| self.driver(*id).ok()).flatten();
            line.map(|line| (*id, *value) = (line.variable, line.solve(*value))).is_some()
        });
    }

    fn unchecked_pose(&self, name: &str) -> Option<Pose> {
        let own = self.own_pose(name).map(|index| self.poses[index].clone());
        own.or_else(|| self.included_pose(self.directory(), name))
    }

    fn own_pose(&self, name: &str) -> Option<usize> {
        let own = || self.poses.iter().take_while(|pose| !pose.included).map(|pose| pose.name.as_str());
        self.own_poses.get_or_init(|| Names::of(own())).get(name)
    }

    /// A pose of this file replaces an included one of the same name.
    fn included_pose_names(&self) -> impl Iterator<Item = String> {
        self.all_included_pose_names().filter(|name| self.own_pose(name).is_none())
    }
}

//! Named poses. Those of an included model stay with it and are mapped only when asked for, since a file of many poses
//! may be included many times.

use super::Model;
use super::dof::Drive;
use super::ids::{DofId, ObjectId};
use super::names::{Directory, Names};
use crate::diagnostic::{Checked, Diagnostic, Location};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub enum DraftPose {
    Written {
        name: String,
        /// Each with where it is written.
        values: Vec<(DofId, f64, Location)>,
        holds: BTreeMap<ObjectId, Hold>,
        shading: Option<f64>,
    },
    /// A copy of an included model's, made for a motion.
    Included(Pose),
}

impl DraftPose {
    /// The name of every model's first pose, in which each joint is at its `Start`.
    pub const START: &str = "start";

    pub fn start() -> Self {
        Self::Written { name: Self::START.into(), values: Vec::new(), holds: BTreeMap::new(), shading: None }
    }
}

#[derive(Clone)]
pub struct Pose {
    pub name: String,
    pub setting: Setting,
    pub included: bool,
}

/// Values for directly driven degrees of freedom, what holds each object that is picked up, and the shading.
#[derive(Clone, Default)]
pub struct Setting {
    pub values: BTreeMap<DofId, f64>,
    pub holds: BTreeMap<ObjectId, Hold>,
    pub shading: Option<f64>,
}

impl Setting {
    fn moves_something(&self) -> bool {
        !(self.values.is_empty() && self.holds.is_empty())
    }
}

#[derive(Clone)]
pub struct Hold {
    pub holder: ObjectId,
    pub location: Location,
}

/// The included models that have poses, in the order of their hosts.
#[derive(Default)]
pub struct Includes(Vec<Include>);

struct Include {
    host: ObjectId,
    /// The prefix for its names.
    prefix: String,
    /// How many objects, and how many degrees of freedom, come before its own.
    firsts: [usize; 2],
    /// The scale factor for lengths.
    factor: f64,
    model: Arc<Model>,
}

impl Includes {
    pub(super) fn add(&mut self, host: ObjectId, prefix: String, firsts: [usize; 2], factor: f64, model: &Arc<Model>) {
        if model.poses.iter().any(|pose| pose.setting.moves_something()) || !model.includes.0.is_empty() {
            self.0.push(Include { host, prefix, firsts, factor, model: model.clone() });
        }
    }

    /// The pose that `host.pose` names, with the degrees of freedom numbered as in the including model.
    pub fn pose(&self, directory: &Directory, name: &str) -> Option<Pose> {
        name.match_indices('.').find_map(|(dot, _)| {
            let host = directory.named_object(&name[..dot])?;
            let Include { prefix, firsts: [first_object, first_dof], factor, model, .. } =
                &self.0[self.0.binary_search_by_key(&host, |include| include.host).ok()?];
            let mut pose = model.find_pose(&name[dot + 1..]).filter(|pose| pose.setting.moves_something())?;
            let map = |(id, value): (DofId, f64)| {
                (id.shifted(*first_dof), value * model.dofs[id].quantity.choose(1.0, *factor))
            };
            pose.setting.values = pose.setting.values.into_iter().map(map).collect();
            let map = |(id, hold): (ObjectId, Hold)| {
                (id.shifted(*first_object), Hold { holder: hold.holder.shifted(*first_object), ..hold })
            };
            pose.setting.holds = pose.setting.holds.into_iter().map(map).collect();
            Some(Pose { name: format!("{prefix}{}", pose.name), included: true, ..pose })
        })
    }

    fn pose_names(&self) -> Box<dyn Iterator<Item = String> + '_> {
        Box::new(self.0.iter().flat_map(|Include { prefix, model, .. }| {
            let own = model.own_poses().filter(|pose| pose.setting.moves_something()).map(|pose| pose.name.clone());
            own.chain(model.included_pose_names()).map(move |name| format!("{prefix}{name}"))
        }))
    }

    /// The error for a name that is neither an included pose nor one of the file's `own`.
    pub fn unknown_pose<'a>(&self, name: &str, own: impl Iterator<Item = &'a str>) -> Diagnostic {
        const MOST_COMPARED: usize = 10_000;
        let known: Vec<_> = own.map(String::from).chain(self.pose_names().take(MOST_COMPARED)).collect();
        Diagnostic::error(format!("there is no pose `{name}`")).once().suggest(name, known.iter().map(String::as_str))
    }
}

impl Model {
    /// Whether it has any besides `start`.
    pub fn has_poses(&self) -> bool {
        self.poses.len() > 1 || !self.includes.0.is_empty()
    }

    /// `start`, the file's own, and then those of included models.
    pub fn pose_names(&self) -> impl Iterator<Item = String> {
        self.own_poses().map(|pose| pose.name.clone()).chain(self.included_pose_names())
    }

    /// What a pose sets.
    pub fn pose(&self, name: &str) -> Checked<Setting> {
        let unknown = || self.includes.unknown_pose(name, self.own_poses().map(|pose| pose.name.as_str()));
        self.find_pose(name).map(|pose| self.adopt(pose).setting).ok_or_else(unknown)
    }

    /// The poses that a motion names by these indices, laid over one another.
    pub fn overlay(&self, poses: impl IntoIterator<Item = usize>) -> Setting {
        let mut all = Setting::default();
        for Setting { values, holds, shading } in poses.into_iter().map(|pose| &self.poses[pose].setting) {
            all.values.extend(values);
            all.holds.extend(holds.clone());
            all.shading = shading.or(all.shading);
        }
        all
    }

    /// Everything that a motion sets at any time. A ball turns as a whole, so that takes in its other angles.
    pub fn set_by(&self, motion: usize) -> &Setting {
        let poses = || self.motions[motion].keys.iter().flat_map(|key| key.poses.iter().copied());
        self.lookups.set_by[motion].get_or_init(|| {
            let mut all = self.overlay(poses().collect::<BTreeSet<_>>());
            let balls = all.values.keys().filter_map(|&id| self.ball_of(id)).flatten();
            let is_idle = |&id: &DofId| {
                self.dofs[id].drive == Drive::Direct && self.dofs[id].speed.is_none_or(|speed| speed == 0.0)
            };
            Vec::from_iter(balls.filter(is_idle)).into_iter().for_each(|id| _ = all.values.entry(id).or_default());
            all
        })
    }

    /// The three angles of the ball that this is one of.
    pub fn ball_of(&self, id: DofId) -> Option<[DofId; 3]> {
        self.joints[self.dofs[id].joint].ball_angles().filter(|angles| angles.contains(&id))
    }

    /// Moves an included pose's values to the degrees of freedom that hold them here, and drops those that this model
    /// has taken over. A value past a new limit is kept, and only matters if the pose is used.
    pub(super) fn adopt(&self, mut pose: Pose) -> Pose {
        let drivable = pose.setting.values.into_iter().filter(|&(id, _)| self.dofs[id].is_drivable());
        let driven = |(id, value)| self.driver(id).ok().map(|line| (line.variable, line.solve(value)));
        pose.setting.values = drivable.filter_map(driven).collect();
        pose
    }

    fn find_pose(&self, name: &str) -> Option<Pose> {
        let own = self.own_pose(name).map(|index| self.poses[index].clone());
        own.or_else(|| self.includes.pose(self.directory(), name))
    }

    fn own_poses(&self) -> impl Iterator<Item = &Pose> {
        self.poses.iter().take_while(|pose| !pose.included)
    }

    fn own_pose(&self, name: &str) -> Option<usize> {
        self.lookups.own_poses.get_or_init(|| Names::of(self.own_poses().map(|pose| pose.name.as_str()))).get(name)
    }

    /// A pose of this file replaces an included one of the same name.
    fn included_pose_names(&self) -> impl Iterator<Item = String> {
        self.includes.pose_names().filter(|name| self.own_pose(name).is_none())
    }
}

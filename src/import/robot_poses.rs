//! The poses of a robot's file, which may set any joint to any value.

use super::fresh_names::FreshNames;
use crate::diagnostic::Location;
use crate::model::{DofId, Draft, DraftPose};
use foldhash::HashSet;

pub struct RobotPoses {
    undriven: HashSet<DofId>,
    names: FreshNames,
}

impl RobotPoses {
    /// The draft must have its couplings and loops.
    pub fn new(draft: &Draft) -> Self {
        let free = draft.loops.iter().flat_map(|closed| &closed.free).map(|&(id, _)| id);
        let undriven = free.chain(draft.couplings.iter().map(|coupling| coupling.follower)).collect();
        Self { undriven, names: FreshNames::besides([DraftPose::START]) }
    }

    /// Adds a pose of the joints that can be driven, brought within their limits.
    pub fn add(&mut self, draft: &mut Draft, name: &str, values: Vec<(DofId, f64)>, location: &Location) {
        let driven = values.into_iter().filter(|(id, _)| !self.undriven.contains(id));
        let values = driven.map(|(id, value)| (id, draft.dofs[id].limits.clamp(value), location.clone())).collect();
        let name = self.names.after(name);
        draft.poses.push(DraftPose::Written { name, values, holds: Default::default(), shading: None });
    }
}

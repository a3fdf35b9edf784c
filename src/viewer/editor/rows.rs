//! The joints in the panel's order.

use crate::model::{DofId, Model, PerDof};

pub struct JointRows {
    /// Every degree of freedom, parents first, with how many moving objects carry it.
    pub all: Vec<(DofId, usize)>,
    /// Those that the user may move.
    pub drivable: Vec<DofId>,
    /// How many characters the longest of their names has.
    pub longest_name: usize,
}

impl JointRows {
    pub fn new(model: &Model) -> Self {
        let mut depths = PerDof::from(vec![0; model.dofs.len()]);
        for id in model.dofs_in_order() {
            let above = model.mover_of(model.objects[model.dofs[id].object].parent);
            depths[id] = above.map_or(0, |above| depths[above] + 1);
        }
        Self {
            all: model.dofs_in_order().map(|id| (id, depths[id])).collect(),
            drivable: model.dofs_in_order().filter(|&id| model.dofs[id].is_drivable()).collect(),
            longest_name: model.dofs.keys().map(|id| model.label(id).chars().count()).max().unwrap_or(0),
        }
    }
}

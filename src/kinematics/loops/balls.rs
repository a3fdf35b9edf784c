//! Finds the balls that a system frees whole: which of them it moves as rotations, and which can spin idly.

use crate::kinematics::idle_spin::IdleSpin;
use crate::kinematics::jacobian::Equations;
use crate::model::{DofId, Model, Range};

/// The first `free` columns are free. With a `tolerance` in spans, idle spins get their rows too.
pub fn free(model: &Model, equations: &mut Equations, free: usize, tolerance: Option<f64>) {
    let dofs = &equations.dofs[..free];
    let column_of = |id: DofId| dofs.iter().position(|&own| own == id);
    let whole = |&id: &DofId| {
        let [x, y, z] = model.ball_of(id).filter(|angles| angles[0] == id)?.map(column_of);
        Some([x?, y?, z?])
    };
    let balls: Vec<_> = dofs.iter().filter_map(whole).collect();
    if balls.is_empty() {
        return;
    }
    // Limits are on the angles, so a ball that they keep clear of gimbal lock is best moved by those.
    let may_lock = |angles: &&[usize; 3]| {
        let range = model.dofs[dofs[angles[1]]].range;
        range.low <= -90.0 || range.high >= 90.0
    };
    equations.rotations.0 = balls.iter().filter(may_lock).copied().collect();
    let Some(tolerance) = tolerance else { return };
    let mut random = fastrand::Rng::with_seed(1);
    let values: Vec<_> = equations.units.iter().map(|unit| unit * (0.2 + random.f64())).collect();
    let spin = |&angles: &[usize; 3]| {
        let id = model.dofs[dofs[angles[0]]].joint;
        let joint = &model.joints[id];
        let floats = joint.dofs().len() > 3 && joint.dofs().all(|id| column_of(id).is_some());
        let mut spin =
            IdleSpin::find(equations.posed(model, &values), angles, floats, &balls, tolerance * equations.span)?;
        spin.limited = angles.iter().any(|&column| model.dofs[dofs[column]].range != Range::ALL).then_some(id);
        Some(spin)
    };
    equations.idle_spins = balls.iter().filter_map(spin).collect();
}

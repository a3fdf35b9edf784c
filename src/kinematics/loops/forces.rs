//! The forces in a system's loops: the Lagrange multipliers `λ` for which `Q + J_qᵀ·λ = 0` at its free joints.

use super::descend::nudge;
use super::newton::least_pivot;
use super::system::System;
use crate::geometry::Vector;
use crate::kinematics::constraint::{Tie, Walk};
use crate::model::{Frames, Model};
use nalgebra::{DMatrix, DVector};

/// A pin moves along a direction by less than this only if its mechanism is flat, or flat but for rounding.
const FLAT: f64 = 1e-4;

/// For each of a system's loops, the force in the world with which it holds its `Pin` back.
pub struct LoopForces {
    pub least: Vec<Vector>,
    /// Where loops repeat one another: forces of about 1 that they could carry besides, with no load at all.
    pub redundant: Option<Vec<Vector>>,
    /// For each loop that has just one row, the direction of a force that pulls.
    pub pulls: Vec<Option<Vector>>,
}

/// `work` is what the free joints must supply for a step of 1 in each. `is_loaded` says whether any load lies along a
/// direction on the objects of the loop with some index. There is no answer on a dead centre.
pub fn loop_forces(
    model: &Model,
    system: &System,
    (values, frames): (&[f64], &Frames),
    work: &[f64],
    is_loaded: impl Fn(usize, Vector) -> bool,
) -> Option<LoopForces> {
    let (equations, jacobian) = (&system.equations, system.linearize(model, values).jacobian);
    let mut columns: Vec<_> = jacobian.columns(0, work.len()).column_iter().map(|column| column.into_owned()).collect();
    let (mut walk, mut turns, mut pulls) = (Walk::default(), Vec::new(), Vec::new());
    for (constraint, &index) in equations.constraints.iter().zip(&system.goal.loops) {
        constraint.walk(model, |column| values[column], &equations.rotations, &mut walk);
        let last = frames.of(model.loops[index].ends[1].object).rotation;
        let to_world = last * walk.last.rotation.inverse();
        pulls.push(constraint.along(&walk).map(|(_, direction)| to_world * direction));
        turns.push(to_world);
        if !matches!(constraint.tie, Tie::Pin) {
            continue;
        }
        // The pin of a flat mechanism carries nothing square to its plane, unless a load lies that way.
        let rows = jacobian.fixed_rows::<3>(constraint.rows.start);
        let modes = (rows * rows.transpose()).symmetric_eigen();
        for (way, _) in
            modes.eigenvectors.column_iter().zip(&modes.eigenvalues).filter(|(_, square)| **square < FLAT * FLAT)
        {
            if !is_loaded(index, to_world * Vector::from(way)) {
                let mut column = DVector::zeros(jacobian.nrows());
                column.fixed_rows_mut::<3>(constraint.rows.start).copy_from(&way);
                columns.push(column);
            }
        }
    }
    let matrix = DMatrix::from_fn(jacobian.nrows(), columns.len(), |row, column| columns[column][row]);
    let factor = matrix.tr_mul(&matrix).cholesky().filter(|factor| least_pivot(factor) > system.dead_pivot())?;
    let wanted = DVector::from_fn(columns.len(), |column, _| -work.get(column).unwrap_or(&0.0));
    let in_world = |multipliers: DVector<f64>| {
        let loops = equations.constraints.iter().zip(&turns).zip(&pulls);
        Vec::from_iter(loops.map(|((constraint, to_world), pull)| match pull {
            Some(direction) => direction * multipliers[constraint.rows.start],
            None => to_world * Vector::from(multipliers.fixed_rows::<3>(constraint.rows.start)),
        }))
    };
    // What the columns do not span of a random vector lies in all the directions that nothing determines.
    let random = nudge(matrix.nrows(), 0, 1.0);
    let spare = &random - &matrix * factor.solve(&matrix.tr_mul(&random));
    let least = in_world(&matrix * factor.solve(&wanted) / equations.span);
    let redundant = (matrix.nrows() > matrix.ncols()).then(|| in_world(&spare / spare.amax()));
    Some(LoopForces { least, redundant, pulls })
}

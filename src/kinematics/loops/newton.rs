//! Newton's method on the free joints, and what its Jacobian tells of a dead centre nearby.

use super::system::System;
use crate::kinematics::jacobian::Linearization;
use crate::kinematics::stop::Cause;
use crate::model::Model;
use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

/// A step that was refused, and the limit that it met, if that is why.
pub type Refusal = Option<Cause>;

/// Some values, and the linearization there.
pub struct Iterate {
    pub values: Vec<f64>,
    pub linearization: Linearization,
    /// Of `JᵀJ`, over the free joints.
    factor: Option<Cholesky<f64, Dyn>>,
    /// Whether it is clear of any dead centre.
    pub is_regular: bool,
}

impl Iterate {
    pub fn new(model: &Model, system: &System, values: Vec<f64>) -> Self {
        let linearization = system.linearize(model, &values);
        let free = linearization.jacobian.columns(0, system.free_count());
        // Without damping, a rounded loop would swing far along a dead centre to gain a hair on its gap.
        let damping = if system.is_loose() { system.tolerance / 10.0 } else { 1e-14 };
        let mut square = DMatrix::from_diagonal_element(free.ncols(), free.ncols(), damping);
        // Most of the Jacobian is zero, and Cholesky reads only the lower half.
        let mut filled = Vec::with_capacity(8);
        for row in free.row_iter() {
            filled.clear();
            for (column, &slope) in row.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
                filled.push((column, slope));
                filled.iter().for_each(|&(earlier, other)| square[(column, earlier)] += slope * other);
            }
        }
        let mut iterate = Self { values, factor: square.cholesky(), linearization, is_regular: false };
        iterate.is_regular = iterate.has_pivots_over(system.dead_pivot());
        iterate
    }

    pub fn has_pivots_over(&self, least: f64) -> bool {
        self.least_pivot() > least
    }

    /// About how far the nearest dead centre is.
    pub fn least_pivot(&self) -> f64 {
        self.factor.as_ref().map_or(0.0, least_pivot)
    }

    /// The step of the free joints that best cancels a gap.
    pub fn cancel(&self, gap: &DVector<f64>) -> Option<DVector<f64>> {
        let factor = self.factor.as_ref()?;
        let mut step = -self.linearization.jacobian.columns(0, factor.l_dirty().nrows()).tr_mul(gap);
        factor.solve_mut(&mut step);
        Some(step)
    }
}

pub fn least_pivot(factor: &Cholesky<f64, Dyn>) -> f64 {
    let lower = factor.l_dirty();
    (0..lower.nrows()).map(|at| lower[(at, at)]).fold(f64::INFINITY, f64::min)
}

/// Closes the loops from values that nearly do.
pub fn correct(model: &Model, system: &System, values: Vec<f64>) -> Result<Iterate, Refusal> {
    let iterate = newton(model, system, values);
    match system.over_limit(&iterate.values) {
        Some(id) => Err(Some(Cause::Limit(id))),
        None if system.widest_gap(&iterate.linearization).1 <= system.tolerance => Ok(iterate),
        None => Err(None),
    }
}

/// It goes on for as long as the gaps shrink quickly.
fn newton(model: &Model, system: &System, values: Vec<f64>) -> Iterate {
    let mut iterate = Iterate::new(model, system, values);
    loop {
        let gap = iterate.linearization.residual.norm();
        // On a dead centre the values are only as good as the square root of the gap.
        let enough = if iterate.has_pivots_over(0.02) { 1e-11 } else { 1e-14 };
        let step =
            (gap > system.tolerance.min(enough)).then(|| iterate.cancel(&iterate.linearization.residual)).flatten();
        let Some(step) = step else { return iterate };
        let next = Iterate::new(model, system, system.advanced(&iterate.values, &step));
        match next.linearization.residual.norm() / gap {
            ..0.7 => iterate = next,
            // What is left of a rounded loop's gap cannot be closed.
            ..1.0 if system.is_loose() => return next,
            _ => return iterate,
        }
    }
}

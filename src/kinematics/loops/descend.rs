//! Closes gaps from afar, within limits: Levenberg–Marquardt in short steps, so that it ends at a near solution.

use super::system::System;
use crate::kinematics::jacobian::Linearization;
use crate::model::{Model, Range};
use nalgebra::{DMatrix, DVector};

/// A bounded least-squares problem: the residual at some point, its Jacobian, and how far each unknown may step.
pub struct LeastSquares {
    pub residual: DVector<f64>,
    pub jacobian: DMatrix<f64>,
    pub step_bounds: Vec<Range>,
}

/// Steps from `point` until its gap is within `tolerance` or gets no smaller. Returns where it ends, and the gap.
pub fn descend<T>(
    mut point: T,
    tolerance: f64,
    problem_at: impl Fn(&T) -> LeastSquares,
    advance: impl Fn(&T, &DVector<f64>) -> T,
) -> (T, f64) {
    const LONGEST_STEP: f64 = 0.25;
    let mut problem = problem_at(&point);
    let mut damping = 1e-3;
    for _ in 0..300 {
        let gap = problem.residual.norm();
        if gap <= tolerance || damping > 1e4 || problem.step_bounds.is_empty() {
            break;
        }
        let Some(mut step) = problem.step(damping) else { break };
        // A gap of many spans can only be closed by a slide, which may as well go the whole way.
        step *= (LONGEST_STEP * gap.max(1.0) / step.amax()).min(1.0);
        step.iter_mut().zip(&problem.step_bounds).for_each(|(step, step_bounds)| *step = step_bounds.clamp(*step));
        let next = advance(&point, &step);
        let next_problem = problem_at(&next);
        let next_gap = next_problem.residual.norm();
        if next_gap < gap {
            (point, problem, damping) = (next, next_problem, (damping / 8.0).max(1e-14));
            if next_gap > gap * (1.0 - 1e-9) {
                break;
            }
        } else {
            damping *= 8.0;
        }
    }
    (point, problem.residual.norm())
}

/// Brings the free joints from a rough guess to the least gaps nearby, and returns the widest that remains.
pub fn close(model: &Model, system: &System, values: Vec<f64>) -> (Vec<f64>, f64) {
    let values = close_with(model, system, values, |_| true).0;
    let gap = system.widest_gap(&system.linearize(model, &values)).1;
    (values, gap)
}

/// The same with only the free joints that `may_move`, and the norm of all the gaps.
pub fn close_with(
    model: &Model,
    system: &System,
    values: Vec<f64>,
    may_move: impl Fn(usize) -> bool,
) -> (Vec<f64>, f64) {
    let problem_at = |values: &Vec<f64>| {
        let Linearization { residual, jacobian } = system.linearize(model, values);
        let step_bounds = |column| {
            if may_move(column) { system.step_bounds(model, values, column) } else { Range { low: 0.0, high: 0.0 } }
        };
        let jacobian = jacobian.columns(0, system.free_count()).into_owned();
        LeastSquares { residual, jacobian, step_bounds: (0..system.free_count()).map(step_bounds).collect() }
    };
    descend(values, 1e-14, problem_at, |values, step| system.advanced(values, step))
}

impl LeastSquares {
    /// The damped least-squares step, without the unknowns that are pressed against a limit.
    fn step(&self, damping: f64) -> Option<DVector<f64>> {
        let mut jacobian = self.jacobian.clone();
        for (mut column, step_bounds) in jacobian.column_iter_mut().zip(&self.step_bounds) {
            let downhill = -column.dot(&self.residual);
            if (downhill > 0.0 && step_bounds.high < 1e-12) || (downhill < 0.0 && step_bounds.low > -1e-12) {
                column.fill(0.0);
            }
        }
        let damped = |square: DMatrix<f64>| {
            let lift = damping * square.diagonal().amax().max(1.0);
            (DMatrix::from_diagonal_element(square.nrows(), square.nrows(), lift) + square).cholesky()
        };
        // The two forms give the same step; take the one with the smaller matrix.
        Some(-if jacobian.ncols() <= jacobian.nrows() {
            damped(jacobian.tr_mul(&jacobian))?.solve(&jacobian.tr_mul(&self.residual))
        } else {
            jacobian.tr_mul(&damped(&jacobian * jacobian.transpose())?.solve(&self.residual))
        })
    }
}

/// A step of up to `size` each way that differs with every `attempt`, to get off a point that has no downhill.
pub fn nudge(unknowns: usize, attempt: usize, size: f64) -> DVector<f64> {
    // Multiples of an irrational number spread evenly, and give the same result on every run.
    let scatter =
        |row: usize| ((row + 1) as f64 * 2.0_f64.sqrt() + (attempt + 1) as f64 * (row as f64 + 1.3).sqrt()).fract();
    DVector::from_fn(unknowns, |row, _| (scatter(row) * 2.0 - 1.0) * size)
}

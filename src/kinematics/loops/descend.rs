//! Closes gaps from afar, within limits: Levenberg–Marquardt in short steps, so that it ends at a near solution.

use super::system::{Gaps, System};
use crate::model::{Model, Range};
use nalgebra::{DMatrix, DVector};

/// The gaps at some point, their slopes, and how far each unknown may step from there.
pub struct Slope {
    pub residual: DVector<f64>,
    pub jacobian: DMatrix<f64>,
    pub room: Vec<Range>,
}

/// Steps from `point` until its gap is within `tolerance` or gets no smaller. Returns where it ends, and the gap.
pub fn descend<T>(
    mut point: T,
    tolerance: f64,
    slope_at: impl Fn(&T) -> Slope,
    advance: impl Fn(&T, &DVector<f64>) -> T,
) -> (T, f64) {
    const LONGEST_STEP: f64 = 0.25;
    let mut slope = slope_at(&point);
    let mut damping = 1e-3;
    for _ in 0..300 {
        let gap = slope.residual.norm();
        if gap <= tolerance || damping > 1e4 || slope.room.is_empty() {
            break;
        }
        let Some(mut step) = slope.step(damping) else { break };
        // A gap of many spans can only be closed by a slide, which may as well go the whole way.
        step *= (LONGEST_STEP * gap.max(1.0) / step.amax()).min(1.0);
        step.iter_mut().zip(&slope.room).for_each(|(step, room)| *step = room.clamp(*step));
        let next = advance(&point, &step);
        let next_slope = slope_at(&next);
        let next_gap = next_slope.residual.norm();
        if next_gap < gap {
            (point, slope, damping) = (next, next_slope, (damping / 8.0).max(1e-14));
            if next_gap > gap * (1.0 - 1e-9) {
                break;
            }
        } else {
            damping *= 8.0;
        }
    }
    (point, slope.residual.norm())
}

/// Brings the free joints from a rough guess to the least gaps nearby, and returns the widest that remains.
pub fn close(model: &Model, system: &System, values: Vec<f64>) -> (Vec<f64>, f64) {
    let values = close_with(model, system, values, |_| true).0;
    let gap = system.widest_gap(&system.gaps(model, &values)).1;
    (values, gap)
}

/// The same with only the free joints that `may_move`, and the norm of all the gaps.
pub fn close_with(
    model: &Model,
    system: &System,
    values: Vec<f64>,
    may_move: impl Fn(usize) -> bool,
) -> (Vec<f64>, f64) {
    let slope_at = |values: &Vec<f64>| {
        let Gaps { residual, jacobian } = system.gaps(model, values);
        let room =
            |joint| if may_move(joint) { system.room(model, values, joint) } else { Range { low: 0.0, high: 0.0 } };
        let jacobian = jacobian.columns(0, system.free_count()).into_owned();
        Slope { residual, jacobian, room: (0..system.free_count()).map(room).collect() }
    };
    descend(values, 1e-14, slope_at, |values, step| system.advanced(values, step))
}

impl Slope {
    /// The damped least-squares step, without the unknowns that are pressed against a limit.
    fn step(&self, damping: f64) -> Option<DVector<f64>> {
        let mut jacobian = self.jacobian.clone();
        for (mut column, room) in jacobian.column_iter_mut().zip(&self.room) {
            let downhill = -column.dot(&self.residual);
            if (downhill > 0.0 && room.high < 1e-12) || (downhill < 0.0 && room.low > -1e-12) {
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

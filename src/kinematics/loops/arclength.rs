//! Pseudo-arclength continuation, for where a loop's free joints whip round while its drivers barely move, as in a
//! four-bar that is a hair from a kite. That looks like a dead centre to a solver that steps the drivers. Here the
//! drivers' travel is one more unknown, and each step is measured along the curve of solutions.

use super::descend::nudge;
use super::newton::{Iterate, least_pivot};
use super::path::{DriverPath, LONGEST_STEP};
use crate::kinematics::stop::Cause;
use nalgebra::{DMatrix, DVector};

/// Larger pivots mean that the drivers can be stepped again.
pub const CLEAR_PIVOT: f64 = 1e-3;
const FIRST_STEP: f64 = 1e-3;
const SHORTEST_STEP: f64 = 1e-7;
const MOST_STEPS: usize = 2000;

/// A point of the curve.
struct CurvePoint {
    fraction: f64,
    values: Vec<f64>,
    /// The columns of the free joints, and last one for the drivers' travel.
    jacobian: DMatrix<f64>,
    /// Of unit length, in the same order.
    tangent: DVector<f64>,
}

impl CurvePoint {
    /// How fast the drivers advance along the curve.
    fn rate(&self) -> f64 {
        self.tangent[self.tangent.len() - 1]
    }
}

/// Follows the curve from `values`, at a `fraction` of the path, until it is clear of the near dead centre or comes
/// to `until` or a limit. It gives nothing if the dead centre is real: the curve turns back, or meets another.
pub fn pass(path: &DriverPath, fraction: f64, values: &[f64], until: f64) -> Option<(f64, Iterate, Option<Cause>)> {
    let DriverPath { model, system, length, .. } = *path;
    let iterate = |values| Iterate::new(model, system, values);
    let mut point = first_point(path, fraction, values)?;
    // On a fold, rounding alone decides which side of it the values lie on.
    if !iterate(values.to_vec()).is_regular && step(path, &point, -FIRST_STEP).is_some_and(|back| back.rate() <= 0.0) {
        return None;
    }
    let (mut longest, mut limit) = (FIRST_STEP, None);
    for _ in 0..MOST_STEPS {
        let remaining = (until - point.fraction) * length;
        if remaining.abs() <= 1e-14 * length.max(1.0) {
            return Some((until, iterate(path.driven(&point.values, until)), None));
        }
        if longest < SHORTEST_STEP {
            return limit.map(|id| (point.fraction, iterate(point.values), Some(Cause::Limit(id))));
        }
        let next = step(path, &point, (remaining / point.rate()).clamp(-longest, longest));
        limit = next.as_ref().and_then(|next| system.over_limit(&next.values));
        match next.filter(|_| limit.is_none()) {
            Some(next) if next.rate() <= 0.0 => return None,
            Some(next) => {
                (point, longest) = (next, (longest * 2.0).min(LONGEST_STEP));
                let landed = iterate(point.values.clone());
                if point.fraction < until && landed.has_pivots_over(CLEAR_PIVOT) {
                    return Some((point.fraction, landed, None));
                }
            }
            None => longest /= 2.0,
        }
    }
    None
}

/// The gaps, and the Jacobian with the drivers' column.
fn linearize(path: &DriverPath, values: &[f64]) -> (DVector<f64>, DMatrix<f64>) {
    let (linearization, free) = (path.system.linearize(path.model, values), path.system.free_count());
    let mut jacobian = linearization.jacobian.columns(0, free + 1).into_owned();
    jacobian.set_column(free, &(path.opening(&linearization, path.start, path.end) / path.length));
    (linearization.residual, jacobian)
}

/// Finds the tangent by inverse iteration, and points it the way that the drivers go.
fn first_point(path: &DriverPath, fraction: f64, values: &[f64]) -> Option<CurvePoint> {
    let jacobian = linearize(path, values).1;
    let size = jacobian.ncols();
    let factor = (jacobian.tr_mul(&jacobian) + DMatrix::from_diagonal_element(size, size, 1e-13)).cholesky()?;
    let tangent = (0..3).fold(nudge(size, 1, 1.0), |guess, _| factor.solve(&guess).normalize());
    let tangent = &tangent * tangent[size - 1].signum();
    let factor = (jacobian.tr_mul(&jacobian) + &tangent * tangent.transpose()).cholesky()?;
    let is_one_curve = least_pivot(&factor) > path.system.dead_pivot();
    is_one_curve.then(|| CurvePoint { fraction, values: values.to_vec(), jacobian, tangent })
}

/// Goes along the tangent, and then square to it back to the curve, unless that may be another curve.
fn step(path: &DriverPath, from: &CurvePoint, length: f64) -> Option<CurvePoint> {
    let (system, free) = (path.system, path.system.free_count());
    let mut change = &from.tangent * length;
    let mut gap = f64::INFINITY;
    loop {
        let fraction = from.fraction + change[free] / path.length;
        let values = path.driven(&system.advanced(&from.values, &change.rows(0, free).into_owned()), fraction);
        let (residual, jacobian) = linearize(path, &values);
        let factor = (jacobian.tr_mul(&jacobian) + &from.tangent * from.tangent.transpose()).cholesky()?;
        if residual.norm() < std::mem::replace(&mut gap, residual.norm()) * 0.7 && gap > 1e-15 {
            change -= factor.solve(&jacobian.tr_mul(&residual));
            continue;
        }
        let tangent = factor.solve(&from.tangent).normalize();
        let orientation = from.jacobian.tr_mul(&jacobian) + &from.tangent * tangent.transpose();
        let is_same_curve = gap <= system.tolerance
            && least_pivot(&factor) > system.dead_pivot()
            && (change - &from.tangent * length).norm() <= length.abs() / 8.0 + 1e-10
            && tangent.dot(&from.tangent) > 0.98
            && orientation.determinant() > 0.0;
        return is_same_curve.then_some(CurvePoint { fraction, values, jacobian, tangent });
    }
}

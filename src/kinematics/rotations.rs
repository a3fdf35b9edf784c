//! Balls that the solver moves as rotations. A step in a ball's three columns is a small turn about its own axes, not a
//! change in its three angles, so there is no gimbal lock.

use crate::geometry::{Rotation, Vector, turn};
use crate::model::ball;

/// The columns of each such ball's angles.
#[derive(Clone, Default)]
pub struct Rotations(pub Vec<[usize; 3]>);

fn angles(columns: [usize; 3], values: &[f64]) -> Vector {
    columns.map(|column| values[column]).into()
}

impl Rotations {
    /// The ball that has this column, and which of its three that is.
    #[inline]
    pub fn of(&self, column: usize) -> Option<([usize; 3], usize)> {
        self.0.iter().find_map(|&columns| Some((columns, columns.iter().position(|&own| own == column)?)))
    }

    /// Writes into `to` where the balls get to from `from`. `step` gives the radians for a column.
    pub fn advance(&self, from: &[f64], step: impl Fn(usize) -> f64, to: &mut [f64]) {
        for &columns in &self.0 {
            let (before, step) = (angles(columns, from), Vector::from(columns.map(&step)));
            if step != Vector::zeros() {
                let after = ball::angles_near(turn(before) * Rotation::new(step), before);
                columns.into_iter().zip(&after).for_each(|(column, &angle)| to[column] = angle);
            }
        }
    }

    /// The step of a ball's column from one set of values to another, in radians.
    #[inline]
    pub fn step(&self, column: usize, from: &[f64], to: &[f64]) -> Option<f64> {
        let (columns, nth) = self.of(column)?;
        Some((turn(angles(columns, from)).inverse() * turn(angles(columns, to))).scaled_axis()[nth])
    }

    /// The columns whose steps change a value, each with how much.
    pub fn slopes(&self, column: usize, values: &[f64]) -> impl Iterator<Item = (usize, f64)> + use<> {
        let of_ball = self.of(column).map(|(columns, nth)| {
            let rates = ball::axes(angles(columns, values)).try_inverse().unwrap_or_default();
            [0, 1, 2].map(|axis| (columns[axis], rates[(nth, axis)]))
        });
        of_ball.into_iter().flatten().chain(of_ball.is_none().then_some((column, 1.0)))
    }
}

//! The straight line that a system's drivers move along.

use super::system::System;
use crate::kinematics::followers::lerp;
use crate::kinematics::jacobian::Linearization;
use crate::model::Model;
use nalgebra::DVector;

/// In radians or spans.
pub const LONGEST_STEP: f64 = 0.15;

#[derive(Clone, Copy)]
pub struct DriverPath<'a> {
    pub model: &'a Model,
    pub system: &'a System,
    /// The system's values at each end. Only the drivers' count in `end`.
    pub start: &'a [f64],
    pub end: &'a [f64],
    /// The greatest step that a driver takes from end to end.
    pub length: f64,
}

impl<'a> DriverPath<'a> {
    pub fn new(model: &'a Model, system: &'a System, start: &'a [f64], end: &'a [f64]) -> Self {
        let path = Self { model, system, start, end, length: 0.0 };
        Self { length: path.driven_distance(start, end), ..path }
    }

    /// The values with the drivers at a fraction of the way.
    pub fn driven(&self, values: &[f64], fraction: f64) -> Vec<f64> {
        let mut values = values.to_vec();
        for &column in &self.system.drivers {
            values[column] = lerp(self.start[column], self.end[column], fraction);
        }
        self.system.follow(&mut values);
        values
    }

    /// The step of each driver between two sets of values.
    fn driven_steps(&self, from: &[f64], to: &[f64]) -> impl Iterator<Item = f64> {
        self.system.drivers.iter().map(|&column| (to[column] - from[column]) / self.system.unit(column))
    }

    pub fn driven_distance(&self, from: &[f64], to: &[f64]) -> f64 {
        self.driven_steps(from, to).fold(0.0, |most, step| step.abs().max(most))
    }

    /// The fraction at which the drivers pass nearest to those of `point`.
    pub fn fraction_at(&self, point: &[f64]) -> f64 {
        let along = |other| {
            let steps = self.driven_steps(self.start, self.end).zip(self.driven_steps(self.start, other));
            steps.map(|(a, b)| a * b).sum::<f64>()
        };
        along(point) / along(self.end)
    }

    /// To first order, how far the gaps open when the drivers alone go from one set of values to another.
    pub fn opening(&self, linearization: &Linearization, from: &[f64], to: &[f64]) -> DVector<f64> {
        let mut opened = DVector::zeros(linearization.residual.len());
        for (&column, step) in self.system.drivers.iter().zip(self.driven_steps(from, to)) {
            opened.axpy(step, &linearization.jacobian.column(column), 1.0);
        }
        opened
    }
}

//! What objects weigh, and the loads on them. All is in SI units, but positions are in the model's.

use crate::geometry::{Point, Vector};
use nalgebra::Matrix3;

/// What a file says of an object's mass.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Mass {
    #[default]
    Unstated,
    /// In kg, spread evenly through its shapes.
    Total(f64),
    /// In kg/m³.
    Density(f64),
    Given(Box<Inertia>),
}

/// In an object's own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertia {
    pub mass: f64,
    pub centre: Point,
    /// About the centre, in kg·m².
    pub tensor: Matrix3<f64>,
}

/// A force at an object's pivot and a torque on it, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AppliedLoad {
    pub force: Vector,
    pub torque: Vector,
}

/// In m/s².
pub const EARTH_GRAVITY: f64 = 9.81;

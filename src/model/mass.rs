//! What objects weigh, and the loads on them. All is in SI units, but positions are in the model's.

use crate::geometry::{Frame, Moments, Point, Vector};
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

impl Inertia {
    /// Of a mass that is spread evenly. `metres` is the length of the moments' unit.
    pub fn of(mass: f64, moments: &Moments, metres: f64) -> Self {
        Self { mass, centre: moments.centroid, tensor: tensor(moments.covariance * (mass * metres * metres)) }
    }

    pub fn moved(self, frame: &Frame) -> Self {
        let turn = frame.rotation.to_rotation_matrix().into_inner();
        Self { mass: self.mass, centre: frame * self.centre, tensor: turn * self.tensor * turn.transpose() }
    }

    /// Of parts whose centres are in metres.
    pub fn sum(parts: &[Self]) -> Self {
        let mass: f64 = parts.iter().map(|part| part.mass).sum();
        let centre: Vector =
            parts.iter().filter(|_| mass != 0.0).map(|part| part.centre.coords * (part.mass / mass)).sum();
        let about_centre = |part: &Self| {
            let lever = part.centre.coords - centre;
            part.tensor + tensor(lever * lever.transpose() * part.mass)
        };
        Self { mass, centre: centre.into(), tensor: parts.iter().map(about_centre).sum() }
    }
}

/// From the integral of `r·rᵀ` over the mass.
fn tensor(second_moment: Matrix3<f64>) -> Matrix3<f64> {
    Matrix3::from_diagonal_element(second_moment.trace()) - second_moment
}

/// A force at an object's pivot and a torque on it, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AppliedLoad {
    pub force: Vector,
    pub torque: Vector,
}

/// In m/s².
pub const EARTH_GRAVITY: f64 = 9.81;

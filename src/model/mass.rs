//! What objects weigh, and the loads on them. All is in SI units, but positions are in the model's.

use crate::diagnostic::Location;
use crate::geometry::{Frame, Moments, Point, Rotation, Vector};
use nalgebra::Matrix3;

/// What a file says of an object's mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mass {
    #[default]
    Unstated,
    /// In kg.
    Total(f64),
    /// In kg/m³.
    Density(f64),
}

/// What a file says of how an object's mass is spread. What it leaves out is as if the mass filled the shapes evenly.
#[derive(Clone)]
pub struct Inertial {
    pub centre: Option<Point>,
    pub tensor: Option<Matrix3<f64>>,
    pub locations: InertialLines,
}

/// Where each part is written.
#[derive(Clone)]
pub struct InertialLines {
    pub mass: Location,
    pub centre: Location,
    pub tensor: Location,
}

impl From<[Location; 3]> for InertialLines {
    fn from([mass, centre, tensor]: [Location; 3]) -> Self {
        Self { mass, centre, tensor }
    }
}

/// The six numbers of a tensor, by their names, in the order that INI and MJCF give them.
pub const TENSOR_PARTS: [(&str, (usize, usize)); 6] =
    [("ixx", (0, 0)), ("iyy", (1, 1)), ("izz", (2, 2)), ("ixy", (0, 1)), ("ixz", (0, 2)), ("iyz", (1, 2))];

pub fn tensor_of_parts([xx, yy, zz, xy, xz, yz]: [f64; 6]) -> Matrix3<f64> {
    Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz)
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

    /// The principal moments, and the turn from their axes to the object's. A tensor that is not finite has none.
    pub fn principal(&self) -> Option<(Vector, Rotation)> {
        let mut modes = self.tensor.try_symmetric_eigen(f64::EPSILON, 100)?;
        if modes.eigenvectors.determinant() < 0.0 {
            modes.eigenvectors.column_mut(0).neg_mut();
        }
        let turn = nalgebra::Rotation3::from_matrix_unchecked(modes.eigenvectors);
        Some((modes.eigenvalues, Rotation::from_rotation_matrix(&turn)))
    }

    /// The numbers of [`TENSOR_PARTS`]. Any that is only rounding is 0.
    pub fn parts(&self) -> [f64; 6] {
        TENSOR_PARTS
            .map(|(_, at)| if self.tensor[at].abs() < 1e-13 * self.tensor.amax() { 0.0 } else { self.tensor[at] })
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

//! The moments of a mesh up to the second, from which its centre of mass and inertia follow.

use super::{Mesh, Point, Vector};
use nalgebra::Matrix3;

pub struct Moments {
    /// The volume or the area.
    pub amount: f64,
    pub centroid: Point,
    /// The mean of `r·rᵀ`, with `r` measured from the centroid.
    pub covariance: Matrix3<f64>,
}

impl Moments {
    /// Of what a closed mesh encloses, whichever way it is wound.
    pub fn of_solid(mesh: &Mesh) -> Self {
        // Each face makes a tetrahedron with one fixed corner.
        Self::of_simplices(mesh, first_corner(mesh), 4.0, |[a, b, c]| a.dot(&b.cross(&c)) / 6.0)
    }

    /// Of the tetrahedra from a point to each face, all counted as solid. For a convex mesh that is what it encloses.
    pub fn of_cones(mesh: &Mesh, apex: Point) -> Self {
        Self::of_simplices(mesh, apex, 4.0, |[a, b, c]| a.dot(&b.cross(&c)).abs() / 6.0)
    }

    pub fn of_surface(mesh: &Mesh) -> Self {
        Self::of_simplices(mesh, first_corner(mesh), 3.0, |[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0)
    }

    fn of_simplices(mesh: &Mesh, origin: Point, corners: f64, amount_of: impl Fn([Vector; 3]) -> f64) -> Self {
        let (mut amount, mut first, mut second) = (0.0, Vector::zeros(), Matrix3::zeros());
        for own in mesh.corners().map(|own| own.map(|corner| corner - origin)) {
            let (share, sum) = (amount_of(own), own.iter().sum::<Vector>());
            let squares: Matrix3<f64> = own.iter().chain([&sum]).map(|corner| corner * corner.transpose()).sum();
            amount += share;
            first += sum * (share / corners);
            second += squares * (share / (corners * (corners + 1.0)));
        }
        let mean = first / amount;
        Self { amount: amount.abs(), centroid: origin + mean, covariance: second / amount - mean * mean.transpose() }
    }
}

fn first_corner(mesh: &Mesh) -> Point {
    mesh.positions.first().copied().unwrap_or_default()
}

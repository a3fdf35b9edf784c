//! The simple solids that robot files name. Each is centred, with its axis along Z.

use crate::geometry::{Mesh, Moments, Point, Transform, Vector, shapes};
use crate::model::{Part, Primitive, Up};
use nalgebra::Matrix3;
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub enum SimpleSolid {
    /// By its sides.
    Box(Vector),
    /// By its radii.
    Ellipsoid(Vector),
    Cylinder {
        radius: f64,
        length: f64,
    },
    /// A cylinder of this length, with a half sphere on each end.
    Capsule {
        radius: f64,
        length: f64,
    },
}

impl SimpleSolid {
    /// The unit solids that draw it.
    pub fn parts(self) -> Vec<Part> {
        let unit = |primitive: Primitive, size: Vector, z: f64| {
            let (mesh, turn) = match primitive {
                Primitive::Cube => (&shapes::CUBE, Transform::identity()),
                Primitive::Cylinder => (&shapes::CYLINDER, Up::Y.turn_to(Up::Z).to_homogeneous()),
                _ if matches!(self, Self::Capsule { .. }) => (&shapes::CAPSULE_END, Transform::identity()),
                _ => (&shapes::SPHERE, Transform::identity()),
            };
            let transform = Transform::new_translation(&(Vector::z() * z)) * turn * scaling(size)?;
            Some(Part { mesh: std::sync::Arc::clone(mesh), transform, primitive })
        };
        match self {
            Self::Box(sides) => Vec::from_iter(unit(Primitive::Cube, sides, 0.0)),
            Self::Ellipsoid(radii) => Vec::from_iter(unit(Primitive::Sphere, radii, 0.0)),
            Self::Cylinder { radius, length } => {
                Vec::from_iter(unit(Primitive::Cylinder, [radius, length, radius].into(), 0.0))
            }
            Self::Capsule { radius, length } => {
                let caps = [0.5, -0.5].map(|end| unit(Primitive::Sphere, Vector::repeat(radius), end * length));
                Self::Cylinder { radius, length }.parts().into_iter().chain(caps.into_iter().flatten()).collect()
            }
        }
    }

    /// Of its exact volume.
    pub fn moments(self) -> Moments {
        match self {
            Self::Box(sides) => centred(sides.product(), sides.component_mul(&sides) / 12.0),
            Self::Ellipsoid(radii) => centred(4.0 / 3.0 * PI * radii.product(), radii.component_mul(&radii) / 5.0),
            Self::Cylinder { radius: r, length: l } => of_revolution(&[(PI * r * r * l, r * r / 4.0, l * l / 12.0)]),
            Self::Capsule { radius: r, length: l } => of_revolution(&[
                (PI * r * r * l, r * r / 4.0, l * l / 12.0),
                (4.0 / 3.0 * PI * r.powi(3), r * r / 5.0, r * r / 5.0 + l * l / 4.0 + 3.0 / 8.0 * r * l),
            ]),
        }
    }

    /// Of its surface, which for an ellipsoid is that of its facets.
    pub fn surface_moments(self) -> Moments {
        let side = |r: f64, l: f64| (2.0 * PI * r * l, r * r / 2.0, l * l / 12.0);
        let caps = |r: f64, l: f64| (4.0 * PI * r * r, r * r / 3.0, r * r / 3.0 + l * l / 4.0 + r * l / 2.0);
        match self {
            Self::Cylinder { radius: r, length: l } => {
                of_revolution(&[side(r, l), (2.0 * PI * r * r, r * r / 4.0, l * l / 4.0)])
            }
            Self::Capsule { radius: r, length: l } => of_revolution(&[side(r, l), caps(r, l)]),
            Self::Ellipsoid(radii) if radii.min() == radii.max() => of_revolution(&[caps(radii.x, 0.0)]),
            Self::Box(_) | Self::Ellipsoid(_) => {
                let mut whole = Mesh::default();
                self.parts().iter().for_each(|part| whole.append(&part.mesh, &part.transform));
                Moments::of_surface(&whole)
            }
        }
    }
}

/// `squares` are the means of x², y² and z².
fn centred(amount: f64, squares: Vector) -> Moments {
    Moments { amount, centroid: Point::origin(), covariance: Matrix3::from_diagonal(&squares) }
}

/// Each piece is its amount, and its means of x² and of z².
fn of_revolution(pieces: &[(f64, f64, f64)]) -> Moments {
    let amount: f64 = pieces.iter().map(|piece| piece.0).sum();
    centred(amount, pieces.iter().map(|&(own, x, z)| Vector::new(x, x, z) * (own / amount)).sum())
}

/// Nothing, if every factor is zero. A flat shape is given a little depth, so that its faces keep their normals.
pub fn scaling(factors: Vector) -> Option<Transform> {
    let least = factors.amax() * 1e-7;
    let factors = factors.map(|factor| if factor == 0.0 { least } else { factor });
    (least > 0.0).then(|| Transform::new_nonuniform_scaling(&factors))
}

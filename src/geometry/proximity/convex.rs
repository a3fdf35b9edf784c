//! Convex pieces, each known by its support function: its farthest point in any direction.

use crate::geometry::{Frame, Transform, Vector};
use nalgebra::Matrix3;

/// An affine map, without the last row of a [`Transform`].
#[derive(Clone, Copy, Debug)]
pub struct AffineMap {
    pub linear: Matrix3<f64>,
    pub shift: Vector,
}

impl AffineMap {
    #[inline]
    pub fn apply(&self, point: &Vector) -> Vector {
        self.linear * point + self.shift
    }
}

impl From<&Frame> for AffineMap {
    fn from(frame: &Frame) -> Self {
        Self { linear: frame.rotation.to_rotation_matrix().into_inner(), shift: frame.translation.vector }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitSolid {
    /// Sides of 1, centred.
    Cube,
    /// A radius and a height of 1, centred, along Y.
    Cylinder,
    /// A radius of 1.
    Sphere,
}

impl UnitSolid {
    /// From the centre to a corner of its box.
    pub fn half(self) -> Vector {
        match self {
            Self::Cube => Vector::repeat(0.5),
            Self::Cylinder => Vector::new(1.0, 0.5, 1.0),
            Self::Sphere => Vector::repeat(1.0),
        }
    }

    fn support(self, way: Vector) -> Vector {
        match self {
            Self::Cube => way.map(|part| 0.5_f64.copysign(part)),
            Self::Cylinder => {
                let rim = Vector::new(way.x, 0.0, way.z).try_normalize(0.0).unwrap_or_default();
                Vector::new(rim.x, 0.5_f64.copysign(way.y), rim.z)
            }
            Self::Sphere => way.try_normalize(0.0).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Convex {
    /// It `encloses` if it is a face of a closed mesh.
    Triangle {
        corners: [Vector; 3],
        encloses: bool,
    },
    Whole(UnitSolid, Box<AffineMap>),
}

impl Convex {
    /// A primitive, with each face moved in by `inset`. One that is too thin for that keeps half its thickness.
    pub fn whole(unit: UnitSolid, transform: &Transform, inset: f64) -> Self {
        let mut linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
        if let Some(inverse) = linear.try_inverse() {
            for axis in 0..3 {
                let depth = unit.half()[axis] / inverse.row(axis).norm();
                linear.column_mut(axis).scale_mut((1.0 - inset / depth).max(0.5));
            }
        }
        Self::Whole(unit, Box::new(AffineMap { linear, shift: transform.fixed_view::<3, 1>(0, 3).into_owned() }))
    }

    #[inline]
    pub(super) fn support(&self, way: &Vector) -> Vector {
        match self {
            Self::Triangle { corners: [a, b, c], .. } => {
                let (first, second, third) = (a.dot(way), b.dot(way), c.dot(way));
                if first >= second && first >= third {
                    *a
                } else if second >= third {
                    *b
                } else {
                    *c
                }
            }
            Self::Whole(unit, map) => map.apply(&unit.support(map.linear.tr_mul(way))),
        }
    }

    #[inline]
    pub(super) fn centre(&self) -> Vector {
        match self {
            Self::Triangle { corners: [a, b, c], .. } => (a + b + c) / 3.0,
            Self::Whole(_, map) => map.shift,
        }
    }

    /// Shows `visit` some points whose hull holds the piece.
    #[inline]
    pub(super) fn for_each_corner(&self, mut visit: impl FnMut(Vector)) {
        match self {
            Self::Triangle { corners, .. } => corners.iter().for_each(|&corner| visit(corner)),
            Self::Whole(unit, map) => {
                let bounds = crate::geometry::Bounds { low: (-unit.half()).into(), high: unit.half().into() };
                bounds.corners().iter().for_each(|corner| visit(map.apply(&corner.coords)));
            }
        }
    }
}

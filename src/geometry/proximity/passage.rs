//! A bound on where a rigid body goes during one step of a movement.
//!
//! Each point of it follows the quartic through five samples, which lies in the hull of its Bézier control points. The
//! hull has no thickness in a direction that the body does not move in, so parts that slide on each other are told
//! apart in one test, however long the step.

use super::convex::AffineMap;
use crate::geometry::{Bounds, Frame, Point, Vector};
use nalgebra::Matrix3;

/// How many evenly spaced poses a step is known by, its ends included.
pub const SAMPLES: usize = 5;

/// The weights of the samples in each control point, in 36ths.
const CONTROLS: [[f64; SAMPLES]; SAMPLES] = [
    [36.0, 0.0, 0.0, 0.0, 0.0],
    [-39.0, 144.0, -108.0, 48.0, -9.0],
    [26.0, -128.0, 240.0, -128.0, 26.0],
    [-9.0, 48.0, -108.0, 144.0, -39.0],
    [0.0, 0.0, 0.0, 0.0, 36.0],
];
/// The fourth difference. It is far more than the quartic's error on a smooth path, and about that error at a corner.
const ROUGHNESS: [f64; SAMPLES] = [1.0, -4.0, 6.0, -4.0, 1.0];

pub struct Passage {
    pub(super) controls: [AffineMap; SAMPLES],
    roughness: AffineMap,
}

impl Passage {
    pub fn new(frames: &[Frame; SAMPLES]) -> Self {
        let maps = frames.each_ref().map(AffineMap::from);
        let blend = |weights: [f64; SAMPLES]| {
            let zero = AffineMap { linear: Matrix3::zeros(), shift: Vector::zeros() };
            maps.iter().zip(weights).fold(zero, |sum, (map, weight)| AffineMap {
                linear: sum.linear + map.linear * weight,
                shift: sum.shift + map.shift * weight,
            })
        };
        Self { controls: CONTROLS.map(|row| blend(row.map(|weight| weight / 36.0))), roughness: blend(ROUGHNESS) }
    }

    /// How far from the hull a point of this ball may stray.
    pub(super) fn error(&self, centre: &Vector, radius: f64) -> f64 {
        self.roughness.apply(centre).norm() + self.roughness.linear.norm() * radius
    }

    /// A box round everywhere that a box goes.
    pub fn bounds(&self, own: &Bounds) -> Bounds {
        let (centre, half) = (own.centre().coords, own.extent() / 2.0);
        let error = self.error(&centre, half.norm());
        let corners = |map: &AffineMap| {
            let (centre, half) = (Point::from(map.apply(&centre)), (map.linear.abs() * half).add_scalar(error));
            [centre - half, centre + half]
        };
        Bounds::of(self.controls.iter().flat_map(corners))
    }
}

//! Boxes and cones of normals, by which triangles are ruled out many at a time.

use super::{Packet, unit_normal};
use crate::render::lanes::*;
use nalgebra::Vector3;
use std::f32::consts::FRAC_PI_2;

/// Rounding never makes a box too small by this share of the mesh's size.
const SLACK: f32 = 2e-7;

/// Where some triangles lie and which way they face.
pub struct Hull {
    low: Vector3<f32>,
    high: Vector3<f32>,
    axis: Vector3<f32>,
    /// The widest angle between the axis and a normal.
    spread: f32,
}

impl Hull {
    pub fn of_packet(packet: &Packet) -> Self {
        let first = Vector3::from(packet.corners[0].get(0));
        let (mut low, mut high, mut normals) = (first, first, [Vector3::zeros(); LANES]);
        for (lane, normal) in normals.iter_mut().enumerate() {
            let corners = [0, 1, 2].map(|corner| packet.corners[corner].get(lane));
            *normal = unit_normal(corners);
            for corner in corners.map(Vector3::from) {
                (low, high) = (low.inf(&corner), high.sup(&corner));
            }
        }
        let axis = mean_direction(normals.iter());
        let cosines = normals.iter().filter(|normal| **normal != Vector3::zeros()).map(|normal| normal.dot(&axis));
        Self { low, high, axis, spread: angle(cosines.fold(1.0, f32::min)) }
    }

    pub fn around(hulls: &[Self]) -> Self {
        let axis = mean_direction(hulls.iter().map(|hull| &hull.axis));
        hulls.iter().fold(Self { axis, spread: 0.0, ..hulls[0] }, |all, hull| Self {
            low: all.low.inf(&hull.low),
            high: all.high.sup(&hull.high),
            axis,
            spread: all.spread.max(angle(hull.axis.dot(&axis)) + hull.spread),
        })
    }
}

fn mean_direction<'a>(directions: impl Iterator<Item = &'a Vector3<f32>>) -> Vector3<f32> {
    directions.sum::<Vector3<f32>>().try_normalize(0.0).unwrap_or_default()
}

fn angle(cosine: f32) -> f32 {
    cosine.clamp(-1.0, 1.0).acos()
}

/// Up to sixteen hulls, one a lane.
#[derive(Default)]
pub struct Bundle {
    pub centre: StoredVectors,
    /// From the centre of a box to its corner.
    pub half: StoredVectors,
    axis: StoredVectors,
    /// The sine of the spread; more than 1 where some triangle faces any eye.
    sine: Lanes<f32>,
    pub count: usize,
}

impl Bundle {
    pub(super) fn new(hulls: &[Hull]) -> Self {
        let mut bundle = Self { count: hulls.len(), ..Self::default() };
        for (lane, hull) in hulls.iter().enumerate() {
            bundle.centre.set(lane, ((hull.high + hull.low) / 2.0).into());
            bundle.half.set(lane, ((hull.high - hull.low) / 2.0).add_scalar(SLACK).into());
            bundle.axis.set(lane, hull.axis.into());
            bundle.sine[lane] = if hull.spread < FRAC_PI_2 { hull.spread.sin() + 0.01 } else { 2.0 };
        }
        bundle
    }

    /// The hulls whose triangles all turn their backs on an eye, given in homogeneous coordinates.
    #[inline(always)]
    pub fn faces_away<S: Simd>(&self, simd: S, [x, y, z, w]: [f32; 4]) -> Mask<S> {
        let sight = self.centre.load(simd) * floats(simd, w) - Vectors::splat(simd, [x, y, z]);
        let radius = self.half.load(simd).length() * w;
        sight.dot(self.axis.load(simd)).simd_gt(sight.length() * self.sine.load(simd) + radius)
    }
}

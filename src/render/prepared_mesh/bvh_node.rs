//! The mesh's BVH, sixteen boxes and normal cones at a time.

use crate::geometry::bvh::NodeBounds;
use crate::render::lanes::*;
use std::f32::consts::FRAC_PI_2;

/// The bounds of up to sixteen children, one a lane.
#[derive(Default)]
pub struct BvhNode {
    pub centre: StoredVectors,
    /// From the centre of a box to its corner.
    pub half: StoredVectors,
    axis: StoredVectors,
    /// The sine of the normal cone's half-angle. It is above 1 if the cone is too wide to cull.
    sine: Lanes<f32>,
    pub count: usize,
}

impl BvhNode {
    pub(super) fn new(children: &[NodeBounds]) -> Self {
        let mut node = Self { count: children.len(), ..Self::default() };
        for (lane, child) in children.iter().enumerate() {
            node.centre.set(lane, child.centre().into());
            node.half.set(lane, child.half().into());
            node.axis.set(lane, child.axis.into());
            node.sine[lane] = if child.spread < FRAC_PI_2 { child.spread.sin() + 0.01 } else { 2.0 };
        }
        node
    }

    /// The children whose triangles all face away from an eye, given in homogeneous coordinates.
    #[inline(always)]
    pub fn faces_away<S: Simd>(&self, simd: S, [x, y, z, w]: [f32; 4]) -> Mask<S> {
        let sight = self.centre.load(simd) * floats(simd, w) - Vectors::splat(simd, [x, y, z]);
        let radius = self.half.load(simd).length() * w;
        sight.dot(self.axis.load(simd)).simd_gt(sight.length() * self.sine.load(simd) + radius)
    }
}

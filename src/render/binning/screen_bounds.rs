//! Screen-space bounds of boxes and packets, for binning and occlusion culling.

use super::{Instance, ViewSpace};
use crate::render::lanes::*;
use crate::render::prepared_mesh::{BvhNode, Packet};
use crate::render::tiles::PixelBox;

/// The pixels that something may cover, and the inverse depth of its nearest point.
#[derive(Clone, Copy, Debug)]
pub struct ScreenBounds {
    pub rect: PixelBox,
    pub inverse_depth: f32,
}

/// Sixteen screen bounds, clamped to the picture.
pub struct WideScreenBounds<S: Simd> {
    low: [Ints<S>; 2],
    high: [Ints<S>; 2],
    inverse_depth: Floats<S>,
    /// The lanes that may show.
    pub seen: Mask<S>,
}

impl<S: Simd> WideScreenBounds<S> {
    /// The screen bounds of a BVH node's boxes, widened by `reach` pixels.
    #[inline(always)]
    pub fn of_node(simd: S, node: &BvhNode, instance: &Instance, view: &ViewSpace, reach: f32) -> Self {
        let mut rows = instance.to_view.rows;
        for value in rows.as_flattened_mut() {
            *value = value.abs();
        }
        let (centre, half) = (instance.to_view.apply(node.centre.load(simd)), node.half.load(simd).times(&rows));
        let mut all = Self::of_boxes(centre - half, centre + half, view, reach);
        all.seen &= LANE.load(simd).simd_lt(node.count as i32) & !node.faces_away(simd, instance.eye);
        all
    }

    /// The screen bounds of a packet's triangles.
    #[inline(always)]
    pub fn of_packet(simd: S, packet: &Packet, instance: &Instance, view: &ViewSpace, reach: f32) -> Self {
        let corners @ [a, b, c] = instance.corners(simd, packet);
        let pixels @ [p, q, r] = view.project_corners(&corners);
        if !view.holds(&corners, &pixels).all_true() {
            return Self::of_boxes(a.min(b).min(c), a.max(b).max(c), view, reach);
        }
        let across = [p.x.min(q.x).min(r.x), p.x.max(q.x).max(r.x)];
        let down = [p.y.min(q.y).min(r.y), p.y.max(q.y).max(r.y)];
        Self::new([across, down], p.inverse_depth.max(q.inverse_depth).max(r.inverse_depth), view, reach)
    }

    /// The screen bounds of boxes in view space.
    #[inline(always)]
    fn of_boxes(low: Vectors<S>, high: Vectors<S>, view: &ViewSpace, reach: f32) -> Self {
        let (front, back) = (high.z.min(-view.near), low.z);
        let (near_low, far_low) = (view.project(Vectors { z: front, ..low }), view.project(low));
        let near_high = view.project(Vectors { z: front, ..high });
        let far_high = view.project(Vectors { z: back, ..high });
        let across = [near_low.x.min(far_low.x), near_high.x.max(far_high.x)];
        let down = [near_high.y.min(far_high.y), near_low.y.max(far_low.y)];
        let mut all = Self::new([across, down], near_low.inverse_depth, view, reach);
        all.seen &= back.simd_le(-view.near);
        all
    }

    /// From the least and the greatest coordinate along each axis of the picture.
    #[inline(always)]
    fn new(spans: [[Floats<S>; 2]; 2], inverse_depth: Floats<S>, view: &ViewSpace, reach: f32) -> Self {
        let none = [ints(inverse_depth.simd, 0); 2];
        let mut all = Self { low: none, high: none, inverse_depth, seen: Mask::splat(inverse_depth.simd, true) };
        for (axis, &[least, most]) in spans.iter().enumerate() {
            let (least, most, side) = (least - reach, most + reach, view.size[axis]);
            all.low[axis] = within(least, 0.0, side - 1.0).to_int();
            all.high[axis] = within(most, 0.0, side - 1.0).to_int();
            all.seen &= most.simd_ge(0.0) & least.simd_le(side);
        }
        all
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> ScreenBounds {
        let (low, high) = ([self.low[0][lane], self.low[1][lane]], [self.high[0][lane], self.high[1][lane]]);
        ScreenBounds { rect: PixelBox { low, high }, inverse_depth: self.inverse_depth[lane] }
    }

    /// The union of the lanes that are `seen`.
    #[inline(always)]
    pub fn union(&self) -> Option<ScreenBounds> {
        let (seen, simd) = (self.seen, self.seen.token());
        let mut rect = PixelBox { low: [0; 2], high: [0; 2] };
        for axis in 0..2 {
            rect.low[axis] = seen.select(self.low[axis], ints(simd, i32::MAX)).reduce_min();
            rect.high[axis] = seen.select(self.high[axis], ints(simd, 0)).reduce_max();
        }
        let inverse_depth = seen.select(self.inverse_depth, floats(simd, f32::MIN)).reduce_max();
        seen.any_true().then_some(ScreenBounds { rect, inverse_depth })
    }

    /// The lanes that are `seen` and overlap a rectangle.
    #[inline(always)]
    pub fn touching(&self, rect: &PixelBox) -> Mask<S> {
        let across = self.low[0].simd_le(rect.high[0]) & self.high[0].simd_ge(rect.low[0]);
        self.seen & across & self.low[1].simd_le(rect.high[1]) & self.high[1].simd_ge(rect.low[1])
    }
}

//! Screen-space bounds of boxes and packets, for binning and occlusion culling.

use super::{Instance, ViewSpace};
use crate::render::lanes::*;
use crate::render::prepared_mesh::{BvhNode, Packet};
use crate::render::tiles::{BLOCK, PixelBox, Slab, TILE};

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

    /// The screen bounds of triangles with these corners in view space.
    #[inline(always)]
    pub fn of_triangles(corners @ [a, b, c]: &[Vectors<S>; 3], view: &ViewSpace, reach: f32) -> Self {
        let pixels @ [p, q, r] = view.project_corners(corners);
        if !view.holds(corners, &pixels).all_true() {
            return Self::of_boxes(a.min(*b).min(*c), a.max(*b).max(*c), view, reach);
        }
        let [_, nearest] = extremes([p.inverse_depth, q.inverse_depth, r.inverse_depth]);
        Self::new([extremes([p.x, q.x, r.x]), extremes([p.y, q.y, r.y])], nearest, view, reach)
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
    fn union(&self) -> Option<ScreenBounds> {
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

/// The screen bounds of a packet, if it may show, and the thinner of its slabs along their diagonals. A slanting rod
/// misses most of the tiles in its box.
#[inline(always)]
pub fn of_packet<S: Simd>(
    simd: S,
    packet: &Packet,
    instance: &Instance,
    view: &ViewSpace,
    reach: f32,
) -> Option<(ScreenBounds, Slab)> {
    let corners = instance.corners(simd, packet);
    let (bounds, pixels @ [p, q, r]) =
        (WideScreenBounds::of_triangles(&corners, view, reach).union()?, view.project_corners(&corners));
    let [width, height] = [0, 1].map(|axis| (bounds.rect.high[axis] - bounds.rect.low[axis] + 1) as f32);
    let mut slabs = [Slab::default(); 2];
    if width.min(height) > BLOCK as f32
        && width.max(height) > (TILE / 2) as f32
        && view.holds(&corners, &pixels).all_true()
    {
        for (slab, normal @ [x, y]) in slabs.iter_mut().zip([[height, width], [height, -width]]) {
            let [least, most] = extremes([p.x * x + p.y * y, q.x * x + q.y * y, r.x * x + r.y * y]);
            let (least, most) = (least.reduce_min(), most.reduce_max());
            *slab =
                Slab { normal, middle: (least + most) / 2.0, half: (most - least) / 2.0 + (width + height) * reach };
        }
    }
    Some((bounds, slabs[usize::from(slabs[1].half < slabs[0].half)]))
}

#[inline(always)]
fn extremes<S: Simd>([a, b, c]: [Floats<S>; 3]) -> [Floats<S>; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}

//! The nearest facet of one item at each pixel: a Z-buffer.
//!
//! Long slivers, such as those between a plate's thousand holes, have boxes that overlap everything near them, and a
//! search among those would be quadratic. There, edges are tested point by point against this instead.

use super::interval::Interval;
use super::screen_triangle::ScreenTriangle;
use crate::geometry::{Bounds, Point};

/// In pixels: the distance between the points that are tested, and how far a facet's plane may stray beyond it.
const STEP: f64 = 0.5;
const STRAY: f64 = 0.2;

pub struct FacetMap {
    /// The first pixel, and how many there are across and down.
    origin: [f64; 2],
    size: [usize; 2],
    nearest: Vec<u32>,
}

impl FacetMap {
    /// Covers the part of `bounds` that is in `frame`.
    pub fn new(facets: impl Iterator<Item = ScreenTriangle>, bounds: &Bounds, frame: &Bounds) -> Self {
        let origin = [0, 1].map(|axis| bounds.low[axis].max(frame.low[axis]).floor());
        let size = [0, 1].map(|axis| (bounds.high[axis].min(frame.high[axis]) - origin[axis]) as usize + 2);
        let (mut nearest, mut depths) = (vec![u32::MAX; size[0] * size[1]], vec![f64::MIN; size[0] * size[1]]);
        let within = |axis: usize, [low, high]: [f64; 2]| {
            (low - origin[axis]).ceil() as usize..((high - origin[axis] + 1.0) as usize).min(size[axis])
        };
        for (facet, index) in facets.zip(0..) {
            let mut corners = facet.corners;
            corners.sort_by(|one, other| one.y.total_cmp(&other.y));
            let [top, middle, bottom] = corners;
            for row in within(1, [top.y, bottom.y]) {
                let y = origin[1] + row as f64;
                let cross =
                    |from: Point, to: Point| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y).max(1e-12);
                let [one, other] =
                    [cross(top, bottom), if y < middle.y { cross(top, middle) } else { cross(middle, bottom) }];
                for column in within(0, [one.min(other), one.max(other)]) {
                    let depth = -facet.height(&Point::new(origin[0] + column as f64, y, 0.0)) / facet.normal.z;
                    let at = row * size[0] + column;
                    if depth > depths[at] {
                        (depths[at], nearest[at]) = (depth, index);
                    }
                }
            }
        }
        Self { origin, size, nearest }
    }

    /// The stretches of a segment that are more than `lift` behind the facets of most of the four pixels round them.
    pub fn hidden(
        &self,
        [from, to]: [Point; 2],
        lift: f64,
        facet: impl Fn(usize) -> ScreenTriangle,
    ) -> impl Iterator<Item = Interval> {
        let steps = ((to - from).xy().norm() / STEP).ceil();
        let is_hidden = move |step: &f64| {
            let point = from.lerp(&to, (step + 0.5) / steps);
            let hides = |beside: &[f64; 2]| {
                let [x, y] = [0, 1].map(|axis| (point[axis] - self.origin[axis] + beside[axis]).floor());
                let is_inside = x >= 0.0 && y >= 0.0 && (x as usize) < self.size[0] && (y as usize) < self.size[1];
                let nearest = if is_inside { self.nearest[y as usize * self.size[0] + x as usize] } else { u32::MAX };
                nearest != u32::MAX && facet(nearest as usize).height(&point) < -lift - STRAY
            };
            [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].into_iter().filter(hides).count() > 2
        };
        (0..steps as u32).map(f64::from).filter(is_hidden).map(move |step| [step / steps, (step + 1.0) / steps])
    }
}

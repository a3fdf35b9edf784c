//! Fills the triangles of a packet: first lists the blocks that each touches, then tests the samples of those.
//!
//! A loop over each triangle's blocks would end unpredictably, and a mispredicted branch costs more than a small
//! triangle does. One list for the whole packet needs only one loop.

use super::setup::{Spans, Triangles};
use crate::render::lanes::*;
use crate::render::samples::Samples;
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, pixels_of};

/// Triangles whose bounds hold up to this many blocks are scanned together, one a lane.
const SMALL: i32 = 9;
/// Added to a span's ends, in blocks, to outweigh rounding.
const SLACK: f32 = 1e-3;

/// Scratch memory for filling.
#[derive(Default)]
pub struct Filler {
    /// Each is `lane · BLOCKS + block`.
    jobs: Packed<1, { (BLOCKS + 1) * LANES }>,
}

/// An edge's greatest value in the block at column x and row y of blocks: `across·x + down·y + start`.
#[derive(Clone, Copy)]
struct Reach<S: Simd> {
    across: Ints<S>,
    down: Ints<S>,
    start: Ints<S>,
}

impl<S: Simd> Reach<S> {
    #[inline(always)]
    fn at(&self, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        self.across * x + self.down * y + self.start
    }
}

/// The blocks that are not wholly outside any edge.
#[inline(always)]
fn touched<S: Simd>([a, b, c]: &[Reach<S>; 3], x: Ints<S>, y: Ints<S>) -> Mask<S> {
    (a.at(x, y) | b.at(x, y) | c.at(x, y)).simd_ge(0)
}

impl Filler {
    /// Lists the blocks that the `live` triangles touch.
    #[inline(always)]
    pub fn list<S: Simd, const N: usize>(&mut self, triangles: &Triangles<N>, spans: &Spans<S>, live: Mask<S>) {
        let (simd, lane) = (live.token(), LANE.load(live.token()));
        let mut edges = [Reach { across: lane, down: lane, start: lane }; 3];
        for (reach, edge) in edges.iter_mut().zip(&triangles.edges) {
            let (across, down, mut start) = (edge.across.load(simd), edge.down.load(simd), edge.start[0].load(simd));
            for other in &edge.start[1..] {
                start = start.max(other.load(simd));
            }
            let inmost = (across.max(0) + down.max(0)) * (BLOCK as i32 - 1);
            *reach = Reach { across: across * BLOCK as i32, down: down * BLOCK as i32, start: start + inmost };
        }
        let (left, right) = (spans.first[0] >> BLOCK.ilog2(), spans.last[0] >> BLOCK.ilog2());
        let (top, bottom) = (spans.first[1] >> BLOCK.ilog2(), spans.last[1] >> BLOCK.ilog2());
        let small = ((right - left + 1) * (bottom - top + 1)).simd_le(SMALL);

        self.jobs.count = 0;
        let (mut x, mut y, mut searching) = (left, top, live & small);
        while searching.any_true() {
            let jobs = lane * BLOCKS as i32 + y * ACROSS as i32 + x;
            self.jobs.push([jobs], searching & touched(&edges, x, y));
            let row_ends = x.simd_eq(right);
            (x, y) = (row_ends.select(left, x + 1), row_ends.select(y + 1, y));
            searching &= y.simd_le(bottom);
        }
        if (live & !small).any_true() {
            self.list_spans(&edges, [left, right, top, bottom], live & !small);
        }
    }

    /// Lists larger triangles one at a time. Each lane finds where a row of blocks crosses the edges.
    #[inline(always)]
    fn list_spans<S: Simd>(&mut self, edges: &[Reach<S>; 3], bounds: [Ints<S>; 4], large: Mask<S>) {
        let (simd, rows) = (large.token(), LANE.load(large.token()));
        // For each edge: columns for each unit of its value, and what makes its crossing a first and a last column.
        let mut crossings = [[Lanes::default(); 3]; 3];
        for (crossing, &Reach { across, .. }) in crossings.iter_mut().zip(edges) {
            let per_unit = across.simd_eq(0).select(floats(simd, 0.0), floats(simd, -1.0) / to_floats(across));
            let first = across.simd_gt(0).select(floats(simd, 1.0 - SLACK), floats(simd, f32::MIN));
            let last = across.simd_lt(0).select(floats(simd, 1.0 + SLACK), floats(simd, f32::MAX));
            *crossing = [per_unit.into(), first.into(), last.into()];
        }
        let [left, right, top, bottom] = bounds.map(Lanes::from);
        for lane in each_lane(large) {
            let (mut first, mut end) = (floats(simd, left[lane] as f32), floats(simd, (right[lane] + 1) as f32));
            for (edge, [per_unit, to_first, to_end]) in edges.iter().zip(&crossings) {
                let value = to_floats(rows * edge.down[lane] + edge.start[lane]);
                first = first.max(value.mul_add(per_unit[lane], to_first[lane]));
                end = end.min(value.mul_add(per_unit[lane], to_end[lane]));
            }
            let (first, end): (Ints<S>, Ints<S>) = (first.min(ACROSS as f32).to_int(), end.max(0.0).to_int());
            let counts = Lanes::from((end - first).max(0));
            let starts = Lanes::from(rows * ACROSS as i32 + first + (lane * BLOCKS) as i32);
            for row in top[lane] as usize..bottom[lane] as usize + 1 {
                self.jobs.push_first(rows + starts[row % ACROSS], counts[row % ACROSS] as usize);
            }
        }
    }

    /// Depth-tests the samples in the listed blocks, and writes the visibility ids, if `IDS`, of the triangles that pass.
    #[inline(always)]
    pub fn fill<S: Simd, const N: usize, const IDS: bool>(
        &self,
        triangles: &Triangles<N>,
        visibility_ids: Ints<S>,
        ceiling: Option<&[Lanes<f32>]>,
        samples: &mut Samples,
    ) {
        let (simd, visibility_ids, Triangles { edges, inverse_depth }) =
            (visibility_ids.simd, Lanes::from(visibility_ids), triangles);
        for &job in self.jobs.field(0) {
            let (lane, block) = (job as usize / BLOCKS % LANES, job as usize % BLOCKS);
            let [x, y] = pixels_of(simd, block);
            let mut sides = [x; 3];
            for (side, edge) in sides.iter_mut().zip(edges) {
                // Where a block spans several registers, the term in X is the same in each, so the start joins it.
                *side = (x * edge.across[lane] + if N == 1 { edge.start[0][lane] } else { 0 }) + y * edge.down[lane];
            }
            let slope = to_floats(y).mul_add(inverse_depth.down[lane], to_floats(x) * inverse_depth.across[lane]);
            for (sample, layer) in samples.block_mut::<N>(block).iter_mut().enumerate() {
                let start = |edge: usize| if N == 1 { 0 } else { edges[edge].start[sample][lane] };
                let outside = (sides[0] + start(0)) | (sides[1] + start(1)) | (sides[2] + start(2));
                let (new, old) = (slope + inverse_depth.start[sample][lane], layer.inverse_depth.load(simd));
                let mut new = outside.simd_lt(0).select(old, new);
                if let Some(ceiling) = ceiling {
                    new = new.simd_lt(ceiling[block * N + sample].load(simd)).select(new, old);
                }
                layer.inverse_depth = new.max(old).into();
                if IDS {
                    let (own, old_ids) = (ints(simd, visibility_ids[lane]), layer.visibility_id.load(simd));
                    layer.visibility_id = new.simd_gt(old).select(own, old_ids).into();
                }
            }
        }
    }
}

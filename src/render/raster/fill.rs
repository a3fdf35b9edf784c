//! Fills the triangles of a packet: first lists the blocks that each touches, then tests the samples of those.
//!
//! A loop over each triangle's blocks would end unpredictably, and a mispredicted branch costs more than a small
//! triangle does. One list for the whole packet needs only one loop.

use super::setup::{Spans, Triangles};
use crate::render::lanes::*;
use crate::render::samples::Samples;
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, pixels_of};

/// Triangles whose bounds hold up to this many blocks are scanned together, one a lane.
const SMALL: i32 = 16;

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

    /// One triangle's edge in every lane.
    #[inline(always)]
    fn of_lane(&self, lane: usize) -> Self {
        let simd = self.start.simd;
        let (across, down) = (ints(simd, self.across[lane]), ints(simd, self.down[lane]));
        Self { across, down, start: ints(simd, self.start[lane]) }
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
        // A larger triangle uses all the lanes, for one row of blocks at a time.
        for large in each_lane(live & !small) {
            let own = [edges[0].of_lane(large), edges[1].of_lane(large), edges[2].of_lane(large)];
            let columns = lane.simd_ge(left[large]) & lane.simd_le(right[large]);
            for row in top[large]..bottom[large] + 1 {
                let jobs = lane + ((large * BLOCKS) as i32 + row * ACROSS as i32);
                self.jobs.push([jobs], columns & touched(&own, lane, ints(simd, row)));
            }
        }
    }

    /// Depth-tests the samples in the listed blocks, and writes the visibility ids of the triangles that pass.
    #[inline(always)]
    pub fn fill<S: Simd, const N: usize>(
        &self,
        triangles: &Triangles<N>,
        visibility_ids: Ints<S>,
        samples: &mut Samples,
    ) {
        let (simd, visibility_ids, Triangles { edges, inverse_depth }) =
            (visibility_ids.simd, Lanes::from(visibility_ids), triangles);
        for &job in self.jobs.field(0) {
            let (lane, block) = (job as usize / BLOCKS % LANES, job as usize % BLOCKS);
            let [x, y] = pixels_of(simd, block);
            let mut sides = [x; 3];
            for (side, edge) in sides.iter_mut().zip(edges) {
                *side = x * edge.across[lane] + y * edge.down[lane];
            }
            let slope = to_floats(x) * inverse_depth.across[lane] + to_floats(y) * inverse_depth.down[lane];
            for (sample, layer) in samples.block_mut::<N>(block).iter_mut().enumerate() {
                let outside = (sides[0] + edges[0].start[sample][lane])
                    | (sides[1] + edges[1].start[sample][lane])
                    | (sides[2] + edges[2].start[sample][lane]);
                let (new, old) = (slope + inverse_depth.start[sample][lane], layer.inverse_depth.load(simd));
                let new = outside.simd_ge(0).select(new, old);
                layer.inverse_depth = new.max(old).into();
                layer.visibility_id =
                    new.simd_gt(old).select(ints(simd, visibility_ids[lane]), layer.visibility_id.load(simd)).into();
            }
        }
    }
}

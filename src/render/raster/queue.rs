//! Triangles that wait to be filled.
//!
//! Of a packet's sixteen triangles, most face away, lie in another tile or fall between samples. The rest are queued
//! until they fill a vector, so that the costly triangle setup runs on full lanes.

use super::setup::Snapped;
use crate::render::lanes::*;

/// Holds three corners' X, Y and inverse depth, a depth bias and a visibility id.
#[derive(Default)]
pub struct Queue(Packed<11, { 2 * LANES }>);

impl Queue {
    pub fn count(&self) -> usize {
        self.0.count
    }

    /// Adds the `live` triangles. The queue must hold fewer than `LANES`.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, snapped: &Snapped<S>, visibility_ids: Ints<S>, live: Mask<S>) {
        let Snapped { x: [x0, x1, x2], y: [y0, y1, y2], inverse_depth: [a, b, c], depth_bias } = *snapped;
        self.0.push(
            [x0, x1, x2, y0, y1, y2, a.bitcast(), b.bitcast(), c.bitcast(), depth_bias.bitcast(), visibility_ids],
            live,
        );
    }

    /// Takes up to a vector of triangles, with their visibility ids and the lanes that they are in.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S) -> (Snapped<S>, Ints<S>, Mask<S>) {
        let left = self.0.count.saturating_sub(LANES);
        let [x0, x1, x2, y0, y1, y2, a, b, c, depth_bias, visibility_ids] = self.0.get(simd, left);
        let live = LANE.load(simd).simd_lt(self.0.count as i32);
        self.0.count = left;
        let inverse_depth = [a.bitcast(), b.bitcast(), c.bitcast()];
        (
            Snapped { x: [x0, x1, x2], y: [y0, y1, y2], inverse_depth, depth_bias: depth_bias.bitcast() },
            visibility_ids,
            live,
        )
    }
}

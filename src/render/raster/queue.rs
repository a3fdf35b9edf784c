//! Triangles that wait to be filled.
//!
//! Of a packet's sixteen triangles, most face away, lie in another tile or fall between samples. The rest are gathered
//! here until they fill a vector again, so that the dearer work of setting them up is done on full lanes.

use super::setup::Snapped;
use crate::render::lanes::*;

/// Three corners' X, Y and nearness, a setback and a mark.
const FIELDS: usize = 11;

#[derive(Default)]
pub struct Queue {
    fields: [[i32; 2 * LANES]; FIELDS],
    count: usize,
}

impl Queue {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Adds the `live` triangles. Fewer than a vector of them must be waiting.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, Snapped { x, y, nearness, setback }: &Snapped<S>, marks: Ints<S>, live: Mask<S>) {
        let [a, b, c] = *nearness;
        let values =
            [x[0], x[1], x[2], y[0], y[1], y[2], a.bitcast(), b.bitcast(), c.bitcast(), setback.bitcast(), marks];
        let end = self.count % LANES;
        for (field, values) in self.fields.iter_mut().zip(&values) {
            values.compress(live).store_slice(&mut field[end..end + LANES]);
        }
        self.count = end + live.to_bitmask().count_ones() as usize;
    }

    /// Takes up to a vector of triangles, with their marks and the lanes that they are in.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S) -> (Snapped<S>, Ints<S>, Mask<S>) {
        let mut values = [ints(simd, 0); FIELDS];
        for (field, values) in self.fields.iter_mut().zip(&mut values) {
            *values = Ints::from_slice(simd, &field[..LANES]);
            field.copy_within(LANES.., 0);
        }
        let live = LANE.load(simd).simd_lt(self.count as i32);
        self.count = self.count.saturating_sub(LANES);
        let [x0, x1, x2, y0, y1, y2, a, b, c, setback, marks] = values;
        let nearness = [a.bitcast(), b.bitcast(), c.bitcast()];
        (Snapped { x: [x0, x1, x2], y: [y0, y1, y2], nearness, setback: setback.bitcast() }, marks, live)
    }
}

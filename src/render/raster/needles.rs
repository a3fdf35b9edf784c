//! Widens needle-shaped triangles in a shadow map. A rod that is thinner than the spacing of the samples would otherwise
//! slip between them, and its shadow would have gaps.

use crate::render::binning::Projected;
use crate::render::lanes::*;

/// A needle's blunt end is made this wide, in pixels. A strip of two needles is then at least half as wide throughout.
pub const LEAST_WIDTH: f32 = 0.9;
/// A shorter triangle is taken for one of many in a surface, which its neighbours cover.
const LEAST_LENGTH: f32 = 3.0;
/// In a mesh of many packets nearly all needles are of that kind, so the least length grows by one for so many.
const PACKETS_A_PIXEL: f32 = 32.0;

#[inline(always)]
pub fn widen<S: Simd>(corners: &mut [Projected<S>; 3], packets: usize) {
    let least_length = LEAST_LENGTH + packets as f32 / PACKETS_A_PIXEL;
    let zero = floats(corners[0].x.simd, 0.0);
    let (mut edges, mut squares) = ([[zero; 2]; 3], [zero; 3]);
    for from in 0..3 {
        let [x, y] = [corners[(from + 1) % 3].x - corners[from].x, corners[(from + 1) % 3].y - corners[from].y];
        (edges[from], squares[from]) = ([x, y], x * x + y * y);
    }
    let longest = squares[0].max(squares[1]).max(squares[2]);
    let area = edges[0][0] * edges[1][1] - edges[0][1] * edges[1][0];
    let shortest = squares[0].min(squares[1]).min(squares[2]);
    let needles = longest.simd_gt(least_length * least_length) & shortest.simd_lt(LEAST_WIDTH * LEAST_WIDTH);
    if !needles.any_true() {
        return;
    }
    // The ends of the short edge move apart, at right angles to the next edge.
    let per_length = longest.sqrt().recip();
    let spread = ((area.abs() * -per_length + LEAST_WIDTH) * per_length * 0.5).copysign(area);
    for from in 0..3 {
        let ([x, y], is_short) = (edges[(from + 1) % 3], needles & area.simd_ne(0.0) & squares[from].simd_eq(shortest));
        let shift = [is_short.select(y * spread, zero), is_short.select(-x * spread, zero)];
        for (corner, sign) in [(from, -1.0), ((from + 1) % 3, 1.0)] {
            corners[corner].x += shift[0] * sign;
            corners[corner].y += shift[1] * sign;
        }
    }
}

//! Triangle setup: the edge and inverse-depth equations of sixteen triangles.
//!
//! Corners are snapped to 1/256 of a pixel, and from there on edges are exact integers. Two triangles that share an
//! edge get opposite equations for it, and a sample exactly on it goes to the one whose top or left edge it is. So
//! every sample is covered once: a mesh has no cracks.

use crate::render::binning::Projected;
use crate::render::lanes::*;
use crate::render::samples::{offsets, spread};
use crate::render::tiles::{TILE, Tile};

const SUBPIXEL_BITS: u32 = 8;
const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// Samples lie on eighths of a pixel.
const EIGHTH_BITS: u32 = 3;
/// An edge's value changes by less than this across a tile, so greater values can be clamped to it.
const OUT_OF_REACH: i32 = 1 << 30;

/// Added to the slope that scales a depth bias, so that faces square to the eye move too. It is a fraction of the
/// inverse depth for each pixel.
const LEAST_SLOPE: f32 = 1.5e-4;

/// `across·x + down·y + start[sample]`, at column x and row y of the tile, for each of sixteen triangles.
#[derive(Clone, Copy)]
pub struct Equation<T, const N: usize> {
    pub across: Lanes<T>,
    pub down: Lanes<T>,
    pub start: [Lanes<T>; N],
}

/// Triangles ready to fill.
pub struct Triangles<const N: usize> {
    /// A sample is inside where none of the three is negative.
    pub edges: [Equation<i32, N>; 3],
    pub inverse_depth: Equation<f32, N>,
}

/// Triangles snapped to subpixels, counted from the centre of a tile's first pixel.
pub struct Snapped<S: Simd> {
    pub x: [Ints<S>; 3],
    pub y: [Ints<S>; 3],
    pub inverse_depth: [Floats<S>; 3],
    /// A triangle is pushed back by as much as its inverse depth changes over this many pixels.
    pub depth_bias: Floats<S>,
}

/// The first and last columns and rows of a tile in which triangles may cover a sample.
pub struct Spans<S: Simd> {
    pub first: [Ints<S>; 2],
    pub last: [Ints<S>; 2],
}

impl<S: Simd> Snapped<S> {
    /// Lanes outside the guard band get meaningless values.
    #[inline(always)]
    pub fn new(simd: S, corners: &[Projected<S>; 3], tile: &Tile, depth_bias: f32) -> Self {
        let (mut x, mut y) = ([ints(simd, 0); 3], [ints(simd, 0); 3]);
        for corner in 0..3 {
            x[corner] = rounded(corners[corner].x * SUBPIXELS as f32) - (tile.origin[0] * SUBPIXELS + SUBPIXELS / 2);
            y[corner] = rounded(corners[corner].y * SUBPIXELS as f32) - (tile.origin[1] * SUBPIXELS + SUBPIXELS / 2);
        }
        let inverse_depth = [corners[0].inverse_depth, corners[1].inverse_depth, corners[2].inverse_depth];
        Self { x, y, inverse_depth, depth_bias: floats(simd, depth_bias) }
    }

    /// Twice the area in square subpixels; negative where the corners run counter-clockwise, because Y runs down.
    #[inline(always)]
    pub fn area(&self) -> Floats<S> {
        let Self { x, y, .. } = *self;
        let (x1, y1, x2, y2) = (x[1] - x[0], y[1] - y[0], x[2] - x[0], y[2] - y[0]);
        // Floats lose a sliver's area to rounding, and integers wrap around for a large triangle's.
        let rough = to_floats(x1) * to_floats(y2) - to_floats(x2) * to_floats(y1);
        rough.abs().simd_lt(OUT_OF_REACH as f32).select(to_floats(x1 * y2 - x2 * y1), rough)
    }

    /// The least and the greatest coordinate along each axis.
    #[inline(always)]
    fn extremes(&self) -> [(Ints<S>, Ints<S>); 2] {
        let ([x0, x1, x2], [y0, y1, y2]) = (self.x, self.y);
        [(x0.min(x1).min(x2), x0.max(x1).max(x2)), (y0.min(y1).min(y2), y0.max(y1).max(y2))]
    }

    /// The triangles whose boxes reach into the tile and hold a sample.
    #[inline(always)]
    pub fn may_cover(&self, samples: usize) -> Mask<S> {
        let (Spans { first, last }, [(left, right), (top, bottom)]) = (self.spans(samples), self.extremes());
        let mut holds = Mask::splat(left.simd, false);
        for offset in offsets(samples) {
            // A sample lies between two coordinates if their offsets from it differ above the subpixel bits.
            let [x, y] = [offset[0] * (SUBPIXELS >> EIGHTH_BITS), offset[1] * (SUBPIXELS >> EIGHTH_BITS)];
            let (across, down) = ((left - (x + 1)) ^ (right - x), (top - (y + 1)) ^ (bottom - y));
            holds |= across.cast_unsigned().min(down.cast_unsigned()).simd_ge(SUBPIXELS as u32);
        }
        holds & first[0].simd_le(last[0]) & first[1].simd_le(last[1])
    }

    #[inline(always)]
    pub fn spans(&self, samples: usize) -> Spans<S> {
        let spread = spread(samples) * (SUBPIXELS >> EIGHTH_BITS);
        let mut spans = Spans { first: [self.x[0]; 2], last: [self.x[0]; 2] };
        for (axis, &(least, most)) in self.extremes().iter().enumerate() {
            spans.first[axis] = ((least + (SUBPIXELS - 1 - spread)) >> SUBPIXEL_BITS).max(0);
            spans.last[axis] = ((most + spread) >> SUBPIXEL_BITS).min(TILE as i32 - 1);
        }
        spans
    }

    #[inline(always)]
    pub fn triangles<const N: usize>(&self) -> Triangles<N> {
        let area = self.area();
        let reversed = area.simd_lt(0.0);
        let edges = [self.edge(0, 1, reversed), self.edge(1, 2, reversed), self.edge(2, 0, reversed)];
        Triangles { edges, inverse_depth: self.plane(area) }
    }

    #[inline(always)]
    fn edge<const N: usize>(&self, from: usize, to: usize, reversed: Mask<S>) -> Equation<i32, N> {
        let simd = reversed.token();
        let (across, down) = (self.y[from] - self.y[to], self.x[to] - self.x[from]);
        let (across, down) = (reversed.select(-across, across), reversed.select(-down, down));
        let top_or_left = across.simd_gt(0) | (across.simd_eq(0) & down.simd_gt(0));
        let tie = top_or_left.select(ints(simd, 0), ints(simd, -1));

        // The value at the first pixel takes 48 bits. Moving by whole pixels never changes the low eight, so they are
        // split off, and only decide how each sample's value is rounded down.
        let (by_x, by_y) = (across.widening_mul(-self.x[from]), down.widening_mul(-self.y[from]));
        let (low, high) = (by_x.0 + by_y.0, by_x.1 + by_y.1);
        let whole = (low >> SUBPIXEL_BITS).saturating_narrow(high >> SUBPIXEL_BITS);
        let whole = whole.max(-OUT_OF_REACH).min(OUT_OF_REACH);
        let eighths = ((low.narrow(high) & (SUBPIXELS - 1)) + tie) >> (SUBPIXEL_BITS - EIGHTH_BITS);
        let mut start = [Lanes::default(); N];
        for (start, &[x, y]) in start.iter_mut().zip(offsets(N)) {
            *start = (whole + ((eighths + across * x + down * y) >> EIGHTH_BITS)).into();
        }
        Equation { across: across.into(), down: down.into(), start }
    }

    #[inline(always)]
    fn plane<const N: usize>(&self, area: Floats<S>) -> Equation<f32, N> {
        let (x, y, [first, second, third]) = (self.x, self.y, self.inverse_depth);
        let (rise1, rise2, scale) = (second - first, third - first, floats(first.simd, SUBPIXELS as f32) / area);
        let across = (rise1 * to_floats(y[2] - y[0]) - rise2 * to_floats(y[1] - y[0])) * scale;
        let down = (rise2 * to_floats(x[1] - x[0]) - rise1 * to_floats(x[2] - x[0])) * scale;
        let to_corner = (across * to_floats(x[0]) + down * to_floats(y[0])) * (1.0 / SUBPIXELS as f32);
        let centre = first - to_corner - (across.abs() + down.abs() + first.abs() * LEAST_SLOPE) * self.depth_bias;
        let mut start = [Lanes::default(); N];
        for (start, &[x, y]) in start.iter_mut().zip(offsets(N)) {
            *start = if N == 1 { centre } else { centre + across * (x as f32 / 8.0) + down * (y as f32 / 8.0) }.into();
        }
        Equation { across: across.into(), down: down.into(), start }
    }
}

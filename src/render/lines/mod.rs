//! Lines over a tile's pixels: the edges of `wire` and `xray`, and traces.
//!
//! A pixel's coverage follows from its distance to the line, which is smoother than counting samples. Each pixel keeps
//! only its most opaque line, so a shared edge, or a corner of a path, is no darker than the rest.

mod edges;
mod traces;

pub use edges::{EDGE_WIDTH, draw_edges};
pub use traces::Traces;

use super::binning::{ViewSpace, clip_line};
use super::lanes::*;
use super::rgba::{Rgba, pack, unpack, values};
use super::samples::Samples;
use super::tiles::{ACROSS, BLOCK, PixelBox, Tile, TileBuffer};
use crate::appearance::Color;
use crate::geometry::Vector;

/// From a block's middle to its farthest pixel's centre, rounded up.
const BLOCK_RADIUS: f32 = 2.2;

/// A straight piece of a line in the picture.
#[derive(Clone, Copy)]
pub struct Segment {
    /// X, Y and inverse depth.
    ends: [[f32; 3]; 2],
    colors: [Color; 2],
    style: LineStyle,
}

#[derive(Clone, Copy)]
pub struct LineStyle {
    /// In pixels.
    width: f32,
    /// The line's opacity behind a face.
    hidden: f32,
    /// By how many pixels' width a line may be behind a face and still show.
    lift: f32,
}

impl Segment {
    /// Clips and projects a line in view space.
    #[cold]
    fn clipped<S: Simd>(
        simd: S,
        view: &ViewSpace,
        ends: [Vector; 2],
        colors: [Color; 2],
        style: LineStyle,
    ) -> Option<Self> {
        let ends = clip_line(view, ends)?.map(|end| {
            let pixel = view.project(Vectors::splat(simd, end.cast().into()));
            [pixel.x[0], pixel.y[0], pixel.inverse_depth[0]]
        });
        Some(Self { ends, colors, style })
    }

    #[inline(always)]
    fn rect(&self) -> PixelBox {
        let ([from, to], reach) = (self.ends, self.style.width / 2.0);
        let low = |axis: usize| (from[axis].min(to[axis]) - reach).floor() as i32;
        let high = |axis: usize| (from[axis].max(to[axis]) + reach).floor() as i32;
        PixelBox { low: [low(0), low(1)], high: [high(0), high(1)] }
    }

    /// How far these points are from it, and at what fraction of its length it comes nearest to them.
    #[inline(always)]
    fn distance<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> (Floats<S>, Floats<S>) {
        let [from, to] = self.ends;
        let (x, y, run, rise) = (x - from[0], y - from[1], to[0] - from[0], to[1] - from[1]);
        let fraction = within((x * run + y * rise) * (run * run + rise * rise).recip(), 0.0, 1.0);
        let (x, y) = (x - fraction * run, y - fraction * rise);
        ((x * x + y * y).sqrt(), fraction)
    }
}

/// The opacity and colour of the lines in a tile.
pub struct LineBuffer {
    strength: Box<TileBuffer<f32>>,
    color: Box<TileBuffer<i32>>,
}

impl Default for LineBuffer {
    fn default() -> Self {
        Self { strength: boxed(), color: boxed() }
    }
}

/// A tile to draw lines in, with the samples that may hide them. Lines are anti-aliased if `smooth`.
pub struct LineTarget<'a, S: Simd> {
    pub simd: S,
    pub line_buffer: &'a mut LineBuffer,
    pub view: &'a ViewSpace,
    pub tile: &'a Tile,
    pub samples: &'a Samples,
    pub smooth: bool,
}

impl<S: Simd> LineTarget<'_, S> {
    #[inline(never)]
    fn draw(&mut self, segment: &Segment) {
        kernel!(self.simd, {
            let (simd, tile, lane) = (self.simd, self.tile, LANE.load(self.simd));
            let [columns, rows] = tile.blocks_under(&segment.rect());
            let in_rect = lane.simd_ge(columns.start as i32) & lane.simd_lt(columns.end as i32);
            let x = to_floats(lane * BLOCK as i32 + (tile.origin[0] + BLOCK as i32 / 2));
            for row in rows {
                let y = floats(simd, (tile.origin[1] + (row * BLOCK + BLOCK / 2) as i32) as f32);
                let mut near = in_rect;
                if columns.len() > 2 {
                    near &= segment.distance([x, y]).0.simd_lt(segment.style.width / 2.0 + 0.5 + BLOCK_RADIUS);
                }
                for column in each_lane(near) {
                    self.draw_in(row * ACROSS + column, segment);
                }
            }
        });
    }

    #[inline(always)]
    fn draw_in(&mut self, block: usize, segment: &Segment) {
        let (simd, Segment { ends: [from, to], colors, style }) = (self.simd, segment);
        let (distance, fraction) = segment.distance(self.tile.centres(simd, block));
        let mut cover = within(-distance + (style.width / 2.0 + 0.5), 0.0, 1.0);
        if !self.smooth {
            cover = cover.round_ties_even();
        }

        let inverse_depth = fraction * (to[2] - from[2]) + from[2];
        let inverse_depth = inverse_depth + self.view.inverse_depth_of_a_pixel(inverse_depth) * style.lift;
        let mut shown = floats(simd, 0.0);
        for layer in self.samples.layers(block) {
            shown += inverse_depth
                .simd_ge(layer.inverse_depth.load(simd))
                .select(floats(simd, 1.0), floats(simd, style.hidden));
        }

        let (new, old) =
            (cover * shown * (self.samples.count as f32).recip(), self.line_buffer.strength[block].load(simd));
        let color = match colors {
            [first, last] if first == last => ints(simd, first.pixel() as i32),
            &[first, last] => pack(values(simd, first) + (values(simd, last) - values(simd, first)) * fraction),
        };
        self.line_buffer.strength[block] = new.max(old).into();
        self.line_buffer.color[block] = new.simd_gt(old).select(color, self.line_buffer.color[block].load(simd)).into();
    }

    /// Blends the lines onto the pixels, and clears the line buffer.
    #[inline(never)]
    pub fn composite(&mut self, pixels: &mut TileBuffer<i32>) {
        let simd = self.simd;
        kernel!(simd, {
            for ((pixels, stored), color) in
                pixels.iter_mut().zip(&mut *self.line_buffer.strength).zip(&*self.line_buffer.color)
            {
                let strength = stored.load(simd);
                if strength.simd_gt(0.0).any_true() {
                    let paint = unpack(color.load(simd));
                    *pixels = Rgba::from_pixels(pixels.load(simd)).under(paint, strength).to_pixels().into();
                    *stored = Lanes::default();
                }
            }
        });
    }
}

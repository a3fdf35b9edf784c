//! What a tile knows of each sample: how near the nearest triangle is, and that triangle's visibility id.

use crate::render::binning::ScreenBounds;
use crate::render::lanes::*;
use crate::render::tiles::{ACROSS, BLOCKS, Tile};

/// The most samples a pixel has.
pub const MOST: usize = 4;
/// The inverse depth where nothing is drawn.
const FAR: f32 = -1e30;

/// Where a pixel's samples lie, in eighths of a pixel from its centre. Four lie on a turned grid, so that they give as
/// many shades to an almost level edge as to a diagonal one.
pub const fn offsets(count: usize) -> &'static [[i32; 2]] {
    if count == 1 { &[[0, 0]] } else { &[[-1, 3], [3, 1], [-3, -1], [1, -3]] }
}

/// The greatest of the [`offsets`].
pub const fn spread(count: usize) -> i32 {
    if count == 1 { 0 } else { 3 }
}

/// One sample of each pixel in a block.
#[derive(Clone, Copy, Default)]
pub struct Layer {
    pub inverse_depth: Lanes<f32>,
    pub visibility_id: Lanes<i32>,
}

/// The samples of a tile.
pub struct Samples {
    layers: Box<[Layer; BLOCKS * MOST]>,
    /// For each block, an inverse depth that none of its samples is behind. It is raised only when it is found wanting, which
    /// costs less than keeping it up to date.
    hierarchical_z: [Lanes<f32>; ACROSS],
    /// How many layers each block has: 1 or `MOST`. The busiest kernels are compiled for each, as `N`.
    pub count: usize,
}

impl Default for Samples {
    fn default() -> Self {
        Self { layers: boxed(), hierarchical_z: Default::default(), count: 1 }
    }
}

impl Samples {
    #[inline(always)]
    pub fn layers(&self, block: usize) -> &[Layer] {
        &self.layers[block * self.count..][..self.count]
    }

    #[inline(always)]
    pub fn block<const N: usize>(&self, block: usize) -> &[Layer; N] {
        &self.layers.as_chunks().0[block]
    }

    #[inline(always)]
    pub fn block_mut<const N: usize>(&mut self, block: usize) -> &mut [Layer; N] {
        &mut self.layers.as_chunks_mut().0[block]
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, count: usize, visibility_id: i32) {
        self.count = count;
        self.hierarchical_z = [floats(simd, FAR).into(); ACROSS];
        for layer in &mut self.layers[..BLOCKS * count] {
            *layer = Layer { inverse_depth: floats(simd, FAR).into(), visibility_id: ints(simd, visibility_id).into() };
        }
    }

    /// Whether every sample under some screen bounds is nearer than it.
    #[inline(always)]
    pub fn hide<S: Simd>(&mut self, simd: S, tile: &Tile, screen_bounds: &ScreenBounds) -> bool {
        let ([columns, rows], lane) = (tile.blocks_under(&screen_bounds.rect), LANE.load(simd));
        let columns = lane.simd_ge(columns.start as i32) & lane.simd_lt(columns.end as i32);
        for row in rows {
            let mut hierarchical_z = self.hierarchical_z[row].load(simd);
            for column in each_lane(columns & hierarchical_z.simd_le(screen_bounds.inverse_depth)) {
                let mut farthest = floats(simd, f32::MAX);
                for layer in self.layers(row * ACROSS + column) {
                    farthest = farthest.min(layer.inverse_depth.load(simd));
                }
                if farthest.simd_le(screen_bounds.inverse_depth).any_true() {
                    return false;
                }
                hierarchical_z =
                    lane.simd_eq(column as i32).select(floats(simd, farthest.reduce_min()), hierarchical_z);
                self.hierarchical_z[row] = hierarchical_z.into();
            }
        }
        true
    }
}

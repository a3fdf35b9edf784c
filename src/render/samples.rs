//! A tile's depth and visibility buffer: the inverse depth and visibility id of the nearest triangle at each sample.

use crate::render::binning::ScreenBounds;
use crate::render::lanes::*;
use crate::render::tiles::{ACROSS, BLOCKS, Tile};

/// The most samples a pixel has.
pub const MOST_SAMPLES: usize = 4;
/// The inverse depth where nothing is drawn.
pub const FAR: f32 = -1e30;

/// Where a pixel's samples lie, in eighths of a pixel from its centre. Four lie on a rotated grid, which gives a nearly
/// level edge as many shades as a diagonal one.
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
    layers: Box<[Layer; BLOCKS * MOST_SAMPLES]>,
    /// For each block, a lower bound on its samples' inverse depth.
    hierarchical_z: [Lanes<f32>; ACROSS],
    /// A bit for each row of blocks that has been drawn in since. It is brought up to date only when a test needs it.
    pub stale_rows: u32,
    /// How many layers each block has: 1 or `MOST_SAMPLES`. The busiest kernels are compiled for each, as `N`.
    pub count: usize,
}

impl Default for Samples {
    fn default() -> Self {
        Self { layers: boxed(), hierarchical_z: Default::default(), stale_rows: 0, count: 1 }
    }
}

impl Samples {
    #[inline(always)]
    pub fn layers(&self, block: usize) -> &[Layer] {
        &self.layers[block * self.count..][..self.count]
    }

    #[inline(always)]
    pub fn layer(&self, block: usize, sample: usize) -> &Layer {
        &self.layers[(block * self.count + sample) % (BLOCKS * MOST_SAMPLES)]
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
    pub fn clear<S: Simd>(&mut self, simd: S, count: usize, inverse_depth: f32, visibility_id: i32) {
        (self.count, self.stale_rows) = (count, 0);
        self.hierarchical_z = [floats(simd, inverse_depth).into(); ACROSS];
        for layer in &mut self.layers[..BLOCKS * count] {
            *layer = Layer {
                inverse_depth: floats(simd, inverse_depth).into(),
                visibility_id: ints(simd, visibility_id).into(),
            };
        }
    }

    /// The occlusion test: whether every sample under the screen bounds is nearer than they are.
    #[inline(always)]
    pub fn hide<S: Simd>(&mut self, simd: S, tile: &Tile, screen_bounds: &ScreenBounds) -> bool {
        let ([columns, rows], lane) = (tile.blocks_under(&screen_bounds.rect), LANE.load(simd));
        // What shows at all mostly shows in its middle.
        let middle = self.layer((rows.start + rows.end - 1) / 2 * ACROSS + (columns.start + columns.end - 1) / 2, 0);
        if middle.inverse_depth.load(simd).simd_le(screen_bounds.inverse_depth).any_true() {
            return false;
        }
        let mut stale = self.stale_rows & ((1 << rows.end) - (1 << rows.start));
        self.stale_rows ^= stale;
        while stale != 0 {
            self.refresh(simd, stale.trailing_zeros() as usize % ACROSS);
            stale &= stale - 1;
        }
        let mut farthest = floats(simd, f32::MAX);
        for row in &self.hierarchical_z[rows] {
            farthest = farthest.min(row.load(simd));
        }
        let columns = lane.simd_ge(columns.start as i32) & lane.simd_lt(columns.end as i32);
        !(columns & farthest.simd_le(screen_bounds.inverse_depth)).any_true()
    }

    #[inline(never)]
    fn refresh<S: Simd>(&mut self, simd: S, row: usize) {
        kernel!(simd, {
            let (mut quads, layers) = ([Quad::default(); ACROSS], &self.layers[row * ACROSS * self.count..]);
            for (quad, layers) in quads.iter_mut().zip(layers.chunks_exact(self.count)) {
                let mut farthest = layers[0].inverse_depth.load(simd);
                for layer in &layers[1..] {
                    farthest = farthest.min(layer.inverse_depth.load(simd));
                }
                let (upper, lower) = farthest.split();
                let (first, second) = upper.min(lower).split();
                *quad = first.min(second).to_array();
            }
            let [a, b, c, d] = gather(simd, |block| &quads[block]);
            self.hierarchical_z[row] = a.min(b).min(c.min(d)).into();
        });
    }
}

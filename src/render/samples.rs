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
    /// For each block, a lower bound on its samples' inverse depth. It is raised only when a test against it fails,
    /// which costs less than keeping it up to date.
    hierarchical_z: [Lanes<f32>; ACROSS],
    /// How many layers each block has: 1 or `MOST_SAMPLES`. The busiest kernels are compiled for each, as `N`.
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
        self.count = count;
        self.hierarchical_z = [floats(simd, inverse_depth).into(); ACROSS];
        for layer in &mut self.layers[..BLOCKS * count] {
            *layer = Layer {
                inverse_depth: floats(simd, inverse_depth).into(),
                visibility_id: ints(simd, visibility_id).into(),
            };
        }
    }

    /// The pixels of a block in which some sample refers to a triangle.
    #[inline(always)]
    pub fn drawn<S: Simd, const N: usize>(&self, simd: S, block: usize) -> Mask<S> {
        let mut greatest = ints(simd, 0);
        for layer in self.block::<N>(block) {
            greatest = greatest.max(layer.visibility_id.load(simd));
        }
        greatest.simd_gt(0)
    }

    /// Starts again from the depths of `opaque`, with no triangles. What was drawn becomes the `ceiling`, behind which
    /// the next triangles must lie.
    #[inline(always)]
    pub fn peel<S: Simd>(&mut self, simd: S, opaque: &Self, is_first: bool, ceiling: &mut Vec<Lanes<f32>>) {
        self.count = opaque.count;
        self.hierarchical_z = opaque.hierarchical_z;
        ceiling.clear();
        for (layer, opaque) in self.layers.iter_mut().zip(&opaque.layers[..BLOCKS * opaque.count]) {
            let drawn =
                layer.visibility_id.load(simd).simd_gt(0).select(layer.inverse_depth.load(simd), floats(simd, FAR));
            ceiling.push(if is_first { floats(simd, f32::MAX) } else { drawn }.into());
            *layer = Layer { inverse_depth: opaque.inverse_depth, visibility_id: Lanes::default() };
        }
    }

    /// Whether any sample refers to a triangle.
    #[inline(always)]
    pub fn has_drawn<S: Simd>(&self, simd: S) -> bool {
        let mut greatest = ints(simd, 0);
        for layer in &self.layers[..BLOCKS * self.count] {
            greatest = greatest.max(layer.visibility_id.load(simd));
        }
        greatest.simd_gt(0).any_true()
    }

    /// The occlusion test: whether every sample under the screen bounds is nearer than they are.
    #[inline(always)]
    pub fn hide<S: Simd>(&mut self, simd: S, tile: &Tile, screen_bounds: &ScreenBounds) -> bool {
        let ([columns, rows], lane) = (tile.blocks_under(&screen_bounds.rect), LANE.load(simd));
        let columns = lane.simd_ge(columns.start as i32) & lane.simd_lt(columns.end as i32);
        for row in rows {
            let mut bounds = self.hierarchical_z[row].load(simd);
            for column in each_lane(columns & bounds.simd_le(screen_bounds.inverse_depth)) {
                let mut farthest = floats(simd, f32::MAX);
                for layer in self.layers(row * ACROSS + column) {
                    farthest = farthest.min(layer.inverse_depth.load(simd));
                }
                if farthest.simd_le(screen_bounds.inverse_depth).any_true() {
                    return false;
                }
                bounds = lane.simd_eq(column as i32).select(floats(simd, farthest.reduce_min()), bounds);
                self.hierarchical_z[row] = bounds.into();
            }
        }
        true
    }
}

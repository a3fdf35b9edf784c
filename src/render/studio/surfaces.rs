//! Which surface each sample of a tile shows, and which pixels show more than one.

use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::samples::{MOST_SAMPLES, Samples};
use crate::render::shade::surface::{bend, bend_of, same_item};
use crate::render::tiles::{BLOCK, BLOCKS, neighbours};

/// Samples of one item are alike if their faces bend by less than 18°, and their depths are within so many pixels.
const ALIKE: (f32, f32) = (bend_of(0.95), 4.0);
/// 10°, over which light changes about evenly.
const GENTLE: f32 = bend_of(0.985);
/// In place of the visibility id of a block that has several.
const MIXED: i32 = -1;

/// What one sample of each pixel in a block shows.
#[derive(Clone, Copy)]
pub struct Seen<S: Simd> {
    pub surface: Ints<S>,
    pub inverse_depth: Floats<S>,
}

impl<S: Simd> Seen<S> {
    /// Where the two can be shaded as one.
    #[inline(always)]
    pub fn is_like(&self, other: &Self, view: &ViewSpace) -> Mask<S> {
        let tolerance = view.inverse_depth_of_a_pixel(self.inverse_depth).abs() * ALIKE.1;
        same_item(self.surface, other.surface)
            & bend(self.surface, other.surface).simd_lt(ALIKE.0 as i32)
            & (self.inverse_depth - other.inverse_depth).abs().simd_le(tolerance)
    }
}

pub struct Surfaces {
    /// `N` for each block.
    layers: Box<[Lanes<i32>; BLOCKS * MOST_SAMPLES]>,
    /// For each block, the visibility id of all its samples, or `MIXED`.
    ids: [i32; BLOCKS],
    /// For each block, a bit for each pixel whose samples are not all alike.
    split: [u16; BLOCKS],
}

impl Default for Surfaces {
    fn default() -> Self {
        Self { layers: boxed(), ids: [0; BLOCKS], split: [0; BLOCKS] }
    }
}

impl Surfaces {
    /// Looks up each sample's visibility id in `table`.
    #[inline(always)]
    pub fn find<S: Simd, const N: usize>(&mut self, simd: S, view: &ViewSpace, table: &[i32], samples: &Samples) {
        for (block, surfaces) in self.layers.as_chunks_mut::<N>().0[..BLOCKS].iter_mut().enumerate() {
            let layers = samples.block::<N>(block);
            let (first, mut others) = (layers[0].visibility_id[0], ints(simd, 0));
            for layer in layers {
                others |= layer.visibility_id.load(simd) ^ first;
            }
            if others.simd_eq(0).all_true() {
                (self.ids[block], *surfaces) = (first, [ints(simd, table[first as usize]).into(); N]);
                continue;
            }
            self.ids[block] = MIXED;
            for (surfaces, layer) in surfaces.iter_mut().zip(layers) {
                for lane in 0..LANES {
                    surfaces[lane] = table[layer.visibility_id[lane] as u32 as usize];
                }
            }
        }
        for block in 0..BLOCKS {
            let mut whole = Mask::splat(simd, true);
            if self.ids[block] == MIXED {
                let first = self.seen::<S, N>(simd, samples, block, 0);
                for sample in 1..N {
                    whole &= first.is_like(&self.seen::<S, N>(simd, samples, block, sample), view);
                }
            }
            self.split[block] = !whole.to_bitmask() as u16;
        }
    }

    #[inline(always)]
    pub fn seen<S: Simd, const N: usize>(&self, simd: S, samples: &Samples, block: usize, sample: usize) -> Seen<S> {
        let inverse_depth = samples.block::<N>(block)[sample].inverse_depth.load(simd);
        Seen { surface: self.layers[block * N + sample].load(simd), inverse_depth }
    }

    #[inline(always)]
    pub fn is_empty(&self, block: usize) -> bool {
        self.ids[block] == 0
    }

    /// Whether one triangle covers a block and all its neighbours.
    #[inline(always)]
    pub fn is_plain(&self, block: usize) -> bool {
        self.ids[block] != MIXED && neighbours(block).iter().all(|&other| self.ids[other] == self.ids[block])
    }

    /// Whether the first samples of a block's pixels all show one item, and bend only a little.
    #[inline(always)]
    pub fn is_gentle<S: Simd, const N: usize>(&self, simd: S, block: usize) -> bool {
        let (all, middle) = (self.layers[block * N].load(simd), ints(simd, self.layers[block * N][BLOCK + 1]));
        (same_item(all, middle) & bend(all, middle).simd_lt(GENTLE as i32)).all_true()
    }

    /// Whether the first sample stands for the others, in each of a block's pixels and in those next to them.
    #[inline(always)]
    pub fn is_smooth(&self, block: usize) -> bool {
        let [left, right, above, below] = neighbours(block).map(|other| self.split[other]);
        self.split[block] | left & 0x8888 | right & 0x1111 | above & 0xf000 | below & 0x000f == 0
    }
}

//! The G-buffer's storage: a normal and a colour for each sample of a tile.

use crate::render::lanes::*;
use crate::render::samples::{MOST_SAMPLES, Samples};
use crate::render::shade::Fragments;
use crate::render::tiles::BLOCKS;

/// What covers a block.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cover {
    #[default]
    Nothing,
    /// The triangle with this visibility id covers every sample. Only the first layer is stored.
    Whole(i32),
    Mixed,
}

pub struct Layers {
    pub covers: Box<[Cover; BLOCKS]>,
    /// `N` for each block.
    layers: Box<[(StoredVectors, Lanes<i32>); BLOCKS * MOST_SAMPLES]>,
}

impl Default for Layers {
    fn default() -> Self {
        Self { covers: boxed(), layers: boxed() }
    }
}

impl Layers {
    #[inline(always)]
    pub fn store<S: Simd, const N: usize>(
        &mut self,
        block: usize,
        fragments: Option<[Fragments<S>; N]>,
        samples: &Samples,
    ) {
        self.covers[block] = Cover::Nothing;
        let Some(fragments) = fragments else { return };
        let (simd, layers) = (fragments[0].color.simd, samples.block::<N>(block));
        let (first, mut same) = (layers[0].visibility_id[0], Mask::splat(simd, true));
        for layer in layers {
            same &= layer.visibility_id.load(simd).simd_eq(first);
        }
        self.covers[block] = if same.all_true() { Cover::Whole(first) } else { Cover::Mixed };
        for (layer, fragments) in self.layers[block * N..].iter_mut().zip(&fragments) {
            *layer = (fragments.normal.store(), fragments.color.into());
            if same.all_true() {
                break;
            }
        }
    }

    /// One layer of a block. Samples that the model does not cover are zeros.
    #[inline(always)]
    pub fn fragments<S: Simd, const N: usize>(&self, simd: S, block: usize, sample: usize) -> Fragments<S> {
        let (normal, color) = match self.covers[block] {
            Cover::Nothing => &(StoredVectors::ZERO, Lanes([0; LANES])),
            Cover::Whole(_) => &self.layers[block * N],
            Cover::Mixed => &self.layers[block * N + sample],
        };
        Fragments { normal: normal.load(simd), color: color.load(simd) }
    }
}

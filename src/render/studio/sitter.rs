//! The model as it sits in one tile: a normal and a colour for every sample.

use crate::render::lanes::*;
use crate::render::raster::{MOST, Samples};
use crate::render::scene::Scene;
use crate::render::shade::{Facets, Spots};
use crate::render::tiles::{BLOCKS, Tile, boxed};

pub struct Sitter {
    /// `N` layers for each block. Those of a block that the model is not in are left as they were.
    layers: Box<[(StoredVectors, Lanes<i32>); BLOCKS * MOST]>,
    present: [bool; BLOCKS],
}

impl Default for Sitter {
    fn default() -> Self {
        Self { layers: boxed(), present: [false; BLOCKS] }
    }
}

impl Sitter {
    pub fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        scene: &Scene,
        tile: &Tile,
        facets: &mut Facets,
        samples: &Samples,
    ) {
        self.present.fill(false);
        if facets.is_empty() {
            return;
        }
        kernel!(simd, {
            for block in 0..BLOCKS {
                let Some(spots) = facets.spots::<S, N>(simd, scene, tile, block, samples) else { continue };
                self.present[block] = true;
                for (layer, spots) in self.layers[block * N..][..N].iter_mut().zip(spots) {
                    *layer = (spots.normal.store(), spots.color.into());
                }
            }
        });
    }

    #[inline(always)]
    pub fn is_in(&self, block: usize) -> bool {
        self.present[block]
    }

    /// Zeros where the model is not.
    #[inline(always)]
    pub fn normal<const N: usize>(&self, block: usize, sample: usize) -> &StoredVectors {
        if self.present[block] { &self.layers[block * N + sample].0 } else { &StoredVectors::ZERO }
    }

    /// For a block that the model is in.
    #[inline(always)]
    pub fn spots<S: Simd, const N: usize>(&self, simd: S, block: usize, sample: usize) -> Spots<S> {
        let (normal, color) = &self.layers[block * N + sample];
        Spots { normal: normal.load(simd), color: color.load(simd) }
    }
}

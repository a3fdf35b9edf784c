//! The model as it sits in one tile, and the spots on it that need lighting.
//!
//! Light costs far more than coverage. So a pixel's samples are lit as one where they lie on one smooth surface, and the
//! spots of a whole tile are packed into full vectors before any is lit.

use super::outline::outline;
use crate::render::lanes::*;
use crate::render::raster::{MOST, Samples};
use crate::render::rgba::{Rgba, unpack};
use crate::render::scene::{Scene, View};
use crate::render::shade::{Facets, Spots};
use crate::render::tiles::{BLOCKS, Tile, neighbours};

/// Samples are lit as one if their normals' dot product is above this, and their depths differ by fewer pixels.
const ALIKE: (f32, f32) = (0.98, 4.0);

/// What covers a block.
#[derive(Clone, Copy, Default, PartialEq)]
enum Cover {
    #[default]
    Nothing,
    /// One triangle, with this mark, has every sample. Only the first layer is stored.
    Whole(i32),
    Mixed,
}

/// Some of a block's pixels, each with one spot that stands for this much of it.
struct Portion {
    block: usize,
    pixels: u64,
    weight: Lanes<f32>,
}

/// Sixteen spots, with their pixels' centres and their nearness.
pub struct Unlit<S: Simd> {
    pub spots: Spots<S>,
    pub centres: [Floats<S>; 2],
    pub nearness: Floats<S>,
}

pub struct Sitter {
    covers: Box<[Cover; BLOCKS]>,
    /// The normals and colours of `N` layers for each block.
    layers: Box<[(StoredVectors, Lanes<i32>); BLOCKS * MOST]>,
    /// In the order of their blocks.
    portions: Vec<Portion>,
    /// The portions' spots: colour, normal, centre and nearness. Lighting replaces the colour.
    packed: Packed<7, { (BLOCKS * MOST + 1) * LANES }>,
}

impl Default for Sitter {
    fn default() -> Self {
        Self { covers: boxed(), layers: boxed(), portions: Vec::new(), packed: Packed::default() }
    }
}

impl Sitter {
    /// Finds the spots of a tile. `outlines` is the strength of its outlines.
    #[inline(never)]
    pub fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        (scene, tile): (&Scene, &Tile),
        facets: &mut Facets,
        samples: &Samples,
        outlines: f32,
    ) {
        self.portions.clear();
        self.packed.count = 0;
        if facets.is_empty() {
            return;
        }
        kernel!(simd, {
            for block in 0..BLOCKS {
                let spots = facets.spots::<S, N>(simd, scene, tile, block, samples);
                self.store::<S, N>(block, spots, samples);
            }
            for block in 0..BLOCKS {
                if self.covers[block] != Cover::Nothing {
                    self.divide::<S, N>(&scene.pass.view, tile.centres(simd, block), block, samples, outlines);
                }
            }
        });
    }

    #[inline(always)]
    fn store<S: Simd, const N: usize>(&mut self, block: usize, spots: Option<[Spots<S>; N]>, samples: &Samples) {
        self.covers[block] = Cover::Nothing;
        let Some(spots) = spots else { return };
        let (simd, layers) = (spots[0].color.simd, samples.block::<N>(block));
        let (first, mut same) = (layers[0].mark[0], Mask::splat(simd, true));
        for layer in layers {
            same &= layer.mark.load(simd).simd_eq(first);
        }
        self.covers[block] = if same.all_true() { Cover::Whole(first) } else { Cover::Mixed };
        for (layer, spots) in self.layers[block * N..].iter_mut().zip(&spots) {
            *layer = (spots.normal.store(), spots.color.into());
            if same.all_true() {
                break;
            }
        }
    }

    /// Zeros where the model is not.
    #[inline(always)]
    pub(super) fn spots<S: Simd, const N: usize>(&self, simd: S, block: usize, sample: usize) -> Spots<S> {
        let (normal, color) = match self.covers[block] {
            Cover::Nothing => &(StoredVectors::ZERO, Lanes([0; LANES])),
            Cover::Whole(_) => &self.layers[block * N],
            Cover::Mixed => &self.layers[block * N + sample],
        };
        Spots { normal: normal.load(simd), color: color.load(simd) }
    }

    /// Divides a block into portions.
    #[inline(always)]
    fn divide<S: Simd, const N: usize>(
        &mut self,
        view: &View,
        centres: [Floats<S>; 2],
        block: usize,
        samples: &Samples,
        outlines: f32,
    ) {
        let (simd, layers, cover) = (centres[0].simd, samples.block::<N>(block), self.covers[block]);
        if cover != Cover::Mixed && neighbours(block).iter().all(|&other| self.covers[other] == cover) {
            let unlit =
                Unlit { spots: self.spots::<S, N>(simd, block, 0), centres, nearness: layers[0].nearness.load(simd) };
            return self.add(block, Mask::splat(simd, true), &unlit, floats(simd, 1.0));
        }

        let (zero, share) = (floats(simd, 0.0), floats(simd, 1.0 / N as f32));
        let (mut waiting, mut weights) = ([Mask::splat(simd, false); N], [zero; N]);
        for sample in 0..N {
            waiting[sample] = layers[sample].mark.load(simd).simd_gt(0);
            weights[sample] = share - share * outline::<S, N>(simd, view, samples, self, block, sample) * outlines;
        }
        // In each round, each pixel's first waiting sample stands for itself and for those like it.
        for round in 0..N {
            let (mut first, mut nearness) = (self.spots::<S, N>(simd, block, round), zero);
            let mut pixels = Mask::splat(simd, false);
            for sample in (round..N).rev() {
                first = self.spots::<S, N>(simd, block, sample).or(waiting[sample], first);
                nearness = waiting[sample].select(layers[sample].nearness.load(simd), nearness);
                pixels |= waiting[sample];
            }
            if !pixels.any_true() {
                break;
            }
            let (mut weight, tolerance) = (zero, view.nearness_of_a_pixel(nearness) * ALIKE.1);
            for sample in round..N {
                let Spots { normal, color } = self.spots::<S, N>(simd, block, sample);
                let unlike = color.simd_ne(first.color)
                    | normal.dot(first.normal).simd_lt(ALIKE.0)
                    | (layers[sample].nearness.load(simd) - nearness).abs().simd_gt(tolerance);
                weight += (waiting[sample] & !unlike).select(weights[sample], zero);
                waiting[sample] &= unlike;
            }
            self.add(block, pixels, &Unlit { spots: first, centres, nearness }, weight);
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, block: usize, pixels: Mask<S>, unlit: &Unlit<S>, weight: Floats<S>) {
        let Unlit { spots: Spots { normal: Vectors { x, y, z }, color }, centres: [across, down], nearness } = *unlit;
        self.packed.push(
            [color, x.bitcast(), y.bitcast(), z.bitcast(), across.bitcast(), down.bitcast(), nearness.bitcast()],
            pixels,
        );
        self.portions.push(Portion { block, pixels: pixels.to_bitmask(), weight: weight.into() });
    }

    /// How many vectors of spots there are to light. The last may have lanes left from an earlier tile.
    pub fn vectors(&self) -> usize {
        self.packed.count.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn unlit<S: Simd>(&self, simd: S, vector: usize) -> Unlit<S> {
        let [color, x, y, z, across, down, nearness] = self.packed.get(simd, vector * LANES);
        let normal = Vectors { x: x.bitcast(), y: y.bitcast(), z: z.bitcast() };
        Unlit {
            spots: Spots { normal, color },
            centres: [across.bitcast(), down.bitcast()],
            nearness: nearness.bitcast(),
        }
    }

    #[inline(always)]
    pub fn set_lit<S: Simd>(&mut self, vector: usize, pixels: Ints<S>) {
        self.packed.set(0, vector * LANES, pixels);
    }

    /// The lit model in a block, unless it is not there. Blocks are asked for in order, with one `cursor`.
    #[inline(always)]
    pub fn lit<S: Simd>(&self, simd: S, block: usize, samples: &Samples, cursor: &mut Cursor) -> Option<Rgba<S>> {
        let (zero, first) = (floats(simd, 0.0), cursor.portion);
        let mut sum = Rgba { color: Vectors::splat(simd, [0.0; 3]), alpha: zero };
        while let Some(portion) = self.portions.get(cursor.portion).filter(|portion| portion.block == block) {
            let pixels = self.packed.get(simd, cursor.spot)[0].expand(Mask::from_bitmask(simd, portion.pixels));
            sum.color = sum.color + unpack(pixels) * portion.weight.load(simd);
            *cursor = Cursor { portion: cursor.portion + 1, spot: cursor.spot + portion.pixels.count_ones() as usize };
        }
        if cursor.portion == first {
            return None;
        }
        for layer in samples.layers(block) {
            sum.alpha += layer.mark.load(simd).simd_gt(0).select(floats(simd, 1.0), zero);
        }
        Some(Rgba { alpha: sum.alpha * (samples.count as f32).recip(), ..sum })
    }
}

/// How far the lit portions have been read.
#[derive(Default)]
pub struct Cursor {
    portion: usize,
    spot: usize,
}

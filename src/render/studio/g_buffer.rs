//! One tile's G-buffer. Samples on the same smooth surface are shaded once, because lighting costs more than coverage.
//! The fragments of a whole tile are packed into full vectors before any is lit.

use super::layers::{Cover, Layers};
use super::outline::outline;
use crate::render::binning::{Binned, ViewSpace};
use crate::render::lanes::*;
use crate::render::rgba::{Rgba, unpack};
use crate::render::samples::{MOST_SAMPLES, Samples};
use crate::render::shade::{Fragments, Interpolator};
use crate::render::tiles::{BLOCKS, Tile, neighbours};

/// Samples are shaded as one if their normals' dot product is above the first number, and their depths are within the
/// second, in pixels.
const ALIKE: (f32, f32) = (0.98, 4.0);

/// Samples that share one fragment, in each of a block's `pixels`. `weight` is the fraction of the pixel they cover.
struct SampleGroup {
    block: usize,
    pixels: u64,
    weight: Lanes<f32>,
}

/// Sixteen fragments, with their pixels' centres and their inverse depth.
pub struct Unlit<S: Simd> {
    pub fragments: Fragments<S>,
    pub centres: [Floats<S>; 2],
    pub inverse_depth: Floats<S>,
}

#[derive(Default)]
pub struct GBuffer {
    layers: Layers,
    /// In the order of their blocks.
    groups: Vec<SampleGroup>,
    /// The sample groups' fragments: colour, normal, centre and inverse depth. Lighting replaces the colour.
    packed: Packed<7, { (BLOCKS * MOST_SAMPLES + 1) * LANES }>,
}

impl GBuffer {
    /// Finds the fragments of a tile. `outlines` is the strength of its outlines.
    #[inline(never)]
    pub fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        (binned, tile): (&Binned, &Tile),
        interpolator: &mut Interpolator,
        samples: &Samples,
        outlines: f32,
    ) {
        self.groups.clear();
        self.packed.count = 0;
        if interpolator.is_empty() {
            return;
        }
        kernel!(simd, {
            for block in 0..BLOCKS {
                let fragments = interpolator.fragments::<S, N>(simd, binned, tile, block, samples);
                self.layers.store::<S, N>(block, fragments, samples);
            }
            for block in 0..BLOCKS {
                if self.layers.covers[block] != Cover::Nothing {
                    self.divide::<S, N>(&binned.pass.view, tile.centres(simd, block), block, samples, outlines);
                }
            }
        });
    }

    /// Divides a block into sample groups.
    #[inline(always)]
    fn divide<S: Simd, const N: usize>(
        &mut self,
        view: &ViewSpace,
        centres: [Floats<S>; 2],
        block: usize,
        samples: &Samples,
        outlines: f32,
    ) {
        let (simd, layers, cover) = (centres[0].simd, samples.block::<N>(block), self.layers.covers[block]);
        if cover != Cover::Mixed && neighbours(block).iter().all(|&other| self.layers.covers[other] == cover) {
            let unlit = Unlit {
                fragments: self.layers.fragments::<S, N>(simd, block, 0),
                centres,
                inverse_depth: layers[0].inverse_depth.load(simd),
            };
            return self.add(block, Mask::splat(simd, true), &unlit, floats(simd, 1.0));
        }

        let (zero, fraction) = (floats(simd, 0.0), floats(simd, 1.0 / N as f32));
        let (mut waiting, mut weights) = ([Mask::splat(simd, false); N], [zero; N]);
        for sample in 0..N {
            waiting[sample] = layers[sample].visibility_id.load(simd).simd_gt(0);
            weights[sample] =
                fraction - fraction * outline::<S, N>(simd, view, samples, &self.layers, block, sample) * outlines;
        }
        // Each round takes each pixel's first ungrouped sample, and groups similar samples with it.
        for round in 0..N {
            let (mut first, mut inverse_depth) = (self.layers.fragments::<S, N>(simd, block, round), zero);
            let mut pixels = Mask::splat(simd, false);
            for sample in (round..N).rev() {
                first = self.layers.fragments::<S, N>(simd, block, sample).or(waiting[sample], first);
                inverse_depth = waiting[sample].select(layers[sample].inverse_depth.load(simd), inverse_depth);
                pixels |= waiting[sample];
            }
            if !pixels.any_true() {
                break;
            }
            let (mut weight, tolerance) = (zero, view.inverse_depth_of_a_pixel(inverse_depth) * ALIKE.1);
            for sample in round..N {
                let Fragments { normal, color } = self.layers.fragments::<S, N>(simd, block, sample);
                let unlike = color.simd_ne(first.color)
                    | normal.dot(first.normal).simd_lt(ALIKE.0)
                    | (layers[sample].inverse_depth.load(simd) - inverse_depth).abs().simd_gt(tolerance);
                weight += (waiting[sample] & !unlike).select(weights[sample], zero);
                waiting[sample] &= unlike;
            }
            self.add(block, pixels, &Unlit { fragments: first, centres, inverse_depth }, weight);
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, block: usize, pixels: Mask<S>, unlit: &Unlit<S>, weight: Floats<S>) {
        let Unlit {
            fragments: Fragments { normal: Vectors { x, y, z }, color },
            centres: [across, down],
            inverse_depth,
        } = *unlit;
        self.packed.push(
            [color, x.bitcast(), y.bitcast(), z.bitcast(), across.bitcast(), down.bitcast(), inverse_depth.bitcast()],
            pixels,
        );
        self.groups.push(SampleGroup { block, pixels: pixels.to_bitmask(), weight: weight.into() });
    }

    /// How many vectors of fragments there are to light. The last may have lanes left from an earlier tile.
    pub fn vectors(&self) -> usize {
        self.packed.count.div_ceil(LANES)
    }

    #[inline(always)]
    pub fn unlit<S: Simd>(&self, simd: S, vector: usize) -> Unlit<S> {
        let [color, x, y, z, across, down, inverse_depth] = self.packed.get(simd, vector * LANES);
        let normal = Vectors { x: x.bitcast(), y: y.bitcast(), z: z.bitcast() };
        Unlit {
            fragments: Fragments { normal, color },
            centres: [across.bitcast(), down.bitcast()],
            inverse_depth: inverse_depth.bitcast(),
        }
    }

    #[inline(always)]
    pub fn set_lit<S: Simd>(&mut self, vector: usize, pixels: Ints<S>) {
        self.packed.set(0, vector * LANES, pixels);
    }

    /// The lit model in a block, or `None` if it is absent there. Read the blocks in order, with one `cursor`.
    #[inline(always)]
    pub fn lit<S: Simd>(&self, simd: S, block: usize, samples: &Samples, cursor: &mut Cursor) -> Option<Rgba<S>> {
        let (zero, first) = (floats(simd, 0.0), cursor.group);
        let mut sum = Rgba { color: Vectors::splat(simd, [0.0; 3]), alpha: zero };
        while let Some(group) = self.groups.get(cursor.group).filter(|group| group.block == block) {
            let pixels = self.packed.get(simd, cursor.fragment)[0].expand(Mask::from_bitmask(simd, group.pixels));
            sum.color = sum.color + unpack(pixels) * group.weight.load(simd);
            *cursor =
                Cursor { group: cursor.group + 1, fragment: cursor.fragment + group.pixels.count_ones() as usize };
        }
        if cursor.group == first {
            return None;
        }
        for layer in samples.layers(block) {
            sum.alpha += layer.visibility_id.load(simd).simd_gt(0).select(floats(simd, 1.0), zero);
        }
        Some(Rgba { alpha: sum.alpha * (samples.count as f32).recip(), ..sum })
    }
}

/// How far the lit sample groups have been read.
#[derive(Default)]
pub struct Cursor {
    group: usize,
    fragment: usize,
}

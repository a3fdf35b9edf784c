//! The `flat` style: one shade a face, mixed on the 0–255 values.

use super::{Fragments, Interpolator};
use crate::render::binning::Binned;
use crate::render::lanes::*;
use crate::render::rgba::{Rgba, alpha_of, pack, unpack};
use crate::render::samples::{Samples, offsets};
use crate::render::tiles::{BLOCKS, Tile, TileBuffer};

/// Toward the light in view space, behind the viewer's left shoulder: (-2, 3, 1), normalised.
const LIGHT: [f32; 3] = [-0.534_522_5, 0.801_783_7, 0.267_261_24];

/// `colour × (0.5 + 0.5 × shading × max(0, n·l))`. The normal may have any length.
#[inline(always)]
pub fn shade<S: Simd>(color: Vectors<S>, normal: Vectors<S>, shading: f32) -> Vectors<S> {
    let cosine = normal.along(LIGHT) / normal.length();
    color * (within(cosine, 0.0, 1.0) * (0.5 * shading) + 0.5)
}

/// Shades the samples of triangles whose colour varies, replacing their visibility ids with finished pixels.
pub fn shade_patterns<S: Simd, const N: usize>(
    simd: S,
    binned: &Binned,
    tile: &Tile,
    shading: f32,
    interpolator: &mut Interpolator,
    samples: &mut Samples,
) {
    if interpolator.is_empty() {
        return;
    }
    kernel!(simd, {
        for block in 0..BLOCKS {
            if samples.drawn::<S, N>(simd, block).any_true() {
                let pixels = shade_block::<S, N>(simd, (binned, tile, samples), block, shading, interpolator);
                for (layer, pixels) in samples.block_mut::<N>(block).iter_mut().zip(pixels) {
                    let ids = layer.visibility_id.load(simd);
                    layer.visibility_id = ids.simd_gt(0).select(pixels | !0x00ff_ffff, ids).into();
                }
            }
        }
    });
}

/// The mean of each pixel's samples in a block of translucent faces.
#[inline(always)]
pub fn translucent<S: Simd, const N: usize>(
    simd: S,
    drawn: (&Binned, &Tile, &Samples),
    block: usize,
    shading: f32,
    interpolator: &mut Interpolator,
) -> Rgba<S> {
    let (mut sum, share) = (Rgba::from_pixels(ints(simd, 0)), floats(simd, 1.0 / N as f32));
    for pixels in shade_block::<S, N>(simd, drawn, block, shading, interpolator) {
        let Rgba { color, alpha } = Rgba::from_pixels(pixels);
        sum = Rgba { color: color.mul_add(share, sum.color), alpha: alpha.mul_add(share, sum.alpha) };
    }
    sum
}

/// The pixel of each sample of a block that refers to a triangle, and 0 for the others.
#[inline(never)]
fn shade_block<S: Simd, const N: usize>(
    simd: S,
    (binned, tile, samples): (&Binned, &Tile, &Samples),
    block: usize,
    shading: f32,
    interpolator: &mut Interpolator,
) -> [Ints<S>; N] {
    kernel!(simd, {
        let (layers, [x, y]) = (samples.block::<N>(block), tile.centres(simd, block));
        let (mut pixels, mut differences) = ([ints(simd, 0); N], ints(simd, 0));
        for layer in layers {
            differences |= layer.visibility_id.load(simd) ^ layers[0].visibility_id.load(simd);
        }
        // Where each pixel shows one triangle, its centre stands for its samples.
        let is_whole = differences.simd_eq(0).all_true();
        for (sample, offset) in offsets(if is_whole { 1 } else { N }).iter().enumerate() {
            let ids = layers[sample].visibility_id.load(simd).max(0);
            if ids.simd_eq(0).all_true() {
                continue;
            }
            let sight = binned.pass.view.unproject([x + offset[0] as f32 / 8.0, y + offset[1] as f32 / 8.0]);
            let Fragments { normal, color } = interpolator.fragments(binned, &ids.into(), sight);
            let shaded = pack(shade(unpack(color), normal, shading)) & (color | 0x00ff_ffff);
            pixels[sample] = ids.simd_gt(0).to_vector() & shaded;
        }
        if is_whole { [pixels[0]; N] } else { pixels }
    })
}

/// Each pixel becomes the mean of its samples, whose visibility ids are finished pixels.
#[inline(always)]
pub fn resolve<S: Simd, const N: usize>(simd: S, samples: &Samples, transparent: bool, pixels: &mut TileBuffer<i32>) {
    const ALTERNATE: i32 = 0x00ff_00ff;
    for (block, pixels) in pixels.iter_mut().enumerate() {
        // Each number sums two channels, and starts at `N / 2` so that the mean is rounded.
        let mut sums = [ints(simd, N as i32 / 2 * 0x0001_0001); 2];
        for layer in samples.block::<N>(block) {
            let visibility_id = layer.visibility_id.load(simd);
            sums = [sums[0] + (visibility_id & ALTERNATE), sums[1] + ((visibility_id >> 8) & ALTERNATE)];
        }
        let mut mean = ((sums[0] >> N.ilog2()) & ALTERNATE) | (((sums[1] >> N.ilog2()) & ALTERNATE) << 8);
        if transparent && N > 1 {
            mean = Rgba { color: unpack(mean), alpha: alpha_of(mean) }.to_pixels();
        }
        *pixels = mean.into();
    }
}

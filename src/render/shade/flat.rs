//! The `flat` style: one shade a face, mixed on the 0–255 values.

use super::{Fragments, Interpolator};
use crate::render::binning::Binned;
use crate::render::lanes::*;
use crate::render::rgba::{Rgba, pack, unpack};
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

/// Shades the samples of triangles with vertex colours, replacing their visibility ids with finished pixels.
pub fn blend_corners<S: Simd, const N: usize>(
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
            let [x, y] = tile.centres(simd, block);
            for (layer, offset) in samples.block_mut::<N>(block).iter_mut().zip(offsets(N)) {
                let ids = layer.visibility_id.load(simd);
                if ids.simd_gt(0).any_true() {
                    let sight = binned.pass.view.unproject([x + offset[0] as f32 / 8.0, y + offset[1] as f32 / 8.0]);
                    let Fragments { normal, color } = interpolator.fragments(binned, &ids.max(0).into(), sight);
                    layer.visibility_id =
                        ids.simd_gt(0).select(pack(shade(unpack(color), normal, shading)), ids).into();
                }
            }
        }
    });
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
            mean = Rgba { color: unpack(mean), alpha: to_floats((mean >> 24) & 0xff) * (1.0 / 255.0) }.to_pixels();
        }
        *pixels = mean.into();
    }
}

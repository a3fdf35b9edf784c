//! The soft shadows on the ground. Both are blurred from shadow maps, at one texel for each block of the key light's.

use super::grey_texture::GreyTexture;
use super::shadow_map::ShadowMap;
use crate::render::lanes::*;
use crate::render::tiles::{ACROSS, BLOCK};

/// A shadow's blur for each unit of height that it falls: about the key light's radius, as an angle.
const SOFTNESS: f32 = 0.03;
/// The blurs, in texels, at which a shadow begins to lose its sharp edge, and has lost it.
const SHARP: [f32; 2] = [0.15, 1.0];
/// Up to what heights, in texels, a part counts as touching the ground and as near it.
const TOUCHING: f32 = 3.0;
pub const NEAR: f32 = 30.0;
/// For each blur: its stride, and how much the ground darkens under what touches it and under what is near it.
const BLURS: [(usize, [f32; 2]); 3] = [(1, [0.45, 0.0]), (2, [0.25, 0.1]), (4, [0.0, 0.5])];

/// The key light's shadow, which is softer the farther it falls.
///
/// The casters' silhouette is blurred several times, each wider than the last. Each texel takes the blur whose width
/// suits the height of the casters around it.
#[derive(Default)]
pub struct Penumbra {
    /// The fraction of the light that is lost.
    pub shade: GreyTexture,
    /// 1 where the casters are so low that even the narrowest blur is too wide.
    pub sharpness: GreyTexture,
    cover: GreyTexture,
    /// The cover times the casters' height.
    raised: GreyTexture,
}

impl Penumbra {
    /// A height of 1 in `lit` is `tallest` of its own texels.
    #[inline(always)]
    pub fn blur<S: Simd>(&mut self, simd: S, lit: &ShadowMap, tallest: f32) {
        let Self { shade, sharpness, cover, raised } = self;
        let size = lit.size().map(|side| side / BLOCK);
        [&mut *shade, sharpness, cover, raised].into_iter().for_each(|texture| texture.resize(size));
        for run in 0..shade.runs() {
            let (column, row) = (run % (size[0] / LANES), run / (size[0] / LANES));
            let summary = &lit.summaries[column * (size[1] / ACROSS) + row / ACROSS];
            cover.set_run(run, summary.cover[row % ACROSS].load(simd));
            raised.set_run(run, summary.height[row % ACROSS].load(simd));
        }
        for stride in [1, 2] {
            cover.blur(simd, stride);
            raised.blur(simd, stride);
            for run in 0..shade.runs() {
                let cover = cover.run(simd, run);
                let wanted = raised.run(simd, run) / (cover + 1e-9) * (SOFTNESS * tallest);
                if stride == 1 {
                    sharpness.set_run(run, ramp(wanted, [SHARP[1], SHARP[0]]) * ramp(cover, [0.0, 1e-3]));
                    shade.set_run(run, cover);
                } else {
                    shade.set_run(run, lerp(shade.run(simd, run), cover, ramp(wanted, [1.0, 2.5])));
                }
            }
        }
    }
}

/// The fraction of the sky that the ground loses, around what touches it or is near it.
#[derive(Default)]
pub struct Contact {
    pub shade: GreyTexture,
    touching: GreyTexture,
    near: GreyTexture,
}

impl Contact {
    /// The heights of `below` fall from 1 at the ground to 0 at [`NEAR`] texels above it.
    #[inline(always)]
    pub fn blur<S: Simd>(&mut self, simd: S, below: &ShadowMap) {
        let Self { shade, touching, near } = self;
        [&mut *shade, touching, near].into_iter().for_each(|texture| texture.resize(below.size()));
        shade.texels.fill(0.0);
        for run in 0..shade.runs() {
            let mut sums = [floats(simd, 0.0); 2];
            for nearness in below.run(simd, run) {
                sums = [sums[0] + ramp(nearness, [1.0 - TOUCHING / NEAR, 1.0]), sums[1] + nearness * nearness];
            }
            touching.set_run(run, sums[0] * 0.25);
            near.set_run(run, sums[1] * 0.25);
        }
        for (stride, weights) in BLURS {
            touching.blur(simd, stride);
            near.blur(simd, stride);
            for run in 0..shade.runs() {
                let loss = touching.run(simd, run) * weights[0] + near.run(simd, run) * weights[1];
                shade.set_run(run, shade.run(simd, run) + loss);
            }
        }
    }
}

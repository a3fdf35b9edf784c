//! The shadow on the ground: sharp where a part touches it, and softer the farther it falls.
//!
//! The casters' silhouette is blurred several times, each wider than the last. Each texel takes the blur whose width
//! suits the height of the casters around it.

use super::shadow_map::{CLEAR, GROUND};
use super::texture::{Texture, by_channel, by_texel};
use crate::render::lanes::*;

/// A shadow's blur for each unit of height that it falls: about the key light's radius, as an angle.
const SOFTNESS: f32 = 0.05;
/// For each blur: its stride, and how much the ground darkens under what touches it and under what is near it.
const BLURS: [(usize, [f32; 2]); 3] = [(1, [0.45, 0.0]), (2, [0.25, 0.1]), (4, [0.0, 0.5])];
/// Up to what heights, in texels, a part counts as touching the ground and as near it.
const HEIGHTS: [f32; 2] = [4.0, 40.0];

#[derive(Default)]
pub struct Contact {
    /// For each texel, the fractions of the key light and of the sky that the ground loses.
    pub shade: Texture,
    /// For each texel: coverage by the key light's casters, that times their height, and coverage by parts that touch
    /// the ground and by parts near it.
    casters: Texture,
    blurred: Texture,
}

impl Contact {
    /// Computes `shade` from two shadow maps: `lit` along the key light, and `below` with the offset of its first
    /// texel. The texels of `below` and `shade` are twice as wide as those of `lit`. A unit of depth is `height` wide
    /// texels.
    #[inline(always)]
    pub fn cast<S: Simd>(&mut self, simd: S, lit: &Texture, below: (&Texture, [usize; 2]), height: f32) {
        self.find_casters(simd, lit, below, height);
        self.shade.resize(self.casters.size);
        for (stride, [touching, near]) in BLURS {
            self.blurred.blur(simd, &self.casters, stride);
            std::mem::swap(&mut self.blurred, &mut self.casters);
            for (shade, casters) in
                self.shade.texels.as_chunks_mut().0.iter_mut().zip(self.casters.texels.as_chunks().0)
            {
                let [cover, raised, touch, close] = by_channel(simd, casters);
                let [key, sky, ..] =
                    if stride == 1 { [cover, floats(simd, 0.0), cover, cover] } else { by_channel(simd, shade) };
                let wanted = raised / (cover + 1e-6) * SOFTNESS;
                let key = key + (cover - key) * within(wanted * (2.0 / stride as f32) - 1.0, 0.0, 1.0);
                by_texel([key, sky + touch * touching + close * near, key, key], shade);
            }
        }
    }

    #[inline(always)]
    fn find_casters<S: Simd>(&mut self, simd: S, lit: &Texture, (below, inset): (&Texture, [usize; 2]), height: f32) {
        self.casters.resize(lit.size.map(|side| side / 2));
        let (fine, across) = (lit.texels.as_chunks().0, self.casters.size[0] / LANES);
        for (index, casters) in self.casters.texels.as_chunks_mut().0.iter_mut().enumerate() {
            let mut moments = [floats(simd, 0.0); 2];
            for row in 0..2 {
                let first = (index / across * 2 + row) * across * 2 + index % across * 2;
                let (left, right) = (by_channel(simd, &fine[first]), by_channel(simd, &fine[first + 1]));
                for (moment, sum) in moments.iter_mut().enumerate() {
                    let (even, odd) = left[moment].deinterleave(right[moment]);
                    *sum += (even + odd) * 0.25;
                }
            }
            let (cover, depth) = caster(moments);
            let raised = (-depth + GROUND) * height * cover;

            let (x, y) = ((index % across * LANES).wrapping_sub(inset[0]), (index / across).wrapping_sub(inset[1]));
            let below = below.run(x, y).unwrap_or(&[[CLEAR; 4]; LANES]);
            let [first, second, ..] = by_channel(simd, below);
            let (over, depth) = caster([first, second]);
            let gap = (depth + GROUND) * height;
            let touch = within(gap * (-1.0 / HEIGHTS[0]) + 1.0, 0.0, 1.0);
            let near = within(gap * (-1.0 / HEIGHTS[1]) + 1.0, 0.0, 1.0);
            by_texel([cover, raised, touch * over, near * near * over], casters);
        }
    }
}

/// A texel's coverage and its caster's depth, from two moments, assuming a single flat caster.
#[inline(always)]
fn caster<S: Simd>([first, second]: [Floats<S>; 2]) -> (Floats<S>, Floats<S>) {
    let (mean, mean_square) = (-first + CLEAR, second - first * (2.0 * CLEAR) + CLEAR * CLEAR);
    let rise = (mean_square / mean.max(1e-4)).max(CLEAR - GROUND);
    (within(mean / rise, 0.0, 1.0), -rise + CLEAR)
}

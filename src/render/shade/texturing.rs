//! Combines an item's texture with its colour, its opacity and its highlight.

use super::sampler::{Footprint, sample};
use crate::render::Item;
use crate::render::lanes::*;
use crate::render::rgba::{alpha_of, pack_with_alpha, unpack, values};
use crate::render::settings::glow;

/// Multiplies pixels, whose alpha does not multiply their colour, by the item's texture.
#[inline(always)]
pub fn apply<S: Simd>(item: &Item, footprint: &Footprint<S>, pixels: Ints<S>) -> Ints<S> {
    let (simd, Some(texture)) = (pixels.simd, &item.texture) else { return pixels };
    let texels = sample(texture, footprint);
    let mut color = unpack(pixels) * unpack(texels) * (at_least(alpha_of(texels), 1e-3) * 255.0).recip();
    let mut alpha = alpha_of(pixels) * alpha_of(texels);
    if let Some(cutoff) = texture.cutoff {
        alpha = alpha.simd_ge(cutoff).select(floats(simd, 1.0), floats(simd, 0.0));
    }
    if item.highlight > 0.0 {
        let (glow, fraction) = glow(texture.mean_under(item.color), item.highlight);
        color = (values(simd, glow) - color).mul_add(floats(simd, fraction), color);
    }
    pack_with_alpha(color, alpha)
}

//! Sixteen colours at a time: packed in pixels, or as sRGB values.

use super::lanes::*;
use crate::appearance::Color;

const OPAQUE: i32 = 0xff00_0000_u32 as i32;

/// Red, green and blue, from 0 to 255.
#[inline(always)]
pub fn unpack<S: Simd>(pixels: Ints<S>) -> Vectors<S> {
    Vectors { x: to_floats((pixels >> 16) & 0xff), y: to_floats((pixels >> 8) & 0xff), z: to_floats(pixels & 0xff) }
}

/// Packs values from 0 to 255 into opaque pixels.
#[inline(always)]
pub fn pack<S: Simd>(color: Vectors<S>) -> Ints<S> {
    (byte(color.x) << 16) | (byte(color.y) << 8) | byte(color.z) | OPAQUE
}

/// The same with an alpha, from 0 to 1, which does not multiply the colour.
#[inline(always)]
pub fn pack_with_alpha<S: Simd>(color: Vectors<S>, alpha: Floats<S>) -> Ints<S> {
    (pack(color) & !OPAQUE) | (byte(alpha * 255.0) << 24)
}

/// From 0 to 1.
#[inline(always)]
pub fn alpha_of<S: Simd>(pixels: Ints<S>) -> Floats<S> {
    to_floats((pixels >> 24) & 0xff) * (1.0 / 255.0)
}

#[inline(always)]
fn byte<S: Simd>(value: Floats<S>) -> Ints<S> {
    within(value + 0.5, 0.0, 255.0).to_int()
}

#[inline(always)]
pub fn values<S: Simd>(simd: S, Color([red, green, blue]): Color) -> Vectors<S> {
    Vectors::splat(simd, [red.into(), green.into(), blue.into()])
}

/// Premultiplied sRGB values from 0 to 255, with an alpha from 0 to 1.
///
/// Lighting is summed in linear light, but coverage is blended in sRGB, as a browser does with a transparent picture.
/// That also keeps a thin dark line from breaking up into beads.
#[derive(Clone, Copy)]
pub struct Rgba<S: Simd> {
    pub color: Vectors<S>,
    pub alpha: Floats<S>,
}

/// [`Rgba`] in memory.
#[derive(Clone, Copy, Default)]
pub struct StoredRgba(StoredVectors, Lanes<f32>);

impl StoredRgba {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Rgba<S> {
        Rgba { color: self.0.load(simd), alpha: self.1.load(simd) }
    }
}

impl<S: Simd> Rgba<S> {
    #[inline(always)]
    pub fn store(self) -> StoredRgba {
        StoredRgba(self.color.store(), self.alpha.into())
    }

    #[inline(always)]
    pub fn from_pixels(pixels: Ints<S>) -> Self {
        let alpha = alpha_of(pixels);
        Self { color: unpack(pixels) * alpha, alpha }
    }

    /// A wholly transparent pixel is 0.
    #[inline(always)]
    pub fn to_pixels(self) -> Ints<S> {
        if self.alpha.simd_eq(1.0).all_true() {
            return pack(self.color);
        }
        let alpha = byte(self.alpha * 255.0);
        alpha.simd_eq(0).select(alpha, (pack(self.color * self.alpha.recip()) & !OPAQUE) | (alpha << 24))
    }

    /// Composites these over `behind`.
    #[inline(always)]
    pub fn over(self, behind: Self) -> Self {
        let through = -self.alpha + 1.0;
        Self { color: behind.color.mul_add(through, self.color), alpha: behind.alpha.mul_add(through, self.alpha) }
    }

    /// Composites an opaque colour over these. It covers `fraction` of each pixel.
    #[inline(always)]
    pub fn under(self, paint: Vectors<S>, fraction: Floats<S>) -> Self {
        Self {
            color: (paint - self.color).mul_add(fraction, self.color),
            alpha: (-self.alpha + 1.0).mul_add(fraction, self.alpha),
        }
    }
}

//! Sixteen colours at a time: packed in pixels, as sRGB values, and in linear light.

use super::lanes::*;
use crate::appearance::Color;

const OPAQUE: i32 = 0xff00_0000_u32 as i32;
/// `s² / (CURVE - (CURVE - 1)·s)` is close to the sRGB curve, and its exact inverse needs no power function.
const CURVE: f32 = 1.336;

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

#[inline(always)]
fn byte<S: Simd>(value: Floats<S>) -> Ints<S> {
    within(value + 0.5, 0.0, 255.0).to_int()
}

#[inline(always)]
pub fn values<S: Simd>(simd: S, Color([red, green, blue]): Color) -> Vectors<S> {
    Vectors::splat(simd, [red.into(), green.into(), blue.into()])
}

/// Converts sRGB values from 0 to 255 into linear light from 0 to 1.
#[inline(always)]
pub fn to_light<S: Simd>(color: Vectors<S>) -> Vectors<S> {
    #[inline(always)]
    fn channel<S: Simd>(value: Floats<S>) -> Floats<S> {
        value * value / (value * ((1.0 - CURVE) * 255.0) + CURVE * 255.0 * 255.0)
    }
    Vectors { x: channel(color.x), y: channel(color.y), z: channel(color.z) }
}

/// The inverse of [`to_light`].
#[inline(always)]
pub fn to_values<S: Simd>(light: Vectors<S>) -> Vectors<S> {
    #[inline(always)]
    fn channel<S: Simd>(light: Floats<S>) -> Floats<S> {
        let half = light * ((CURVE - 1.0) / 2.0);
        ((half * half + light * CURVE).sqrt() - half) * 255.0
    }
    Vectors { x: channel(light.x), y: channel(light.y), z: channel(light.z) }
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

impl<S: Simd> Rgba<S> {
    #[inline(always)]
    pub fn from_pixels(pixels: Ints<S>) -> Self {
        let alpha = to_floats((pixels >> 24) & 0xff) * (1.0 / 255.0);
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
        Self { color: self.color + behind.color * through, alpha: self.alpha + behind.alpha * through }
    }

    /// Composites an opaque colour over these. It covers `fraction` of each pixel.
    #[inline(always)]
    pub fn under(self, paint: Vectors<S>, fraction: Floats<S>) -> Self {
        Self { color: self.color + (paint - self.color) * fraction, alpha: self.alpha + (-self.alpha + 1.0) * fraction }
    }
}

//! A triangle's face normal and item in 32 bits, so that neighbouring samples are cheap to compare.
//!
//! From the high byte down: X, Y and Z of the normal in view space, and the low byte of the item's index. Where
//! nothing is drawn, all are zero.

use crate::render::lanes::*;
use fearless_simd::{i8x64, i16x32};

/// The length of a stored normal. The difference of two still fits a byte.
const UNIT: f32 = 63.0;
const ITEM: i32 = 0xff;

#[inline(always)]
pub fn encode<S: Simd>(normal: Vectors<S>, item: usize) -> Ints<S> {
    let scale = floats(normal.x.simd, UNIT) / (normal.length() + 1e-30);
    let [x, y, z] = [rounded(normal.x * scale), rounded(normal.y * scale), rounded(normal.z * scale)];
    (x << 24) | ((y & 0xff) << 16) | ((z & 0xff) << 8) | (item as i32 & ITEM)
}

#[inline(always)]
pub fn same_item<S: Simd>(a: Ints<S>, b: Ints<S>) -> Mask<S> {
    ((a ^ b) & ITEM).simd_eq(0)
}

/// The squared distance between the normals, which grows with the angle between them.
#[inline(always)]
pub fn bend<S: Simd>(a: Ints<S>, b: Ints<S>) -> Ints<S> {
    let apart: Ints<S> = (a.bitcast::<i8x64<S>>() - b.bitcast::<i8x64<S>>()).bitcast();
    let (x_and_z, y): (i16x32<S>, i16x32<S>) =
        ((apart & !0x00ff_00ff).bitcast(), ((apart << 8) & !0x00ff_ffff).bitcast());
    x_and_z.pairwise_dot_product(x_and_z) + y.pairwise_dot_product(y)
}

/// The [`bend`] of an angle with this cosine.
pub const fn bend_of(cosine: f32) -> f32 {
    (2.0 - 2.0 * cosine) * UNIT * UNIT * 65_536.0
}

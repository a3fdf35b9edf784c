//! Sixteen numbers at a time: a packet of triangles, or a block of 4×4 pixels.
//!
//! A function that takes `S: Simd` is compiled once for each instruction set, but only uses that set when it is inlined
//! into a `dispatch!` or a [`kernel!`]. So all have `#[inline(always)]`, and use plain loops where `map` might not be
//! inlined.

mod packed;
mod quads;
mod vectors;

use fearless_simd::{f32x16, i32x16, mask32x16};
use std::ops::{Index, IndexMut};

pub use fearless_simd::prelude::*;
pub use packed::Packed;
pub use quads::{Quad, gather, gather_from, joined, scatter};
pub use vectors::{Matrix3x4, StoredVectors, Vectors};

pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// Runs a block with the instruction set of `simd`, in a function that need not be inlined.
macro_rules! kernel {
    ($simd:expr, $body:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use kernel;

/// Prefetches a value into the cache, on processors where safe code can.
#[inline(always)]
pub fn prefetch<S: Simd, T: ?Sized>(simd: S, value: &T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = simd.level().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch_line(sse: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
            }
        );
        for line in 0..size_of_val(value).div_ceil(64) {
            fetch_line(sse, std::ptr::from_ref(value).cast::<i8>().wrapping_add(line * 64));
        }
    }
    let _ = (simd, value);
}

/// A SIMD vector in memory, independent of the instruction set.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; LANES]);

impl Lanes<f32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Floats<S> {
        Floats::load_array_ref(simd, &self.0)
    }
}

impl Lanes<i32> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Ints<S> {
        Ints::load_array_ref(simd, &self.0)
    }
}

impl<S: Simd> From<Floats<S>> for Lanes<f32> {
    #[inline(always)]
    fn from(vector: Floats<S>) -> Self {
        Self(vector.to_array())
    }
}

impl<S: Simd> From<Ints<S>> for Lanes<i32> {
    #[inline(always)]
    fn from(vector: Ints<S>) -> Self {
        Self(vector.to_array())
    }
}

impl<T> Index<usize> for Lanes<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, lane: usize) -> &T {
        &self.0[lane]
    }
}

impl<T> IndexMut<usize> for Lanes<T> {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut T {
        &mut self.0[lane]
    }
}

/// Each lane's index.
pub const LANE: Lanes<i32> = Lanes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> Ints<S> {
    Ints::splat(simd, value)
}

#[inline(always)]
pub fn to_floats<S: Simd>(values: Ints<S>) -> Floats<S> {
    values.to_float()
}

/// The nearest whole numbers, which must fit.
#[inline(always)]
pub fn rounded<S: Simd>(values: Floats<S>) -> Ints<S> {
    values.round_ties_even().to_int()
}

/// Raises the values to `low`. NaN becomes `low` on every instruction set.
#[inline(always)]
pub fn at_least<S: Simd>(values: Floats<S>, low: f32) -> Floats<S> {
    // The plain maximum of x86 gives its second operand for NaN, and is quicker.
    if cfg!(target_arch = "x86_64") { values.max(low) } else { values.max_precise(low) }
}

/// Clamps the values. NaN becomes `low`.
#[inline(always)]
pub fn within<S: Simd>(values: Floats<S>, low: f32, high: f32) -> Floats<S> {
    at_least(values, low).min(high)
}

/// 0 at the first limit and 1 at the second.
#[inline(always)]
pub fn ramp<S: Simd>(values: Floats<S>, [from, to]: [f32; 2]) -> Floats<S> {
    within(values.mul_add((to - from).recip(), from / (from - to)), 0.0, 1.0)
}

#[inline(always)]
pub fn lerp<S: Simd>(from: Floats<S>, to: Floats<S>, fraction: Floats<S>) -> Floats<S> {
    (to - from).mul_add(fraction, from)
}

/// The entry of a table at each index.
#[inline(always)]
pub fn look_up<S: Simd>(table: &[i32], indices: Ints<S>) -> Ints<S> {
    let mut found = Lanes::from(indices);
    for lane in 0..LANES {
        found[lane] = table[found[lane] as u32 as usize];
    }
    found.load(indices.simd)
}

/// The lanes in which a mask is true.
#[inline(always)]
pub fn each_lane<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask() as u16;
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// An array that is built on the heap, since it may not fit a thread's stack.
pub fn boxed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    boxed_with(T::default())
}

fn boxed_with<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N elements"))
}

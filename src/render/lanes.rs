//! Sixteen numbers at a time: a packet of triangles, or a block of 4×4 pixels.
//!
//! A function that takes `S: Simd` is compiled once for each instruction set, but only gets to use it when it is
//! inlined into a `dispatch!` or a [`kernel!`]. Hence `#[inline(always)]` on all of them, and plain loops where
//! `map` would hide a call.

use crate::geometry::Transform;
use fearless_simd::{f32x16, i32x16, mask32x16};
use std::ops::{Add, Index, IndexMut, Mul, Neg, Sub};

pub use fearless_simd::prelude::*;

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

/// Asks for a value to be brought into the cache, on processors where safe code can.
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

/// A vector in memory, where it has no instruction set.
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

/// Each lane's own number.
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

/// The values kept between two limits. What is not a number becomes `low`, on every instruction set.
#[inline(always)]
pub fn within<S: Simd>(values: Floats<S>, low: f32, high: f32) -> Floats<S> {
    values.simd_gt(low).select(values, floats(values.simd, low)).min(high)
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

/// Sixteen points, directions or colours.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

/// [`Vectors`] in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct StoredVectors([Lanes<f32>; 3]);

impl StoredVectors {
    pub const ZERO: Self = Self([Lanes([0.0; LANES]); 3]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [f32; 3] {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]]
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, vector: [f32; 3]) {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]] = vector;
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self { x: floats(simd, x), y: floats(simd, y), z: floats(simd, z) }
    }

    #[inline(always)]
    pub fn store(self) -> StoredVectors {
        StoredVectors([self.x.into(), self.y.into(), self.z.into()])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The dot product of each with one vector.
    #[inline(always)]
    pub fn along(self, [x, y, z]: [f32; 3]) -> Floats<S> {
        self.x * x + self.y * y + self.z * z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    /// Each scaled to length 1, or zero if it has none.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (self.length() + 1e-30).recip()
    }

    /// Each multiplied by a matrix, given as rows.
    #[inline(always)]
    pub fn times(self, rows: &[[f32; 3]; 3]) -> Self {
        Self { x: self.along(rows[0]), y: self.along(rows[1]), z: self.along(rows[2]) }
    }

    /// These where the mask is true, and the others elsewhere.
    #[inline(always)]
    pub fn or(self, mask: Mask<S>, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y), z: mask.select(self.z, other.z) }
    }
}

macro_rules! by_component {
    ($operator:ident, $method:ident) => {
        impl<S: Simd> $operator for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }
    };
}
by_component!(Add, add);
by_component!(Sub, sub);
by_component!(Mul, mul);

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Floats<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

impl<S: Simd> Neg for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

/// A matrix and an offset, for the kernels.
#[derive(Clone, Copy, Default)]
pub struct Affine {
    pub rows: [[f32; 3]; 3],
    pub offset: [f32; 3],
}

impl Affine {
    pub fn new(transform: &Transform) -> Self {
        let (linear, offset) = (transform.fixed_view::<3, 3>(0, 0), transform.fixed_view::<3, 1>(0, 3));
        Self { rows: linear.transpose().cast().into(), offset: offset.into_owned().cast().into() }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, points: Vectors<S>) -> Vectors<S> {
        points.times(&self.rows) + Vectors::splat(points.x.simd, self.offset)
    }
}

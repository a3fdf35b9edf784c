//! Three numbers a lane.

use super::*;
use crate::geometry::Transform;
use std::ops::{Add, Mul, Neg, Sub};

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
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The dot product of each with one vector.
    #[inline(always)]
    pub fn along(self, [x, y, z]: [f32; 3]) -> Floats<S> {
        self.x.mul_add(x, self.y.mul_add(y, self.z * z))
    }

    /// The same, plus a number.
    #[inline(always)]
    pub fn along_plus(self, [x, y, z]: [f32; 3], offset: f32) -> Floats<S> {
        self.x.mul_add(x, self.y.mul_add(y, self.z.mul_add(z, offset)))
    }

    /// `self · scale + other`.
    #[inline(always)]
    pub fn mul_add(self, scale: Floats<S>, other: Self) -> Self {
        Self { x: self.x.mul_add(scale, other.x), y: self.y.mul_add(scale, other.y), z: self.z.mul_add(scale, other.z) }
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

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    /// Each normalised. A zero vector stays zero.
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
pub struct Matrix3x4 {
    pub rows: [[f32; 3]; 3],
    pub offset: [f32; 3],
}

impl Matrix3x4 {
    pub fn new(transform: &Transform) -> Self {
        let (linear, offset) = (transform.fixed_view::<3, 3>(0, 0), transform.fixed_view::<3, 1>(0, 3));
        Self { rows: linear.transpose().cast().into(), offset: offset.into_owned().cast().into() }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, points: Vectors<S>) -> Vectors<S> {
        let Self { rows: [x, y, z], offset } = *self;
        Vectors {
            x: points.along_plus(x, offset[0]),
            y: points.along_plus(y, offset[1]),
            z: points.along_plus(z, offset[2]),
        }
    }
}

//! View space and perspective, for sixteen points at a time.
//!
//! View space is right-handed with the eye at the origin looking down -Z. Its unit is the distance to the target, so
//! `f32` is as exact for a watch as for a bridge.

use crate::geometry::{Transform, Vector};
use crate::render::lanes::*;
use crate::render::{Camera, Stage};
use nalgebra::Vector4;

/// Corners within this many pixels of the picture's middle need no clipping: they fit the rasteriser's integers.
pub const GUARD_BAND: f32 = 16_000.0;
/// The near plane's distance, as a fraction of the stage's size.
const NEAR: f64 = 1e-4;

/// The near plane's distance in a view that has none.
const BEHIND: f32 = -1e12;

/// A camera as the kernels use it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewSpace {
    /// World to view space.
    pub matrix: Transform,
    /// Zs in `X' = X·Zs/Z`, in pixels.
    pub screen_distance: f32,
    /// The pixel that the target lands on.
    pub centre: [f32; 2],
    pub size: [f32; 2],
    pub orthographic: bool,
    /// Nothing nearer is drawn. An orthographic view sees behind its eye too.
    pub near: f32,
}

/// Points in the picture.
#[derive(Clone, Copy)]
pub struct Projected<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    /// Greater is nearer: 1/Z, or 2 - Z if orthographic. Unlike Z, it varies linearly across a triangle's picture.
    pub inverse_depth: Floats<S>,
}

impl ViewSpace {
    pub fn new(camera: &Camera, size: [usize; 2], stage: &Stage) -> Self {
        let (lens, distance) = (camera.lens(size), camera.distance());
        let orthographic = lens.fixed_depth.is_some();
        Self {
            matrix: lens.view.to_homogeneous().append_scaling(1.0 / distance),
            screen_distance: lens.screen_distance as f32,
            centre: lens.centre.coords.cast().into(),
            size: size.map(|side| side as f32),
            orthographic,
            near: if orthographic { BEHIND } else { (NEAR * stage.bounds.size() / distance).clamp(1e-5, 0.1) as f32 },
        }
    }

    /// An orthographic view, from a matrix that maps the world to a pixel's column, its row, and a depth.
    pub fn parallel(to_pixels: &Transform, size: [usize; 2]) -> Self {
        Self {
            matrix: to_pixels.append_nonuniform_scaling(&Vector::new(1.0, -1.0, -1.0)),
            screen_distance: 1.0,
            centre: [0.0; 2],
            size: size.map(|side| side as f32),
            orthographic: true,
            near: BEHIND,
        }
    }

    /// `X' = X·Zs/Z` and `Y' = Y·Zs/Z`, with Y' running down. An orthographic view takes Z to be the target's, 1.
    #[inline(always)]
    pub fn project<S: Simd>(&self, point: Vectors<S>) -> Projected<S> {
        let simd = point.x.simd;
        let (shrink, inverse_depth) = if self.orthographic {
            (floats(simd, 1.0), point.z + 2.0)
        } else {
            let inverse = floats(simd, -1.0) / point.z;
            (inverse, inverse)
        };
        let scale = shrink * self.screen_distance;
        Projected {
            x: point.x.mul_add(scale, self.centre[0]),
            y: (-point.y).mul_add(scale, self.centre[1]),
            inverse_depth,
        }
    }

    /// The points at Z = 1 that these pixels show.
    #[inline(always)]
    pub fn unproject<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> Vectors<S> {
        let scale = self.screen_distance.recip();
        Vectors { x: (x - self.centre[0]) * scale, y: (y - self.centre[1]) * -scale, z: floats(x.simd, -1.0) }
    }

    /// The ray directions through these points at Z = 1, scaled so that a unit step adds 1 to Z.
    #[inline(always)]
    pub fn ahead<S: Simd>(&self, sight: Vectors<S>) -> Vectors<S> {
        if self.orthographic { Vectors::splat(sight.x.simd, [0.0, 0.0, -1.0]) } else { sight }
    }

    /// The Z of points with this inverse depth.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, inverse_depth: Floats<S>) -> Floats<S> {
        if self.orthographic { -inverse_depth + 2.0 } else { inverse_depth.recip() }
    }

    /// Moves points at Z = 1 along their rays to this Z.
    #[inline(always)]
    pub fn at_depth<S: Simd>(&self, sight: Vectors<S>, depth: Floats<S>) -> Vectors<S> {
        if self.orthographic { Vectors { z: -depth, ..sight } } else { sight * depth }
    }

    /// How much the inverse depth grows for a point that comes closer by the width of a pixel.
    #[inline(always)]
    pub fn inverse_depth_of_a_pixel<S: Simd>(&self, inverse_depth: Floats<S>) -> Floats<S> {
        (if self.orthographic { floats(inverse_depth.simd, 1.0) } else { inverse_depth }) * self.screen_distance.recip()
    }

    /// The determinant of a triangle's corners, a·(b×c): negative where they run counter-clockwise as the eye sees
    /// them, which is from the front. It equals the normal's dot product with the line of sight to any corner, and in
    /// an orthographic view that line is -Z.
    #[inline(always)]
    pub fn determinant<S: Simd>(&self, corners: &[Vectors<S>; 3]) -> Floats<S> {
        if self.orthographic { -normal(corners).z } else { normal(corners).dot(corners[0]) }
    }

    /// The normals of triangles, on the side that the eye sees.
    #[inline(always)]
    pub fn normal_toward_eye<S: Simd>(&self, corners: &[Vectors<S>; 3]) -> Vectors<S> {
        let side = self.determinant(corners);
        normal(corners) * side.simd_lt(0.0).select(floats(side.simd, 1.0), floats(side.simd, -1.0))
    }

    #[inline(always)]
    pub fn project_corners<S: Simd>(&self, [a, b, c]: &[Vectors<S>; 3]) -> [Projected<S>; 3] {
        [self.project(*a), self.project(*b), self.project(*c)]
    }

    /// The triangles that can be drawn without clipping.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, corners: &[Vectors<S>; 3], pixels: &[Projected<S>; 3]) -> Mask<S> {
        let mut whole = Mask::splat(corners[0].x.simd, true);
        for (corner, pixel) in corners.iter().zip(pixels) {
            whole &= corner.z.simd_le(-self.near)
                & (pixel.x - self.size[0] / 2.0).abs().simd_le(GUARD_BAND)
                & (pixel.y - self.size[1] / 2.0).abs().simd_le(GUARD_BAND);
        }
        whole
    }

    /// The near plane and the four sides of the guard band. A point is inside where its dot product is positive.
    pub fn clipping_planes(&self) -> [Vector4<f64>; 5] {
        let divisor = if self.orthographic { Vector4::w() } else { -Vector4::z() };
        let from_middle = |axis: usize, direction: Vector| {
            (direction * f64::from(self.screen_distance)).push(0.0)
                + divisor * f64::from(self.centre[axis] - self.size[axis] / 2.0)
        };
        let (x, y, band) = (from_middle(0, Vector::x()), from_middle(1, -Vector::y()), divisor * f64::from(GUARD_BAND));
        [Vector4::new(0.0, 0.0, -1.0, -f64::from(self.near)), band - x, band + x, band - y, band + y]
    }
}

/// The normals of triangles, twice as long as their areas.
#[inline(always)]
pub fn normal<S: Simd>([a, b, c]: &[Vectors<S>; 3]) -> Vectors<S> {
    (*b - *a).cross(*c - *a)
}

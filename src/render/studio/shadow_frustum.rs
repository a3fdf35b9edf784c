//! Fits a shadow map to the model, or to the part of it that is in view.

use super::light_rig::LightRig;
use crate::geometry::{Bounds, Point, Transform, Vector};
use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::tiles::TILE;

/// Texels around the shadow of the caster bounds, for the blur to spread into.
const BORDER: f64 = 24.0;
/// The most texels along a side. Only a degenerate camera would need more for the whole model.
const MOST_TEXELS: f64 = 1024.0;
/// A picture that is higher than this has more texels in proportion, up to so many times more.
const USUAL_HEIGHT: f32 = 1080.0;
const MOST_GROWTH: f32 = 4.0;
/// Texels from the top of a close-up to its bottom, at the depth of its focus.
const CLOSE_TEXELS: f64 = 360.0;
/// A close-up's shadow map reaches so many of the picture's heights in front of its focus, and behind it.
const CLOSE_REACH: [f64; 2] = [1.5, 0.75];
/// Its texels are at most √2 to this power finer than the whole model's. Heights are not exact enough for more.
const MOST_STEPS: f64 = 12.0;

/// A rectangle of ground, and all that casts a shadow on it.
#[derive(Clone, Copy, Default)]
pub struct ShadowFrustum {
    pub size: [usize; 2],
    /// The side of a texel, in floor space.
    pub texel: f64,
    /// From floor space to a texel's column, its row, and the height as a fraction of the caster bounds'.
    pub from_floor: Transform,
    /// Along each axis, a texel is `position · scale + height · shear + offset`.
    scale: f32,
    shear: [f32; 2],
    offset: [f32; 2],
    per_height: f32,
}

impl ShadowFrustum {
    /// For the whole model, in light that comes from `slant` along the ground for each unit of height.
    pub fn around(rig: &LightRig, slant: [f64; 2], texel: f64) -> Self {
        Self::over(rig, &casters_on_ground(rig, slant), slant, texel, MOST_TEXELS)
    }

    /// For what is in view around a depth, if that allows much finer texels than this frustum's.
    pub fn close_up(&self, rig: &LightRig, view: &ViewSpace, focus: f64) -> Option<Self> {
        let height = f64::from(view.size[1] / view.screen_distance) * if view.orthographic { 1.0 } else { focus };
        let depths = [focus - CLOSE_REACH[0] * height, focus + CLOSE_REACH[1] * height];
        let growth = f64::from((view.size[1] / USUAL_HEIGHT).clamp(1.0, MOST_GROWTH));
        let corner = |index: usize| {
            let [x, y] = [0, 1].map(|axis| (index >> axis & 1) as f32 * view.size[axis] - view.centre[axis]);
            let depth = if view.orthographic { depths[index >> 2] } else { depths[index >> 2].max(0.0) };
            let scale = if view.orthographic { 1.0 } else { depth } / f64::from(view.screen_distance);
            let point = Point::new(f64::from(x) * scale, f64::from(-y) * scale, -depth);
            on_ground(rig.exact_view_to_floor.transform_point(&point), rig.slant)
        };
        let (seen, all) = (Bounds::of((0..8).map(corner)), casters_on_ground(rig, rig.slant));
        let both = Bounds { low: seen.low.sup(&all.low), high: seen.high.inf(&all.high) };
        let extent = (both.high - both.low).xy();
        // Texels shrink in steps of √2, so that they keep still while the camera moves a little.
        let steps = |texel: f64| (self.texel / texel).log2() * 2.0;
        let wanted = steps(height * rig.unit / (CLOSE_TEXELS * growth)).round();
        let steps =
            wanted.min(steps(extent.max() / (MOST_TEXELS * growth - 2.0 * TILE as f64)).floor()).min(MOST_STEPS);
        (wanted >= 2.0 && steps >= 1.0 && extent.min() > 0.0)
            .then(|| Self::over(rig, &both, rig.slant, self.texel / (steps / 2.0).exp2(), MOST_TEXELS * growth))
    }

    /// Its sides are whole tiles.
    fn over(rig: &LightRig, ground: &Bounds, slant: [f64; 2], texel: f64, most: f64) -> Self {
        let corner = [0, 1].map(|axis| ((ground.low[axis] / texel - BORDER) / LANES as f64).floor() * LANES as f64);
        let side = |axis: usize| (ground.high[axis] / texel + BORDER - corner[axis]).ceil() as usize;
        #[rustfmt::skip]
        let from_floor = Transform::new(
            1.0 / texel, 0.0, -slant[0] / texel, -corner[0],
            0.0, 1.0 / texel, -slant[1] / texel, -corner[1],
            0.0, 0.0, 1.0 / rig.caster_bounds.high.z, 0.0,
            0.0, 0.0, 0.0, 1.0,
        );
        Self {
            size: [0, 1].map(|axis| side(axis).clamp(1, most as usize).next_multiple_of(TILE)),
            texel,
            from_floor,
            per_height: from_floor.m33 as f32,
            scale: texel.recip() as f32,
            shear: slant.map(|slant| (-slant / texel) as f32),
            offset: corner.map(|corner| -corner as f32),
        }
    }

    /// [`ShadowFrustum::from_floor`] for sixteen points.
    #[inline(always)]
    pub fn place<S: Simd>(&self, Vectors { x, y, z }: Vectors<S>) -> Vectors<S> {
        let Self { scale, shear, offset, per_height, .. } = *self;
        Vectors {
            x: x.mul_add(scale, z.mul_add(shear[0], offset[0])),
            y: y.mul_add(scale, z.mul_add(shear[1], offset[1])),
            z: z * per_height,
        }
    }
}

fn on_ground(point: Point, slant: [f64; 2]) -> Point {
    point - Vector::new(slant[0], slant[1], 1.0) * point.z
}

fn casters_on_ground(rig: &LightRig, slant: [f64; 2]) -> Bounds {
    let Bounds { low, high } = rig.caster_bounds;
    let corners = [low.z, high.z].into_iter().flat_map(|z| [low, high].map(|corner| Point::new(corner.x, corner.y, z)));
    Bounds::of(corners.map(|corner| on_ground(corner, slant)))
}

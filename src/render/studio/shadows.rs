//! Soft shadows: how much of the key light and of the sky reaches a point.
//!
//! Three shadow maps are projected onto the ground: along the key light, from above, and from below. Each is blurred as
//! a whole, so a pixel needs one smooth look-up instead of many noisy ones. Their texels are fixed to the world, so the
//! shadow of what stands still does not shimmer.

use super::contact::Contact;
use super::light_rig::LightRig;
use super::shadow_map::{GROUND, ShadowMap, ShadowPass};
use super::texture::Texture;
use crate::geometry::{Bounds, Transform, Vector};
use crate::render::Item;
use crate::render::lanes::*;
use fearless_simd::{Level, dispatch};

/// Texels along the longest side of the caster bounds, in the key light's shadow map. The others' are twice as wide.
const TEXELS: f64 = 256.0;
/// Texels around the shadow of the caster bounds, for the blur to spread into.
const BORDER: f64 = 16.0;
/// A frustum's sides are multiples of this many texels, so that rows are whole vectors at half resolution too.
const SQUARE: usize = 2 * LANES;
/// Limits a frustum's side. Only a degenerate camera needs more.
const MOST_SQUARES: usize = 32;
/// A loss of light that changes no pixel by a tenth of a level.
const FAINTEST: f32 = 3e-4;

#[derive(Default)]
pub struct Shadows {
    shadow_pass: ShadowPass,
    /// Along the key light, from above, and from below.
    maps: [ShadowMap; 3],
    /// The first two, blurred.
    key: Texture,
    sky: Texture,
    spare: Texture,
    ground: Contact,
    /// From floor space to the texels and depths of `key` and `sky`.
    to_key: Matrix3x4,
    to_sky: Matrix3x4,
    /// The side of a texel of `key`, in floor space.
    texel: f32,
}

/// The rectangle of ground that the caster bounds cover when projected along a light's direction.
struct ShadowFrustum {
    /// Its first texel, counted from the middle of the stage, and how many it has.
    corner: [f64; 2],
    size: [usize; 2],
    /// From floor space to its texels, and a depth.
    from_floor: Transform,
}

impl ShadowFrustum {
    /// For light that comes from `slant` along the ground for each unit of height.
    fn new(caster_bounds: &Bounds, slant: [f64; 2]) -> Self {
        let (texel, square) = (caster_bounds.size() / TEXELS, SQUARE as f64);
        let shift = slant.map(|slant| -slant * caster_bounds.high.z);
        let start =
            |axis: usize| (((caster_bounds.low[axis] + shift[axis].min(0.0)) / texel - BORDER) / square).floor();
        let end = |axis: usize| (((caster_bounds.high[axis] + shift[axis].max(0.0)) / texel + BORDER) / square).ceil();
        let corner = [0, 1].map(|axis| start(axis) * square);
        #[rustfmt::skip]
        let from_floor = Transform::new(
            1.0 / texel, 0.0, -slant[0] / texel, -corner[0],
            0.0, 1.0 / texel, -slant[1] / texel, -corner[1],
            0.0, 0.0, -f64::from(1.0 + GROUND) / caster_bounds.high.z, GROUND.into(),
            0.0, 0.0, 0.0, 1.0,
        );
        Self {
            corner,
            size: [0, 1].map(|axis| ((end(axis) - start(axis)) as usize).clamp(1, MOST_SQUARES) * SQUARE),
            from_floor,
        }
    }
}

impl Shadows {
    pub fn cast(&mut self, level: Level, items: &[Item], rig: &LightRig) {
        let slanting = ShadowFrustum::new(&rig.caster_bounds, [0, 1].map(|axis| f64::from(rig.key[axis] / rig.key[2])));
        let upright = ShadowFrustum::new(&rig.caster_bounds, [0.0; 2]);
        let coarse = |depth: f64| upright.from_floor.append_nonuniform_scaling(&Vector::new(0.5, 0.5, depth));
        self.maps[0].aim(slanting.from_floor * rig.world_to_floor, slanting.size);
        self.maps[1].aim(coarse(1.0) * rig.world_to_floor, upright.size.map(|side| side / 2));
        self.maps[2].aim(coarse(-1.0) * rig.world_to_floor, upright.size.map(|side| side / 2));
        self.shadow_pass.update(level, items, &mut self.maps);
        (self.to_key, self.to_sky) = (Matrix3x4::new(&slanting.from_floor), Matrix3x4::new(&coarse(1.0)));
        self.texel = slanting.from_floor.m11.recip() as f32;

        let Self { maps: [lit, above, below], key, sky, spare, ground, .. } = self;
        if !(lit.is_fresh || above.is_fresh) {
            return;
        }
        let inset = [0, 1].map(|axis| (upright.corner[axis] - slanting.corner[axis]) as usize / 2);
        let height = (slanting.from_floor.m11 / -slanting.from_floor.m33 / 2.0) as f32;
        let mut soften = || {
            dispatch!(level, simd => {
                key.blur(simd, &lit.moments, 1);
                if above.is_fresh {
                    sky.blur(simd, &above.moments, 1);
                    spare.blur(simd, sky, 2);
                    sky.blur(simd, spare, 4);
                }
            })
        };
        rayon::in_place_scope(|scope| {
            scope.spawn(move |_| soften());
            dispatch!(level, simd => ground.cast(simd, &lit.moments, (&below.moments, inset), height));
        });
    }

    /// What the shadow maps hold for points in floor space, with these unit normals.
    #[inline(always)]
    pub fn look_up<S: Simd>(&self, point: Vectors<S>, normal: Vectors<S>, to_key: [f32; 3]) -> ShadowSamples<S> {
        // Normal offset: lifting a point by about the blur's radius keeps a surface from shadowing itself.
        let simd = point.x.simd;
        let lit = self.to_key.apply(point + normal * floats(simd, 1.6 * self.texel));
        let under = self.to_sky.apply(point + normal * floats(simd, 8.0 * self.texel));
        let faces_key = normal.along(to_key).simd_gt(0.0).any_true();
        ShadowSamples {
            key: if faces_key { Some((self.key.read(lit.x, lit.y), lit.z - 0.002)) } else { None },
            sky: (self.sky.read(under.x, under.y), under.z),
        }
    }

    /// The fractions of the key light and of the sky that the ground loses at these points, or `None` if none
    /// of them loses enough to show.
    #[inline(always)]
    pub fn on_ground<S: Simd>(&self, point: Vectors<S>) -> Option<[Floats<S>; 2]> {
        let (place, [width, height]) = (self.to_key.apply(point), self.ground.shade.size);
        let (x, y) = (place.x * 0.5, place.y * 0.5);
        let inset = x.min(-x + width as f32).min(y.min(-y + height as f32));
        if !inset.simd_gt(0.0).any_true() {
            return None;
        }
        let ([key, sky, ..], fade) = (self.ground.shade.read(x, y), within(inset * (1.0 / 8.0), 0.0, 1.0));
        key.max(sky).simd_gt(FAINTEST).any_true().then_some([key * fade, sky * fade])
    }
}

/// For each light, the moments around some points and the points' own depths.
#[derive(Clone, Copy)]
pub struct ShadowSamples<S: Simd> {
    /// `None` if all the points face away from it.
    key: Option<([Floats<S>; 4], Floats<S>)>,
    sky: ([Floats<S>; 4], Floats<S>),
}

impl<S: Simd> ShadowSamples<S> {
    /// The fractions of the key light and of the sky that reach the points.
    #[inline(always)]
    pub fn reaching(&self) -> [Floats<S>; 2] {
        let sky = fraction_in_front(self.sky.0, self.sky.1);
        let key = if let Some((moments, depth)) = self.key {
            fraction_in_front(moments, depth)
        } else {
            floats(sky.simd, 1.0)
        };
        // A lone wall still covers a fifth of the sky beside it, and that should not show as a smudge.
        [-key + 1.0, (sky * -1.25 + 1.25).min(1.0)]
    }
}

/// A lower bound on the fraction of depths in front of `depth`, given their first four moments. This is Peters and
/// Klein's moment shadow mapping: the depths are taken to be `depth` and two others that fit the moments.
#[inline(always)]
fn fraction_in_front<S: Simd>(moments: [Floats<S>; 4], depth: Floats<S>) -> Floats<S> {
    // The moment bias keeps the equations solvable where all depths are the same.
    const MOMENT_BIAS: f32 = 4e-6;
    let [m1, m2, m3, m4] = moments;
    let (m1, m3) = (m1 * (1.0 - MOMENT_BIAS), m3 * (1.0 - MOMENT_BIAS));
    let (m2, m4) = (m2 * (1.0 - MOMENT_BIAS) + 0.375 * MOMENT_BIAS, m4 * (1.0 - MOMENT_BIAS) + 0.375 * MOMENT_BIAS);
    let z = within(depth, -1.0, GROUND);

    // Solve the Hankel matrix of the moments for (1, z, z²); the two other depths are the roots of the result.
    let (variance, skew) = (m2 - m1 * m1, m3 - m1 * m2);
    let slope = skew / variance;
    let c2 = (z * z - m2 - slope * (z - m1)) / (m4 - m2 * m2 - skew * slope);
    let c1 = (z - m1) / variance - slope * c2;
    let c0 = -(c1 * m1 + c2 * m2) + 1.0;
    let middle = c1 / c2 * -0.5;
    let gap = within(middle * middle - c0 / c2, 0.0, f32::MAX).sqrt();
    let (first, second) = (middle - gap, middle + gap);

    let first_alone = (z * second - m1 * (z + second) + m2) / ((second - first) * (z - first));
    let both = -((first * second - m1 * (first + second) + m2) / ((z - first) * (z - second))) + 1.0;
    let fraction = second.simd_lt(z).select(both, first.simd_lt(z).select(first_alone, floats(z.simd, 0.0)));
    within(fraction * 1.06 - 0.02, 0.0, 1.0)
}

//! Shadows: how much of the key light and of the sky reaches a point.
//!
//! Up to three shadow maps are projected onto the ground: the whole model along the key light, a finer one of what a
//! close-up shows, and the model from below. Their texels are fixed to the world, so the shadow of what stands still
//! does not shimmer.

use super::contact::{Contact, NEAR, Penumbra};
use super::grey_texture::inset;
use super::light_rig::LightRig;
use super::shadow_frustum::ShadowFrustum;
use super::shadow_map::{ShadowMap, ShadowPass};
use crate::geometry::Vector;
use crate::render::Item;
use crate::render::binning::ViewSpace;
use crate::render::lanes::*;
use crate::render::tiles::BLOCK;
use fearless_simd::{Level, dispatch};

/// Texels along the longest side of the caster bounds, in the whole model's shadow map.
const TEXELS: f64 = 384.0;
/// What is more than so many texels below the ground does not darken it.
const BURIED: f32 = 0.5;
/// Over so many texels, the close-up's shadow map gives way to the whole model's.
const SEAM: f32 = 24.0;

#[derive(Default)]
pub struct Shadows {
    shadow_pass: ShadowPass,
    /// The whole model's, the close-up's, which may have no texels, and the one from below.
    maps: [ShadowMap; 3],
    frusta: [ShadowFrustum; 3],
    penumbra: Penumbra,
    contact: Contact,
}

/// The soft shadows at points on the ground.
pub struct GroundShade<S: Simd> {
    /// The fractions of the key light and of the sky that are lost.
    pub key: Floats<S>,
    pub sky: Floats<S>,
    /// How far [`Shadows::sharp_on_ground`] should replace `key`.
    pub sharpness: Floats<S>,
}

/// Points in floor space, each to be moved by `lift` texels.
#[derive(Clone, Copy)]
pub struct LookUp<S: Simd> {
    point: Vectors<S>,
    lift: Vectors<S>,
}

impl<S: Simd> LookUp<S> {
    #[inline(always)]
    fn place(&self, frustum: &ShadowFrustum) -> Vectors<S> {
        frustum.place(self.lift.mul_add(floats(self.lift.x.simd, frustum.texel as f32), self.point))
    }
}

impl Shadows {
    /// `focus` is the depth in view space at which shadows are to be sharpest.
    pub fn cast(&mut self, level: Level, items: &[Item], rig: &LightRig, view: &ViewSpace, focus: f64) {
        let texel = rig.caster_bounds.size() / TEXELS;
        let whole = ShadowFrustum::around(rig, rig.slant, texel);
        let below = ShadowFrustum::around(rig, [0.0; 2], texel * BLOCK as f64);
        self.frusta = [whole, whole.close_up(rig, view, focus).unwrap_or_default(), below];
        for (index, (map, frustum)) in self.maps.iter_mut().zip(&self.frusta).enumerate() {
            let mut to_texels = frustum.from_floor * rig.world_to_floor;
            if index == 2 {
                // From below, the nearer that a part is to the ground, the higher it is.
                let scale = -rig.caster_bounds.high.z / (f64::from(NEAR) * below.texel);
                to_texels.append_nonuniform_scaling_mut(&Vector::new(1.0, 1.0, scale));
                to_texels.append_translation_mut(&Vector::z());
                map.cut_above = Some(1.0 + BURIED / NEAR);
            }
            map.aim(to_texels, frustum.size);
        }
        self.shadow_pass.update(level, items, &mut self.maps);
        dispatch!(level, simd => {
            if self.maps[0].is_fresh {
                self.penumbra.blur(simd, &self.maps[0], (rig.caster_bounds.high.z / below.texel) as f32);
            }
            if self.maps[2].is_fresh {
                self.contact.blur(simd, &self.maps[2]);
            }
        });
    }

    /// Which of the key light's shadow maps is the finest.
    #[inline(always)]
    fn finest(&self) -> usize {
        usize::from(self.frusta[1].size[0] > 0)
    }

    /// The side of its texels, in floor space.
    pub fn texel(&self) -> f64 {
        self.frusta[self.finest()].texel
    }

    /// Starts to look up points in view space, with these unit normals. `None` if all face away from the key light.
    #[inline(always)]
    pub fn prepare<S: Simd>(&self, rig: &LightRig, point: Vectors<S>, normal: Vectors<S>) -> Option<LookUp<S>> {
        let toward_key = normal.along(rig.key);
        if !toward_key.simd_gt(0.0).any_true() {
            return None;
        }
        // Normal offset: lifting a point by about the filter's radius keeps a surface from shadowing itself.
        let lift = normal.times(&rig.turn) * toward_key.mul_add(-1.2, 2.1);
        let look_up = LookUp { point: rig.view_to_floor.apply(point), lift };
        self.maps[self.finest()].prefetch(look_up.place(&self.frusta[self.finest()]));
        Some(look_up)
    }

    /// The fraction of the key light that the ground loses at points in floor space, with no penumbra.
    #[inline(always)]
    pub fn sharp_on_ground<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> Floats<S> {
        self.hidden(&LookUp { point: Vectors { x, y, z: floats(x.simd, 0.0) }, lift: Vectors::splat(x.simd, [0.0; 3]) })
    }

    /// The fraction of the key light that points lose, by the finest shadow map that holds them.
    #[inline(never)]
    pub fn hidden<S: Simd>(&self, look_up: &LookUp<S>) -> Floats<S> {
        let simd = look_up.point.x.simd;
        kernel!(simd, {
            let (mut hidden, mut left) = (floats(simd, 0.0), floats(simd, 1.0));
            for (index, (map, frustum)) in self.maps.iter().zip(&self.frusta).enumerate().take(self.finest() + 1).rev()
            {
                let place = look_up.place(frustum);
                let share = if index == 0 { left } else { ramp(inset([place.x, place.y], frustum.size), [0.0, SEAM]) };
                if share.simd_gt(0.0).any_true() {
                    (hidden, left) = (map.hidden(place).mul_add(share, hidden), left - share);
                }
            }
            hidden
        })
    }

    /// The soft shadows at points in floor space.
    #[inline(always)]
    pub fn on_ground<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> GroundShade<S> {
        let point = Vectors { x, y, z: floats(x.simd, 0.0) };
        let (lit, under) = (self.frusta[0].place(point), self.frusta[2].place(point));
        let lit = [lit.x * (1.0 / BLOCK as f32), lit.y * (1.0 / BLOCK as f32)];
        let key = self.penumbra.shade.read(lit);
        GroundShade {
            key,
            sky: self.contact.shade.read([under.x, under.y]),
            sharpness: if key.simd_gt(0.0).any_true() { self.penumbra.sharpness.read(lit) } else { key },
        }
    }
}

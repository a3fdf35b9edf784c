//! Key, fill and sky light on a satin surface, in linear light.

use super::Studio;
use crate::render::lanes::*;
use crate::render::rgba::{to_light, to_values, unpack};
use crate::render::shade::Spots;

const KEY: [f32; 3] = [0.80, 0.77, 0.72];
const FILL: [f32; 3] = [0.21, 0.22, 0.25];
/// Toward the fill light, in view space: low, on the side away from the key light.
const TO_FILL: [f32; 3] = [0.62, -0.1, 0.78];
/// The light on a face that looks straight up, and on one that looks straight down.
const SKY: [f32; 3] = [0.38, 0.40, 0.44];
const BOUNCE: [f32; 3] = [0.17, 0.16, 0.15];
/// Light brighter than this is eased toward white rather than cut off there.
const SHOULDER: f32 = 0.75;

impl Studio<'_> {
    /// The colours of these spots, from 0 to 255. They lie along these lines of sight, at this nearness.
    #[inline(never)]
    pub(super) fn shade<S: Simd>(&self, spots: &Spots<S>, sight: Vectors<S>, nearness: Floats<S>) -> Vectors<S> {
        kernel!(nearness.simd, {
            let (simd, set) = (nearness.simd, &self.set);
            let point = set.view_to_floor.apply(self.view.at_depth(sight, self.view.depth(nearness)));
            let to_eye = if self.view.orthographic { Vectors::splat(simd, [0.0, 0.0, 1.0]) } else { -sight.unit() };
            let (normal, to_eye) = (spots.normal.times(&set.turn), to_eye.times(&set.turn));
            let to_key = Vectors::splat(simd, set.key.cast().into());
            let [unshaded, open] = self.shadows.reaching(point, normal);

            // The key light is near enough to fade a little across the stage, so even a flat face has a gradient.
            let nearer = (point - Vectors::splat(simd, set.stage.centre().coords.cast().into())).dot(to_key);
            let falloff = within(nearer * 0.4 + 1.0, 0.7, 1.2);
            let key = within(normal.dot(to_key), 0.0, 1.0) * (unshaded * 0.88 + 0.12) * falloff * (open * 0.25 + 0.75);
            let open = (open * 0.6 + 0.4) * (falloff * 0.5 + 0.5);
            let fill = within(spots.normal.along(TO_FILL) * 0.8 + 0.2, 0.0, 1.0) * open;
            let upward = normal.z * 0.5 + 0.5;
            let ambient = Vectors::splat(simd, SKY) * (upward * open) + Vectors::splat(simd, BOUNCE) * (-upward + 1.0);
            let diffuse = Vectors::splat(simd, KEY) * key + Vectors::splat(simd, FILL) * fill + ambient;

            // A broad highlight with a brighter core, and the sheen that any surface has at a glancing angle.
            let broad = squared(within(normal.dot((to_key + to_eye).unit()), 0.0, 1.0), 4);
            let glancing = squared(within(-normal.dot(to_eye) + 1.0, 0.0, 1.0), 2);
            let gloss =
                (broad * 0.07 + squared(broad, 2) * 0.14) * key + (glancing * 0.1 + 0.014) * ambient.y + fill * 0.004;

            let color = to_light(unpack(spots.color));
            let lit = color * diffuse + Vectors { x: gloss, y: gloss, z: gloss };
            let lit = Vectors { x: ease(lit.x), y: ease(lit.y), z: ease(lit.z) };
            to_values(color + (lit - color) * floats(simd, self.shading))
        })
    }
}

/// The values squared so many times.
#[inline(always)]
fn squared<S: Simd>(mut values: Floats<S>, times: u32) -> Floats<S> {
    // Powers too small to see would soon be subnormal, which is slow.
    for _ in 0..times {
        values = values.max(1e-6);
        values *= values;
    }
    values
}

#[inline(always)]
fn ease<S: Simd>(light: Floats<S>) -> Floats<S> {
    let excess = (light - SHOULDER).max(0.0);
    light.min(SHOULDER) + excess / (excess * (1.0 / (1.0 - SHOULDER)) + 1.0)
}

//! Key, fill and sky light on a satin surface, in linear light.

use super::Studio;
use super::g_buffer::{GBuffer, Unlit};
use crate::render::lanes::*;
use crate::render::rgba::{pack, to_light, to_values, unpack};

const KEY: [f32; 3] = [0.80, 0.77, 0.72];
const FILL: [f32; 3] = [0.21, 0.22, 0.25];
/// Toward the fill light, in view space: low, on the side away from the key light.
const TO_FILL: [f32; 3] = [0.62, -0.1, 0.78];
/// The light on a face that looks straight up, and on one that looks straight down.
const SKY: [f32; 3] = [0.38, 0.40, 0.44];
const BOUNCE: [f32; 3] = [0.17, 0.16, 0.15];
/// Light brighter than this is eased toward white rather than cut off there.
const SHOULDER: f32 = 0.75;
/// How many vectors go through each step of lighting together.
const BATCH: usize = 8;

impl Studio<'_> {
    /// Lights every fragment. Each step is a long dependency chain of divisions and square roots. Giving each a short
    /// loop of its own lets the processor overlap one vector's work with the next.
    #[inline(never)]
    pub(super) fn light<S: Simd>(&self, simd: S, g_buffer: &mut GBuffer) {
        kernel!(simd, {
            let (mut shadow_samples, mut reaching) = ([None; BATCH], [[floats(simd, 0.0); 2]; BATCH]);
            for first in (0..g_buffer.vectors()).step_by(BATCH) {
                let batch = first..g_buffer.vectors().min(first + BATCH);
                for (vector, found) in batch.clone().zip(&mut shadow_samples) {
                    let unlit = g_buffer.unlit(simd, vector);
                    let normal = unlit.fragments.normal.times(&self.rig.turn);
                    *found = Some(self.shadows.look_up(self.place(&unlit), normal, self.rig.key));
                }
                for (reaching, found) in reaching.iter_mut().zip(shadow_samples[..batch.len()].iter().flatten()) {
                    *reaching = found.reaching();
                }
                for (vector, &reaching) in batch.zip(&reaching) {
                    g_buffer.set_lit(vector, pack(self.shade(&g_buffer.unlit(simd, vector), reaching)));
                }
            }
        });
    }

    /// Where fragments are in floor space.
    #[inline(always)]
    fn place<S: Simd>(&self, unlit: &Unlit<S>) -> Vectors<S> {
        let view = &self.view;
        self.rig.view_to_floor.apply(view.at_depth(view.unproject(unlit.centres), view.depth(unlit.inverse_depth)))
    }

    /// The fragments' colours, from 0 to 255, given the fractions of the key light and of the sky that reach them.
    #[inline(always)]
    fn shade<S: Simd>(&self, unlit: &Unlit<S>, [unshaded, open]: [Floats<S>; 2]) -> Vectors<S> {
        let (simd, rig, fragments) = (open.simd, &self.rig, &unlit.fragments);
        let to_eye = -self.view.ahead(self.view.unproject(unlit.centres)).unit();
        let (normal, to_eye) = (fragments.normal.times(&rig.turn), to_eye.times(&rig.turn));
        let to_key = Vectors::splat(simd, rig.key);

        // The key light is near enough to fade a little across the stage, so even a flat face has a gradient.
        let nearer = (self.place(unlit) - Vectors::splat(simd, rig.stage.centre().coords.cast().into())).dot(to_key);
        let falloff = within(nearer * 0.4 + 1.0, 0.7, 1.2);
        let key = within(normal.dot(to_key), 0.0, 1.0) * (unshaded * 0.88 + 0.12) * falloff * (open * 0.25 + 0.75);
        let open = (open * 0.6 + 0.4) * (falloff * 0.5 + 0.5);
        let fill = within(fragments.normal.along(TO_FILL) * 0.8 + 0.2, 0.0, 1.0) * open;
        let upward = normal.z * 0.5 + 0.5;
        let ambient = Vectors::splat(simd, SKY) * (upward * open) + Vectors::splat(simd, BOUNCE) * (-upward + 1.0);
        let diffuse = Vectors::splat(simd, KEY) * key + Vectors::splat(simd, FILL) * fill + ambient;

        // The key light's reflection is broad with a brighter core. A panel below it puts a streak on upright curves,
        // and any surface has a sheen at a glancing angle.
        let facing = normal.dot(to_eye);
        let mirrored = normal * (facing + facing) - to_eye;
        let broad = squared(within(mirrored.dot(to_key), 0.0, 1.0), 2);
        let streak = squared(within(mirrored.along(rig.panel), 0.0, 1.0), 3);
        let glancing = squared(within(-facing + 1.0, 0.0, 1.0), 2);
        let highlights = (broad * 0.07 + squared(broad, 2) * 0.16) * key + streak * open * 0.06;
        let gloss = highlights + (glancing * 0.1 + 0.01) * ambient.y;

        let color = to_light(unpack(fragments.color));
        // Pure black or white would hide a part's shape, so colours are drawn in from both extremes.
        let lift = within(color.x.max(color.y).max(color.z) * -0.1 + 0.022, 0.0, 1.0);
        let paint = color * floats(simd, 0.92) + Vectors { x: lift, y: lift, z: lift };
        // A highlight takes on some of the part's colour, so that it does not look like dust.
        let lit = paint * diffuse + (paint + Vectors::splat(simd, [0.65; 3])) * gloss;
        let lit = Vectors { x: ease(lit.x), y: ease(lit.y), z: ease(lit.z) };
        to_values(color + (lit - color) * floats(simd, self.shading))
    }
}

/// Squares the values `times` times.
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

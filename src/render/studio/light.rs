//! Key, fill and sky light on a satin surface, in linear light.

use super::Studio;
use super::g_buffer::{GBuffer, List};
use crate::render::binning::{Binned, ItemSelection};
use crate::render::lanes::*;
use crate::render::rgba::{alpha_of, unpack};
use crate::render::samples::{Layer, Samples};
use crate::render::shade::{Fragments, Interpolator};
use crate::render::tiles::Tile;

const KEY: [f32; 3] = [0.85, 0.82, 0.76];
const FILL: [f32; 3] = [0.19, 0.20, 0.23];
/// Toward the fill light, in view space: low, on the side away from the key light.
const TO_FILL: [f32; 3] = [0.62, -0.1, 0.78];
/// The light on a face that looks straight up, and on one that looks straight down.
const SKY: [f32; 3] = [0.36, 0.38, 0.42];
const BOUNCE: [f32; 3] = [0.17, 0.16, 0.15];
/// Light brighter than this is eased toward white rather than cut off there.
const SHOULDER: f32 = 0.6;
/// In texels of the shadow map, whose filter is two wide.
const WIDEST_BLOCK: f64 = 1.7;
/// How many vectors go through each step of lighting together.
const BATCH: usize = 8;

/// Sixteen fragments in view space, on their way through the steps.
#[derive(Clone, Copy)]
struct Points<S: Simd> {
    fragments: Fragments<S>,
    place: Vectors<S>,
    to_eye: Vectors<S>,
    /// The fraction of the key light that reaches them.
    unshaded: Floats<S>,
    light: (Vectors<S>, Floats<S>),
}

impl Studio<'_> {
    /// Lights every fragment. Each step is a long dependency chain. Giving each a short loop of its own lets the
    /// processor overlap one vector's work with the next.
    #[inline(never)]
    pub(super) fn light<S: Simd>(
        &self,
        simd: S,
        (binned, tile, samples): (&Binned, &Tile, &Samples),
        interpolator: &mut Interpolator,
        g_buffer: &mut GBuffer,
    ) {
        kernel!(simd, {
            let (view, zero) = (&self.view, Vectors::splat(simd, [0.0; 3]));
            let fragments = Fragments { normal: zero, color: ints(simd, 0) };
            let mut batch =
                [Points { fragments, place: zero, to_eye: zero, unshaded: zero.x, light: (zero, zero.x) }; BATCH];
            let (mut layers, mut look_ups) = ([Layer::default(); BATCH], [None; BATCH]);
            for list in [List::Corners, List::Aligned, List::Scattered] {
                for first in (0..g_buffer.vectors(list)).step_by(BATCH) {
                    let batch = &mut batch[..BATCH.min(g_buffer.vectors(list) - first)];
                    for (vector, layer) in (first..).zip(&mut layers[..batch.len()]) {
                        g_buffer.fetch(list, vector, samples, layer);
                    }
                    for ((vector, points), layer) in (first..).zip(&mut *batch).zip(&layers) {
                        let sight = view.unproject(g_buffer.position(simd, list, vector, tile, samples));
                        points.place = view.at_depth(sight, view.depth(layer.inverse_depth.load(simd)));
                        points.fragments = interpolator.fragments(binned, &layer.visibility_id, sight);
                    }
                    for points in &mut *batch {
                        points.fragments.normal = points.fragments.normal.unit();
                        points.to_eye = -view.ahead(points.place).unit();
                    }
                    for (points, look_up) in batch.iter().zip(&mut look_ups) {
                        *look_up = self.shadows.prepare(&self.rig, points.place, points.fragments.normal);
                    }
                    for (points, look_up) in batch.iter_mut().zip(&look_ups) {
                        points.unshaded =
                            if let Some(look_up) = look_up { -self.shadows.hidden(look_up) + 1.0 } else { zero.x };
                    }
                    for points in &mut *batch {
                        points.light = self.illuminate(points);
                    }
                    for (vector, points) in (first..).zip(&*batch) {
                        let (color, mut opacity) = (self.shade(points), self.opacity(points.place));
                        if binned.pass.selection == ItemSelection::Translucent {
                            opacity *= alpha_of(points.fragments.color);
                        }
                        if list == List::Corners {
                            g_buffer.interpolate(vector, color, self.is_uneven(points) | opacity.simd_lt(1.0));
                        } else {
                            g_buffer.add(list, vector, color, opacity);
                        }
                    }
                }
            }
        });
    }

    /// How far apart the corners of a block may be, in view space, before a thin shadow could pass between them.
    pub(super) fn widest_block(&self) -> f32 {
        (WIDEST_BLOCK * self.shadows.texel() / self.rig.unit) as f32
    }

    /// For the corners of four blocks: whether a shadow's edge may lie between one and the next.
    #[inline(always)]
    fn is_uneven<S: Simd>(&self, &Points { place: Vectors { x, y, z }, unshaded, .. }: &Points<S>) -> Mask<S> {
        let side = Vectors {
            x: x - x.slide_within_blocks::<1>(x),
            y: y - y.slide_within_blocks::<1>(y),
            z: z - z.slide_within_blocks::<1>(z),
        };
        unshaded.simd_ne(unshaded.slide_within_blocks::<1>(unshaded))
            | side.dot(side).simd_gt(self.widest_block().powi(2))
    }

    /// The diffuse light that falls on the fragments, and the strength of their reflections.
    #[inline(always)]
    fn illuminate<S: Simd>(&self, points: &Points<S>) -> (Vectors<S>, Floats<S>) {
        let Points { fragments: Fragments { normal, .. }, place, to_eye, unshaded, .. } = *points;
        let (simd, rig) = (unshaded.simd, &self.rig);

        // The key light is near enough to fade a little across the stage, so even a flat face has a gradient.
        let falloff = within(place.along_plus(rig.falloff.0, rig.falloff.1), 0.7, 1.2);
        let (toward_key, open) = (normal.along(rig.key), falloff.mul_add(0.5, 0.5));
        let key = at_least(toward_key, 0.0) * (unshaded.mul_add(0.84, 0.16) * falloff);
        let fill = at_least(normal.along_plus(TO_FILL.map(|part| part * 0.8), 0.2), 0.0) * open;
        let upward = normal.along_plus(rig.up.map(|part| part * 0.5), 0.5);
        let ambient = Vectors::splat(simd, SKY).mul_add(upward * open, Vectors::splat(simd, BOUNCE) * (-upward + 1.0));
        let diffuse = Vectors::splat(simd, KEY).mul_add(key, Vectors::splat(simd, FILL).mul_add(fill, ambient));

        // The key light's reflection is broad with a brighter core. A panel below it puts a streak on upright curves,
        // and any surface has a sheen at a glancing angle.
        let facing = normal.dot(to_eye);
        let mirrored = normal.mul_add(facing + facing, -to_eye);
        let (broad, streak) = (squared(mirrored.along(rig.key), 2), squared(mirrored.along(rig.panel), 3));
        let sheen = squared(-facing.abs() + 1.0, 2).mul_add(0.1, 0.01) * ambient.y;
        (diffuse, broad.mul_add(0.07, squared(broad, 2) * 0.16).mul_add(key, streak.mul_add(open * 0.06, sheen)))
    }

    /// The fragments' colours, from 0 to 255.
    #[inline(always)]
    fn shade<S: Simd>(&self, &Points { fragments, light: (diffuse, gloss), .. }: &Points<S>) -> Vectors<S> {
        // Light is taken to be the square of a colour's value, which is close to the sRGB curve.
        let (own, scale) = (unpack(fragments.color), 0.92 / (255.0 * 255.0));
        let square = own * own;
        // Pure black or white would hide a part's shape, so colours are drawn in from both extremes.
        let lift = at_least(square.x.max(square.y).max(square.z).mul_add(-0.1 * scale, 0.022), 0.0);
        let mut lit = own;
        for (lit, square, diffuse) in
            [(&mut lit.x, square.x, diffuse.x), (&mut lit.y, square.y, diffuse.y), (&mut lit.z, square.z, diffuse.z)]
        {
            // A highlight takes on some of the part's colour, so that it does not look like dust.
            *lit = to_value(square.mul_add(scale, lift).mul_add(diffuse + gloss, gloss * 0.65));
        }
        if self.shading < 1.0 { (lit - own).mul_add(floats(gloss.simd, self.shading), own) } else { lit }
    }
}

/// Squares the values `times` times. Negative ones give 0, or near enough.
#[inline(always)]
fn squared<S: Simd>(values: Floats<S>, times: u32) -> Floats<S> {
    // Powers too small to see would soon be subnormal, which is slow.
    let mut values = at_least(values, 0.02);
    for _ in 0..times {
        values *= values;
    }
    values
}

/// From linear light to a value from 0 to 255. Above the shoulder, a parabola levels off at white.
#[inline(always)]
fn to_value<S: Simd>(light: Floats<S>) -> Floats<S> {
    let light = within(light, 0.0, 2.0 - SHOULDER);
    let excess = (light - SHOULDER).max(0.0);
    (excess * excess).mul_add(-0.25 / (1.0 - SHOULDER), light).sqrt() * 254.99
}

//! The `studio` style: the model lit by lamps, outlined, and standing on a ground that takes its shadow.
//!
//! Light costs far more than coverage, so a pixel's samples are lit together where they lie on one smooth surface, and
//! apart only where they do not.

mod contact;
mod grid;
mod ground;
mod light;
mod outline;
mod set;
mod shadows;
mod sitter;
mod survey;

pub use shadows::Shadows;
pub use sitter::Sitter;

use super::lanes::*;
use super::raster::Samples;
use super::rgba::Rgba;
use super::scene::View;
use super::shade::Spots;
use super::tiles::{Plane, Tile};
use super::{DrawList, Look};
use fearless_simd::Level;
use ground::Ground;
use outline::outline;
use set::Set;

/// Samples are lit together if their normals' dot product is above this, and their depths differ by fewer pixels.
const ALIKE: (f32, f32) = (0.98, 4.0);

/// What all tiles of a `studio` picture share.
pub struct Studio<'a> {
    view: View,
    set: Set,
    ground: Ground,
    shadows: &'a Shadows,
    shading: f32,
}

impl<'a> Studio<'a> {
    pub fn new(level: Level, list: &DrawList, view: View, look: &Look, shadows: &'a mut Shadows) -> Self {
        let set = Set::new(list, &view);
        shadows.cast(level, &list.items, &set);
        Self { view, set, ground: Ground::new(look), shadows, shading: look.light() }
    }

    #[inline(never)]
    pub fn paint<S: Simd, const N: usize>(
        &self,
        simd: S,
        tile: &Tile,
        samples: &Samples,
        sitter: &Sitter,
        pixels: &mut Plane<i32>,
    ) {
        kernel!(simd, {
            for (block, pixels) in pixels.iter_mut().enumerate() {
                let centres = tile.centres(simd, block);
                let model =
                    if sitter.is_in(block) { Some(self.model::<S, N>(centres, block, samples, sitter)) } else { None };
                *pixels = match model {
                    Some(model) if model.alpha.simd_eq(1.0).all_true() => model.to_pixels(),
                    _ => match (model, self.ground_at(centres)) {
                        (Some(model), Some(ground)) => model.over(ground).to_pixels(),
                        (Some(model), None) => model.over(Rgba::from_pixels(self.bare(simd))).to_pixels(),
                        (None, Some(ground)) => ground.to_pixels(),
                        (None, None) => self.bare(simd),
                    },
                }
                .into();
            }
        });
    }

    /// The model's colour in a block, and how much of each pixel it covers.
    #[inline(never)]
    fn model<S: Simd, const N: usize>(
        &self,
        centres: [Floats<S>; 2],
        block: usize,
        samples: &Samples,
        sitter: &Sitter,
    ) -> Rgba<S> {
        kernel!(centres[0].simd, {
            let (simd, layers) = (centres[0].simd, samples.block::<N>(block));
            let (zero, share) = (floats(simd, 0.0), floats(simd, 1.0 / N as f32));
            let mut sum = Rgba { color: Vectors::splat(simd, [0.0; 3]), alpha: zero };
            let (mut waiting, mut weights) = ([Mask::splat(simd, false); N], [zero; N]);
            for sample in 0..N {
                waiting[sample] = layers[sample].mark.load(simd).simd_gt(0);
                sum.alpha += waiting[sample].select(share, zero);
                let lost = outline::<S, N>(simd, &self.view, samples, sitter, block, sample);
                weights[sample] = share - share * lost * self.shading;
            }

            // In each round, each pixel lights its first waiting sample, for itself and for those like it.
            for round in 0..N {
                let (mut spots, mut nearness) = (sitter.spots::<S, N>(simd, block, N - 1), floats(simd, 1.0));
                let mut any = Mask::splat(simd, false);
                for sample in (round..N).rev() {
                    spots = sitter.spots::<S, N>(simd, block, sample).or(waiting[sample], spots);
                    nearness = waiting[sample].select(layers[sample].nearness.load(simd), nearness);
                    any |= waiting[sample];
                }
                if !any.any_true() {
                    break;
                }
                let (mut weight, tolerance) = (zero, self.view.nearness_of_a_pixel(nearness) * ALIKE.1);
                for sample in round..N {
                    let Spots { normal, color } = sitter.spots::<S, N>(simd, block, sample);
                    let unlike = color.simd_ne(spots.color)
                        | normal.dot(spots.normal).simd_lt(ALIKE.0)
                        | (layers[sample].nearness.load(simd) - nearness).abs().simd_gt(tolerance);
                    weight += (waiting[sample] & !unlike).select(weights[sample], zero);
                    waiting[sample] &= unlike;
                }
                let color = self.shade(&spots, self.view.unproject(centres), nearness) * weight;
                sum.color = (sum.color + color).or(any, sum.color);
            }
            sum
        })
    }
}

//! The `studio` style: the model lit by lamps, outlined, and standing on a ground that takes its shadow.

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
use super::tiles::{Plane, Tile};
use super::{DrawList, Look};
use fearless_simd::Level;
use ground::Ground;
use set::Set;
use sitter::Cursor;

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

    /// Lights the model's spots, and lays them over the ground.
    #[inline(never)]
    pub fn paint<S: Simd>(
        &self,
        simd: S,
        tile: &Tile,
        samples: &Samples,
        sitter: &mut Sitter,
        pixels: &mut Plane<i32>,
    ) {
        self.light(simd, sitter);
        kernel!(simd, {
            let mut cursor = Cursor::default();
            for (block, pixels) in pixels.iter_mut().enumerate() {
                let model = sitter.lit(simd, block, samples, &mut cursor);
                *pixels = match model {
                    Some(model) if model.alpha.simd_eq(1.0).all_true() => model.to_pixels(),
                    _ => match (model, self.ground_at(tile.centres(simd, block))) {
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
}

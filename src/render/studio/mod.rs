//! The `studio` style: the model is lit and outlined, and casts a shadow on the ground.

mod contact;
mod g_buffer;
mod ground;
mod layers;
mod light;
mod light_rig;
mod outline;
mod shadow_map;
mod shadows;
mod texture;

pub use g_buffer::GBuffer;
pub use shadows::Shadows;

use super::binning::ViewSpace;
use super::lanes::*;
use super::rgba::Rgba;
use super::samples::Samples;
use super::tiles::{Tile, TileBuffer};
use super::{DrawList, RenderSettings};
use fearless_simd::Level;
use g_buffer::Cursor;
use ground::Ground;
use light_rig::LightRig;

/// What all tiles of a `studio` picture share.
pub struct Studio<'a> {
    view: ViewSpace,
    rig: LightRig,
    ground: Ground,
    shadows: &'a Shadows,
    shading: f32,
}

impl<'a> Studio<'a> {
    pub fn new(
        level: Level,
        list: &DrawList,
        view: ViewSpace,
        settings: &RenderSettings,
        shadows: &'a mut Shadows,
    ) -> Self {
        let rig = LightRig::new(list, &view);
        shadows.cast(level, &list.items, &rig);
        Self { view, rig, ground: Ground::new(settings), shadows, shading: settings.light() }
    }

    /// Lights the model's fragments, and lays them over the ground.
    #[inline(never)]
    pub fn paint<S: Simd>(
        &self,
        simd: S,
        tile: &Tile,
        samples: &Samples,
        g_buffer: &mut GBuffer,
        pixels: &mut TileBuffer<i32>,
    ) {
        self.light(simd, g_buffer);
        kernel!(simd, {
            let mut cursor = Cursor::default();
            for (block, pixels) in pixels.iter_mut().enumerate() {
                let model = g_buffer.lit(simd, block, samples, &mut cursor);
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

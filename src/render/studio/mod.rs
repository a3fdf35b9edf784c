//! The `studio` style: the model is lit and outlined, and casts a shadow on the ground.

mod contact;
mod focus;
mod g_buffer;
mod grey_texture;
mod ground;
mod light;
mod light_rig;
mod occlusion;
mod outline;
mod shadow_frustum;
mod shadow_map;
mod shadows;
mod surfaces;

pub use occlusion::Occlusion;
pub use shadows::Shadows;

use super::binning::{Binned, ItemSelection, ViewSpace};
use super::lanes::*;
use super::rgba::{Rgba, StoredRgba};
use super::samples::Samples;
use super::shade::Interpolator;
use super::sparse::SparseWriter;
use super::tiles::{BLOCK, BLOCKS, Rows, Tile, TileBuffer};
use super::{Camera, DrawList, RenderSettings};
use fearless_simd::Level;
use g_buffer::{GBuffer, Lit};
use ground::{Ground, GroundTile};
use light_rig::LightRig;

/// What all tiles of a `studio` picture share.
pub struct Studio<'a> {
    view: ViewSpace,
    rig: LightRig,
    ground: Ground,
    shadows: &'a Shadows,
    /// For ambient occlusion.
    inverse_depths: SparseWriter<'a, f32>,
    shading: f32,
}

/// One thread's scratch memory.
#[derive(Default)]
pub struct StudioScratch {
    g_buffer: GBuffer,
    ground: Box<GroundTile>,
    rows: Box<Rows<f32>>,
}

impl StudioScratch {
    /// A block of the layer that was lit last.
    #[inline(always)]
    pub fn lit<S: Simd>(&self, simd: S, block: usize) -> Rgba<S> {
        self.g_buffer.lit(simd, block).rgba()
    }
}

impl<'a> Studio<'a> {
    pub fn new(
        level: Level,
        list: &DrawList,
        (binned, camera): (&Binned, &Camera),
        settings: &RenderSettings,
        shadows: &'a mut Shadows,
        inverse_depths: SparseWriter<'a, f32>,
    ) -> Self {
        let view = binned.pass.view;
        let rig = LightRig::new(list, &view);
        shadows.cast(level, &list.items, &rig, &view, focus::focus(binned, camera));
        Self { view, rig, ground: Ground::new(settings), shadows, inverse_depths, shading: settings.light() }
    }

    /// Lights the model, which has `N` samples a pixel, and lays it over the ground. Returns `false`, and leaves the
    /// pixels, if the tile is only backdrop and `may_skip`. `in_front` is the translucent faces that will go over it.
    #[inline(always)]
    pub fn paint<S: Simd, const N: usize>(
        &self,
        simd: S,
        drawn @ (_, tile, samples): (&Binned, &Tile, &Samples),
        interpolator: &mut Interpolator,
        scratch: &mut StudioScratch,
        in_front: Option<&[StoredRgba; BLOCKS]>,
        (pixels, may_skip): (&mut TileBuffer<i32>, bool),
    ) -> bool {
        let has_model = !interpolator.is_empty();
        if has_model {
            self.light_layer::<S, N>(simd, drawn, interpolator, scratch);
            self.keep_depths(simd, (tile, samples), in_front, scratch, pixels);
        } else {
            self.inverse_depths.clear(tile);
        }
        self.trace_ground(simd, tile, &mut scratch.ground);
        if may_skip && !has_model && scratch.ground.is_all_bare() {
            return false;
        }
        self.composite(simd, has_model.then_some(&scratch.g_buffer), &scratch.ground, pixels);
        true
    }

    /// Lights the faces that the samples show, into the scratch memory.
    #[inline(always)]
    pub fn light_layer<S: Simd, const N: usize>(
        &self,
        simd: S,
        drawn @ (binned, _, samples): (&Binned, &Tile, &Samples),
        interpolator: &mut Interpolator,
        StudioScratch { g_buffer, .. }: &mut StudioScratch,
    ) {
        let is_even = !interpolator.has_patterns && binned.pass.selection != ItemSelection::Translucent;
        let may_interpolate = is_even && self.widest_block() * self.view.screen_distance > BLOCK as f32;
        g_buffer.gather::<S, N>(simd, &self.view, interpolator.surfaces(), samples, (self.shading, may_interpolate));
        self.light(simd, drawn, interpolator, g_buffer);
    }

    #[inline(never)]
    fn keep_depths<S: Simd>(
        &self,
        simd: S,
        (tile, samples): (&Tile, &Samples),
        in_front: Option<&[StoredRgba; BLOCKS]>,
        StudioScratch { g_buffer, rows, .. }: &mut StudioScratch,
        spare: &mut TileBuffer<i32>,
    ) {
        kernel!(simd, {
            for (block, kept) in spare.iter_mut().enumerate() {
                let inverse_depth: Ints<S> = samples.layer(block, 0).inverse_depth.load(simd).bitcast();
                let mut shows = g_buffer.lit(simd, block).opaque();
                if let Some(in_front) = in_front {
                    // Occlusion darkens the finished pixel, so it would show too well through a dense face.
                    shows &= in_front[block].load(simd).alpha.simd_lt(0.55);
                }
                *kept = (shows.to_vector() & inverse_depth).into();
            }
            rows.copy_from(simd, spare);
            self.inverse_depths.put(tile, rows);
        });
    }

    #[inline(never)]
    fn composite<S: Simd>(&self, simd: S, model: Option<&GBuffer>, ground: &GroundTile, pixels: &mut TileBuffer<i32>) {
        kernel!(simd, {
            let bare = ints(simd, self.ground.backdrop as i32);
            let backdrop = Rgba::from_pixels(bare);
            for (block, pixels) in pixels.iter_mut().enumerate() {
                let model = if let Some(model) = model { model.lit(simd, block) } else { Lit::absent(simd) };
                *pixels = if model.opaque().all_true() {
                    model.pixels()
                } else if ground.is_bare(block) && model.is_absent() {
                    bare
                } else {
                    let behind = if ground.is_bare(block) { backdrop } else { self.ground_at(ground, block, backdrop) };
                    if model.is_absent() { behind } else { model.rgba().over(behind) }.to_pixels()
                }
                .into();
            }
        });
    }
}

//! The shadow pass: draws the items as a directional light sees them, with the same rasteriser as the picture.

use super::texture::{Texel, Texture, by_texel};
use crate::geometry::Transform;
use crate::render::binning::{Backs, Binner, Pass, ViewSpace};
use crate::render::lanes::*;
use crate::render::raster::Raster;
use crate::render::samples::MOST_SAMPLES;
use crate::render::shade::{IdEncoder, IdEncoding, Interpolator};
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, Rows, TiledFramebuffer, Tiling};
use crate::render::worker_pool::WorkerPool;
use crate::render::{Item, PreparedMesh};
use fearless_simd::{Level, dispatch};
use std::cmp::Reverse;
use std::sync::{Arc, Weak};

/// The depth of a texel in which the light sees nothing. What it can see lies between -1 and this.
pub const CLEAR: f32 = 1.0;
/// The depth of the ground. It is less than `CLEAR`, so that a part lying flat on it differs from an empty texel.
pub const GROUND: f32 = 0.9;

/// What one light sees. Each texel holds the means of z, z², z³ and z⁴ over its samples' depths z. Unlike depths, these
/// *moments* can be blurred.
#[derive(Default)]
pub struct ShadowMap {
    pub moments: Texture,
    /// Whether this frame changed it.
    pub is_fresh: bool,
    /// Takes the world to a texel's column, its row, and a depth.
    to_texels: Transform,
    binner: Binner,
}

impl ShadowMap {
    pub fn aim(&mut self, to_texels: Transform, size: [usize; 2]) {
        self.is_fresh = (to_texels, size) != (self.to_texels, self.moments.size);
        self.to_texels = to_texels;
        self.moments.resize(size);
    }
}

#[derive(Default)]
pub struct ShadowPass {
    workers: WorkerPool<Scratch>,
    /// The mesh and matrix of each item last drawn. While they are the same, the shadow maps can be reused.
    casters: Vec<(Weak<PreparedMesh>, Transform)>,
}

#[derive(Default)]
struct Scratch {
    raster: Raster,
    moments: Box<Rows<Texel>>,
}

impl ShadowPass {
    /// Redraws the shadow maps: all of them if an item has changed, and otherwise those whose aim has.
    pub fn update(&mut self, level: Level, items: &[Item], maps: &mut [ShadowMap]) {
        let before = self.casters.iter().map(|(prepared, transform)| (prepared.as_ptr(), transform));
        if !items.iter().map(|item| (Arc::as_ptr(&item.prepared), &item.transform)).eq(before) {
            self.casters.clear();
            self.casters.extend(items.iter().map(|item| (Arc::downgrade(&item.prepared), item.transform)));
            maps.iter_mut().for_each(|map| map.is_fresh = true);
        }
        let mut passes = Vec::new();
        for ShadowMap { moments, to_texels, binner, .. } in maps.iter_mut().filter(|map| map.is_fresh) {
            let (view, tiling) =
                (ViewSpace::parallel(to_texels, moments.size), Tiling { size: moments.size, margin: 0 });
            let pass = Pass { view, tiling, backs: Backs::Drawn, see_through: false, reach: 0.0 };
            passes.push((binner.bin(level, items, pass), TiledFramebuffer::new(tiling, &mut moments.texels)));
        }

        // There are few tiles and some hold much of the model. Those go first, so that the threads finish together.
        let mut jobs: Vec<_> =
            passes.iter().flat_map(|pass| pass.0.pass.tiling.tiles().map(move |tile| (pass, tile))).collect();
        jobs.sort_by_key(|((binned, _), tile)| Reverse(binned.meshlets_in(tile)));
        self.workers.run(jobs.len(), jobs.into_iter(), |Scratch { raster, moments }, ((binned, framebuffer), tile)| {
            if binned.meshlets_in(&tile) == 0 {
                return framebuffer.fill(&tile, [CLEAR; 4]);
            }
            let mut encoder =
                IdEncoder { encoding: IdEncoding::Nothing, empty: 0, interpolator: &mut Interpolator::default() };
            dispatch!(level, simd => {
                raster.draw(simd, binned, &tile, MOST_SAMPLES, &mut encoder);
                take_moments(simd, raster, &binned.pass.view, moments);
                framebuffer.put(&tile, moments);
            });
        });
    }
}

#[inline(always)]
fn take_moments<S: Simd>(simd: S, raster: &Raster, view: &ViewSpace, moments: &mut Rows<Texel>) {
    for block in 0..BLOCKS {
        let mut means = [floats(simd, 0.0); 4];
        for layer in raster.samples.block::<MOST_SAMPLES>(block) {
            let depth = within(view.depth(layer.inverse_depth.load(simd)), -1.0, CLEAR);
            let mut power = floats(simd, 1.0 / MOST_SAMPLES as f32);
            for mean in &mut means {
                power *= depth;
                *mean += power;
            }
        }
        let mut texels = [Texel::default(); LANES];
        by_texel(means, &mut texels);
        for (row, texels) in moments.0[block / ACROSS * BLOCK..].iter_mut().zip(texels.as_chunks::<BLOCK>().0) {
            row.as_chunks_mut().0[block % ACROSS] = *texels;
        }
    }
}

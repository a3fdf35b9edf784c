//! Draws the items as a distant lamp sees them, with the same rasteriser as the picture.

use super::grid::{Grid, Texel, by_texel};
use crate::geometry::Transform;
use crate::render::lanes::*;
use crate::render::raster::{MOST, Raster};
use crate::render::scene::{Backs, Pass, Sorter, View};
use crate::render::shade::{Facets, Marker, Marking};
use crate::render::team::Team;
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, Mosaic, Rows, Tiling};
use crate::render::{Item, Surface};
use fearless_simd::{Level, dispatch};
use std::cmp::Reverse;
use std::sync::{Arc, Weak};

/// The depth of a texel in which the lamp sees nothing. What it can see lies between -1 and this.
pub const CLEAR: f32 = 1.0;
/// The depth of the ground. It is short of that, so that what lies flat on it can be told from nothing.
pub const GROUND: f32 = 0.9;

/// What one lamp sees. Each texel holds the means of z, z², z³ and z⁴ over its samples' depths z. Unlike depths, these
/// *moments* still say what they should after a blur.
#[derive(Default)]
pub struct Survey {
    pub moments: Grid,
    /// Whether this frame changed it.
    pub is_fresh: bool,
    /// Takes the world to a texel's column, its row, and a depth.
    to_grid: Transform,
    sorter: Sorter,
}

impl Survey {
    pub fn aim(&mut self, to_grid: Transform, size: [usize; 2]) {
        self.is_fresh = (to_grid, size) != (self.to_grid, self.moments.size);
        self.to_grid = to_grid;
        self.moments.resize(size);
    }
}

#[derive(Default)]
pub struct Surveyor {
    team: Team<Scratch>,
    /// All that a survey depends on, of each item that was last surveyed.
    casters: Vec<(Weak<Surface>, Transform)>,
}

#[derive(Default)]
struct Scratch {
    raster: Raster,
    moments: Box<Rows<Texel>>,
}

impl Surveyor {
    /// Draws the surveys again: all if an item has changed, and otherwise those that were aimed anew.
    pub fn update(&mut self, level: Level, items: &[Item], surveys: &mut [Survey]) {
        let before = self.casters.iter().map(|(surface, transform)| (surface.as_ptr(), transform));
        if !items.iter().map(|item| (Arc::as_ptr(&item.surface), &item.transform)).eq(before) {
            self.casters.clear();
            self.casters.extend(items.iter().map(|item| (Arc::downgrade(&item.surface), item.transform)));
            surveys.iter_mut().for_each(|survey| survey.is_fresh = true);
        }
        let mut passes = Vec::new();
        for Survey { moments, to_grid, sorter, .. } in surveys.iter_mut().filter(|survey| survey.is_fresh) {
            let (view, tiling) = (View::parallel(to_grid, moments.size), Tiling { size: moments.size, margin: 0 });
            let pass = Pass { view, tiling, backs: Backs::Drawn, see_through: false, reach: 0.0 };
            passes.push((sorter.sort(level, items, pass), Mosaic::new(tiling, &mut moments.texels)));
        }

        // There are few tiles and some hold much of the model, so those go first, lest one thread finish alone.
        let mut jobs: Vec<_> =
            passes.iter().flat_map(|pass| pass.0.pass.tiling.tiles().map(move |tile| (pass, tile))).collect();
        jobs.sort_by_key(|((scene, _), tile)| Reverse(scene.clusters_in(tile)));
        self.team.share(jobs.len(), jobs.into_iter(), |Scratch { raster, moments }, ((scene, mosaic), tile)| {
            if scene.clusters_in(&tile) == 0 {
                return mosaic.fill(&tile, [CLEAR; 4]);
            }
            let mut marker = Marker { marking: Marking::Nothing, empty: 0, facets: &mut Facets::default() };
            dispatch!(level, simd => {
                raster.draw(simd, scene, &tile, MOST, &mut marker);
                take_moments(simd, raster, &scene.pass.view, moments);
                mosaic.put(&tile, moments);
            });
        });
    }
}

#[inline(always)]
fn take_moments<S: Simd>(simd: S, raster: &Raster, view: &View, moments: &mut Rows<Texel>) {
    for block in 0..BLOCKS {
        let mut means = [floats(simd, 0.0); 4];
        for layer in raster.samples.block::<MOST>(block) {
            let depth = within(view.depth(layer.nearness.load(simd)), -1.0, CLEAR);
            let mut power = floats(simd, 1.0 / MOST as f32);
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

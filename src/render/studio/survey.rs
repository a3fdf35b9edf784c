//! Draws the items as a distant lamp sees them, with the same rasteriser as the picture.

use super::grid::{Grid, Texel, by_texel};
use crate::geometry::Transform;
use crate::render::Item;
use crate::render::lanes::*;
use crate::render::raster::{MOST, Raster};
use crate::render::scene::{Backs, Pass, Sorter, View};
use crate::render::shade::{Facets, Marker, Marking};
use crate::render::team::Team;
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, Mosaic, Rows, Tile, Tiling};
use fearless_simd::{Level, dispatch};

/// The depth of a texel in which the lamp sees nothing. What it can see lies between -1 and this.
pub const CLEAR: f32 = 1.0;
/// The depth of the ground. It is short of that, so that what lies flat on it can be told from nothing.
pub const GROUND: f32 = 0.9;

#[derive(Default)]
pub struct Surveyor {
    sorter: Sorter,
    team: Team<Scratch>,
}

#[derive(Default)]
struct Scratch {
    raster: Raster,
    moments: Box<Rows<Texel>>,
}

impl Surveyor {
    /// Gives each texel the means of z, z², z³ and z⁴ over its samples' depths z. Unlike depths, these *moments* still
    /// say what they should after a blur. `to_grid` takes the world to a texel's column, its row, and a depth.
    pub fn survey(&mut self, level: Level, items: &[Item], to_grid: &Transform, grid: &mut Grid) {
        let tiling = Tiling { size: grid.size, margin: 0 };
        let view = View::parallel(to_grid, grid.size);
        let pass = Pass { view, tiling, backs: Backs::Drawn, see_through: false, reach: 0.0 };
        let (scene, mosaic) = (self.sorter.sort(level, items, pass), Mosaic::new(tiling, &mut grid.texels));
        self.team.share(tiling.count(), tiling.tiles(), |Scratch { raster, moments }, tile: Tile| {
            if scene.is_empty_in(&tile) {
                return mosaic.fill(&tile, [CLEAR; 4]);
            }
            let mut marker = Marker { marking: Marking::Nothing, empty: 0, facets: &mut Facets::default() };
            dispatch!(level, simd => {
                raster.draw::<_, MOST>(simd, &scene, &tile, &mut marker);
                take_moments(simd, raster, &view, moments);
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

//! The shadow pass: draws the items as a directional light sees them, with the same rasteriser as the picture.

use super::grey_texture::Square;
use crate::geometry::{Transform, Vector};
use crate::render::binning::{Backs, Binner, ItemSelection, Pass, ViewSpace};
use crate::render::lanes::*;
use crate::render::raster::{LEAST_WIDTH, Raster};
use crate::render::samples::{MOST_SAMPLES, Samples};
use crate::render::shade::{IdEncoder, IdEncoding, Interpolator};
use crate::render::sparse::SparseBuffer;
use crate::render::tiles::{ACROSS, BLOCK, BLOCKS, Rows, Tiling};
use crate::render::worker_pool::WorkerPool;
use crate::render::{Item, PreparedMesh};
use fearless_simd::{Level, dispatch, u16x32};
use std::cmp::Reverse;
use std::sync::{Arc, Weak};

/// Four samples of sixteen bits.
type Texel = [i32; 2];
/// A sample's value for a height of 1.
const HIGHEST: f32 = u16::MAX as f32;

/// What one light sees. A texel holds the *height* of each of its four samples: from 0, which also stands for nothing,
/// to 1, which is nearest to the light.
#[derive(Default)]
pub struct ShadowMap {
    heights: SparseBuffer<Texel>,
    /// For each tile, a coarser copy.
    pub summaries: Vec<Summary>,
    /// Whether this frame changed it.
    pub is_fresh: bool,
    /// Takes the world to a texel's column, its row, and a height.
    to_texels: Transform,
    /// If there is one, what is higher than this is cut away. Where that cuts through a solid, the height is 1.
    pub cut_above: Option<f32>,
    binner: Binner,
}

/// For each block of a tile, row by row: the fraction of its samples that show a caster, and their mean height.
#[derive(Clone, Default)]
pub struct Summary {
    pub cover: [Lanes<f32>; ACROSS],
    pub height: [Lanes<f32>; ACROSS],
}

impl ShadowMap {
    pub fn aim(&mut self, to_texels: Transform, size: [usize; 2]) {
        let tiling = Tiling { size, margin: 0 };
        self.is_fresh = (to_texels, tiling) != (self.to_texels, self.heights.tiling());
        self.to_texels = to_texels;
        self.heights.lay_out(tiling);
        self.summaries.resize(tiling.count(), Summary::default());
    }

    pub fn size(&self) -> [usize; 2] {
        self.heights.tiling().size
    }

    /// Prefetches the texels around some of these points, which are likely to be near the others.
    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, Vectors { x, y, .. }: Vectors<S>) {
        let (first, values) = (Square::around([x, y], self.size()).first, self.heights.values());
        for lane in [0, 3, 6, 9, 12, 15] {
            let texels = &values[first[lane] as usize..];
            prefetch(x.simd, &texels[0]);
            prefetch(x.simd, &texels[self.size()[0]]);
        }
    }

    /// The fraction of the samples around points that are higher than they are (percentage-closer filtering).
    #[inline(always)]
    pub fn hidden<S: Simd>(&self, Vectors { x, y, z }: Vectors<S>) -> Floats<S> {
        let (simd, width, values) = (x.simd, self.size()[0], bytemuck::cast_slice(self.heights.values()));
        let square = Square::around([x, y], self.size());
        let own: Ints<S> = within(z.mul_add(HIGHEST, 1.0), 0.0, HIGHEST).to_int();
        let (own, first) = ((own | own << 16).bitcast::<u16x32<S>>(), Lanes::from(square.first * 2));
        let mut counts = [x; 4];
        for (row, counts) in counts.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            // A texel and its right neighbour are one load.
            let pairs = gather_from(simd, &values[row * width * 2..], &first);
            for (count, [a, b]) in counts.iter_mut().zip(pairs.as_chunks().0) {
                let [a, b]: [u16x32<S>; 2] = [a.bitcast(), b.bitcast()];
                let higher: Ints<S> = (a.saturating_sub(own).min(1) + b.saturating_sub(own).min(1)).bitcast();
                *count = to_floats((higher & 0xffff) + (higher >> 16));
            }
        }
        square.blend(counts) * 0.25
    }

    /// The heights of the four samples of sixteen texels. Such runs are numbered row by row.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, index: usize) -> [Floats<S>; 4] {
        let values = &self.heights.values().as_flattened()[index * 2 * LANES..][..2 * LANES];
        let (a, b) = Ints::from_slice(simd, &values[..LANES]).deinterleave(Ints::from_slice(simd, &values[LANES..]));
        let mut heights = [floats(simd, 0.0); 4];
        for (height, bits) in heights.iter_mut().zip([a, a >> 16, b, b >> 16]) {
            *height = to_floats(bits & 0xffff) * HIGHEST.recip();
        }
        heights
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
    heights: Box<Rows<Texel>>,
}

impl ShadowPass {
    /// Redraws the shadow maps: all of them if an item has changed, and otherwise those whose aim has.
    pub fn update(&mut self, level: Level, items: &[Item], maps: &mut [ShadowMap]) {
        let before = self.casters.iter().map(|(prepared, transform)| (prepared.as_ptr(), transform));
        let casters = items.iter().filter(|item| ItemSelection::ShadowCasters.holds(item));
        if !casters.clone().map(|item| (Arc::as_ptr(&item.prepared), &item.transform)).eq(before) {
            self.casters.clear();
            self.casters.extend(casters.map(|item| (Arc::downgrade(&item.prepared), item.transform)));
            maps.iter_mut().for_each(|map| map.is_fresh = true);
        }
        let (mut passes, mut all_summaries) = (Vec::new(), Vec::new());
        let is_wanted = |map: &&mut ShadowMap| map.is_fresh && !map.summaries.is_empty();
        for ShadowMap { heights, summaries, to_texels, cut_above, binner, .. } in maps.iter_mut().filter(is_wanted) {
            // An orthographic view's inverse depth is 2 less the depth, so this makes it the height.
            let to_depths = to_texels.append_nonuniform_scaling(&Vector::new(1.0, 1.0, -1.0));
            let tiling = heights.tiling();
            let mut view = ViewSpace::parallel(&to_depths.append_translation(&(Vector::z() * 2.0)), tiling.size);
            view.near = cut_above.map_or(view.near, |height| 2.0 - height);
            let encoding = if cut_above.is_some() { IdEncoding::Section } else { IdEncoding::Shadow };
            let pass = Pass {
                view,
                tiling,
                selection: ItemSelection::ShadowCasters,
                backs: Backs::Drawn,
                keeps_backs: false,
                reach: LEAST_WIDTH,
                inset_spheres: false,
            };
            passes.push((binner.bin(level, items, pass), heights.writer(), encoding));
            all_summaries.push(summaries);
        }

        // There are few tiles and some hold much of the model. Those go first, so that the threads finish together.
        let mut jobs = Vec::new();
        for (pass, summaries) in passes.iter().zip(all_summaries) {
            jobs.extend(pass.0.pass.tiling.tiles().zip(summaries).map(|(tile, summary)| (pass, tile, summary)));
        }
        jobs.sort_by_key(|((binned, ..), tile, _)| Reverse(binned.meshlets_in(tile)));
        self.workers.run(
            jobs.len(),
            jobs.into_iter(),
            |Scratch { raster, heights }, ((binned, writer, encoding), tile, summary)| {
                if binned.meshlets_in(&tile) == 0 {
                    *summary = Summary::default();
                    return writer.clear(&tile);
                }
                let mut encoder =
                    IdEncoder { encoding: *encoding, empty: 0, interpolator: &mut Interpolator::default() };
                dispatch!(level, simd => {
                    raster.draw(simd, binned, &tile, MOST_SAMPLES, &mut encoder);
                    take_heights(simd, &raster.samples, heights, summary);
                    writer.put(&tile, heights);
                });
            },
        );
    }
}

#[inline(always)]
fn take_heights<S: Simd>(simd: S, samples: &Samples, rows: &mut Rows<Texel>, summary: &mut Summary) {
    const SHARE: f32 = 1.0 / (MOST_SAMPLES * LANES) as f32;
    for block in 0..BLOCKS {
        let (row, column, mut heights) = (block / ACROSS, block % ACROSS, [ints(simd, 0); MOST_SAMPLES]);
        let mut sums = ints(simd, 0);
        for (height, layer) in heights.iter_mut().zip(samples.block::<MOST_SAMPLES>(block)) {
            let own = layer.inverse_depth.load(simd).max(to_floats(layer.visibility_id.load(simd)));
            *height = (own.min(1.0) * HIGHEST).to_int();
            // The count of covered samples is kept above the sum of their heights.
            sums += *height + (height.min(1) << 24);
        }
        let sums = sums.reduce_sum();
        summary.cover[row][column] = (sums >> 24) as f32 * SHARE;
        summary.height[row][column] = (sums & 0xff_ffff) as f32 * (SHARE / HIGHEST);
        let (upper, lower) = (heights[0] | heights[1] << 16).interleave(heights[2] | heights[3] << 16);
        let texels = [upper.to_array(), lower.to_array()];
        for (row, texels) in rows.0[row * BLOCK..].iter_mut().zip(texels.as_flattened().as_chunks::<{ 2 * BLOCK }>().0)
        {
            row.as_flattened_mut().as_chunks_mut().0[column] = *texels;
        }
    }
}

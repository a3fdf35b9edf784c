//! Translucent items, by depth peeling: a tile's nearest translucent faces are drawn, then those behind them, and so on.
//! So faces blend in the right order at every sample, even where they cross.

use super::RenderSettings;
use super::binning::Binned;
use super::lanes::*;
use super::raster::Raster;
use super::rgba::{Rgba, StoredRgba};
use super::samples::Samples;
use super::shade::{IdEncoder, Interpolator, flat};
use super::studio::{Studio, StudioScratch};
use super::tiles::{BLOCKS, Tile, TileBuffer};

/// Faces behind this many are left out.
const MOST_LAYERS: usize = 32;
/// What lies behind this much cover changes no pixel.
const HIDING: f32 = 0.998;

/// One thread's scratch memory.
pub struct Peeler {
    raster: Raster,
    interpolator: Interpolator,
    /// All the layers so far, each under the one before.
    pub blended: Box<[StoredRgba; BLOCKS]>,
}

impl Default for Peeler {
    fn default() -> Self {
        Self { raster: Raster::default(), interpolator: Interpolator::default(), blended: boxed() }
    }
}

impl Peeler {
    /// Blends the faces that are in front of the `opaque` samples, which are `N` to a pixel.
    #[inline(never)]
    pub fn blend<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        (binned, tile, opaque): (&Binned, &Tile, &Samples),
        settings: &RenderSettings,
        mut studio: Option<(&Studio, &mut StudioScratch)>,
    ) {
        let Self { raster, interpolator, blended } = self;
        blended.fill(StoredRgba::default());
        kernel!(simd, {
            for layer in 0..MOST_LAYERS {
                interpolator.clear(studio.is_some());
                if !raster.peel(simd, binned, tile, (opaque, layer), &mut IdEncoder::new(settings, interpolator)) {
                    break;
                }
                let drawn = (binned, tile, &raster.samples);
                if let Some((studio, scratch)) = &mut studio {
                    studio.light_layer::<S, N>(simd, drawn, interpolator, scratch);
                }
                let mut may_show_more = false;
                for (block, blended) in blended.iter_mut().enumerate() {
                    let drawn_here = raster.samples.drawn::<S, N>(simd, block);
                    if drawn_here.any_true() {
                        let own = match &studio {
                            Some((_, scratch)) => scratch.lit(simd, block),
                            None => flat::translucent::<S, N>(simd, drawn, block, settings.light(), interpolator),
                        };
                        let all = blended.load(simd).over(own);
                        may_show_more |= (drawn_here & all.alpha.simd_lt(HIDING)).any_true();
                        *blended = all.store();
                    }
                }
                if !may_show_more {
                    break;
                }
            }
        });
    }

    /// Lays the blended faces over finished pixels.
    #[inline(never)]
    pub fn composite<S: Simd>(&self, simd: S, pixels: &mut TileBuffer<i32>) {
        kernel!(simd, {
            for (pixels, blended) in pixels.iter_mut().zip(self.blended.iter()) {
                let (before, own) = (pixels.load(simd), blended.load(simd));
                let shows = own.alpha.simd_gt(0.0);
                if shows.any_true() {
                    *pixels = shows.select(own.over(Rgba::from_pixels(before)).to_pixels(), before).into();
                }
            }
        });
    }
}

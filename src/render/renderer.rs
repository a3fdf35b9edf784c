//! Draws a frame: bins it into tiles, then paints the tiles in parallel.

use super::binning::{Backs, Binned, Binner, ItemSelection, Pass, ViewSpace};
use super::lanes::*;
use super::lines::{EDGE_WIDTH, LineBuffer, LineTarget, Traces, draw_edges};
use super::raster::Raster;
use super::samples::{FAR, MOST_SAMPLES};
use super::shade::{IdEncoder, Interpolator, flat};
use super::studio::{Occlusion, Shadows, Studio, StudioScratch};
use super::tiles::{Rows, Tile, TileBuffer, TiledFramebuffer, Tiling};
use super::translucent::Peeler;
use super::worker_pool::WorkerPool;
use super::{Camera, DrawList, Image, Item, PreparedMesh, RenderSettings};
use crate::appearance::{Background, Style};
use fearless_simd::{Level, dispatch};

/// Draws pictures. Keep it from frame to frame, for its scratch memory.
pub struct Renderer {
    level: Level,
    binner: Binner,
    translucent_binner: Binner,
    traces: Traces,
    shadows: Shadows,
    occlusion: Occlusion,
    workers: WorkerPool<TileWorker>,
}

impl Default for Renderer {
    fn default() -> Self {
        // `PictureOptions::check` has refused a cap that means nothing.
        Self::with_level(super::chosen_level().unwrap_or_else(|_| Level::new()))
    }
}

impl Renderer {
    /// A renderer that uses this instruction set, rather than the best that the processor has.
    pub fn with_level(level: Level) -> Self {
        Self {
            level,
            binner: Binner::default(),
            translucent_binner: Binner::default(),
            traces: Traces::default(),
            shadows: Shadows::default(),
            occlusion: Occlusion::default(),
            workers: WorkerPool::default(),
        }
    }

    /// Replaces every pixel of the image.
    pub fn draw(&mut self, list: &DrawList, camera: &Camera, settings: &RenderSettings, image: &mut Image) {
        let (level, size) = (self.level, image.size());
        if size.contains(&0) {
            return;
        }
        let view = ViewSpace::new(camera, size, &list.stage);
        let is_studio = settings.style == Style::Studio;
        let tiling = Tiling { size, margin: usize::from(is_studio) };
        if settings.shows_edges() {
            PreparedMesh::prepare_for_creases(
                list.items.iter().filter(|item| item.creases_only).map(|item| &*item.prepared),
            );
        }
        let has_translucent = !settings.shows_edges() && list.items.iter().any(Item::is_translucent);
        let pass = Pass {
            view,
            tiling,
            selection: if has_translucent { ItemSelection::Opaque } else { ItemSelection::All },
            backs: if settings.back_faces { Backs::Flagged } else { Backs::Culled },
            keeps_backs: settings.style == Style::Xray,
            reach: if settings.shows_edges() { EDGE_WIDTH } else { 0.0 },
            inset_spheres: is_studio,
        };
        if is_studio {
            PreparedMesh::prepare_for_studio(list.items.iter().map(|item| &*item.prepared));
        }
        let binned = self.binner.bin(level, &list.items, pass);
        let studio = is_studio.then(|| {
            self.occlusion.inverse_depths.lay_out(tiling);
            Studio::new(
                level,
                list,
                (&binned, camera),
                settings,
                &mut self.shadows,
                self.occlusion.inverse_depths.writer(),
            )
        });
        dispatch!(level, simd => self.traces.bin(simd, &list.lines, &pass));
        let (pixels, blank) = image.tiles_mut(tiling.step(), tiling.count(), settings.empty_pixel());
        let pixels = bytemuck::cast_slice_mut(pixels);
        let frame = FrameInputs {
            binned,
            translucent: has_translucent.then(|| {
                self.translucent_binner.bin(level, &list.items, Pass { selection: ItemSelection::Translucent, ..pass })
            }),
            traces: &self.traces,
            settings,
            studio,
            framebuffer: TiledFramebuffer::new(tiling, pixels),
        };

        let changed = tiling.tiles().zip(blank).filter(|(tile, was_blank)| !(**was_blank && frame.is_blank(tile)));
        self.workers.run(tiling.count(), changed, |worker, (tile, blank)| {
            let is_blank = frame.is_blank(&tile) || !dispatch!(level, simd => worker.paint(simd, &frame, &tile));
            if !std::mem::replace(blank, is_blank) && is_blank {
                frame.framebuffer.fill(&tile, settings.empty_pixel() as i32);
            }
        });
        if is_studio && settings.light() > 0.0 {
            self.occlusion.darken(level, &view, settings.light(), pixels);
        }
    }
}

/// What all tiles of a picture share.
struct FrameInputs<'a> {
    binned: Binned<'a>,
    translucent: Option<Binned<'a>>,
    traces: &'a Traces,
    settings: &'a RenderSettings,
    studio: Option<Studio<'a>>,
    framebuffer: TiledFramebuffer<'a, i32>,
}

impl<'a> FrameInputs<'a> {
    fn is_empty(&self, tile: &Tile) -> bool {
        self.binned.meshlets_in(tile) == 0 && self.traces.is_empty_in(tile) && self.translucent_in(tile).is_none()
    }

    fn translucent_in(&self, tile: &Tile) -> Option<&Binned<'a>> {
        self.translucent.as_ref().filter(|binned| binned.meshlets_in(tile) > 0)
    }

    /// Whether a tile is known to be only background. Never so in `studio`, whose ground may reach any tile.
    fn is_blank(&self, tile: &Tile) -> bool {
        self.studio.is_none() && self.is_empty(tile)
    }
}

/// One thread's scratch memory.
struct TileWorker {
    raster: Raster,
    interpolator: Interpolator,
    studio: StudioScratch,
    peeler: Option<Peeler>,
    line_buffer: LineBuffer,
    pixels: Box<TileBuffer<i32>>,
    rows: Box<Rows<i32>>,
}

impl Default for TileWorker {
    fn default() -> Self {
        Self {
            raster: Raster::default(),
            interpolator: Interpolator::default(),
            studio: StudioScratch::default(),
            peeler: None,
            line_buffer: LineBuffer::default(),
            pixels: boxed(),
            rows: Box::default(),
        }
    }
}

impl TileWorker {
    /// Returns `false`, and writes nothing, if the tile proves to be only background.
    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, frame: &FrameInputs, tile: &Tile) -> bool {
        let FrameInputs { binned, traces, settings, studio, framebuffer, .. } = frame;
        if !frame.is_empty(tile) {
            framebuffer.prefetch(simd, tile);
        }
        let samples = if settings.antialias && !settings.shows_edges() { MOST_SAMPLES } else { 1 };
        self.interpolator.clear(studio.is_some());
        // In `wire` a face hides only traces.
        if settings.style == Style::Wire && !settings.back_faces && traces.is_empty_in(tile) {
            self.raster.samples.clear(simd, samples, FAR, settings.empty_pixel() as i32);
        } else if !frame.is_empty(tile) {
            self.raster.draw(simd, binned, tile, samples, &mut IdEncoder::new(settings, &mut self.interpolator));
        }
        let shows = if samples == 1 {
            self.shade::<S, 1>(simd, frame, tile)
        } else {
            self.shade::<S, MOST_SAMPLES>(simd, frame, tile)
        };
        if !shows {
            return false;
        }

        let (view, samples) = (&binned.pass.view, &self.raster.samples);
        let mut target =
            LineTarget { simd, line_buffer: &mut self.line_buffer, view, tile, samples, smooth: settings.antialias };
        if settings.shows_edges() {
            draw_edges(&mut target, binned, settings);
            target.composite(&mut self.pixels);
        }
        if !traces.is_empty_in(tile) {
            traces.draw(&mut target);
            target.composite(&mut self.pixels);
        }
        self.rows.copy_from(simd, &self.pixels);
        framebuffer.put(tile, &self.rows);
        true
    }

    /// Turns `N` samples a pixel into pixels. Returns `false` if there is only background.
    #[inline(always)]
    fn shade<S: Simd, const N: usize>(&mut self, simd: S, frame: &FrameInputs, tile: &Tile) -> bool {
        let FrameInputs { binned, settings, traces, .. } = frame;
        let Self { raster: Raster { samples, .. }, interpolator, studio: scratch, peeler, pixels, .. } = self;
        let peeler = frame.translucent_in(tile).map(|translucent| {
            let (peeler, studio) = (peeler.get_or_insert_default(), frame.studio.as_ref().zip(Some(&mut *scratch)));
            peeler.blend::<S, N>(simd, (translucent, tile, samples), settings, studio);
            &*peeler
        });
        if let Some(studio) = &frame.studio {
            let (in_front, may_skip) = (peeler.map(|own| &*own.blended), traces.is_empty_in(tile) && peeler.is_none());
            if !studio.paint::<S, N>(simd, (binned, tile, samples), interpolator, scratch, in_front, (pixels, may_skip))
            {
                return false;
            }
        } else {
            flat::shade_patterns::<S, N>(simd, binned, tile, settings.light(), interpolator, samples);
            flat::resolve::<S, N>(simd, samples, settings.background == Background::Transparent, pixels);
        }
        peeler.into_iter().for_each(|peeler| peeler.composite(simd, pixels));
        true
    }
}

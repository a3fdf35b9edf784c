//! Draws a frame: sorts it into tiles, and has every thread paint them.

use super::ink::{EDGE_WIDTH, Ink, Sheet, Traces, draw_edges};
use super::lanes::*;
use super::raster::{MOST, Raster};
use super::scene::{Backs, Pass, Scene, Sorter, View};
use super::shade::{Facets, Marker, flat};
use super::studio::{Shadows, Sitter, Studio};
use super::team::Team;
use super::tiles::{Mosaic, Plane, Rows, Tile, Tiling};
use super::{Camera, DrawList, Image, Look, Surface};
use crate::appearance::{Background, Style};
use fearless_simd::{Level, dispatch};

/// Draws pictures. Keep it from frame to frame, for its scratch memory.
pub struct Renderer {
    level: Level,
    sorter: Sorter,
    traces: Traces,
    shadows: Shadows,
    painters: Team<Painter>,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::with_level(Level::new())
    }
}

impl Renderer {
    /// A renderer that keeps to one instruction set, rather than the best that the processor has.
    pub fn with_level(level: Level) -> Self {
        Self {
            level,
            sorter: Sorter::default(),
            traces: Traces::default(),
            shadows: Shadows::default(),
            painters: Team::default(),
        }
    }

    /// Replaces every pixel of the image.
    pub fn draw(&mut self, list: &DrawList, camera: &Camera, look: &Look, image: &mut Image) {
        let (level, size) = (self.level, image.size());
        if size.contains(&0) {
            return;
        }
        let view = View::new(camera, size, &list.stage);
        let studio = (look.style == Style::Studio).then(|| {
            Surface::prepare_for_studio(list.items.iter().map(|item| &*item.surface));
            Studio::new(level, list, view, look, &mut self.shadows)
        });
        let tiling = Tiling { size, margin: usize::from(studio.is_some()) };
        let pass = Pass {
            view,
            tiling,
            backs: if look.back_faces { Backs::Flagged } else { Backs::Culled },
            see_through: look.style == Style::Xray,
            reach: if look.shows_edges() { EDGE_WIDTH } else { 0.0 },
        };
        dispatch!(level, simd => self.traces.sort(simd, &list.lines, &pass));
        let (pixels, blank) = image.tiles_mut(tiling.step(), tiling.count(), look.empty_pixel());
        let frame = Frame {
            scene: self.sorter.sort(level, &list.items, pass),
            traces: &self.traces,
            look,
            studio,
            mosaic: Mosaic::new(tiling, bytemuck::cast_slice_mut(pixels)),
        };

        let changed = tiling.tiles().zip(blank).filter_map(|(tile, blank)| {
            let was_blank = std::mem::replace(blank, frame.is_blank(&tile));
            (!(was_blank && *blank)).then_some(tile)
        });
        self.painters.share(tiling.count(), changed, |painter, tile| {
            if frame.is_blank(&tile) {
                frame.mosaic.fill(&tile, look.empty_pixel() as i32);
            } else {
                dispatch!(level, simd => painter.paint(simd, &frame, &tile));
            }
        });
    }
}

/// What all tiles of a picture share.
struct Frame<'a> {
    scene: Scene<'a>,
    traces: &'a Traces,
    look: &'a Look,
    studio: Option<Studio<'a>>,
    mosaic: Mosaic<'a, i32>,
}

impl Frame<'_> {
    fn is_empty(&self, tile: &Tile) -> bool {
        self.scene.clusters_in(tile) == 0 && self.traces.is_empty_in(tile)
    }

    /// Whether a tile is all one colour. The ground may reach any.
    fn is_blank(&self, tile: &Tile) -> bool {
        self.studio.is_none() && self.is_empty(tile)
    }
}

/// One thread's scratch memory.
struct Painter {
    raster: Raster,
    facets: Facets,
    sitter: Sitter,
    ink: Ink,
    pixels: Box<Plane<i32>>,
    rows: Box<Rows<i32>>,
}

impl Default for Painter {
    fn default() -> Self {
        Self {
            raster: Raster::default(),
            facets: Facets::default(),
            sitter: Sitter::default(),
            ink: Ink::default(),
            pixels: boxed(),
            rows: Box::default(),
        }
    }
}

impl Painter {
    #[inline(always)]
    fn paint<S: Simd>(&mut self, simd: S, frame: &Frame, tile: &Tile) {
        let Frame { scene, traces, look, studio, mosaic } = frame;
        mosaic.prefetch(simd, tile);
        let samples = if look.antialias && !look.shows_edges() { MOST } else { 1 };
        self.facets.clear(studio.is_some());
        if !frame.is_empty(tile) {
            self.raster.draw(simd, scene, tile, samples, &mut Marker::new(look, &mut self.facets));
        }
        if samples == 1 {
            self.shade::<S, 1>(simd, frame, tile)
        } else {
            self.shade::<S, MOST>(simd, frame, tile)
        }

        let (view, samples) = (&scene.pass.view, &self.raster.samples);
        let mut sheet = Sheet { simd, ink: &mut self.ink, view, tile, samples, smooth: look.antialias };
        if look.shows_edges() {
            draw_edges(&mut sheet, scene, look);
            sheet.print(&mut self.pixels);
        }
        if !traces.is_empty_in(tile) {
            traces.draw(&mut sheet);
            sheet.print(&mut self.pixels);
        }
        self.rows.copy_from(simd, &self.pixels);
        mosaic.put(tile, &self.rows);
    }

    /// Turns `N` samples a pixel into pixels.
    #[inline(always)]
    fn shade<S: Simd, const N: usize>(&mut self, simd: S, Frame { scene, look, studio, .. }: &Frame, tile: &Tile) {
        let Self { raster: Raster { samples, .. }, facets, sitter, pixels, .. } = self;
        if let Some(studio) = studio {
            sitter.gather::<S, N>(simd, (scene, tile), facets, samples, look.light());
            studio.paint(simd, tile, samples, sitter, pixels);
        } else {
            flat::blend_corners::<S, N>(simd, scene, tile, look.light(), facets, samples);
            flat::resolve::<S, N>(simd, samples, look.background == Background::Transparent, pixels);
        }
    }
}

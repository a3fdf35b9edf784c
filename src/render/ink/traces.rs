//! Paths through the world, as strokes sorted into tiles.

use super::{Pen, Sheet, Stroke};
use crate::render::Line;
use crate::render::lanes::*;
use crate::render::scene::Pass;
use crate::render::tiles::{Bins, Tile};

/// No pen is wider, in pixels.
const WIDEST: f32 = 256.0;

/// The strokes of a frame's lines.
#[derive(Default)]
pub struct Traces {
    strokes: Vec<Stroke>,
    bins: Bins,
}

impl Traces {
    pub fn sort<S: Simd>(&mut self, simd: S, lines: &[Line], pass: &Pass) {
        self.strokes.clear();
        for line in lines.iter().filter(|line| line.width > 0.0) {
            let width = line.width.min(WIDEST);
            // A path that runs along a face shows over it, as a thread that thick would.
            let pen = Pen { width, hidden: 0.0, lift: 2.0 * width };
            let stroke = |ends: &[_]| {
                let ends = [ends[0], ends[1]].map(|end| pass.view.matrix.transform_point(&end).coords);
                Stroke::clipped(simd, &pass.view, ends, [line.color; 2], pen)
            };
            self.strokes.extend(line.points.windows(2).filter_map(stroke));
        }
        self.bins.fill(&pass.tiling, self.strokes.iter().map(Stroke::rect));
    }

    pub fn is_empty_in(&self, tile: &Tile) -> bool {
        self.bins.of(tile).is_empty()
    }

    pub fn draw<S: Simd>(&self, sheet: &mut Sheet<S>) {
        for &stroke in self.bins.of(sheet.tile) {
            sheet.draw(&self.strokes[stroke as usize]);
        }
    }
}

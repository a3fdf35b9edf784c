//! Polylines in world space, as segments binned into tiles.

use super::{LineStyle, LineTarget, Segment};
use crate::render::Line;
use crate::render::binning::Pass;
use crate::render::lanes::*;
use crate::render::tiles::{Bins, Slab, Tile};

/// The greatest line width, in pixels.
const WIDEST: f32 = 256.0;

/// The segments of a frame's lines.
#[derive(Default)]
pub struct Traces {
    segments: Vec<Segment>,
    bins: Bins,
}

impl Traces {
    pub fn bin<S: Simd>(&mut self, simd: S, lines: &[Line], pass: &Pass) {
        self.segments.clear();
        for line in lines.iter().filter(|line| line.width > 0.0) {
            let width = line.width.min(WIDEST);
            // A path that runs along a face shows over it, as a thread that thick would.
            let style = LineStyle { width, hidden: 0.0, lift: 2.0 * width };
            let segment = |ends: &[_]| {
                let ends = [ends[0], ends[1]].map(|end| pass.view.matrix.transform_point(&end).coords);
                Segment::clipped(simd, &pass.view, ends, [line.color; 2], style)
            };
            self.segments.extend(line.points.windows(2).filter_map(segment));
        }
        self.bins.fill(&pass.tiling, self.segments.iter().map(Segment::rect).map(|rect| (rect, Slab::default())));
    }

    pub fn is_empty_in(&self, tile: &Tile) -> bool {
        self.bins.of(tile).is_empty()
    }

    pub fn draw<S: Simd>(&self, target: &mut LineTarget<S>) {
        for &segment in self.bins.of(target.tile) {
            target.draw(&self.segments[segment as usize]);
        }
    }
}

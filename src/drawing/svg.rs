//! A drawing as SVG. Faces, hidden lines and lines are layers, since one object's faces would cover half of its
//! neighbour's lines. Each layer has a group for each object.

use super::paths::ByOwner;
use super::{Drawing, Fill, INK};
use crate::appearance::Color;
use crate::canvas::{DisplayList, Rect, Stroke, SvgWriter};
use crate::render::{Renderer, backdrop};
use std::io::{self, Write};

/// Samples across a line's width, for the outlines of the faces.
const SAMPLES: f64 = 3.0;

/// All that goes into one file.
pub struct Sheet<'a> {
    pub drawing: Drawing<'a>,
    /// Other poses, whose lines lie beneath it in this ink and with this opacity.
    pub ghosts: (Vec<Drawing<'a>>, Color, f32),
    /// For each item, whether it is where all the ghosts have it. They lie over such items.
    pub still: &'a [bool],
    pub labels: DisplayList,
    pub name_of: &'a dyn Fn(Option<usize>) -> &'a str,
    /// The millimetres to a pixel, if it has a size on paper.
    pub millimetres: Option<f64>,
}

impl Sheet<'_> {
    pub fn write_svg(&self, renderer: &mut Renderer, out: &mut dyn Write) -> io::Result<()> {
        let (drawing, (ghosts, ghost_ink, opacity)) = (&self.drawing, &self.ghosts);
        let mut svg = SvgWriter::new(out, Rect::of_size(drawing.size), self.millimetres)?;
        svg.title((self.name_of)(None))?;
        if let Some(color) = backdrop(drawing.settings.background) {
            let mut paper = DisplayList::new(drawing.size);
            paper.rect(paper.bounds(), 0.0, color);
            svg.layer("background", |svg| svg.figures(&paper))?;
        }
        let map = drawing.item_map(renderer, SAMPLES / drawing.pen());
        let (paths, fills) = (drawing.paths(&map), drawing.fills(&map, self.still));
        let (still, moving) = fills.split_at(fills.partition_point(|fill| !fill.moves));
        if !still.is_empty() {
            svg.layer("still faces", |svg| self.areas(svg, still))?;
        }
        if !ghosts.is_empty() {
            svg.layer("ghosts", |svg| {
                ghosts.iter().zip(1..).try_for_each(|(ghost, number)| {
                    let paths = ghost.paths(&ghost.item_map(renderer, 1.0 / ghost.pen())).visible;
                    svg.group(&format!("ghost {number}"), *opacity, |svg| {
                        self.groups(svg, &paths, ghost.stroke(*ghost_ink))
                    })
                })
            })?;
        }
        svg.layer("faces", |svg| self.areas(svg, moving))?;
        if !paths.hidden.is_empty() {
            svg.layer("hidden", |svg| self.groups(svg, &paths.hidden, drawing.hidden_stroke()))?;
        }
        svg.layer("lines", |svg| self.groups(svg, &paths.visible, drawing.stroke(INK)))?;
        if !paths.traces.is_empty() {
            svg.layer("traces", |svg| {
                paths.traces.iter().try_for_each(|(stroke, own)| svg.strokes("trace", own, *stroke))
            })?;
        }
        if !self.labels.figures.is_empty() {
            svg.layer("labels", |svg| svg.figures(&self.labels))?;
        }
        svg.finish()
    }

    fn areas(&self, svg: &mut SvgWriter, fills: &[Fill]) -> io::Result<()> {
        fills.chunk_by(|one, next| one.object == next.object).try_for_each(|own| {
            svg.group((self.name_of)(own[0].object), 1.0, |svg| {
                own.iter().try_for_each(|fill| svg.area(&fill.rings, fill.color))
            })
        })
    }

    fn groups(&self, svg: &mut SvgWriter, all: &ByOwner, stroke: Stroke) -> io::Result<()> {
        all.iter().try_for_each(|(object, paths)| svg.strokes((self.name_of)(*object), paths, stroke))
    }
}

//! From a drawing's items to its paths.

use super::Drawing;
use super::intersections::intersections;
use super::interval::{Interval, ends_of};
use super::item_map::ItemMap;
use super::overlaps::{LinePiece, without_overlaps};
use super::projected::{FeatureEdge, ProjectedItem};
use super::screen_space::ScreenSpace;
use super::visibility::{FLUSH, Occluders, Visibility};
use crate::canvas::{Pixel, Stroke};
use crate::geometry::Point;
use crate::geometry::polyline::{Polyline, joined, length, simplified};
use crate::render::Line;
use rayon::prelude::*;

/// In pixels: the grid on which ends are one, how far a path may stray, and the length of a mere speck.
const GRID: f64 = 1.0 / 37.0;
const STRAY: f64 = 0.04;
const SPECK: f64 = 0.4;
/// The most pairs of items to intersect: a base, and an allowance for each item. Areas on a page have six neighbours on
/// average, so only a heap of items that are too thin to tell apart has more.
const MOST_PAIRS: [usize; 2] = [1000, 4];
const EDGES_A_JOB: usize = 256;

/// Paths, by the object that they belong to.
pub type ByOwner = Vec<(Option<usize>, Vec<Polyline>)>;

pub struct Paths {
    pub visible: ByOwner,
    pub hidden: ByOwner,
    pub traces: Vec<(Stroke, Vec<Polyline>)>,
}

pub fn find(drawing: &Drawing, map: &ItemMap) -> Paths {
    let Drawing { list, camera, size, settings, .. } = *drawing;
    let screen = ScreenSpace::new(camera, size, &list.stage);
    let project = |index: usize| ProjectedItem::new(index, &list.items[index], &screen, settings);
    let mut items: Vec<_> = (0..list.items.len()).into_par_iter().map(project).collect();
    let mut edges: Vec<_> = items.iter_mut().flat_map(|item| std::mem::take(&mut item.edges)).collect();
    edges.retain(|edge| drawing.has_lines(edge.item as usize));
    let mut pairs = map.neighbours();
    pairs.retain(|&([one, later], _)| later < items.len() && (drawing.has_lines(one) || drawing.has_lines(later)));
    pairs.truncate(MOST_PAIRS[0] + MOST_PAIRS[1] * items.len());
    let crossings: Vec<_> =
        pairs.par_iter().map(|&([one, later], within)| intersections(&items[later], &items[one], &within)).collect();
    let own_edges = edges.len();
    for (&([_, later], _), found) in pairs.iter().zip(crossings) {
        edges.extend(found.into_iter().filter_map(|ends| screen.in_frame(ends)).map(|ends| lone(ends, later as u32)));
    }

    let occluders = Occluders { items: &items, surfaces: &drawing.surface_of, map, frame: &screen.frame };
    let split = |job: usize| {
        let (mut pieces, mut found) = (Vec::new(), Visibility::default());
        for (index, edge) in edges.iter().enumerate().skip(job * EDGES_A_JOB).take(EDGES_A_JOB) {
            occluders.test(edge, FLUSH, &mut found);
            let object = drawing.surfaces[drawing.surface_of[edge.item as usize] as usize].0;
            // Only the intersections that face the eye are known, so none is dashed.
            let hidden = if settings.hidden_lines && index < own_edges { &found.hidden[..] } else { &[] };
            for (intervals, is_hidden) in [(&found.visible[..], false), (hidden, true)] {
                pieces.extend(flattened(edge, intervals).map(|ends| LinePiece { ends, object, is_hidden }));
            }
        }
        pieces
    };
    let pieces: Vec<_> = (0..edges.len().div_ceil(EDGES_A_JOB)).into_par_iter().map(split).collect();
    let mut pieces = without_overlaps(&pieces.concat());
    pieces.sort_by_key(|piece| (piece.is_hidden, piece.object));
    let mut both = [Vec::new(), Vec::new()];
    for alike in pieces.chunk_by(|one, next| (one.is_hidden, one.object) == (next.is_hidden, next.object)) {
        let paths = join(&Vec::from_iter(alike.iter().map(|piece| piece.ends)));
        both[usize::from(alike[0].is_hidden)].extend((!paths.is_empty()).then_some((alike[0].object, paths)));
    }
    let [visible, hidden] = both;
    Paths {
        visible,
        hidden,
        traces: list.lines.iter().flat_map(|line| trace(drawing, line, &screen, &occluders)).collect(),
    }
}

/// What shows of a trace, and what is hidden if that is drawn too.
fn trace(drawing: &Drawing, line: &Line, screen: &ScreenSpace, occluders: &Occluders) -> Vec<(Stroke, Vec<Polyline>)> {
    let solid = Stroke { color: line.color, width: 1.4 * drawing.pen(), dashes: None };
    let (mut visible, mut hidden, mut found) = (Vec::new(), Vec::new(), Visibility::default());
    for ends in line.points.windows(2).filter_map(|ends| screen.segment([0, 1].map(|end| screen.lens.view * ends[end])))
    {
        let edge = lone(ends, u32::MAX);
        // A path that runs along a face shows over it, as a thread that thick would.
        occluders.test(&edge, solid.width, &mut found);
        visible.extend(flattened(&edge, &found.visible));
        hidden.extend(flattened(&edge, &found.hidden).filter(|_| drawing.settings.hidden_lines));
    }
    let dashed = Stroke { color: line.color, ..drawing.hidden_stroke() };
    [(dashed, join(&hidden)), (solid, join(&visible))].into_iter().filter(|(_, paths)| !paths.is_empty()).collect()
}

/// An edge with no faces of its own.
fn lone(ends: [Point; 2], item: u32) -> FeatureEdge {
    FeatureEdge { ends, item, apexes: [None; 2], faces_away: false }
}

fn flattened(edge: &FeatureEdge, intervals: &[Interval]) -> impl Iterator<Item = [Pixel; 2]> {
    intervals.iter().map(|&interval| ends_of(edge.ends, interval).map(|end| end.xy())).filter(|[from, to]| from != to)
}

fn join(segments: &[[Pixel; 2]]) -> Vec<Polyline> {
    joined(segments, GRID).iter().filter(|path| length(path) > SPECK).map(|path| simplified(path, STRAY)).collect()
}

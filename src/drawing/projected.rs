//! One item in screen space: the triangles that can hide something, and the edges that are to be drawn.

use super::box_tree::BoxTree;
use super::facet_map::FacetMap;
use super::interval::Interval;
use super::screen_space::ScreenSpace;
use super::screen_triangle::ScreenTriangle;
use crate::geometry::{Bounds, CREASE, Point, Vector, bvh, is_mirroring, shapes};
use crate::render::{Item, RenderSettings};
use std::sync::{Arc, OnceLock};

/// The cosine of 16°. A shape that a model file describes is round in smaller steps than that, so a greater bend is one
/// that its author wrote. A mesh file or a slender rod may be coarser, and takes the renderer's crease angle.
const CORNER: f32 = 0.961;
/// A face is edge-on if the cosine between its normal and the line of sight is less than this.
const EDGE_ON: f64 = 1e-6;

/// A straight piece of a silhouette, a crease, a border or an intersection.
#[derive(Clone, Copy)]
pub struct FeatureEdge {
    pub ends: [Point; 2],
    pub item: u32,
    /// At a crease or a border, the third corner of each triangle that shows.
    pub apexes: [Option<Point>; 2],
    /// Whether neither of its triangles shows.
    pub faces_away: bool,
}

/// Of an item that is more clear than opaque, only the lines are drawn.
pub fn hides(item: &Item) -> bool {
    item.opacity > 0.5
}

pub struct ProjectedItem {
    points: Vec<Point>,
    /// The triangles that show, each with its box.
    facets: Vec<([u32; 3], Bounds)>,
    /// Where each leaf's facets start, and where the last one's end.
    starts: Vec<u32>,
    pub tree: BoxTree,
    facet_map: OnceLock<FacetMap>,
    pub edges: Vec<FeatureEdge>,
}

impl ProjectedItem {
    pub fn new(index: usize, item: &Item, screen: &ScreenSpace, settings: &RenderSettings) -> Self {
        let (mesh, to_view) = (item.prepared.mesh(), screen.lens.view.to_homogeneous() * item.transform);
        let seen: Vec<_> = mesh.positions.iter().map(|position| to_view.transform_point(position)).collect();
        let winding = if is_mirroring(&to_view) { -1.0 } else { 1.0 };
        let facing = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| seen[corner as usize]);
            let (normal, sight) = ((b - a).cross(&(c - a)), screen.sight(&a));
            let toward = normal.dot(&sight) * winding;
            if toward.abs() > EDGE_ON * normal.norm() * sight.norm() { toward.signum() as i8 } else { 0 }
        };
        let facings: Vec<_> = mesh.triangles.iter().map(facing).collect();
        let may_look_inside = || {
            let eye = Bounds { low: Vector::repeat(-screen.near).into(), high: Vector::repeat(screen.near).into() };
            screen.lens.fixed_depth.is_none() && Bounds::of(seen.iter().copied()).meets(&eye)
        };
        let shows_backs = (item.two_sided || settings.back_faces) && (!item.prepared.is_solid() || may_look_inside());
        let shows = |triangle: usize| facings[triangle] > 0 || (shows_backs && facings[triangle] < 0);

        let mut points: Vec<_> = seen.iter().map(|point| screen.project(point)).collect();
        let (mut facets, mut starts, mut leaves) = (Vec::new(), vec![0], Vec::new());
        for leaf in item.prepared.bvh.order.chunks(bvh::WIDTH).filter(|_| hides(item)) {
            let mut around = Bounds::EMPTY;
            for &triangle in leaf.iter().filter(|&&triangle| shows(triangle as usize)) {
                let whole = mesh.triangles[triangle as usize];
                for corners in clip(whole, &seen, screen, &mut points).into_iter().flatten() {
                    let bounds = Bounds::of(corners.map(|corner| points[corner as usize]));
                    if bounds.meets(&screen.frame) {
                        facets.push((corners, bounds));
                        around = around.union(bounds);
                    }
                }
            }
            starts.push(facets.len() as u32);
            leaves.push(around);
        }

        let is_coarse = item.creases_only || Arc::ptr_eq(mesh, shapes::rod_mesh(0.0, 1.0));
        let mut edges = Vec::new();
        for edge in item.prepared.bent_edges().iter().filter(|_| item.opacity > 0.0) {
            let [one, other] = edge.sides.map(|side| side as usize / 3);
            let is_crease = edge.cosine < if is_coarse { CREASE } else { CORNER };
            let is_silhouette = (facings[one] > 0) != (facings[other] * if edge.is_flipped { -1 } else { 1 } > 0);
            let faces_away = !shows(one) && !shows(other);
            if (is_crease || is_silhouette) && (settings.hidden_lines || !faces_away) {
                let apex = |side: u32| {
                    let apex = mesh.side(side)[2];
                    (is_crease && shows(side as usize / 3) && screen.clearance(&seen[apex]) > 0.0).then(|| points[apex])
                };
                let ([from, to, _], item, apexes) = (mesh.side(edge.sides[0]), index as u32, edge.sides.map(apex));
                let ends = screen.segment([seen[from], seen[to]]);
                edges.extend(ends.map(|ends| FeatureEdge { ends, item, apexes, faces_away }));
            }
        }
        Self { points, facets, starts, tree: BoxTree::new(&leaves), facet_map: OnceLock::new(), edges }
    }

    pub fn leaf(&self, leaf: usize) -> &[([u32; 3], Bounds)] {
        &self.facets[self.starts[leaf] as usize..self.starts[leaf + 1] as usize]
    }

    pub fn triangle(&self, corners: [u32; 3]) -> ScreenTriangle {
        ScreenTriangle::new(corners.map(|corner| self.points[corner as usize]))
    }

    /// The stretches of a segment that it hides, to within a pixel.
    pub fn hides_roughly(&self, ends: [Point; 2], lift: f64, frame: &Bounds) -> impl Iterator<Item = Interval> {
        let facets = self.facets.iter().map(|facet| self.triangle(facet.0));
        let map = self.facet_map.get_or_init(|| FacetMap::new(facets, &self.tree.bounds(), frame));
        map.hidden(ends, lift, |facet| self.triangle(self.facets[facet].0))
    }
}

/// What the near plane leaves of a triangle, whose corners are `seen` in view space. New corners are added to `points`.
fn clip(whole: [u32; 3], seen: &[Point], screen: &ScreenSpace, points: &mut Vec<Point>) -> [Option<[u32; 3]>; 2] {
    let corners = whole.map(|corner| seen[corner as usize]);
    if corners.iter().all(|corner| screen.clearance(corner) >= 0.0) {
        return [Some(whole), None];
    }
    let first = points.len() as u32;
    for side in 0..3 {
        let ends = [corners[side], corners[(side + 1) % 3]];
        let count = if screen.clearance(&ends[1]) < 0.0 { 2 } else { 1 };
        points.extend(screen.before_eye(ends).iter().flat_map(|part| &part[..count]).map(|end| screen.project(end)));
    }
    [2, 3].map(|last| (first + last < points.len() as u32).then_some([first, first + last - 1, first + last]))
}

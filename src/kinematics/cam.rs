//! The signed distance from a point to a cam's outline, seen along the cam's Z.
//!
//! The nearest point of the outline may be a corner, so a roller goes round corners with no special case. A curve's
//! facets only tell where to look: the nearest point itself is found on its formula.

use crate::geometry::{Point, Vector};
use crate::model::{Outline, PlacedOutline};
use nalgebra::{Matrix2, Matrix2x3, Vector2};
use std::sync::Arc;

type Flat = Vector2<f64>;

/// As fractions of the outline's size: more than a curve strays from its facets, and a gap too small to have a direction.
const SAG: f64 = 2e-3;
const TOUCHING: f64 = 1e-7;

/// The copies of an outline, joined.
pub struct Cam {
    copies: Vec<Contour>,
    /// -1 if they are holes, whose outside is the hollow, or else 1.
    side: f64,
}

impl Cam {
    pub fn new(copies: &[PlacedOutline]) -> Option<Self> {
        let side = if copies.first()?.is_hole { -1.0 } else { 1.0 };
        Some(Self { copies: copies.iter().map(Contour::new).collect(), side })
    }

    pub fn size(&self) -> f64 {
        self.copies[0].size
    }

    /// How far outside it a point of the object's frame is, and the direction in which that grows.
    pub fn distance(&self, point: Point) -> (f64, Vector) {
        let nearest = self.copies.iter().map(|copy| copy.distance(point)).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map_or((f64::NAN, Vector::x()), |(distance, away)| (distance * self.side, away * self.side))
    }
}

struct Contour {
    outline: Arc<Outline>,
    /// From the object's frame to true lengths in the outline's plane, and from the outline's own coordinates to those.
    origin: Point,
    to_plane: Matrix2x3<f64>,
    stretch: Matrix2<f64>,
    edges: Vec<Edge>,
    /// 1 if it runs counter-clockwise, or else -1.
    winding: f64,
    size: f64,
}

/// The outline from one corner to the next.
struct Edge {
    ends: [Flat; 2],
    /// Of unit length, just inside each end.
    tangents: [Flat; 2],
    /// The angles at its ends, unless it is straight.
    angles: Option<[f64; 2]>,
}

impl Contour {
    fn new(PlacedOutline { outline, placement, .. }: &PlacedOutline) -> Self {
        let [x, y] = [0, 1].map(|axis| placement.column(axis).xyz());
        let to_plane = Matrix2x3::from_rows(&[x, x.cross(&y).cross(&x)].map(|axis| axis.normalize().transpose()));
        let stretch = Matrix2::from_columns(&[to_plane * x, to_plane * y]);
        let origin = placement.transform_point(&Point::origin());
        let mut cam =
            Self { outline: outline.clone(), origin, to_plane, stretch, edges: Vec::new(), winding: 1.0, size: 0.0 };
        cam.edges = (0..outline.corners.len()).filter_map(|corner| cam.edge(corner)).collect();
        cam.winding = cam.edges.iter().map(|edge| edge.ends[0].perp(&edge.ends[1])).sum::<f64>().signum();
        cam.size = cam.edges.iter().map(|edge| (edge.ends[0] - cam.edges[0].ends[0]).norm()).fold(0.0, f64::max);
        cam
    }

    /// There is none between corners that coincide.
    fn edge(&self, corner: usize) -> Option<Edge> {
        let Outline { corners, curve } = &*self.outline;
        let ends = [corner, (corner + 1) % corners.len()].map(|corner| self.stretch * corners[corner].coords);
        let chord = ends[1] - ends[0];
        let straight = Edge { ends, tangents: [chord.try_normalize(0.0)?; 2], angles: None };
        let Some((curve, angles)) = curve else { return Some(straight) };
        let [from, to] = [angles[corner], angles.get(corner + 1).copied().unwrap_or(360.0)];
        // Where the formula jumps, or ends away from its start, the outline goes straight.
        let is_jump = (self.stretch * curve.slope(f64::midpoint(from, to))).norm() * (to - from) < chord.norm() / 20.0;
        let tangent = |angle: f64| self.on_curve(angle).1.unwrap_or(straight.tangents[0]);
        let tangents = [from + 1e-11, to - 1e-11].map(tangent);
        Some(if is_jump { straight } else { Edge { ends, tangents, angles: Some([from, to]) } })
    }

    /// The curve's point at an angle, and its direction there, if it has one.
    fn on_curve(&self, angle: f64) -> (Flat, Option<Flat>) {
        let Some((curve, _)) = &self.outline.curve else { return Default::default() };
        let slope = Some(self.stretch * curve.slope(angle)).filter(|slope| slope.sum().is_finite());
        (self.stretch * curve.point(angle).coords, slope.and_then(|slope| slope.try_normalize(0.0)))
    }

    fn distance(&self, point: Point) -> (f64, Vector) {
        let point = self.to_plane * (point - self.origin);
        let to_chords: Vec<_> = self.edges.iter().map(|edge| (edge.nearest_on_chord(point) - point).norm()).collect();
        let reach = to_chords.iter().copied().fold(f64::INFINITY, f64::min) + SAG * self.size;
        let near = (0..self.edges.len()).filter(|&edge| to_chords[edge] <= reach).map(|edge| self.nearest(edge, point));
        let Some((nearest, tangent)) =
            near.min_by(|a, b| (a.0 - point).norm_squared().total_cmp(&(b.0 - point).norm_squared()))
        else {
            return (f64::NAN, Vector::x());
        };
        let (gap, outward) = (point - nearest, Flat::new(tangent.y, -tangent.x).normalize() * self.winding);
        let away = gap.try_normalize(TOUCHING * self.size).map_or(outward, |away| away * away.dot(&outward).signum());
        (gap.dot(&away), self.to_plane.tr_mul(&away))
    }

    /// An edge's nearest point, and the sum of the outline's directions on either side of it.
    fn nearest(&self, index: usize, point: Flat) -> (Flat, Flat) {
        let (edge, count) = (&self.edges[index], self.edges.len());
        let is_past = |place: Flat, tangent: Flat| (place - point).dot(&tangent) >= 0.0;
        let ([start, end], [mut before, mut after]) = (edge.ends, edge.tangents);
        if is_past(start, before) {
            return (start, self.edges[(index + count - 1) % count].tangents[1] + before);
        } else if !is_past(end, after) {
            return (end, after + self.edges[(index + 1) % count].tangents[0]);
        }
        let Some([mut low, mut high]) = edge.angles else { return (edge.nearest_on_chord(point), before) };
        // Bisection, unlike Newton's method, also finds a corner.
        let mut nearest = start;
        while high - low > 1e-12 {
            let middle = f64::midpoint(low, high);
            let (place, tangent) = self.on_curve(middle);
            let tangent = tangent.unwrap_or(before);
            if is_past(place, tangent) {
                (high, after) = (middle, tangent)
            } else {
                (low, before) = (middle, tangent)
            }
            nearest = place;
        }
        (nearest, before + after)
    }
}

impl Edge {
    fn nearest_on_chord(&self, point: Flat) -> Flat {
        let [from, to] = self.ends;
        from.lerp(&to, ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0))
    }
}

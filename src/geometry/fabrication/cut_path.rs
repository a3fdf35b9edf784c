//! A closed path of lines and arcs. A solid has only facets, so its arcs are found again from their corners, which
//! works alike for a shape of the model's own and for a mesh file.

use crate::geometry::shapes::SIDES;
use nalgebra::{Point2, Rotation2, Vector2};
use std::f64::consts::TAU;

/// A ring whose corners lie on a circle is that circle if it has no longer sides than one of this many.
const CIRCLE_SIDES: f64 = 16.0;
/// Four corners of any symmetric shape lie on a circle, so an arc needs five.
const LEAST_CHORDS: usize = 4;
/// Each try at an arc goes over all its corners.
const MOST_CHORDS: usize = 720;

pub enum CutPath {
    Circle { centre: Point2<f64>, radius: f64 },
    Bends(Vec<Bend>),
}

/// A stretch from one corner to the next: an arc that turns left by `sweep` radians, or a line if that is 0.
#[derive(Clone, Copy)]
pub struct Bend {
    pub from: Point2<f64>,
    pub to: Point2<f64>,
    pub sweep: f64,
}

impl Bend {
    /// The point at a fraction of its length.
    pub fn point(&self, fraction: f64) -> Point2<f64> {
        let half = self.sweep / 2.0;
        let reach = if half == 0.0 { fraction } else { (half * fraction).sin() / half.sin() };
        self.from + Rotation2::new(half * (fraction - 1.0)) * (self.to - self.from) * reach
    }

    pub fn radius(&self) -> f64 {
        (self.to - self.from).norm() / (2.0 * (self.sweep / 2.0).sin().abs())
    }
}

impl CutPath {
    pub(super) fn fit(ring: &[Point2<f64>], tolerance: f64) -> Self {
        let count = ring.len();
        // The path starts at a corner that is not within an arc: the sharpest, or else one that ends a long side.
        let fitness_to_start = |&at: &usize| {
            let [last, own, next] = [count - 1, 0, 1].map(|step| ring[(at + step) % count]);
            let [before, after] = [own - last, next - own];
            let sharpness = (before.angle(&after) - 1.02 * TAU / SIDES as f64).max(0.0);
            // Neither is negative, so their bits sort as they do.
            [sharpness, before.norm() / after.norm()].map(f64::to_bits)
        };
        let first = (0..count).max_by_key(fitness_to_start).unwrap_or(0);
        let ring = [&ring[first..], &ring[..=first]].concat();
        if let Some((centre, _)) = arc(&ring, CIRCLE_SIDES, tolerance) {
            let radius = ring.iter().map(|corner| (corner - centre).norm()).sum::<f64>() / ring.len() as f64;
            return Self::Circle { centre, radius };
        }
        let (mut bends, mut at) = (Vec::new(), 0);
        while at < count {
            let ends = at + LEAST_CHORDS..=count.min(at + MOST_CHORDS);
            let arcs = ends.map_while(|end| Some((end, arc(&ring[at..=end], SIDES as f64, tolerance)?.1)));
            // The ends of a nearly whole turn would not tell its radius, so it is cut in two.
            let arcs = Vec::from_iter(arcs);
            let longest = arcs.last().map(|&all| if all.1.abs() > 0.95 * TAU { arcs[arcs.len() / 2] } else { all });
            let (end, sweep) = longest.unwrap_or((at + 1, 0.0));
            bends.push(Bend { from: ring[at], to: ring[end], sweep });
            at = end;
        }
        Self::Bends(bends)
    }
}

/// The centre and the sweep of the arc that these are the corners of, in steps like those of a polygon of so many sides.
fn arc(corners: &[Point2<f64>], sides: f64, tolerance: f64) -> Option<(Point2<f64>, f64)> {
    let chords = corners.len() - 1;
    let [one, other] = [chords / 3, chords - chords / 3].map(|at| corners[at] - corners[0]);
    let square = one * other.norm_squared() - other * one.norm_squared();
    let centre = corners[0] + Vector2::new(-square.y, square.x) / (2.0 * one.perp(&other));
    let (radius, way) = ((corners[0] - centre).norm(), one.perp(&other).signum());
    let (mut sweep, mut widest) = (0.0, 0.0_f64);
    for pair in corners.windows(2) {
        let [from, to] = [pair[0] - centre, pair[1] - centre];
        let step = way * from.perp(&to).atan2(from.dot(&to));
        // A small circle would have any shape's corners within the tolerance.
        if !((to.norm() - radius).abs() <= tolerance.min(0.01 * radius) && step > 0.0 && step <= 1.02 * TAU / sides) {
            return None;
        }
        (sweep, widest) = (sweep + step, widest.max(step));
    }
    // A long side between short ones is straight.
    (widest <= 2.0 * sweep / chords as f64).then_some((centre, way * sweep))
}

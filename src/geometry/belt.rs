//! A band round the convex hull of some circles, which is found by their support function.

use super::Mesh;
use super::region::Region;
use super::shapes::{SIDES, extrude};
use nalgebra::{Point2, Vector2};
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy)]
pub struct Circle {
    pub centre: Point2<f64>,
    pub radius: f64,
}

/// There must be at least one circle. They may come in any order.
pub fn belt(thickness: f64, depth: f64, circles: &[Circle]) -> Mesh {
    let hull = hull(circles);
    let across = |&(angle, index): &(f64, usize)| {
        let Circle { centre, radius } = circles[index];
        [radius, radius + thickness].map(|radius| centre + outward(angle) * radius)
    };
    let corners: Vec<_> = hull.iter().flat_map(across).collect();
    let quad = |inner: usize| {
        let next = (inner + 2) % corners.len();
        [[inner, inner + 1, next + 1], [inner, next + 1, next]]
    };
    let triangles = (0..corners.len()).step_by(2).flat_map(quad).collect();
    extrude(&Region { corners, triangles }, depth)
}

fn outward(angle: f64) -> Vector2<f64> {
    Vector2::new(angle.cos(), angle.sin())
}

/// The corners of the hull, counter-clockwise, each as the angle of its normal and the circle that it is on.
fn hull(circles: &[Circle]) -> Vec<(f64, usize)> {
    let reach = |angle: f64, index: usize| {
        (circles[index].centre - circles[0].centre).dot(&outward(angle)) + circles[index].radius
    };
    let size =
        circles.iter().map(|circle| (circle.centre - circles[0].centre).norm() + circle.radius).fold(0.0, f64::max);
    let outermost = |angle: f64, first: usize| {
        let farther = |best, other| if reach(angle, other) > reach(angle, best) + 1e-12 * size { other } else { best };
        (0..circles.len()).fold(first, farther)
    };
    let mut hull = vec![(0.0, outermost(0.0, 0))];
    let mut ahead = Vec::new();
    for side in 1..=SIDES {
        let angle = TAU * side as f64 / SIDES as f64;
        ahead.push((angle, if side == SIDES { hull[0].1 } else { outermost(angle, hull[hull.len() - 1].1) }));
        let mut tries = 2 * circles.len();
        while let (Some(&(start, from)), Some(&(end, to))) = (hull.last(), ahead.last()) {
            if from != to {
                let tangent = common_tangent(circles[from], circles[to]);
                let tangent = (start + (tangent - start + PI).rem_euclid(TAU) - PI).max(start).min(end);
                let between = outermost(tangent, from);
                if between != from && between != to && tries > 0 {
                    tries -= 1;
                    ahead.push((tangent, between));
                    continue;
                }
                hull.extend([(tangent, from), (tangent, to)]);
            }
            hull.extend(ahead.pop());
        }
    }
    hull.dedup_by(|next, last| next.1 == last.1 && next.0 - last.0 < 1e-4);
    // This is the first corner again.
    hull.pop();
    hull
}

/// The angle of the normal of the line that leaves one circle for the next, going counter-clockwise.
fn common_tangent(from: Circle, to: Circle) -> f64 {
    let apart = to.centre - from.centre;
    apart.y.atan2(apart.x) - ((from.radius - to.radius) / apart.norm()).clamp(-1.0, 1.0).acos()
}

//! Offsets of paths, by the Clipper library.

use super::triangulate::double_area;
use clipper2_rust::{EndType, JoinType, Point64, inflate_paths_64};
use nalgebra::{Point2, Vector2};

/// The rings round all that is within `distance` of a path, with round ends. No facet strays by more than `sag`.
pub fn offset_path(path: &[Point2<f64>], distance: f64, sag: f64) -> Vec<Vec<Point2<f64>>> {
    // Two ends at one place would have two sets of facets, each poking through the other.
    let is_closed = path.len() > 3 && path[0] == path[path.len() - 1];
    offset(path, distance, (JoinType::Round, if is_closed { EndType::Joined } else { EndType::Round }), sag)
}

/// The rings round a ring's inside when that is grown by `distance`, which may be negative. They wind as it does.
/// Corners of 60° and more stay sharp.
pub fn offset_ring(ring: &[Point2<f64>], distance: f64) -> Vec<Vec<Point2<f64>>> {
    let is_clockwise = double_area(ring) < 0.0;
    let wound = |mut ring: Vec<_>| {
        if is_clockwise {
            ring.reverse();
        }
        ring
    };
    offset(&wound(ring.to_vec()), distance, (JoinType::Miter, EndType::Polygon), 0.0).into_iter().map(wound).collect()
}

fn offset(path: &[Point2<f64>], distance: f64, (join, end): (JoinType, EndType), sag: f64) -> Vec<Vec<Point2<f64>>> {
    let reach = path.iter().map(|point| (point - path[0]).amax()).fold(2.0 * distance.abs(), f64::max);
    // Clipper works in whole numbers. A decimal unit keeps round sizes exact.
    let scale = 10_f64.powf(13.0 - reach.log10().ceil());
    if !scale.is_normal() {
        return Vec::new();
    }
    let whole = path
        .iter()
        .map(|point| (point - path[0]) * scale)
        .map(|at| Point64::new(at.x.round() as i64, at.y.round() as i64));
    let rings = inflate_paths_64(&vec![whole.collect()], distance * scale, join, end, 2.0, sag * scale);
    let point = |at: &Point64| path[0] + Vector2::new(at.x as f64, at.y as f64) / scale;
    rings.iter().map(|ring| ring.iter().map(point).collect()).collect()
}

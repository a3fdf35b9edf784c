//! A flat link with round ends: all that lies within half its width of a path.

use super::Mesh;
use super::region::Region;
use super::shapes::{SIDES, extrude, tidy};
use super::triangulate::double_area;
use clipper2_rust::{EndType, JoinType, Point64, inflate_paths_64};
use nalgebra::Point2;

#[derive(Debug, PartialEq, Eq)]
pub enum BarFault {
    TooThin,
    TooManyHoles,
}

/// A path that closes or crosses itself leaves holes.
pub fn bar(width: f64, depth: f64, path: &[Point2<f64>], most_holes: usize) -> Result<Mesh, BarFault> {
    let reach = path.iter().map(|point| (point - path[0]).amax()).fold(width, f64::max);
    // Clipper works in whole numbers. A decimal unit keeps round sizes exact.
    let scale = 10_f64.powf(13.0 - reach.log10().ceil());
    if !(scale.is_normal() && width > reach * 1e-6) {
        return Err(BarFault::TooThin);
    }
    let whole = path
        .iter()
        .map(|point| (point - path[0]) * scale)
        .map(|at| Point64::new(at.x.round() as i64, at.y.round() as i64));
    let radius = width / 2.0 * scale;
    let sag = radius * (1.0 - (std::f64::consts::PI / SIDES as f64).cos()) * (1.0 + 1e-6);
    let rings = inflate_paths_64(&vec![whole.collect()], radius, JoinType::Round, EndType::Round, 2.0, sag);
    let point = |at: &Point64| path[0] + nalgebra::Vector2::new(at.x as f64, at.y as f64) / scale;
    let rings = rings.iter().map(|ring| tidy(&ring.iter().map(point).collect::<Vec<_>>()));
    let mut rings: Vec<_> = rings.filter(|ring| double_area(ring) > 1e-12 * width * width).collect();
    rings.sort_by(|one, other| double_area(other).total_cmp(&double_area(one)));
    let (outline, holes) = rings.split_first().ok_or(BarFault::TooThin)?;
    if holes.len() > most_holes {
        return Err(BarFault::TooManyHoles);
    }
    Ok(extrude(&Region::between(outline, holes).map_err(|_| BarFault::TooThin)?, depth))
}

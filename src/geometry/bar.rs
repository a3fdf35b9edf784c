//! A flat link with round ends: all that lies within half its width of a path.

use super::Mesh;
use super::clipper::offset_path;
use super::region::Region;
use super::shapes::{SIDES, extrude, tidy};
use super::triangulate::double_area;
use nalgebra::Point2;

#[derive(Debug, PartialEq, Eq)]
pub enum BarFault {
    TooThin,
    TooManyHoles,
}

/// A path that closes or crosses itself leaves holes.
pub fn bar(width: f64, depth: f64, path: &[Point2<f64>], most_holes: usize) -> Result<Mesh, BarFault> {
    let reach = path.iter().map(|point| (point - path[0]).amax()).fold(width, f64::max);
    if width <= reach * 1e-6 {
        return Err(BarFault::TooThin);
    }
    let sag = width / 2.0 * (1.0 - (std::f64::consts::PI / SIDES as f64).cos()) * (1.0 + 1e-6);
    let rings = offset_path(path, width / 2.0, sag).into_iter().map(|ring| tidy(&ring));
    let mut rings: Vec<_> = rings.filter(|ring| double_area(ring) > 1e-12 * width * width).collect();
    rings.sort_by(|one, other| double_area(other).total_cmp(&double_area(one)));
    let (outline, holes) = rings.split_first().ok_or(BarFault::TooThin)?;
    if holes.len() > most_holes {
        return Err(BarFault::TooManyHoles);
    }
    Ok(extrude(&Region::between(outline, holes).map_err(|_| BarFault::TooThin)?, depth))
}

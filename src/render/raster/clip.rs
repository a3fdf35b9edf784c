//! Cuts triangles and lines at the near plane and the guard band. Few need it, so this is plain `f64`.

use crate::geometry::Vector;
use crate::render::lanes::*;
use crate::render::scene::View;
use nalgebra::Vector4;

fn height(plane: &Vector4<f64>, point: &Vector) -> f64 {
    plane.dot(&point.push(1.0))
}

/// Where an edge leaves through a plane. It is always measured from the inside, so that triangles which share the edge
/// agree on the point to the last bit.
fn crossing(plane: &Vector4<f64>, inside: &Vector, outside: &Vector) -> Vector {
    let (above, below) = (height(plane, inside), height(plane, outside));
    inside + (outside - inside) * (above / (above - below))
}

fn is_finite(points: &[Vector]) -> bool {
    points.iter().all(|point| point.sum().is_finite())
}

/// What can be drawn of a triangle in view space, as a fan of triangles, one a lane, and their number.
pub fn clip_triangle(view: &View, corners: [[f32; 3]; 3]) -> ([StoredVectors; 3], usize) {
    let mut polygon = [Vector::zeros(); LANES];
    polygon[..3].copy_from_slice(&corners.map(|corner| Vector::from(corner.map(f64::from))));
    let mut count = if is_finite(&polygon[..3]) { 3 } else { 0 };
    for plane in view.clipping_planes() {
        let (before, mut kept) = (polygon, 0);
        for (index, from) in before[..count].iter().enumerate() {
            let to = &before[(index + 1) % count];
            let points = match (height(&plane, from) >= 0.0, height(&plane, to) >= 0.0) {
                (true, true) => [Some(*from), None],
                (true, false) => [Some(*from), Some(crossing(&plane, from, to))],
                (false, true) => [Some(crossing(&plane, to, from)), None],
                (false, false) => [None, None],
            };
            for point in points.into_iter().flatten().take(LANES - kept) {
                polygon[kept] = point;
                kept += 1;
            }
        }
        count = kept;
    }
    let (mut fan, pieces) = ([StoredVectors::default(); 3], count.saturating_sub(2));
    for piece in 0..pieces {
        for (stored, corner) in fan.iter_mut().zip([0, piece + 1, piece + 2]) {
            stored.set(piece, polygon[corner].cast().into());
        }
    }
    (fan, pieces)
}

/// What can be drawn of a line in view space.
pub fn clip_line(view: &View, ends: [Vector; 2]) -> Option<[Vector; 2]> {
    let cut = |[from, to]: [Vector; 2], plane| match (height(plane, &from) >= 0.0, height(plane, &to) >= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, crossing(plane, &from, &to)]),
        (false, true) => Some([crossing(plane, &to, &from), to]),
        (false, false) => None,
    };
    view.clipping_planes().iter().try_fold(ends, cut).filter(|ends| is_finite(ends))
}

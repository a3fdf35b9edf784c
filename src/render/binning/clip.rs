//! Clips triangles and lines to the near plane and the guard band. Few need it, so this is scalar `f64`.

use super::ViewSpace;
use crate::geometry::Vector;
use crate::render::lanes::*;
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

/// Up to sixteen pieces of a packet's triangles, in view space.
#[derive(Default)]
pub struct Pieces {
    pub corners: [StoredVectors; 3],
    /// The lane of the packet that each was cut from.
    pub sources: Lanes<i32>,
    pub count: usize,
}

/// Clips the triangles in these lanes. The corners are in view space.
pub fn clip_packet(view: &ViewSpace, corners: &[StoredVectors; 3], lanes: impl Iterator<Item = usize>) -> Vec<Pieces> {
    let (planes, mut triangles) = (view.clipping_planes(), Vec::new());
    for lane in lanes {
        let whole = corners.iter().map(|corner| Vector::from(corner.get(lane).map(f64::from))).collect::<Vec<_>>();
        if is_finite(&whole) {
            let polygon = planes.iter().fold(whole, clip_polygon);
            triangles.extend((2..polygon.len()).map(|last| (lane, [0, last - 1, last].map(|corner| polygon[corner]))));
        }
    }
    let pack = |triangles: &[(usize, [Vector; 3])]| {
        let mut pieces = Pieces { count: triangles.len(), ..Pieces::default() };
        for (lane, (source, corners)) in triangles.iter().enumerate() {
            pieces.sources[lane] = *source as i32;
            pieces.corners.iter_mut().zip(corners).for_each(|(stored, corner)| stored.set(lane, corner.cast().into()));
        }
        pieces
    };
    triangles.chunks(LANES).map(pack).collect()
}

fn clip_polygon(polygon: Vec<Vector>, plane: &Vector4<f64>) -> Vec<Vector> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = edges.flat_map(|(from, to)| match (height(plane, from) >= 0.0, height(plane, to) >= 0.0) {
        (true, true) => [Some(*from), None],
        (true, false) => [Some(*from), Some(crossing(plane, from, to))],
        (false, true) => [Some(crossing(plane, to, from)), None],
        (false, false) => [None, None],
    });
    kept.flatten().collect()
}

/// Clips a line in view space.
pub fn clip_line(view: &ViewSpace, ends: [Vector; 2]) -> Option<[Vector; 2]> {
    let cut = |[from, to]: [Vector; 2], plane| match (height(plane, &from) >= 0.0, height(plane, &to) >= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, crossing(plane, &from, &to)]),
        (false, true) => Some([crossing(plane, &to, &from), to]),
        (false, false) => None,
    };
    view.clipping_planes().iter().try_fold(ends, cut).filter(|ends| is_finite(ends))
}

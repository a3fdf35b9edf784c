//! Where a ray first meets a mesh.

use super::{Bvh, NodeBounds, WIDTH};
use crate::geometry::{Mesh, Point, Vector};

/// The distance from `start` to the nearest face, in multiples of `direction`, if it is less than `limit`. Back faces
/// count only if `two_sided`.
pub fn raycast(
    mesh: &Mesh,
    bvh: &Bvh,
    (start, direction): (Point, Vector),
    limit: f64,
    two_sided: bool,
) -> Option<f64> {
    // Corners are measured from the ray's point nearest the mesh, where there is least rounding.
    let lead = (bvh.bounds.centre() - start).dot(&direction) / direction.norm_squared();
    let origin = start + direction * lead;
    let (in_units, slowness) =
        ((origin - bvh.bounds.centre()) / bvh.bounds.size(), direction.map(|speed| bvh.bounds.size() / speed));
    let enters = |node: &NodeBounds, limit: f64| {
        let (centre, half) = (node.centre(), node.half());
        let (mut enter, mut leave) = (-lead, limit - lead);
        for axis in 0..3 {
            let side = |sign: f32| (f64::from(centre[axis] + sign * half[axis]) - in_units[axis]) * slowness[axis];
            enter = enter.max(side(-1.0).min(side(1.0)));
            leave = leave.min(side(-1.0).max(side(1.0)));
        }
        enter <= leave
    };
    let nearest_in = |triangles: &[u32], limit: f64| {
        let distance = |&triangle: &u32| {
            let corners = mesh.triangles[triangle as usize].map(|corner| mesh.positions[corner as usize] - origin);
            Some(lead + meet(corners, direction, two_sided)?).filter(|&distance| distance >= 0.0)
        };
        triangles.iter().filter_map(distance).fold(limit, f64::min)
    };
    let mut nearest = if bvh.leaves.is_empty() { nearest_in(&bvh.order, limit) } else { limit };
    for ((branch, leaves), triangles) in
        bvh.branches.iter().zip(bvh.leaves.chunks(WIDTH)).zip(bvh.order.chunks(WIDTH * WIDTH))
    {
        if enters(branch, nearest) {
            for (leaf, triangles) in leaves.iter().zip(triangles.chunks(WIDTH)) {
                nearest = if enters(leaf, nearest) { nearest_in(triangles, nearest) } else { nearest };
            }
        }
    }
    (nearest < limit).then_some(nearest)
}

/// Where a line through the origin hits a triangle, in multiples of `direction`.
fn meet([a, b, c]: [Vector; 3], direction: Vector, two_sided: bool) -> Option<f64> {
    // Neighbours get exactly opposite values for the edge that they share, so no ray slips between them.
    let sides = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|side| side.dot(&direction));
    let (front, back) = (sides.iter().all(|&side| side <= 0.0), sides.iter().all(|&side| side >= 0.0));
    let normal = (b - a).cross(&(c - a));
    (front != back && (front || two_sided)).then(|| normal.dot(&a) / normal.dot(&direction))
}

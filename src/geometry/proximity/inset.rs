//! Moves a mesh's faces a little way in, by moving its corners.

use crate::geometry::{Mesh, Vector};

/// The corner of a spike moves no more than this many times as far as its faces.
const MOST_MITRE: f64 = 16.0;

/// Each face goes in by at least `depth`. Only the axes that are 1 in `axes` count.
pub fn inset(mesh: &mut Mesh, depth: f64, axes: Vector) {
    let normal = |[a, b, c]: [crate::geometry::Point; 3]| {
        let (area, longest) = ((b - a).cross(&(c - a)), (b - a).norm_squared().max((c - a).norm_squared()));
        // The normal of a sliver is only rounding.
        area.component_mul(&axes).try_normalize(1e-9 * longest)
    };
    let normals: Vec<_> = mesh.corners().map(normal).collect();
    let faces = || mesh.triangles.iter().zip(&normals).filter_map(|(corners, normal)| Some((corners, (*normal)?)));
    // Weighted by angle, so that it does not matter how a face is cut into triangles.
    let mut outward = vec![Vector::zeros(); mesh.positions.len()];
    for (corners, normal) in faces() {
        for nth in 0..3 {
            let [at, next, last] = [0, 1, 2].map(|on| mesh.positions[corners[(nth + on) % 3] as usize]);
            outward[corners[nth] as usize] += normal * (next - at).angle(&(last - at));
        }
    }
    outward.iter_mut().for_each(|way| *way = way.try_normalize(1e-9).unwrap_or_default());
    let mut cosines = vec![1.0_f64; outward.len()];
    for (corners, normal) in faces() {
        for corner in corners.map(|corner| corner as usize) {
            cosines[corner] = cosines[corner].min(outward[corner].dot(&normal));
        }
    }
    for ((position, way), cosine) in mesh.positions.iter_mut().zip(outward).zip(cosines) {
        *position -= way * depth / cosine.max(1.0 / MOST_MITRE);
    }
}

//! Whether a mesh is closed and wound outward, and what volume it encloses.

use super::mesh::Mesh;
use crate::union_find::UnionFind;
use std::hash::BuildHasher;

/// Whether the mesh is closed, and none of its shells is inside out.
pub fn is_solid(mesh: &Mesh) -> bool {
    is_closed(mesh) && shell_volumes(mesh).iter().all(|&volume| volume >= 0.0)
}

/// The signed volume of a closed mesh: negative if it is inside out.
pub fn volume(mesh: &Mesh) -> f64 {
    shell_volumes(mesh).iter().sum::<f64>() / 6.0
}

/// Whether every edge occurs equally often in each direction. Each edge adds its hash and subtracts that of its
/// reverse, so pairs cancel with no table of edges.
pub fn is_closed(mesh: &Mesh) -> bool {
    let hasher = foldhash::quality::FixedState::default();
    let edges = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    edges.fold(0_u64, |sum, (a, b)| sum.wrapping_add(hasher.hash_one((a, b))).wrapping_sub(hasher.hash_one((b, a))))
        == 0
}

/// Six times the signed volume of each connected shell, at the index of one of its points; zero at the others.
fn shell_volumes(mesh: &Mesh) -> Vec<f64> {
    let mut shells = UnionFind::new(mesh.positions.len());
    for &[a, b, c] in &mesh.triangles {
        [b, c].into_iter().for_each(|other| shells.join(a as usize, other as usize));
    }
    let mut volumes = vec![0.0; mesh.positions.len()];
    for corners in &mesh.triangles {
        let shell = shells.find(corners[0] as usize);
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize] - mesh.positions[shell]);
        volumes[shell] += a.dot(&b.cross(&c));
    }
    volumes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Transform, Vector, shapes};

    #[test]
    fn a_mirrored_box_is_a_solid_and_an_open_or_inverted_one_is_not() {
        let mut brick = shapes::CUBE.transformed(&Transform::new_nonuniform_scaling(&Vector::new(2.0, -3.0, 4.0)));
        assert!(is_solid(&brick) && (volume(&brick) - 24.0).abs() < 1e-12);
        brick.turn_inside_out();
        assert!(is_closed(&brick) && !is_solid(&brick) && (volume(&brick) + 24.0).abs() < 1e-12);
        brick.triangles.pop();
        assert!(!is_closed(&brick));
    }
}

//! Finds out whether a mesh is closed and wound outward, so that drawing its backs would be wasted.

use crate::geometry::Mesh;
use std::hash::BuildHasher;

/// Whether every edge is run along as often one way as the other, and every shell encloses a positive volume.
pub fn is_solid(mesh: &Mesh) -> bool {
    is_closed(mesh) && shell_volumes(mesh).iter().all(|&volume| volume >= 0.0)
}

/// Each edge adds its hash and takes away that of its reverse, so pairs cancel with no table of edges.
fn is_closed(mesh: &Mesh) -> bool {
    let hasher = foldhash::quality::FixedState::default();
    let edges = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    edges.fold(0_u64, |sum, (a, b)| sum.wrapping_add(hasher.hash_one((a, b))).wrapping_sub(hasher.hash_one((b, a))))
        == 0
}

/// Six times the signed volume of each connected shell, at the index of one of its points; zero at the others.
fn shell_volumes(mesh: &Mesh) -> Vec<f64> {
    let mut leaders: Vec<u32> = (0..mesh.positions.len() as u32).collect();
    for corners in &mesh.triangles {
        let shells = corners.map(|corner| shell_of(&mut leaders, corner));
        for shell in shells {
            leaders[shell as usize] = shells[0].min(shells[1]).min(shells[2]);
        }
    }
    let mut volumes = vec![0.0; leaders.len()];
    for corners in &mesh.triangles {
        let shell = shell_of(&mut leaders, corners[0]) as usize;
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize] - mesh.positions[shell]);
        volumes[shell] += a.dot(&b.cross(&c));
    }
    volumes
}

/// The point that stands for this one's shell. Shortens the way there for next time.
fn shell_of(leaders: &mut [u32], mut point: u32) -> u32 {
    while leaders[point as usize] != point {
        leaders[point as usize] = leaders[leaders[point as usize] as usize];
        point = leaders[point as usize];
    }
    point
}

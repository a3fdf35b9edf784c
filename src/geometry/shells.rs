//! The connected pieces of a mesh, and the separate solids that they bound.

use super::{Bounds, Mesh, Point, Transform, first_alike, volume};
use crate::union_find::UnionFind;

/// The bare faces, with corners at one place made one. A triangle that this collapses is left out.
pub fn welded(mesh: &Mesh) -> Mesh {
    let same = first_alike(&mesh.positions);
    let triangles = mesh.triangles.iter().map(|corners| corners.map(|corner| same[corner as usize]));
    let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    Mesh { positions: mesh.positions.clone(), triangles, ..Mesh::default() }
}

/// Each set of triangles that are joined at their corners, with only the positions that it uses.
pub fn shells(mesh: &Mesh) -> Vec<Mesh> {
    let mut sets = UnionFind::new(mesh.positions.len());
    for &[a, b, c] in &mesh.triangles {
        [b, c].into_iter().for_each(|other| sets.join(a as usize, other as usize));
    }
    let mut shells = Vec::<Mesh>::new();
    let (mut shell_of, mut place_of) = (vec![None; mesh.positions.len()], vec![None; mesh.positions.len()]);
    for triangle in &mesh.triangles {
        let index = *shell_of[sets.find(triangle[0] as usize)].get_or_insert(shells.len());
        shells.resize_with(shells.len().max(index + 1), Mesh::default);
        let Mesh { positions, triangles, .. } = &mut shells[index];
        triangles.push(triangle.map(|corner| {
            *place_of[corner as usize].get_or_insert_with(|| {
                positions.push(mesh.positions[corner as usize]);
                positions.len() as u32 - 1
            })
        }));
    }
    shells
}

/// The solids that closed shells bound. One that faces inward is a cavity of the least that is round it or, if none is,
/// a solid that is wound the wrong way. One that holds nothing is left out.
pub fn solids(shells: Vec<Mesh>) -> Vec<Mesh> {
    let measured = shells.into_iter().map(|shell| (volume(&shell), shell.bounds(&Transform::identity()), shell));
    let measured = measured.filter(|(volume, bounds, _)| volume.abs() > 1e-12 * bounds.size().powi(3));
    let (mut outward, inward): (Vec<_>, Vec<_>) = measured.partition(|(volume, ..)| *volume > 0.0);
    let surrounds = |(_, around, shell): &(f64, Bounds, Mesh), cavity: &Bounds, point: &Point| {
        around.union(*cavity) == *around && winding_number(shell, point) > 0.5
    };
    let owner = |(_, bounds, cavity): &(f64, Bounds, Mesh)| {
        let around = (0..outward.len()).filter(|&at| surrounds(&outward[at], bounds, &cavity.positions[0]));
        around.min_by(|&one, &other| outward[one].0.total_cmp(&outward[other].0))
    };
    let owners: Vec<_> = inward.iter().map(owner).collect();
    for ((volume, bounds, mut shell), owner) in inward.into_iter().zip(owners) {
        match owner {
            Some(owner) => outward[owner].2.append(&shell, &Transform::identity()),
            None => {
                shell.turn_inside_out();
                outward.push((-volume, bounds, shell));
            }
        }
    }
    outward.into_iter().map(|(.., solid)| solid).collect()
}

/// How many times a mesh goes round a point: the solid angle of its faces, in whole spheres.
fn winding_number(mesh: &Mesh, point: &Point) -> f64 {
    let half_angle = |corners: [Point; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        a.dot(&b.cross(&c)).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
    };
    mesh.corners().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}

//! Cuts a polygon with holes into triangles.

use crate::geometry::{Mesh, Rotation, Vector};

/// Adds a face whose `corners` are its outline and then its holes, each of which starts at one of `holes`.
pub fn add_face(mesh: &mut Mesh, corners: &[u32], holes: &[usize]) {
    let first = mesh.positions[corners[0] as usize];
    let offsets: Vec<_> = corners.iter().map(|&corner| mesh.positions[corner as usize] - first).collect();
    let normal: Vector = offsets[..holes[0]].windows(2).map(|edge| edge[0].cross(&edge[1])).sum();
    let flatten = Rotation::rotation_between(&normal, &Vector::z()).unwrap_or_default();
    let mut places = Vec::new();
    earcut::Earcut::new().earcut(offsets.iter().map(|offset| (flatten * offset).xy().into()), holes, &mut places);

    // The corner that follows each along its own ring.
    let mut next: Vec<_> = (1..=corners.len()).collect();
    let bounds = [&[0], holes, &[corners.len()]].concat();
    bounds.windows(2).for_each(|ring| next[ring[1] - 1] = ring[0]);
    mesh.diagonals.resize(mesh.triangles.len(), 0);
    for &[a, b, c] in places.as_chunks::<3>().0 {
        let is_backwards = (offsets[b] - offsets[a]).cross(&(offsets[c] - offsets[a])).dot(&normal) < 0.0;
        let triangle = if is_backwards { [a, c, b] } else { [a, b, c] };
        let is_diagonal = |from: usize, to: usize| next[from] != to && next[to] != from;
        let bits = (0..3).map(|edge| u8::from(is_diagonal(triangle[edge], triangle[(edge + 1) % 3])) << edge);
        mesh.diagonals.push(bits.sum());
        mesh.triangles.push(triangle.map(|place| corners[place]));
    }
}

//! Makes a closed mesh one that a slicer reads back from an STL file with just two triangles at every edge.

use crate::geometry::shells::paired_sides;
use crate::geometry::{Bounds, Mesh, Vector, first_alike, is_closed};
use foldhash::HashMap;

/// Where a solid touches itself along an edge, gives each two triangles that have material between them an edge of their
/// own, by a new corner at its middle.
pub fn part_shared_edges(mesh: &mut Mesh) {
    let mut middles = HashMap::default();
    for (sides, _) in paired_sides(mesh).into_iter().filter(|&(_, is_shared)| is_shared) {
        let [from, to, _] = mesh.side(sides[0]).map(|corner| mesh.positions[corner]);
        middles.extend(sides.map(|side| (side, mesh.positions.len() as u32)));
        mesh.positions.push(nalgebra::center(&from, &to));
    }
    if middles.is_empty() {
        return;
    }
    for (triangle, first) in std::mem::take(&mut mesh.triangles).into_iter().zip((0..).step_by(3)) {
        let split = (0..3).find(|side| middles.contains_key(&(first + side))).unwrap_or(0);
        let from_middle =
            |side: u32| [middles.get(&(first + side % 3)).copied(), Some(triangle[(side as usize + 1) % 3])];
        let corners: Vec<_> = (split..split + 3).flat_map(from_middle).flatten().collect();
        mesh.triangles.extend(corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]));
    }
    mesh.diagonals.clear();
}

/// Whether just two triangles meet at every edge, and run opposite ways along it.
pub fn is_manifold(mesh: &Mesh) -> bool {
    let edges = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges: Vec<_> = edges.map(|(from, to)| u64::from(from) << 32 | u64::from(to)).collect();
    edges.sort_unstable();
    is_closed(mesh) && edges.windows(2).all(|pair| pair[0] != pair[1])
}

/// Rounds a mesh to 32 bits, and parts the corners that then coincide by a hair. An STL file tells corners apart only
/// by where they are, so a solid that touches itself would not be read back as closed.
pub fn round_apart(mesh: &mut Mesh) {
    const TRIES: i32 = 6;
    let Bounds { low, high } = Bounds::of(mesh.positions.iter().copied());
    let hair = low.coords.amax().max(high.coords.amax()) * f64::from(f32::EPSILON) * 2.0;
    let mut inward = vec![Vector::zeros(); mesh.positions.len()];
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        triangle.iter().for_each(|&corner| inward[corner as usize] -= (b - a).cross(&(c - a)));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..TRIES {
        // Rounding would otherwise leave 1e-16 apart from 0.
        let round = |along: f64| if along.abs() < hair / 2.0 { 0.0 } else { f64::from(along as f32) };
        mesh.positions.iter_mut().for_each(|position| *position = position.map(round));
        let twins: Vec<_> = first_alike(&mesh.positions)
            .into_iter()
            .enumerate()
            .filter(|&(own, first)| own != first as usize)
            .collect();
        if twins.is_empty() {
            return;
        }
        for (twin, _) in twins {
            let aside = Vector::from_fn(|_, _| random.f64() - 0.5);
            mesh.positions[twin] += (inward[twin].try_normalize(0.0).unwrap_or_default() * 2.0 + aside) * hair;
        }
    }
}

//! Makes a closed mesh one that a slicer reads back from an STL file with just two triangles at every edge.

use crate::geometry::{Bounds, Mesh, Vector, first_alike, is_closed};
use foldhash::HashMap;

/// Where a solid touches itself along an edge, gives each two triangles that have material between them an edge of their
/// own, by a new corner at its middle.
pub fn part_shared_edges(mesh: &mut Mesh) {
    let ends = |side: u32| {
        let [from, to, _] = mesh.side(side);
        ((from.min(to) as u64) << 32 | from.max(to) as u64, side)
    };
    let mut sides: Vec<_> = (0..3 * mesh.triangles.len() as u32).map(ends).collect();
    sides.sort_unstable();
    let mut middles = HashMap::default();
    for shared in sides.chunk_by(|one, next| one.0 == next.0).filter(|shared| shared.len() > 2) {
        let (first, [from, to, apex]) =
            (mesh.side(shared[0].1)[0], mesh.side(shared[0].1).map(|corner| mesh.positions[corner]));
        let y = (to - from).cross(&(apex - from));
        let x = y.cross(&(to - from).normalize());
        // Going round the edge, one that runs backward opens the material, and the next that runs forward closes it.
        let placed = |&(_, side): &(u64, u32)| {
            let [start, _, apex] = mesh.side(side);
            let (out, is_backward) = (mesh.positions[apex] - from, start != first);
            (
                (out.dot(&y).atan2(out.dot(&x)) + if is_backward { 1e-6 } else { 0.0 })
                    .rem_euclid(std::f64::consts::TAU),
                is_backward,
                side,
            )
        };
        let mut round: Vec<_> = shared.iter().map(placed).collect();
        round.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut open = Vec::new();
        for (step, &(_, is_backward, side)) in round.iter().chain(&round).enumerate() {
            if is_backward {
                open.extend((step < round.len()).then_some(side));
            } else if let Some(partner) = open.pop_if(|_| !middles.contains_key(&side)) {
                middles.extend([side, partner].map(|side| (side, mesh.positions.len() as u32)));
                mesh.positions.push(nalgebra::center(&from, &to));
            }
        }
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

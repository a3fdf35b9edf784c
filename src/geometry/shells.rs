//! The connected pieces of a mesh, and the separate solids that they bound.

use super::{Bounds, Mesh, Point, Transform, first_alike, volume};
use crate::union_find::UnionFind;
use foldhash::HashMap;
use std::f64::consts::TAU;

/// The bare faces, with corners at one place made one. A triangle that this collapses is left out.
pub fn welded(mesh: &Mesh) -> Mesh {
    let same = first_alike(&mesh.positions);
    let triangles = mesh.triangles.iter().map(|corners| corners.map(|corner| same[corner as usize]));
    let triangles = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    Mesh { positions: mesh.positions.clone(), triangles, ..Mesh::default() }
}

/// The sides that meet across each edge, as [`Mesh::side`] takes them, and whether more meet there. Of more, each two
/// that have material between them are a pair.
pub fn paired_sides(mesh: &Mesh) -> Vec<([u32; 2], bool)> {
    let keyed = |side: u32| {
        let [from, to, _] = mesh.side(side);
        ((from.min(to) as u64) << 32 | from.max(to) as u64, side)
    };
    let mut sides: Vec<_> = (0..3 * mesh.triangles.len() as u32).map(keyed).collect();
    sides.sort_unstable();
    let mut pairs = Vec::new();
    for shared in sides.chunk_by(|one, next| one.0 == next.0) {
        if let [one, other] = shared {
            pairs.push(([one.1, other.1], false));
            continue;
        }
        let corners = mesh.side(shared[0].1);
        let [from, to, apex] = corners.map(|corner| mesh.positions[corner]);
        let y = (to - from).cross(&(apex - from));
        let x = y.cross(&(to - from).normalize());
        // Going round the edge, a side that runs backward opens the material, and the next that runs forward closes it.
        let placed = |&(_, side): &(u64, u32)| {
            let [start, _, apex] = mesh.side(side);
            let (out, opens) = (mesh.positions[apex] - from, start != corners[0]);
            // Of two faces that are flush, the one that closes comes first.
            ((out.dot(&y).atan2(out.dot(&x)) + if opens { 2e-6 } else { 1e-6 }).rem_euclid(TAU), opens, side)
        };
        let mut round: Vec<_> = shared.iter().map(placed).collect();
        round.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (mut open, mut early) = (Vec::new(), Vec::new());
        for (_, opens, side) in round {
            match open.pop_if(|_| !opens) {
                Some(partner) => pairs.push(([partner, side], true)),
                None if opens => open.push(side),
                None => early.push(side),
            }
        }
        pairs.extend(open.into_iter().rev().zip(early).map(|sides| (sides.into(), true)));
    }
    pairs
}

/// Each set of triangles that are joined across their edges, with only the positions that it uses. Two solids that only
/// share an edge are two shells. Two triangles that lie back to back hold nothing, and are left out.
pub fn shells(mesh: &Mesh) -> Vec<Mesh> {
    let mesh = Mesh { positions: mesh.positions.clone(), triangles: without_fins(&mesh.triangles), ..Mesh::default() };
    let mut sets = UnionFind::new(mesh.triangles.len());
    paired_sides(&mesh).into_iter().for_each(|([one, other], _)| sets.join(one as usize / 3, other as usize / 3));
    let mut members: Vec<_> = (0..mesh.triangles.len()).map(|triangle| (sets.find(triangle), triangle)).collect();
    members.sort_unstable();
    // For each position, the last set that used it and its place there.
    let mut places = vec![(usize::MAX, 0); mesh.positions.len()];
    let shell = |members: &[(usize, usize)]| {
        let mut own = Mesh::default();
        for &(set, triangle) in members {
            own.triangles.push(mesh.triangles[triangle].map(|corner| {
                let place = &mut places[corner as usize];
                if place.0 != set {
                    *place = (set, own.positions.len() as u32);
                    own.positions.push(mesh.positions[corner as usize]);
                }
                place.1
            }));
        }
        own
    };
    members.chunk_by(|one, next| one.0 == next.0).map(shell).collect()
}

fn without_fins(triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let least_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut counts = HashMap::<_, u32>::default();
    triangles.iter().for_each(|&corners| *counts.entry(least_first(corners)).or_default() += 1);
    let is_kept = |&[a, b, c]: &[u32; 3]| {
        counts.get_mut(&least_first([c, b, a])).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    };
    triangles.iter().copied().filter(is_kept).collect()
}

/// The solids that closed shells bound. One that faces inward is a cavity of the least that is round it or, if none is,
/// a solid that is wound the wrong way. One that holds nothing is left out.
pub fn solids(shells: Vec<Mesh>) -> Vec<Mesh> {
    let size = Bounds::of(shells.iter().flat_map(|shell| shell.positions.iter().copied())).size();
    let measured = shells.into_iter().map(|shell| (volume(&shell), shell.bounds(&Transform::identity()), shell));
    let measured = measured.filter(|(volume, ..)| volume.abs() > 1e-12 * size.powi(3));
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
    mesh.corners().map(half_angle).sum::<f64>() / TAU
}

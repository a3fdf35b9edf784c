//! The library's result as meshes, one for each colour.

use super::prepare::{Precision, color_of};
use crate::appearance::Color;
use crate::geometry::{Mesh, Point, Vector};
use crate::union_find::UnionFind;
use foldhash::HashMap;
use manifold_rust::{linalg::Vec3, manifold::Manifold};
use std::{collections::BTreeMap, sync::Arc};

fn vector(Vec3 { x, y, z }: Vec3) -> Vector {
    Vector::new(x, y, z)
}

pub fn triangles(solid: &Manifold) -> impl Iterator<Item = [Point; 3]> {
    let solid = solid.as_impl();
    solid
        .halfedge
        .as_chunks()
        .0
        .iter()
        .map(|edges: &[_; 3]| edges.map(|edge| vector(solid.vert_pos[edge.start_vert as usize]).into()))
}

/// The whole surface, and its pieces. `usual` is for a cavity with no colour of its own.
pub fn by_color(solid: &Manifold, precision: &Precision, usual: Color) -> (Arc<Mesh>, Vec<(Arc<Mesh>, Color)>) {
    let (mut all, corner_of) = without_folds(solid, precision.tolerance());
    let (colors, solid) = (colors(solid, usual), solid.as_impl());
    let is_diagonal = |edge: usize| {
        let [own, other] = [edge / 3, solid.halfedge[edge].paired_halfedge as usize / 3];
        colors[own] == colors[other]
            && (vector(solid.face_normal[own]) - vector(solid.face_normal[other])).norm() < 1e-5
    };
    let mesh_of = |triangles: &[usize]| {
        let (mut mesh, mut places) = (Mesh::default(), HashMap::default());
        for edges in triangles.iter().map(|triangle| [0, 1, 2].map(|edge| 3 * triangle + edge)) {
            let corners = edges.map(|edge| corner_of[solid.halfedge[edge].start_vert as usize]).map(|corner| {
                *places.entry(corner).or_insert_with(|| {
                    mesh.positions.push(precision.restore(vector(solid.vert_pos[corner])));
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.push(corners);
            mesh.diagonals.push((0..3).map(|edge| u8::from(is_diagonal(edges[edge])) << edge).sum());
        }
        Arc::new(mesh)
    };
    all.sort_by_key(|&triangle| colors[triangle].0);
    let closed = mesh_of(&all);
    let piece = |own: &[usize]| (if own.len() == all.len() { closed.clone() } else { mesh_of(own) }, colors[own[0]]);
    let pieces = all.chunk_by(|&one, &next| colors[one] == colors[next]).map(piece).collect();
    (closed, pieces)
}

/// The triangles, less any two that lie back to back, and the corner that each then becomes. Collapsing an edge can
/// leave such a fold.
fn without_folds(solid: &Manifold, tolerance: f64) -> (Vec<usize>, Vec<usize>) {
    let solid = solid.as_impl();
    let (mut corners, mut is_kept) = (UnionFind::new(solid.vert_pos.len()), vec![true; solid.num_tri()]);
    for (at, edge) in solid.halfedge.iter().enumerate() {
        let pair = [at, edge.paired_halfedge as usize];
        let [one, other] = pair.map(|edge| solid.halfedge[edge / 3 * 3 + (edge + 2) % 3].start_vert as usize);
        if (vector(solid.vert_pos[one]) - vector(solid.vert_pos[other])).norm() < tolerance
            && pair.iter().all(|edge| is_kept[edge / 3])
        {
            corners.join(one, other);
            pair.iter().for_each(|edge| is_kept[edge / 3] = false);
        }
    }
    (
        (0..is_kept.len()).filter(|&triangle| is_kept[triangle]).collect(),
        (0..solid.vert_pos.len()).map(|at| corners.find(at)).collect(),
    )
}

/// Each triangle's colour. A patch of those that have none takes the colour that lies along most of its rim.
fn colors(solid: &Manifold, usual: Color) -> Vec<Color> {
    let solid = solid.as_impl();
    let own: Vec<_> = solid.mesh_relation.tri_ref.iter().map(|source| color_of(source.original_id)).collect();
    let edges = || {
        let all = solid.halfedge.iter().enumerate().map(|(at, edge)| (at / 3, edge.paired_halfedge as usize / 3, edge));
        all.filter(|&(triangle, ..)| own[triangle].is_none())
    };
    let mut patches = UnionFind::new(own.len());
    edges()
        .filter(|&(_, other, _)| own[other].is_none())
        .for_each(|(triangle, other, _)| patches.join(triangle, other));
    let mut rims = BTreeMap::<_, f64>::new();
    for (triangle, other, edge) in edges() {
        if let Some(color) = own[other] {
            let [from, to] = [edge.start_vert, edge.end_vert].map(|end| vector(solid.vert_pos[end as usize]));
            *rims.entry((patches.find(triangle), color.0)).or_default() += (to - from).norm();
        }
    }
    let mut rims = Vec::from_iter(rims);
    rims.sort_by(|one, other| one.1.total_cmp(&other.1));
    let longest: HashMap<_, _> = rims.into_iter().map(|((patch, color), _)| (patch, Color(color))).collect();
    let color =
        |triangle: usize| own[triangle].or_else(|| longest.get(&patches.find(triangle)).copied()).unwrap_or(usual);
    (0..own.len()).map(color).collect()
}

//! A union of primitives and meshes, and which points are inside it.

use super::convex::{AffineMap, Convex};
use super::obb_tree::{ObbTree, Subtree};
use crate::geometry::{Mesh, Vector, is_closed};
use crate::union_find::UnionFind;

/// A direction that no drawing is likely to have an edge across.
const RAY: Vector = Vector::new(0.538_516_480_713_450_4, 0.713_265_431_978_251_3, 0.448_798_950_512_827_6);

pub struct Solid {
    pub(super) tree: ObbTree,
    /// A point of each primitive and of each shell. Where no surfaces meet, a shell is inside whatever its point is.
    seeds: Vec<Vector>,
}

impl Solid {
    /// There must be a primitive or a triangle. Closed meshes must face outward; the others have no inside.
    pub fn new(mut pieces: Vec<Convex>, meshes: &[Mesh]) -> Self {
        let mut seeds: Vec<_> = pieces.iter().map(Convex::centre).collect();
        for mesh in meshes {
            let (encloses, mut shells) = (is_closed(mesh), UnionFind::new(mesh.positions.len()));
            for &[a, b, c] in &mesh.triangles {
                [b, c].into_iter().for_each(|other| shells.join(a as usize, other as usize));
            }
            seeds.extend(
                (0..mesh.positions.len()).filter(|&at| shells.find(at) == at).map(|at| mesh.positions[at].coords),
            );
            pieces.extend(mesh.corners().map(|at| Convex::Triangle { corners: at.map(|at| at.coords), encloses }));
        }
        Self { tree: ObbTree::new(pieces), seeds }
    }

    /// A point of another solid that is inside one of this one's meshes, in this one's frame.
    pub(super) fn enclosed(&self, other: &Self, map: &AffineMap) -> Option<Vector> {
        let root = self.tree.root();
        let is_in_box = |at: &Vector| (root.obb().axes * (at - root.obb().centre)).abs() <= root.obb().half;
        other.seeds.iter().map(|seed| map.apply(seed)).find(|at| is_in_box(at) && winding_number(root, at) > 0)
    }
}

/// How many more faces a ray from the point leaves by than it enters by.
fn winding_number(node: Subtree, point: &Vector) -> i32 {
    if !node.obb().meets_ray(point, &RAY) {
        return 0;
    }
    match node.children() {
        Some(children) => children.into_iter().map(|child| winding_number(child, point)).sum(),
        None => node.pieces.iter().map(|piece| crossing(piece, point)).sum(),
    }
}

fn crossing(piece: &Convex, point: &Vector) -> i32 {
    let Convex::Triangle { corners, encloses: true } = piece else { return 0 };
    let [a, b, c] = corners.map(|corner| corner - point);
    // Neighbours get exactly opposite values for the edge that they share, so no ray slips between them.
    let sides = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|side| side.dot(&RAY));
    let ahead = a.dot(&(b - a).cross(&(c - a)));
    i32::from(sides.iter().all(|&side| side * ahead > 0.0)) * ahead.signum() as i32
}

//! A mesh's edges, each with the triangles on its two sides. Corners at one place count as one.

use super::{Bounds, Mesh, Point, Vector};
use foldhash::HashMap;

/// A triangle that is thinner than this fraction of the mesh's size has only rounding for a normal.
const SLIVER: f64 = 3e-7;
/// Triangles whose normals have a greater cosine than this are one flat face.
const COPLANAR: f32 = 1.0 - 1e-7;

#[derive(Clone, Copy, Debug)]
pub struct BentEdge {
    /// The two triangles, or one twice at a border. Each is `3·triangle + corner`, for the corner that its edge leaves.
    pub sides: [u32; 2],
    /// The cosine of the angle by which the surface bends here. It is -1 at a border.
    pub cosine: f32,
    /// Whether the two triangles are wound against each other.
    pub is_flipped: bool,
}

impl Mesh {
    /// The two ends of a side of a [`BentEdge`], and the third corner of its triangle.
    pub fn side(&self, side: u32) -> [usize; 3] {
        let triangle = self.triangles[side as usize / 3];
        [0, 1, 2].map(|step| triangle[(side as usize + step) % 3] as usize)
    }
}

/// Every edge but those inside a flat face.
pub fn bent_edges(mesh: &Mesh) -> Vec<BentEdge> {
    let (same, size) = (first_alike(&mesh.positions), Bounds::of(mesh.positions.iter().copied()).size());
    let mut sides = Vec::with_capacity(3 * mesh.triangles.len());
    for (triangle, [a, b, c]) in mesh.corners().enumerate() {
        let longest = (b - a).norm().max((c - b).norm()).max((a - c).norm());
        if (b - a).cross(&(c - a)).norm() > SLIVER * size * longest {
            sides.extend((3 * triangle as u32..).take(3).map(|side| {
                let [from, to, _] = mesh.side(side).map(|corner| u64::from(same[corner]));
                (from.min(to) << 32 | from.max(to), side)
            }));
        }
    }
    sides.sort_unstable();
    let across = |side: u32| {
        let [from, to, apex] = mesh.side(side).map(|corner| mesh.positions[corner]);
        (to - from).cross(&(apex - from)).cross(&(to - from)).normalize()
    };
    let (mut edges, mut directions) = (Vec::new(), Vec::new());
    for shared in sides.chunk_by(|one, next| one.0 == next.0) {
        directions.clear();
        directions.extend(shared.iter().map(|&(_, side)| across(side)));
        pair_straightest(&directions, |one, other| {
            let sides = [one, other].map(|at| shared[at].1);
            let cosine = -directions[one].dot(&directions[other]) as f32;
            let is_flipped = one != other && same[mesh.side(sides[0])[0]] == same[mesh.side(sides[1])[0]];
            edges.extend((cosine < COPLANAR).then_some(BentEdge { sides, cosine, is_flipped }));
        });
    }
    edges
}

/// Pairs unit directions that leave one place, the most nearly opposite first. One that is left is paired with itself.
pub fn pair_straightest(directions: &[Vector], mut pair: impl FnMut(usize, usize)) {
    // Every two are compared, so a crowd is taken a few at a time.
    const MOST: usize = 8;
    for first in (0..directions.len()).step_by(MOST) {
        let few = &directions[first..directions.len().min(first + MOST)];
        let mut left = (1_u32 << few.len()) - 1;
        while left != 0 {
            let members = || (0..few.len()).filter(move |at| left >> at & 1 == 1);
            let pairs =
                members().flat_map(|one| members().filter(move |&other| other > one).map(move |other| (one, other)));
            let best = pairs.min_by(|a, b| few[a.0].dot(&few[a.1]).total_cmp(&few[b.0].dot(&few[b.1])));
            let (one, other) = best.unwrap_or((left.ilog2() as usize, left.ilog2() as usize));
            left &= !(1 << one | 1 << other);
            pair(first + one, first + other);
        }
    }
}

/// For each point, the index of the first that is at the same place.
pub fn first_alike(points: &[Point]) -> Vec<u32> {
    let mut firsts = HashMap::with_capacity_and_hasher(points.len(), Default::default());
    // Adding zero makes -0 the same as 0.
    let place = |point: &Point| [point.x, point.y, point.z].map(|along| (along + 0.0).to_bits());
    points.iter().zip(0..).map(|(point, index)| *firsts.entry(place(point)).or_insert(index)).collect()
}

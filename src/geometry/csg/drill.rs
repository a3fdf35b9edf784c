//! Holes that go straight through a flat part, clear of its edge and of one another. That is the commonest cut, and it
//! needs only a triangulation, which is several times quicker than a boolean.

use super::Operand;
use super::prepare::{self, Precision};
use crate::geometry::region::Region;
use crate::geometry::shapes::{extrude, tidy};
use crate::geometry::{Bounds, Mesh, Point, Vector};
use foldhash::HashMap;
use nalgebra::{Matrix3, Point2, Vector2};

/// It lies along Z.
struct RightPrism {
    ring: Vec<Point2<f64>>,
    bounds: Bounds,
}

/// `None` unless the cuts are such holes, of the part's own colour.
pub fn drill(part: &Operand, cuts: &[&Operand], precision: &Precision) -> Option<Mesh> {
    let [(_, color)] = part.pieces[..] else { return None };
    let is_plain = |cut: &&Operand| cut.is_cut && cut.pieces.iter().all(|piece| piece.1.is_none() || piece.1 == color);
    if !cuts.iter().all(is_plain) {
        return None;
    }
    (0..3).find_map(|axis| {
        let [x, y] = [axis, (axis + 1) % 3].map(|column| part.transform.column(column).xyz());
        let (x, z) = (x.try_normalize(0.0)?, x.cross(&y).try_normalize(0.0)?);
        along(Matrix3::from_columns(&[x, z.cross(&x), z]), part, cuts, precision)
    })
}

/// The same, along the third of some axes.
fn along(axes: Matrix3<f64>, part: &Operand, cuts: &[&Operand], precision: &Precision) -> Option<Mesh> {
    let (hair, clearance) = (precision.growth(0.0, 1), Vector::repeat(precision.tolerance()));
    let section = |operand: &Operand| {
        section(&prepare::centred(operand, precision)?.transformed(&axes.transpose().to_homogeneous()), hair)
    };
    let RightPrism { ring, bounds } = section(part)?;
    // Each hole is tried against each edge.
    if ring.len() * cuts.len() > 10_000_000 || bounds.extent().z < clearance.z {
        return None;
    }
    let (mut holes, mut boxes) = (Vec::new(), Vec::<Bounds>::new());
    for cut in cuts {
        let hole = section(cut)?;
        let around = Bounds { low: hole.bounds.low - clearance, high: hole.bounds.high + clearance };
        let goes_through = hole.bounds.low.z <= bounds.low.z + hair && hole.bounds.high.z >= bounds.high.z - hair;
        let is_wide = hole.bounds.extent().min() > clearance.x;
        let may_meet = |(other, near): (&Vec<_>, &Bounds)| {
            near.meets(&around)
                && !are_apart([&hole.ring, other], (near.centre() - around.centre()).xy(), 2.0 * clearance.x)
        };
        if !(goes_through && is_wide && holds(&ring, &around)) || holes.iter().zip(&boxes).any(may_meet) {
            return None;
        }
        holes.push(hole.ring);
        boxes.push(around);
    }
    let corners = ring.len() + holes.iter().map(Vec::len).sum::<usize>();
    let region = Region::between(&ring, &holes).ok().filter(|region| region.rim().len() == corners)?;
    let mut mesh = extrude(&region, bounds.extent().z);
    let middle = Vector::z() * bounds.centre().z;
    mesh.positions.iter_mut().for_each(|at| *at = precision.restore(axes * (at.coords + middle)));
    Some(mesh)
}

/// `None` unless the mesh is a right prism with one ring for its outline.
fn section(mesh: &Mesh, hair: f64) -> Option<RightPrism> {
    let bounds = Bounds::of(mesh.positions.iter().copied());
    let is_top = |at: &Point| at.z >= bounds.high.z - hair;
    if !mesh.positions.iter().all(|at| is_top(at) || at.z <= bounds.low.z + hair) {
        return None;
    }
    let (mut next, mut first) = (HashMap::default(), None);
    for (triangle, corners @ [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        let (tops, normal) = (corners.each_ref().map(is_top), (b - a).cross(&(c - a)));
        if tops == [tops[0]; 3] {
            continue;
        }
        if normal.z.abs() > hair * Bounds::of(corners).extent().xy().max() {
            return None;
        }
        for edge in (0..3).filter(|edge| tops[*edge] && tops[(edge + 1) % 3]) {
            first = Some(triangle[edge]);
            if next.insert(triangle[edge], triangle[(edge + 1) % 3]).is_some() {
                return None;
            }
        }
    }
    let mut ring: Vec<_> =
        std::iter::successors(first, |at| next.remove(at)).map(|at| mesh.positions[at as usize].xy()).collect();
    ring.pop();
    next.is_empty().then(|| RightPrism { ring: tidy(&ring), bounds })
}

/// Whether the second ring lies wholly beyond the first, in a direction and by more than a gap.
fn are_apart([first, second]: [&[Point2<f64>]; 2], direction: Vector2<f64>, gap: f64) -> bool {
    let reach =
        |ring: &[Point2<f64>], way: Vector2<f64>| ring.iter().map(|at| at.coords.dot(&way)).fold(f64::MIN, f64::max);
    direction.try_normalize(0.0).is_some_and(|way| reach(first, way) + gap < -reach(second, -way))
}

/// Whether a box lies wholly inside a ring, as seen along Z.
fn holds(ring: &[Point2<f64>], bounds: &Bounds) -> bool {
    let (low, high) = (bounds.low.xy(), bounds.high.xy());
    let corners = [low, high, Point2::new(low.x, high.y), Point2::new(high.x, low.y)];
    let mut is_inside = false;
    for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let sides = corners.map(|corner| (to - from).perp(&(corner - from)) > 0.0);
        if from.inf(to) <= high && low <= from.sup(to) && sides != [sides[0]; 4] {
            return false;
        }
        is_inside ^= (from.y > low.y) != (to.y > low.y) && sides[0] == (to.y > from.y);
    }
    is_inside
}

//! A binary tree of oriented bounding boxes. They lie close along flat and slender parts, so a search for the nearest
//! points opens far fewer of them than of boxes that follow the axes.

use super::convex::{AffineMap, Convex};
use crate::geometry::{Bounds, Vector};
use nalgebra::{Matrix3, SymmetricEigen};

const PIECES_A_LEAF: usize = 2;
/// Fewer pieces than this are not worth waking a thread for.
const PIECES_A_JOB: usize = 4096;
/// A box's axes, and how to split it, are judged from about this many of its pieces.
const SAMPLE: usize = 32;

#[derive(Clone, Copy, Default)]
pub struct Obb {
    /// One in each row.
    pub axes: Matrix3<f64>,
    pub centre: Vector,
    pub half: Vector,
}

impl Obb {
    /// Its axes are the principal ones of the pieces' corners.
    fn around(pieces: &[Convex]) -> Self {
        let origin = pieces[0].centre();
        let (mut count, mut sum, mut products) = (0.0, Vector::zeros(), Matrix3::zeros());
        for piece in pieces.iter().step_by(pieces.len().div_ceil(SAMPLE)) {
            piece.for_each_corner(|corner| {
                let offset = corner - origin;
                (count, sum, products) = (count + 1.0, sum + offset, products + offset * offset.transpose());
            });
        }
        let eigen = SymmetricEigen::try_new(products - sum * sum.transpose() / count, f64::EPSILON, 64);
        let axes = eigen.map(|eigen| eigen.eigenvectors.transpose());
        let axes = axes.filter(|axes| axes.is_orthogonal(1e-13)).unwrap_or_else(Matrix3::identity);
        let bounds = pieces.iter().fold(Bounds::EMPTY, |all, piece| all.union(bounds_along(piece, &axes)));
        Self { axes, centre: axes.tr_mul(&bounds.centre().coords), half: bounds.extent() / 2.0 }
    }

    /// No more than the distance to another box, placed by a rigid map.
    #[inline]
    pub fn gap_at(&self, other: &Self, map: &AffineMap) -> f64 {
        let (centre, turn) =
            (self.axes * (map.apply(&other.centre) - self.centre), self.axes * map.linear * other.axes.transpose());
        let (here, there, spread) = (centre.abs(), turn.tr_mul(&centre).abs(), turn.abs());
        // From each to a box round the other in its own axes, and along the line between their centres.
        let one = (here - self.half - spread * other.half).sup(&Vector::zeros());
        let another = (there - other.half - spread.tr_mul(&self.half)).sup(&Vector::zeros());
        let along = (centre.norm_squared() - here.dot(&self.half) - there.dot(&other.half)) / centre.norm();
        one.norm_squared().max(another.norm_squared()).sqrt().max(along)
    }

    /// No more than the distance to the hull of another box's images under some maps.
    #[inline]
    pub fn gap_to(&self, other: &Self, maps: &[AffineMap]) -> f64 {
        let offset = |map: &AffineMap| self.axes * (map.apply(&other.centre) - self.centre);
        let between = offset(&maps[maps.len() / 2]).try_normalize(0.0).unwrap_or_default();
        let (mut low, mut high) = (Vector::repeat(f64::INFINITY), Vector::repeat(f64::NEG_INFINITY));
        let mut along = f64::INFINITY;
        for map in maps {
            let (centre, turn) = (offset(map), self.axes * map.linear * other.axes.transpose());
            let half = turn.abs() * other.half;
            (low, high) = (low.inf(&(centre - half)), high.sup(&(centre + half)));
            along = along.min(between.dot(&centre) - turn.tr_mul(&between).abs().dot(&other.half));
        }
        let apart = (low.sup(&-high) - self.half).sup(&Vector::zeros());
        apart.norm().max(along - between.abs().dot(&self.half))
    }

    /// Whether a ray from a point meets it.
    pub fn meets_ray(&self, start: &Vector, way: &Vector) -> bool {
        let (start, way) = (self.axes * (start - self.centre), self.axes * way);
        let half = self.half.add_scalar(1e-9 * self.half.max());
        let [one, other] = [-half, half].map(|side| (side - start).component_div(&way));
        one.inf(&other).max().max(0.0) <= one.sup(&other).min()
    }
}

pub struct ObbTree {
    pieces: Vec<Convex>,
    /// Each comes before its first child's subtree, which comes before its second's.
    boxes: Vec<Obb>,
}

/// A box of the tree, and all that is below it.
#[derive(Clone, Copy)]
pub struct Subtree<'a> {
    pub pieces: &'a [Convex],
    boxes: &'a [Obb],
}

impl ObbTree {
    /// There must be at least one piece.
    pub fn new(mut pieces: Vec<Convex>) -> Self {
        let mut boxes = vec![Obb::default(); 2 * pieces.len().div_ceil(PIECES_A_LEAF) - 1];
        build(&mut pieces, &mut boxes);
        Self { pieces, boxes }
    }

    pub fn root(&self) -> Subtree<'_> {
        Subtree { pieces: &self.pieces, boxes: &self.boxes }
    }
}

/// How many of a node's pieces, and of the boxes below it, go to its first child.
fn first_share(pieces: usize) -> Option<(usize, usize)> {
    let leaves = pieces.div_ceil(PIECES_A_LEAF) / 2;
    (leaves > 0).then(|| (leaves * PIECES_A_LEAF, 2 * leaves - 1))
}

fn build(pieces: &mut [Convex], boxes: &mut [Obb]) {
    boxes[0] = Obb::around(pieces);
    let Some((middle, below)) = first_share(pieces.len()) else { return };
    let axes = boxes[0].axes;
    let way = best_split(pieces, middle, &axes);
    pieces.select_nth_unstable_by(middle, |a, b| sort_key(a, way, &axes).total_cmp(&sort_key(b, way, &axes)));
    let ((first, second), (first_boxes, second_boxes)) = (pieces.split_at_mut(middle), boxes[1..].split_at_mut(below));
    if middle > PIECES_A_JOB {
        rayon::join(|| build(first, first_boxes), || build(second, second_boxes));
    } else {
        build(first, first_boxes);
        build(second, second_boxes);
    }
}

/// Pieces are split by their place along one of a box's axes or, as a fourth `way`, by size. That parts the long slivers
/// of a drawing from the fine facets among them.
#[inline]
fn sort_key(piece: &Convex, way: usize, axes: &Matrix3<f64>) -> f64 {
    let (centre, mut reach) = (piece.centre(), 0.0_f64);
    if way < 3 {
        return axes.row(way).tr_dot(&centre);
    }
    piece.for_each_corner(|corner| reach = reach.max((corner - centre).norm_squared()));
    reach
}

/// The way that gives the children the least surface area, judged from a sample.
fn best_split(pieces: &[Convex], middle: usize, axes: &Matrix3<f64>) -> usize {
    let entry = |piece| ([0, 1, 2, 3].map(|way| sort_key(piece, way, axes)), bounds_along(piece, axes));
    let mut sample: Vec<_> = pieces.iter().step_by(pieces.len().div_ceil(SAMPLE)).map(entry).collect();
    let middle = sample.len() * middle / pieces.len();
    let area = |some: &[(_, Bounds)]| {
        let sides = some.iter().fold(Bounds::EMPTY, |all, (_, own)| all.union(*own)).extent();
        sides.dot(&sides.yzx())
    };
    let areas = [0, 1, 2, 3].map(|way| {
        sample.select_nth_unstable_by(middle, |a, b| a.0[way].total_cmp(&b.0[way]));
        area(&sample[..middle]) + area(&sample[middle..])
    });
    nalgebra::Vector4::from(areas).imin()
}

#[inline]
fn bounds_along(piece: &Convex, axes: &Matrix3<f64>) -> Bounds {
    let mut bounds = Bounds::EMPTY;
    piece.for_each_corner(|corner| {
        let along = (axes * corner).into();
        bounds = bounds.union(Bounds { low: along, high: along });
    });
    bounds
}

impl<'a> Subtree<'a> {
    #[inline]
    pub fn obb(self) -> &'a Obb {
        &self.boxes[0]
    }

    #[inline]
    pub fn children(self) -> Option<[Self; 2]> {
        let (middle, below) = first_share(self.pieces.len())?;
        let (pieces, boxes) = (self.pieces.split_at(middle), self.boxes[1..].split_at(below));
        Some([Self { pieces: pieces.0, boxes: boxes.0 }, Self { pieces: pieces.1, boxes: boxes.1 }])
    }
}

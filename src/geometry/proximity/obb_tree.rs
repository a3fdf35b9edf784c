//! A binary tree of oriented bounding boxes. They lie close along flat and slender parts, so a search for the nearest
//! points opens far fewer of them than of boxes that follow the axes.

use super::convex::{AffineMap, Convex};
use crate::geometry::Vector;
use nalgebra::{Matrix3, SymmetricEigen};

const PIECES_A_LEAF: usize = 4;
/// Fewer pieces than this are not worth waking a thread for.
const PIECES_A_JOB: usize = 4096;
/// A box's axes are judged from about this many of its pieces.
const SAMPLE: usize = 64;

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
        let (mut low, mut high) = (Vector::repeat(f64::INFINITY), Vector::repeat(f64::NEG_INFINITY));
        for piece in pieces {
            piece.for_each_corner(|corner| {
                let along = axes * (corner - origin);
                (low, high) = (low.inf(&along), high.sup(&along));
            });
        }
        Self { axes, centre: origin + axes.tr_mul(&(low + high)) / 2.0, half: (high - low) / 2.0 }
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
    let axis = widest_axis(pieces, &boxes[0].axes);
    pieces.select_nth_unstable_by(middle, |a, b| a.centre().dot(&axis).total_cmp(&b.centre().dot(&axis)));
    let ((first, second), (first_boxes, second_boxes)) = (pieces.split_at_mut(middle), boxes[1..].split_at_mut(below));
    if middle > PIECES_A_JOB {
        rayon::join(|| build(first, first_boxes), || build(second, second_boxes));
    } else {
        build(first, first_boxes);
        build(second, second_boxes);
    }
}

/// The axis along which the pieces' centres spread most. Slivers that lie side by side spread across their length.
fn widest_axis(pieces: &[Convex], axes: &Matrix3<f64>) -> Vector {
    let sample = pieces.iter().step_by(pieces.len().div_ceil(SAMPLE));
    let spread = crate::geometry::Bounds::of(sample.map(|piece| (axes * piece.centre()).into())).extent();
    axes.row(spread.imax()).transpose()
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

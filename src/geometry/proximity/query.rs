//! Searches of two solids' trees together. Each frame is the second solid's, in the first one's.

use super::convex::{AffineMap, Convex};
use super::gjk::{Nearest, gjk};
use super::obb_tree::{Obb, Subtree};
use super::passage::{Passage, SAMPLES};
use super::solid::Solid;
use crate::geometry::Frame;
use std::ops::ControlFlow::{self, Break, Continue};

/// Pairs that tie with the best, as on parallel faces, are passed over: each must be nearer by this fraction.
const TIE: f64 = 1e-10;

/// The nearest points, in the first solid's frame, unless they are more than `far` apart. Any two that are within `near`
/// will do.
pub fn nearest(solids @ [first, second]: [&Solid; 2], frame: &Frame, near: f64, far: f64) -> Option<Nearest> {
    let (pose, mut best) = (Pose::new(frame), None);
    let mut offer = |a: &Convex, b: &Convex, limit: f64| {
        let Some(found) = pieces(a, b, &[pose.forth], near, limit) else { return Continue(limit) };
        best = Some(found);
        if found.distance <= near { Break(()) } else { Continue(found.distance * (1.0 - TIE)) }
    };
    let bound = |a: &Obb, b: &Obb, limit: f64| pose.boxes(a, b, limit);
    let [a, b] = solids.map(|solid| solid.tree.root());
    if bound(a.obb(), b.obb(), far) > far || descend([a, b], far, &bound, &mut offer).is_break() {
        return best;
    }
    let inside = first.enclosed(second, &pose.forth);
    let inside = inside.or_else(|| second.enclosed(first, &pose.back).map(|point| pose.forth.apply(&point)));
    inside.map(|point| Nearest { distance: 0.0, points: [point.into(); 2] }).or(best)
}

/// Whether they are no more than `margin` apart.
pub fn is_within(solids: [&Solid; 2], frame: &Frame, margin: f64) -> bool {
    nearest(solids, frame, margin, margin).is_some()
}

/// Whether their pieces are sure to stay more than `margin` apart during a step. One may be inside the other's mesh.
///
/// The hull of a face that turns is much thicker than its path, so each solid is also seen from the other.
pub fn stays_beyond(solids: [&Solid; 2], frames: &[Frame; SAMPLES], margin: f64) -> bool {
    let (forth, back) = (Passage::new(frames), Passage::new(&frames.map(|frame| frame.inverse())));
    let error = |passage: &Passage, moved: &Obb| passage.error(&moved.centre, moved.half.norm());
    let roots @ [a, b] = solids.map(|solid| solid.tree.root());
    let (forth_error, back_error) = (error(&forth, b.obb()), error(&back, a.obb()));
    let bound = |a: &Obb, b: &Obb, limit: f64| {
        let gap = a.gap_to(b, &forth.controls) - forth_error;
        if gap > limit { gap } else { gap.max(b.gap_to(a, &back.controls) - back_error) }
    };
    let comes_near = |a, b, passage: &Passage, reach: f64| pieces(a, b, &passage.controls, reach, reach).is_some();
    let is_near = |a, b| comes_near(a, b, &forth, margin + forth_error) && comes_near(b, a, &back, margin + back_error);
    !any(roots, margin, bound, is_near)
}

/// Whether the same two pieces are within `margin` at every sample of a step. Being convex, they cannot part and meet
/// again along a straight path.
pub fn stays_within(solids: [&Solid; 2], frames: &[Frame; SAMPLES], margin: f64) -> bool {
    let poses = frames.each_ref().map(Pose::new);
    let bound = |a: &Obb, b: &Obb, limit: f64| poses[0].boxes(a, b, limit).max(poses[SAMPLES - 1].boxes(a, b, limit));
    let is_near = |a, b| poses.iter().all(|pose| pieces(a, b, &[pose.forth], margin, margin).is_some());
    any(solids.map(|solid| solid.tree.root()), margin, bound, is_near)
}

/// From the second solid's frame to the first's, and the other way.
struct Pose {
    forth: AffineMap,
    back: AffineMap,
}

impl Pose {
    fn new(frame: &Frame) -> Self {
        Self { forth: frame.into(), back: (&frame.inverse()).into() }
    }

    /// No more than the distance between two boxes. Past `limit`, it need not be close.
    #[inline]
    fn boxes(&self, a: &Obb, b: &Obb, limit: f64) -> f64 {
        let gap = a.gap_to(b, &[self.forth]);
        if gap > limit { gap } else { gap.max(b.gap_to(a, &[self.back])) }
    }
}

/// The distance from a piece to the hull of another's images under some maps.
#[inline]
fn pieces<const N: usize>(a: &Convex, b: &Convex, maps: &[AffineMap; N], near: f64, far: f64) -> Option<Nearest> {
    let support = |way: &crate::geometry::Vector| {
        let images = maps.iter().map(|map| map.apply(&b.support(&-map.linear.tr_mul(way))));
        let least = images.reduce(|one, other| if other.dot(way) < one.dot(way) { other } else { one });
        [a.support(way), least.unwrap_or_default()]
    };
    gjk(support, maps[N / 2].apply(&b.centre()) - a.centre(), near, far)
}

/// Whether any two pieces pass a test, of those whose boxes are within `margin`.
fn any<'a>(
    roots @ [a, b]: [Subtree<'a>; 2],
    margin: f64,
    bound: impl Fn(&Obb, &Obb, f64) -> f64,
    test: impl Fn(&'a Convex, &'a Convex) -> bool,
) -> bool {
    let mut visit = |a, b, limit| if test(a, b) { Break(()) } else { Continue(limit) };
    bound(a.obb(), b.obb(), margin) <= margin && descend(roots, margin, &bound, &mut visit).is_break()
}

/// Shows `visit` the pairs of pieces whose boxes are within a limit, which it may lower. Nearer boxes come first.
fn descend<'a>(
    [a, b]: [Subtree<'a>; 2],
    mut limit: f64,
    bound: &impl Fn(&Obb, &Obb, f64) -> f64,
    visit: &mut impl FnMut(&'a Convex, &'a Convex, f64) -> ControlFlow<(), f64>,
) -> ControlFlow<(), f64> {
    let pairs = match (a.children(), b.children()) {
        (Some(_), Some(halves)) if b.obb().half.max() > a.obb().half.max() => halves.map(|b| [a, b]),
        (Some(halves), _) => halves.map(|a| [a, b]),
        (None, Some(halves)) => halves.map(|b| [a, b]),
        (None, None) => {
            let mut all = a.pieces.iter().flat_map(|a| b.pieces.iter().map(move |b| (a, b)));
            return all.try_fold(limit, |limit, (a, b)| visit(a, b, limit));
        }
    };
    let gaps = pairs.map(|[a, b]| bound(a.obb(), b.obb(), limit));
    for child in if gaps[1] < gaps[0] { [1, 0] } else { [0, 1] } {
        if gaps[child] <= limit {
            limit = descend(pairs[child], limit, bound, visit)?;
        }
    }
    Continue(limit)
}

//! Searches of two solids' trees together. Each frame is the second solid's, in the first one's.

use super::convex::{AffineMap, Convex};
use super::gjk::{Nearest, gjk};
use super::obb_tree::{Obb, Subtree};
use super::passage::{Passage, SAMPLES};
use super::solid::Solid;
use crate::geometry::Frame;
use std::{cmp::Ordering, collections::BinaryHeap};

/// Pairs that tie with the best, as on parallel faces, are passed over: each must be nearer by this fraction.
const TIE: f64 = 1e-10;

/// The nearest points, in the first solid's frame, unless they are more than `far` apart. Any two that are within `near`
/// will do.
pub fn nearest(solids @ [first, second]: [&Solid; 2], frame: &Frame, near: f64, far: f64) -> Option<Nearest> {
    let (map, mut best, mut limit) = (AffineMap::from(frame), None, far);
    let roots @ [a, b] = solids.map(|solid| solid.tree.root());
    let gap = a.obb().gap_at(b.obb(), &map);
    if gap > far {
        return None;
    }
    // Each descent starts from the nearest boxes left, so few are opened that are farther apart than the answer.
    let (mut queue, mut next) = (BinaryHeap::new(), Some(Queued { gap, pair: roots }));
    while let Some(Queued { pair, .. }) = next.take().or_else(|| queue.pop()).filter(|own| own.gap <= limit) {
        if let Some(halves) = split(pair) {
            let [one, other] = halves.map(|pair @ [a, b]| Queued { gap: a.obb().gap_at(b.obb(), &map), pair });
            let [nearer, farther] = if one.gap <= other.gap { [one, other] } else { [other, one] };
            queue.extend(Some(farther).filter(|own| own.gap <= limit));
            next = Some(nearer).filter(|own| own.gap <= limit);
            continue;
        }
        for (a, b) in pair[0].pieces.iter().flat_map(|a| pair[1].pieces.iter().map(move |b| (a, b))) {
            let Some(found) = pieces(a, b, &[map], near, limit) else { continue };
            if found.distance <= near {
                return Some(found);
            }
            (best, limit) = (Some(found), found.distance * (1.0 - TIE));
        }
    }
    let inside = first.enclosed(second, &map);
    let inside = inside.or_else(|| second.enclosed(first, &(&frame.inverse()).into()).map(|point| map.apply(&point)));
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
    let may_be_near = |a: &Obb, b: &Obb| {
        a.gap_to(b, &forth.controls) <= margin + forth_error && b.gap_to(a, &back.controls) <= margin + back_error
    };
    let comes_near = |a, b, passage: &Passage, reach: f64| pieces(a, b, &passage.controls, reach, reach).is_some();
    let is_near = |a, b| comes_near(a, b, &forth, margin + forth_error) && comes_near(b, a, &back, margin + back_error);
    !any(roots, &may_be_near, &is_near)
}

/// Whether the same two pieces are within `margin` at every sample of a step. Being convex, they cannot part and meet
/// again along a straight path.
pub fn stays_within(solids: [&Solid; 2], frames: &[Frame; SAMPLES], margin: f64) -> bool {
    let maps = frames.each_ref().map(AffineMap::from);
    let may_be_near = |a: &Obb, b: &Obb| a.gap_at(b, &maps[0]).max(a.gap_at(b, &maps[SAMPLES - 1])) <= margin;
    let is_near = |a, b| maps.iter().all(|&map| pieces(a, b, &[map], margin, margin).is_some());
    any(solids.map(|solid| solid.tree.root()), &may_be_near, &is_near)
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

/// Whether any two pieces pass a test, of those whose boxes `may_pass`.
fn any<'a>(
    pair @ [a, b]: [Subtree<'a>; 2],
    may_pass: &impl Fn(&Obb, &Obb) -> bool,
    test: &impl Fn(&'a Convex, &'a Convex) -> bool,
) -> bool {
    may_pass(a.obb(), b.obb())
        && match split(pair) {
            Some(halves) => halves.into_iter().any(|half| any(half, may_pass, test)),
            None => a.pieces.iter().any(|a| b.pieces.iter().any(|b| test(a, b))),
        }
}

/// The pairs that opening the larger box gives, unless both are leaves.
#[inline]
fn split<'a>([a, b]: [Subtree<'a>; 2]) -> Option<[[Subtree<'a>; 2]; 2]> {
    match (a.children(), b.children()) {
        (Some(_), Some([one, other])) if b.obb().half.sum() > a.obb().half.sum() => Some([[a, one], [a, other]]),
        (Some([one, other]), _) => Some([[one, b], [other, b]]),
        (None, halves) => halves.map(|[one, other]| [[a, one], [a, other]]),
    }
}

/// Two boxes, of which the nearest come first from a heap.
struct Queued<'a> {
    gap: f64,
    pair: [Subtree<'a>; 2],
}

impl Ord for Queued<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.gap.total_cmp(&self.gap)
    }
}

impl PartialOrd for Queued<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Queued<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Queued<'_> {}

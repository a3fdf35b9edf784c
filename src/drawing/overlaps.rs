//! Takes out lines that lie on others. Seen along an axis, many edges fall on one line, and the dashes of two would
//! fill each other's gaps.

use super::interval::{Interval, subtract};
use crate::canvas::Pixel;
use nalgebra::Vector2;

/// Lines are one if their angles, in radians, and their distances from the picture's corner round to the same.
const ANGLE: f64 = 2e-4;
const DISTANCE: f64 = 0.037;
/// In pixels. An overlap or a remainder that is shorter than this is only rounding.
const SLIGHT: f64 = 2e-3;

/// A straight piece of a line in the picture.
#[derive(Clone, Copy)]
pub struct LinePiece {
    pub ends: [Pixel; 2],
    pub object: Option<usize>,
    pub is_hidden: bool,
}

pub fn without_overlaps(pieces: &[LinePiece]) -> Vec<LinePiece> {
    let placed = |&piece: &LinePiece| {
        let [from, to] = piece.ends;
        // Directions wrap round at a slope that no drawing favours.
        let ends = if (to - from).dot(&Vector2::new(1.0, 0.377)) < 0.0 { [to, from] } else { [from, to] };
        let way = (ends[1] - ends[0]).try_normalize(SLIGHT)?;
        let line = [way.y.atan2(way.x) / ANGLE, way.perp(&from.coords) / DISTANCE].map(|steps| steps.round() as i64);
        Some((line, ends.map(|end| way.dot(&end.coords)), LinePiece { ends, ..piece }))
    };
    let mut all: Vec<_> = pieces.iter().filter_map(placed).collect();
    all.sort_by(|a, b| (a.0, a.2.is_hidden).cmp(&(b.0, b.2.is_hidden)).then(a.1[0].total_cmp(&b.1[0])));
    let (mut kept, mut solid, mut left) = (Vec::new(), Vec::<Interval>::new(), Vec::new());
    for line in all.chunk_by(|one, next| one.0 == next.0) {
        solid.clear();
        for alike in line.chunk_by(|one, next| one.2.is_hidden == next.2.is_hidden) {
            let mut reach = f64::NEG_INFINITY;
            for &(_, [from, to], piece) in alike {
                left.clear();
                left.push([if from < reach - SLIGHT { reach } else { from }, to]);
                reach = reach.max(to);
                if piece.is_hidden {
                    let under = solid[solid.partition_point(|own| own[1] <= from)..].iter();
                    under.take_while(|own| own[0] < to).for_each(|&own| subtract(&mut left, own));
                }
                left.retain(|[from, to]| to - from > SLIGHT);
                solid.extend(left.iter().filter(|_| !piece.is_hidden));
                let point = |at: f64| piece.ends[0].lerp(&piece.ends[1], (at - from) / (to - from));
                kept.extend(left.iter().map(|part| LinePiece { ends: part.map(point), ..piece }));
            }
        }
    }
    kept
}

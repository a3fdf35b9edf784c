//! Lines through points in a plane. One that is closed ends on its first point.

use super::pair_straightest;
use nalgebra::Point2;

pub type Polyline = Vec<Point2<f64>>;

pub fn length(line: &[Point2<f64>]) -> f64 {
    line.windows(2).map(|ends| (ends[1] - ends[0]).norm()).sum()
}

/// Joins segments whose ends round to the same multiple of `grid`. Where several meet, the straightest go on.
pub fn joined(segments: &[[Point2<f64>; 2]], grid: f64) -> Vec<Polyline> {
    // Ends are numbered so that `end ^ 1` is the other end of the same segment.
    let ends = segments.as_flattened();
    let place = |end: usize| ([ends[end].x, ends[end].y].map(|along| (along / grid).round() as i64), end);
    let mut places: Vec<_> = (0..ends.len()).map(place).collect();
    places.sort_unstable();
    let (mut partners, mut directions) = (vec![0; ends.len()], Vec::new());
    for met in places.chunk_by(|one, next| one.0 == next.0) {
        directions.clear();
        directions.extend(met.iter().map(|&(_, end)| (ends[end ^ 1] - ends[end]).normalize().push(0.0)));
        pair_straightest(&directions, |one, other| {
            (partners[met[one].1], partners[met[other].1]) = (met[other].1, met[one].1);
        });
    }
    let (mut lines, mut is_used) = (Vec::new(), vec![false; segments.len()]);
    // What is left after the lines with loose ends is closed.
    for first in (0..ends.len()).filter(|&end| partners[end] == end).chain(0..ends.len()) {
        let (mut line, mut end) = (Vec::new(), first);
        while !std::mem::replace(&mut is_used[end / 2], true) {
            line.extend(line.is_empty().then_some(ends[first]));
            line.push(if partners[end ^ 1] == first { ends[first] } else { ends[end ^ 1] });
            end = partners[end ^ 1];
        }
        lines.extend((!line.is_empty()).then_some(line));
    }
    lines
}

/// Leaves out points, and strays by no more than `tolerance`: the Ramer–Douglas–Peucker algorithm.
pub fn simplified(line: &[Point2<f64>], tolerance: f64) -> Polyline {
    // Peeling off one point at a time would be quadratic, so a long stretch is split near its middle.
    const LONG: usize = 512;
    let (mut kept, mut from, mut ahead) = (vec![line[0]], 0, vec![line.len() - 1]);
    while let Some(&to) = ahead.last() {
        let along = line[to] - line[from];
        let stray = |at: usize| {
            let offset = line[at] - line[from];
            let fraction = offset.dot(&along) / along.norm_squared().max(f64::MIN_POSITIVE);
            ((offset - along * fraction.clamp(0.0, 1.0)).norm_squared(), at)
        };
        let farthest = |margin: usize| (from + margin..=to - margin).map(stray).max_by(|a, b| a.0.total_cmp(&b.0));
        let strays = |&(square, _): &(f64, usize)| square > tolerance * tolerance;
        let middle = if to - from > LONG { farthest((to - from) / 8).filter(strays) } else { None };
        match middle.or_else(|| (to - from > 1).then(|| farthest(1)).flatten().filter(strays)) {
            Some((_, at)) => ahead.push(at),
            None => {
                kept.push(line[to]);
                from = to;
                ahead.pop();
            }
        }
    }
    kept
}

/// The dashes of a line that is drawn for the first of these lengths, left out for the second, and so on.
pub fn dashes(line: &[Point2<f64>], pattern: [f64; 2]) -> Vec<Polyline> {
    let (mut dashes, mut phase, mut left) = (vec![vec![line[0]]], 0, pattern[0]);
    for ends in line.windows(2) {
        let length = (ends[1] - ends[0]).norm();
        while left < length {
            let point = ends[0].lerp(&ends[1], left / length);
            match dashes.last_mut().filter(|_| phase == 0) {
                Some(dash) => dash.push(point),
                None => dashes.push(vec![point]),
            }
            phase ^= 1;
            left += pattern[phase];
        }
        left -= length;
        dashes.last_mut().filter(|_| phase == 0).into_iter().for_each(|dash| dash.push(ends[1]));
    }
    dashes
}

//! Stretches of a line, by where they begin and end along it.

use crate::geometry::Point;

pub type Interval = [f64; 2];

pub const WHOLE: Interval = [0.0, 1.0];

/// The part where a linear function, which has these values at 0 and at 1, is not negative.
pub fn narrowed([from, to]: Interval, [first, last]: [f64; 2]) -> Option<Interval> {
    let root = first / (first - last);
    let part = match (first >= 0.0, last >= 0.0) {
        (true, true) => [from, to],
        (true, false) => [from, to.min(root)],
        (false, true) => [from.max(root), to],
        (false, false) => return None,
    };
    (part[0] < part[1]).then_some(part)
}

/// Takes an interval out of some that are apart and in order.
pub fn subtract(all: &mut Vec<Interval>, [from, to]: Interval) {
    let (first, end) = (all.partition_point(|own| own[1] <= from), all.partition_point(|own| own[0] < to));
    if first < end {
        let left = [[all[first][0], from], [to, all[end - 1][1]]];
        all.splice(first..end, left.into_iter().filter(|own| own[0] < own[1]));
    }
}

/// The ends of that stretch of a segment. At 0 and 1 they are exactly its own.
pub fn ends_of([from, to]: [Point; 2], interval: Interval) -> [Point; 2] {
    interval.map(|at| if at == 1.0 { to } else { from + (to - from) * at })
}

//! Continuous collision detection: each step is halved until every pair is proved clear, or clashing, all through it.

use super::Pair;
use super::course::{Course, CourseStep, Waypoint};
use super::pairs::Pairs;
use crate::diagnostic::Checked;
use std::collections::BTreeMap;

/// As fractions of the course: how short a step may be while a thin part might still pass through another in it, and
/// while a clash begins, ends or might pause in it.
const SHORTEST_CLEAR: f64 = 1e-11;
const SHORTEST: f64 = 1e-7;
/// How far from where cores meet the first touch is looked for, and how closely it is found.
const TOUCH_REACH: f64 = 4e-3;
const TOUCH_PRECISION: f64 = 1e-10;

/// Each meeting, with where it begins and ends, in the order that they begin.
pub fn all(pairs: &Pairs, course: &Course) -> Checked<Vec<(Pair, [f64; 2])>> {
    let first = course.first()?;
    let near = pairs.near(&pairs.in_pose(&first.frames), pairs.clearance);
    let open = near.into_iter().filter(|&pair| pairs.clash(pair, first.state(), &first.frames));
    let mut search = Search { pairs, course, open: open.map(|pair| (pair, first.at)).collect(), ended: Vec::new() };
    course.for_each_step(|step| {
        let near = pairs.near(&pairs.over_step(step), pairs.clearance);
        search.within(step, search.judged(near.into_iter(), step.last()))
    })?;
    let (Search { open, mut ended, .. }, [start, end]) = (search, course.ends);
    ended.extend(open.into_iter().map(|(pair, from)| (pair, [from, end])));
    // Meetings that begin together are in the file's order.
    let moment = |at: f64| ((at - start).abs() / course.fraction(SHORTEST)).round() as u64;
    ended.sort_by_key(|&(pair, [from, _])| (moment(from), pair));
    Ok(ended)
}

struct Search<'a> {
    pairs: &'a Pairs,
    course: &'a Course<'a>,
    /// The pairs that clash where the search has got to, and since when.
    open: BTreeMap<Pair, f64>,
    ended: Vec<(Pair, [f64; 2])>,
}

impl Search<'_> {
    /// Each pair, and whether it clashes.
    fn judged(&self, some: impl Iterator<Item = Pair>, at: &Waypoint) -> Vec<(Pair, bool)> {
        some.map(|pair| (pair, self.pairs.clash(pair, at.state(), &at.frames))).collect()
    }

    /// `some` are judged at the step's end.
    fn within(&mut self, step: &CourseStep, some: Vec<(Pair, bool)>) -> Checked<()> {
        let mut unsure = Vec::new();
        for (pair, after) in some {
            let before = self.open.contains_key(&pair);
            if step.length() > self.course.fraction(if before || after { SHORTEST } else { SHORTEST_CLEAR }) {
                unsure.extend((before != after || !self.pairs.is_steady(pair, step, after)).then_some((pair, after)));
            } else if after && !before {
                self.open.insert(pair, self.first_touch(pair, step.last(), self.course.ends[0])?);
            } else if !after && let Some(from) = self.open.remove(&pair) {
                self.ended.push((pair, [from, self.first_touch(pair, step.first(), self.course.ends[1])?]));
            }
        }
        if unsure.is_empty() {
            return Ok(());
        }
        let [first, second] = self.course.halves(step)?;
        self.within(&first, self.judged(unsure.iter().map(|&(pair, _)| pair), step.middle()))?;
        self.within(&second, unsure)
    }

    /// Where a pair that only just clashes comes apart, toward one end of the course. Parts that go on sliding along one
    /// another never do, and then the clash's own end is given.
    fn first_touch(&self, pair: Pair, clashing: &Waypoint, end: f64) -> Checked<f64> {
        let course = self.course;
        let touch = |at| course.sample(clashing, at).map(|there| self.pairs.touch(pair, there.state(), &there.frames));
        let (mut inside, mut reach) = (clashing.at, course.fraction(SHORTEST));
        let mut outside = loop {
            let at = course.clamp(clashing.at + reach.copysign(end - clashing.at));
            if !touch(at)? {
                break at;
            } else if at == end {
                return Ok(end);
            } else if reach >= course.fraction(TOUCH_REACH) {
                return Ok(clashing.at);
            }
            (inside, reach) = (at, reach * 4.0);
        };
        while (outside - inside).abs() > course.fraction(TOUCH_PRECISION) {
            let middle = f64::midpoint(inside, outside);
            *if touch(middle)? { &mut inside } else { &mut outside } = middle;
        }
        Ok(f64::midpoint(inside, outside))
    }
}

//! Finds where a follower first leaves its limits along a move. Samples could step over a steep coupling, so a stretch
//! is passed only once interval arithmetic shows it to be clear.

use crate::expression::{Enclosure, Formula};
use crate::model::Range;

/// A value that is worked out from others, all by their indices in one list.
#[derive(Clone)]
pub struct Follower {
    pub index: usize,
    pub formula: Formula,
    pub limits: Range,
}

/// Followers, leaders first.
#[derive(Clone, Default)]
pub struct Followers {
    list: Vec<Follower>,
    /// If so, none can leave its limits and come back within one move.
    are_affine: bool,
}

impl FromIterator<Follower> for Followers {
    fn from_iter<I: IntoIterator<Item = Follower>>(followers: I) -> Self {
        let list = Vec::from_iter(followers);
        Self { are_affine: list.iter().all(|follower| follower.formula.affine().is_some()), list }
    }
}

impl Followers {
    pub fn list(&self) -> &[Follower] {
        &self.list
    }

    pub fn without_limits(&self) -> Self {
        self.list.iter().map(|follower| Follower { limits: Range::ALL, ..follower.clone() }).collect()
    }

    pub fn are_affine(&self) -> bool {
        self.are_affine
    }

    /// Works them all out. Returns the first that is outside its limits.
    pub fn follow(&self, values: &mut [f64]) -> Option<usize> {
        let mut outside = None;
        for Follower { index, formula, limits } in &self.list {
            values[*index] = formula.evaluate(values);
            outside = outside.or((!limits.holds(values[*index])).then_some(*index));
        }
        outside
    }

    /// As the leaders go straight from one set of values to another: the fraction of the way at which a follower
    /// reaches its limit, and that follower.
    pub fn first_limit(&self, from: &[f64], to: &[f64]) -> Option<(f64, usize)> {
        const SHORTEST: f64 = 1e-15;
        // A formula such as `sin(a)^2 + cos(a)^2` on its limit can never be shown to be clear.
        const SHORTEST_WHEN_SPENT: f64 = 1.0 / 512.0;
        if self.list.is_empty() {
            return None;
        }
        let terms: usize = self.list.iter().map(|follower| follower.formula.term_count()).sum();
        let mut budget = (4_000_000 / (from.len() + terms)).clamp(400, 100_000);
        let at = |fraction: f64| Vec::from_iter(from.iter().zip(to).map(|(&from, &to)| lerp(from, to, fraction)));
        let (mut clear, mut step) = (0.0_f64, 1.0);
        while clear < 1.0 {
            let end = (clear + step).min(1.0);
            let mut values = at(end);
            let shortest = if budget > 0 { SHORTEST } else { SHORTEST_WHEN_SPENT };
            match self.follow(&mut values) {
                Some(index) if step <= SHORTEST => return Some((clear, index)),
                None if self.are_affine || step <= shortest || self.stay_within(&at(clear), &values) => {
                    (clear, step) = (end, step * 2.0);
                }
                _ => step /= 2.0,
            }
            budget = budget.saturating_sub(1);
        }
        None
    }

    /// Whether all are sure to stay within their limits from one set of values to another.
    fn stay_within(&self, from: &[f64], to: &[f64]) -> bool {
        let mut values: Vec<_> = from.iter().zip(to).map(|(&from, &to)| Enclosure::moving(from, to)).collect();
        self.list.iter().all(|Follower { index, formula, limits }| {
            values[*index] = formula.enclose(&values);
            // Without some slack, a follower that just touches its limit would take endless steps.
            let (slack, [low, high]) = (1e-7 * (limits.high - limits.low), values[*index].bounds());
            (high - low).is_finite() && low >= limits.low - slack && high <= limits.high + slack
        })
    }
}

/// Linear interpolation that gives exactly `to` at a fraction of 1.
pub fn lerp(from: f64, to: f64, fraction: f64) -> f64 {
    if fraction == 1.0 { to } else { from + (to - from) * fraction }
}

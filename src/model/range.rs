use crate::diagnostic::number_between;

/// A range of values, from `low` to `high`. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The least value.
    pub low: f64,
    /// The greatest value.
    pub high: f64,
}

impl Range {
    /// No limits.
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// Whether both ends are finite.
    pub fn is_bounded(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// Whether it holds a value, allowing for rounding. It holds nothing that is not finite.
    pub fn holds(self, value: f64) -> bool {
        let slack = 1e-11 * value.abs().max(1.0);
        value.is_finite() && self.low - slack <= value && value <= self.high + slack
    }

    /// The nearest value within it.
    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    /// Its image under a monotonic function.
    pub(crate) fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (function(self.low), function(self.high));
        Self { low: a.min(b), high: a.max(b) }
    }
}

/// Both ends are rounded inward, so that either can be typed back.
impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let ends = [self.low, self.high];
        write!(f, "{} to {}", number_between(self.low, ends), number_between(self.high, ends))
    }
}

//! Interval arithmetic: bounds on all the values that a formula takes while its variables move in a straight line.

use super::Function::{self, *};

/// The values `slope × t + low..=high`, for `t` from -1 to 1 along the move. Keeping the slope apart lets `a - b`
/// cancel where both move alike. The bounds are not numbers where the formula may have no value.
#[derive(Clone, Copy, Debug)]
pub struct Enclosure {
    slope: f64,
    low: f64,
    high: f64,
}

impl Enclosure {
    const UNKNOWN: Self = Self { slope: 0.0, low: f64::NAN, high: f64::NAN };

    /// A value that moves evenly from one number to another.
    pub fn moving(from: f64, to: f64) -> Self {
        let middle = f64::midpoint(from, to);
        Self { slope: (to - from) / 2.0, low: middle, high: middle }
    }

    /// The least and the greatest value.
    pub fn bounds(self) -> [f64; 2] {
        [self.low - self.slope.abs(), self.high + self.slope.abs()]
    }

    fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let widen = |[low, high]: [f64; 2], value: f64| value.is_finite().then(|| [low.min(value), high.max(value)]);
        let bounds = values.into_iter().try_fold([f64::INFINITY, f64::NEG_INFINITY], widen);
        bounds.map_or(Self::UNKNOWN, |[low, high]| Self { slope: 0.0, low, high })
    }

    fn times(self, factor: f64) -> Self {
        Self { slope: self.slope * factor, ..Self::around([self.low * factor, self.high * factor]) }
    }

    fn plus(self, other: Self) -> Self {
        Self { slope: self.slope + other.slope, low: self.low + other.low, high: self.high + other.high }
    }

    /// Whether a test holds all the way, or fails all the way.
    pub(super) fn truth(&self) -> Option<bool> {
        let [low, high] = self.bounds();
        if low > 0.0 || high < 0.0 { Some(true) } else { (low == 0.0 && high == 0.0).then_some(false) }
    }

    pub(super) fn apply(function: Function, [a, b, c]: [Self; 3]) -> Self {
        match (function, a.truth()) {
            (If, Some(true)) => b,
            (If, Some(false)) => c,
            (If, None) if a.low.is_nan() => Self::UNKNOWN,
            (If, None) => Self::around(b.bounds().into_iter().chain(c.bounds())),
            (Clamp, _) if c.plus(b.times(-1.0)).bounds()[0] < 0.0 => Self::UNKNOWN,
            (Clamp, _) => Self::of_two(Min, Self::of_two(Max, a, b), c),
            _ => Self::of_two(function, a, b),
        }
    }

    /// A function of one argument takes it as both.
    fn of_two(function: Function, a: Self, b: Self) -> Self {
        let ([a_low, a_high], [b_low, b_high]) = (a.bounds(), b.bounds());
        let corners = [a_low, a_high].map(|a| [b_low, b_high].map(|b| function.value([a, b, 0.0])));
        // Enough for a function that only rises or falls in each argument, apart from these extremes.
        let with = |extremes: &[Option<f64>]| {
            Self::around(corners.into_iter().flatten().chain(extremes.iter().flatten().copied()))
        };
        let (a_has_zero, b_has_zero) = (a_low <= 0.0 && a_high >= 0.0, b_low <= 0.0 && b_high >= 0.0);
        let passes = |angle: f64, period: f64| ((a_high - angle) / period).floor() * period + angle >= a_low;
        let wave =
            |crest: f64| with(&[passes(crest, 360.0).then_some(1.0), passes(crest + 180.0, 360.0).then_some(-1.0)]);
        let excess = || a.plus(b.times(-1.0)).bounds();
        match function {
            _ if (a_low + a_high + b_low + b_high).is_nan() => Self::UNKNOWN,
            _ if a_low == a_high && b_low == b_high => with(&[]),
            Negate => a.times(-1.0),
            Add => a.plus(b),
            Subtract => a.plus(b.times(-1.0)),
            Multiply if a_low == a_high => b.times(a_low),
            Multiply if b_low == b_high => a.times(b_low),
            Divide if b_has_zero => Self::UNKNOWN,
            Divide if b_low == b_high => a.times(b_low.recip()),
            Power if a_low < 0.0 && b_low < b_high => Self::UNKNOWN,
            Power => with(&[a_has_zero.then(|| 0_f64.powf(b_low))]),
            Sin => wave(90.0),
            Cos => wave(0.0),
            Tan if passes(90.0, 180.0) => Self::UNKNOWN,
            Atan2 if a_has_zero && b_low <= 0.0 => Self::around([-180.0, 180.0]),
            Abs if a_has_zero => with(&[Some(0.0)]),
            Abs => a.times(a_low.signum()),
            Min if excess()[1] <= 0.0 => a,
            Max if excess()[0] >= 0.0 => a,
            Min if excess()[0] >= 0.0 => b,
            Max if excess()[1] <= 0.0 => b,
            Less | AtMost | Greater | AtLeast => Self::around(excess().map(|by| function.value([by, 0.0, 0.0]))),
            Hypot => {
                let least = |low: f64, high: f64| low.max(0.0).min(high);
                with(&[Some(least(a_low, a_high).hypot(least(b_low, b_high)))])
            }
            Mod if b_has_zero => Self::UNKNOWN,
            Mod => match Self::of_two(Divide, a, b).bounds().map(f64::floor) {
                [fewest, most] if fewest == most => a.plus(b.times(-most)),
                _ => Self::around([0.0, b_low, b_high]),
            },
            Multiply | Divide | Tan | Asin | Acos | Atan | Atan2 | Sqrt | Floor | Min | Max => with(&[]),
            Round | Sign | Exp | Ln | Smoothstep => with(&[]),
            Clamp | If => unreachable!("these take three"),
        }
    }
}

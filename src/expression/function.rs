//! The operators and functions, with their slopes. Trigonometry is in degrees.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sqrt,
    Abs,
    Floor,
    Min,
    Max,
    Mod,
    Round,
    Sign,
    Exp,
    Ln,
    Hypot,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Clamp,
    If,
    /// `3t² - 2t³`, held at 0 below 0 and at 1 above 1.
    Smoothstep,
}

use Function::*;

impl Function {
    pub fn arity(self) -> usize {
        match self {
            Negate | Sin | Cos | Tan | Asin | Acos | Atan | Sqrt | Abs | Floor | Round | Sign | Exp | Ln
            | Smoothstep => 1,
            Add | Subtract | Multiply | Divide | Power | Atan2 | Min | Max | Mod | Hypot => 2,
            Less | AtMost | Greater | AtLeast => 2,
            Clamp | If => 3,
        }
    }

    /// Whether a slope of 0 means that it ignores the argument nearby, whose own slope then need not be finite.
    pub(super) fn selects(self) -> bool {
        matches!(self, Min | Max | Clamp | If | Floor | Round | Sign | Less | AtMost | Greater | AtLeast)
    }

    /// Arguments past its arity are ignored.
    pub fn value(self, [a, b, c]: [f64; 3]) -> f64 {
        match self {
            Negate => -a,
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            Power => a.powf(b),
            Sin => sin(a),
            Cos => sin(a + 90.0),
            Tan => sin(a) / sin(a + 90.0),
            Asin => a.asin().to_degrees(),
            Acos => a.acos().to_degrees(),
            Atan => a.atan().to_degrees(),
            Atan2 => a.atan2(b).to_degrees(),
            Sqrt => a.sqrt(),
            Abs => a.abs(),
            Floor => a.floor(),
            Round => a.round(),
            Exp => a.exp(),
            Ln => a.ln(),
            Mod => modulo(a, b),
            Smoothstep => {
                let t = a.clamp(0.0, 1.0);
                t * t * (3.0 - 2.0 * t)
            }
            If => truth(a).map_or(f64::NAN, |holds| if holds { b } else { c }),
            // The rest would hide a value that is not a number.
            _ if [a, b, c][..self.arity()].iter().any(|value| value.is_nan()) => f64::NAN,
            Min => a.min(b),
            Max => a.max(b),
            Hypot => a.hypot(b),
            Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Less => f64::from(a < b),
            AtMost => f64::from(a <= b),
            Greater => f64::from(a > b),
            AtLeast => f64::from(a >= b),
            Clamp if b > c => f64::NAN,
            Clamp => a.clamp(b, c),
        }
    }

    /// The partial derivative by each argument.
    pub fn slopes(self, [a, b, c]: [f64; 3]) -> [f64; 3] {
        let [by_a, by_b] = match self {
            Negate => [-1.0, 0.0],
            Add => [1.0, 1.0],
            Subtract => [1.0, -1.0],
            Multiply => [b, a],
            Divide => [1.0 / b, -a / (b * b)],
            Power => [b * a.powf(b - 1.0), a.powf(b) * a.ln()],
            Sin => [sin(a + 90.0).to_radians(), 0.0],
            Cos => [-sin(a).to_radians(), 0.0],
            Tan => [sin(a + 90.0).powi(-2).to_radians(), 0.0],
            Asin => [(1.0 - a * a).powf(-0.5).to_degrees(), 0.0],
            Acos => [-(1.0 - a * a).powf(-0.5).to_degrees(), 0.0],
            Atan => [(1.0 + a * a).recip().to_degrees(), 0.0],
            Atan2 => [b, -a].map(|along| (along / (a * a + b * b)).to_degrees()),
            Sqrt => [0.5 / a.sqrt(), 0.0],
            Abs => [a.signum(), 0.0],
            Floor | Round | Sign | Less | AtMost | Greater | AtLeast => [0.0, 0.0],
            Min => [f64::from(a <= b), f64::from(a > b)],
            Max => [f64::from(a >= b), f64::from(a < b)],
            Mod => [1.0, ((modulo(a, b) - a) / b).round()],
            Exp => [a.exp(), 0.0],
            Ln => [a.recip(), 0.0],
            // It has a corner there, as `abs` has at 0.
            Hypot if a == 0.0 && b == 0.0 => [0.0, 0.0],
            Hypot => [a, b].map(|side| side / a.hypot(b)),
            Smoothstep => [(6.0 * a * (1.0 - a)).max(0.0), 0.0],
            Clamp => return [(b..=c).contains(&a), a < b, a > c].map(f64::from),
            If => return [false, a != 0.0, a == 0.0].map(f64::from),
        };
        [by_a, by_b, 0.0]
    }
}

/// Whether a test holds, unless it is not a number.
pub(super) fn truth(test: f64) -> Option<bool> {
    (!test.is_nan()).then_some(test != 0.0)
}

/// The remainder with the divisor's sign.
fn modulo(a: f64, b: f64) -> f64 {
    let rest = a % b;
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest + 0.0 }
}

/// Exact wherever the sine is 0, ½ or 1, so that `cos(90)` is 0 and `floor(4 * sin(30))` is 2.
fn sin(degrees: f64) -> f64 {
    let degrees = degrees % 360.0;
    let sine = degrees.to_radians().sin();
    if degrees % 30.0 == 0.0 && (degrees % 60.0 != 0.0 || degrees % 180.0 == 0.0) {
        (sine * 2.0).round() / 2.0
    } else {
        sine
    }
}

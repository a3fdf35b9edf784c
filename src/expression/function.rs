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
}

use Function::*;

impl Function {
    /// Those that are called by name.
    pub const NAMED: [(&str, Self); 12] = [
        ("sin", Sin),
        ("cos", Cos),
        ("tan", Tan),
        ("asin", Asin),
        ("acos", Acos),
        ("atan", Atan),
        ("atan2", Atan2),
        ("sqrt", Sqrt),
        ("abs", Abs),
        ("floor", Floor),
        ("min", Min),
        ("max", Max),
    ];

    pub fn arity(self) -> usize {
        if matches!(self, Add | Subtract | Multiply | Divide | Power | Atan2 | Min | Max) { 2 } else { 1 }
    }

    /// A function of one argument ignores `b`.
    pub fn value(self, a: f64, b: f64) -> f64 {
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
            // The standard `min` and `max` would hide a value that is not a number.
            Min | Max if a.is_nan() || b.is_nan() => f64::NAN,
            Min => a.min(b),
            Max => a.max(b),
        }
    }

    /// The partial derivatives by `a` and by `b`.
    pub fn slopes(self, a: f64, b: f64) -> [f64; 2] {
        match self {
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
            Floor => [0.0, 0.0],
            Min => [f64::from(a <= b), f64::from(a > b)],
            Max => [f64::from(a >= b), f64::from(a < b)],
        }
    }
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

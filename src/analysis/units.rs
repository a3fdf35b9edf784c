//! Each measure's unit, by dimensional analysis of its formula.

use crate::expression::Function::{self, *};
use crate::model::{DofId, Model, Reading, Unit};

/// The power of each of `NEWTON` and the rest.
type Powers = [i32; 6];

const NEWTON: usize = 0;
const KILOGRAM: usize = 1;
const METRE: usize = 2;
/// The model's unit, unless that is the metre.
const LENGTH: usize = 3;
const DEGREE: usize = 4;
const SECOND: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    /// It takes the unit of whatever it is added to.
    Number(f64),
    Known(Powers),
    Unknown,
}

use Dimension::{Known, Number, Unknown};

fn base(unit: usize) -> Dimension {
    Known(std::array::from_fn(|own| i32::from(own == unit)))
}

pub fn of_measures(model: &Model) -> Vec<Option<String>> {
    let length = base(if model.unit == Unit::Metre { METRE } else { LENGTH });
    let joint = |id: DofId| model.dofs[id].quantity.choose(base(DEGREE), length);
    let mut all = vec![Unknown; model.measures.readings.len()];
    for index in model.measures.in_order().0 {
        all[index] = match model.measures.readings[index].0 {
            Reading::Formula(ref formula) => {
                formula.work_out(Number, |input| all[input], apply, |_| None).pop().unwrap_or(Unknown)
            }
            Reading::Joint(id) => joint(id),
            Reading::Coordinate(..) | Reading::Distance(_) | Reading::Gap(_) => length,
            Reading::Angle(_) => base(DEGREE),
            Reading::Rate(of, by) => product(all[of], by.map_or(base(SECOND), joint), -1),
            Reading::Mass(_) => base(KILOGRAM),
            Reading::Holding(id) | Reading::Effort(id) => {
                model.dofs[id].quantity.choose(product(base(NEWTON), base(METRE), 1), base(NEWTON))
            }
            Reading::Reaction(_) | Reading::Tension(_) => base(NEWTON),
        };
    }
    let symbols = ["N", "kg", "m", model.unit.suffix().trim(), "°", "s"];
    let spell =
        |dimension: &Dimension| if let Known(powers) = dimension { Some(spell(powers, &symbols)) } else { None };
    all[..model.measures.names.len()].iter().map(spell).collect()
}

fn apply(function: Function, [a, b, c]: [Dimension; 3]) -> Dimension {
    let common = |a, b| match (a, b) {
        (Number(_), Number(_)) => Unknown,
        (Number(_), other) | (other, Number(_)) => other,
        _ => {
            if a == b {
                a
            } else {
                Unknown
            }
        }
    };
    match (function, a, b) {
        (Add | Subtract | Min | Max | Mod | Hypot, ..) => common(a, b),
        (Clamp, ..) => common(common(a, b), c),
        (If, ..) => common(b, c),
        (Negate | Abs | Floor | Round, ..) => a,
        (Multiply, ..) => product(a, b, 1),
        (Divide, ..) => product(a, b, -1),
        (Power, Known(_), Number(power)) if power.fract() == 0.0 && power.abs() < 9.0 => {
            product(Number(1.0), a, power as i32)
        }
        (Sqrt, Known(powers), _) if powers.iter().all(|power| power % 2 == 0) => Known(powers.map(|power| power / 2)),
        (Power | Sqrt, ..) => Unknown,
        (Asin | Acos | Atan | Atan2, ..) => base(DEGREE),
        (Sin | Cos | Tan | Sign | Exp | Ln | Less | AtMost | Greater | AtLeast | Smoothstep, ..) => Known([0; 6]),
    }
}

/// `a × b^power`. Any factor but ±1 may be a change of unit, as from °/s to rpm.
fn product(a: Dimension, b: Dimension, power: i32) -> Dimension {
    let powers = |dimension| match dimension {
        Known(powers) if powers.iter().all(|power: &i32| power.abs() < 100) => Some(powers),
        Number(1.0 | -1.0) => Some([0; 6]),
        _ => None,
    };
    powers(a).zip(powers(b)).map_or(Unknown, |(a, b)| Known(std::array::from_fn(|unit| a[unit] + b[unit] * power)))
}

fn spell(powers: &Powers, symbols: &[&str; 6]) -> String {
    let side = |sign: i32| {
        let raised = |(symbol, power): (&&str, &i32)| match power * sign {
            ..1 => None,
            1 => Some(symbol.to_string()),
            power @ 2..4 => Some(format!("{symbol}{}", ['²', '³'][power as usize - 2])),
            power => Some(format!("{symbol}^{power}")),
        };
        symbols.iter().zip(powers).filter_map(raised).collect::<Vec<_>>()
    };
    let (above, below) = (side(1).join("·"), side(-1));
    let above = if above.is_empty() && !below.is_empty() { "1".into() } else { above };
    below.iter().fold(above, |unit, divisor| format!("{unit}/{divisor}"))
}

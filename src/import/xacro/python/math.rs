//! Python's `math`.

use super::operators::arithmetic;
use super::value::Value::{self, Bool, Float, Int};
use super::value::unknown;
use crate::diagnostic::{Checked, Diagnostic};
use std::f64::consts;

pub fn constant(name: &str) -> Option<Value> {
    let known = [("pi", consts::PI), ("tau", consts::TAU), ("e", consts::E), ("inf", f64::INFINITY), ("nan", f64::NAN)];
    known.into_iter().find(|(known, _)| *known == name).map(|(_, number)| Float(number))
}

pub fn function(name: &str, arguments: &[Value]) -> Checked<Value> {
    let floats = |values: &[Value]| values.iter().map(Value::float).collect::<Checked<Vec<_>>>();
    let real = |number: f64| match arguments.iter().any(|given| given.as_float().is_some_and(f64::is_infinite)) {
        is_unbounded if number.is_finite() || (is_unbounded && !number.is_nan()) => Ok(Float(number)),
        _ => Err(Diagnostic::error(format!("`{name}` has no finite value there"))),
    };
    let norm = |parts: Vec<f64>| real(parts.into_iter().fold(0.0, f64::hypot));
    match (of_one(name), of_two(name), arguments) {
        (Some(function), _, [x]) => return real(function(x.float()?)),
        (_, Some(function), [x, y]) => return real(function(x.float()?, y.float()?)),
        _ => {}
    }
    Ok(match (name, arguments) {
        ("floor" | "ceil" | "trunc", [Int(x)]) => Int(*x),
        ("floor", [x]) => Value::whole(x.float()?.floor()),
        ("ceil", [x]) => Value::whole(x.float()?.ceil()),
        ("trunc", [x]) => Value::whole(x.float()?.trunc()),
        ("isfinite", [x]) => Bool(x.float()?.is_finite()),
        ("isinf", [x]) => Bool(x.float()?.is_infinite()),
        ("isnan", [x]) => Bool(x.float()?.is_nan()),
        ("isclose", [a, b, tolerances @ ..]) => {
            let tolerance =
                |at, usual| tolerances.get(at).filter(|&it| *it != Value::None).map_or(Ok(usual), Value::float);
            let (a, b) = (a.float()?, b.float()?);
            let allowed = (tolerance(0, 1e-9)? * a.abs().max(b.abs())).max(tolerance(1, 0.0)?);
            Bool(a == b || ((a - b).is_finite() && (a - b).abs() <= allowed))
        }
        ("modf", [x]) => Value::tuple(<[f64; 2]>::from(libm::modf(x.float()?)).map(Float)),
        ("frexp", [x]) => {
            let (mantissa, exponent) = libm::frexp(x.float()?);
            Value::tuple([Float(mantissa), Int(exponent.into())])
        }
        ("hypot", _) => norm(floats(arguments)?)?,
        ("dist", [p, q]) => {
            let (p, q) = (floats(&p.items()?)?, floats(&q.items()?)?);
            if p.len() != q.len() {
                return Err(Diagnostic::error("the two points differ in length"));
            }
            norm(p.iter().zip(q).map(|(p, q)| p - q).collect())?
        }
        ("fsum", [list]) => real(compensated_sum(&floats(&list.items()?)?))?,
        ("prod", [list, start @ ..]) => {
            list.items()?.iter().chain(start).try_fold(Int(1), |product, item| arithmetic("*", &product, item))?
        }
        ("factorial" | "perm" | "comb" | "isqrt" | "gcd" | "lcm", _) => on_integers(name, arguments)?,
        _ => return Err(unknown("function", name, arguments)),
    })
}

fn of_one(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "asin" => f64::asin,
        "acos" => f64::acos,
        "atan" => f64::atan,
        "sinh" => f64::sinh,
        "cosh" => f64::cosh,
        "tanh" => f64::tanh,
        "asinh" => libm::asinh,
        "acosh" => libm::acosh,
        "atanh" => libm::atanh,
        "sqrt" => f64::sqrt,
        "cbrt" => f64::cbrt,
        "exp" => f64::exp,
        "exp2" => f64::exp2,
        "expm1" => f64::exp_m1,
        "log" => f64::ln,
        "log1p" => f64::ln_1p,
        "log2" => f64::log2,
        "log10" => f64::log10,
        "erf" => libm::erf,
        "erfc" => libm::erfc,
        "gamma" => libm::tgamma,
        "lgamma" => libm::lgamma,
        "fabs" => f64::abs,
        "radians" => f64::to_radians,
        "degrees" => f64::to_degrees,
        "ulp" => |x| x.abs().next_up() - x.abs(),
        _ => return None,
    })
}

fn of_two(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "atan2" => f64::atan2,
        "pow" => f64::powf,
        "log" => f64::log,
        "copysign" => f64::copysign,
        "fmod" => libm::fmod,
        "remainder" => libm::remainder,
        "nextafter" => libm::nextafter,
        "ldexp" => |x, exponent| libm::ldexp(x, exponent as i32),
        _ => return None,
    })
}

/// Neumaier's summation.
fn compensated_sum(terms: &[f64]) -> f64 {
    let (sum, lost) = terms.iter().fold((0.0_f64, 0.0), |(sum, lost), &term| {
        let (large, small) = if sum.abs() >= term.abs() { (sum, term) } else { (term, sum) };
        (sum + term, lost + (large - (sum + term) + small))
    });
    sum + lost
}

fn on_integers(name: &str, arguments: &[Value]) -> Checked<Value> {
    let size = |given: &Value| match given.int()? {
        ..0 if !["gcd", "lcm"].contains(&name) => Err(given.is_not("0 or more")),
        number => Ok(u128::from(number.unsigned_abs())),
    };
    let sizes = arguments.iter().map(size).collect::<Checked<Vec<_>>>()?;
    // Each loop overflows, and so ends, within a few dozen steps.
    let permutations = |n: u128, k| (0..k).try_fold(1_u128, |product, at| product.checked_mul(n - at));
    let result = match (name, &sizes[..]) {
        ("perm" | "comb", &[n, k]) if k > n => Some(0),
        ("factorial" | "perm", &[n]) => permutations(n, n),
        ("perm", &[n, k]) => permutations(n, k),
        ("comb", &[n, k]) => (0..k.min(n - k)).try_fold(1_u128, |ways, at| Some(ways.checked_mul(n - at)? / (at + 1))),
        ("isqrt", &[n]) => Some(n.isqrt()),
        ("gcd", _) => Some(sizes.into_iter().fold(0, gcd)),
        ("lcm", _) => sizes.into_iter().try_fold(1, |a, b| (a / gcd(a, b).max(1)).checked_mul(b)),
        _ => return Err(unknown("function", name, arguments)),
    };
    result.and_then(|exact| exact.try_into().ok()).map(Int).ok_or_else(|| Diagnostic::error("the result is too large"))
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

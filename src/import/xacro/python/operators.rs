//! Python's operators.

use super::format;
use super::value::Value::{self, *};
use super::value::check_size;
use crate::diagnostic::{Checked, Diagnostic};
use std::cmp::Ordering;

pub fn signed(sign: &str, number: &Value) -> Checked<Value> {
    number.float()?;
    arithmetic("*", &Int(if sign == "-" { -1 } else { 1 }), number)
}

pub fn arithmetic(operator: &str, left: &Value, right: &Value) -> Checked<Value> {
    match (operator, left, right) {
        ("+", Text(_), _) | ("+", Numeral(_), Text(_)) => return Ok([left.str()?, right.str()?].concat().into()),
        ("+", List(_) | Tuple(_), List(_) | Tuple(_)) => {
            return Ok(left.with_items(left.items()?.into_iter().chain(right.items()?)));
        }
        ("%", Text(pattern), _) => return format::percent(pattern, right).map(Value::from),
        ("*", many @ (Text(_) | List(_) | Tuple(_)), times) | ("*", times, many @ (Text(_) | List(_) | Tuple(_))) => {
            let times = usize::try_from(times.int()?).unwrap_or(0);
            check_size(times, many.weight())?;
            let items = || many.items().map(|items| many.with_items(std::iter::repeat_n(items, times).flatten()));
            return if let Text(text) = many { Ok(text.repeat(times).into()) } else { items() };
        }
        _ => {}
    }
    match left.as_int().zip(right.as_int()).and_then(|(a, b)| on_integers(operator, a, b)) {
        Some(exact) => Ok(Int(exact)),
        Option::None => on_floats(operator, left.float()?, right.float()?).map(Float),
    }
}

/// Nothing, if the result is not an integer of 64 bits.
fn on_integers(operator: &str, a: i64, b: i64) -> Option<i64> {
    let remainder = || a.checked_rem(b).map(|rest| if rest.signum() * b.signum() < 0 { rest + b } else { rest });
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "**" => a.checked_pow(b.try_into().ok()?),
        "//" => a.checked_sub(remainder()?)?.checked_div(b),
        "%" => remainder(),
        _ => Option::None,
    }
}

fn on_floats(operator: &str, a: f64, b: f64) -> Checked<f64> {
    // A remainder has the sign of the divisor.
    let wraps = || (a % b) * b.signum() < 0.0;
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "**" if a != 0.0 || b >= 0.0 => a.powf(b),
        _ if b == 0.0 || operator == "**" => return Err(Diagnostic::error("it divides by zero")),
        "/" => a / b,
        // `a / b` may round up to a whole number, as `1 / 0.1` does.
        "//" => (((a - a % b) / b).round() - f64::from(wraps())).copysign(a / b),
        _ if wraps() => a % b + b,
        _ => (a % b).copysign(b),
    };
    if result.is_nan() { Err(Diagnostic::error("the result is not a number")) } else { Ok(result) }
}

pub fn order(left: &Value, right: &Value) -> Checked<Ordering> {
    match (left, right) {
        (Text(a), Text(b)) => Ok(a.cmp(b)),
        (List(_), List(_)) | (Tuple(_), Tuple(_)) => {
            let (left, right) = (left.items()?, right.items()?);
            let difference = left.iter().zip(&right).find(|(a, b)| a != b);
            difference.map_or(Ok(left.len().cmp(&right.len())), |(a, b)| order(a, b))
        }
        _ => Ok((left.float()? + 0.0).total_cmp(&(right.float()? + 0.0))),
    }
}

pub fn compare(operator: &str, left: &Value, right: &Value) -> Checked<bool> {
    Ok(match (operator, right) {
        ("is", _) => left == right && left.type_name() == right.type_name(),
        ("is not", _) => !compare("is", left, right)?,
        ("==", _) => left == right,
        ("!=", _) => left != right,
        ("not in", _) => !compare("in", left, right)?,
        ("in", Text(text)) => text.contains(left.str()?),
        ("in", Dict(_)) => right.entry(left).is_some(),
        ("in", _) => right.items()?.contains(left),
        ("<", _) => order(left, right)?.is_lt(),
        ("<=", _) => order(left, right)?.is_le(),
        (">", _) => order(left, right)?.is_gt(),
        _ => order(left, right)?.is_ge(),
    })
}

pub fn index(owner: &Value, key: &Value) -> Checked<Value> {
    match owner {
        Dict(entries) => owner.entry(key).ok_or_else(|| {
            let keys = entries.values().filter_map(|(key, _)| key.str().ok());
            Diagnostic::error(format!("there is no key `{key}`")).suggest(&key.to_string(), keys)
        }),
        _ if key.str().is_ok() => Err(owner.is_not("a dictionary")),
        List(items) => position(key, items.borrow().len()).map(|at| items.borrow()[at].clone()),
        _ => index(&owner.items()?.into_iter().collect(), key),
    }
}

/// A negative index counts from the end.
pub fn position(index: &Value, length: usize) -> Checked<usize> {
    let (index, count) = (index.int()?, length as i64);
    let missing = || Diagnostic::error(format!("there is no item {index} in a list of {length}"));
    (-count..count).contains(&index).then(|| index.rem_euclid(count) as usize).ok_or_else(missing)
}

pub fn slice(owner: &Value, [start, end, step]: [Value; 3]) -> Checked<Value> {
    let mut items = owner.items()?;
    let (length, step) = (items.len() as i64, if step == None { 1 } else { step.int()? });
    if step == 0 {
        return Err(Diagnostic::error("the step of a slice cannot be 0"));
    }
    if step < 0 {
        items.reverse();
    }
    let bound = |written: Value, usual: i64| -> Checked<usize> {
        let from_start = |at: i64| if at < 0 { at + length } else { at };
        let at = match written {
            None => usual,
            _ if step < 0 => (length - 1).saturating_sub(from_start(written.int()?)),
            _ => from_start(written.int()?),
        };
        Ok(at.clamp(0, length) as usize)
    };
    let kept = items.into_iter().take(bound(end, length)?).skip(bound(start, 0)?);
    Ok(owner.with_items(kept.step_by(step.unsigned_abs() as usize)))
}

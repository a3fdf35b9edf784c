//! Python's operators.

use super::Value::{self, *};
use crate::diagnostic::{Checked, Diagnostic};
use std::cmp::Ordering;

/// The most that one repeat, join or range may make, so that it is refused before it is built.
const MOST_BYTES: usize = 32 << 20;

pub fn check_size(count: usize, each: usize) -> Checked<()> {
    if count.saturating_mul(each) > MOST_BYTES { Err(Diagnostic::error("the result is too large")) } else { Ok(()) }
}

pub fn arithmetic(operator: &str, left: &Value, right: &Value) -> Checked<Value> {
    match (operator, left, right) {
        ("+", Text(a), Text(b)) => return Ok(format!("{a}{b}").into()),
        ("+", Text(_), other) => return Err(other.is_not("text")),
        ("+", List(_), List(_)) => return Ok(left.items()?.into_iter().chain(right.items()?).collect()),
        ("%", Text(pattern), _) => return format(pattern, right),
        ("*", many @ (Text(_) | List(_)), Int(times)) | ("*", Int(times), many @ (Text(_) | List(_))) => {
            let times = usize::try_from(*times).unwrap_or(0);
            check_size(times, many.weight())?;
            let items = || many.items().map(|items| std::iter::repeat_n(items, times).flatten().collect());
            return if let Text(text) = many { Ok(text.repeat(times).into()) } else { items() };
        }
        _ => {}
    }
    let (a, b) = (left.float()?, right.float()?);
    let result = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "**" => a.powf(b),
        _ if b == 0.0 => return Err(Diagnostic::error("it divides by zero")),
        "/" => a / b,
        "//" => (a / b).floor(),
        _ if a % b * b < 0.0 => a % b + b,
        _ => a % b,
    };
    let stays_whole = left.as_int().and(right.as_int()).is_some() && operator != "/" && (operator != "**" || b >= 0.0);
    if result.is_nan() {
        return Err(Diagnostic::error("the result is not a number"));
    }
    Ok(if stays_whole { whole(result) } else { Float(result) })
}

/// A whole number as an `Int`, while that is exact.
pub fn whole(number: f64) -> Value {
    if number.abs() < 2.0_f64.powi(53) { Int(number as i64) } else { Float(number) }
}

pub fn order(left: &Value, right: &Value) -> Checked<Ordering> {
    match (left, right) {
        (Text(a), Text(b)) => Ok(a.cmp(b)),
        _ => Ok((left.float()? + 0.0).total_cmp(&(right.float()? + 0.0))),
    }
}

pub fn compare(operator: &str, left: &Value, right: &Value) -> Checked<bool> {
    Ok(match (operator, right) {
        ("==", _) => left == right,
        ("!=", _) => left != right,
        ("not in", _) => !compare("in", left, right)?,
        ("in", Text(text)) => text.contains(left.str()?),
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
            let keys = entries.iter().filter_map(|(key, _)| key.str().ok());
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
    let kept = kept.step_by(step.unsigned_abs().max(1) as usize);
    Ok(if let Text(_) = owner {
        kept.map(|letter| letter.to_string()).collect::<String>().into()
    } else {
        kept.collect()
    })
}

/// `'%s_%02d' % (name, number)`.
fn format(pattern: &str, values: &Value) -> Checked<Value> {
    let mut values = if let List(_) = values { values.items()? } else { vec![values.clone()] }.into_iter();
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('%') {
        let (spec, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(after.len()));
        let (width, places) = spec.split_once('.').unwrap_or((spec, "6"));
        let [room, places] = [width, places].map(|digits| usize::from(digits.parse::<u8>().unwrap_or(0)));
        let mut next = || values.next().ok_or(Diagnostic::error("there are too few values after `%`"));
        let field = match after.chars().next() {
            Some('%') => "%".to_owned(),
            Some('s' | 'g') => next()?.to_string(),
            Some('d' | 'i') => whole(next()?.float()?.trunc()).to_string(),
            Some('f') => format!("{:.places$}", next()?.float()?),
            _ => return Err(Diagnostic::error("only `%s`, `%d`, `%f` and `%g` are known")),
        };
        text += &if width.starts_with('0') {
            format!("{before}{field:0>room$}")
        } else {
            format!("{before}{field:>room$}")
        };
        rest = &after[1..];
    }
    Ok((text + rest).into())
}

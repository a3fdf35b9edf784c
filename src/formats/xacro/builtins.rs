//! Python's constants, functions and methods.

use super::Value::{self, *};
use super::operators::{arithmetic, check_size, order, position, whole};
use crate::diagnostic::{Checked, Diagnostic};
use std::f64::consts;

type Curve = fn(f64) -> f64;

const CURVES: [(&str, Curve); 20] = [
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("asinh", f64::asinh),
    ("acosh", f64::acosh),
    ("atanh", f64::atanh),
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("log", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("fabs", f64::abs),
    ("radians", f64::to_radians),
    ("degrees", f64::to_degrees),
];

pub fn constant(name: &str) -> Option<Value> {
    let known = [("pi", consts::PI), ("tau", consts::TAU), ("e", consts::E), ("inf", f64::INFINITY)];
    known.into_iter().find(|(known, _)| *known == name).map(|(_, number)| Float(number))
}

pub fn function(name: &str, arguments: &[Value]) -> Checked<Value> {
    let real =
        |number: f64| if number.is_finite() { Ok(Float(number)) } else { Err(arguments[0].is_not("in its domain")) };
    if let (Some((_, curve)), [x]) = (CURVES.iter().find(|(known, _)| *known == name), arguments) {
        return real(curve(x.float()?));
    }
    Ok(match (name, arguments) {
        ("atan2", [y, x]) => real(y.float()?.atan2(x.float()?))?,
        ("hypot", [x, y]) => real(x.float()?.hypot(y.float()?))?,
        ("pow", [x, y]) => real(x.float()?.powf(y.float()?))?,
        ("log", [x, base]) => real(x.float()?.log(base.float()?))?,
        ("fmod", [x, y]) => real(x.float()? % y.float()?)?,
        ("copysign", [x, sign]) => Float(x.float()?.copysign(sign.float()?)),
        ("floor", [x]) => whole(x.float()?.floor()),
        ("ceil", [x]) => whole(x.float()?.ceil()),
        ("round", [x]) => whole(x.float()?.round_ties_even()),
        ("round", [x, places]) => {
            let shift = 10.0_f64.powf(places.float()?);
            real((x.float()? * shift).round_ties_even() / shift)?
        }
        ("abs", [Float(x)]) => Float(x.abs()),
        ("abs", [x]) => whole(x.float()?.abs()),
        ("int" | "float", [written @ Text(text)]) => {
            function(name, &[Value::parse_number(text.trim()).ok_or_else(|| written.is_not("a number"))?])?
        }
        ("int" | "trunc", [x]) => whole(x.float()?.trunc()),
        ("float", [x]) => Float(x.float()?),
        ("bool", [x]) => Bool(x.is_true()),
        ("str", [x]) => x.to_string().into(),
        ("tokenize", [text]) => {
            text.str()?.split([',', ';', ' ']).filter(|word| !word.is_empty()).map(Into::into).collect()
        }
        _ => return on_lists(name, arguments),
    })
}

fn on_lists(name: &str, arguments: &[Value]) -> Checked<Value> {
    let pair = |a: Value, b: Value| Value::from_iter([a, b]);
    Ok(match (name, arguments) {
        ("len", [list]) => Int(list.items()?.len() as i64),
        ("list" | "tuple", []) => Value::from_iter([]),
        ("list" | "tuple", [list]) => list.items()?.into_iter().collect(),
        ("reversed", [list]) => list.items()?.into_iter().rev().collect(),
        ("enumerate", [list]) => (0..).zip(list.items()?).map(|(at, item)| pair(Int(at), item)).collect(),
        ("zip", [a, b]) => a.items()?.into_iter().zip(b.items()?).map(|(a, b)| pair(a, b)).collect(),
        ("any", [list]) => Bool(list.items()?.iter().any(Value::is_true)),
        ("all", [list]) => Bool(list.items()?.iter().all(Value::is_true)),
        ("sum", [list]) => list.items()?.iter().try_fold(Int(0), |sum, item| arithmetic("+", &sum, item))?,
        ("sorted", [list]) => {
            let mut items = list.items()?;
            items.windows(2).try_for_each(|pair| order(&pair[0], &pair[1]).map(drop))?;
            items.sort_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal));
            items.into_iter().collect()
        }
        ("min" | "max", [_, ..]) => {
            let all = if let [list] = arguments { list.clone() } else { arguments.iter().cloned().collect() };
            super::operators::index(&on_lists("sorted", &[all])?, &Int(if name == "min" { 0 } else { -1 }))?
        }
        ("range", [end]) => on_lists(name, &[Int(0), end.clone(), Int(1)])?,
        ("range", [start, end]) => on_lists(name, &[start.clone(), end.clone(), Int(1)])?,
        ("range", [start, end, step]) => {
            let (start, step) = (start.int()? as f64, step.int()? as f64);
            let count = ((end.int()? as f64 - start) / step).ceil() as usize;
            check_size(count, size_of::<Value>())?;
            (0..count).map(|at| whole(start + at as f64 * step)).collect()
        }
        ("dict", _) => {
            let mut entries = Vec::new();
            for source in arguments {
                let pairs = if let Dict(_) = source { method(source, "items", &[])? } else { source.clone() };
                for pair in pairs.items()? {
                    entries.push(<[Value; 2]>::try_from(pair.items()?).map_err(|_| pair.is_not("a pair"))?.into());
                }
            }
            Dict(entries.into())
        }
        _ => return Err(unknown("function", name, arguments)),
    })
}

pub fn method(owner: &Value, name: &str, arguments: &[Value]) -> Checked<Value> {
    Ok(match (owner, name, arguments) {
        (Text(text), _, _) => return text_method(text, name, arguments),
        (List(items), "pop", [] | [_]) => {
            let at = position(arguments.first().unwrap_or(&Int(-1)), items.borrow().len())?;
            items.borrow_mut().remove(at)
        }
        (List(_), "index", [item]) => {
            Int(owner.items()?.iter().position(|known| known == item).ok_or_else(|| item.is_not("in the list"))? as i64)
        }
        (Dict(_), "get", [key, default @ ..]) => owner.entry(key).or(default.first().cloned()).unwrap_or(None),
        (List(_), "copy", []) | (Dict(_), "keys", []) => owner.items()?.into_iter().collect(),
        (Dict(entries), "values", []) => entries.iter().map(|(_, value)| value.clone()).collect(),
        (Dict(entries), "items", []) => {
            entries.iter().cloned().map(|(key, value)| Value::from_iter([key, value])).collect()
        }
        _ => return Err(unknown("method", name, arguments)),
    })
}

fn text_method(text: &str, name: &str, arguments: &[Value]) -> Checked<Value> {
    Ok(match (name, arguments) {
        ("lower", []) => text.to_lowercase().into(),
        ("upper", []) => text.to_uppercase().into(),
        ("strip", []) => text.trim().into(),
        ("strip", [Text(letters)]) => text.trim_matches(|c| letters.contains(c)).into(),
        ("lstrip", [Text(letters)]) => text.trim_start_matches(|c| letters.contains(c)).into(),
        ("rstrip", [Text(letters)]) => text.trim_end_matches(|c| letters.contains(c)).into(),
        ("split", []) => text.split_whitespace().map(Into::into).collect(),
        ("split", [Text(separator)]) => text.split(&**separator).map(Into::into).collect(),
        ("startswith", [Text(start)]) => Bool(text.starts_with(&**start)),
        ("endswith", [Text(end)]) => Bool(text.ends_with(&**end)),
        ("find", [Text(piece)]) => Int(text.find(&**piece).map_or(-1, |at| text[..at].chars().count() as i64)),
        ("replace", [Text(old), Text(new)]) => {
            check_size(text.matches(&**old).count(), new.len())?;
            text.replace(&**old, new).into()
        }
        ("join", [list]) => {
            let items = list.items()?;
            check_size(items.len(), text.len())?;
            items.iter().map(Value::str).collect::<Checked<Vec<_>>>()?.join(text).into()
        }
        _ => return Err(unknown("method", name, arguments)),
    })
}

fn unknown(kind: &str, name: &str, arguments: &[Value]) -> Diagnostic {
    let values = crate::diagnostic::count(arguments.len(), "such value");
    Diagnostic::error(format!("there is no {kind} `{name}` that takes {values}"))
}

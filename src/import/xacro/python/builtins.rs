//! Python's built-in functions.

use super::operators::{arithmetic, order};
use super::value::Value::{self, Bool, Dict, Float, Int, Text};
use super::value::check_size;
use super::{format, math, methods};
use crate::diagnostic::{Checked, Diagnostic};
use std::cmp::Ordering;

/// What a call is given.
#[derive(Default)]
pub struct CallArguments {
    pub positional: Vec<Value>,
    pub keywords: Vec<(Value, Value)>,
}

impl CallArguments {
    /// Puts each keyword argument of the function or method `name` in its position, with `None` in any gap.
    pub fn in_order(mut self, name: &str) -> Checked<Vec<Value>> {
        let params: &[&str] = match name {
            "round" => &["number", "ndigits"],
            "sorted" => &["", "reverse"],
            "sum" | "prod" | "enumerate" => &["", "start"],
            "int" => &["", "base"],
            "isclose" => &["a", "b", "rel_tol", "abs_tol"],
            "split" | "rsplit" => &["sep", "maxsplit"],
            "tokenize" => &["s", "sep", "skip_empty"],
            "load_yaml" => &["filename"],
            // Their keyword arguments only affect printing.
            "message" | "warning" | "error" => return Ok(self.positional),
            "dict" | "dotify" => return Ok(self.positional.into_iter().chain([Value::dict(self.keywords)]).collect()),
            _ => &[],
        };
        for (keyword, value) in self.keywords {
            let at = params.iter().position(|&param| keyword == param.into());
            let at = at.ok_or_else(|| Diagnostic::error(format!("`{name}` does not take `{keyword}=`")))?;
            self.positional.resize(self.positional.len().max(at + 1), Value::None);
            self.positional[at] = value;
        }
        Ok(self.positional)
    }

    pub fn call_method(self, owner: &Value, name: &str) -> Checked<Value> {
        match (owner, name) {
            (Text(text), "format") => {
                format::braces(text, &self.positional, &Value::dict(self.keywords)).map(Into::into)
            }
            _ => methods::call(owner, name, &self.in_order(name)?),
        }
    }
}

pub fn function(name: &str, arguments: &[Value]) -> Checked<Value> {
    Ok(match (name, arguments) {
        ("round", [x] | [x, Value::None]) => Value::whole(x.float()?.round_ties_even()),
        ("round", [x, places]) => {
            let rounded = round(x.float()?, places.float()?.clamp(-308.0, 400.0) as i32);
            if x.as_int().is_some() { Value::whole(rounded) } else { Float(rounded) }
        }
        ("abs", [x]) => x.as_int().and_then(i64::checked_abs).map_or(Float(x.float()?.abs()), Int),
        ("divmod", [a, b]) => Value::tuple([arithmetic("//", a, b)?, arithmetic("%", a, b)?]),
        ("int" | "float", [written @ Text(text)]) => {
            function(name, &[Value::parse_number(text.trim()).ok_or_else(|| written.is_not("a number"))?])?
        }
        ("int", [written @ Text(text), Int(base @ 2..=36)]) => {
            Int(i64::from_str_radix(text.trim(), *base as u32).map_err(|_| written.is_not("a number in that base"))?)
        }
        ("int", [_]) => math::function("trunc", arguments)?,
        ("float", [x]) => Float(x.float()?),
        ("bool", [x]) => Bool(x.is_true()),
        ("str", [x]) => x.to_string().into(),
        ("repr", [x]) => x.repr().into(),
        ("ord", [x]) => Int(u32::from(x.str()?.parse::<char>().map_err(|_| x.is_not("one character"))?).into()),
        _ => return on_lists(name, arguments),
    })
}

/// Printing rounds the exact binary value, where scaling would round twice.
fn round(number: f64, places: i32) -> f64 {
    let unit = 10.0_f64.powi(-places);
    match usize::try_from(places) {
        Ok(places) => format!("{number:.places$}").parse().unwrap_or(number),
        Err(_) => (number / unit).round_ties_even() * unit,
    }
}

fn on_lists(name: &str, arguments: &[Value]) -> Checked<Value> {
    Ok(match (name, arguments) {
        ("len", [list]) => Int(list.items()?.len() as i64),
        ("list" | "tuple", []) => on_lists(name, &["".into()])?,
        ("list", [list]) => list.items()?.into_iter().collect(),
        ("tuple", [list]) => Value::tuple(list.items()?),
        ("reversed", [list]) => list.items()?.into_iter().rev().collect(),
        ("enumerate" | "sum" | "sorted", [list]) => on_lists(name, &[list.clone(), Int(0)])?,
        ("enumerate", [list, start]) => {
            (start.int()?..i64::MAX).zip(list.items()?).map(|(at, item)| Value::tuple([Int(at), item])).collect()
        }
        ("zip", _) => {
            let lists = arguments.iter().map(Value::items).collect::<Checked<Vec<_>>>()?;
            let length = lists.iter().map(Vec::len).min().unwrap_or(0);
            (0..length).map(|at| Value::tuple(lists.iter().map(|list| list[at].clone()))).collect()
        }
        ("any", [list]) => Bool(list.items()?.iter().any(Value::is_true)),
        ("all", [list]) => Bool(list.items()?.iter().all(Value::is_true)),
        ("sum", [list, start]) => {
            let items = list.items()?;
            // Each step of a sum of lists copies all that came before.
            if start.as_float().is_none() {
                check_size(items.len(), list.weight() + start.weight())?;
            }
            items.iter().try_fold(start.clone(), |sum, item| arithmetic("+", &sum, item))?
        }
        ("sorted", [list, is_reversed]) => sorted(list.items()?, is_reversed.is_true())?.into_iter().collect(),
        ("min" | "max", [_, ..]) => {
            let all = if let [list] = arguments { list.items()? } else { arguments.to_vec() };
            sorted(all, name == "max")?.into_iter().next().ok_or_else(|| Diagnostic::error("the list is empty"))?
        }
        ("range", [end]) => range(0, end.int()?, 1)?,
        ("range", [start, end]) => range(start.int()?, end.int()?, 1)?,
        ("range", [start, end, step]) => range(start.int()?, end.int()?, step.int()?)?,
        ("dict", _) => dict(arguments)?,
        _ => return math::function(name, arguments),
    })
}

/// A stable merge sort. The library's may panic if, as here, some pairs cannot be compared.
fn sorted(mut items: Vec<Value>, is_reversed: bool) -> Checked<Vec<Value>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let mut later = sorted(items.split_off(items.len() / 2), is_reversed)?.into_iter().peekable();
    let (mut merged, ahead) = (Vec::new(), if is_reversed { Ordering::Greater } else { Ordering::Less });
    for item in sorted(items, is_reversed)? {
        while later.peek().map(|other| order(other, &item)).transpose()? == Some(ahead) {
            merged.extend(later.next());
        }
        merged.push(item);
    }
    merged.extend(later);
    Ok(merged)
}

fn range(start: i64, end: i64, step: i64) -> Checked<Value> {
    if step == 0 {
        return Err(Diagnostic::error("the step of a range cannot be 0"));
    }
    let (start, step) = (start as f64, step as f64);
    let count = ((end as f64 - start) / step).ceil() as usize;
    check_size(count, size_of::<Value>())?;
    Ok((0..count).map(|at| Value::whole(start + at as f64 * step)).collect())
}

/// Each source is a dictionary or a list of pairs.
fn dict(sources: &[Value]) -> Checked<Value> {
    let mut entries = Vec::new();
    for source in sources {
        if let Dict(known) = source {
            entries.extend(known.values().cloned());
            continue;
        }
        for pair in source.items()? {
            entries.push(<[Value; 2]>::try_from(pair.items()?).map_err(|_| pair.is_not("a pair"))?.into());
        }
    }
    Ok(Value::dict(entries))
}

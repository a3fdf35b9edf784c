//! Reads YAML as PyYAML does, which is by version 1.1. It is built from the parser's events, to read xacro's tags for
//! units, such as `!degrees`.

use super::python::value::Value;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::limits::YAML_DEPTH;
use foldhash::HashMap;
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::{Marker, TScalarStyle};

/// Each unit in radians or metres.
const UNITS: [(&str, f64); 6] = [
    ("radians", 1.0),
    ("degrees", std::f64::consts::PI / 180.0),
    ("meters", 1.0),
    ("millimeters", 0.001),
    ("foot", 0.3048),
    ("inches", 0.0254),
];

/// What reading needs of its caller.
pub trait Host {
    /// Works out the expression that follows a unit.
    fn quantity(&mut self, expression: &str) -> Checked<f64>;
    fn spend(&mut self, bytes: usize) -> Checked<()>;
}

pub fn read(file: Span, host: &mut impl Host) -> Checked<Value> {
    let location = |mark: &Marker| {
        file.narrow(file.text.lines().nth(mark.line().saturating_sub(1)).unwrap_or(&file.text[..0]))
            .trimmed()
            .location()
    };
    let malformed =
        |error: yaml_rust2::ScanError| location(error.marker()).error(format!("this is not YAML: {}", error.info()));
    let mut parser = Parser::new_from_str(file.text);
    // The lists and mappings that are open, each with its anchor.
    let (mut open, mut anchors) = (Vec::<(Vec<Value>, usize)>::new(), HashMap::default());
    loop {
        let (event, mark) = parser.next_token().map_err(malformed)?;
        let (value, anchor) = match event {
            Event::StreamEnd => return Ok(Value::None),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == YAML_DEPTH.most => {
                return Err(location(&mark).error(format!("this is nested deeper than {YAML_DEPTH}")));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((Vec::new(), anchor));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (items, anchor) = open.pop().unwrap_or_default();
                (if event == Event::MappingEnd { mapping(&items) } else { items.into_iter().collect() }, anchor)
            }
            Event::Scalar(text, _, anchor, Some(tag)) => {
                (tagged(&text, &tag, host).map_err(|fault| fault.at(&location(&mark)))?, anchor)
            }
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (plain(&text), anchor),
            Event::Scalar(text, _, anchor, None) => (text.into(), anchor),
            Event::Alias(anchor) => (anchors.get(&anchor).cloned().unwrap_or(Value::None), 0),
            _ => continue,
        };
        host.spend(value.weight())?;
        anchors.insert(anchor, value.clone());
        match open.last_mut() {
            Some((items, _)) => items.push(value),
            None => return Ok(value),
        }
    }
}

fn tagged(text: &str, tag: &Tag, host: &mut impl Host) -> Checked<Value> {
    let name = tag.suffix.as_str();
    if tag.handle != "!" {
        return Ok(match name {
            "str" => text.into(),
            "float" => Value::Float(plain(text).float()?),
            _ => plain(text),
        });
    }
    let unknown = || Diagnostic::error(format!("there is no unit `{name}`")).suggest(name, UNITS.iter().map(|it| it.0));
    let (_, factor) = UNITS.iter().find(|(unit, _)| *unit == name).ok_or_else(unknown)?;
    Ok(Value::Float(host.quantity(text)? * factor))
}

/// A scalar with no quotes and no tag.
fn plain(text: &str) -> Value {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Value::Bool(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Value::Bool(false),
        "" | "~" | "null" | "Null" | "NULL" => Value::None,
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        _ => match number(text) {
            Some(number) => number,
            None if text.parse::<f64>().is_ok() => Value::Numeral(text.into()),
            None => text.into(),
        },
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign: i8 = if text.starts_with('-') { -1 } else { 1 };
    let float = |size: f64| Some(Value::Float(f64::from(sign) * size));
    if [".inf", ".Inf", ".INF"].contains(&unsigned) {
        return float(f64::INFINITY);
    }
    // A point may come first only if no sign does.
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) && !text.starts_with('.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let Some((whole, fraction)) = digits.split_once('.') else {
        return Some(Value::Int(i64::from(sign) * integer(&digits)?));
    };
    if whole.contains(':') {
        return float(base_60(whole)? as f64 + format!("0.{fraction}").parse::<f64>().ok()?);
    }
    let has_unsigned_exponent =
        fraction.split_once(['e', 'E']).is_some_and(|(_, power)| !power.starts_with(['+', '-']));
    float(digits.parse().ok().filter(|_| !has_unsigned_exponent)?)
}

fn integer(digits: &str) -> Option<i64> {
    let prefixed = [("0x", 16), ("0b", 2), ("0", 8)];
    match prefixed.into_iter().find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix))) {
        Some((rest, radix)) if digits != "0" => {
            i64::from_str_radix(rest, radix).ok().filter(|_| !rest.contains(['+', '-']))
        }
        _ => base_60(digits),
    }
}

/// `1:30` is 90.
fn base_60(digits: &str) -> Option<i64> {
    let mut places = digits.split(':');
    let first: i64 = places.next()?.parse().ok()?;
    places.try_fold(first, |sum, place| {
        sum.checked_mul(60)?.checked_add(place.parse::<u8>().ok().filter(|&it| it < 60 && place.len() <= 2)?.into())
    })
}

/// Keys and values by turns. `<<` merges other mappings in, beneath this one's own entries.
fn mapping(items: &[Value]) -> Value {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in items.as_chunks().0 {
        if key.as_str() != Some("<<") {
            own.push((key.clone(), value.clone()));
            continue;
        }
        let sources = if let Value::List(list) = value { list.borrow().clone() } else { vec![value.clone()] };
        for source in sources.iter().rev() {
            if let Value::Dict(entries) = source {
                merged.extend(entries.values().cloned());
            }
        }
    }
    Value::dict(merged.into_iter().chain(own))
}

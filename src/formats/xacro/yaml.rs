//! `xacro.load_yaml`. It is built from the parser's events, to read xacro's tags for units, such as `!degrees`.

use super::scope::GLOBAL;
use super::{Expander, Value, python};
use crate::diagnostic::{Checked, Diagnostic, Place};
use foldhash::HashMap;
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::{Marker, TScalarStyle};

const MAX_DEPTH: usize = 64;

/// Each unit in radians or metres.
const UNITS: [(&str, f64); 6] = [
    ("radians", 1.0),
    ("degrees", std::f64::consts::PI / 180.0),
    ("meters", 1.0),
    ("millimeters", 0.001),
    ("foot", 0.3048),
    ("inches", 0.0254),
];

impl Expander<'_, '_> {
    pub(super) fn load_yaml(&mut self, address: &str, from: &Place) -> Checked<Value> {
        let path = self.load.locate(address, from.path(), from)?;
        let source = self.load.files.source(&path, Some(from))?;
        self.spend(10_000 + source.text.len())?;
        let file = source.span();
        let place = |mark: &Marker| {
            file.narrow(file.text.lines().nth(mark.line().saturating_sub(1)).unwrap_or(&file.text[..0]))
                .trimmed()
                .place()
        };
        let mut parser = Parser::new_from_str(file.text);
        // The lists and mappings that are open, each with its anchor.
        let (mut open, mut anchors) = (Vec::<(Vec<Value>, usize)>::new(), HashMap::default());
        loop {
            let malformed = |error: yaml_rust2::ScanError| {
                place(error.marker()).error(format!("this is not YAML: {}", error.info()))
            };
            let (event, mark) = parser.next_token().map_err(malformed)?;
            let (value, anchor) = match event {
                Event::StreamEnd => return Ok(Value::None),
                Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                    return Err(place(&mark).error(format!("this is nested deeper than the limit of {MAX_DEPTH}")));
                }
                Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                    open.push((Vec::new(), anchor));
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    let (items, anchor) = open.pop().unwrap_or_default();
                    (if event == Event::MappingEnd { mapping(&items) } else { items.into_iter().collect() }, anchor)
                }
                Event::Scalar(text, style, anchor, tag) => {
                    (self.scalar(&text, style, tag, from).map_err(|fault| fault.at(&place(&mark)))?, anchor)
                }
                Event::Alias(anchor) => (anchors.get(&anchor).cloned().unwrap_or(Value::None), 0),
                _ => continue,
            };
            self.spend(value.weight())?;
            anchors.insert(anchor, value.clone());
            match open.last_mut() {
                Some((items, _)) => items.push(value),
                None => return Ok(value),
            }
        }
    }

    fn scalar(&mut self, text: &str, style: TScalarStyle, tag: Option<Tag>, from: &Place) -> Checked<Value> {
        if let Some(tag) = tag.filter(|tag| tag.handle == "!") {
            let (_, factor) = UNITS.iter().find(|(unit, _)| *unit == tag.suffix).ok_or_else(|| {
                Diagnostic::error(format!("there is no unit `{}`", tag.suffix))
                    .suggest(&tag.suffix, UNITS.iter().map(|unit| unit.0))
            })?;
            return Ok(Value::Float(self.evaluate(&python::parse(text)?, GLOBAL, from)?.float()? * factor));
        }
        Ok(match text.to_lowercase().as_str() {
            _ if style != TScalarStyle::Plain => text.into(),
            "true" | "yes" | "on" => Value::Bool(true),
            "false" | "no" | "off" => Value::Bool(false),
            "" | "~" | "null" => Value::None,
            word => Value::parse_number(&word.replace(".inf", "inf")).unwrap_or_else(|| text.into()),
        })
    }
}

/// Keys and values by turns. `<<` merges other mappings in, beneath this one's own entries.
fn mapping(items: &[Value]) -> Value {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in items.as_chunks().0 {
        if *key != "<<".into() {
            own.push((key.clone(), value.clone()));
            continue;
        }
        let sources = if let Value::List(list) = value { list.borrow().clone() } else { vec![value.clone()] };
        for source in sources.iter().rev() {
            if let Value::Dict(entries) = source {
                merged.extend_from_slice(entries);
            }
        }
    }
    Value::Dict(merged.into_iter().chain(own).collect())
}

//! The methods of Python's text, lists and dictionaries.

use super::operators::{position, slice};
use super::value::Value::{self, Bool, Dict, Float, Int, List, Numeral, Text, Tuple};
use super::value::{check_size, unknown};
use crate::diagnostic::{Checked, Diagnostic};

pub fn call(owner: &Value, name: &str, arguments: &[Value]) -> Checked<Value> {
    Ok(match (owner, name, arguments) {
        (Text(text) | Numeral(text), _, _) => return of_text(text, name, arguments),
        (Float(number), "is_integer", []) => Bool(number.fract() == 0.0),
        (List(items), "pop", [] | [_]) => {
            let at = position(arguments.first().unwrap_or(&Int(-1)), items.borrow().len())?;
            items.borrow_mut().remove(at)
        }
        (List(_) | Tuple(_), "index", [item]) => {
            Int(owner.items()?.iter().position(|known| known == item).ok_or_else(|| item.is_not("in the list"))? as i64)
        }
        (List(_) | Tuple(_), "count", [item]) => Int(owner.items()?.iter().filter(|&it| it == item).count() as i64),
        (Dict(_), "get", [key, default @ ..]) => owner.entry(key).or(default.first().cloned()).unwrap_or(Value::None),
        (Dict(_), "copy", []) => owner.clone(),
        (List(_), "copy", []) | (Dict(_), "keys", []) => owner.items()?.into_iter().collect(),
        (Dict(entries), "values", []) => entries.values().map(|(_, value)| value.clone()).collect(),
        (Dict(entries), "items", []) => entries.values().cloned().map(|(key, it)| Value::tuple([key, it])).collect(),
        _ => return Err(unknown("method", name, arguments)),
    })
}

/// Those that change letters or trim.
fn of_text(text: &str, name: &str, arguments: &[Value]) -> Checked<Value> {
    let changed: String = match (name, arguments) {
        ("lower" | "casefold", []) => text.to_lowercase(),
        ("upper", []) => text.to_uppercase(),
        ("capitalize", []) => capitalize(text),
        ("title", []) => text.split_inclusive(|c| !is_cased(c)).map(capitalize).collect(),
        ("swapcase", []) => {
            let swap =
                |c: char| if c.is_uppercase() { c.to_lowercase().to_string() } else { c.to_uppercase().to_string() };
            text.chars().map(swap).collect()
        }
        ("strip" | "lstrip" | "rstrip", [] | [Text(_) | Value::None]) => {
            let letters = arguments.first().and_then(Value::as_str);
            let is_spare = |c: char| letters.map_or(c.is_whitespace(), |letters| letters.contains(c));
            let text = if name == "rstrip" { text } else { text.trim_start_matches(is_spare) };
            if name == "lstrip" { text } else { text.trim_end_matches(is_spare) }.into()
        }
        ("removeprefix", [start]) => text.strip_prefix(start.str()?).unwrap_or(text).into(),
        ("removesuffix", [end]) => text.strip_suffix(end.str()?).unwrap_or(text).into(),
        ("replace", [old, new, most @ ..]) => {
            check_size(text.matches(old.str()?).count(), new.str()?.len())?;
            text.replacen(old.str()?, new.str()?, limit(most.first())?)
        }
        ("zfill", [width]) => {
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            [sign, &"0".repeat(padding(text, width)?), digits].concat()
        }
        ("ljust" | "rjust" | "center", [width, fill @ ..]) => {
            let (padding, fill) = (padding(text, width)?, fill.first().map_or(Ok(" "), Value::str)?);
            check_size(padding, fill.len())?;
            let before = match name {
                "ljust" => 0,
                "rjust" => padding,
                _ => padding / 2 + (padding & width.int()? as usize & 1),
            };
            [&fill.repeat(before), text, &fill.repeat(padding - before)].concat()
        }
        ("join", [list]) => {
            let items = list.items()?;
            check_size(items.len(), text.len())?;
            items.iter().map(Value::str).collect::<Checked<Vec<_>>>()?.join(text)
        }
        _ => return inspect(text, name, arguments),
    };
    Ok(changed.into())
}

/// Those that test, search or split.
fn inspect(text: &str, name: &str, arguments: &[Value]) -> Checked<Value> {
    let all = |test: fn(char) -> bool| Bool(!text.is_empty() && text.chars().all(test));
    Ok(match (name, arguments) {
        ("isdigit" | "isdecimal", []) => all(|c| c.is_ascii_digit()),
        ("isnumeric", []) => all(char::is_numeric),
        ("isalpha", []) => all(char::is_alphabetic),
        ("isalnum", []) => all(char::is_alphanumeric),
        ("isspace", []) => all(char::is_whitespace),
        ("islower", []) => Bool(text.contains(is_cased) && !text.contains(char::is_uppercase)),
        ("isupper", []) => Bool(text.contains(is_cased) && !text.contains(char::is_lowercase)),
        ("startswith" | "endswith", [Tuple(choices)]) => {
            let answers = choices.iter().map(|choice| inspect(text, name, &[choice.str()?.into()]));
            Bool(answers.collect::<Checked<Vec<_>>>()?.contains(&Bool(true)))
        }
        ("startswith", [start]) => Bool(text.starts_with(start.str()?)),
        ("endswith", [end]) => Bool(text.ends_with(end.str()?)),
        ("count", [piece]) => Int(text.matches(piece.str()?).count() as i64),
        ("find" | "rfind" | "index" | "rindex", [piece, bounds @ ..]) => {
            match find(text, piece.str()?, bounds, name.starts_with('r'))? {
                None if name.ends_with("index") => return Err(piece.is_not("in the text")),
                found => Int(found.map_or(-1, |at| at as i64)),
            }
        }
        ("partition", [Text(mark)]) => {
            Value::tuple(text.split_once(&**mark).map_or([text, "", ""], |(a, b)| [a, mark, b]).map(Into::into))
        }
        ("rpartition", [Text(mark)]) => {
            Value::tuple(text.rsplit_once(&**mark).map_or(["", "", text], |(a, b)| [a, mark, b]).map(Into::into))
        }
        ("splitlines", []) => text.lines().map(Into::into).collect(),
        ("split" | "rsplit", [] | [_] | [_, _]) => {
            let separator = arguments.first().filter(|&given| *given != Value::None).map(Value::str).transpose()?;
            split(text, separator, limit(arguments.get(1))?, name == "rsplit")?.into_iter().map(Into::into).collect()
        }
        _ => return Err(unknown("method", name, arguments)),
    })
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn capitalize(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + &rest.to_lowercase()
}

/// How many characters a text is short of a width.
fn padding(text: &str, width: &Value) -> Checked<usize> {
    let padding = usize::try_from(width.int()?).unwrap_or(0).saturating_sub(text.chars().count());
    check_size(padding, 1).map(|()| padding)
}

/// The most times to do something. None, or a negative number, is no limit.
fn limit(most: Option<&Value>) -> Checked<usize> {
    Ok(most.map_or(Ok(-1), Value::int)?.try_into().unwrap_or(usize::MAX))
}

/// Counts in characters. `bounds` are those of a slice.
fn find(text: &str, piece: &str, bounds: &[Value], is_from_end: bool) -> Checked<Option<usize>> {
    let bound = |at| bounds.get(at).cloned().unwrap_or(Value::None);
    let cut = |start, end| slice(&text.into(), [start, end, Value::None]).map(|part| part.to_string());
    let skipped = text.chars().count() - cut(bound(0), Value::None)?.chars().count();
    let part = cut(bound(0), bound(1))?;
    let found = if is_from_end { part.rfind(piece) } else { part.find(piece) };
    Ok(found.map(|at| skipped + part[..at].chars().count()))
}

/// With no separator, it splits at each run of white space.
fn split<'t>(text: &'t str, separator: Option<&str>, most: usize, is_from_end: bool) -> Checked<Vec<&'t str>> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    match separator {
        Some("") => return Err(Diagnostic::error("the separator is empty")),
        Some(separator) if is_from_end => pieces.extend(text.rsplitn(most.saturating_add(1), separator)),
        Some(separator) => pieces.extend(text.splitn(most.saturating_add(1), separator)),
        None => loop {
            rest = if is_from_end { rest.trim_end() } else { rest.trim_start() };
            let cut = match is_from_end {
                true => rest.rsplit_once(char::is_whitespace).map(|(rest, word)| (word, rest)),
                false => rest.split_once(char::is_whitespace),
            };
            let Some((word, remaining)) = cut.filter(|_| pieces.len() < most) else {
                pieces.extend(Some(rest).filter(|last| !last.is_empty()));
                break;
            };
            pieces.push(word);
            rest = remaining;
        },
    }
    if is_from_end {
        pieces.reverse();
    }
    Ok(pieces)
}

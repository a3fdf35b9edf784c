//! The kinds of value: lists, names, numbers, keywords and colours.

use super::keys::Step;
use super::lines::mask_quotes;
use super::params::Params;
use crate::appearance::{Background, Color, Keyword};
use crate::diagnostic::{Checked, Diagnostic, Source, Span, number};
use crate::expression::{quoted_length, unquote};
use crate::geometry::Vector;

fn without_trailing_comma(value: Span<'_>) -> Span<'_> {
    value.narrow(value.text.trim_end_matches(|c: char| c == ',' || c.is_whitespace()).trim_start())
}

/// A value without the quotes around it or a trailing comma.
pub fn bare(value: Span<'_>) -> Span<'_> {
    let value = without_trailing_comma(value);
    let in_single_quotes =
        value.strip_prefix('\'').and_then(|rest| rest.find('\'')).is_some_and(|end| end + 2 == value.len());
    if in_single_quotes || quoted_length(&value) == Some(value.len()) {
        without_trailing_comma(value.slice(1..value.len() - 1))
    } else {
        value
    }
}

/// Free text, such as a label or a path.
pub fn text(value: Span) -> String {
    let value = without_trailing_comma(value);
    if value.starts_with('"') { unquote(&value).into_owned() } else { bare(value).text.to_owned() }
}

/// A name. A number is the same name with leading zeros or without.
pub fn name(value: Span) -> String {
    value.parse::<u64>().map_or_else(|_| text(value), |number| number.to_string())
}

/// The letters that `text` starts with, and the rest.
pub fn split_word(text: Span<'_>) -> (Span<'_>, Span<'_>) {
    let end = text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len());
    (text.slice(..end), text.slice(end..).trimmed())
}

/// The pieces between separators that are outside quotes and brackets.
pub fn split(value: Span<'_>, separator: u8) -> Vec<Span<'_>> {
    let mut pieces = Vec::with_capacity(4);
    let (mut depth, mut start) = (0_usize, 0);
    for (at, byte) in mask_quotes(&value).bytes().enumerate() {
        match byte {
            b'(' if separator == b',' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            _ if byte == separator && depth == 0 => {
                pieces.push(value.slice(start..at).trimmed());
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(value.slice(start..).trimmed());
    pieces
}

/// The items of a list.
pub fn items(value: Span<'_>) -> Vec<Span<'_>> {
    let value = bare(value);
    if value.is_empty() { Vec::new() } else { split(value, b',') }
}

/// The items of a list of names, in which quotes around the whole may belong to one name.
pub fn names(value: Span<'_>, is_known: impl Fn(&str) -> bool) -> Vec<Span<'_>> {
    if is_known(&name(value)) { vec![value] } else { items(value) }
}

pub fn keyword<K: Keyword>(value: Span, what: &str) -> Checked<K> {
    let word = bare(value);
    K::from_word(&word).ok_or_else(|| {
        let fault = word.error(format!("there is no {what} `{word}`"));
        fault.suggest(&word, K::words())
    })
}

/// The fault of a list that has the wrong number of items. `form` says what it takes: `Box takes 3 sizes`.
pub fn miscount(value: Span, form: &str, found: &[Span], wanted: usize) -> Diagnostic {
    let fault = value.error(format!("{form}, found {}", found.len()));
    let is_digits = |item: &Span| !item.is_empty() && item.bytes().all(|byte| byte.is_ascii_digit());
    let is_spaced = |item: &Span| item.split_whitespace().filter(|word| word.parse::<f64>().is_ok()).count() > 1;
    let after = value.rest_of_line().trim_start();
    let is_cut_by_semicolon = after
        .strip_prefix(';')
        .is_some_and(|rest| rest.trim_start_matches([' ', '-']).starts_with(|c: char| c.is_ascii_digit()));
    let step =
        value.text.split([' ', '\t', ',']).zip(value.text.split([' ', '\t', ',']).skip(1)).find(|(word, next)| {
            Step::from_word(word).is_some() && next.starts_with(|c: char| c.is_alphanumeric() || "#-(.".contains(c))
        });
    if let Some((step, _)) = step {
        fault.hint(format!("put a `|` before `{step}`"))
    } else if found.len() == 1 && value.starts_with(['(', '[']) && value.contains(',') {
        fault.hint("a list takes no brackets")
    } else if found.len() == 1 && (value.contains("..") || value.contains(" to ")) {
        fault.hint("numbers are separated by commas")
    } else if found.iter().any(is_spaced) {
        fault.hint("numbers are separated by commas, not by spaces")
    } else if found.len() < wanted && is_cut_by_semicolon {
        fault.hint("`;` starts a comment: numbers are separated by commas, and use a decimal point")
    } else if (wanted + 1..=wanted * 2).contains(&found.len())
        && found[1..].iter().filter(|item| is_digits(item)).count() >= found.len() - wanted
    {
        fault.hint("if these are decimal commas, use a decimal point: 1.5, not 1,5")
    } else {
        fault
    }
}

impl Params {
    /// Exactly `N` numbers.
    pub fn numbers<const N: usize>(&self, value: Span, form: &str) -> Checked<[f64; N]> {
        self.numbers_among(value, &items(value), form)
    }

    /// The same, where the items are split already.
    pub fn numbers_among<const N: usize>(&self, value: Span, items: &[Span], form: &str) -> Checked<[f64; N]> {
        if items.len() != N {
            return Err(miscount(value, form, items, N));
        }
        let mut numbers = [0.0; N];
        for (number, &item) in numbers.iter_mut().zip(items) {
            *number = self.evaluate(item)?;
        }
        Ok(numbers)
    }

    /// One number, the value of `key`.
    pub fn number(&self, value: Span, key: &str) -> Checked<f64> {
        self.numbers(value, &format!("{key} takes 1 number")).map(|[number]| number)
    }

    /// One number within a range.
    pub fn number_within(&self, value: Span, key: &str, range: std::ops::RangeInclusive<f64>) -> Checked<f64> {
        let found = self.number(value, key)?;
        let (low, high) = (number(*range.start()), number(*range.end()));
        if range.contains(&found) {
            Ok(found)
        } else {
            Err(value.error(format!("{key} runs from {low} to {high}, found {}", number(found))))
        }
    }

    pub fn vector(&self, value: Span, key: &str) -> Checked<Vector> {
        self.numbers::<3>(value, &format!("{key} takes 3 numbers (x, y, z)")).map(Vector::from)
    }

    /// A length that is more than zero.
    pub fn positive(&self, item: Span, what: &str) -> Checked<f64> {
        let found = self.evaluate(item)?;
        if found > 0.0 {
            Ok(found)
        } else {
            Err(item.error(format!("{what} must be more than 0, found {}", number(found))))
        }
    }

    /// A whole number. It stays an `f64`, so that a huge one can be weighed against the limits.
    pub fn whole(&self, item: Span, what: &str, least: f64) -> Checked<f64> {
        self.note_count(item);
        let found = self.evaluate(item)?;
        if (found - found.round()).abs() < 1e-9 && found.round() >= least {
            return Ok(found.round());
        }
        Err(item.error(format!("{what} must be a whole number from {least} up, found {}", number(found))))
    }

    /// A direction: `0`, `1`, `2`, a signed `X`, `Y` or `Z`, or three numbers.
    pub fn axis(&self, value: Span, items: &[Span]) -> Checked<nalgebra::Unit<Vector>> {
        const FORMS: &str = "an axis is X, Y, Z, -X…, or 0, 1, 2, or a direction x, y, z";
        let direction = if let [word] = items {
            let (sign, letter) =
                word.strip_prefix(['-', '−']).map_or((1.0, word.trim_start_matches('+')), |letter| (-1.0, letter));
            let by_number = || {
                self.evaluate(*word)
                    .ok()
                    .filter(|index| [0.0, 1.0, 2.0].contains(index) && sign > 0.0)
                    .map(|index| (index as usize, 1.0))
            };
            let by_letter = ["x", "y", "z"]
                .iter()
                .position(|known| known.eq_ignore_ascii_case(letter.trim()))
                .map(|index| (index, sign));
            let (index, sign) = by_letter
                .or_else(by_number)
                .ok_or_else(|| word.error(format!("`{word}` is not an axis")).hint(FORMS))?;
            Vector::ith(index, sign)
        } else {
            Vector::from(self.numbers_among::<3>(value, items, "a direction takes 3 numbers")?)
        };
        let longest = direction.amax();
        if longest == 0.0 {
            Err(value.error("an axis cannot be zero").hint(FORMS))
        } else {
            Ok(nalgebra::Unit::new_normalize(direction / longest))
        }
    }

    /// A CSS name, `#rrggbb`, or `r,g,b` from 0 to 255.
    pub fn color(&self, value: Span) -> Checked<Color> {
        let items = items(value);
        if let [word] = items[..] {
            return self.color_word(word);
        }
        let channels: [f64; 3] = self.numbers_among(value, &items, "a colour takes 3 numbers (r, g, b)")?;
        let looks_fractional =
            channels.iter().all(|&channel| channel <= 1.0) && channels.iter().any(|channel| channel.fract() != 0.0);
        if looks_fractional || channels.iter().any(|channel| !(0.0..=255.0).contains(channel)) {
            return Err(value.error("red, green and blue each run from 0 to 255"));
        }
        Ok(Color(channels.map(|channel| channel.round() as u8)))
    }

    pub fn background(&self, value: Span) -> Checked<Background> {
        Background::from_word(&bare(value)).map_or_else(|| self.color(value).map(Background::Solid), Ok)
    }
}

/// A CSS name or `#rrggbb`.
pub fn css_color(word: &str) -> Option<Color> {
    let is_hex = word.starts_with('#') && [4, 7].contains(&word.len());
    // The parser alone would take `255` and `bad` for hex.
    let is_name = word.chars().all(char::is_alphabetic) && !word.chars().all(|c| c.is_ascii_hexdigit());
    let [red, green, blue, alpha] = (is_hex || is_name).then(|| csscolorparser::parse(word).ok())??.to_rgba8();
    (alpha == 255).then_some(Color([red, green, blue]))
}

/// The same, or an error with the nearest name.
pub fn color_word(word: Span) -> Checked<Color> {
    css_color(&word).ok_or_else(|| {
        let fault = word
            .error(format!("`{word}` is not a colour"))
            .hint("a colour is a CSS name, #rrggbb, or r,g,b from 0 to 255");
        fault.suggest(&word, csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()))
    })
}

/// A background as a file writes it.
pub fn background(text: &str) -> Checked<Background> {
    Params::default().background(Source::new("background", text.to_owned(), None).span())
}

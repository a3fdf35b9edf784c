//! Cutting a value into pieces, with regard for quotes and brackets.

use crate::diagnostic::Span;
use crate::expression::{quoted_length, unquote};
use std::borrow::Cow;

/// The text with each quoted stretch blanked out, byte for byte, so that nothing in one counts as punctuation.
pub fn mask_quotes(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    let mut from = 0;
    while let Some(at) = text[from..].find('"').map(|at| from + at) {
        // A quote that ends a word marks inches.
        let length = quoted_length(&text[at..]).filter(|_| !text[..at].ends_with(char::is_alphanumeric));
        if let Some(length) = length {
            masked.to_mut().replace_range(at..at + length, &"_".repeat(length));
        }
        from = at + length.unwrap_or(1);
    }
    masked
}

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
pub fn free(value: Span) -> String {
    let value = without_trailing_comma(value);
    let text = if value.starts_with('"') { unquote(&value).into_owned() } else { bare(value).text.to_owned() };
    if !text.contains('\n') {
        return text;
    }
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What comes before `rad`, if the text ends so.
pub fn radians(text: &str) -> Option<&str> {
    let text = text.trim_end();
    let (number, unit) = text.split_at_checked(text.len().checked_sub(3)?)?;
    unit.eq_ignore_ascii_case("rad").then_some(number)
}

/// A name. A number is the same name with leading zeros or without.
pub fn name(value: Span) -> String {
    value.parse::<u64>().map_or_else(|_| free(value), |number| number.to_string())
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

/// A value cut at each `|`. Quotes around the whole are dropped.
pub fn pieces(value: Span<'_>) -> Vec<Span<'_>> {
    let bare = bare(value);
    split(if bare.contains('|') { bare } else { value }, b'|')
}

//! Keywords and colour words, and the fault of a list of the wrong length.

use super::keys::Step;
use super::text::bare;
use crate::appearance::{Color, Keyword};
use crate::diagnostic::{Checked, Diagnostic, Span};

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

//! The words of a formula, and how a name is quoted.

use super::Function;
use crate::diagnostic::Span;
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Number(f64),
    Name,
    Symbol(char),
    Comparison(Function),
    End,
}

/// The first token of `text`, its span, and what follows it.
pub(super) fn split_token(text: Span<'_>) -> (Token, Span<'_>, Span<'_>) {
    let text = text.narrow(text.text.trim_start());
    let (token, length) = match text.chars().next() {
        None => (Token::End, 0),
        Some('"') => quoted_length(&text).map_or((Token::Symbol('"'), 1), |length| (Token::Name, length)),
        Some(first) if is_name_char(first) => word(&text),
        Some('<') if text.starts_with("<=") => (Token::Comparison(Function::AtMost), 2),
        Some('>') if text.starts_with(">=") => (Token::Comparison(Function::AtLeast), 2),
        Some('<') => (Token::Comparison(Function::Less), 1),
        Some('>') => (Token::Comparison(Function::Greater), 1),
        // Word processors and web pages set a true minus sign or a dash.
        Some(minus @ ('−' | '–')) => (Token::Symbol('-'), minus.len_utf8()),
        Some(symbol) => (Token::Symbol(symbol), symbol.len_utf8()),
    };
    (token, text.slice(..length), text.slice(length..))
}

fn word(text: &str) -> (Token, usize) {
    let end_from = |start: usize| text[start..].find(|c| !is_name_char(c)).map_or(text.len(), |end| start + end);
    let end = end_from(0);
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return (Token::Name, end);
    }
    let has_signed_exponent = text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']);
    let number_end = if has_signed_exponent { end_from(end + 1) } else { end };
    text[..number_end].parse().map_or((Token::Name, end), |number| (Token::Number(number), number_end))
}

fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// Whether a formula can hold this name without quotes.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_name_char) && word(name).0 == Token::Name
}

/// The length of the quoted text that `text` starts with, quotes included. Inside it, `""` is one quote.
pub fn quoted_length(text: &str) -> Option<usize> {
    let mut end = 0;
    while text[end..].starts_with('"') {
        end += text[end + 1..].find('"')? + 2;
    }
    (end > 0).then_some(end)
}

/// A name as it is written in a formula or a list.
pub fn quote(name: &str) -> Cow<'_, str> {
    if is_plain_name(name) { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")).into() }
}

/// The name that some text stands for.
pub fn unquote(text: &str) -> Cow<'_, str> {
    if quoted_length(text) == Some(text.len()) {
        text[1..text.len() - 1].replace("\"\"", "\"").into()
    } else {
        text.into()
    }
}

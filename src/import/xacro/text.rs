//! Cuts text into plain pieces, `${expression}` and `$(command)`.

use crate::diagnostic::{Checked, Diagnostic};
use crate::import::xml;

pub enum TextPiece<'t> {
    Plain(&'t str),
    /// With its `$` and its brackets.
    Bracketed(&'t str),
}

/// The first piece of a text, and the rest.
pub fn first_piece(text: &str) -> Checked<(TextPiece<'_>, &str)> {
    let after = text.trim_start_matches('$');
    let dollars = text.len() - after.len();
    if dollars == 0 || !after.starts_with(['{', '(']) {
        let (plain, rest) = text.split_at(dollars + after.find('$').unwrap_or(after.len()));
        return Ok((TextPiece::Plain(plain), rest));
    }
    if dollars > 1 {
        // `$${` is a plain `${`.
        return Ok((TextPiece::Plain(&text[1..dollars]), after));
    }
    let unclosed = || Diagnostic::error(format!("`{}` is never closed", xml::excerpt(text.trim_end())));
    let (written, rest) = text.split_at(2 + closing(after).ok_or_else(unclosed)?);
    Ok((TextPiece::Bracketed(written), rest))
}

/// Where the bracket that a text starts with is closed.
fn closing(text: &str) -> Option<usize> {
    let (open, close) = if text.starts_with('{') { ('{', '}') } else { ('(', ')') };
    let mut depth = 0;
    text.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })
}

//! Values that run over several lines. Such a value stays one stretch of the file, so that a fault in it has its own
//! line. The comments within it are blanked out, in a copy of the file.

use super::keys::{Kind, ShapeKey};
use super::lines::{Extent, ParsedLine};
use super::text;
use crate::appearance::Keyword;
use crate::diagnostic::{Source, Span};
use std::{ops::Range, sync::Arc};

/// The text of a line that has no key, in a section of this kind.
pub fn keyless(line: ParsedLine, kind: Kind, file: Span<'_>) -> Option<Span<'_>> {
    match line {
        ParsedLine::Keyless(code) => Some(code.within(file)),
        ParsedLine::Entry(entry) => {
            let [key, value] = entry.map(|extent| extent.within(file));
            let code = file.slice(key.range().start..value.range().end);
            // An `=` may belong to a comparison, or to the param of an `Include`.
            let compares = key.ends_with(['<', '>']) && code[key.len()..].starts_with('=');
            (compares || (kind == Kind::Object && key.contains('|'))).then_some(code)
        }
        ParsedLine::Header(_) | ParsedLine::Broken => None,
    }
}

/// Whether a line is a key and its value, with the `=` left out.
fn lacks_its_sign(code: Span, kind: Kind) -> bool {
    let (word, rest) = text::split_word(code);
    let is_shape = kind == Kind::Object && ShapeKey::from_word(&word).is_some();
    rest.starts_with(|first: char| first.is_alphanumeric() || first == '#')
        && (is_shape || kind.keys().iter().any(|key| key.eq_ignore_ascii_case(&word)))
}

#[derive(Default)]
pub struct Joiner {
    comments: Vec<Range<usize>>,
}

impl Joiner {
    /// Adds a line with no key to the value above it, if it continues that.
    pub fn join(&mut self, value: &mut Extent, code: Span, kind: Kind, file: Span) -> bool {
        let above = value.within(file);
        let is_unfinished = above.ends_with([',', '|', '(', '+', '-', '*', '/']) && !lacks_its_sign(code, kind);
        if !(is_unfinished || code.starts_with(['|', ')'])) {
            return false;
        }
        // Only an object's values have steps, so elsewhere a `|` does nothing but continue.
        let mark = usize::from(kind != Kind::Object && code.starts_with('|'));
        let gap = above.range().end..code.range().start + mark;
        if !file[gap.clone()].trim().is_empty() {
            self.comments.push(gap);
        }
        let start = if above.is_empty() { code.slice(mark..).trimmed() } else { above }.range().start;
        *value = Extent::of(file.slice(start..code.range().end));
        true
    }

    /// The copy of the file, if one is needed.
    pub fn finish(self, file: Span) -> Option<Arc<Source>> {
        (!self.comments.is_empty()).then(|| file.blanked(&self.comments))
    }
}

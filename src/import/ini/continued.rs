//! Values that run over several lines. Such a value stays one stretch of the file, so that a fault in it has its own
//! line. The comments within it are blanked out, in a copy of the file.

use super::keys::Kind;
use super::lines::{Extent, ParsedLine};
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

#[derive(Default)]
pub struct Joiner {
    comments: Vec<Range<usize>>,
}

impl Joiner {
    /// Adds a line with no key to the value above it, if it continues that.
    pub fn join(&mut self, value: &mut Extent, code: Span, file: Span) -> bool {
        let above = value.within(file);
        if !(code.starts_with('|') || above.ends_with(',')) {
            return false;
        }
        let gap = above.range().end..code.range().start;
        if !file[gap.clone()].trim().is_empty() {
            self.comments.push(gap);
        }
        let start = if above.is_empty() { code } else { above }.range().start;
        *value = Extent::of(file.slice(start..code.range().end));
        true
    }

    /// The copy of the file, if one is needed.
    pub fn finish(self, file: Span) -> Option<Arc<Source>> {
        (!self.comments.is_empty()).then(|| file.blanked(&self.comments))
    }
}

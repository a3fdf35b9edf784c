//! A file's text, and pieces of it that remember where they came from.

use super::Diagnostic;
use std::{
    fmt,
    ops::{Deref, Range},
    path::PathBuf,
    sync::{Arc, OnceLock},
};

/// The text of a file, with `\n` line ends.
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// The line that brought this file in.
    pub included_from: Option<Place>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: String, included_from: Option<Place>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text, included_from, line_starts: OnceLock::new() })
    }

    /// The whole text.
    pub fn span(self: &Arc<Self>) -> Span<'_> {
        Span { source: self, text: &self.text }
    }

    /// The line that holds a byte, counted from 1, and its extent.
    pub(super) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at as u32 + 1)).collect()
        });
        let number = starts.partition_point(|&start| start as usize <= offset);
        (number, starts[number - 1] as usize..starts.get(number).map_or(self.text.len(), |&next| next as usize - 1))
    }
}

/// A borrowed piece of a source, which reads as a `str`.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    source: &'a Arc<Source>,
    pub text: &'a str,
}

impl<'a> Span<'a> {
    /// `piece`, which must be a slice of the same source.
    pub fn narrow(self, piece: &'a str) -> Self {
        Self { source: self.source, text: piece }
    }

    pub fn slice(self, range: impl std::slice::SliceIndex<str, Output = str>) -> Self {
        self.narrow(&self.text[range])
    }

    pub fn trimmed(self) -> Self {
        self.narrow(self.text.trim())
    }

    /// Where it lies in its source, in bytes.
    pub fn range(self) -> Range<usize> {
        let start = self.text.as_ptr() as usize - self.source.text.as_ptr() as usize;
        start..start + self.text.len()
    }

    /// What follows it on its line.
    pub fn rest_of_line(self) -> &'a str {
        self.source.text[self.range().end..].lines().next().unwrap_or_default()
    }

    pub fn place(self) -> Place {
        Place { source: self.source.clone(), range: self.range() }
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&self.place())
    }
}

impl Deref for Span<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text
    }
}

/// For quoting in a message: a long piece is cut short.
impl fmt::Display for Span<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.text.char_indices().nth(60) {
            Some((cut, _)) => write!(f, "{}…", &self.text[..cut]),
            None => f.write_str(self.text),
        }
    }
}

/// A piece of a file. It prints as `file:line`.
#[derive(Clone)]
pub struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) range: Range<usize>,
}

impl Place {
    /// Its line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_at(self.range.start).0
    }

    /// Its file.
    pub fn path(&self) -> &std::path::Path {
        &self.source.path
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.path().display(), self.line())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

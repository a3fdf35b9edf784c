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
    origin: Arc<Origin>,
    pub text: String,
    line_starts: OnceLock<Vec<u32>>,
}

struct Origin {
    path: PathBuf,
    included_from: Option<Location>,
}

impl Source {
    /// `included_from` is the line that brought this file in.
    pub fn new(path: impl Into<PathBuf>, text: String, included_from: Option<Location>) -> Arc<Self> {
        Arc::new(Self {
            origin: Arc::new(Origin { path: path.into(), included_from }),
            text,
            line_starts: OnceLock::new(),
        })
    }

    /// The whole text.
    pub fn span(&self) -> Span<'_> {
        Span { source: self, text: &self.text }
    }

    /// The line that holds a byte, counted from 1, and its extent.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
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
    source: &'a Source,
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

    /// A copy of its whole source with spaces in these ranges, and everything else where it was.
    pub fn blanked(self, ranges: &[Range<usize>]) -> Arc<Source> {
        let mut text = self.source.text.clone();
        for range in ranges {
            let blank: String =
                text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
            text.replace_range(range.clone(), &blank);
        }
        Arc::new(Source { origin: self.source.origin.clone(), text, line_starts: OnceLock::new() })
    }

    pub fn location(self) -> Location {
        // A line may be a whole file long.
        const MARGIN: usize = 300;
        let (text, range) = (&self.source.text, self.range());
        let (line, extent) = self.source.line_at(range.start);
        let start = extent.start.max(text.floor_char_boundary(range.start.saturating_sub(MARGIN)));
        let end = extent.end.min(text.floor_char_boundary(range.start + MARGIN));
        let (origin, marked) = (self.source.origin.clone(), range.start - start..range.end.min(end) - start);
        Location(Arc::new(Excerpt { origin, line, offset: range.start, text: text[start..end].into(), marked }))
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(&self.location())
    }
}

impl Deref for Span<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text
    }
}

/// For quoting in a message: a long piece is cut short, as is one of several lines.
impl fmt::Display for Span<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.text.char_indices().enumerate().find(|&(count, (_, c))| count == 60 || c == '\n') {
            Some((_, (cut, _))) => write!(f, "{}…", &self.text[..cut]),
            None => f.write_str(self.text),
        }
    }
}

/// A source location: a piece of one line of a file. It prints as `file:line`.
#[derive(Clone)]
pub struct Location(pub(super) Arc<Excerpt>);

/// A copy of one line, so that a model does not keep all of its file in memory.
pub(super) struct Excerpt {
    origin: Arc<Origin>,
    line: usize,
    /// Where the marked part starts in the file.
    pub offset: usize,
    pub text: Box<str>,
    pub marked: Range<usize>,
}

impl Location {
    /// A piece of one line, of a file that is not kept whole.
    pub(crate) fn in_line(path: &std::path::Path, line: usize, text: &str, marked: Range<usize>) -> Self {
        let Self(own) = Source::new(path, text.into(), None).span().slice(marked).location();
        let (origin, text, marked) = (own.origin.clone(), own.text.clone(), own.marked.clone());
        // With no offset to go by, the line keeps faults in order.
        Self(Arc::new(Excerpt { origin, line: line + own.line - 1, offset: line, text, marked }))
    }

    /// Its line, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// Its file.
    pub fn path(&self) -> &std::path::Path {
        &self.0.origin.path
    }

    /// This place, the line that included its file, and so on outward.
    pub(super) fn includes(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |location| location.0.origin.included_from.as_ref())
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.path().display(), self.line())
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

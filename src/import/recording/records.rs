//! One record of a CSV file, which knows where it came from.

use super::cells::{CellSplitter, number};
use super::lines::{Arrival, LineReader};
use crate::diagnostic::{Checked, Diagnostic, Location};
use std::{
    io,
    path::{Path, PathBuf},
};

pub struct Record {
    path: PathBuf,
    pub delimiter: u8,
    /// The line that it starts on.
    pub line: usize,
    pub text: String,
    pub cells: CellSplitter,
    /// The first record, and how many cells it has.
    header: (String, usize),
}

impl Record {
    pub fn new(path: &Path, delimiter: u8, line: usize, text: &str) -> Self {
        let mut cells = CellSplitter::new(delimiter);
        cells.split(text);
        let header = (text.into(), cells.count());
        Self { path: path.into(), delimiter, line, text: text.into(), cells, header }
    }

    /// Becomes the next record that is not empty, a comment, or the header again.
    pub fn read(&mut self, lines: &mut LineReader, may_wait: bool) -> Checked<Arrival> {
        loop {
            self.text.clear();
            match lines.read(&mut self.text, may_wait).map_err(cannot_read(&self.path))? {
                Arrival::Ready => self.line = lines.number,
                other => return Ok(other),
            }
            if self.text.trim_start_matches('\u{feff}').is_empty()
                || is_comment(&self.text)
                || self.text == self.header.0
            {
                continue;
            }
            if !self.cells.split(&self.text) {
                self.close_quote(lines)?;
            }
            if self.cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(Arrival::Ready);
            }
        }
    }

    /// A quoted cell may run over several lines, but a stray quote must not swallow the rows after it.
    fn close_quote(&mut self, lines: &mut LineReader) -> Checked<()> {
        loop {
            let (known, column) = (self.text.len(), self.cells.count());
            self.text.push('\n');
            let has_ended = lines.read(&mut self.text, true).map_err(cannot_read(&self.path))? == Arrival::Ended;
            let next = self.text[known + 1..].to_owned();
            if has_ended || self.is_like_a_row(&next) {
                self.text.truncate(known);
                if !has_ended {
                    lines.put_back(next);
                }
                return Err(self.error(column, "this quote is never closed".into()));
            }
            if self.cells.go_on(&next) {
                return Ok(());
            }
        }
    }

    fn is_like_a_row(&self, line: &str) -> bool {
        let cells = || line.split(char::from(self.delimiter));
        cells().count() >= self.header.1 && cells().any(|cell| number(cell.trim()).is_some())
    }

    pub fn error(&self, column: usize, message: String) -> Diagnostic {
        Location::in_line(&self.path, self.line, &self.text, self.cells.extent(&self.text, column)).error(message)
    }
}

/// A spreadsheet's faults, such as `#N/A`, `#NV` and `###`, start as comments do.
pub fn is_comment(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('#') else { return false };
    let (word, rest) = rest.split_once([',', ';', '\t']).unwrap_or((rest, ""));
    let is_code = word.starts_with(|own: char| own.is_uppercase() || own == '#')
        && !word.trim_end().contains(|own: char| own.is_lowercase() || own == ' ');
    let has_number_next = rest.split([',', ';', '\t']).next().and_then(|cell| number(cell.trim())).is_some();
    !(is_code && (word.contains(['!', '?', '/']) || has_number_next))
}

pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::error(format!("cannot read {}: {error}", path.display()))
}

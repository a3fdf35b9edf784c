//! One record of a CSV file, which knows where it came from.

use super::cells::CellSplitter;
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
}

impl Record {
    pub fn new(path: &Path, delimiter: u8, line: usize, text: &str) -> Self {
        let mut cells = CellSplitter::new(delimiter);
        cells.split(text);
        Self { path: path.into(), delimiter, line, text: text.into(), cells }
    }

    /// Becomes the next record that is not empty or a comment. `first` is a line that has been read already.
    pub fn read(
        &mut self,
        lines: &mut LineReader,
        mut first: Option<(usize, String)>,
        may_wait: bool,
    ) -> Checked<Arrival> {
        loop {
            if let Some(first) = first.take() {
                (self.line, self.text) = first;
            } else {
                self.text.clear();
                match lines.read(&mut self.text, may_wait).map_err(cannot_read(&self.path))? {
                    Arrival::Ready => self.line = lines.number,
                    other => return Ok(other),
                }
            }
            if self.text.trim_start_matches('\u{feff}').is_empty() || is_comment(&self.text) {
                continue;
            }
            let mut is_closed = self.cells.split(&self.text);
            while !is_closed {
                self.text.push('\n');
                let known = self.text.len();
                if lines.read(&mut self.text, true).map_err(cannot_read(&self.path))? == Arrival::Ended {
                    return Err(self.error(self.cells.iter().count(), "this quote is never closed".into()));
                }
                is_closed = self.cells.go_on(&self.text[known..]);
            }
            if self.cells.iter().any(|cell| !cell.is_empty()) {
                return Ok(Arrival::Ready);
            }
        }
    }

    pub fn error(&self, column: usize, message: String) -> Diagnostic {
        Location::in_line(&self.path, self.line, &self.text, self.cells.extent(&self.text, column)).error(message)
    }
}

/// A spreadsheet's faults, such as `#N/A` and `#REF!`, start as comments do.
pub fn is_comment(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('#') else { return false };
    let word = rest.split([',', ';', '\t']).next().unwrap_or_default().trim_end();
    let is_code = word.starts_with(char::is_uppercase) && !word.contains(|own: char| own.is_lowercase() || own == ' ');
    !(is_code && word.contains(['!', '?', '/']))
}

pub fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::error(format!("cannot read {}: {error}", path.display()))
}

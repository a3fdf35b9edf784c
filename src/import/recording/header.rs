//! Finds the header, below any title or comments.

use super::cells::{CellSplitter, DELIMITERS, number};
use super::headings::{Heading, suggest};
use super::lines::{Arrival, LineReader};
use super::records::{Record, cannot_read, is_comment};
use crate::diagnostic::{Checked, Diagnostic};
use crate::limits::RECORDING_PREAMBLE;
use crate::model::Model;
use std::path::Path;

/// A title such as `Joint, elbow` may have numbers under it, so the search goes on for so many rows below such a line.
const ROWS_SEARCHED: usize = 20;

pub struct Header {
    pub record: Record,
    pub headings: Vec<Heading>,
}

impl Header {
    /// It is the line that names most, among those above the rows of numbers. `lines` are left just after it.
    pub fn find(model: &Model, path: &Path, lines: &mut LineReader, is_stream: bool) -> Checked<Self> {
        let (mut best, mut below, mut rows) = (None::<Self>, Vec::new(), 0);
        // What the error points at if there is no header: the last line of words above the numbers.
        let (mut last_words, mut has_numbers) = (None, false);
        while lines.number < RECORDING_PREAMBLE.most && rows < best.as_ref().map_or(1, Self::rows_to_confirm) {
            // A stream may be waiting for an answer to its header.
            let may_wait = !is_stream || (rows == 0 && best.as_ref().is_none_or(Self::may_be_title));
            let mut text = String::new();
            if lines.read(&mut text, may_wait).map_err(cannot_read(path))? != Arrival::Ready {
                break;
            }
            let (own, to_beat) = (Self::of_line(model, path, lines.number, &text), best.as_ref().and_then(Self::rank));
            if best.as_ref().is_some_and(|best| best.has_number_in(&text)) {
                rows += 1;
            } else if own.rank() > to_beat || (own.rank() == to_beat && to_beat.is_some() && rows == 0) {
                (best, below, rows) = (Some(own), Vec::new(), 0);
                continue;
            } else if best.is_none() && own.headings.iter().any(|&heading| heading != Heading::Blank) {
                has_numbers |= last_words.is_some() && own.is_mostly_numbers();
                if !has_numbers {
                    last_words = Some(own);
                } else if is_stream {
                    break;
                }
            }
            below.extend(best.is_some().then_some(text));
        }
        below.into_iter().rev().for_each(|text| lines.put_back(text));
        best.ok_or_else(|| missing(model, path, last_words, !has_numbers && lines.number >= RECORDING_PREAMBLE.most))
    }

    fn rows_to_confirm(&self) -> usize {
        if self.may_be_title() { ROWS_SEARCHED } else { 1 }
    }

    /// As `Joint, elbow` and `# elbow` may be.
    fn may_be_title(&self) -> bool {
        let is_remark = is_comment(&self.record.text) || self.headings.first() == Some(&Heading::Unknown);
        self.is_prose() || (is_remark && self.name_count() == 1)
    }

    /// Whether it is a comment with words that name nothing.
    fn is_prose(&self) -> bool {
        is_comment(&self.record.text) && self.headings.contains(&Heading::Unknown)
    }

    fn name_count(&self) -> usize {
        self.headings.iter().filter(|heading| heading.is_read()).count()
    }

    /// A line, split in the way that gives most names, and then most cells.
    fn of_line(model: &Model, path: &Path, line: usize, text: &str) -> Self {
        let split = |delimiter: u8| {
            let record = Record::new(path, delimiter, line, text);
            let headings = record.cells.iter().map(|cell| Heading::of(model, cell)).collect();
            Self { record, headings }
        };
        let worth = |own: &Self| (own.rank(), own.headings.len());
        let better = |best: Self, other: Self| if worth(&other) > worth(&best) { other } else { best };
        DELIMITERS[1..].iter().map(|&delimiter| split(delimiter)).fold(split(DELIMITERS[0]), better)
    }

    /// How much it looks like a header, if it names anything that moves.
    fn rank(&self) -> Option<(bool, usize, bool)> {
        let moves_something = self.headings.iter().any(|heading| heading.moves_something());
        moves_something.then(|| (!self.is_prose(), self.name_count(), !is_comment(&self.record.text)))
    }

    fn is_mostly_numbers(&self) -> bool {
        let words = self.record.cells.iter().flat_map(str::split_whitespace);
        words.map(|word| if number(word).is_some() { 1 } else { -1 }).sum::<i64>() > 0
    }

    /// Whether a line has a number in a column that this would read.
    fn has_number_in(&self, text: &str) -> bool {
        let mut cells = CellSplitter::new(self.record.delimiter);
        cells.split(text);
        !is_comment(text) && cells.iter().zip(&self.headings).any(|(cell, own)| own.is_read() && number(cell).is_some())
    }

    /// The headings that name nothing, with their columns.
    pub fn unknown(&self) -> (Vec<usize>, Vec<&str>) {
        self.record.cells.iter().enumerate().filter(|&(column, _)| self.headings[column] == Heading::Unknown).unzip()
    }
}

fn missing(model: &Model, path: &Path, nearest: Option<Header>, gave_up: bool) -> Diagnostic {
    let Some(nearest) = nearest else { return Diagnostic::error(format!("{} is empty", path.display())) };
    let searched = if gave_up { format!(", within {RECORDING_PREAMBLE}") } else { String::new() };
    let fault = nearest.record.error(0, format!("there is no header that names a joint to drive{searched}"));
    let names = nearest.unknown().1;
    if names.len() == 1 && names[0].split(' ').any(|word| Heading::of(model, word).is_read()) {
        return fault.hint("put commas, tabs or semicolons between the columns");
    }
    suggest(fault, model, &names)
}

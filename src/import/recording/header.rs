//! Finds the header, below any title or comments.

use super::cells::{CellSplitter, DELIMITERS, number};
use super::headings::{Heading, suggest};
use super::lines::{Arrival, LineReader};
use super::records::{Record, cannot_read, is_comment};
use crate::diagnostic::{Checked, Diagnostic};
use crate::limits::RECORDING_PREAMBLE;
use crate::model::Model;
use std::path::Path;

pub struct Header {
    pub record: Record,
    pub headings: Vec<Heading>,
    /// The line after it, if that had to be read to tell that this is the header.
    pub next_line: Option<(usize, String)>,
}

impl Header {
    /// It is the line that names most, among those above the first row of numbers. A `stream` may wait for an answer
    /// to its header, so there a line in which every cell names something is taken at once.
    pub fn find(model: &Model, path: &Path, lines: &mut LineReader, is_stream: bool) -> Checked<Self> {
        // What is taken for the header if there is none: the last line above the numbers.
        let (mut best, mut last_words, mut has_numbers) = (None::<Self>, None, false);
        while lines.number < RECORDING_PREAMBLE.most {
            let mut text = String::new();
            if lines.read(&mut text, true).map_err(cannot_read(path))? == Arrival::Ended {
                break;
            }
            if best.as_ref().is_some_and(|best| best.has_number_in(&text)) {
                best.iter_mut().for_each(|best| _ = best.next_line.get_or_insert((lines.number, text.clone())));
                // Any line of words in between is then read first, and is an error.
                break;
            }
            let own = Self::of_line(model, path, lines.number, &text);
            if own.headings.iter().all(|&heading| heading == Heading::Blank) {
                continue;
            }
            let is_whole = own.headings.iter().all(|&heading| heading != Heading::Unknown);
            if own.rank().is_some() && own.rank() >= best.as_ref().and_then(Self::rank) {
                best = Some(own);
                if is_stream && is_whole {
                    break;
                }
            } else if let Some(best) = best.as_mut().filter(|_| !is_comment(&text)) {
                best.next_line.get_or_insert((lines.number, text));
            } else if best.is_none() {
                has_numbers |= last_words.is_some() && own.is_mostly_numbers();
                if !has_numbers {
                    last_words = Some(own);
                } else if is_stream {
                    break;
                }
            }
        }
        best.ok_or_else(|| missing(model, path, last_words, !has_numbers && lines.number >= RECORDING_PREAMBLE.most))
    }

    /// A line, split in the way that gives most names, and then most cells.
    fn of_line(model: &Model, path: &Path, line: usize, text: &str) -> Self {
        let split = |delimiter: u8| {
            let record = Record::new(path, delimiter, line, text);
            let headings = record.cells.iter().map(|cell| Heading::of(model, cell)).collect();
            Self { record, headings, next_line: None }
        };
        let worth = |own: &Self| (own.rank(), own.headings.len());
        let better = |best: Self, other: Self| if worth(&other) > worth(&best) { other } else { best };
        DELIMITERS[1..].iter().map(|&delimiter| split(delimiter)).fold(split(DELIMITERS[0]), better)
    }

    /// How much it looks like a header, if it names anything that moves.
    fn rank(&self) -> Option<(usize, bool)> {
        let named = self.headings.iter().filter(|heading| heading.is_read()).count();
        self.headings.iter().any(|heading| heading.moves_something()).then(|| (named, !is_comment(&self.record.text)))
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

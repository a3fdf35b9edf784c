//! A line of CSV as cells, and a cell as a number.

use csv_core::{ReadRecordResult, ReaderBuilder};
use std::ops::Range;

/// The first is taken for a single column, whose commas can only be decimal.
pub const DELIMITERS: [u8; 3] = *b";\t,";

pub struct CellSplitter {
    delimiter: u8,
    parser: csv_core::Reader,
    /// The cells without their quotes, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    filled: [usize; 2],
}

impl CellSplitter {
    pub fn new(delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Self { delimiter, parser, bytes: Vec::new(), ends: Vec::new(), filled: [0; 2] }
    }

    /// Takes a new line. Returns whether its quotes are all closed.
    pub fn split(&mut self, line: &str) -> bool {
        self.parser.reset();
        self.filled = [0; 2];
        self.go_on(line)
    }

    /// Takes the next line of a quoted cell, and returns the same.
    pub fn go_on(&mut self, line: &str) -> bool {
        let mut result = ReadRecordResult::InputEmpty;
        // To the parser, no input means the end of the file.
        for piece in [line, "\n"].into_iter().filter(|piece| !piece.is_empty()) {
            let [bytes, ends] = self.filled;
            self.bytes.resize(self.bytes.len().max(bytes + piece.len() + 1), 0);
            self.ends.resize(self.ends.len().max(ends + piece.len() + 1), 0);
            let read = self.parser.read_record(piece.as_bytes(), &mut self.bytes[bytes..], &mut self.ends[ends..]);
            (result, self.filled) = (read.0, [bytes + read.2, ends + read.3]);
        }
        result == ReadRecordResult::Record
    }

    /// How many cells have ended.
    pub fn count(&self) -> usize {
        self.filled[1]
    }

    /// Each without its padding. A quote after a space is not CSV's, so it is still there to be taken off.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let (text, mut start) = (str::from_utf8(&self.bytes[..self.filled[0]]).unwrap_or_default(), 0);
        self.ends[..self.filled[1]].iter().map(move |&end| {
            let cell = text.get(std::mem::replace(&mut start, end)..end).unwrap_or_default().trim();
            cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
        })
    }

    /// Where a cell is in its line, to point at.
    pub fn extent(&self, line: &str, column: usize) -> Range<usize> {
        let starts = line.match_indices(char::from(self.delimiter)).map(|(at, _)| at + 1);
        let start = std::iter::once(0).chain(starts).nth(column).unwrap_or(line.len());
        let cell = self.iter().nth(column).unwrap_or_default();
        line[start..].find(cell).map_or(start..start, |at| start + at..start + at + cell.len())
    }
}

/// A finite number, with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    let retyped = || cell.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok();
    cell.parse().ok().or_else(retyped).filter(|number: &f64| number.is_finite())
}

/// Whether a number's comma could group thousands, as in `1,000`.
pub fn may_be_grouped(cell: &str) -> bool {
    let parts = cell.trim_start_matches(['-', '−', '+']).split_once(',');
    parts.is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3)
}

/// A number as its whole part and the rest. Seconds since 1970 have too many digits for one float.
pub fn whole_and_fraction(cell: &str, value: f64) -> [f64; 2] {
    let parts = cell.find(['.', ',']).filter(|_| value > 1e3 && !cell.contains(['e', 'E']));
    parts.and_then(|mark| Some([number(&cell[..mark])?, number(&cell[mark..])?])).unwrap_or([value, 0.0])
}

//! Tells a decimal comma from one that groups thousands, in a file whose columns are parted by commas too.

use super::cells::may_be_grouped;
use super::records::Record;
use crate::diagnostic::Diagnostic;

#[derive(Default)]
pub enum GroupingEvidence {
    #[default]
    NoComma,
    /// Every comma so far has three digits after it.
    InDoubt(Diagnostic),
    Decimal,
}

impl GroupingEvidence {
    /// Takes a number that has a comma.
    pub fn note(&mut self, record: &Record, column: usize, cell: &str) {
        if record.delimiter != b',' || !may_be_grouped(cell) {
            *self = Self::Decimal;
        } else if matches!(self, Self::NoComma) {
            let fault = record.error(column, format!("the comma in `{cell}` may be decimal, or may group thousands"));
            *self = Self::InDoubt(fault.hint("write numbers with a decimal point, and do not group the thousands"));
        }
    }

    pub fn doubt(&self) -> Option<Diagnostic> {
        if let Self::InDoubt(fault) = self { Some(fault.clone()) } else { None }
    }
}

//! A sweep or a recording as CSV. A measure that has no value leaves its cell empty.

use crate::cli::columns::{Cell, Columns};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use std::io::Write;

pub struct CsvTable<'a> {
    out: &'a mut dyn Write,
    /// It waits for the first rows, so that what cannot start prints nothing.
    heading: Vec<u8>,
}

impl<'a> CsvTable<'a> {
    pub fn new(columns: &Columns, out: &'a mut dyn Write) -> Result<Self> {
        Ok(Self { out, heading: lines([Vec::from_iter(columns.headings.iter().map(|(name, _)| as_text(name)))])? })
    }

    /// They are flushed, since the reader may be waiting for them.
    pub fn write(&mut self, rows: &[Vec<Cell>]) -> Result<()> {
        let numbers = |row: &Vec<Cell>| Vec::from_iter(row.iter().map(|cell| cell.ok()));
        let chunks: Vec<_> = rows.par_chunks(256).map(|rows| lines(rows.iter().map(numbers))).collect::<Result<_>>()?;
        [std::mem::take(&mut self.heading)].iter().chain(&chunks).try_for_each(|text| self.out.write_all(text))?;
        Ok(self.out.flush()?)
    }
}

fn lines(rows: impl IntoIterator<Item = impl Serialize>) -> Result<Vec<u8>> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| table.serialize(row))?;
    Ok(table.into_inner().map_err(|error| error.into_error())?)
}

/// A spreadsheet would take these for the start of a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name.into() }
}

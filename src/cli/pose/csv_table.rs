//! A sweep as CSV. A measure that has no value leaves its cell empty.

use crate::cli::columns::{Cell, Columns};
use crate::cli::sweep::Run;
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use std::io::Write;

pub fn write(run: &Run, columns: &Columns, mut out: impl Write) -> Result<()> {
    // The heading waits for the first rows, so that a sweep that cannot start prints nothing.
    let mut heading = lines([Vec::from_iter(columns.headings.iter().map(|(name, _)| as_text(name)))])?;
    run.rows(columns, |rows| {
        let numbers = |row: &Vec<Cell>| Vec::from_iter(row.iter().map(|cell| cell.ok()));
        let chunks: Vec<_> = rows.par_chunks(256).map(|rows| lines(rows.iter().map(numbers))).collect::<Result<_>>()?;
        Ok([std::mem::take(&mut heading)].iter().chain(&chunks).try_for_each(|text| out.write_all(text))?)
    })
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

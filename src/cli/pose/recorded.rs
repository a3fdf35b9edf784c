//! A row of CSV for each row of a recording, as they come.

use super::csv_table::CsvTable;
use crate::cli::columns::Columns;
use crate::cli::sweep::Sweep;
use crate::cli::tabulate::{self, Tabulator};
use anyhow::Result;
use armini::{Mechanism, Meter, Posing, RecordingReader};
use std::{io::Write, iter, sync::Arc};

pub fn write(
    mechanism: &Arc<Mechanism>,
    reader: RecordingReader,
    posing: &Posing,
    names: &[String],
    out: &mut dyn Write,
) -> Result<()> {
    let (swept, meter) = (Sweep::row_heading(mechanism, reader.is_batch()), Meter::new(mechanism));
    let columns = Columns::all(mechanism, swept, reader.has_root()).choose(mechanism, names)?;
    let (mut csv, mut table, is_stream) = (CsvTable::new(&columns, out)?, Tabulator::new(&columns), reader.is_stream());
    let (mut states, mut batch, mut has_doubted) = (reader.states(posing)?, Vec::new(), false);
    if is_stream {
        // The other program may read the header before it sends a row.
        csv.write(&[])?;
    }
    let outcome = loop {
        let Some(first) = states.next() else { break Ok(()) };
        let filled =
            tabulate::fill(&mut batch, mechanism, &mut iter::once(first).chain(iter::from_fn(|| states.next_ready())));
        crate::cli::show(&states.reader.take_warnings());
        // A stream's unit cannot be told ahead, and its end may never come.
        if let Some(doubt) = states.reader.doubt().filter(|_| is_stream && filled.is_ok() && !has_doubted) {
            crate::cli::warn(format!("so far, {}", doubt.summary()));
            has_doubted = true;
        }
        if !batch.is_empty() {
            csv.write(&table.rows(mechanism, &meter, &batch))?;
        }
        if filled.is_err() {
            break filled;
        }
    };
    table.warn_of_gaps(swept.0);
    outcome
}

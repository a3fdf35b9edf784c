//! Reads columns from states, a batch at a time, and keeps count of the cells that have no value.

use super::columns::{Cell, Columns};
use anyhow::Result;
use armini::text::{count, number};
use armini::{Diagnostic, Mechanism, Meter, State, Undefined};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// States follow one from another, but this many at a time are measured on all threads.
const BATCH: usize = 2048;

/// A state, and the value there of what is swept.
pub type SweptState = (f64, State);

pub struct Tabulator<'a> {
    columns: &'a Columns,
    /// For each column and cause: where a cell first had no value, and how many had none.
    gaps: BTreeMap<(usize, Undefined), (f64, usize)>,
}

impl<'a> Tabulator<'a> {
    pub fn new(columns: &'a Columns) -> Self {
        Self { columns, gaps: BTreeMap::new() }
    }

    pub fn rows(&mut self, mechanism: &Mechanism, meter: &Meter, steps: &[SweptState]) -> Vec<Vec<Cell>> {
        let rows: Vec<_> =
            steps.par_iter().map(|(at, state)| self.columns.read(mechanism, meter, *at, state)).collect();
        for ((at, _), row) in steps.iter().zip(&rows) {
            let missing = row.iter().enumerate().filter_map(|(column, cell)| Some((column, cell.err()?)));
            missing.for_each(|gap| self.gaps.entry(gap).or_insert((*at, 0)).1 += 1);
        }
        rows
    }

    /// Warns of each measure that lacked a value.
    pub fn warn_of_gaps(self, swept: &str) {
        for ((column, cause), (first, times)) in self.gaps {
            let more = if times > 1 { format!(", and at {}", count(times - 1, "later step")) } else { String::new() };
            let name = &self.columns.headings[column].0;
            super::warn(format!("`{name}` is {cause} at {swept} = {}{more}", number(first)));
        }
    }
}

/// Replaces `batch` with as many steps as suit a mechanism. Those that come before a fault are kept.
pub fn fill(
    batch: &mut Vec<SweptState>,
    mechanism: &Mechanism,
    steps: &mut dyn Iterator<Item = Result<SweptState, Diagnostic>>,
) -> Result<()> {
    // A large model has large states.
    let most = (BATCH * 64 / (1 + mechanism.joints().count())).clamp(8, BATCH);
    batch.clear();
    Ok(steps.take(most).try_for_each(|step| step.map(|step| batch.push(step)))?)
}

//! Tables for people to read.

use std::io::{self, Write};

/// The `numeric` columns are set to the right.
pub fn write_table(
    out: &mut impl Write,
    heading: &[&str],
    mut rows: Vec<Vec<String>>,
    numeric: std::ops::Range<usize>,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, heading.iter().map(|&word| word.to_owned()).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: Vec<_> = (0..heading.len()).map(width).collect();
    for row in &rows {
        let pad = |(column, (cell, &width))| {
            if numeric.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    writeln!(out)
}

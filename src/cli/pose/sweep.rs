//! The joints and traced points along a sweep, as CSV.

use crate::cli::options::TypedValue;
use anyhow::Result;
use armini::{Mechanism, State};
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct Sweep {
    ends: [TypedValue; 2],
    steps: u32,
}

pub fn parse(text: &str) -> Result<Sweep, String> {
    let [from, to, steps] = text.split(':').collect::<Vec<_>>()[..] else {
        return Err("expected FROM:TO:STEPS, such as 0:360:72".into());
    };
    let steps = steps.trim().parse().ok().filter(|&steps| steps > 0).ok_or("STEPS is a whole number from 1 up")?;
    Ok(Sweep { ends: [TypedValue::parse(from)?, TypedValue::parse(to)?], steps })
}

pub fn write(mechanism: &Mechanism, start: State, joint: &str, sweep: Sweep, out: impl Write) -> Result<()> {
    let swept = mechanism.joint(joint)?.name;
    let column = mechanism.joints().position(|name| name == swept).unwrap_or(0);
    let mut heading: Vec<_> = mechanism.joints().map(String::from).collect();
    heading[..=column].rotate_right(1);
    heading.extend(
        mechanism.traces(&start).iter().flat_map(|(name, _)| ["x", "y", "z"].map(|axis| format!("{name}.{axis}"))),
    );
    let [from, to] = sweep.ends.map(|end| end.for_joint(Some(mechanism), joint));
    let states = mechanism.sweep(start, joint, [from?, to?], sweep.steps as usize)?;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(heading.into_iter().map(as_text)).map_err(cause)?;
    for state in states {
        let state = state?;
        let mut row: Vec<_> = mechanism.values(&state).map(|(_, value)| value + 0.0).collect();
        row[..=column].rotate_right(1);
        row.extend(
            mechanism.traces(&state).iter().flat_map(|(_, point)| [point.x, point.y, point.z].map(|at| at + 0.0)),
        );
        table.serialize(row).map_err(cause)?;
    }
    Ok(table.flush()?)
}

/// A spreadsheet would take these for the start of a formula.
fn as_text(name: String) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name }
}

/// csv's own conversion hides a closed pipe, which is no failure.
fn cause(error: csv::Error) -> io::Error {
    let kind = if let csv::ErrorKind::Io(cause) = error.kind() { cause.kind() } else { io::ErrorKind::Other };
    io::Error::new(kind, error)
}

//! The parts list that `convert --each` prints.

use super::table::write_table;
use anyhow::Result;
use armini::text::count;
use armini::{Diagnostic, ListedPart, PartFormat};
use std::{io::Write, path::Path};

/// More names than this would not fit a line.
const MOST_NAMES: usize = 4;

pub fn write_list(parts: &[ListedPart], folder: &Path, format: PartFormat, out: &mut impl Write) -> Result<()> {
    let has_masses = parts.iter().any(|part| part.mass.is_some());
    let row = |part: &ListedPart| {
        let size = part.size.map(|size| Vec::from_iter(size.iter().map(|&side| rounded(side))).join(" x "));
        let mass = has_masses.then(|| part.mass.map(|mass| rounded(mass * 1000.0)).unwrap_or_default());
        let note = part.file.as_ref().map_or_else(|why| format!("skipped: {why}"), |_| other_names(part));
        [part.name.clone(), part.objects.len().to_string(), size.unwrap_or_default()]
            .into_iter()
            .chain(mass)
            .chain([note])
            .collect()
    };
    let heading: Vec<_> =
        ["part", "count", "size in mm"].into_iter().chain(has_masses.then_some("g each")).chain([""]).collect();
    write_table(out, &heading, parts.iter().map(row).collect(), 1..heading.len() - 1)?;
    let (written, skipped): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.file.is_ok());
    if written.is_empty() {
        let flat = if format == PartFormat::Stl { "" } else { "flat " };
        let fault = Diagnostic::error(format!("the model has no {flat}solid, so nothing is written"));
        let has_solids = skipped.iter().any(|part| part.size.is_some());
        return Err(if has_solids { fault.hint("`--each stl` writes parts of any shape") } else { fault }.into());
    }
    let copies = written.iter().map(|part| part.objects.len()).sum();
    let skipped = if skipped.is_empty() { String::new() } else { format!("; {} skipped", skipped.len()) };
    Ok(writeln!(
        out,
        "wrote {} in {}, for {}{skipped}",
        count(written.len(), "file"),
        folder.display(),
        count(copies, "piece")
    )?)
}

/// To a hundredth, or to three digits if that is finer.
fn rounded(value: f64) -> String {
    let scale = 10_f64.powf((2.0 - value.log10().floor()).clamp(2.0, 12.0));
    ((value * scale).round() / scale).to_string()
}

/// What its objects are called, unless that is all one name.
fn other_names(part: &ListedPart) -> String {
    let mut names: Vec<_> = part.objects.iter().map(|name| name.rsplit('.').next().unwrap_or(name)).collect();
    names.sort_unstable();
    names.dedup();
    let more = if names.len() > MOST_NAMES { format!(" and {} more", names.len() - MOST_NAMES) } else { String::new() };
    let some = names[..names.len().min(MOST_NAMES)].join(", ").replace(char::is_control, " ");
    if names.len() > 1 { format!("for {some}{more}") } else { String::new() }
}

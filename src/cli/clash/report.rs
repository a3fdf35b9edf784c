//! What a check has found, as text or as JSON.

use crate::cli::sweep::{Run, Swept};
use armini::text::{count, number};
use armini::{Checker, Clash, Closest, Findings, Skip, SkipReason, Unit};
use serde_json::json;
use std::io::{self, Write};

fn why(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::Rigid => "they cannot move relative to each other",
        SkipReason::Joined => "they are joined, and overlap at the start",
        SkipReason::Touches => "`Touches` names them",
    }
}

pub fn json(checker: &Checker, findings: &Findings, verbose: bool, out: &mut impl Write) -> io::Result<()> {
    let clash = |Clash { pair, span }: &Clash| json!({"pair": pair, "from": span.map(|[from, _]| from + 0.0), "to": span.map(|[_, to]| to + 0.0)});
    let closest = |Closest { pair, gap, at, .. }: &Closest| json!({"pair": pair, "gap": gap, "at": at});
    let skips = checker.skips();
    let mut all = json!({
        "clashes": Vec::from_iter(findings.clashes.iter().map(clash)),
        "closest": findings.closest.as_ref().map(closest),
        "skipped": skips.iter().map(Skip::pairs).sum::<usize>(),
    });
    if verbose {
        all["skips"] = skips.iter().map(|skip| json!({"objects": skip.objects, "why": why(skip.reason)})).collect();
    }
    writeln!(out, "{all}")
}

pub fn text(
    checker: &Checker,
    Findings { clashes, closest }: &Findings,
    unit: Unit,
    run: Option<&Run>,
    verbose: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let (name, swept_unit) = run.map(Run::across).unwrap_or_default();
    let place = |at: f64| match swept_unit {
        None | Some("°") => format!("{}{}", number(at), swept_unit.unwrap_or_default()),
        Some(unit) => format!("{} {unit}", number(at)),
    };
    let span = |[from, to]: [f64; 2]| format!("from {name} = {} to {}", place(from), place(to));
    for Clash { pair: [a, b], span: own } in clashes {
        writeln!(out, "clash    `{a}` and `{b}`{}", own.map(|own| format!(", {}", span(own))).unwrap_or_default())?;
    }
    if let Some(Closest { pair: [a, b], gap, at, .. }) = closest {
        let gap = if *gap == 0.0 { "touching".into() } else { format!("{}{} apart", number(*gap), unit.suffix()) };
        let at = at.map(|at| format!(" at {name} = {}", place(at))).unwrap_or_default();
        writeln!(out, "closest  `{a}` and `{b}`, {gap}{at}")?;
    }
    let skips = checker.skips();
    for Skip { objects, reason } in skips.iter().filter(|_| verbose) {
        writeln!(out, "skipped  `{}`: {}", objects.join("`, `"), why(*reason))?;
    }
    let found = match clashes.len() {
        0 => "no clashes".into(),
        1 => "1 clash".into(),
        many => format!("{many} clashes"),
    };
    let over = run.and_then(|run| run.ends().ok()).map_or("in this pose".into(), span);
    let skipped: usize = skips.iter().map(Skip::pairs).sum();
    writeln!(out, "{found} {over}; {} checked, {skipped} skipped", count(checker.pair_count() - skipped, "pair"))?;
    // Two bars that were meant for different layers would otherwise pass unseen.
    let joined: usize = skips.iter().filter(|skip| skip.reason == SkipReason::Joined).map(Skip::pairs).sum();
    if joined > 0 && !verbose {
        writeln!(
            out,
            "skipped for overlapping at a joint from the start: {}; `--verbose` has the names",
            count(joined, "pair")
        )?;
    }
    if checker.stretching_count() > 0 {
        writeln!(out, "ropes, and planes that stretch, are not checked")?;
    }
    if run.is_some_and(|run| run.swept == Swept::Param) {
        writeln!(
            out,
            "each value of a param is checked in one pose, and a clash wholly between two steps is not found"
        )?;
    }
    Ok(())
}

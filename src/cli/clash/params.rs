//! Clashes along a param. Each value is another model, so nothing bounds what happens between two of them: the model is
//! checked at each step, and the steps are halved only where the answers differ.

use crate::cli::sweep::Run;
use anyhow::Result;
use armini::{Checker, Clash, Closest, Findings, Posing, evenly};
use std::collections::BTreeSet;

const FEWEST_STEPS: usize = 32;
/// As a fraction of the range.
const PRECISION: f64 = 1e-6;

type NamedPair = [String; 2];
/// A value, and the pairs that clash there.
type Judged = (f64, Vec<NamedPair>);

/// The checker of the first value. It skips the joined objects that overlap at both ends of the sweep.
pub fn first_checker(run: &Run, posing: &Posing, clearance: f64) -> Result<Checker> {
    let ([from, to], mut loader) = (run.ends()?, run.loader());
    let mut at =
        |value: f64| -> Result<_> { Ok(Checker::new(&run.load_at(&mut loader, posing, value)?.0, clearance)?) };
    Ok(at(from)?.also_checking(&at(to)?))
}

pub fn check(run: &Run, posing: &Posing, first: &Checker, clearance: f64) -> Result<Findings> {
    let ([from, to], steps, mut loader) = (run.ends()?, run.sweep.steps.max(FEWEST_STEPS), run.loader());
    let mut check = |value: f64, ignored: &[NamedPair]| -> Result<Findings> {
        let (mechanism, state) = run.load_at(&mut loader, posing, value)?;
        Ok(Checker::new(&mechanism, clearance)?.skipping_as(std::slice::from_ref(first)).at_ignoring(&state, ignored))
    };
    let places = || evenly(from, to, steps);
    let shortest = ((to - from).abs() * PRECISION).max(1e-14 * from.abs().max(to.abs()));
    let clashes = meetings(places(), shortest, |value| {
        Ok((value, check(value, &[])?.clashes.into_iter().map(|clash| clash.pair).collect()))
    })?;

    let clashing = Vec::from_iter(BTreeSet::from_iter(clashes.iter().map(|clash| clash.pair.clone())));
    let mut closest: Option<Closest> = None;
    let mut try_at = |value: f64| -> Result<Option<f64>> {
        let found = check(value, &clashing)?.closest;
        if let Some(found) =
            found.filter(|found| closest.as_ref().is_none_or(|best| found.gap < best.gap * (1.0 - 1e-9)))
        {
            closest = Some(Closest { at: Some(value), ..found });
        }
        Ok(closest.as_ref().and_then(|best| best.at))
    };
    let (mut best, mut stride) = (places().try_fold(None, |_, value| try_at(value))?, (to - from).abs() / steps as f64);
    while let Some(at) = best.filter(|_| stride > shortest) {
        stride /= 2.0;
        for value in [at - stride, at + stride] {
            best = try_at(value.clamp(from.min(to), from.max(to)))?;
        }
    }
    Ok(Findings { clashes, closest })
}

fn meetings(
    places: impl Iterator<Item = f64>,
    shortest: f64,
    mut judge: impl FnMut(f64) -> Result<Judged>,
) -> Result<Vec<Clash>> {
    let (mut clashes, mut last) = (Vec::<Clash>::new(), None::<Judged>);
    for place in places {
        let mut ahead = vec![judge(place)?];
        while let Some(next) = ahead.pop() {
            let (at, before) = last.as_ref().map_or((next.0, &[][..]), |(at, pairs)| (*at, pairs));
            if before != next.1 && (next.0 - at).abs() > shortest {
                let middle = judge(f64::midpoint(at, next.0))?;
                ahead.extend([next, middle]);
                continue;
            }
            for pair in &next.1 {
                let open = before.contains(pair).then(|| clashes.iter_mut().rfind(|clash| clash.pair == *pair));
                match open.flatten().and_then(|clash| clash.span.as_mut()) {
                    Some([_, to]) => *to = next.0,
                    None => clashes.push(Clash { pair: pair.clone(), span: Some([next.0; 2]) }),
                }
            }
            last = Some(next);
        }
    }
    Ok(clashes)
}

//! `[LINKS]`: classic `Angle0 = follower, leader, scale, offset`, and `follower = formula`.

use super::document::{Document, Entry};
use super::keys::{Kind, NUM};
use super::resolver::Resolver;
use super::settings::check_num;
use super::{text, values};
use crate::diagnostic::{Checked, Diagnostic, Report, Severity, Span};
use crate::expression::{self, Affine, Leaf};
use crate::model::Coupling;

pub fn read(document: &Document, resolver: &Resolver, report: &mut Report) -> Vec<Coupling> {
    let Some(section) = document.single(Kind::Links) else { return Vec::new() };
    let (nums, entries): (Vec<Entry>, _) =
        section.unique_entries(report).into_iter().partition(|entry| entry.key.eq_ignore_ascii_case(NUM));
    check_num(
        nums.first().map(|num| num.value),
        section.entries.len() + section.broken_lines - nums.len(),
        "link",
        &resolver.params,
        report,
    );
    let read = |entry: Entry| {
        if report.is_full() {
            return None;
        }
        let (word, number) = text::split_word(entry.key);
        let is_classic = word.eq_ignore_ascii_case("Angle") && number.parse::<u64>().is_ok();
        // A joint may be called `angle2` too.
        let is_classic = is_classic && !(resolver.names.knows(&entry.key) && text::items(entry.value).len() == 1);
        report.take(if is_classic { classic_coupling(resolver, entry.value) } else { named_coupling(resolver, entry) })
    };
    entries.into_iter().filter_map(read).collect()
}

fn classic_coupling(resolver: &Resolver, value: Span) -> Checked<Coupling> {
    let items = text::items(value);
    let [follower, leader, scale, offset] = items[..] else {
        return Err(values::miscount(
            value,
            "a classic link takes 4 values (follower, leader, scale, offset)",
            &items,
            4,
        ));
    };
    let [follower, leader] = [follower, leader].map(|joint| resolver.dof(&text::name(joint), joint));
    let (follower, variable) = (follower?, leader?);
    let line = Affine { variable, scale: resolver.params.evaluate(scale)?, offset: resolver.params.evaluate(offset)? };
    Ok(Coupling::new(follower, line.into(), value.location()))
}

fn named_coupling(resolver: &Resolver, Entry { key, value }: Entry) -> Checked<Coupling> {
    let follower = resolver.dof(&text::name(key), key)?;
    let is_one_name = value.starts_with('"') && resolver.names.knows(&text::free(value));
    let formula = if is_one_name { value.narrow(value.text.trim_end_matches([',', ' '])) } else { text::bare(value) };
    let formula = resolver.params.formula(formula, |name, written| match resolver.params.get(name, written) {
        Some(number) => number.map(|number| Some(Leaf::Number(number))),
        None if name.eq_ignore_ascii_case("pi") && resolver.names.named_dof(name).is_none() => Ok(None),
        None => resolver.dof(name, written).map(|id| Some(Leaf::Variable(id.index()))).map_err(|fault| {
            let is_unknown = fault.severity() == Severity::Error && !resolver.names.knows(name);
            if is_unknown { unknown_in_formula(resolver, name, written, formula) } else { fault }
        }),
    })?;
    Ok(Coupling::new(follower, formula, value.location()))
}

fn unknown_in_formula(resolver: &Resolver, name: &str, written: Span, formula: Span) -> Diagnostic {
    let fault = resolver.params.unknown(name, written, "joint or param", resolver.names.dof_names());
    let is_meant = |joint: &&str| !expression::is_plain_name(joint) && joint.contains(name) && formula.contains(*joint);
    match resolver.names.dof_names().find(is_meant) {
        Some(joint) => fault.hint(format!("in a formula, write this name in quotes: {}", expression::quote(joint))),
        None => fault,
    }
}

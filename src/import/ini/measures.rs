//! `[MEASURES]`, and the measures that are given to a load.

use super::document::{Document, Entry};
use super::functions::check_name;
use super::keys::{Kind, MeasureFunction};
use super::resolver::Resolver;
use super::text;
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Source, Span, count, nearest};
use crate::expression::{Callee, Leaf, Namespace, quote};
use crate::limits::RATE_ORDER;
use crate::model::{Draft, Measures, Names, Reading};
use std::cell::{Cell, RefCell};

/// Each of the `given` names and formulas is added, or replaces the file's measure of that name.
pub fn read(
    document: Option<&Document>,
    given: &[(String, String)],
    resolver: &Resolver,
    draft: &Draft,
    report: &mut Report,
) -> Measures {
    let section = document.and_then(|document| document.single(Kind::Measures));
    let mut entries = section.map(|section| section.unique_entries(report)).unwrap_or_default();
    let typed = |(name, formula): &(String, String)| {
        (quote(name).len(), Source::new("--measure", format!("{}={formula}", quote(name)), None))
    };
    let sources: Vec<_> = given.iter().map(typed).collect();
    let mut names: Vec<_> = entries.iter().map(|entry| text::free(entry.key)).collect();
    let mut known = Names::of(names.iter().map(String::as_str));
    for ((equals, source), (name, _)) in sources.iter().zip(given) {
        let entry = Entry { key: source.span().slice(..*equals), value: source.span().slice(equals + 1..).trimmed() };
        if let Some(index) = known.get(name) {
            entries[index] = entry;
        } else {
            known.add(name, entries.len());
            entries.push(entry);
            names.push(name.clone());
        }
    }
    // A measure that cannot be read is an error, so its stand-in is never worked out.
    let stand_in = |entry: &Entry| (Reading::Coordinate(0.into(), 0), entry.value.location());
    let scope = MeasureScope {
        resolver,
        measures: known,
        loops: Names::of(draft.loops.iter().map(|closed| closed.name.as_str())),
        readings: RefCell::new(entries.iter().map(stand_in).collect()),
        open_rates: Cell::new(0),
    };
    for (index, entry) in entries.iter().enumerate() {
        let is_one_name =
            scope.measures.get(&text::free(entry.value)).is_some() || resolver.names.knows(&text::free(entry.value));
        let written = if is_one_name { entry.value } else { text::bare(entry.value) };
        let read = || scope.check_unused(entry.key).and_then(|()| resolver.params.formula_in(written, &scope));
        if let Some(formula) = (!report.is_full()).then(|| report.take(read())).flatten() {
            scope.readings.borrow_mut()[index].0 = Reading::Formula(formula);
        }
    }
    Measures { names, readings: scope.readings.into_inner() }
}

/// What the names in a measure stand for. Each variable is the index of a reading.
struct MeasureScope<'a> {
    resolver: &'a Resolver,
    measures: Names,
    loops: Names,
    readings: RefCell<Vec<(Reading, Location)>>,
    /// How many calls to `rate` are being read, one within another.
    open_rates: Cell<usize>,
}

impl MeasureScope<'_> {
    fn add(&self, reading: Reading, written: Span) -> usize {
        let mut readings = self.readings.borrow_mut();
        readings.push((reading, written.location()));
        readings.len() - 1
    }

    /// Neither a formula nor a table's heading could tell a measure from a joint or a param of the same name.
    fn check_unused(&self, key: Span) -> Checked<()> {
        check_name(key, "a measure")?;
        let (name, Resolver { params, names, .. }) = (text::free(key), self.resolver);
        let other = names.named_dof(&name).map(|_| "joint").or(params.names().get(&name).map(|_| "param"));
        other.map_or(Ok(()), |other| {
            Err(key.error(format!("the measure `{name}` has the name of a {other}")).hint("rename it"))
        })
    }

    fn rate(&self, function: Span, of: Span, joint: Option<&Span>) -> Checked<Reading> {
        if self.open_rates.get() == RATE_ORDER.most {
            return Err(function.error(format!("this is past {RATE_ORDER}")));
        }
        self.open_rates.update(|open| open + 1);
        let formula = self.resolver.params.formula_in(of, self);
        self.open_rates.update(|open| open - 1);
        let of = self.add(Reading::Formula(formula?), of);
        Ok(Reading::Rate(of, joint.map(|&joint| self.resolver.dof(&text::name(joint), joint)).transpose()?))
    }
}

impl Namespace for MeasureScope<'_> {
    fn value(&self, name: &str, written: Span) -> Checked<Option<Leaf>> {
        let Resolver { params, names, .. } = self.resolver;
        if let Some(number) = params.get(name, written) {
            Ok(Some(Leaf::Number(number?)))
        } else if let Some(index) = self.measures.get(name) {
            Ok(Some(Leaf::Variable(index)))
        } else if name.eq_ignore_ascii_case("pi") && names.named_dof(name).is_none() {
            Ok(None)
        } else {
            let unknown = || {
                params.unknown(name, written, "joint, param or measure", names.dof_names().chain(self.measures.iter()))
            };
            let is_told = |fault: &Diagnostic| names.knows(name) || fault.severity() != crate::Severity::Error;
            let id =
                self.resolver.dof(name, written).map_err(|fault| if is_told(&fault) { fault } else { unknown() })?;
            Ok(Some(Leaf::Variable(self.add(Reading::Joint(id), written))))
        }
    }

    fn function(&self, name: &str, written: Span) -> Checked<Callee> {
        let spell = |fault: Diagnostic| match nearest(name, MeasureFunction::words()) {
            Some(near) => fault.hint(format!("did you mean `{near}`?")),
            None => fault,
        };
        self.resolver.params.function(name, written).map_err(spell)
    }

    fn takes_names(&self, function: &str) -> bool {
        MeasureFunction::from_word(function).is_some() && !self.resolver.params.defines(function)
    }

    fn read(&self, written: Span, arguments: &[Span]) -> Checked<Leaf> {
        use MeasureFunction::*;
        let function = MeasureFunction::from_word(&text::free(written)).ok_or_else(Diagnostic::echo)?;
        let (object, dof) =
            (|name: Span| self.resolver.object(name), |name: Span| self.resolver.dof(&text::name(name), name));
        let reading = match (function, arguments) {
            (_, [empty]) if empty.is_empty() => None,
            (X | Y | Z, &[name]) => Some(Reading::Coordinate(object(name)?, function as usize)),
            (Distance, &[a, b]) => Some(Reading::Distance([object(a)?, object(b)?])),
            (Gap, &[a, b]) => Some(Reading::Gap([object(a)?, object(b)?])),
            (Angle, &[a, b, c]) => Some(Reading::Angle([object(a)?, object(b)?, object(c)?])),
            (Rate, [of] | [of, _]) => Some(self.rate(written, *of, arguments.get(1))?),
            (Mass, &[name]) => Some(Reading::Mass(object(name)?)),
            (Holding, &[name]) => Some(Reading::Holding(dof(name)?)),
            (Effort, &[name]) => Some(Reading::Effort(dof(name)?)),
            (Reaction, &[name]) => Some(Reading::Reaction(object(name)?)),
            (Tension, &[name]) => Some(Reading::Tension(
                self.loops.find(&text::name(name), "loop").map_err(|fault| fault.at(&name.location()))?,
            )),
            _ => None,
        };
        let wanted = || match function {
            X | Y | Z | Mass | Reaction => count(1, "object"),
            Distance | Gap => count(2, "object"),
            Angle => count(3, "object"),
            Rate => "a formula, and perhaps a joint".into(),
            Holding | Effort => count(1, "joint"),
            Tension => count(1, "loop"),
        };
        let reading = reading.ok_or_else(|| written.error(format!("`{written}` takes {}", wanted())))?;
        Ok(Leaf::Variable(self.add(reading, written)))
    }
}

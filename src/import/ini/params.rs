//! `[PARAMS]`, and the expressions that use them.

use super::document::{Entry, Section};
use super::{text, values};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Source, Span, list, nearest};
use crate::expression::{self, Term};
use crate::import::options::Argument;
use crate::model::{Directory, Names, Param, dependency_order};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

#[derive(Default)]
pub struct Params {
    names: Names,
    /// Not a number where the param has a fault.
    values: Vec<f64>,
    /// Some params name a colour instead.
    colors: Vec<Option<Color>>,
    locations: Vec<Location>,
    /// Whether a line was lost, so that any name might have been a param.
    is_damaged: bool,
    /// For each, the params that it is made of, and its value in the file if that is a plain number.
    written: Vec<(Vec<usize>, Option<f64>)>,
    /// The params that are used in a count.
    counts: Mutex<BTreeSet<usize>>,
}

impl Params {
    pub fn read(section: Option<&Section>, arguments: &[Argument], report: &mut Report) -> Self {
        let entries = section.map(|section| section.unique_entries(report)).unwrap_or_default();
        let names: Vec<_> = entries.iter().map(|entry| text::free(entry.key)).collect();
        let mut params = Self {
            names: Names::of(names.iter().map(String::as_str)),
            values: vec![f64::NAN; entries.len()],
            colors: vec![None; entries.len()],
            locations: entries.iter().map(|entry| entry.key.location()).collect(),
            is_damaged: section.is_some_and(|section| section.broken_lines > 0),
            ..Self::default()
        };
        let mut formulas = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            params.colors[index] = report.take(params.literal_color(text::bare(entry.value))).flatten();
            let is_formula = params.colors[index].is_none() && !entry.value.starts_with('#') && !report.is_full();
            formulas.push(is_formula.then(|| report.take(params.formula(entry))).flatten());
        }
        for argument in arguments {
            let Some(index) = params.names.get(&argument.name) else { continue };
            if let Some((value, color)) = report.take(Self::argument(argument)) {
                (formulas[index], params.values[index], params.colors[index]) = (None, value, color);
            }
        }
        let needs = |index: usize| formulas[index].as_ref().map(expression::Formula::variables).unwrap_or_default();
        let (order, rings) = dependency_order(entries.len(), needs);
        for ring in rings {
            let how = if ring.len() == 1 { "is defined by itself" } else { "are defined by one another, in a ring" };
            report.add(
                params.locations[ring[0]]
                    .error(format!("{} {how}", list(ring.iter().map(|&index| names[index].as_str())))),
            );
        }
        for index in order {
            let Some(formula) = &formulas[index] else { continue };
            let (written, needed) = (entries[index].value, needs(index));
            params.colors[index] = params.color_named(&text::free(written));
            if let Some(&color) =
                needed.iter().find(|&&needed| params.colors[needed].is_some() && params.colors[index].is_none())
            {
                report.add(is_no_number(&names[color]).at(&written.location()));
            } else if needed.iter().all(|&needed| !params.values[needed].is_nan()) {
                params.values[index] =
                    report.take(finite(formula.evaluate(&params.values), written)).unwrap_or(f64::NAN);
            }
        }
        params.written = entries
            .iter()
            .zip(0..)
            .map(|(entry, index)| (needs(index), text::bare(entry.value).parse().ok()))
            .collect();
        params
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Those that are plain numbers. Ask once the whole file is read.
    pub fn adjustable(&self) -> Vec<Param> {
        let counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        let param = |(index, name): (usize, &str)| {
            Some(Param {
                name: name.into(),
                written: self.written[index].1?,
                value: self.values[index],
                is_count: counts.contains(&index),
            })
        };
        self.names.iter().enumerate().filter_map(param).collect()
    }

    /// Notes that an expression is a count.
    pub fn note_count(&self, text: Span) {
        let formula = expression::parse(text, |name, _| Ok(self.names.get(name).map(Term::Variable)));
        let mut pending = formula.map(|formula| formula.variables()).unwrap_or_default();
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(index) = pending.pop() {
            if counts.insert(index) {
                pending.extend(&self.written[index].0);
            }
        }
    }

    fn formula(&self, entry: &Entry) -> Checked<expression::Formula> {
        if !entry.key.starts_with('"') && !expression::is_plain_name(&entry.key) {
            return Err(entry
                .key
                .error(format!("`{}` cannot name a param", entry.key))
                .hint("use letters, digits and `_`, or put it in double quotes"));
        }
        let value =
            if self.names.get(&text::free(entry.value)).is_some() { entry.value } else { text::bare(entry.value) };
        expression::parse(value, |name, written| Ok(self.index(name, written)?.map(Term::Variable)))
    }

    /// The number or the colour that an argument gives.
    fn argument(Argument { name, value, .. }: &Argument) -> Checked<(f64, Option<Color>)> {
        let (typed, none) = (Source::new("--param", format!("{name}={value}"), None), Self::default());
        let value = typed.span().slice(name.len() + 1..).trimmed();
        let hint = "--param takes a colour or a formula of numbers alone";
        match none.literal_color(value)? {
            Some(color) => Ok((f64::NAN, Some(color))),
            None => Ok((none.evaluate(value).map_err(|fault| fault.hint(hint))?, None)),
        }
    }

    /// The colour of a value that is written as one, and is not the name of a param.
    fn literal_color(&self, value: Span) -> Checked<Option<Color>> {
        if value.starts_with('#') {
            return values::color_word(value).map(Some);
        }
        Ok(values::css_color(&value).filter(|_| self.names.get(&value).is_none()))
    }

    fn color_named(&self, name: &str) -> Option<Color> {
        self.colors[self.names.get(name)?]
    }

    /// A colour in one word: a param, a CSS name or `#rrggbb`.
    pub fn color_word(&self, word: Span) -> Checked<Color> {
        let colors = self.names.iter().zip(&self.colors).filter(|(_, color)| color.is_some()).map(|(name, _)| name);
        self.color_named(&word).map_or_else(|| values::color_word(word), Ok).map_err(|fault| {
            match self.get(&word, word) {
                Some(Err(echo)) => echo,
                _ => nearest(&word, colors)
                    .into_iter()
                    .fold(fault, |fault, near| fault.hint(format!("did you mean `{near}`?"))),
            }
        })
    }

    /// A value for an included file's param, worked out here.
    pub fn pass_on(&self, value: Span, name: &str) -> Checked<String> {
        match self.color_named(&value).or(self.literal_color(value)?) {
            Some(color) => Ok(color.to_string()),
            None => Ok(self.number(value, name)?.to_string()),
        }
    }

    /// A param's index, or `None` for `pi`.
    fn index(&self, name: &str, written: Span) -> Checked<Option<usize>> {
        match self.names.get(name) {
            None if !name.eq_ignore_ascii_case("pi") => Err(self.unknown(name, written, "param", std::iter::empty())),
            found => Ok(found),
        }
    }

    /// The fault of a name that is neither a param nor one of `others`.
    pub fn unknown<'a>(
        &'a self,
        name: &str,
        written: Span,
        kind: &str,
        others: impl Iterator<Item = &'a str> + Clone,
    ) -> Diagnostic {
        if self.is_damaged {
            return Diagnostic::echo();
        }
        let fault = written
            .error(format!("there is no {kind} `{written}`"))
            .hint("a name that stands for a number is defined in [PARAMS]");
        fault.once().suggest(name, self.names.iter().chain(others))
    }

    /// A param's value, if there is a param of this name.
    pub fn get(&self, name: &str, written: Span) -> Option<Checked<f64>> {
        let index = self.names.get(name)?;
        Some(match (self.values[index], self.colors[index]) {
            (_, Some(_)) => Err(is_no_number(name).at(&written.location())),
            (value, None) if value.is_nan() => Err(Diagnostic::echo()),
            (value, None) => Ok(value),
        })
    }

    /// The value of one expression.
    pub fn evaluate(&self, text: Span) -> Checked<f64> {
        // Classic files hold millions of plain numbers.
        if let Ok(plain) = text.parse::<f64>()
            && plain.is_finite()
        {
            return Ok(plain);
        }
        let resolve = |name: &str, written| {
            self.index(name, written)?
                .and_then(|_| self.get(name, written))
                .transpose()
                .map(|value| value.map(Term::Number))
        };
        finite(expression::parse(text, resolve)?.evaluate(&[]), text)
    }

    /// A coupling's formula could not tell a param from a joint of the same name.
    pub fn check_apart_from(&self, names: &Directory, report: &mut Report) {
        for (name, location) in
            self.names.iter().zip(&self.locations).filter(|(name, _)| names.named_dof(name).is_some())
        {
            report.add(
                location
                    .error(format!("the param `{name}` has the name of a joint"))
                    .hint(format!("rename it, to `{name}_length` for example")),
            );
        }
    }
}

fn finite(value: f64, text: Span) -> Checked<f64> {
    if value.is_finite() { Ok(value) } else { Err(text.error(format!("`{text}` does not give a finite number"))) }
}

fn is_no_number(name: &str) -> Diagnostic {
    Diagnostic::error(format!("the param `{name}` is a colour, where a number is needed"))
}

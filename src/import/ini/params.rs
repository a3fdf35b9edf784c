//! `[PARAMS]`, and the expressions that use them.

use super::document::{Entry, Section};
use super::functions::{Functions, check_name, is_definition};
use super::{text, values};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Source, Span, list, nearest};
use crate::expression::{self, Callee, Formula, Leaf, Namespace, Postfix};
use crate::import::budget::Allowance;
use crate::import::options::Argument;
use crate::model::{Directory, Names, Param, dependency_order};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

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
    functions: Functions,
    /// For each param and then each function, the params and functions that it is made of, numbered in that order.
    needs: Vec<Vec<usize>>,
    /// Each param's value in the file, if that is a plain number.
    written: Vec<Option<f64>>,
    /// The params that are used in a count.
    counts: Mutex<BTreeSet<usize>>,
}

/// A scope with the file's functions, in which `value` says what the other names stand for.
struct WithFunctions<'a, V>(&'a Params, V);

impl<V: Fn(&str, Span) -> Checked<Option<Leaf>>> Namespace for WithFunctions<'_, V> {
    fn value(&self, name: &str, written: Span) -> Checked<Option<Leaf>> {
        self.1(name, written)
    }

    fn function(&self, name: &str, written: Span) -> Checked<Callee> {
        self.0.function(name, written)
    }
}

impl Params {
    pub fn read(
        section: Option<&Section>,
        arguments: &[Argument],
        called: Arc<Allowance>,
        report: &mut Report,
    ) -> Self {
        let entries = section.map(|section| section.unique_entries(report)).unwrap_or_default();
        let (definitions, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_definition);
        let names: Vec<_> = entries.iter().map(|entry| text::free(entry.key)).collect();
        let mut params = Self {
            names: Names::of(names.iter().map(String::as_str)),
            values: vec![f64::NAN; entries.len()],
            colors: vec![None; entries.len()],
            locations: entries.iter().map(|entry| entry.key.location()).collect(),
            is_damaged: section.is_some_and(|section| section.broken_lines > 0),
            functions: Functions::declare(&definitions, called, report),
            written: entries.iter().map(|entry| text::bare(entry.value).parse().ok()).collect(),
            ..Self::default()
        };
        let mut formulas = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            params.colors[index] = report.take(params.literal_color(text::bare(entry.value))).flatten();
            let is_formula = params.colors[index].is_none() && !entry.value.starts_with('#') && !report.is_full();
            formulas.push(is_formula.then(|| report.take(params.param_expression(entry))).flatten());
        }
        for argument in arguments {
            let Some(index) = params.names.get(&argument.name) else { continue };
            if let Some((value, color)) = report.take(Self::argument(argument)) {
                (formulas[index], params.values[index], params.colors[index]) = (None, value, color);
            }
        }
        for (index, entry) in definitions.iter().enumerate() {
            let arguments = params.functions.arguments(index).filter(|_| !report.is_full());
            formulas.push(arguments.and_then(|arguments| report.take(params.expression(entry.value, arguments))));
        }
        params.needs =
            formulas.iter().map(|formula| formula.iter().flat_map(|own| params.needs_of(own)).collect()).collect();
        let (order, rings) = dependency_order(formulas.len(), |index| params.needs[index].iter().copied());
        rings.iter().for_each(|ring| report.add(params.ring_fault(ring, &names)));
        for index in order {
            let Some(mut formula) = formulas[index].take() else { continue };
            let function = index.checked_sub(entries.len());
            let written = function.map_or_else(|| entries[index].value, |function| definitions[function].value);
            let color = formula.variables().find(|&needed| params.colors[needed].is_some());
            if function.is_none()
                && let Some(color) = params.color_named(&text::free(written))
            {
                params.colors[index] = Some(color);
            } else if let Some(color) = color {
                report.add(is_no_number(&names[color]).at(&written.location()));
            } else if formula.variables().all(|needed| !params.values[needed].is_nan()) {
                formula.fill_in(&params.values);
                if let Some(function) = function {
                    params.functions.define(function, formula);
                } else {
                    let value = params.functions.expand(&formula, written).and_then(|own| finite(&own, written));
                    params.values[index] = report.take(value).unwrap_or(f64::NAN);
                }
            }
        }
        params
    }

    fn needs_of(&self, expression: &Postfix) -> impl Iterator<Item = usize> {
        expression.variables().chain(expression.calls().map(|function| self.values.len() + function))
    }

    fn ring_fault(&self, ring: &[usize], names: &[String]) -> Diagnostic {
        let function = |index: usize| index.checked_sub(names.len());
        let name =
            |&index: &usize| function(index).map_or_else(|| names[index].as_str(), |own| self.functions.name(own));
        let mut named: Vec<_> = ring.iter().map(name).collect();
        if let Some((at, own)) = ring.iter().enumerate().find_map(|(at, &index)| Some((at, function(index)?))) {
            named.rotate_left(at);
            return self.functions.calls_itself(own, &named[1..]);
        }
        let how = if ring.len() == 1 { "is defined by itself" } else { "are defined by one another, in a ring" };
        self.locations[ring[0]].error(format!("{} {how}", list(named)))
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
                written: self.written[index]?,
                value: self.values[index],
                is_count: counts.contains(&index),
            })
        };
        self.names.iter().enumerate().filter_map(param).collect()
    }

    /// Notes that an expression is a count.
    pub fn note_count(&self, text: Span) {
        let expression = self.expression(text, &Names::default());
        let mut pending: Vec<_> = expression.iter().flat_map(|own| self.needs_of(own)).collect();
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        while let Some(index) = pending.pop() {
            if counts.insert(index) {
                pending.extend(&self.needs[index]);
            }
        }
    }

    fn param_expression(&self, entry: &Entry) -> Checked<Postfix> {
        check_name(entry.key, "a param")?;
        self.expression(entry.value, &Names::default())
    }

    /// An expression whose variables are params, unless one of `arguments` has the name.
    fn expression(&self, value: Span, arguments: &Names) -> Checked<Postfix> {
        let name = text::free(value);
        let value = if self.names.get(&name).or(arguments.get(&name)).is_some() { value } else { text::bare(value) };
        let leaf = |name: &str, written: Span| match arguments.get(name) {
            Some(argument) => Ok(Some(Leaf::Argument(argument))),
            None => Ok(self.index(name, written)?.map(Leaf::Variable)),
        };
        expression::parse(value, &WithFunctions(self, leaf))
    }

    /// A formula that may call the file's functions. `value` says what its other names stand for.
    pub fn formula(&self, text: Span, value: impl Fn(&str, Span) -> Checked<Option<Leaf>>) -> Checked<Formula> {
        self.formula_in(text, &WithFunctions(self, value))
    }

    pub fn formula_in(&self, text: Span, scope: &dyn Namespace) -> Checked<Formula> {
        self.functions.expand(&expression::parse(text, scope)?, text)
    }

    /// Whether the file defines a function of this name.
    pub fn defines(&self, function: &str) -> bool {
        self.functions.is_defined(function)
    }

    pub fn function(&self, name: &str, written: Span) -> Checked<Callee> {
        self.functions.find(name).unwrap_or_else(|| {
            let fault =
                written.error(format!("there is no function `{written}`")).suggest(name, self.functions.names());
            Err(if self.is_damaged { Diagnostic::echo() } else { fault })
        })
    }

    /// The formula of a function of one argument, which is given by its name alone.
    pub fn function_of_one(&self, written: Span) -> Checked<Formula> {
        let name = text::free(written);
        if check_name(written, "a function").is_err()
            || (self.names.get(&name).is_some() && !self.functions.is_defined(&name))
        {
            let fault = written.error(format!("expected the name of a function, found `{written}`"));
            return Err(fault.hint("define one in [PARAMS], such as `r(a) = 20 + 5 * cos(a)`, and write `r` here"));
        }
        match self.function(&name, written)? {
            callee if callee.arity() == 1 => self.functions.expand(&Postfix::of_variable(callee), written),
            callee => {
                Err(written.error(format!("`{written}` must take 1 value, an angle, but takes {}", callee.arity())))
            }
        }
    }

    /// The value of a formula on the command line. If it ends in `rad` it is in radians, and this gives degrees.
    pub fn typed(value: Span) -> Checked<f64> {
        Self::typed_with(value, &|_| None, "the command line takes a formula of numbers alone")
    }

    /// The same where `named` knows some names. `hint` is for any other.
    pub fn typed_with(value: Span, named: &dyn Fn(&str) -> Option<f64>, hint: &str) -> Checked<f64> {
        let leaf = |name: &str, written: Span| match named(name) {
            None if !name.eq_ignore_ascii_case("pi") => {
                Err(written.error(format!("`{written}` is not a number")).hint(hint))
            }
            number => Ok(number.map(Leaf::Number)),
        };
        let radians = text::radians(&value).map(|number| value.narrow(number));
        let formula = Self::default().formula(radians.unwrap_or(value), leaf)?;
        finite(&formula.scaled(radians.map_or(1.0, |_| 1_f64.to_degrees()), 0.0), value)
    }

    /// The number or the colour that an argument gives.
    fn argument(Argument { name, value, .. }: &Argument) -> Checked<(f64, Option<Color>)> {
        let (typed, none) = (Source::new("--param", format!("{name}={value}"), None), Self::default());
        let value = typed.span().slice(name.len() + 1..).trimmed();
        let hint = "--param takes a colour or a formula of numbers alone";
        match none.literal_color(value)? {
            Some(color) => Ok((f64::NAN, Some(color))),
            None => Ok((Self::typed(value).map_err(|fault| fault.hint(hint))?, None)),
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
        if self.functions.is_defined(name) {
            return written
                .error(format!("`{written}` is a function"))
                .hint(format!("give it its values: `{written}(…)`"));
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
        let resolve = |name: &str, written: Span| {
            self.index(name, written)?
                .and_then(|_| self.get(name, written))
                .transpose()
                .map(|value| value.map(Leaf::Number))
        };
        finite(&self.formula(text, resolve)?, text)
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

/// The value of a formula that has no variables.
fn finite(formula: &Formula, text: Span) -> Checked<f64> {
    let value = formula.evaluate(&[]);
    if value.is_finite() { Ok(value) } else { Err(text.error(format!("`{text}` does not give a finite number"))) }
}

fn is_no_number(name: &str) -> Diagnostic {
    Diagnostic::error(format!("the param `{name}` is a colour, where a number is needed"))
}

//! The functions that `[PARAMS]` defines. Their names are apart from those of params and joints, since a call has
//! brackets.

use super::document::{Entry, given_twice};
use super::text;
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Span, list};
use crate::expression::{self, BUILT_IN, Callee, Formula, Postfix, is_plain_name};
use crate::import::budget::Allowance;
use crate::limits::{CALLED_TERMS, FORMULA_TERMS};
use crate::model::Names;
use std::sync::Arc;

#[derive(Default)]
pub struct Functions {
    names: Names,
    list: Vec<Definition>,
    /// The terms that calls have added, in all of the model's files.
    called: Arc<Allowance>,
}

struct Definition {
    name: String,
    location: Location,
    /// `None` if they could not be read.
    arguments: Option<Names>,
    arity: usize,
    /// With its params filled in. `None` until then, or if it has a fault.
    body: Option<Postfix>,
    /// The terms of its body and of all that it calls. Known before any is written out, it may be vast.
    size: f64,
}

/// Whether an entry's key is such as `f(x)`.
pub fn is_definition(entry: &Entry) -> bool {
    text::mask_quotes(&entry.key).contains('(')
}

impl Functions {
    /// Reads their names and arguments, so that each may call those that come later.
    pub fn declare(entries: &[Entry], called: Arc<Allowance>, report: &mut Report) -> Self {
        let mut functions = Self { called, ..Self::default() };
        for (index, &Entry { key, .. }) in entries.iter().enumerate() {
            let open = text::mask_quotes(&key).find('(').unwrap_or(0);
            let written = key.slice(..open).trimmed();
            let name = text::free(written);
            let arguments = match functions.names.get(&name) {
                Some(first) => Err(given_twice(&format!("the function `{name}`"), key, entries[first].key)),
                None => {
                    functions.names.add(&name, index);
                    check_name(written, "a function").and_then(|()| arguments(key.slice(open..)))
                }
            };
            let arguments = report.take(arguments);
            let arity = arguments.as_ref().map_or(0, |names| names.iter().count());
            functions.list.push(Definition { name, location: key.location(), arguments, arity, body: None, size: 0.0 });
        }
        functions
    }

    pub fn arguments(&self, index: usize) -> Option<&Names> {
        self.list[index].arguments.as_ref()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().chain(BUILT_IN.iter().map(|&(name, _)| name))
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.names.get(name).is_some()
    }

    /// The model's own function of this name, or else the built-in one.
    pub fn find(&self, name: &str) -> Option<Checked<Callee>> {
        let Some(index) = self.names.get(name) else { return Callee::built_in(name).map(Ok) };
        let callee = self.arguments(index).map(|_| Callee::Defined { index, arity: self.list[index].arity });
        Some(callee.ok_or_else(Diagnostic::echo))
    }

    /// Gives one its body, once those that it calls have theirs.
    pub fn define(&mut self, index: usize, body: Postfix) {
        if let Some(called) = self.size_of_calls(&body) {
            (self.list[index].size, self.list[index].body) = (called + body.size() as f64, Some(body));
        }
    }

    /// The fault of a function that is in a ring with `others`.
    pub fn calls_itself(&self, index: usize, others: &[&str]) -> Diagnostic {
        let Definition { name, location, .. } = &self.list[index];
        let through =
            if others.is_empty() { String::new() } else { format!(", through {}", list(others.iter().copied())) };
        location.error(format!("the function `{name}` calls itself{through}"))
    }

    pub fn name(&self, index: usize) -> &str {
        &self.list[index].name
    }

    /// Writes out the calls in an expression.
    pub fn expand(&self, expression: &Postfix, written: Span) -> Checked<Formula> {
        let called = self.size_of_calls(expression).ok_or_else(Diagnostic::echo)?;
        if FORMULA_TERMS.is_passed_by(called) {
            return Err(written.error(format!("with its functions written out, this formula is past {FORMULA_TERMS}")));
        }
        let body = |index: usize| self.list[index].body.as_ref().expect("a body calls only those that have one");
        let formula = self.called.spend(CALLED_TERMS, called).and_then(|()| expression::expand(expression, body));
        formula.map_err(|fault| fault.at(&written.location()))
    }

    /// `None` if it calls one that has a fault.
    fn size_of_calls(&self, expression: &Postfix) -> Option<f64> {
        expression.calls().map(|index| self.list[index].body.as_ref().map(|_| self.list[index].size)).sum()
    }
}

/// The names in `(a, b)`.
fn arguments(brackets: Span) -> Checked<Names> {
    if !brackets.ends_with(')') {
        return Err(brackets.error("a function's arguments end with `)`").hint("such as `twice(p, q) = 2 * p + q`"));
    }
    let inside = brackets.slice(1..brackets.len() - 1).trimmed();
    let written = if inside.is_empty() { Vec::new() } else { text::split(inside, b',') };
    let mut names = Names::default();
    for (index, &argument) in written.iter().enumerate() {
        check_name(argument, "an argument")?;
        if let Some(first) = names.get(&text::free(argument)) {
            return Err(given_twice(&format!("`{argument}`"), argument, written[first]));
        }
        names.add(&text::free(argument), index);
    }
    Ok(names)
}

pub fn check_name(name: Span, what: &str) -> Checked<()> {
    if name.starts_with('"') || is_plain_name(&name) {
        return Ok(());
    }
    Err(name
        .error(format!("`{name}` cannot name {what}"))
        .hint("use letters, digits and `_`, or put it in double quotes"))
}

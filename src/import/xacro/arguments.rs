//! The values of `$(arg)`, and which of them are only defaults.

use crate::diagnostic::{Checked, Diagnostic, Location};
use crate::import::options::Argument;
use crate::import::xml::{self, Attribute};
use crate::model::Param;
use foldhash::HashMap;
use indexmap::IndexSet;
use std::rc::Rc;

/// Some of the arguments that a value was built from: those that were left at their defaults.
#[derive(Clone, Default)]
pub struct Defaults(Vec<Rc<(String, Location)>>);

impl Defaults {
    /// As many as a message can usefully show.
    const MOST: usize = 4;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn extend(&mut self, other: &Self) {
        for default in &other.0 {
            if self.0.len() < Self::MOST && !self.0.iter().any(|known| Rc::ptr_eq(known, default)) {
                self.0.push(default.clone());
            }
        }
    }

    /// Adds them to the fault of a path that leads nowhere, since a default is often only a placeholder.
    pub fn blame(&self, fault: Diagnostic) -> Diagnostic {
        self.0.iter().map(Rc::as_ref).fold(fault, |fault, (name, location)| {
            fault.also(location, format!("the path is built from this default; give `--param {name}=VALUE`"))
        })
    }
}

pub struct Arguments {
    values: HashMap<String, (String, Defaults)>,
    /// Those that the files declare or use.
    known: IndexSet<String>,
    /// Those that are numbers.
    pub params: Vec<Param>,
}

impl Arguments {
    pub fn new(given: &[Argument]) -> Self {
        let values = given.iter().map(|given| (given.name.clone(), (given.value.clone(), Defaults::default())));
        Self { values: values.collect(), known: IndexSet::new(), params: Vec::new() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn known(&self) -> Vec<String> {
        self.known.iter().cloned().collect()
    }

    /// `built_from` is what the default itself was built from.
    pub fn set_default(&mut self, name: &str, default: Attribute, built_from: &Defaults) {
        let mut defaults = Defaults(vec![Rc::new((name.to_owned(), default.location))]);
        defaults.extend(built_from);
        self.values.insert(name.to_owned(), (default.value, defaults));
    }

    /// `default` is as it is written.
    pub fn declare(&mut self, name: String, default: Option<&str>) {
        let number = |text: &str| xml::number(text.trim()).ok();
        let numbers = default.and_then(number).zip(self.values.get(&name).and_then(|(value, _)| number(value)));
        let is_count = default.is_some_and(|default| default.parse::<std::num::NonZeroU32>().is_ok());
        if self.known.insert(name.clone()) {
            self.params.extend(numbers.map(|(written, value)| Param { name, written, value, is_count }));
        }
    }

    pub fn get(&mut self, name: &str) -> Checked<&(String, Defaults)> {
        self.known.insert(name.to_owned());
        let missing =
            || Diagnostic::error(format!("`{name}` has no value")).hint(format!("give `--param {name}=VALUE`"));
        self.values.get(name).ok_or_else(missing)
    }
}

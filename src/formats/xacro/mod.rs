//! Expands xacro to plain URDF. Every element and attribute keeps its place, so a fault in the result is shown at the
//! line of the macro that made it, which no xacro crate can do.

mod builtins;
mod evaluate;
mod include;
mod macros;
mod operators;
mod python;
mod scope;
mod text;
mod value;
mod yaml;

use super::files;
use super::loader::{Argument, Load};
use super::xml::{self, Attribute, Element};
use crate::diagnostic::{Checked, Diagnostic, Place};
use crate::model::Param;
use foldhash::HashMap;
use scope::{GLOBAL, Scope, ScopeId};
use std::{path::PathBuf, rc::Rc};
use value::Value;

/// How deep elements, macros and expressions may nest in all. Recursion is how xacro loops.
const MAX_DEPTH: usize = 4000;
/// Enough for that depth, and the same on every system.
const STACK_BYTES: usize = 128 << 20;
/// All work is counted as the bytes that it takes, or as a few if it takes none.
const MAX_WORK: usize = 512 << 20;

struct Expander<'a, 'l> {
    load: &'a mut Load<'l>,
    scopes: Vec<Scope>,
    /// The values of `$(arg)`.
    arguments: HashMap<String, String>,
    /// The arguments that the files declare or use.
    known_arguments: Vec<String>,
    params: Vec<Param>,
    documents: HashMap<PathBuf, Rc<Element>>,
    /// The files that are being included, outermost first.
    open: Vec<PathBuf>,
    /// The macro calls that are being expanded, outermost first.
    calls: Vec<Place>,
    depth: usize,
    work: usize,
    /// Whether a limit has been passed, which ends everything.
    is_halted: bool,
}

/// Whether a document needs expanding. Files that are named `.urdf` often do.
pub fn is_used(robot: &Element) -> bool {
    let has_formula = |element: &Element| element.attributes.iter().any(|attribute| attribute.value.contains("${"));
    let mut drawn = robot.all("link").chain(robot.all("joint")).flat_map(Element::descendants);
    files::extension(robot.place.path()) == "xacro"
        || robot.descendants().any(|element| element.name.starts_with("xacro:"))
        || (robot.get("xmlns:xacro").is_some() && drawn.any(has_formula))
}

/// The plain document, and those of its arguments that are numbers.
pub fn expand(load: &mut Load, robot: &Element, arguments: &[Argument]) -> Checked<(Element, Vec<Param>)> {
    let run = || {
        let errors = load.report.error_count();
        let mut expander = Expander {
            load,
            scopes: vec![Scope::default()],
            arguments: arguments.iter().map(|given| (given.name.clone(), given.value.clone())).collect(),
            known_arguments: Vec::new(),
            params: Vec::new(),
            documents: HashMap::default(),
            open: vec![files::identity(robot.place.path())],
            calls: Vec::new(),
            depth: 0,
            work: 0,
            is_halted: false,
        };
        let mut expanded = Element::new(robot.name.clone(), robot.place.clone());
        expander.children(robot, GLOBAL, &mut expanded);
        // The robot's name is often an argument that is declared below it.
        if let Some(name) = robot.attribute("name").filter(|_| !expander.is_halted) {
            let name = expander.attribute(name, GLOBAL);
            expanded.attributes.extend(expander.load.report.take(name));
        }
        if expander.load.report.error_count() > errors {
            return Err(Diagnostic::echo());
        }
        expander.load.refuse_arguments(arguments, &expander.known_arguments);
        Ok((expanded, expander.params))
    };
    std::thread::scope(|threads| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, run);
        let thread = thread.map_err(|error| Diagnostic::error(format!("cannot expand xacro: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Expander<'_, '_> {
    fn spend(&mut self, bytes: usize) -> Checked<()> {
        self.work = self.work.saturating_add(bytes);
        self.is_halted |= self.work > MAX_WORK;
        if self.work > MAX_WORK { Err(Diagnostic::error("this expands past the limit of 512 MiB")) } else { Ok(()) }
    }

    /// Takes a step one level down.
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        // A name is looked for through every call.
        self.spend(32 + self.calls.len())?;
        if self.depth == MAX_DEPTH {
            self.is_halted = true;
            let fault = Diagnostic::error(format!("this is nested deeper than the limit of {MAX_DEPTH}"));
            return Err(fault.hint("does a macro call itself without end?"));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Expands what `written` holds into `out`. A child with a fault is reported and left out.
    fn children(&mut self, written: &Element, scope: ScopeId, out: &mut Element) {
        for child in &written.children {
            if self.is_halted || self.load.report.is_full() {
                return;
            }
            if let Err(fault) = self.deeper(|this| this.element(child, scope, out)) {
                let fault = fault.at(&child.place);
                self.load
                    .report
                    .add(self.calls.last().into_iter().fold(fault, |fault, call| fault.also(call, "called here")));
            }
        }
    }

    fn element(&mut self, written: &Element, scope: ScopeId, out: &mut Element) -> Checked<()> {
        let unprefixed = || self.is_unprefixed_xacro(written, scope, out).then_some(written.name.as_str());
        let Some(directive) = written.name.strip_prefix("xacro:").or_else(unprefixed) else {
            return self.plain(written.name.clone(), written, scope, out);
        };
        match directive {
            "property" => self.define_property(written, scope)?,
            "macro" => self.define_macro(written, scope)?,
            "arg" => self.declare_argument(written, scope)?,
            "include" => self.include(written, scope, out)?,
            "insert_block" => self.insert_block(written, scope, out)?,
            "if" | "unless" => {
                if self.condition(written.required("value")?, scope)? == (directive == "if") {
                    self.children(written, scope, out);
                }
            }
            "element" => {
                let name = self.required(written, "xacro:name", scope)?;
                self.plain(name, written, scope, out)?;
            }
            "attribute" => {
                let name = self.required(written, "name", scope)?;
                out.attributes.retain(|attribute| attribute.name != name);
                out.attributes.push(Attribute { name, ..self.attribute(written.required("value")?, scope)? });
            }
            "call" => {
                let name = self.required(written, "macro", scope)?;
                self.call_macro(&name, written, scope, out)?;
            }
            name => self.call_macro(name, written, scope, out)?,
        }
        Ok(())
    }

    /// Until 2019 the prefix could be left out, and older robots do.
    fn is_unprefixed_xacro(&self, written: &Element, scope: ScopeId, out: &Element) -> bool {
        let is_in_urdf = || ["robot", "link"].contains(&out.name.as_str());
        match written.name.as_str() {
            "property" | "macro" | "arg" => is_in_urdf() && written.get("name").is_some(),
            "include" => written.get("filename").is_some(),
            "if" | "unless" => written.get("value").is_some(),
            "insert_block" => true,
            "link" | "joint" | "material" | "visual" | "collision" | "inertial" | "gazebo" | "transmission" => false,
            name => is_in_urdf() && self.is_macro(name, scope),
        }
    }

    fn plain(&mut self, name: String, written: &Element, scope: ScopeId, out: &mut Element) -> Checked<()> {
        self.spend(size_of::<Element>() + name.len())?;
        let mut element = Element::new(name, written.place.clone());
        let attributes = written.attributes.iter().filter(|attribute| !attribute.name.starts_with("xacro:"));
        let attributes: Checked<_> = attributes.map(|attribute| self.attribute(attribute, scope)).collect();
        element.attributes = attributes?;
        self.children(written, scope, &mut element);
        out.children.push(element);
        Ok(())
    }

    fn attribute(&mut self, written: &Attribute, scope: ScopeId) -> Checked<Attribute> {
        self.spend(size_of::<Attribute>() + written.name.len())?;
        let value = self.substitute(&written.value, scope, &written.place)?;
        let value = self.text(&value)?;
        Ok(Attribute { name: written.name.clone(), value, place: written.place.clone() })
    }

    fn required(&mut self, written: &Element, name: &str, scope: ScopeId) -> Checked<String> {
        Ok(self.attribute(written.required(name)?, scope)?.value)
    }

    fn condition(&mut self, written: &Attribute, scope: ScopeId) -> Checked<bool> {
        match self.substitute(&written.value, scope, &written.place)?.literal() {
            Value::Text(text) => {
                let (written, text) = (xml::excerpt(&written.value), xml::excerpt(&text));
                Err(Diagnostic::error(format!("`{written}` must be true or false, but is `{text}`")))
            }
            value => Ok(value.is_true()),
        }
    }

    fn declare_argument(&mut self, written: &Element, scope: ScopeId) -> Checked<()> {
        let name = self.required(written, "name", scope)?;
        let default = written.attribute("default");
        if let Some(default) = default.filter(|_| !self.arguments.contains_key(&name)) {
            let value = self.attribute(default, scope)?.value;
            self.arguments.insert(name.clone(), value);
        }
        let number = |text: &String| xml::number(text.trim()).ok();
        let numbers =
            default.and_then(|default| number(&default.value)).zip(self.arguments.get(&name).and_then(number));
        let is_count = default.is_some_and(|default| default.value.parse::<std::num::NonZeroU32>().is_ok());
        if self.note_argument(&name)? {
            self.params.extend(numbers.map(|(written, value)| Param { name, written, value, is_count }));
        }
        Ok(())
    }

    /// Whether this is the first that is heard of it.
    fn note_argument(&mut self, name: &str) -> Checked<bool> {
        self.spend(self.known_arguments.len())?;
        let is_new = !self.known_arguments.iter().any(|known| known == name);
        self.known_arguments.extend(is_new.then(|| name.to_owned()));
        Ok(is_new)
    }
}

#[cfg(test)]
mod tests;

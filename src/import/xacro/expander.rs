//! Walks the elements: it carries out xacro's own, and copies the others with their attributes worked out.

use super::arguments::Defaults;
use super::budget::DISK_ACCESS;
use super::context::Context;
use super::evaluator::Evaluator;
use super::lookup;
use super::macros::Macro;
use super::python::{math, value::Value};
use super::scope::{Binding, Block, GLOBAL, ScopeId};
use crate::diagnostic::{Checked, Diagnostic, Location, Severity};
use crate::import::xml::{self, Attribute, Element};
use foldhash::HashMap;
use std::{path::PathBuf, rc::Rc};

/// After this many, text is skipped: each fault costs a search for the name that was meant.
const MAX_TEXT_FAULTS: usize = 100;

struct Expander<'e, 'a, 'l> {
    context: &'e mut Context<'a, 'l>,
    /// The macro calls that are being expanded, outermost first.
    calls: Vec<Location>,
    /// Each `filename` that was built from defaults.
    default_paths: HashMap<String, Defaults>,
    text_faults: usize,
    /// The `xmlns:` attributes of included files, which the robot must declare.
    name_spaces: Vec<Attribute>,
}

/// Faults go to the load's report.
pub fn expand(context: &mut Context, robot: &Element) -> Element {
    let is_written_out = context.is_written_out;
    let mut expander = Expander {
        context,
        name_spaces: Vec::new(),
        calls: Vec::new(),
        default_paths: HashMap::default(),
        text_faults: 0,
    };
    let mut expanded = Element::new(robot.name.clone(), robot.location.clone());
    expander.content(robot, GLOBAL, &mut expanded);
    if !expander.context.budget.is_halted() {
        // The robot's name is often an argument that is declared below it.
        let is_kept = |own: &&Attribute| own.name == "name" || (is_written_out && !own.name.contains("xacro"));
        for written in robot.attributes.iter().filter(is_kept) {
            let attribute = expander.attribute(written, GLOBAL).map(|(attribute, _)| attribute);
            expanded.attributes.extend(expander.context.load.report.take(attribute));
        }
        let undeclared =
            std::mem::take(&mut expander.name_spaces).into_iter().filter(|own| robot.get(&own.name).is_none());
        expanded.attributes.extend(undeclared);
        if !is_written_out {
            expander.explain_missing_meshes(&expanded);
        }
    }
    expanded
}

impl Expander<'_, '_, '_> {
    /// Expands what `written` holds into `out`. A child with a fault is reported and left out.
    fn content(&mut self, written: &Element, scope: ScopeId, out: &mut Element) {
        let mut text_start = 0;
        for child in &written.children {
            add_text(out, &self.text(&written.text[text_start..child.text_offset], &written.location, scope));
            text_start = child.text_offset;
            if self.is_over() {
                return;
            }
            let expanded = self.context.budget.descend().and_then(|()| {
                let expanded = self.element(child, scope, out);
                self.context.budget.ascend();
                expanded
            });
            if let Err(fault) = expanded {
                self.report(fault.at(&child.location));
            }
        }
        add_text(out, &self.text(&written.text[text_start..], &written.location, scope));
    }

    /// Nothing that is drawn depends on text, so unless it is written out, only `xacro.fatal` or a limit is an error in it.
    fn text(&mut self, text: &str, location: &Location, scope: ScopeId) -> String {
        if self.is_over() || text.trim().is_empty() || self.text_faults == MAX_TEXT_FAULTS {
            return String::new();
        }
        Evaluator::new(self.context, scope, location).text(text).unwrap_or_else(|fault| {
            self.text_faults += 1;
            let is_fatal = self.context.is_written_out || self.context.budget.is_halted();
            let is_harmless = !is_fatal && fault.severity() == Severity::Error;
            self.report(if is_harmless { fault.warning() } else { fault });
            String::new()
        })
    }

    fn is_over(&self) -> bool {
        self.context.budget.is_halted() || self.context.load.report.is_full()
    }

    fn report(&mut self, fault: Diagnostic) {
        let fault = self.calls.last().into_iter().fold(fault, |fault, call| fault.also(call, "called here"));
        self.context.load.report.add(fault);
    }

    fn element(&mut self, written: &Element, scope: ScopeId, out: &mut Element) -> Checked<()> {
        let unprefixed = || self.is_unprefixed_xacro(written, scope, out).then_some(written.name.as_str());
        let Some(directive) = written.name.strip_prefix("xacro:").or_else(unprefixed) else {
            return self.plain(written.name.clone(), written, scope, out);
        };
        match directive {
            "property" => self.define_property(written, scope)?,
            "macro" => {
                let name = self.required(written, "name", scope)?.trim_start_matches("xacro:").to_owned();
                let defined = Macro::new(self.context.budget.copy(written)?);
                self.context.scopes[scope].macros.insert(name, Rc::new(defined));
            }
            "arg" => self.declare_argument(written, scope)?,
            "include" => self.include(written, scope, out)?,
            "insert_block" => self.insert_block(written, scope, out)?,
            "if" | "unless" => {
                if self.condition(written.required("value")?, scope)? == (directive == "if") {
                    self.content(written, scope, out);
                }
            }
            "element" => {
                let name = self.required(written, "xacro:name", scope)?;
                self.plain(name, written, scope, out)?;
            }
            "attribute" => {
                let name = self.required(written, "name", scope)?;
                out.attributes.retain(|attribute| attribute.name != name);
                out.attributes.push(Attribute { name, ..self.attribute(written.required("value")?, scope)?.0 });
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
            // A macro may make an element of its own name.
            name => {
                is_in_urdf()
                    && self.context.scopes.find_macro(name, scope).is_some_and(|it| it.body.find(name).is_none())
            }
        }
    }

    fn plain(&mut self, name: String, written: &Element, scope: ScopeId, out: &mut Element) -> Checked<()> {
        self.context.budget.spend(size_of::<Element>() + name.len())?;
        let mut element = Element::new(name, written.location.clone());
        for attribute in written.attributes.iter().filter(|attribute| !attribute.name.starts_with("xacro:")) {
            let (attribute, defaults) = self.attribute(attribute, scope)?;
            if attribute.name == "filename" && !defaults.is_empty() {
                self.default_paths.insert(attribute.value.clone(), defaults);
            }
            element.attributes.push(attribute);
        }
        self.content(written, scope, &mut element);
        out.children.push(Element { text_offset: out.text.len(), ..element });
        Ok(())
    }

    /// The URDF reader will say that the file is missing, but cannot know why.
    fn explain_missing_meshes(&mut self, robot: &Element) {
        let visuals = robot.all("link").flat_map(|link| link.all("visual")).flat_map(Element::descendants);
        for Attribute { value, location, .. } in visuals.filter_map(|element| element.attribute("filename")) {
            if let Some(defaults) = self.default_paths.remove(value)
                && self.context.load.locate(value, robot.location.path(), location).is_err()
            {
                let fault = location.error("the path of a missing file depends on an argument that was not given");
                self.context.load.report.add(defaults.blame(fault).warning().once());
            }
        }
    }

    fn attribute(&mut self, written: &Attribute, scope: ScopeId) -> Checked<(Attribute, Defaults)> {
        self.context.budget.spend(size_of::<Attribute>() + written.name.len())?;
        let mut evaluator = Evaluator::new(self.context, scope, &written.location);
        let value = evaluator.text(&written.value)?;
        Ok((Attribute { name: written.name.clone(), value, location: written.location.clone() }, evaluator.defaults))
    }

    fn required(&mut self, written: &Element, name: &str, scope: ScopeId) -> Checked<String> {
        Ok(self.attribute(written.required(name)?, scope)?.0.value)
    }

    fn condition(&mut self, written: &Attribute, scope: ScopeId) -> Checked<bool> {
        let value = Evaluator::new(self.context, scope, &written.location).substitute(&written.value)?;
        match value.as_str().map_or(value.clone(), |text| Value::from(text.trim()).literal()) {
            Value::Text(text) => {
                let (written, text) = (xml::excerpt(&written.value), xml::excerpt(&text));
                Err(Diagnostic::error(format!("`{written}` must be true or false, but is `{text}`")))
            }
            value => Ok(value.is_true()),
        }
    }

    /// An attribute that is true or false, if it is there.
    fn flag(&mut self, written: &Element, name: &str, scope: ScopeId) -> Checked<Option<bool>> {
        written.attribute(name).map(|flag| self.condition(flag, scope)).transpose()
    }

    fn declare_argument(&mut self, written: &Element, scope: ScopeId) -> Checked<()> {
        let name = self.required(written, "name", scope)?;
        if let Some(default) = written.attribute("default").filter(|_| !self.context.arguments.has(&name)) {
            let (default, built_from) = self.attribute(default, scope)?;
            self.context.arguments.set_default(&name, default, &built_from);
        }
        self.context.arguments.declare(name, written.get("default"));
        Ok(())
    }

    fn define_property(&mut self, written: &Element, scope: ScopeId) -> Checked<()> {
        let name = self.required(written, "name", scope)?;
        let outer = match written.attribute("scope") {
            None => None,
            Some(wanted) if wanted.value == "local" => None,
            Some(wanted) if wanted.value == "global" => Some(GLOBAL),
            Some(wanted) if wanted.value == "parent" => Some(self.context.scopes.parent(scope)),
            Some(wanted) => return Err(wanted.location.error("a property's scope is `local`, `parent` or `global`")),
        };
        let is_lazy = self.flag(written, "lazy_eval", scope)? != Some(false) && outer.is_none();
        let is_removed = self.flag(written, "remove", scope)? == Some(true);
        let (context, target) = (&mut *self.context, outer.unwrap_or(scope));
        match (written.attribute("value"), written.attribute("default")) {
            _ if is_removed => context.scopes.remove(&name, scope),
            (None, Some(_)) if context.scopes.owner(&name, scope).is_some() || math::constant(&name).is_some() => {}
            (Some(value), _) | (None, Some(value)) if is_lazy => {
                context.budget.spend(value.value.len())?;
                // xacro reads it as a literal now and again once it is worked out, so `'3'` ends as a number.
                let binding = match Value::from(value.value.as_str()).literal() {
                    Value::Text(text) => Binding::Unevaluated(text, value.location.clone()),
                    literal => literal.into(),
                };
                context.scopes[target].properties.insert(name, binding);
            }
            (Some(value), _) | (None, Some(value)) => {
                let binding = Evaluator::new(context, scope, &value.location).bind(&value.value);
                context.scopes[target].properties.insert(name, binding.clone().unwrap_or(Binding::Failed));
                binding?;
            }
            (None, None) => {
                let block = Block { holder: context.budget.copy(written)?, is_expanded: false };
                context.scopes[target].blocks.insert(name, Rc::new(block));
            }
        }
        Ok(())
    }

    fn insert_block(&mut self, written: &Element, scope: ScopeId, out: &mut Element) -> Checked<()> {
        let name = self.required(written, "name", scope)?;
        let block = self.context.scopes.look_up(&name, "block", scope, |scope| &scope.blocks)?;
        if block.is_expanded {
            // Blocks that are wrapped and passed on could otherwise nest without limit.
            self.context.budget.spend(depth(&block.holder).saturating_pow(2))?;
            let copy = self.context.budget.copy(&block.holder)?;
            add_text(out, &copy.text);
            let start = out.text.len() - copy.text.len();
            out.children.extend(
                copy.children.into_iter().map(|child| Element { text_offset: start + child.text_offset, ..child }),
            );
        } else {
            self.content(&block.holder, scope, out);
        }
        Ok(())
    }

    fn include(&mut self, written: &Element, mut scope: ScopeId, out: &mut Element) -> Checked<()> {
        let (address, defaults) = self.attribute(written.required("filename")?, scope)?;
        let is_optional = self.flag(written, "optional", scope)? == Some(true);
        if written.get("ns").is_some_and(|name| !name.is_empty()) {
            let (name, inner) = (self.required(written, "ns", scope)?, self.context.open_scope(scope, true)?);
            self.context.scopes[scope].properties.insert(name, Value::Namespace(inner).into());
            scope = inner;
        }
        let paths = match included_paths(self.context, &address) {
            Ok(paths) => paths,
            Err(_) if is_optional && !self.is_over() => return Ok(()),
            // Whatever it would have defined would be reported as missing too.
            Err(fault) => return Err(self.context.budget.halt(defaults.blame(fault))),
        };
        if paths.is_empty() && !is_optional {
            let fault = address.location.error(format!("no file matches `{}`", xml::excerpt(&address.value)));
            self.report(defaults.blame(fault).warning());
        }
        for path in paths {
            let Context { load, budget, files, .. } = &mut *self.context;
            budget.spend(DISK_ACCESS)?;
            let document = files.push(load, path, &address.location).map_err(|fault| budget.halt(fault))?;
            for declared in
                document.attributes.iter().filter(|own| own.name.starts_with("xmlns:") && own.name != "xmlns:xacro")
            {
                if self.context.is_written_out && self.name_spaces.iter().all(|known| known.name != declared.name) {
                    self.name_spaces.push(declared.clone());
                }
            }
            self.content(&document, scope, out);
            self.context.files.pop();
        }
        Ok(())
    }

    fn call_macro(&mut self, name: &str, call: &Element, caller: ScopeId, out: &mut Element) -> Checked<()> {
        let (mut home, mut bare) = (caller, name);
        while let Some((space, rest)) = bare.split_once('.') {
            let space = Evaluator::new(self.context, home, &call.location).property(space, home);
            let Ok(Value::Namespace(inner)) = space else { break };
            (home, bare) = (inner, rest);
        }
        let called = self.context.scopes.look_up(bare, "macro", home, |scope| &scope.macros)?;
        self.context.budget.spend(called.params.len() * (32 + call.attributes.len()))?;
        called.check_call(name, call)?;
        let properties = passed_values(self.context, name, &called, call, caller)?;
        let blocks = self.passed_blocks(name, &called, call, caller)?;
        let scope = self.context.open_scope(home, false)?;
        self.context.scopes[scope].properties = properties;
        self.context.scopes[scope].blocks = blocks;
        self.calls.push(call.location.clone());
        self.content(&called.body, scope, out);
        self.calls.pop();
        self.context.scopes.close(scope);
        Ok(())
    }

    fn passed_blocks(
        &mut self,
        name: &str,
        called: &Macro,
        call: &Element,
        caller: ScopeId,
    ) -> Checked<HashMap<String, Rc<Block>>> {
        let empty = || Element::new(call.name.clone(), call.location.clone());
        let (mut given, errors) = (empty(), self.context.load.report.error_count());
        self.content(call, caller, &mut given);
        if self.context.load.report.error_count() > errors {
            return Err(Diagnostic::echo());
        }
        let (mut given, mut blocks) = (given.children.into_iter(), HashMap::default());
        for param in called.block_params() {
            let missing = || Diagnostic::error(format!("the macro `{name}` needs a block for `{}`", param.name));
            let block = given.next().ok_or_else(missing)?;
            let holder = if param.name.starts_with("**") {
                block
            } else {
                Element { children: vec![Element { text_offset: 0, ..block }], ..empty() }
            };
            blocks.insert(param.name.trim_start_matches('*').into(), Rc::new(Block { holder, is_expanded: true }));
        }
        given
            .next()
            .map_or(Ok(blocks), |spare| Err(spare.location.error(format!("the macro `{name}` takes no more blocks"))))
    }
}

/// xacro writes each piece of an element's text on a line of its own, so two are never one word.
fn add_text(out: &mut Element, text: &str) {
    let is_solid = |end: Option<char>| end.is_some_and(|end| !end.is_whitespace());
    if is_solid(out.text.chars().next_back()) && is_solid(text.chars().next()) {
        out.text.push(' ');
    }
    out.text += text;
}

/// The value of each param. As in xacro, those that are given are worked out in the order of the call, and first.
fn passed_values(
    context: &mut Context,
    name: &str,
    called: &Macro,
    call: &Element,
    caller: ScopeId,
) -> Checked<HashMap<String, Binding>> {
    let mut values = HashMap::default();
    for given in call.attributes.iter().filter(|given| called.value_params().any(|param| param.name == given.name)) {
        values.insert(given.name.clone(), Evaluator::new(context, caller, &given.location).bind(&given.value)?);
    }
    for param in called.value_params().filter(|param| call.attribute(&param.name).is_none()) {
        let is_inherited = param.inherits && context.scopes.owner(&param.name, caller).is_some();
        let mut evaluator = Evaluator::new(context, caller, &called.location);
        let value = match &param.default {
            _ if is_inherited => Binding::Value(evaluator.property(&param.name, caller)?.literal(), evaluator.defaults),
            Some(default) => evaluator.bind(default)?,
            None => return Err(Diagnostic::error(format!("the macro `{name}` needs `{}`", param.name))),
        };
        values.insert(param.name.clone(), value);
    }
    Ok(values)
}

/// The file of this name, or else those that fit it as a pattern.
fn included_paths(context: &mut Context, address: &Attribute) -> Checked<Vec<PathBuf>> {
    let Attribute { value, location, .. } = address;
    match context.locate(value, location) {
        Err(_) if lookup::is_pattern(value) && !context.budget.is_halted() => {
            lookup::matching(context.load, value, context.files.current(), location)
        }
        found => found.map(|path| vec![path]),
    }
}

fn depth(element: &Element) -> usize {
    1 + element.children.iter().map(depth).max().unwrap_or(0)
}

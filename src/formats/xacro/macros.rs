//! Defining macros and calling them.

use super::scope::{Binding, Block, ScopeId};
use super::{Element, Expander, Value};
use crate::diagnostic::{Checked, Diagnostic, Place};
use std::rc::Rc;

pub struct Macro {
    params: Vec<Parameter>,
    /// Where the params are written.
    place: Place,
    body: Element,
}

struct Parameter {
    /// With the `*` of a block, or the `**` of a block's contents.
    name: String,
    /// `^`: it takes the caller's property of the same name, if there is one.
    inherits: bool,
    default: Option<String>,
}

/// A macro that is being given its arguments.
struct Call<'a> {
    name: &'a str,
    called: &'a Macro,
    call: &'a Element,
    caller: ScopeId,
    /// Where the arguments go.
    scope: ScopeId,
}

impl Expander<'_, '_> {
    pub(super) fn define_macro(&mut self, written: &Element, scope: ScopeId) -> Checked<()> {
        let name = self.required(written, "name", scope)?.trim_start_matches("xacro:").to_owned();
        let place = written.attribute("params").map_or(&written.place, |params| &params.place).clone();
        let params = parameters(written.get("params").unwrap_or_default());
        let defined = Macro { params, place, body: self.copy(written)? };
        self.scopes[scope].macros.insert(name, Rc::new(defined));
        Ok(())
    }

    /// Whether a macro has this name, other than one that makes an element of the same name.
    pub(super) fn is_macro(&self, name: &str, scope: ScopeId) -> bool {
        let found = self.outward(scope).find_map(|scope| self.scopes[scope].macros.get(name));
        found.is_some_and(|found| found.body.find(name).is_none())
    }

    pub(super) fn call_macro(&mut self, name: &str, call: &Element, caller: ScopeId, out: &mut Element) -> Checked<()> {
        let (mut home, mut bare) = (caller, name);
        while let Some((space, rest)) = bare.split_once('.') {
            let Ok(Value::Namespace(inner)) = self.property(space, home) else { break };
            (home, bare) = (inner, rest);
        }
        let called = self.look_up(bare, "macro", home, |scope| &scope.macros)?;
        let scope = self.open_scope(home, false)?;
        let passing = Call { name, called: &called, call, caller, scope };
        self.pass_values(&passing)?;
        self.pass_blocks(&passing)?;
        self.calls.push(call.place.clone());
        self.children(&called.body, scope, out);
        self.calls.pop();
        // It must stay while a name space that was opened in it may be used.
        if self.scopes.len() == scope + 1 {
            self.scopes.pop();
        }
        Ok(())
    }

    fn pass_values(&mut self, &Call { name, called, call, caller, scope }: &Call) -> Checked<()> {
        let params = called.params.iter().filter(|param| !param.name.starts_with('*'));
        self.spend(called.params.len() * (32 + call.attributes.len()))?;
        for given in &call.attributes {
            let is_ours = given.name.starts_with("xmlns") || (call.name == "xacro:call" && given.name == "macro");
            if !is_ours && params.clone().all(|param| param.name != given.name) {
                let fault = given.place.error(format!("the macro `{name}` has no parameter `{}`", given.name));
                return Err(fault.suggest(&given.name, params.map(|param| param.name.as_str())));
            }
        }
        for param in params {
            let value = match (call.attribute(&param.name), &param.default) {
                (Some(given), _) => self.substitute(&given.value, caller, &given.place)?.literal(),
                _ if param.inherits && self.owner(&param.name, caller).is_some() => {
                    self.property(&param.name, caller)?
                }
                (None, Some(default)) => self.substitute(default, caller, &called.place)?.literal(),
                (None, None) => return Err(Diagnostic::error(format!("the macro `{name}` needs `{}`", param.name))),
            };
            self.scopes[scope].properties.insert(param.name.clone(), Binding::Value(value));
        }
        Ok(())
    }

    fn pass_blocks(&mut self, &Call { name, called, call, caller, scope }: &Call) -> Checked<()> {
        let empty = || Element::new(call.name.clone(), call.place.clone());
        let (mut given, errors) = (empty(), self.load.report.error_count());
        self.children(call, caller, &mut given);
        if self.load.report.error_count() > errors {
            return Err(Diagnostic::echo());
        }
        let mut blocks = given.children.into_iter();
        for param in called.params.iter().filter(|param| param.name.starts_with('*')) {
            let missing = || Diagnostic::error(format!("the macro `{name}` needs a block for `{}`", param.name));
            let block = blocks.next().ok_or_else(missing)?;
            let holder =
                if param.name.starts_with("**") { block } else { Element { children: vec![block], ..empty() } };
            let block = Rc::new(Block { holder, is_expanded: true });
            self.scopes[scope].blocks.insert(param.name.trim_start_matches('*').into(), block);
        }
        blocks.next().map_or(Ok(()), |spare| Err(spare.place.error(format!("the macro `{name}` takes no more blocks"))))
    }
}

/// Reads `a b:=1 c:='0 0 1' d:=^|${a + 1} *origin`.
fn parameters(written: &str) -> Vec<Parameter> {
    let (mut params, mut rest) = (Vec::new(), written.trim_start());
    while !rest.is_empty() {
        let end = rest.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(rest.len());
        let mut param = Parameter { name: rest[..end].trim_end_matches(':').into(), inherits: false, default: None };
        rest = rest[end..].trim_start();
        if let Some(after) = rest.strip_prefix(":=").or(rest.strip_prefix('=')) {
            // After a space comes either this default or, if that is empty, the next parameter.
            let next = after.trim_start();
            let is_empty = next.len() < after.len() && (next.starts_with('*') || next[..word_end(next)].contains(":="));
            let (default, after) = next.split_at(if is_empty { 0 } else { word_end(next) });
            param.inherits = default.starts_with('^');
            param.default = (default != "^").then(|| default.strip_prefix("^|").unwrap_or(default).into());
            rest = after.trim_start();
        }
        params.push(param);
    }
    params
}

/// The first space that is outside quotes, `${}` and `$()`.
fn word_end(text: &str) -> usize {
    let mut closer = None;
    let mut is_end = |c: char| {
        match (closer, c) {
            (None, '\'' | '"') => closer = Some(c),
            (None, '{') => closer = Some('}'),
            (None, '(') => closer = Some(')'),
            _ if closer == Some(c) => closer = None,
            _ => {}
        }
        closer.is_none() && c.is_whitespace()
    };
    text.find(&mut is_end).unwrap_or(text.len())
}

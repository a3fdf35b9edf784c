//! A macro's definition.

use crate::diagnostic::{Checked, Location};
use crate::import::xml::Element;

pub struct Macro {
    pub params: Vec<Parameter>,
    /// Where the params are written.
    pub location: Location,
    pub body: Element,
}

pub struct Parameter {
    /// With the `*` of a block, or the `**` of a block's contents.
    pub name: String,
    /// `^`: it takes the caller's property of the same name, if there is one.
    pub inherits: bool,
    pub default: Option<String>,
}

impl Macro {
    pub fn new(body: Element) -> Self {
        let location = body.attribute("params").map_or(&body.location, |params| &params.location).clone();
        Self { params: parameters(body.get("params").unwrap_or_default()), location, body }
    }

    pub fn value_params(&self) -> impl Iterator<Item = &Parameter> + Clone {
        self.params.iter().filter(|param| !param.name.starts_with('*'))
    }

    pub fn block_params(&self) -> impl Iterator<Item = &Parameter> {
        self.params.iter().filter(|param| param.name.starts_with('*'))
    }

    /// Refuses an attribute of `call` that is not one of the params. `name` is what it calls this macro.
    pub fn check_call(&self, name: &str, call: &Element) -> Checked<()> {
        for given in &call.attributes {
            let is_ours = given.name.starts_with("xmlns") || (call.name == "xacro:call" && given.name == "macro");
            if !is_ours && self.value_params().all(|param| param.name != given.name) {
                let fault = given.location.error(format!("the macro `{name}` has no parameter `{}`", given.name));
                return Err(fault.suggest(&given.name, self.value_params().map(|param| param.name.as_str())));
            }
        }
        Ok(())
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

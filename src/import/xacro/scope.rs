//! Where properties, blocks and macros are kept. A macro sees those of whoever called it.

use super::arguments::Defaults;
use super::macros::Macro;
use super::python::value::Value;
use crate::diagnostic::{Checked, Diagnostic, Location};
use crate::import::xml::Element;
use foldhash::HashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

pub type ScopeId = usize;
pub const GLOBAL: ScopeId = 0;

#[derive(Default)]
pub struct Scope {
    parent: Option<ScopeId>,
    /// Whether it belongs to an include with `ns`, not to a call.
    is_namespace: bool,
    pub properties: HashMap<String, Binding>,
    pub blocks: HashMap<String, Rc<Block>>,
    pub macros: HashMap<String, Rc<Macro>>,
}

#[derive(Clone)]
pub enum Binding {
    Value(Value, Defaults),
    /// It is worked out when it is first used.
    Unevaluated(Rc<str>, Location),
    BeingEvaluated,
    /// Its fault has been reported.
    Failed,
}

impl From<Value> for Binding {
    fn from(value: Value) -> Self {
        Self::Value(value, Defaults::default())
    }
}

/// Elements to insert: the children of `holder`.
pub struct Block {
    pub holder: Element,
    pub is_expanded: bool,
}

pub struct Scopes(Vec<Scope>);

impl Default for Scopes {
    fn default() -> Self {
        Self(vec![Scope::default()])
    }
}

impl Scopes {
    pub fn open(&mut self, parent: ScopeId, is_namespace: bool) -> ScopeId {
        self.0.push(Scope { parent: Some(parent), is_namespace, ..Scope::default() });
        self.0.len() - 1
    }

    /// Drops a scope, unless a name space that was opened in it may still be used.
    pub fn close(&mut self, scope: ScopeId) {
        if self.0.len() == scope + 1 {
            self.0.pop();
        }
    }

    /// A scope and those around it, innermost first.
    fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// What `scope="parent"` means. A macro's parent is its caller, whatever name space it comes from.
    pub fn parent(&self, scope: ScopeId) -> ScopeId {
        let is_skipped = |outer: ScopeId| self[outer].is_namespace && !self[scope].is_namespace;
        self.outward(scope).skip(1).find(|&outer| !is_skipped(outer)).unwrap_or(GLOBAL)
    }

    /// The nearest scope that has this property.
    pub fn owner(&self, name: &str, scope: ScopeId) -> Option<ScopeId> {
        self.outward(scope).find(|&scope| self[scope].properties.contains_key(name))
    }

    /// Removes a property from this scope and all around it.
    pub fn remove(&mut self, name: &str, scope: ScopeId) {
        for scope in Vec::from_iter(self.outward(scope)) {
            self[scope].properties.remove(name);
        }
    }

    pub fn find_macro(&self, name: &str, scope: ScopeId) -> Option<&Rc<Macro>> {
        self.outward(scope).find_map(|scope| self[scope].macros.get(name))
    }

    /// What has this name in one of the tables of the nearest scope that has it, or an error that calls it a `kind`.
    pub fn look_up<T: Clone>(
        &self,
        name: &str,
        kind: &str,
        scope: ScopeId,
        table: fn(&Scope) -> &HashMap<String, T>,
    ) -> Checked<T> {
        if let Some(found) = self.outward(scope).find_map(|scope| table(&self[scope]).get(name)) {
            return Ok(found.clone());
        }
        let mut known: Vec<_> = self.outward(scope).flat_map(|scope| table(&self[scope]).keys()).collect();
        known.sort_unstable();
        known.dedup();
        let fault = Diagnostic::error(format!("there is no {kind} `{name}`"));
        Err(fault.suggest(name, known.into_iter().map(String::as_str)))
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, scope: ScopeId) -> &Scope {
        &self.0[scope]
    }
}

impl IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.0[scope]
    }
}

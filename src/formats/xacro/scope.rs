//! Properties. A macro sees those of whoever called it, and each is worked out when it is first used.

use super::macros::Macro;
use super::{Element, Expander, Value};
use crate::diagnostic::{Checked, Diagnostic};
use crate::formats::xml::Attribute;
use foldhash::HashMap;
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
    Value(Value),
    Unevaluated(Attribute),
    BeingEvaluated,
    /// Its fault has been reported.
    Failed,
}

/// Elements to insert: the children of `holder`.
pub struct Block {
    pub holder: Element,
    pub is_expanded: bool,
}

impl Expander<'_, '_> {
    pub(super) fn open_scope(&mut self, parent: ScopeId, is_namespace: bool) -> Checked<ScopeId> {
        self.spend(size_of::<Scope>())?;
        self.scopes.push(Scope { parent: Some(parent), is_namespace, ..Scope::default() });
        Ok(self.scopes.len() - 1)
    }

    /// A scope and those around it, innermost first.
    pub(super) fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + Clone {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// What has this name in one of the tables of the nearest scope that has it, or an error that calls it a `kind`.
    pub(super) fn look_up<T: Clone>(
        &mut self,
        name: &str,
        kind: &str,
        scope: ScopeId,
        table: fn(&Scope) -> &HashMap<String, T>,
    ) -> Checked<T> {
        if let Some(found) = self.outward(scope).find_map(|scope| table(&self.scopes[scope]).get(name)) {
            return Ok(found.clone());
        }
        let mut known: Vec<_> = self.outward(scope).flat_map(|scope| table(&self.scopes[scope]).keys()).collect();
        known.sort_unstable();
        known.dedup();
        let fault = Diagnostic::error(format!("there is no {kind} `{name}`"));
        Err(fault.suggest(name, known.into_iter().map(String::as_str)))
    }

    pub(super) fn owner(&self, name: &str, scope: ScopeId) -> Option<ScopeId> {
        self.outward(scope).find(|&scope| self.scopes[scope].properties.contains_key(name))
    }

    pub(super) fn property(&mut self, name: &str, scope: ScopeId) -> Checked<Value> {
        let written = match self.look_up(name, "property", scope, |scope| &scope.properties)? {
            Binding::Value(value) => return Ok(value),
            Binding::Unevaluated(written) => written,
            Binding::BeingEvaluated => return Err(Diagnostic::error(format!("`{name}` is defined by way of itself"))),
            Binding::Failed => return Err(Diagnostic::echo()),
        };
        let owner = self.owner(name, scope).unwrap_or(scope);
        self.scopes[owner].properties.insert(name.into(), Binding::BeingEvaluated);
        let value = self.deeper(|this| this.substitute(&written.value, owner, &written.place)).map(Value::literal);
        self.scopes[owner].properties.insert(name.into(), value.clone().map_or(Binding::Failed, Binding::Value));
        value
    }

    pub(super) fn define_property(&mut self, written: &Element, scope: ScopeId) -> Checked<()> {
        let name = self.required(written, "name", scope)?;
        let target = match written.attribute("scope") {
            None => scope,
            Some(wanted) if wanted.value == "local" => scope,
            Some(wanted) if wanted.value == "global" => GLOBAL,
            Some(wanted) if wanted.value == "parent" => {
                let is_skipped = |outer: ScopeId| self.scopes[outer].is_namespace && !self.scopes[scope].is_namespace;
                self.outward(scope).skip(1).find(|&outer| !is_skipped(outer)).unwrap_or(GLOBAL)
            }
            Some(wanted) => return Err(wanted.place.error("a property's scope is `local`, `parent` or `global`")),
        };
        let mut flag = |name, usual| written.attribute(name).map_or(Ok(usual), |flag| self.condition(flag, scope));
        let (is_lazy, is_removed) = (flag("lazy_eval", true)? && target == scope, flag("remove", false)?);
        match (written.attribute("value"), written.attribute("default")) {
            _ if is_removed => drop(self.owner(&name, scope).map(|owner| self.scopes[owner].properties.remove(&name))),
            (None, Some(_)) if self.owner(&name, scope).is_some() => {}
            (Some(value), _) | (None, Some(value)) if is_lazy => {
                self.spend(value.value.len())?;
                self.scopes[target].properties.insert(name, Binding::Unevaluated(value.clone()));
            }
            (Some(value), _) | (None, Some(value)) => {
                let value = self.substitute(&value.value, scope, &value.place).map(Value::literal);
                self.scopes[target].properties.insert(name, value.clone().map_or(Binding::Failed, Binding::Value));
                value?;
            }
            (None, None) => {
                let block = Block { holder: self.copy(written)?, is_expanded: false };
                self.scopes[target].blocks.insert(name, Rc::new(block));
            }
        }
        Ok(())
    }

    pub(super) fn insert_block(&mut self, written: &Element, scope: ScopeId, out: &mut Element) -> Checked<()> {
        let name = self.required(written, "name", scope)?;
        let block = self.look_up(&name, "block", scope, |scope| &scope.blocks)?;
        if block.is_expanded {
            // Blocks that are wrapped and passed on could otherwise nest without limit.
            self.spend(depth(&block.holder).saturating_pow(2))?;
            out.children.append(&mut self.copy(&block.holder)?.children);
        } else {
            self.children(&block.holder, scope, out);
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, element: &Element) -> Checked<Element> {
        let attribute = |attribute: &Attribute| size_of::<Attribute>() + attribute.name.len() + attribute.value.len();
        let own = |inner: &Element| {
            inner.name.len() + inner.text.len() + inner.attributes.iter().map(attribute).sum::<usize>()
        };
        self.spend(element.descendants().map(|inner| size_of::<Element>() + own(inner)).sum())?;
        Ok(element.clone())
    }
}

fn depth(element: &Element) -> usize {
    1 + element.children.iter().map(depth).max().unwrap_or(0)
}

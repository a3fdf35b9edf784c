//! What the expander of elements and the evaluator of expressions share.

use super::arguments::Arguments;
use super::budget::{Budget, DISK_ACCESS};
use super::paths::{self, FileStack};
use super::scope::{Scope, ScopeId, Scopes};
use crate::diagnostic::{Checked, Place};
use crate::formats::loader::{Argument, Load};
use std::path::{Path, PathBuf};

pub struct Context<'a, 'l> {
    pub load: &'a mut Load<'l>,
    pub budget: Budget,
    pub scopes: Scopes,
    pub arguments: Arguments,
    pub files: FileStack,
}

impl<'a, 'l> Context<'a, 'l> {
    pub fn new(load: &'a mut Load<'l>, root: &Path, given: &[Argument]) -> Self {
        let (arguments, files) = (Arguments::new(given), FileStack::new(root));
        Self { load, budget: Budget::default(), scopes: Scopes::default(), arguments, files }
    }

    pub fn open_scope(&mut self, parent: ScopeId, is_namespace: bool) -> Checked<ScopeId> {
        self.budget.spend(size_of::<Scope>())?;
        Ok(self.scopes.open(parent, is_namespace))
    }

    pub fn locate(&mut self, address: &str, place: &Place) -> Checked<PathBuf> {
        self.budget.spend(DISK_ACCESS)?;
        paths::locate(self.load, address, self.files.current(), place)
    }
}

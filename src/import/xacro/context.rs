//! What the expander of elements and the evaluator of expressions share.

use super::arguments::Arguments;
use super::budget::{Budget, DISK_ACCESS};
use super::lookup::{self, FileStack};
use super::scope::{Scope, ScopeId, Scopes};
use crate::diagnostic::{Checked, Location};
use crate::import::load::Load;
use crate::import::options::Argument;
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
        let (arguments, files) = (Arguments::new(given), FileStack::new(load, root));
        Self { load, budget: Budget::default(), scopes: Scopes::default(), arguments, files }
    }

    pub fn open_scope(&mut self, parent: ScopeId, is_namespace: bool) -> Checked<ScopeId> {
        self.budget.spend(size_of::<Scope>())?;
        Ok(self.scopes.open(parent, is_namespace))
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.load.files.world.variable(name)?.into_string().ok()
    }

    pub fn identity(&self, path: &Path) -> PathBuf {
        self.load.files.world.identity(path)
    }

    pub fn locate(&mut self, address: &str, location: &Location) -> Checked<PathBuf> {
        self.budget.spend(DISK_ACCESS)?;
        lookup::locate(self.load, address, self.files.current(), location)
    }
}

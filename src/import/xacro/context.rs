//! What the expander of elements and the evaluator of expressions share.

use super::arguments::Arguments;
use super::budget::{Budget, DISK_ACCESS};
use super::lookup::{self, FileStack};
use super::scope::{Scope, ScopeId, Scopes};
use crate::diagnostic::{Checked, Location};
use crate::import::load::Load;
use crate::import::locate::package_hint;
use crate::import::options::Argument;
use std::path::{Path, PathBuf};

pub struct Context<'a, 'l> {
    pub load: &'a mut Load<'l>,
    pub budget: Budget,
    pub scopes: Scopes,
    pub arguments: Arguments,
    pub files: FileStack,
    /// Whether the result goes to other programs, which need its text whole and its packages found.
    pub is_written_out: bool,
}

impl<'a, 'l> Context<'a, 'l> {
    pub fn new(load: &'a mut Load<'l>, root: &Path, given: &[Argument]) -> Self {
        let (arguments, files) = (Arguments::new(given), FileStack::new(load, root));
        Self { load, budget: Budget::default(), scopes: Scopes::default(), arguments, files, is_written_out: false }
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

    /// `$(find)`. A package is looked for only if it must be, so a simulator's need not be there.
    pub fn find(&mut self, package: &str, location: &Location) -> Checked<String> {
        if self.is_written_out {
            self.budget.spend(DISK_ACCESS)?;
            if let Some(folder) = self.load.package(package, location.path()) {
                return Ok(self.identity(&folder).display().to_string());
            }
            let fault = location
                .error(format!("cannot find the package `{package}`, so it is written as `package://{package}`"));
            self.load.report.add(fault.hint(package_hint(package)).warning().once());
        }
        Ok(format!("package://{package}"))
    }

    pub fn locate(&mut self, address: &str, location: &Location) -> Checked<PathBuf> {
        self.budget.spend(DISK_ACCESS)?;
        lookup::locate(self.load, address, self.files.current(), location)
    }
}

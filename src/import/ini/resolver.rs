//! Resolves the names in a file. A name that an earlier error may have lost is not reported as unknown.

use super::params::Params;
use super::text;
use crate::diagnostic::{Checked, Diagnostic, Span};
use crate::model::{Directory, DofId, ObjectId};

pub struct Resolver {
    pub params: Params,
    /// Empty until the objects are read.
    pub names: Directory,
    /// The objects that have a fault, whose joints and includes may not be as they were meant.
    pub damaged: foldhash::HashSet<ObjectId>,
    /// Whether a section's header could not be read, so that any name might have been defined in it.
    pub lost_section: bool,
}

impl Resolver {
    pub fn object(&self, written: Span) -> Checked<ObjectId> {
        self.named_object(&text::name(written), written)
    }

    pub fn named_object(&self, name: &str, written: Span) -> Checked<ObjectId> {
        self.look_up(name, written, Directory::object)
    }

    pub fn dof(&self, name: &str, written: Span) -> Checked<DofId> {
        self.joint(name, written, Directory::dof)
    }

    /// One degree of freedom, or all those of a joint that has several.
    pub fn dofs(&self, name: &str, written: Span) -> Checked<Vec<DofId>> {
        self.joint(name, written, Directory::dofs)
    }

    fn joint<T>(&self, name: &str, written: Span, find: fn(&Directory, &str) -> Checked<T>) -> Checked<T> {
        self.look_up(name, written, find)
            .map_err(|fault| if self.is_damaged(name) { Diagnostic::echo() } else { fault })
    }

    fn is_damaged(&self, object: &str) -> bool {
        self.names.knows(object) && self.names.object(object).is_ok_and(|id| self.damaged.contains(&id))
    }

    fn look_up<T>(&self, name: &str, written: Span, find: fn(&Directory, &str) -> Checked<T>) -> Checked<T> {
        let mut hosts = name.match_indices('.').take(4).map(|(dot, _)| &name[..dot]);
        if (self.lost_section || hosts.any(|host| self.is_damaged(host))) && !self.names.knows(name) {
            return Err(Diagnostic::echo());
        }
        find(&self.names, name).map_err(|fault| fault.at(&written.location()))
    }
}

//! The limits on one expansion.

use crate::diagnostic::{Checked, Diagnostic};
use crate::import::xml::{Attribute, Element};
use crate::limits::XACRO_MIB;

/// How deep elements, macros and expressions may nest in all. Recursion is how xacro loops.
const MAX_DEPTH: usize = 4000;
/// All work is counted as the bytes that it takes, or as a few if it takes none.
const MAX_WORK: usize = XACRO_MIB.most << 20;
/// Asking the disk is as slow as expanding this many bytes.
pub const DISK_ACCESS: usize = 10_000;

#[derive(Default)]
pub struct Budget {
    depth: usize,
    work: usize,
    is_halted: bool,
}

impl Budget {
    pub fn spend(&mut self, bytes: usize) -> Checked<()> {
        self.work = self.work.saturating_add(bytes);
        if self.work > MAX_WORK {
            return Err(self.halt(Diagnostic::error(format!("this expands past {XACRO_MIB}"))));
        }
        Ok(())
    }

    /// Goes one level down. Each success is to be followed by `ascend`.
    pub fn descend(&mut self) -> Checked<()> {
        // A name is looked for through every scope, and a scope takes at least two levels.
        self.spend(32 + self.depth / 2)?;
        if self.depth == MAX_DEPTH {
            let fault = Diagnostic::error(format!("this is nested deeper than the limit of {MAX_DEPTH}"));
            return Err(self.halt(fault.hint("does a macro call itself without end?")));
        }
        self.depth += 1;
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Makes this fault the last: nothing more is expanded.
    pub fn halt(&mut self, fault: Diagnostic) -> Diagnostic {
        self.is_halted = true;
        fault
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted
    }

    pub fn copy(&mut self, element: &Element) -> Checked<Element> {
        let attribute = |attribute: &Attribute| size_of::<Attribute>() + attribute.name.len() + attribute.value.len();
        let own = |inner: &Element| {
            inner.name.len() + inner.text.len() + inner.attributes.iter().map(attribute).sum::<usize>()
        };
        self.spend(element.descendants().map(|inner| size_of::<Element>() + own(inner)).sum())?;
        Ok(element.clone())
    }
}

//! The limits on one expansion.

use crate::diagnostic::{Checked, Diagnostic};
use crate::import::xml::{Attribute, Element};
use crate::limits::{XACRO_DEPTH, XACRO_MIB};

/// All work is counted as the bytes that it takes, or as a few if it takes none.
const MAX_WORK: usize = XACRO_MIB.most << 20;
/// A disk access costs as much as expanding this many bytes.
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
        if self.depth == XACRO_DEPTH.most {
            let fault = Diagnostic::error(format!("this is nested deeper than {XACRO_DEPTH}"));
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

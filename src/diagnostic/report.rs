use super::{Checked, Diagnostic, Severity, count};
use std::fmt;

/// Everything found wrong in one load. It prints the first 20 diagnostics, errors first, in the file's order.
#[derive(Clone, Debug, Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    echoes: usize,
}

const SHOWN: usize = 20;
/// More than are shown, since faults are not found in the file's order.
const KEPT: usize = 100;

impl Report {
    pub(crate) fn add(&mut self, diagnostic: Diagnostic) {
        let severity = diagnostic.severity();
        let found = match severity {
            Severity::Error => &mut self.errors,
            Severity::Echo => &mut self.echoes,
            Severity::Omission | Severity::Warning => &mut self.warnings,
        };
        *found += 1;
        let has_room = *found <= KEPT || self.diagnostics.iter().all(|kept| kept.severity() != severity);
        // What did no harm in one place may bar the model in another.
        if severity == Severity::Error {
            self.diagnostics.retain(|kept| kept.severity() != Severity::Warning || !same(kept, &diagnostic));
        }
        // A file that is included six times has each fault once.
        if has_room && severity != Severity::Echo && !self.diagnostics.iter().any(|kept| same(kept, &diagnostic)) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Adds what another report found.
    pub(crate) fn absorb(&mut self, other: Self) {
        let counts = (self.errors + other.errors, self.echoes + other.echoes);
        other.diagnostics.into_iter().for_each(|diagnostic| self.add(diagnostic));
        (self.errors, self.echoes) = counts;
    }

    /// The same for faults that leave the model whole, though they might stop some use of it.
    pub(crate) fn absorb_as_warnings(&mut self, other: Self) {
        other.diagnostics.into_iter().for_each(|diagnostic| self.add(diagnostic.warning()));
    }

    /// The value, or `None` once its fault is recorded.
    pub(crate) fn take<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|diagnostic| self.add(diagnostic)).ok()
    }

    /// How many errors have barred a model so far. A stage compares it before and after.
    pub(crate) fn error_count(&self) -> usize {
        self.errors + self.echoes
    }

    /// Whether it has so many errors that no more were looked for.
    pub fn is_full(&self) -> bool {
        self.errors >= KEPT
    }

    /// Whether it holds anything worse than a warning.
    pub fn has_errors(&self) -> bool {
        self.error_count() > 0 || self.diagnostics.iter().any(|diagnostic| diagnostic.severity() != Severity::Warning)
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// Errors first, then in the order of their lines.
    pub fn diagnostics(&self) -> Vec<&Diagnostic> {
        let mut sorted: Vec<_> = self.diagnostics.iter().collect();
        sorted.sort_by_cached_key(|diagnostic| {
            let includes = diagnostic.location().into_iter().flat_map(super::Location::includes);
            let mut offsets: Vec<_> = includes.map(|location| location.0.offset).collect();
            offsets.reverse();
            (diagnostic.severity() == Severity::Warning, offsets)
        });
        sorted
    }

    /// The diagnostic that would be shown first.
    pub(crate) fn first(self) -> Diagnostic {
        self.diagnostics().first().map_or_else(Diagnostic::echo, |&first| first.clone())
    }

    /// The text to show, with terminal colours or without.
    pub fn render(&self, colored: bool) -> String {
        let sorted = self.diagnostics();
        let mut blocks: Vec<_> = sorted.iter().take(SHOWN).map(|diagnostic| diagnostic.render(colored)).collect();
        if sorted.len() > SHOWN {
            let at_least = if self.errors.max(self.warnings) >= KEPT { "at least " } else { "" };
            blocks.push(format!("… and {at_least}{} not shown", count(sorted.len() - SHOWN, "other")));
        }
        blocks.join("\n\n")
    }
}

fn same(a: &Diagnostic, b: &Diagnostic) -> bool {
    let spot = |diagnostic: &Diagnostic| {
        diagnostic.location().map(|location| (location.path().to_owned(), (!a.0.is_once).then_some(location.0.offset)))
    };
    a.message() == b.message() && spot(a) == spot(b)
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut report = Self::default();
        report.add(diagnostic);
        report
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Report {}

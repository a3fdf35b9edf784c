//! What is wrong, where, and what to do about it. Finding faults and printing them are kept apart.

mod pasted;
mod print;
mod report;
mod source;
mod wording;

pub use pasted::lookalike;
pub use report::Report;
pub use source::{Location, Source, Span};
pub use wording::{count, list, nearest, number, number_between, significant};

/// The result of reading or checking one thing.
pub type Checked<T> = Result<T, Diagnostic>;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// There is no model.
    Error,
    /// A piece of the model, such as a mesh, is missing. Commands fail; the window draws the rest.
    Omission,
    /// The model is whole, but may not be what was meant.
    Warning,
    /// Follows from a fault that is already reported, so it is never shown.
    Echo,
}

/// One fault. It prints as a compiler's would: file, line, the line itself, a caret and a hint.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    severity: Severity,
    message: String,
    location: Option<Location>,
    related: Vec<(Location, String)>,
    hint: Option<String>,
    /// Whether the same message anywhere else has the same cause.
    is_once: bool,
}

impl Diagnostic {
    /// An error with no location.
    pub fn error(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            severity: Severity::Error,
            message,
            location: None,
            related: Vec::new(),
            hint: None,
            is_once: false,
        }))
    }

    pub(crate) fn echo() -> Self {
        Self::error("").with_severity(Severity::Echo)
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// The same as a warning.
    pub fn warning(self) -> Self {
        self.with_severity(Severity::Warning)
    }

    /// Marks a fault that one change mends everywhere, such as a missing name, so that it is shown only once a file.
    pub(crate) fn once(mut self) -> Self {
        self.0.is_once = true;
        self
    }

    /// Points it at a place, unless it has one.
    pub(crate) fn at(mut self, location: &Location) -> Self {
        self.0.location.get_or_insert_with(|| location.clone());
        self
    }

    /// Shows another line that bears on it.
    pub(crate) fn also(mut self, location: &Location, label: impl Into<String>) -> Self {
        self.0.related.push((location.clone(), label.into()));
        self
    }

    /// Says what to do about it.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Hints at the nearest of the names that `word` might have been, or else lists them if they are few.
    pub(crate) fn suggest<'a>(self, word: &str, names: impl Iterator<Item = &'a str> + Clone) -> Self {
        const FEW: usize = 30;
        if let Some(name) = nearest(word, names.clone()) {
            let hidden = pasted::first_invisible(name).map(|code| format!(" It holds an invisible character, {code}"));
            return self.hint(format!("did you mean `{name}`?{}", hidden.unwrap_or_default()));
        }
        let names: Vec<_> = names.take(FEW + 1).collect();
        if (1..=FEW).contains(&names.len()) { self.hint(format!("choose from {}", names.join(", "))) } else { self }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The cause and the hint, in one line.
    pub fn summary(&self) -> String {
        let parts = [Some(self.0.message.clone()), self.note(), self.0.hint.clone()];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// Names a pasted character in the text that is at fault, since the reader cannot see it.
    fn note(&self) -> Option<String> {
        match &self.0.location {
            Some(Location(line)) => {
                lookalike(&line.text[line.marked.clone()]).or_else(|| pasted::invisible(&line.text))
            }
            None => lookalike(&self.0.message),
        }
    }

    /// The text that it points at.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Another name for [`location`](Self::location).
    pub fn place(&self) -> Option<&Location> {
        self.location()
    }
}

impl std::error::Error for Diagnostic {}

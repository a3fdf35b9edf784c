//! Lays a diagnostic out as text, for the terminal and the window alike.

use super::{Diagnostic, Location, Severity};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;

impl Diagnostic {
    pub(crate) fn render(&self, colored: bool) -> String {
        let details = &self.0;
        let level = if details.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(&details.message));
        if let Some(location) = &details.location {
            group = group.element(snippet(location, None));
        }
        for (location, label) in &details.related {
            group = group.element(snippet(location, Some(label)));
        }
        for outer in details.location.iter().flat_map(|location| location.includes().skip(1)) {
            group = group.element(snippet(outer, Some("included here")));
        }
        if let Some(note) = self.note() {
            group = group.element(Level::NOTE.message(note));
        }
        if let Some(hint) = &details.hint {
            group = group.element(Level::HELP.with_name("hint").message(hint));
        }
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The place's first line, with the place marked.
fn snippet<'a>(location: &'a Location, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(location.0.marked.clone()).label(label);
    Snippet::source(&*location.0.text)
        .line_start(location.line())
        .path(location.path().to_string_lossy())
        .annotation(mark)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

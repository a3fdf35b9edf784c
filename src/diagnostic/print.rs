//! Lays a diagnostic out as text, for the terminal and the window alike.

use super::{Diagnostic, Place, Severity};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;

impl Diagnostic {
    pub(crate) fn render(&self, colored: bool) -> String {
        let details = &self.0;
        let level = if details.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(&details.message));
        if let Some(place) = &details.place {
            group = group.element(snippet(place, None));
        }
        for (place, label) in &details.related {
            group = group.element(snippet(place, Some(label)));
        }
        let mut inner = details.place.as_ref();
        while let Some(outer) = inner.and_then(|place| place.source.included_from.as_ref()) {
            group = group.element(snippet(outer, Some("included here")));
            inner = Some(outer);
        }
        if let Some(hint) = &details.hint {
            group = group.element(Level::HELP.with_name("hint").message(hint));
        }
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// The place's first line, with the place marked.
fn snippet<'a>(place: &'a Place, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
    const MARGIN: usize = 2000;
    let text = &place.source.text;
    let (number, line) = place.source.line_at(place.range.start);
    let start = line.start.max(text.floor_char_boundary(place.range.start.saturating_sub(MARGIN)));
    let end = line.end.min(text.floor_char_boundary(place.range.start + MARGIN));
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let mark = kind.span(place.range.start - start..place.range.end.min(end) - start).label(label);
    Snippet::source(&text[start..end]).line_start(number).path(place.path().to_string_lossy()).annotation(mark)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

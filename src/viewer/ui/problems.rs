//! The last load's diagnostics, whole, as the terminal would show them.

use super::hotspot::Control;
use super::painter::{Painter, Size};
use super::text::wrap;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::{Report, count};

#[derive(Default)]
pub struct Problems {
    pub has_errors: bool,
    /// Errors open by themselves. Warnings show as one line until they are clicked.
    is_open: bool,
    /// Whether the user has closed the box, which leaves only a word in the footer.
    is_closed: bool,
    pub text: String,
    summary: String,
    first_line: usize,
}

impl Problems {
    pub fn show(&mut self, report: &Report) {
        let (text, diagnostics) = (report.to_string(), report.diagnostics());
        if text != self.text {
            let has_errors = report.has_errors();
            let summary = match diagnostics[..] {
                [only] => format!("{}: {}", if has_errors { "error" } else { "warning" }, only.message()),
                _ => count(diagnostics.len(), if has_errors { "problem" } else { "warning" }),
            };
            *self = Self { has_errors, is_open: has_errors, is_closed: false, text, summary, first_line: 0 };
        }
    }

    /// Whether there is a box over the model, of one line or more.
    pub fn is_showing(&self) -> bool {
        !self.text.is_empty() && !self.is_closed
    }

    pub fn open(&mut self) {
        (self.is_open, self.is_closed) = (true, false);
    }

    pub fn close(&mut self) {
        (self.is_open, self.is_closed) = (false, true);
    }

    /// Goes between the whole text and its one line.
    pub fn toggle(&mut self) {
        (self.is_open, self.is_closed) = (!self.is_open, false);
    }

    /// What the footer says of a box that has been closed.
    pub fn reminder(&self) -> Option<&'static str> {
        self.is_closed.then_some(if self.has_errors { "errors" } else { "warnings" })
    }

    pub fn scroll(&mut self, lines: f64, hidden: usize) {
        self.first_line = ((self.first_line as f64 + lines) as usize).min(hidden);
    }
}

/// Returns how many lines do not fit.
pub fn paint(painter: &mut Painter, space: Rect, problems: &Problems) -> usize {
    let theme = painter.theme;
    let (margin, pad) = (painter.px(12.0), painter.px(12.0));
    let (advance, line_height) = (painter.font(Size::Small).advance, painter.font(Size::Small).line_height);
    let summary = format!("{} · click to read", problems.summary);
    let text = if problems.is_open { &problems.text } else { &summary };
    // In a small window the text matters more than the panel does.
    let wanted =
        text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f64 * advance + 2.0 * (pad + margin);
    let takes_all = problems.is_open && wanted > space.width() && space.width() < painter.px(720.0);
    let area = if takes_all { painter.canvas.bounds() } else { space }.grown(-margin, -margin);
    let columns = painter.font(Size::Small).columns(area.width() - 2.0 * pad);
    let severe = if problems.has_errors { theme.error } else { theme.warning };
    let mut tone = severe;
    let mut lines = Vec::new();
    for line in text.lines() {
        let bare = line.trim_start();
        tone = [("error", theme.error), ("warning", theme.warning)]
            .into_iter()
            .find(|(word, _)| line.starts_with(word))
            .map_or(tone, |(_, tone)| tone);
        let color = match bare.chars().next() {
            Some('|') if bare.contains('^') => tone,
            Some('|' | '-' | ':' | '.') => theme.dim,
            Some('=') => theme.accent,
            _ if line.starts_with(char::is_alphabetic) || !problems.is_open => tone,
            _ => theme.text,
        };
        lines.extend(wrap(line, columns).into_iter().map(|piece| (piece, color)));
    }
    let fitting = (((area.height() - 2.0 * pad) / line_height) as usize).max(2);
    let hidden = if lines.len() > fitting { lines.len() + 1 - fitting } else { 0 };
    let more = format!("↕ the wheel scrolls to {}", count(hidden, "more line"));
    let width = lines.iter().map(|(line, _)| line.chars().count()).max().unwrap_or(0) as f64 * advance;
    let shown: Vec<_> = lines
        .iter()
        .skip(problems.first_line.min(hidden))
        .take(lines.len() - hidden)
        .copied()
        .chain((hidden > 0).then_some((&*more, theme.dim)))
        .collect();
    let pad_y = if problems.is_open { pad } else { pad / 2.0 };
    painter.card(
        Rect::new(area.left, area.top, width + 2.0 * pad, shown.len() as f64 * line_height + 2.0 * pad_y),
        severe,
        Control::Problems,
    );
    for (index, (line, color)) in shown.into_iter().enumerate() {
        painter.text(
            Size::Small,
            Pixel::new(area.left + pad, area.top + pad_y + (index as f64 + 0.5) * line_height),
            f64::MAX,
            line,
            color,
        );
    }
    hidden
}

//! Every key and gesture, with the state of what each key changes.

use super::hotspot::Control;
use super::painter::{Painter, Size};
use crate::canvas::{Font, Paint, Pixel, Rect};
use crate::viewer::keys::{Action, BINDINGS, GESTURES};

pub fn paint(painter: &mut Painter, state_of: impl Fn(Action) -> String) {
    let keys = BINDINGS.iter().map(|binding| (binding.label, binding.what, state_of(binding.action)));
    let rows: Vec<_> = keys.chain(GESTURES.iter().map(|&(label, what)| (label, what, String::new()))).collect();
    let (window, pad, theme) = (
        painter.canvas.bounds(),
        painter.px(20.0).min((painter.canvas.bounds().width() / 50.0).round()),
        painter.theme,
    );
    // The help has its own font: the largest at which two columns of 48 characters fit.
    let fitting = ((window.width() - 3.5 * pad) / 96.0).floor() * 1.93;
    let (size, height) = (Size::Body, fitting.min(window.height() / 24.0).min(painter.px(15.5)));
    let usual = std::mem::replace(&mut painter.fonts[size as usize], Font::new(height));
    let (advance, per_column) = (painter.font(size).advance, rows.len().div_ceil(2));
    let line_height = (painter.font(size).line_height + painter.px(5.0))
        .min((window.height() - 3.0 * pad) / per_column as f64)
        .floor();
    let column_width = (50.0 * advance).min((window.width() - 3.5 * pad) / 2.0).floor();
    let (width, height) = (2.0 * column_width + 3.0 * pad, per_column as f64 * line_height + 2.0 * pad);
    let card =
        Rect::new(((window.width() - width) / 2.0).round(), ((window.height() - height) / 2.0).round(), width, height);
    painter.canvas.rect(window.grown(1.0, 1.0), 0.0, Paint(theme.surface, 0.55));
    painter.hotspots.push((window, Control::Help));
    painter.card(card, theme.line, Control::Help);
    for (column, rows) in rows.chunks(per_column).enumerate() {
        let left = card.left + pad + column as f64 * (column_width + pad);
        let indent = (rows.iter().map(|row| row.0.chars().count()).max().unwrap_or(0) + 2) as f64 * advance;
        for (index, (label, what, state)) in rows.iter().enumerate() {
            let y = card.top + pad + (index as f64 + 0.5) * line_height;
            painter.text(size, Pixel::new(left, y), f64::MAX, label, theme.accent);
            let end = painter.text(size, Pixel::new(left + indent, y), column_width - indent, what, theme.text);
            let state = painter.font(size).shorten(state, left + column_width - end - advance);
            painter.text_to(size, Pixel::new(left + column_width, y), &state, theme.dim);
        }
    }
    painter.fonts[size as usize] = usual;
}

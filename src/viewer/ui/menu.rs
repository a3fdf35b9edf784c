//! The menu of all that can be shown, each with its key and its state.

use super::hotspot::{Control, Hover};
use super::painter::{Painter, Size};
use super::status::Status;
use crate::canvas::{Pixel, Rect};
use crate::viewer::keys;

/// It lies over the panel, so as not to hide the model, in as many columns as the window's height needs.
pub fn paint(painter: &mut Painter, status: &Status, hover: Hover) {
    let (space, theme, bindings) = (status.layout.space, painter.theme, Vec::from_iter(keys::shown()));
    let (pad, line, advance) = (painter.px(8.0), painter.px(23.0), painter.font(Size::Small).advance);
    let fitting = (((space.height() - 4.0 * pad) / line) as usize).clamp(1, bindings.len());
    let columns = bindings.len().div_ceil(fitting);
    let (per_column, width) = (bindings.len().div_ceil(columns), (43.0 * advance).round());
    let (whole, height) = (columns as f64 * width + 2.0 * pad, per_column as f64 * line + 2.0 * pad);
    let card = Rect::new(pad, space.bottom - pad - height, whole, height);
    painter.card(card, theme.line, Control::Menu);
    for (index, binding) in bindings.into_iter().enumerate() {
        let (column, nth) = ((index / per_column) as f64, (index % per_column) as f64);
        let row = Rect::new(card.left + pad + column * width, card.top + pad + nth * line, width, line);
        let (control, state, y) = (Control::Button(binding.action), status.state_of(binding.action), row.centre().y);
        if hover.control == Some(control) {
            painter.canvas.rect(row, painter.px(4.0), theme.raised);
        }
        painter.hotspots.push((row, control));
        painter.text(Size::Small, Pixel::new(row.left + advance, y), f64::MAX, binding.label, theme.dim);
        let end =
            painter.text(Size::Small, Pixel::new(row.left + 9.0 * advance, y), f64::MAX, binding.what, theme.text);
        let color = if state == "off" { theme.dim } else { theme.accent };
        let state = painter.font(Size::Small).shorten(&state, row.right - end - 2.0 * advance);
        painter.text_to(Size::Small, Pixel::new(row.right - advance, y), &state, color);
    }
}

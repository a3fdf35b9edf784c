//! A passing message, at the foot of the model's space.

use super::hotspot::Control;
use super::painter::{Painter, Size};
use super::text::wrap;
use crate::canvas::{Pixel, Rect};

pub fn paint(painter: &mut Painter, space: Rect, text: &str) {
    let margin = painter.px(14.0);
    let lines = wrap(text, painter.font(Size::Body).columns(space.width() - 4.0 * margin));
    let (line_height, longest) = (
        painter.font(Size::Body).line_height,
        lines.iter().map(|line| painter.font(Size::Body).width(line)).fold(0.0, f64::max),
    );
    let (width, height) = (longest + 2.0 * margin, lines.len() as f64 * line_height + margin);
    let rect = Rect::new((space.centre().x - width / 2.0).round(), space.bottom - height - margin, width, height);
    painter.card(rect, painter.theme.line, Control::Blank);
    painter.hotspots.pop();
    for (index, line) in lines.iter().enumerate() {
        let at = Pixel::new(rect.left + margin, rect.top + margin / 2.0 + (index as f64 + 0.5) * line_height);
        painter.text(Size::Body, at, f64::MAX, line, painter.theme.text);
    }
}

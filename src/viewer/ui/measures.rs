//! The measures' panel: each one's value, and a small plot with a cursor.

use super::hotspot::Control;
use super::painter::{Painter, Size};
use crate::analysis::Undefined;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::{number, significant};
use crate::viewer::viewport::{Across, Viewport};

pub fn paint(painter: &mut Painter, panel: Rect, viewport: &Viewport) {
    let (gauges, theme) = (&viewport.gauges, painter.theme);
    if panel.width() == 0.0 {
        return;
    }
    painter.canvas.rect(panel.grown(0.0, 1.0), 0.0, theme.surface);
    painter.canvas.rect(Rect { right: panel.left + painter.px(1.0), ..panel }, 0.0, theme.line);
    painter.hotspots.push((panel, Control::Blank));
    let inner = panel.grown(-painter.px(14.0), 0.0);
    let heading = match gauges.across.filter(|_| !gauges.curves.is_empty()) {
        Some(Across::Cycle(seconds)) => format!("MEASURES · over {} s", number(seconds)),
        Some(Across::Joint(id)) => format!("MEASURES · by {}", viewport.editor.model().label(id)),
        None => "MEASURES".into(),
    };
    painter.text(Size::Small, Pixel::new(inner.left, painter.px(22.0)), inner.width(), &heading, theme.dim);
    let (top, line, count) = (painter.px(38.0), painter.px(26.0), gauges.meter.measures().len());
    let height = ((panel.bottom - top) / count as f64).clamp(line, painter.px(112.0)).floor();
    let fitting = (((panel.bottom - top) / height) as usize).min(gauges.values.len());
    let shown = if fitting < count { fitting.saturating_sub(1) } else { count };
    let cursor = gauges.across.map(|across| across.cursor(&viewport.editor));
    for (index, ((name, unit), value)) in gauges.meter.measures().zip(&gauges.values).enumerate().take(shown) {
        let y = top + height * index as f64;
        let text = match value {
            Ok(value) => format!("{} {}", significant(*value, 4, 1e-4), unit.unwrap_or_default()).replace(" °", "°"),
            Err(Undefined::Redundant | Undefined::ThroughLink) => "not determined".into(),
            Err(_) => "not finite".into(),
        };
        let at = Pixel::new(inner.right, y + line / 2.0);
        let taken =
            painter.text_to(Size::Small, at, text.trim_end(), if value.is_ok() { theme.text } else { theme.warning });
        painter.text(Size::Small, Pixel::new(inner.left, at.y), taken - inner.left - painter.px(8.0), name, theme.dim);
        let plot = Rect { top: y + line, bottom: y + height - painter.px(10.0), ..inner };
        if plot.height() >= painter.px(14.0) {
            let curve: Vec<_> =
                gauges.curves.iter().map(|(at, values)| values[index].map(|value| (*at, value))).collect();
            sparkline(painter, plot, &curve, cursor.zip(value.ok()));
        }
    }
    if shown < count {
        let at = Pixel::new(inner.left, top + height * shown as f64 + line / 2.0);
        painter.text(Size::Small, at, inner.width(), &format!("and {} more", count - shown), theme.dim);
    }
}

/// Each point is a fraction of the way across, and a value.
fn sparkline(painter: &mut Painter, frame: Rect, curve: &[Option<(f64, f64)>], now: Option<(f64, f64)>) {
    let (theme, values) = (painter.theme, curve.iter().flatten().map(|point| point.1));
    let (Some(low), Some(high)) = (values.clone().reduce(f64::min), values.reduce(f64::max)) else { return };
    let inner = frame.grown(-painter.px(4.0), -painter.px(6.0));
    let is_level = high - low <= 1e-6 * low.abs();
    let place = |(across, value): (f64, f64)| {
        let up = if is_level { 0.5 } else { ((value - low) / (high - low)).clamp(0.0, 1.0) };
        Pixel::new(inner.left + inner.width() * across.clamp(0.0, 1.0), inner.bottom - inner.height() * up)
    };
    painter.canvas.rect(frame, painter.px(3.0), theme.raised);
    if low < 0.0 && high > 0.0 {
        painter.canvas.line(place((0.0, 0.0)), place((1.0, 0.0)), painter.px(1.0), theme.line);
    }
    if let Some(at) = now.map(place) {
        painter.canvas.line(
            Pixel::new(at.x, frame.top + 1.0),
            Pixel::new(at.x, frame.bottom - 1.0),
            painter.px(1.0),
            theme.dim,
        );
    }
    painter.canvas.path(curve.iter().map(|point| point.map(place)), 1.6 * painter.scale, theme.accent);
    now.inspect(|&now| painter.canvas.disc(place(now), 3.2 * painter.scale, theme.text));
}

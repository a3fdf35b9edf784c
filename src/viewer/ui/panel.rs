//! The panel: a slider for each joint and param, and the facts of one object. Only the rows in sight cost anything.

use super::controls::{Purpose, TextField};
use super::facts;
use super::hotspot::{Control, Hover};
use super::layout::Layout;
use super::painter::{Painter, Size};
use super::status::Status;
use super::text::brief;
use crate::canvas::{Paint, Pixel, Rect};
use crate::diagnostic::{count, number};
use crate::model::{DofId, Model, Range};
use crate::viewer::editor::{PoseEditor, Row};
use crate::viewer::keys::Action;
use crate::viewer::slider::{JointSlider, ParamSlider};
use crate::viewer::viewport::Viewport;

/// Deeper joints are indented no further.
const DEEPEST: usize = 7;

pub fn paint(painter: &mut Painter, status: &Status, hover: Hover, viewport: &Viewport) {
    let (panel, list, model, theme) = (status.layout.panel, status.layout.list, viewport.editor.model(), painter.theme);
    if panel.width() == 0.0 {
        return;
    }
    painter.canvas.rect(panel.grown(1.0, 1.0), 0.0, theme.surface);
    painter.canvas.rect(Rect { left: panel.right, right: panel.right + painter.px(1.0), ..panel }, 0.0, theme.line);
    painter.hotspots.push((panel, Control::Blank));
    let inner = panel.grown(-painter.px(14.0), 0.0);
    if let Some(TextField { text, purpose: Purpose::Search(_) }) = &status.controls.field {
        painter.field(
            Rect { top: painter.px(16.0), bottom: painter.px(44.0), ..inner },
            text,
            "a joint, param or object",
        );
    } else {
        painter.text(Size::Title, Pixel::new(inner.left, painter.px(22.0)), inner.width(), &model.name, theme.text);
        let totals = format!("{} · {}", count(model.dofs.len(), "joint"), count(model.triangle_count(), "triangle"));
        painter.text(Size::Small, Pixel::new(inner.left, painter.px(43.0)), inner.width(), &totals, theme.dim);
    }
    rule(painter, panel, list.top - painter.px(1.0));
    rows(painter, status, hover, &viewport.editor);
    if list.bottom < panel.bottom {
        rule(painter, panel, list.bottom);
        viewport.chosen_object().inspect(|&id| facts::paint(painter, viewport, id, Rect { top: list.bottom, ..inner }));
    }
}

fn rule(painter: &mut Painter, panel: Rect, y: f64) {
    painter.canvas.rect(Rect::new(0.0, y, panel.right, painter.px(1.0)), 0.0, painter.theme.line);
}

fn rows(painter: &mut Painter, status: &Status, hover: Hover, editor: &PoseEditor) {
    let Layout { list, row_height: height, most_scroll: most, .. } = status.layout;
    let (listed, scroll, field) =
        (&editor.rows.listed, status.controls.scroll.min(most), status.controls.field.as_ref());
    let (model, theme) = (editor.model(), painter.theme);
    let chosen = match field {
        Some(TextField { text, purpose: Purpose::Search(at) }) if !text.is_empty() => listed.get(*at).copied(),
        _ => editor.chosen_row(),
    };
    let (whole, first_hotspot) = (std::mem::replace(&mut painter.canvas.clip, list), painter.hotspots.len());
    for (index, &row) in
        listed.iter().enumerate().take((scroll + list.height() / height).ceil() as usize).skip(scroll as usize)
    {
        let rect = Rect::new(0.0, (list.top + (index as f64 - scroll) * height).round(), list.width(), height);
        let is_hovered = hover.control == Some(Control::Row(row)) && row != Row::ParamsHeading
            || matches!(row, Row::Joint(id) if model.body_of(hover.object) == Some(model.dofs[id].object));
        let is_chosen = chosen == Some(row);
        if is_chosen || is_hovered {
            painter.canvas.rect(rect, 0.0, Paint(theme.raised, if is_chosen { 1.0 } else { 0.6 }));
        }
        if is_chosen {
            painter.canvas.rect(Rect { right: painter.px(3.0), ..rect }, 0.0, theme.accent);
        }
        painter.hotspots.push((rect, Control::Row(row)));
        match row {
            Row::Joint(id) => joint_row(painter, editor, id, is_chosen, rect),
            Row::Param(index) => param_row(painter, model, index, is_chosen, rect),
            Row::Object(id) => {
                let line = heading(painter, (row, rect), 0, [model.objects[id].label(), ""], [theme.text; 2]);
                painter.text(Size::Small, Pixel::new(line.left, line.centre().y), line.width(), "object", theme.dim);
            }
            Row::ParamsHeading => subheading(painter, rect, "PARAMS · the file is not changed"),
            Row::FollowersHeading(followers) => {
                let arrow = if editor.rows.shows_followers { '▾' } else { '▸' };
                subheading(painter, rect, &format!("{arrow} {}", count(followers, "follower").to_uppercase()));
            }
        }
        if let Some(TextField { text, .. }) = field.filter(|field| is_chosen && field.purpose == Purpose::Value) {
            let top = rect.top + painter.px(1.0);
            let place = Rect {
                left: (rect.width() * 0.4).round(),
                right: rect.right - painter.px(10.0),
                top,
                bottom: top + painter.px(24.0),
            };
            painter.field(place, text, &status.state_of(Action::Move));
        }
    }
    for (rect, _) in &mut painter.hotspots[first_hotspot..] {
        (rect.top, rect.bottom) = (rect.top.max(list.top), rect.bottom.min(list.bottom));
    }
    if most > 0.0 {
        let length = (list.height() * list.height() / (list.height() + most * height)).max(painter.px(24.0));
        let thumb = Rect::new(
            list.right - painter.px(6.0),
            list.top + (list.height() - length) * scroll / most,
            painter.px(4.0),
            length,
        );
        painter.canvas.rect(
            thumb,
            painter.px(2.0),
            if hover.control == Some(Control::Scrollbar) { painter.theme.dim } else { painter.theme.line },
        );
        painter.hotspots.push((Rect { left: list.right - painter.px(10.0), ..list }, Control::Scrollbar));
    }
    painter.canvas.clip = whole;
}

fn subheading(painter: &mut Painter, row: Rect, text: &str) {
    let at = Pixel::new(painter.px(14.0), row.bottom - painter.px(16.0));
    painter.text(Size::Small, at, row.width() - 2.0 * at.x, text, painter.theme.dim);
}

/// Writes a row's first line. Returns the rectangle for its second.
fn heading(
    painter: &mut Painter,
    (which, row): (Row, Rect),
    depth: usize,
    [name, value]: [&str; 2],
    colors: [crate::Color; 2],
) -> Rect {
    let (left, right) = (painter.px(14.0) + depth.min(DEEPEST) as f64 * painter.px(7.0), row.right - painter.px(14.0));
    let y = row.top + painter.px(13.0);
    let taken = painter.text_to(Size::Body, Pixel::new(right, y), value, colors[1]);
    painter.text(Size::Body, Pixel::new(left, y), taken - left - painter.px(8.0), name, colors[0]);
    let number = Rect { left: taken - painter.px(8.0), right, top: row.top, bottom: row.top + painter.px(22.0) };
    painter.hotspots.push((number, Control::Value(which)));
    Rect { left, right, top: row.top + painter.px(21.0), bottom: row.bottom - painter.px(2.0) }
}

/// Writes a range's ends. Returns the rectangle between them.
fn ends(painter: &mut Painter, line: Rect, ends: [String; 2]) -> Rect {
    let (y, gap) = (line.centre().y, painter.px(9.0));
    let least = painter.font(Size::Small).advance * 4.0;
    let left = painter
        .text(Size::Small, Pixel::new(line.left, y), f64::MAX, &ends[0], painter.theme.dim)
        .max(line.left + least);
    let right =
        painter.text_to(Size::Small, Pixel::new(line.right, y), &ends[1], painter.theme.dim).min(line.right - least);
    Rect { left: left + gap, right: (right - gap).max(left + 2.0 * gap), ..line }
}

fn joint_row(painter: &mut Painter, editor: &PoseEditor, id: DofId, is_chosen: bool, row: Rect) {
    let (model, theme, value) = (editor.model(), painter.theme, editor.state.value(id));
    let is_drivable = model.dofs[id].is_drivable();
    let text_color = if is_drivable { theme.text } else { theme.dim };
    let line = heading(
        painter,
        (Row::Joint(id), row),
        editor.rows.depths[id],
        [model.label(id), &JointSlider::of(model, id).show(value)],
        [text_color, if is_chosen { theme.accent } else { text_color }],
    );
    let slider @ JointSlider { range, .. } = JointSlider::of(model, id);
    let fractions = [0.0, slider.position(value)].map(|value| fraction(range, value));
    if is_drivable {
        let limits = [range.low, range.high].map(|limit| brief(limit, slider.stroke()));
        let track = ends(
            painter,
            line,
            if slider.is_limited || slider.counts_turns { limits } else { ["-∞".into(), "∞".into()] },
        );
        painter.track(track, fractions, if is_chosen { theme.accent } else { theme.dim }, 5.0);
        painter.hotspots.push((track, Control::Slider(id)));
    } else {
        let verb = if model.dofs[id].is_free() { "" } else { "follows " };
        let track = Rect { left: line.right - painter.px(44.0), ..line };
        let at = Pixel::new(line.left, line.centre().y);
        painter.text(
            Size::Small,
            at,
            track.left - line.left - painter.px(8.0),
            &format!("{verb}{}", model.moved_by(id)),
            theme.dim,
        );
        painter.track(track, [fractions[1]; 2], theme.dim, 2.5);
    }
}

fn param_row(painter: &mut Painter, model: &Model, index: usize, is_chosen: bool, row: Rect) {
    let param = &model.params[index];
    let (value, range) = (param.value, ParamSlider::of(param).range);
    let is_lit = is_chosen || value != param.written;
    let line = heading(
        painter,
        (Row::Param(index), row),
        0,
        [&param.name, &number(value)],
        [painter.theme.text, if is_lit { painter.theme.accent } else { painter.theme.text }],
    );
    let track = ends(painter, line, [range.low, range.high].map(|end| brief(end, range.high - range.low)));
    painter.track(
        track,
        [param.written, value].map(|value| fraction(range, value)),
        if is_lit { painter.theme.accent } else { painter.theme.dim },
        5.0,
    );
    painter.hotspots.push((track, Control::Param(index)));
}

fn fraction(range: Range, value: f64) -> f64 {
    (value - range.low) / (range.high - range.low)
}

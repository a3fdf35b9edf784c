//! The panel: a slider for each joint and param, and the facts of one object. Only the rows in sight cost anything.

use super::facts;
use super::hotspot::{Control, Hover};
use super::layout::Layout;
use super::painter::{Painter, Size};
use super::text::brief;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::{count, number};
use crate::model::{DofId, Model, ObjectId, Range};
use crate::viewer::editor::PoseEditor;
use crate::viewer::slider::{JointSlider, ParamSlider};
use crate::viewer::viewport::Viewport;

/// Deeper joints are indented no further.
const DEEPEST: usize = 7;

pub fn paint(painter: &mut Painter, layout: &Layout, scroll: f64, hover: Hover, viewport: &Viewport) {
    let (panel, list, model, theme) = (layout.panel, layout.list, viewport.editor.model(), painter.theme);
    if panel.width() == 0.0 {
        return;
    }
    painter.canvas.rect(panel.grown(1.0, 1.0), 0.0, theme.surface);
    painter.canvas.rect(Rect { left: panel.right, right: panel.right + painter.px(1.0), ..panel }, 0.0, theme.line);
    painter.hotspots.push((panel, Control::Blank));
    let inner = panel.grown(-painter.px(14.0), 0.0);
    painter.text(Size::Title, Pixel::new(inner.left, painter.px(22.0)), inner.width(), &model.name, theme.text);
    let totals =
        format!("{} · {}", count(viewport.editor.rows.all.len(), "joint"), count(model.triangle_count(), "triangle"));
    painter.text(Size::Small, Pixel::new(inner.left, painter.px(43.0)), inner.width(), &totals, theme.dim);
    rule(painter, panel, list.top - painter.px(1.0));
    rows(painter, layout, scroll, hover, &viewport.editor);
    if list.bottom < panel.bottom {
        rule(painter, panel, list.bottom);
        viewport
            .selection
            .inspected
            .or(viewport.editor.chosen.map(|id| model.dofs[id].object))
            .inspect(|&id| facts::paint(painter, viewport, id, Rect { top: list.bottom, ..inner }));
    }
}

fn rule(painter: &mut Painter, panel: Rect, y: f64) {
    painter.canvas.rect(Rect::new(0.0, y, panel.right, painter.px(1.0)), 0.0, painter.theme.line);
}

fn rows(painter: &mut Painter, layout: &Layout, scroll: f64, hover: Hover, editor: &PoseEditor) {
    let (list, height, most) = (layout.list, layout.row_height, layout.most_scroll);
    let (joints, scroll) = (&editor.rows.all, scroll.min(most));
    let (whole, first_hotspot) = (std::mem::replace(&mut painter.canvas.clip, list), painter.hotspots.len());
    for index in scroll as usize..(scroll + list.height() / height).ceil() as usize {
        let row = Rect::new(0.0, (list.top + (index as f64 - scroll) * height).round(), list.width(), height);
        match (joints.get(index), index.checked_sub(joints.len() + 1)) {
            (Some(&(id, depth)), _) => joint_row(painter, hover.object, editor, id, depth, row),
            (None, Some(param)) => param_row(painter, editor.model(), param, row),
            (None, None) if editor.model().params.is_empty() => {}
            (None, None) => {
                let at = Pixel::new(painter.px(14.0), row.bottom - painter.px(12.0));
                painter.text(
                    Size::Small,
                    at,
                    row.width() - 2.0 * at.x,
                    "PARAMS · the file is not changed",
                    painter.theme.dim,
                );
            }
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

/// Writes a row's first line. Returns the rectangle for its second.
fn heading(
    painter: &mut Painter,
    row: Rect,
    depth: usize,
    [name, value]: [&str; 2],
    colors: [crate::Color; 2],
) -> Rect {
    let (left, right) = (painter.px(14.0) + depth.min(DEEPEST) as f64 * painter.px(7.0), row.right - painter.px(14.0));
    let y = row.top + painter.px(13.0);
    let taken = painter.text_to(Size::Body, Pixel::new(right, y), value, colors[1]);
    painter.text(Size::Body, Pixel::new(left, y), taken - left - painter.px(8.0), name, colors[0]);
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

fn joint_row(
    painter: &mut Painter,
    hovered: Option<ObjectId>,
    editor: &PoseEditor,
    id: DofId,
    depth: usize,
    row: Rect,
) {
    let (model, theme, value) = (editor.model(), painter.theme, editor.state.value(id));
    let (is_chosen, is_drivable) = (editor.chosen == Some(id), model.dofs[id].is_drivable());
    let is_hovered = model.body_of(hovered) == Some(model.dofs[id].object);
    if is_chosen || is_hovered {
        painter.canvas.rect(row, 0.0, crate::canvas::Paint(theme.raised, if is_chosen { 1.0 } else { 0.6 }));
    }
    if is_chosen {
        painter.canvas.rect(Rect { right: painter.px(3.0), ..row }, 0.0, theme.accent);
    }
    painter.hotspots.push((row, Control::Joint(id)));
    let text_color = if is_drivable { theme.text } else { theme.dim };
    let line = heading(
        painter,
        row,
        depth,
        [model.label(id), &JointSlider::of(model, id).show(value)],
        [text_color, if is_chosen { theme.accent } else { text_color }],
    );
    let slider @ JointSlider { range, .. } = JointSlider::of(model, id);
    let fractions = [0.0, slider.position(value)].map(|value| fraction(range, value));
    if is_drivable {
        let limits = [range.low, range.high].map(|limit| brief(limit, slider.stroke()));
        let track = ends(painter, line, if slider.is_limited { limits } else { ["-∞".into(), "∞".into()] });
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

fn param_row(painter: &mut Painter, model: &Model, index: usize, row: Rect) {
    let Some(param) = model.params.get(index) else { return };
    let (value, range) = (param.value, ParamSlider::of(param).range);
    let is_tried = value != param.written;
    let line = heading(
        painter,
        row,
        0,
        [&param.name, &number(value)],
        [painter.theme.text, if is_tried { painter.theme.accent } else { painter.theme.text }],
    );
    let track = ends(painter, line, [range.low, range.high].map(|end| brief(end, range.high - range.low)));
    painter.track(
        track,
        [param.written, value].map(|value| fraction(range, value)),
        if is_tried { painter.theme.accent } else { painter.theme.dim },
        5.0,
    );
    painter.hotspots.push((track, Control::Param(index)));
}

fn fraction(range: Range, value: f64) -> f64 {
    (value - range.low) / (range.high - range.low)
}

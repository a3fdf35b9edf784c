//! The panel: a slider for each joint and param, and the facts of one object. Only the rows in sight cost anything.

use super::{Control, Painter, Size};
use crate::appearance::Keyword;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::{count, number};
use crate::geometry::Vector;
use crate::model::{Drive, JointKind, Model, ObjectId, Range};
use crate::viewer::viewport::Viewport;

/// Deeper joints are indented no further.
const DEEPEST: usize = 7;

/// A number to about four digits, for where there is little room.
pub fn brief(value: f64, scale: f64) -> String {
    let step = 10_f64.powf(scale.abs().max(1e-30).log10().floor() - 2.0);
    number((value / step).round() * step)
}

impl Painter<'_> {
    pub(super) fn panel(&mut self, viewport: &Viewport) {
        let (panel, list, model, theme) = (self.layout.panel, self.layout.list, viewport.editor.model(), self.theme);
        if panel.width() == 0.0 {
            return;
        }
        self.canvas.rect(panel.grown(1.0, 1.0), 0.0, theme.surface);
        self.canvas.rect(Rect { left: panel.right, right: panel.right + self.px(1.0), ..panel }, 0.0, theme.line);
        self.hotspots.push((panel, Control::Blank));
        let inner = panel.grown(-self.px(14.0), 0.0);
        self.text(Size::Title, Pixel::new(inner.left, self.px(22.0)), inner.width(), &model.name, theme.text);
        let totals = format!(
            "{} · {}",
            count(viewport.editor.outline.rows.len(), "joint"),
            count(model.triangle_count(), "triangle")
        );
        self.text(Size::Small, Pixel::new(inner.left, self.px(43.0)), inner.width(), &totals, theme.dim);
        self.rule(list.top - self.px(1.0));
        self.rows(viewport);
        if list.bottom < panel.bottom {
            self.rule(list.bottom);
            viewport
                .selection
                .inspected
                .or(viewport.editor.chosen)
                .inspect(|&id| self.facts(viewport, id, Rect { top: list.bottom, ..inner }));
        }
    }

    fn rule(&mut self, y: f64) {
        self.canvas.rect(Rect::new(0.0, y, self.layout.panel.right, self.px(1.0)), 0.0, self.theme.line);
    }

    fn rows(&mut self, viewport: &Viewport) {
        let (list, height, most) = (self.layout.list, self.layout.row_height, self.layout.most_scroll);
        let (joints, scroll) = (&viewport.editor.outline.rows, self.bench.controls.scroll.min(most));
        let (whole, first_hotspot) = (std::mem::replace(&mut self.canvas.clip, list), self.hotspots.len());
        for index in scroll as usize..(scroll + list.height() / height).ceil() as usize {
            let row = Rect::new(0.0, (list.top + (index as f64 - scroll) * height).round(), list.width(), height);
            match (joints.get(index), index.checked_sub(joints.len() + 1)) {
                (Some(&(id, depth)), _) => self.joint_row(viewport, id, depth, row),
                (None, Some(param)) => self.param_row(viewport.editor.model(), param, row),
                (None, None) if viewport.editor.model().params.is_empty() => {}
                (None, None) => {
                    let at = Pixel::new(self.px(14.0), row.bottom - self.px(12.0));
                    self.text(
                        Size::Small,
                        at,
                        row.width() - 2.0 * at.x,
                        "PARAMS · the file is not changed",
                        self.theme.dim,
                    );
                }
            }
        }
        for (rect, _) in &mut self.hotspots[first_hotspot..] {
            (rect.top, rect.bottom) = (rect.top.max(list.top), rect.bottom.min(list.bottom));
        }
        if most > 0.0 {
            let length = (list.height() * list.height() / (list.height() + most * height)).max(self.px(24.0));
            let thumb = Rect::new(
                list.right - self.px(6.0),
                list.top + (list.height() - length) * scroll / most,
                self.px(4.0),
                length,
            );
            self.canvas.rect(
                thumb,
                self.px(2.0),
                if self.bench.pointer.control == Some(Control::Scrollbar) { self.theme.dim } else { self.theme.line },
            );
            self.hotspots.push((Rect { left: list.right - self.px(10.0), ..list }, Control::Scrollbar));
        }
        self.canvas.clip = whole;
    }

    /// Writes a row's first line. Returns the room for its second.
    fn heading(&mut self, row: Rect, depth: usize, [name, value]: [&str; 2], colors: [crate::Color; 2]) -> Rect {
        let (left, right) = (self.px(14.0) + depth.min(DEEPEST) as f64 * self.px(7.0), row.right - self.px(14.0));
        let y = row.top + self.px(13.0);
        let taken = self.text_to(Size::Body, Pixel::new(right, y), value, colors[1]);
        self.text(Size::Body, Pixel::new(left, y), taken - left - self.px(8.0), name, colors[0]);
        Rect { left, right, top: row.top + self.px(21.0), bottom: row.bottom - self.px(2.0) }
    }

    /// Writes a range's ends. Returns the room between them.
    fn ends(&mut self, line: Rect, ends: [String; 2]) -> Rect {
        let (y, gap) = (line.centre().y, self.px(9.0));
        let least = self.font(Size::Small).advance * 4.0;
        let left =
            self.text(Size::Small, Pixel::new(line.left, y), f64::MAX, &ends[0], self.theme.dim).max(line.left + least);
        let right =
            self.text_to(Size::Small, Pixel::new(line.right, y), &ends[1], self.theme.dim).min(line.right - least);
        Rect { left: left + gap, right: (right - gap).max(left + 2.0 * gap), ..line }
    }

    fn joint_row(&mut self, viewport: &Viewport, id: ObjectId, depth: usize, row: Rect) {
        let (model, theme, value) = (viewport.editor.model(), self.theme, viewport.editor.state.values[id]);
        let (is_chosen, is_drivable) = (viewport.editor.chosen == Some(id), model.is_drivable(id));
        let is_hovered =
            self.bench.pointer.hovered.and_then(|object| viewport.editor.outline.movers[object]) == Some(id);
        if is_chosen || is_hovered {
            self.canvas.rect(row, 0.0, crate::canvas::Paint(theme.raised, if is_chosen { 1.0 } else { 0.6 }));
        }
        if is_chosen {
            self.canvas.rect(Rect { right: self.px(3.0), ..row }, 0.0, theme.accent);
        }
        self.hotspots.push((row, Control::Joint(id)));
        let ink = if is_drivable { theme.text } else { theme.dim };
        let line = self.heading(
            row,
            depth,
            [model.objects[id].joint_label(), &model.show_value(id, value)],
            [ink, if is_chosen { theme.accent } else { ink }],
        );
        let range = model.slider_range(id);
        let shares = [0.0, model.on_slider(id, value)].map(|value| share(range, value));
        if is_drivable {
            let limits = [range.low, range.high].map(|limit| brief(limit, model.stroke(id)));
            let track =
                self.ends(line, if model.reach_of(id).is_bounded() { limits } else { ["-∞".into(), "∞".into()] });
            self.track(track, shares, if is_chosen { theme.accent } else { theme.dim }, 5.0);
            self.hotspots.push((track, Control::Slider(id)));
        } else {
            let verb = if matches!(model.drives[id], Drive::Loop(_)) { "" } else { "follows " };
            let track = Rect { left: line.right - self.px(44.0), ..line };
            let at = Pixel::new(line.left, line.centre().y);
            self.text(
                Size::Small,
                at,
                track.left - line.left - self.px(8.0),
                &format!("{verb}{}", model.moved_by(id)),
                theme.dim,
            );
            self.track(track, [shares[1]; 2], theme.dim, 2.5);
        }
    }

    fn param_row(&mut self, model: &Model, index: usize, row: Rect) {
        let Some(param) = model.params.get(index) else { return };
        let (value, range) = (param.value, param.slider_range());
        let is_tried = value != param.written;
        let line = self.heading(
            row,
            0,
            [&param.name, &number(value)],
            [self.theme.text, if is_tried { self.theme.accent } else { self.theme.text }],
        );
        let track = self.ends(line, [range.low, range.high].map(|end| brief(end, range.high - range.low)));
        self.track(
            track,
            [param.written, value].map(|value| share(range, value)),
            if is_tried { self.theme.accent } else { self.theme.dim },
            5.0,
        );
        self.hotspots.push((track, Control::Param(index)));
    }

    fn facts(&mut self, viewport: &Viewport, id: ObjectId, room: Rect) {
        let (model, Some(drawn)) = (viewport.editor.model(), viewport.picture.posed()) else { return };
        let (object, joint) = (&model.objects[id], model.joint(id));
        let triple =
            |vector: Vector, scale: f64| vector.iter().map(|&value| brief(value, scale)).collect::<Vec<_>>().join(", ");
        let axis = match joint.axis.iamax() {
            along if joint.axis[along].abs() == 1.0 => {
                format!("{}{}", if joint.axis[along] < 0.0 { "-" } else { "" }, ["X", "Y", "Z"][along])
            }
            _ => triple(*joint.axis, 1.0),
        };
        let limits = [joint.limits.low, joint.limits.high].map(|limit| brief(limit, model.stroke(id)));
        let limits = if joint.limits.is_bounded() {
            format!(", {} to {}{}", limits[0], limits[1], model.joint_unit(id))
        } else {
            String::new()
        };
        let kind = match joint.kind {
            JointKind::Fixed => viewport.editor.outline.movers[id]
                .map_or("fixed".into(), |mover| format!("moved by {}", model.objects[mover].joint_label())),
            kind => format!("{} on {axis}{limits}", kind.word()),
        };
        let file = object.place.path().file_name().unwrap_or_default().to_string_lossy();
        let position =
            format!("at {}{}", triple(drawn.frames[id].translation.vector, model.size / 10.0), model.unit.suffix());
        let title = if object.label() == object.name {
            object.name.clone()
        } else {
            format!("{} ({})", object.label(), object.name)
        };
        self.text(Size::Body, Pixel::new(room.left, room.top + self.px(21.0)), room.width(), &title, self.theme.text);
        for (index, line) in [kind, position, format!("{file}:{}", object.place.line())].iter().enumerate() {
            self.text(
                Size::Small,
                Pixel::new(room.left, room.top + self.px(44.0 + 19.0 * index as f64)),
                room.width(),
                line,
                self.theme.dim,
            );
        }
    }
}

fn share(range: Range, value: f64) -> f64 {
    (value - range.low) / (range.high - range.low)
}

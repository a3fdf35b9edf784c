//! Below the model: the timeline, the key hint and the grid's spacing.

use super::hotspot::{Control, Hover};
use super::painter::{Painter, Size};
use super::status::Status;
use crate::appearance::Style;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::number;
use crate::viewer::keys::{self, Action};
use crate::viewer::viewport::Viewport;

pub fn paint(painter: &mut Painter, status: &Status, hover: Hover, viewport: &Viewport) {
    let footer = status.layout.footer;
    painter.canvas.rect(Rect { top: footer.top, ..footer.grown(1.0, 1.0) }, 0.0, painter.theme.surface);
    painter.canvas.rect(Rect { bottom: footer.top + painter.px(1.0), ..footer }, 0.0, painter.theme.line);
    painter.hotspots.push((footer, Control::Blank));
    let inner = footer.grown(-painter.px(14.0), 0.0);
    let line = Rect { top: footer.bottom - painter.px(30.0), ..inner };
    if line.top > footer.top + 1.0 {
        timeline(
            painter,
            viewport,
            Rect { top: footer.top + painter.px(6.0), bottom: line.top + painter.px(2.0), ..inner },
        );
    }
    hints(painter, status, hover, viewport, line);
}

fn hints(painter: &mut Painter, status: &Status, hover: Hover, viewport: &Viewport, mut area: Rect) {
    let (editor, model, y) = (&viewport.editor, viewport.editor.model(), area.centre().y);
    let problems = &status.controls.problems;
    if let Some(reminder) = problems.reminder() {
        let color = if problems.has_errors { painter.theme.error } else { painter.theme.warning };
        let left = painter.text_to(Size::Small, Pixel::new(area.right, y), reminder, color);
        painter.hotspots.push((Rect { left, ..area }, Control::Problems));
        area.right = left - painter.px(16.0);
    }
    let settings = viewport.render_settings(status.options);
    if settings.style == Style::Studio && settings.ground {
        let grid = format!(
            "grid {}{}",
            number(viewport.envelope.stage.grid_spacing(viewport.camera.size[1])),
            model.unit.suffix()
        );
        area.right =
            painter.text_to(Size::Small, Pixel::new(area.right, y), &grid, painter.theme.dim) - painter.px(16.0);
    }
    let has_joints = editor.chosen_row().is_some();
    // With the panel hidden, this is the only place that shows the joint.
    let joint = if status.layout.panel.width() > 0.0 {
        ["joint".into(), "move".into()]
    } else {
        [Action::Choose, Action::Move].map(|action| status.state_of(action))
    };
    let hints = [
        (Action::Help, "help", true),
        (Action::Menu, "show", true),
        (Action::Choose, &joint[0], has_joints),
        (Action::Move, &joint[1], has_joints),
        (Action::Measure, "stop measuring", status.controls.is_measuring),
        (
            Action::Play,
            if editor.is_playing() { "pause" } else { "play" },
            editor.playback.moves(model) || (editor.playlist().next().is_some() && !editor.is_live()),
        ),
        (Action::Pose, "pose", model.has_poses()),
        (Action::Reset, "reset", has_joints),
        (Action::Fit, "fit", true),
        (Action::Find, "find", true),
    ];
    for (action, what, _) in hints.into_iter().filter(|hint| hint.2) {
        let label = keys::binding(action).map_or("", |binding| binding.label);
        let rect = Rect { right: area.left + painter.font(Size::Small).width(&format!("{label} {what}")), ..area };
        if rect.right > area.right {
            break;
        }
        let is_pointed_at = hover.control == Some(Control::Button(action));
        let end = painter.text(
            Size::Small,
            Pixel::new(area.left, y),
            f64::MAX,
            label,
            if is_pointed_at { painter.theme.accent } else { painter.theme.text },
        );
        painter.text(Size::Small, Pixel::new(end, y), f64::MAX, &format!(" {what}"), painter.theme.dim);
        painter.hotspots.push((rect, Control::Button(action)));
        area.left = rect.right + painter.px(18.0);
    }
}

fn timeline(painter: &mut Painter, Viewport { editor, clashes, .. }: &Viewport, area: Rect) {
    let (model, theme, y) = (editor.model(), painter.theme, area.centre().y.round());
    let button = Rect { right: area.left + painter.px(22.0), ..area };
    play_icon(painter, Pixel::new(button.left, y), editor.is_playing());
    painter.hotspots.push((button.grown(painter.px(6.0), 0.0), Control::Button(Action::Play)));
    let motion = editor.playback.motion().map(|motion| &model.motions[motion]);
    let name = editor
        .playback
        .name(model)
        .map(String::from)
        .or(editor.pose_name().map(|pose| format!("pose {pose}")))
        .unwrap_or_default();
    let left = painter.text(Size::Small, Pixel::new(button.right, y), area.width() / 4.0, &name, theme.text);
    painter.hotspots.push((Rect { left: button.right, right: left, ..area }, Control::Button(Action::Motion)));
    let Some(cycle) = editor.mechanism.cycle(&editor.playback) else { return };
    let (time, total) = (editor.playback.time.rem_euclid(cycle), format!("{cycle:.1}"));
    let clock = match editor.playback.recording().filter(|recording| recording.is_batch()) {
        Some(batch) => {
            let rows = batch.row_count().to_string();
            format!("row {:width$} / {rows}", batch.row_at(time) + 1, width = rows.len())
        }
        None => format!("{time:width$.1} / {total} s", width = total.len()),
    };
    let right = painter.text_to(Size::Small, Pixel::new(area.right, y), &clock, theme.dim);
    let track = Rect { left: left + painter.px(14.0), right: right - painter.px(14.0), ..area };
    for key in motion.iter().flat_map(|motion| motion.keys.iter().take(200)) {
        let x = (track.left + track.width() * key.time / cycle).round();
        painter.canvas.rect(Rect::new(x, y - painter.px(5.0), painter.px(1.0), painter.px(9.0)), 0.0, theme.dim);
    }
    for span in clashes.spans.iter().flatten() {
        let [from, to] = span.map(|fraction| (track.left + track.width() * fraction).round());
        let mark = Rect::new(from, y - painter.px(11.0), (to - from).max(painter.px(2.0)), painter.px(5.0));
        painter.canvas.rect(mark, 0.0, theme.error);
    }
    painter.track(track, [0.0, time / cycle], theme.accent, 5.0);
    painter.hotspots.push((track, Control::Timeline));
}

/// Two bars, or a triangle.
fn play_icon(painter: &mut Painter, at: Pixel, is_playing: bool) {
    let (side, color) = (painter.px(12.0), painter.theme.text);
    for column in 0..side as usize {
        let fraction = (column as f64 + 0.5) / side;
        let height = if is_playing { side * f64::from((fraction - 0.5).abs() > 0.15) } else { side * (1.0 - fraction) };
        if height > 0.0 {
            painter.canvas.rect(Rect::new(at.x + column as f64, at.y - height / 2.0, 1.0, height), 0.0, color);
        }
    }
}

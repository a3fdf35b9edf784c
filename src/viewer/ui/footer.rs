//! Below the model: the timeline, the key hint and the grid's spacing.

use super::{Control, Painter, Size};
use crate::appearance::Style;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::number;
use crate::viewer::keys::{Action, BINDINGS};
use crate::viewer::viewport::Viewport;

impl Painter<'_> {
    pub(super) fn footer(&mut self, viewport: &Viewport) {
        let footer = self.layout.footer;
        self.canvas.rect(Rect { top: footer.top, ..footer.grown(1.0, 1.0) }, 0.0, self.theme.surface);
        self.canvas.rect(Rect { bottom: footer.top + self.px(1.0), ..footer }, 0.0, self.theme.line);
        self.hotspots.push((footer, Control::Blank));
        let inner = footer.grown(-self.px(14.0), 0.0);
        let hints = Rect { top: footer.bottom - self.px(30.0), ..inner };
        if hints.top > footer.top + 1.0 {
            self.timeline(viewport, Rect { top: footer.top + self.px(6.0), bottom: hints.top + self.px(2.0), ..inner });
        }
        self.hints(viewport, hints);
    }

    fn hints(&mut self, viewport: &Viewport, mut room: Rect) {
        let (editor, model, y) = (&viewport.editor, viewport.editor.model(), room.centre().y);
        let problems = &self.bench.controls.problems;
        if let Some(reminder) = problems.reminder() {
            let color = if problems.has_errors { self.theme.error } else { self.theme.warning };
            let left = self.text_to(Size::Small, Pixel::new(room.right, y), reminder, color);
            self.hotspots.push((Rect { left, ..room }, Control::Problems));
            room.right = left - self.px(16.0);
        }
        if viewport.look(&self.bench.options).style == Style::Studio {
            let grid = format!("grid {}{}", number(viewport.survey.stage.grid_spacing()), model.unit.suffix());
            room.right = self.text_to(Size::Small, Pixel::new(room.right, y), &grid, self.theme.dim) - self.px(16.0);
        }
        let has_joints = editor.chosen.is_some();
        // With the panel hidden, this is the only place that shows the joint.
        let joint = if self.layout.panel.width() > 0.0 {
            ["joint".into(), "move".into()]
        } else {
            [Action::Choose, Action::Move].map(|action| self.bench.state_of(action))
        };
        let hints = [
            (Action::Help, "help", true),
            (Action::Choose, &joint[0], has_joints),
            (Action::Move, &joint[1], has_joints),
            (Action::Measure, "stop measuring", self.bench.controls.is_measuring),
            (
                Action::Play,
                if editor.is_playing() { "pause" } else { "play" },
                editor.playback.moves(model) || !model.motions.is_empty(),
            ),
            (Action::Pose, "pose", model.poses.len() > 1),
            (Action::Reset, "reset", has_joints),
            (Action::Fit, "fit", true),
            (Action::Style, "style", true),
            (Action::Panel, "panel", has_joints),
        ];
        for (action, what, _) in hints.into_iter().filter(|hint| hint.2) {
            let label = BINDINGS.iter().find(|binding| binding.action == action).map_or("", |binding| binding.label);
            let rect = Rect { right: room.left + self.font(Size::Small).width(&format!("{label} {what}")), ..room };
            if rect.right > room.right {
                break;
            }
            let is_pointed_at = self.bench.pointer.control == Some(Control::Button(action));
            let end = self.text(
                Size::Small,
                Pixel::new(room.left, y),
                f64::MAX,
                label,
                if is_pointed_at { self.theme.accent } else { self.theme.text },
            );
            self.text(Size::Small, Pixel::new(end, y), f64::MAX, &format!(" {what}"), self.theme.dim);
            self.hotspots.push((rect, Control::Button(action)));
            room.left = rect.right + self.px(18.0);
        }
    }

    fn timeline(&mut self, viewport: &Viewport, room: Rect) {
        let (editor, model, theme, y) =
            (&viewport.editor, viewport.editor.model(), self.theme, room.centre().y.round());
        let button = Rect { right: room.left + self.px(22.0), ..room };
        self.play_icon(Pixel::new(button.left, y), editor.is_playing());
        self.hotspots.push((button.grown(self.px(6.0), 0.0), Control::Button(Action::Play)));
        let motion = editor.playback.motion.map(|motion| &model.motions[motion]);
        let name = motion
            .map(|motion| motion.name.clone())
            .or(editor.pose_name().map(|pose| format!("pose {pose}")))
            .unwrap_or_default();
        let left = self.text(Size::Small, Pixel::new(button.right, y), room.width() / 4.0, &name, theme.text);
        self.hotspots.push((Rect { left: button.right, right: left, ..room }, Control::Button(Action::Motion)));
        let Some(cycle) = editor.playback.cycle(model) else { return };
        let (time, total) = (editor.playback.time.rem_euclid(cycle), format!("{cycle:.1}"));
        let clock = format!("{time:width$.1} / {total} s", width = total.len());
        let right = self.text_to(Size::Small, Pixel::new(room.right, y), &clock, theme.dim);
        let track = Rect { left: left + self.px(14.0), right: right - self.px(14.0), ..room };
        for key in motion.iter().flat_map(|motion| motion.keys.iter().take(200)) {
            let x = (track.left + track.width() * key.time / cycle).round();
            self.canvas.rect(Rect::new(x, y - self.px(5.0), self.px(1.0), self.px(9.0)), 0.0, theme.dim);
        }
        self.track(track, [0.0, time / cycle], theme.accent, 5.0);
        self.hotspots.push((track, Control::Timeline));
    }

    /// Two bars, or a triangle.
    fn play_icon(&mut self, at: Pixel, is_playing: bool) {
        let (side, ink) = (self.px(12.0), self.theme.text);
        for column in 0..side as usize {
            let share = (column as f64 + 0.5) / side;
            let height = if is_playing { side * f64::from((share - 0.5).abs() > 0.15) } else { side * (1.0 - share) };
            if height > 0.0 {
                self.canvas.rect(Rect::new(at.x + column as f64, at.y - height / 2.0, 1.0, height), 0.0, ink);
            }
        }
    }
}

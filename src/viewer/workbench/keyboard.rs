//! Keys to actions. A tap of Left or Right is one step; held, it goes on smoothly by the clock.

use super::Workbench;
use crate::viewer::editor::Row;
use crate::viewer::event::Key;
use crate::viewer::keys::{self, Action};
use crate::viewer::slider::{JointSlider, ParamSlider};

/// For how many seconds a key is down before it counts as held.
const HOLD_DELAY: f64 = 0.22;
/// In how many seconds a held key takes a joint from one end of its range to the other.
const STROKE_SECONDS: f64 = 3.5;
/// For how many seconds Command counts as down, since its release may never come.
const COMMAND_SECONDS: f64 = 3.0;
/// Shift scales a move by this.
pub const FINE: f64 = 0.1;

#[derive(Default)]
pub struct Keyboard {
    pub shift: bool,
    control: bool,
    /// When Command went down.
    command: Option<f64>,
    /// The key that is moving the joint, its direction, and when it went down.
    held: Option<(Key, f64, f64)>,
}

impl Keyboard {
    pub fn is_moving_joint(&self) -> bool {
        self.held.is_some()
    }

    /// Whether Ctrl, or a Mac's Command, is down.
    pub fn has_control(&self, now: f64) -> bool {
        self.control || self.command.is_some_and(|since| now - since < COMMAND_SECONDS)
    }
}

impl Workbench {
    pub(super) fn key_down(&mut self, key: Key) {
        match (key, keys::action(key, self.keyboard.shift)) {
            (Key::Shift, _) => self.keyboard.shift = true,
            (Key::Control, _) => self.keyboard.control = true,
            (Key::Command, _) => self.keyboard.command = Some(self.now),
            _ if self.controls.field.is_some() => self.type_key(key),
            // Wayland and macOS type the plain letter, so Ctrl+S would change the style.
            (Key::Typed('a'..='z' | 'A'..='Z'), Some((action, _)))
                if self.keyboard.has_control(self.now)
                    && !matches!(action, Action::Undo | Action::Redo | Action::Quit) => {}
            // Each value of a param costs a load, so it goes by steps, at the system's own rate of repeats.
            (_, Some((Action::Move, backward))) if matches!(self.chosen_row(), Some(Row::Param(_))) => {
                self.act(Action::Move, backward)
            }
            // The system's own repeats of a held key.
            (_, Some((Action::Move, _))) if self.keyboard.held.is_some_and(|(held, ..)| held == key) => {}
            (_, Some((Action::Move, backward))) => {
                self.keyboard.held = Some((key, if backward { -1.0 } else { 1.0 }, self.now));
                self.act(Action::Move, backward);
            }
            // Shift reverses only these, since some layouts need it to type `+`.
            (_, Some((action, backward))) => {
                let is_shifted =
                    self.keyboard.shift && matches!(action, Action::Pose | Action::Motion | Action::Undo | Action::Fit);
                self.act(action, backward || is_shifted);
            }
            (_, None) => {}
        }
    }

    pub(super) fn key_up(&mut self, key: Key) {
        self.keyboard.shift &= key != Key::Shift;
        self.keyboard.control &= key != Key::Control;
        self.keyboard.command.take_if(|_| key == Key::Command);
        if self.keyboard.held.take_if(|(held, ..)| *held == key).is_some() {
            self.viewport.iter_mut().for_each(|viewport| viewport.retrace());
        }
    }

    /// Moves the chosen joint for the time from `before` until now.
    pub(super) fn move_held_joint(&mut self, before: f64) {
        let Some((_, direction, since)) = self.keyboard.held else { return };
        let seconds = self.now - before.max(since + HOLD_DELAY);
        if seconds > 0.0 {
            self.move_chosen(|slider| direction * slider.stroke() * seconds / STROKE_SECONDS);
        }
    }

    pub(super) fn chosen_row(&self) -> Option<Row> {
        self.viewport.as_ref()?.editor.chosen_row()
    }

    /// Moves the chosen joint or param by one tap, up if `direction` is 1.
    pub(super) fn tap_chosen(&mut self, direction: f64) {
        let (row, fineness) = (self.chosen_row(), if self.keyboard.shift { FINE } else { 1.0 });
        let Some(editor) = self.viewport.as_mut().map(|viewport| &mut viewport.editor) else { return };
        editor.checkpoint();
        if let Some(Row::Param(index)) = row {
            let param = &editor.mechanism.model.params[index];
            editor
                .trials
                .want(param, ParamSlider::of(param).stepped(editor.trials.value_of(param), direction * fineness));
        } else {
            self.move_chosen(|slider| direction * slider.tap());
        }
    }

    fn move_chosen(&mut self, by: impl Fn(JointSlider) -> f64) {
        let fineness = if self.keyboard.shift { FINE } else { 1.0 };
        if let Some(editor) = self.viewport.as_mut().map(|viewport| &mut viewport.editor)
            && let Some(id) = editor.chosen
        {
            editor.drive(id, editor.state.value(id) + by(JointSlider::of(editor.model(), id)) * fineness);
        }
    }
}

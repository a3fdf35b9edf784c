//! The mouse: pointing, clicking, and what each kind of drag does.

use super::keyboard::FINE;
use super::{Workbench, drag};
use crate::canvas::{Pixel, Rect};
use crate::geometry::Point;
use crate::model::{Attachment, DofId};
use crate::viewer::editor::Row;
use crate::viewer::event::Button;
use crate::viewer::keys::Action;
use crate::viewer::slider::{JointSlider, ParamSlider};
use crate::viewer::ui::{Control, Hover, Purpose};
use crate::viewer::viewport::Viewport;
use nalgebra::Vector2;

/// In pixels, at a scale of 1: how far a press may move and still be a click, and how far a click snaps to a corner.
const CLICK_SLACK: f64 = 4.0;
const SNAP_REACH: f64 = 12.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
const ZOOM_PER_NOTCH: f64 = 1.15;

#[derive(Default)]
pub struct Pointer {
    pub hover: Hover,
    press: Option<Press>,
    /// When and where the last click was.
    click: Option<(f64, Pixel)>,
}

impl Pointer {
    pub fn is_dragging_part(&self) -> bool {
        self.press.as_ref().is_some_and(|press| matches!(press.drag, Drag::Turn(..) | Drag::Pull(..)))
    }
}

struct Press {
    button: Button,
    at: Pixel,
    drag: Drag,
    has_moved: bool,
}

#[derive(Clone, Copy)]
enum Drag {
    Orbit,
    /// Keeps this point under the pointer.
    Pan(Point),
    /// Moves a joint so that the point follows the pointer.
    Turn(Attachment, DofId),
    /// Moves all joints so that the point follows the pointer, at the depth that it was grabbed at.
    Pull(Attachment, Point),
    Control(Control, Rect),
}

impl Workbench {
    /// A reload renumbers the objects, so nothing that names one may outlast it.
    pub(super) fn forget_objects(&mut self) {
        let holds_object = |press: &mut Press| {
            matches!(
                press.drag,
                Drag::Turn(..) | Drag::Pull(..) | Drag::Control(Control::Row(_) | Control::Slider(_), _)
            )
        };
        self.pointer.press.take_if(holds_object);
        (self.pointer.hover.object, self.pointer.hover.control) = (None, None);
        self.ui
            .hotspots
            .retain(|(_, control)| !matches!(control, Control::Row(_) | Control::Value(_) | Control::Slider(_)));
    }

    /// A save may renumber the params too.
    pub(super) fn forget_params(&mut self) {
        self.pointer.press.take_if(|press| matches!(press.drag, Drag::Control(Control::Param(_), _)));
    }

    fn control_at(&self, at: Pixel) -> Option<(Rect, Control)> {
        self.ui.hotspots.iter().rev().find(|(rect, _)| rect.contains(at)).copied()
    }

    /// Finds what is under the pointer, unless it is dragging.
    pub(super) fn hover(&mut self) {
        if self.pointer.press.as_ref().is_none_or(|press| !press.has_moved) {
            let at = self.pointer.hover.at.filter(|&at| Rect::of_size(self.options.size).contains(at));
            self.pointer.hover.control = at.and_then(|at| self.control_at(at)).map(|(_, control)| control);
            self.pointer.hover.object = match self.pointer.hover.control {
                Some(Control::Row(Row::Object(id))) => Some(id),
                Some(Control::Row(Row::Joint(id)) | Control::Value(Row::Joint(id)) | Control::Slider(id)) => {
                    self.viewport.as_ref().map(|viewport| viewport.editor.model().dofs[id].object)
                }
                Some(_) => None,
                None => at.zip(self.viewport.as_ref()).and_then(|(at, viewport)| viewport.pick(at, 0.0)?.object),
            };
        }
    }

    pub(super) fn pointer_moved(&mut self, at: Pixel) {
        let before = self.pointer.hover.at.replace(at).unwrap_or(at);
        let slack = CLICK_SLACK * self.layout().scale;
        let Some(press) = &mut self.pointer.press else {
            let was = (self.pointer.hover.object, self.pointer.hover.control);
            self.hover();
            // A hovered part's name is drawn beside the pointer, so it must move with it.
            self.is_stale |=
                was != (self.pointer.hover.object, self.pointer.hover.control) || (was.0.is_some() && was.1.is_none());
            return;
        };
        let (drag, is_starting) = (press.drag, !press.has_moved);
        if is_starting && (at - press.at).norm() < slack && !matches!(drag, Drag::Control(..)) {
            return;
        }
        let from = if is_starting { press.at } else { before };
        (press.has_moved, self.is_stale) = (true, true);
        let Some(viewport) = &mut self.viewport else { return };
        if is_starting && matches!(drag, Drag::Turn(..) | Drag::Pull(..)) {
            viewport.editor.checkpoint();
        }
        match drag {
            Drag::Orbit => {
                self.pointer.hover.object = None;
                viewport
                    .camera
                    .steer()
                    .orbit(Vector2::new(from.x - at.x, at.y - from.y) * 4.0 / self.options.size[1] as f64);
            }
            Drag::Pan(held) => {
                let under = viewport.lens().unproject(at, &held);
                viewport.camera.steer().slide(held - under);
            }
            Drag::Turn(point, joint) => {
                drag::follow(viewport, point, joint, at);
                self.reveal_chosen();
            }
            Drag::Pull(point, level) => viewport.editor.pull(point, viewport.lens().unproject(at, &level), |_| true),
            Drag::Control(control, rect) => self.slide(control, rect, at, Some(from).filter(|_| self.keyboard.shift)),
        }
    }

    pub(super) fn button_down(&mut self, button: Button) {
        let Some(at) = self.pointer.hover.at.filter(|_| self.pointer.press.is_none()) else { return };
        // A press anywhere else puts away what is being typed, and the menu.
        let control = self.control_at(at).map(|(_, control)| control);
        if !matches!(control, Some(Control::Field | Control::Scrollbar | Control::Row(_) | Control::Value(_))) {
            self.close_field();
        }
        if !matches!(control, Some(Control::Menu | Control::Button(_))) {
            self.controls.shows_menu = false;
        }
        let drag = match (self.control_at(at), &self.viewport) {
            (Some((rect, control)), _) if button == Button::Left => Drag::Control(control, rect),
            (None, Some(viewport)) => {
                let grabbed = viewport.pick(at, 0.0);
                let handle = grabbed
                    .and_then(|point| viewport.editor.handle_of(point.object?))
                    .filter(|_| !self.controls.is_measuring);
                match (button, grabbed.zip(handle)) {
                    (Button::Right, _) => Drag::Pan(viewport.anchor(at)),
                    (Button::Left, Some((point, _))) if self.keyboard.has_control(self.now) => {
                        Drag::Pull(point, viewport.to_world(point))
                    }
                    (Button::Left, Some((point, joint))) => Drag::Turn(point, joint),
                    _ => Drag::Orbit,
                }
            }
            _ => return,
        };
        self.pointer.press = Some(Press { button, at, drag, has_moved: false });
        if let Drag::Control(control, rect) = drag {
            self.press(control);
            self.slide(control, rect, at, Some(at).filter(|_| self.keyboard.shift));
        }
    }

    pub(super) fn button_up(&mut self, button: Button) {
        let Some(press) = self.pointer.press.take_if(|press| press.button == button) else { return };
        match press.drag {
            Drag::Turn(..) | Drag::Pull(..) if press.has_moved => self.viewport.iter_mut().for_each(Viewport::retrace),
            Drag::Control(Control::Slider(_), _) => self.viewport.iter_mut().for_each(Viewport::retrace),
            Drag::Control(..) => {}
            _ if button == Button::Left && !press.has_moved => self.click(press.at),
            _ => {}
        }
    }

    fn click(&mut self, at: Pixel) {
        let scale = self.layout().scale;
        let is_near = |&(time, last): &(f64, Pixel)| {
            self.now - time < DOUBLE_CLICK_SECONDS && (at - last).norm() < CLICK_SLACK * scale
        };
        let is_double = self.pointer.click.replace((self.now, at)).filter(is_near).is_some();
        let Some(viewport) = &mut self.viewport else { return };
        let picked = viewport.pick(at, if self.controls.is_measuring { SNAP_REACH * scale } else { 0.0 });
        match picked {
            Some(point) if self.controls.is_measuring => {
                viewport.selection.measured.truncate(viewport.selection.measured.len() % 2);
                viewport.selection.measured.push(point);
            }
            Some(point) if is_double => {
                let by = viewport.to_world(point) - viewport.camera.current.target;
                viewport.camera.steer().slide(by);
            }
            _ => {
                viewport.selection.inspected = picked.and_then(|point| point.object);
                if let Some(handle) = viewport.selection.inspected.and_then(|id| viewport.editor.handle_of(id)) {
                    viewport.editor.choose(handle);
                    self.reveal_chosen();
                }
            }
        }
    }

    fn press(&mut self, control: Control) {
        match (control, &mut self.viewport) {
            (Control::Row(row) | Control::Value(row), _) => {
                self.choose_row(row);
                if control == Control::Value(row) && self.chosen_row() == Some(row) {
                    self.open_field(Purpose::Value);
                }
            }
            (Control::Slider(id), Some(viewport)) => {
                viewport.editor.checkpoint();
                self.choose_row(Row::Joint(id));
            }
            (Control::Param(index), Some(viewport)) => {
                viewport.editor.checkpoint();
                self.choose_row(Row::Param(index));
            }
            (Control::Timeline, Some(viewport)) => viewport.editor.checkpoint(),
            (Control::Problems, _) => self.controls.problems.toggle(),
            (Control::Help, _) => self.act(Action::Help, false),
            (Control::Button(action), _) => self.act(action, false),
            _ => {}
        }
    }

    /// Sets the slider in `rect` to the pointer's place. In a fine drag, `fine` is where the pointer last was, and a
    /// joint moves by a tenth of the way from there.
    fn slide(&mut self, control: Control, rect: Rect, at: Pixel, fine: Option<Pixel>) {
        let (fraction, layout) = (((at.x - rect.left) / rect.width()).clamp(0.0, 1.0), self.layout());
        let Some(editor) = self.viewport.as_mut().map(|viewport| &mut viewport.editor) else { return };
        match control {
            Control::Slider(id) => {
                let (slider, now) = (JointSlider::of(editor.model(), id), editor.state.value(id));
                let (range, stroke, step) = (slider.range, slider.stroke(), slider.tap() / 10.0);
                let along = if fraction % 1.0 == 0.0 {
                    range.low + fraction * stroke
                } else {
                    ((range.low + fraction * stroke) / step).round() * step
                };
                // A hinge that has gone round stays in the turn that it is in.
                let turns = now - slider.position(now);
                let along = if slider.period.is_some() { along.clamp(range.low, range.high - step) } else { along };
                editor
                    .drive(id, fine.map_or(along + turns, |from| now + (at.x - from.x) / rect.width() * stroke * FINE));
            }
            Control::Param(index) => {
                let Some(param) = editor.mechanism.model.params.get(index) else { return };
                editor.trials.want(param, ParamSlider::of(param).at_fraction(fraction));
            }
            Control::Timeline => editor.scrub(fraction * editor.mechanism.cycle(&editor.playback).unwrap_or(0.0)),
            Control::Scrollbar => {
                self.controls.scroll = ((at.y - rect.top) / rect.height()).clamp(0.0, 1.0) * layout.most_scroll
            }
            _ => {}
        }
    }

    pub(super) fn wheel(&mut self, notches: f64) {
        let layout = self.layout();
        let at = self.pointer.hover.at.unwrap_or(layout.space.centre());
        match (self.control_at(at), &mut self.viewport) {
            (Some((_, Control::Problems)), _) => {
                self.controls.problems.scroll(-3.0 * notches, self.ui.hidden_problem_lines)
            }
            _ if layout.panel.contains(at) => {
                self.controls.scroll =
                    (self.controls.scroll.min(layout.most_scroll) - 2.0 * notches).clamp(0.0, layout.most_scroll)
            }
            (_, Some(viewport)) => {
                let (anchor, size) = (viewport.anchor(at), viewport.envelope.stage.bounds.size());
                viewport.camera.steer().zoom(ZOOM_PER_NOTCH.powf(notches), anchor, size);
            }
            _ => {}
        }
    }
}

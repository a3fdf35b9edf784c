//! The viewer's logic. It takes events and a clock, and gives pictures and requests.

mod actions;
mod keyboard;
mod pointer;
mod stand;
#[cfg(test)]
mod tests;

pub use stand::Stand;

use super::Settings;
use super::event::{Event, Request};
use super::ui::{Controls, Layout, Ui};
use crate::diagnostic::Report;
use crate::model::Param;
use crate::render::Image;
use crate::scene::{PictureOptions, Scene};
use std::sync::Arc;

/// For how many seconds a notice shows.
const NOTICE_SECONDS: f64 = 4.0;

pub struct Workbench {
    settings: Settings,
    /// There is none until a load has succeeded.
    pub(super) stand: Option<Stand>,
    /// The size, the marks, and whatever of the view the user has changed.
    pub(super) options: PictureOptions,
    pub(super) controls: Controls,
    /// Params at the values that the user is trying.
    pub(super) trials: Vec<Param>,
    pub(super) pointer: pointer::Pointer,
    keyboard: keyboard::Keyboard,
    ui: Ui,
    /// In seconds.
    now: f64,
    notice_ends: Option<f64>,
    /// Whether anything has happened since the last picture.
    pub is_stale: bool,
    pub requests: Vec<Request>,
}

impl Workbench {
    pub fn new(settings: Settings) -> Self {
        Self {
            options: settings.picture,
            controls: Controls::new(&settings),
            settings,
            stand: None,
            trials: Vec::new(),
            pointer: Default::default(),
            keyboard: Default::default(),
            ui: Ui::default(),
            now: 0.0,
            notice_ends: None,
            is_stale: false,
            requests: Vec::new(),
        }
    }

    /// Takes an event that happened at `time`, however long ago that was.
    pub fn handle(&mut self, time: f64, event: Event) {
        self.tick(time);
        self.is_stale |= !matches!(event, Event::Pointer(_));
        match event {
            Event::KeyDown(key) => self.key_down(key),
            Event::KeyUp(key) => self.key_up(key),
            Event::FocusLost => self.keyboard = Default::default(),
            Event::Pointer(at) => self.pointer_moved(at),
            Event::ButtonDown(button) => self.button_down(button),
            Event::ButtonUp(button) => self.button_up(button),
            Event::Wheel(notches) => self.wheel(notches),
            Event::Resized(size) => self.options.size = size,
            Event::Closed => self.requests.push(Request::Quit(Ok(()))),
            Event::Loaded(scene, report) => self.loaded(scene, report),
            Event::Notice(text) => self.tell(text),
        }
        let layout = self.layout();
        self.stand.iter_mut().for_each(|stand| stand.lay_out(layout.size, layout.space));
        self.tell_of_stop();
    }

    /// Lets time pass.
    pub fn tick(&mut self, time: f64) {
        let before = self.now;
        self.now = time.max(before);
        self.is_stale |= self.is_moving();
        self.move_held_joint(before);
        if let Some(stand) = self.stand.as_mut().filter(|stand| stand.rig.is_playing()) {
            // After the machine has slept, go on from where it was.
            stand.rig.advance((self.now - before).min(1.0));
        }
        self.tell_of_stop();
        if self.notice_ends.take_if(|ends| *ends <= self.now).is_some() {
            (self.controls.notice, self.is_stale) = (None, true);
        }
    }

    /// Whether the picture changes with time alone.
    pub fn is_moving(&self) -> bool {
        self.keyboard.is_moving_joint() || self.stand.as_ref().is_some_and(|stand| stand.rig.is_playing())
    }

    /// When it next needs a tick, if it is not moving.
    pub fn wakes_at(&self) -> Option<f64> {
        self.notice_ends
    }

    pub fn title(&self) -> String {
        let fault = if self.controls.problems.has_errors { " (error)" } else { "" };
        format!("{}{fault} - armini", self.controls.file_name)
    }

    pub fn draw(&mut self, image: &mut Image) {
        self.hover();
        let layout = self.layout();
        if let Some(stand) = &mut self.stand {
            stand.draw(&self.options, self.pointer.hovered, image);
        }
        let mut ui = std::mem::take(&mut self.ui);
        ui.paint(self, &layout, image);
        (self.ui, self.is_stale) = (ui, false);
    }

    fn layout(&self) -> Layout {
        Layout::new(self.options.size, &self.controls, self.stand.as_ref())
    }

    fn loaded(&mut self, scene: Option<Arc<Scene>>, report: Report) {
        self.controls.problems.show(&report);
        let Some(scene) = scene else { return };
        let params = &scene.mechanism.model.params;
        self.trials.retain(|trial| params.iter().any(|param| param.is_same(trial)));
        self.forget_objects();
        match &mut self.stand {
            Some(stand) => stand.reload(scene, &mut self.options.view),
            None => match Stand::new(scene, &self.settings.posing, &self.options) {
                Ok(stand) => self.stand = Some(stand),
                Err(fault) => self.requests.push(Request::Quit(Err(fault))),
            },
        }
    }

    fn tell(&mut self, text: impl Into<String>) {
        (self.controls.notice, self.notice_ends) = (Some(text.into()), Some(self.now + NOTICE_SECONDS));
    }

    fn tell_of_stop(&mut self) {
        if let Some(stop) = self.stand.as_mut().and_then(|stand| stand.rig.stopped.take()) {
            self.tell(stop.message().replace('`', ""));
        }
    }
}

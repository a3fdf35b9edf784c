//! The viewer's logic. It takes events and a clock, and gives pictures and requests.

mod actions;
mod drag;
mod keyboard;
mod pointer;
#[cfg(test)]
mod tests;
mod typing;

use super::Settings;
use super::event::{Event, Request};
use super::inspection::Verdict;
use super::ui::{Controls, Layout, Status, Ui};
use super::viewport::Viewport;
use crate::diagnostic::Report;
use crate::kinematics::Recording;
use crate::render::Image;
use crate::scene::{Marks, PictureOptions, Scene};
use std::sync::Arc;

/// For how many seconds a notice shows.
const NOTICE_SECONDS: f64 = 4.0;

pub struct Workbench {
    settings: Settings,
    /// There is none until a load has succeeded.
    viewport: Option<Viewport>,
    /// The last good one, if any, while a model whose loops do not close is on show in its place.
    parked: Option<Option<Viewport>>,
    /// The size, the overlays, and any view settings that the user has changed.
    options: PictureOptions,
    controls: Controls,
    /// What is wrong with the last load, and with a stream.
    reports: [Report; 2],
    pointer: pointer::Pointer,
    keyboard: keyboard::Keyboard,
    ui: Ui,
    /// In seconds.
    now: f64,
    notice_ends: Option<f64>,
    poses_printed: usize,
    /// Whether anything has happened since the last picture.
    pub is_stale: bool,
    /// Whether a full picture takes too long for smooth movement.
    pub is_slow: bool,
    pub requests: Vec<Request>,
}

impl Workbench {
    pub fn new(settings: Settings) -> Self {
        let Marks { frames, axes, names, .. } = settings.picture.marks;
        let marks = Marks { frames: false, axes: axes || frames, names: names || frames, ..settings.picture.marks };
        Self {
            options: PictureOptions { marks, ..settings.picture },
            controls: Controls::new(&settings),
            settings,
            viewport: None,
            parked: None,
            reports: Default::default(),
            pointer: Default::default(),
            keyboard: Default::default(),
            ui: Ui::default(),
            now: 0.0,
            notice_ends: None,
            poses_printed: 0,
            is_stale: false,
            is_slow: false,
            requests: Vec::new(),
        }
    }

    /// Takes an event that happened at `time`, however long ago that was.
    pub fn handle(&mut self, time: f64, event: Event) {
        self.tick(time);
        self.is_stale |= !matches!(event, Event::Pointer(_));
        let typed_for = self.typed_for();
        let is_reload = matches!(event, Event::Loaded(..) | Event::Tried(..));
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
            Event::Unassembled(scene) => self.unassembled(scene),
            Event::Recorded(recording) => self.recorded(recording),
            Event::Streamed(report) => self.show_problems(1, report),
            Event::Tried(scene, report) => self.tried(scene, &report),
            Event::Inspected(verdict) => self.inspected(verdict),
            Event::Notice(text) => self.tell(text),
        }
        if is_reload && typed_for != self.typed_for() {
            self.close_field();
        }
        let layout = self.layout();
        if let Some(viewport) = &mut self.viewport {
            viewport.lay_out(layout.size, layout.space);
            self.requests.extend(viewport.editor.next_trial().map(Request::Try));
        }
        self.follow_pose(false);
        self.tell_of_stop();
    }

    /// Lets time pass.
    pub fn tick(&mut self, time: f64) {
        let before = self.now;
        self.now = time.max(before);
        self.is_stale |= self.is_moving() || self.sharpens_at().is_some_and(|time| time <= self.now);
        self.viewport.iter_mut().for_each(|viewport| viewport.camera.tick(self.now));
        self.move_held_joint(before);
        if let Some(viewport) = self.viewport.as_mut().filter(|viewport| viewport.editor.is_playing()) {
            // After the machine has slept, go on from where it was.
            viewport.editor.advance((self.now - before).min(1.0));
        }
        self.follow_pose(self.keyboard.is_moving_joint());
        self.tell_of_stop();
        if self.notice_ends.take_if(|ends| *ends <= self.now).is_some() {
            (self.controls.notice, self.is_stale) = (None, true);
        }
    }

    /// Asks for what is about to be drawn to be checked for clashes, if that is on.
    pub fn request_inspections(&mut self) {
        let Some(Viewport { clashes, editor, .. }) = &mut self.viewport else { return };
        if self.options.marks.clashes {
            self.requests.extend(clashes.due(editor).into_iter().map(|due| Request::Inspect(Box::new(due))));
        } else {
            clashes.forget();
        }
    }

    fn inspected(&mut self, verdict: Verdict) {
        if let Some(Err(fault)) = self.viewport.as_mut().map(|viewport| viewport.clashes.take(verdict)) {
            self.tell(format!("the cycle is not checked: {}", fault.message().replace('`', "")));
        }
    }

    /// Whether the picture changes with time alone.
    pub fn is_moving(&self) -> bool {
        self.keyboard.is_moving_joint()
            || self
                .viewport
                .as_ref()
                .is_some_and(|viewport| viewport.editor.is_playing() || viewport.camera.is_easing())
    }

    /// The time of the next tick that is needed while nothing moves.
    pub fn wakes_at(&self) -> Option<f64> {
        self.notice_ends.into_iter().chain(self.sharpens_at()).reduce(f64::min)
    }

    fn sharpens_at(&self) -> Option<f64> {
        self.viewport.as_ref()?.picture.sharpens_at()
    }

    pub fn title(&self) -> String {
        let fault = if self.controls.problems.has_errors { " (error)" } else { "" };
        format!("{}{fault} - armini", self.controls.file_name)
    }

    /// Returns whether the model was drawn afresh, and in full.
    pub fn draw(&mut self, image: &mut Image) -> bool {
        self.hover();
        let mut in_full = false;
        if let Some(viewport) = &mut self.viewport {
            if self.controls.shows_panel {
                viewport.gauges.update(&viewport.editor);
            }
            in_full = viewport.draw(&self.options, (self.now, self.is_slow), image);
        }
        let mut ui = std::mem::take(&mut self.ui);
        ui.paint(&self.status(), self.pointer.hover, image);
        (self.ui, self.is_stale) = (ui, false);
        in_full
    }

    fn status(&self) -> Status<'_> {
        Status {
            viewport: self.viewport.as_ref(),
            options: &self.options,
            controls: &self.controls,
            layout: self.layout(),
        }
    }

    fn layout(&self) -> Layout {
        Layout::new(self.options.size, &self.controls, self.viewport.as_ref())
    }

    fn follow_pose(&mut self, is_gliding: bool) {
        // A camera that moved under a dragged part would drag it farther, and so move again.
        if let Some(viewport) = self.viewport.as_mut().filter(|_| !self.pointer.is_dragging_part()) {
            viewport.follow_pose(is_gliding);
        }
    }

    fn loaded(&mut self, scene: Option<Arc<Scene>>, report: Report) {
        self.show_problems(0, report);
        if let Some(parked) = self.parked.take() {
            self.close_field();
            self.forget_objects();
            self.viewport = parked;
        }
        let Some(scene) = scene else { return self.controls.problems.open() };
        self.forget_objects();
        self.forget_params();
        match &mut self.viewport {
            Some(viewport) => {
                viewport.show_save(scene, &mut self.options.view);
                // The save may have widened the panel or brought the timeline, which is no reason to frame again.
                let space = Layout::new(self.options.size, &self.controls, Some(viewport)).space;
                viewport.camera.centre_in(space);
            }
            None => match Viewport::new(scene, &self.settings, &self.options, self.now) {
                Ok(viewport) => self.viewport = Some(viewport),
                Err(fault) => self.requests.push(Request::Quit(Err(fault))),
            },
        }
    }

    /// It is seen from where the last good model was.
    fn unassembled(&mut self, scene: Arc<Scene>) {
        let mut options = self.viewport.as_ref().map_or(self.options, |last| last.shot(&self.options));
        options.size = self.options.size;
        if let Ok(viewport) = Viewport::new(scene, &Settings::default(), &options, self.now) {
            self.close_field();
            self.forget_objects();
            self.parked = Some(self.viewport.replace(viewport));
        }
    }

    fn recorded(&mut self, recording: Recording) {
        match self.parked.as_mut().unwrap_or(&mut self.viewport) {
            Some(viewport) => viewport.take_recording(recording),
            None => self.settings.posing.recording = Some(recording),
        }
    }

    /// Replaces one of the reports.
    fn show_problems(&mut self, nth: usize, report: Report) {
        self.reports[nth] = report;
        let [mut all, more] = self.reports.clone();
        all.absorb(more);
        self.controls.problems.show(&all);
    }

    fn tried(&mut self, scene: Option<Arc<Scene>>, report: &Report) {
        let Some(viewport) = self.parked.as_mut().unwrap_or(&mut self.viewport) else { return };
        let Some(scene) = scene else {
            let reason = report.diagnostics().first().map(|fault| fault.message().to_owned());
            return viewport.editor.trials.refuse(reason.unwrap_or_default());
        };
        viewport.show_trial(scene);
        self.show_problems(0, report.clone());
        self.forget_objects();
    }

    fn tell(&mut self, text: impl Into<String>) {
        (self.controls.notice, self.notice_ends) = (Some(text.into()), Some(self.now + NOTICE_SECONDS));
    }

    fn tell_of_stop(&mut self) {
        let Some(editor) = self.viewport.as_mut().map(|viewport| &mut viewport.editor) else { return };
        let jam = editor.stopped.take().map(|stop| stop.message().to_owned());
        if let Some(text) = editor.trials.notice.take().or(jam) {
            self.tell(text.replace('`', ""));
        }
    }
}

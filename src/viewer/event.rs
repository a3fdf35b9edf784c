//! The events that the workbench receives, and the requests that it makes.

use super::capture::Capture;
use super::inspection::{Inspection, Verdict};
use crate::canvas::Pixel;
use crate::diagnostic::{Diagnostic, Report};
use crate::kinematics::Recording;
use crate::model::Param;
use crate::scene::Scene;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Tab,
    Enter,
    Backspace,
    Escape,
    F1,
    Shift,
    Control,
    /// A Mac's. No release comes for it after a switch to another program.
    Command,
    /// A character as the keyboard's layout makes it, so that shortcuts go by their labels. It has no release.
    Typed(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

impl Button {
    pub const ALL: [Self; 3] = [Self::Left, Self::Middle, Self::Right];
}

pub enum Event {
    KeyDown(Key),
    KeyUp(Key),
    /// No release will come for the keys that are down.
    FocusLost,
    /// Where the pointer is, which may be outside the window.
    Pointer(Pixel),
    ButtonDown(Button),
    ButtonUp(Button),
    /// Notches away from the user.
    Wheel(f64),
    Resized([usize; 2]),
    Closed,
    /// The file has been loaded, at the start or after a save. With no scene, the last one stays.
    Loaded(Option<Arc<Scene>>, Report),
    /// It follows an [`Event::Loaded`] with no scene, if the only fault is that loops do not close.
    Unassembled(Arc<Scene>),
    /// The newest rows of a stream, or the recording that goes with the next [`Event::Loaded`].
    Recorded(Recording),
    /// All that is wrong with a stream so far.
    Streamed(Report),
    /// The answer to a [`Request::Try`]. With no scene, the report says why those values do not work.
    Tried(Option<Arc<Scene>>, Report),
    /// The answer to a [`Request::Inspect`].
    Inspected(Verdict),
    /// Something to tell the user.
    Notice(String),
}

impl Event {
    pub fn button(button: Button, is_down: bool) -> Self {
        if is_down { Self::ButtonDown(button) } else { Self::ButtonUp(button) }
    }
}

pub enum Request {
    /// Load the model again with these params at other values.
    Try(Vec<Param>),
    Inspect(Box<Inspection>),
    Capture(Capture),
    /// In the terminal, and on the clipboard.
    Print(String),
    Quit(Result<(), Diagnostic>),
}

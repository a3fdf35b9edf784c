//! The one file that knows minifb. It polls often and does nothing slow, since input between two polls is lost.

use super::{EventSender, Presentation};
use crate::canvas::Pixel;
use crate::diagnostic::Diagnostic;
use crate::render::Image;
use crate::viewer::event::{Button, Event, Key};
use anyhow::Result;
use minifb::{InputCallback, MouseButton, MouseMode, ScaleMode, Window, WindowOptions};
use std::{
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

/// How often it polls while the mouse is in use, and otherwise. Even a quick click lasts longer than either.
const BUSY_POLL: Duration = Duration::from_millis(3);
const IDLE_POLL: Duration = Duration::from_millis(12);
/// X11 does not repaint what another window has covered.
const REPAINT: Duration = Duration::from_secs(1);
/// What minifb reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

/// Sets up the process's environment for minifb.
///
/// # Safety
///
/// No other thread may be running. Loading a model starts some.
#[allow(unsafe_code)]
pub unsafe fn prepare() {
    // SAFETY: the caller has no other thread that could read the environment.
    unsafe {
        // minifb crashes if this names an input method that is not running.
        std::env::set_var("XMODIFIERS", "@im=none");
        // On Wayland, GNOME gives it no title bar.
        if std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
            std::env::set_var("WAYLAND_DISPLAY", "/dev/null");
        }
    }
}

/// Shows frames and sends input on, until the window is closed or the frames end.
pub fn show(
    title: &str,
    [width, height]: [usize; 2],
    events: &EventSender,
    frames: Receiver<Presentation>,
    spares: &Sender<Image>,
) -> Result<()> {
    let options = WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
    let mut window = Window::new(&title.replace('\0', ""), width, height, options).map_err(|error| {
        let fault = Diagnostic::error(format!("cannot open a window, as there seems to be no display ({error:?})"));
        fault.hint("`armini render MODEL -o picture.png` needs no display")
    })?;
    window.set_target_fps(0);
    window.set_input_callback(Box::new(events.clone()));
    let mut input = Input { size: [width, height], pointer: None, buttons: [false; 3], is_active: false };
    let (mut shown, mut title) = (Image::default(), title.to_owned());
    let (mut painted, mut used) = (Instant::now(), Instant::now());
    while window.is_open() {
        let is_busy = used.elapsed() < Duration::from_secs(1);
        let earlier = match frames.recv_timeout(if is_busy { BUSY_POLL } else { IDLE_POLL }) {
            Ok((image, new_title)) => {
                if new_title != title {
                    title = new_title;
                    window.set_title(&title.replace('\0', ""));
                }
                Some(std::mem::replace(&mut shown, image))
            }
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        // A larger window is repainted less often, so that the cost of idling stays the same.
        let repaint = REPAINT.mul_f64((shown.pixels().len() as f64 / 2e6).max(1.0));
        if earlier.is_some() || (painted.elapsed() > repaint && shown.width > 0) {
            window.update_with_buffer(shown.pixels(), shown.width, shown.height)?;
            painted = Instant::now();
        } else {
            window.update();
        }
        // The old image is recycled only after the update, since Windows points to it until it is given another.
        earlier.into_iter().for_each(|image| _ = spares.send(image));
        if input.poll(&mut window, events) {
            used = Instant::now();
        }
    }
    Ok(())
}

/// The input at the last poll. minifb reports these as states, so events are made from the changes.
struct Input {
    size: [usize; 2],
    pointer: Option<(f32, f32)>,
    buttons: [bool; 3],
    is_active: bool,
}

impl Input {
    /// Sends each change. Returns whether the mouse is in use over the window.
    fn poll(&mut self, window: &mut Window, events: &EventSender) -> bool {
        let size = <[usize; 2]>::from(window.get_size()).map(|side| side.clamp(1, 16_384));
        if std::mem::replace(&mut self.size, size) != size {
            events.send(Event::Resized(size));
        }
        if std::mem::replace(&mut self.is_active, window.is_active()) && !self.is_active {
            events.send(Event::FocusLost);
        }
        let pointer = window.get_mouse_pos(MouseMode::Pass);
        // A pointer that only happens to be where the window opens is not pointing at anything.
        let has_moved = std::mem::replace(&mut self.pointer, pointer).is_some_and(|before| Some(before) != pointer);
        let wheel = window.get_scroll_wheel().map(|(_, wheel)| wheel / NOTCH).filter(|&wheel| wheel != 0.0);
        let buttons =
            [MouseButton::Left, MouseButton::Middle, MouseButton::Right].map(|button| window.get_mouse_down(button));
        let is_used = has_moved || wheel.is_some() || buttons != self.buttons;
        if let Some((x, y)) = pointer.filter(|_| is_used) {
            events.send(Event::Pointer(Pixel::new(f64::from(x) + 0.5, f64::from(y) + 0.5)));
        }
        for ((was_down, is_down), button) in
            self.buttons.into_iter().zip(buttons).zip([Button::Left, Button::Middle, Button::Right])
        {
            if was_down != is_down {
                events.send(if is_down { Event::ButtonDown(button) } else { Event::ButtonUp(button) });
            }
        }
        self.buttons = buttons;
        wheel.inspect(|&wheel| events.send(Event::Wheel(wheel.into())));
        is_used && (buttons.contains(&true) || window.get_mouse_pos(MouseMode::Discard).is_some())
    }
}

/// Keys come through the callback, which misses none, however short the tap.
impl InputCallback for EventSender {
    fn add_char(&mut self, code: u32) {
        char::from_u32(code).inspect(|&character| self.send(Event::KeyDown(Key::Typed(character))));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        use minifb::Key as Pressed;
        let key = match key {
            Pressed::Up => Key::Up,
            Pressed::Down => Key::Down,
            Pressed::Left => Key::Left,
            Pressed::Right => Key::Right,
            Pressed::Tab => Key::Tab,
            Pressed::Escape => Key::Escape,
            Pressed::F1 => Key::F1,
            Pressed::LeftShift | Pressed::RightShift => Key::Shift,
            Pressed::LeftCtrl | Pressed::RightCtrl => Key::Control,
            _ => return,
        };
        self.send(if is_down { Event::KeyDown(key) } else { Event::KeyUp(key) });
    }
}

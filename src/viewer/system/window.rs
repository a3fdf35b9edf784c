//! The window itself. It polls often and does nothing slow, since input between two polls is lost.

use super::key_input::KeyInput;
use super::platform::Platform;
#[cfg(target_os = "linux")]
use super::x11_buttons::X11Buttons;
use super::{EventSender, Presentation};
use crate::canvas::Pixel;
use crate::diagnostic::Diagnostic;
use crate::render::Image;
use crate::viewer::event::{Button, Event};
use anyhow::Result;
use minifb::{MouseButton, MouseMode, ScaleMode, UseGPU, Window, WindowOptions};
use std::{
    sync::mpsc::{Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

/// How often it polls while the mouse is in use, and otherwise. Even a quick click lasts longer than either.
const BUSY_POLL: Duration = Duration::from_millis(3);
const IDLE_POLL: Duration = Duration::from_millis(12);
/// X11 does not repaint what another window has covered.
const REPAINT: Duration = Duration::from_secs(1);
/// Shows frames and sends input on, until the window is closed or the frames end. See [`Platform::density`].
pub fn show(
    title: &str,
    size: [usize; 2],
    density: usize,
    events: &EventSender,
    frames: Receiver<Presentation>,
    spares: &Sender<Image>,
) -> Result<()> {
    let (platform, [width, height]) = (Platform::current(), size.map(|side| side.div_ceil(density)));
    let scale_mode = if density == 1 { ScaleMode::UpperLeft } else { ScaleMode::Stretch };
    // On Wayland it would load OpenGL, only to copy the picture.
    let options = WindowOptions { resize: true, scale_mode, use_gpu: UseGPU::Disabled, ..WindowOptions::default() };
    let mut window = Window::new(&title.replace('\0', ""), width, height, options).map_err(|error| {
        let fault = Diagnostic::error(format!("cannot open a window, as there seems to be no display ({error:?})"));
        fault.hint("`armini render MODEL -o picture.png` needs no display")
    })?;
    window.set_target_fps(0);
    window.set_input_callback(Box::new(KeyInput::new(events.clone(), platform)));
    // The first update makes sure that the server has the window.
    window.update();
    #[cfg(target_os = "linux")]
    let queue = (platform == Platform::X11).then(|| X11Buttons::over(window.get_window_handle() as u32).ok()).flatten();
    let mut input = Input { platform, density, size, pointer: None, buttons: [false; 3], is_active: false };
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
        #[cfg(target_os = "linux")]
        for (at, event) in queue.iter().flat_map(X11Buttons::events) {
            (input.pointer, used) = (Some(at), Instant::now());
            events.send(input.pointer_event(at));
            events.send(event);
        }
    }
    Ok(())
}

/// The input at the last poll. minifb reports these as states, so events are made from the changes.
struct Input {
    platform: Platform,
    density: usize,
    size: [usize; 2],
    pointer: Option<(f32, f32)>,
    buttons: [bool; 3],
    is_active: bool,
}

impl Input {
    /// Sends each change. Returns whether the mouse is in use over the window.
    fn poll(&mut self, window: &mut Window, events: &EventSender) -> bool {
        let size = <[usize; 2]>::from(window.get_size()).map(|side| (side * self.density).min(16_384));
        // Windows gives no size to a window that is minimised.
        if !size.contains(&0) && std::mem::replace(&mut self.size, size) != size {
            events.send(Event::Resized(size));
        }
        if std::mem::replace(&mut self.is_active, window.is_active()) && !self.is_active {
            events.send(Event::FocusLost);
        }
        let pointer = window.get_mouse_pos(MouseMode::Pass);
        // A pointer that only happens to be where the window opens is not pointing at anything.
        let has_moved = std::mem::replace(&mut self.pointer, pointer).is_some_and(|before| Some(before) != pointer);
        let wheel =
            window.get_scroll_wheel().map(|(_, wheel)| wheel / self.platform.notch()).filter(|&wheel| wheel != 0.0);
        let buttons =
            [MouseButton::Left, MouseButton::Middle, MouseButton::Right].map(|button| window.get_mouse_down(button));
        let is_used = has_moved || wheel.is_some() || buttons != self.buttons;
        pointer.filter(|_| is_used).inspect(|&at| events.send(self.pointer_event(at)));
        for nth in (0..buttons.len()).filter(|&nth| buttons[nth] != self.buttons[nth]) {
            events.send(Event::button(Button::ALL[nth], buttons[nth]));
        }
        self.buttons = buttons;
        wheel.inspect(|&wheel| events.send(Event::Wheel(wheel.into())));
        is_used && (buttons.contains(&true) || window.get_mouse_pos(MouseMode::Discard).is_some())
    }

    fn pointer_event(&self, (x, y): (f32, f32)) -> Event {
        Event::Pointer(Pixel::new(f64::from(x) + 0.5, f64::from(y) + 0.5) * self.density as f64)
    }
}

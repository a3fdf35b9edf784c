//! The mouse's buttons on X11, as a queue. minifb gives only their state at each poll, and so loses a touchpad's tap.
//!
//! An unseen window covers minifb's and takes the buttons, on a connection of its own. Keys pass through it.

use crate::viewer::event::{Button, Event};
use x11rb::connection::Connection;
use x11rb::protocol::Event as X11Event;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, EventMask, WindowClass};
use x11rb::rust_connection::RustConnection;

/// Its parent clips it, so it need never be resized.
const SIDE: u16 = i16::MAX as u16;

pub struct X11Buttons(RustConnection);

impl X11Buttons {
    pub fn over(window: u32) -> anyhow::Result<Self> {
        let (connection, _) = x11rb::connect(None)?;
        let (cover, wanted) = (connection.generate_id()?, EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        let values = CreateWindowAux::new().event_mask(wanted);
        connection
            .create_window(0, cover, window, 0, 0, SIDE, SIDE, 0, WindowClass::INPUT_ONLY, 0, &values)?
            .check()?;
        connection.map_window(cover)?.check()?;
        Ok(Self(connection))
    }

    /// What has happened since the last call, each with where the pointer was.
    pub fn events(&self) -> impl Iterator<Item = ((f32, f32), Event)> {
        std::iter::from_fn(|| self.0.poll_for_event().ok()?).filter_map(|event| {
            let (change, is_down) = match event {
                X11Event::ButtonPress(change) => (change, true),
                X11Event::ButtonRelease(change) => (change, false),
                _ => return None,
            };
            let event = match change.detail {
                number @ 1..=3 => Event::button(Button::ALL[usize::from(number) - 1], is_down),
                4 if is_down => Event::Wheel(1.0),
                5 if is_down => Event::Wheel(-1.0),
                _ => return None,
            };
            Some(((change.event_x.into(), change.event_y.into()), event))
        })
    }
}

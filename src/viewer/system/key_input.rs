//! minifb's keys as ours. They come through its callback, which misses none, however short the tap.

use super::EventSender;
use super::platform::Platform;
use crate::viewer::event::{Event, Key};
use minifb::{InputCallback, Key as Pressed};

pub struct KeyInput {
    events: EventSender,
    platform: Platform,
    /// The modifiers that are down. When one changes, macOS reports them all, left and right.
    modifiers: Vec<Pressed>,
}

impl KeyInput {
    pub fn new(events: EventSender, platform: Platform) -> Self {
        Self { events, platform, modifiers: Vec::new() }
    }

    fn key(&self, key: Pressed) -> Option<Key> {
        Some(match key {
            Pressed::Up => Key::Up,
            Pressed::Down => Key::Down,
            Pressed::Left => Key::Left,
            Pressed::Right => Key::Right,
            Pressed::PageUp => Key::PageUp,
            Pressed::PageDown => Key::PageDown,
            Pressed::Tab => Key::Tab,
            Pressed::Enter | Pressed::NumPadEnter => Key::Enter,
            Pressed::Backspace => Key::Backspace,
            Pressed::Escape => Key::Escape,
            Pressed::F1 => Key::F1,
            Pressed::LeftShift | Pressed::RightShift => Key::Shift,
            Pressed::LeftCtrl | Pressed::RightCtrl => Key::Control,
            Pressed::LeftSuper | Pressed::RightSuper if self.platform == Platform::MacOs => Key::Command,
            _ => return None,
        })
    }
}

impl InputCallback for KeyInput {
    fn add_char(&mut self, code: u32) {
        // macOS also types the arrow and function keys, as characters of private use.
        let typed = char::from_u32(code).filter(|typed| !('\u{f700}'..='\u{f8ff}').contains(typed));
        typed.inspect(|&typed| self.events.send(Event::KeyDown(Key::Typed(typed))));
    }

    fn set_key_state(&mut self, pressed: Pressed, mut is_down: bool) {
        let key = self.key(pressed);
        if matches!(key, Some(Key::Shift | Key::Control | Key::Command)) || pressed == Pressed::LeftAlt {
            self.modifiers.retain(|&other| other != pressed);
            self.modifiers.extend(is_down.then_some(pressed));
            // Only macOS reports a release for a key that was not down. Elsewhere, one may have been missed.
            is_down |= self.platform == Platform::MacOs && self.modifiers.iter().any(|&other| self.key(other) == key);
        }
        // minifb keeps Alt+F4 from Windows.
        if pressed == Pressed::F4 && self.platform == Platform::Windows && self.modifiers.contains(&Pressed::LeftAlt) {
            self.events.send(Event::Closed);
        }
        key.inspect(|&key| self.events.send(if is_down { Event::KeyDown(key) } else { Event::KeyUp(key) }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last event that some changes give: the key and whether it is down, or nothing for a close.
    fn last(platform: Platform, changes: &[(Pressed, bool)]) -> Option<Option<(Key, bool)>> {
        let (sender, events) = std::sync::mpsc::channel();
        let mut input = KeyInput::new(EventSender(sender), platform);
        changes.iter().for_each(|&(key, is_down)| input.set_key_state(key, is_down));
        input.add_char(0xf702);
        events.try_iter().last().map(|(_, event)| match event {
            Event::KeyDown(key) => Some((key, true)),
            Event::KeyUp(key) => Some((key, false)),
            _ => None,
        })
    }

    #[test]
    fn each_system_gives_the_same_keys() {
        let left_alone = [(Pressed::LeftShift, true), (Pressed::RightShift, false)];
        assert_eq!(last(Platform::MacOs, &left_alone), Some(Some((Key::Shift, true))));
        let released = [&left_alone[..], &[(Pressed::LeftShift, false), (Pressed::RightShift, false)]].concat();
        assert_eq!(last(Platform::MacOs, &released), Some(Some((Key::Shift, false))));
        assert_eq!(last(Platform::MacOs, &[(Pressed::LeftSuper, true)]), Some(Some((Key::Command, true))));
        assert_eq!(last(Platform::X11, &[(Pressed::LeftSuper, true)]), None);
        assert_eq!(last(Platform::Windows, &[(Pressed::LeftAlt, true), (Pressed::F4, true)]), Some(None));
        assert_eq!(last(Platform::Windows, &[(Pressed::F4, true)]), None);
    }
}

//! Runs of random events.

use super::*;
use proptest::prelude::*;

fn any_event() -> impl Strategy<Value = (u8, usize, [f64; 2])> {
    (0..9_u8, 0..1000_usize, prop::array::uniform2(-20.0..420.0))
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn no_run_of_events_breaks_it(events in prop::collection::vec(any_event(), 120)) {
        let models = [&format!("{ARM}{WAVE}"), FOUR_BAR, LINKAGE, "[OBJECT a]", "broken", "[OBJECT tip]\nAxis=Z\nLimits=3,3\nSpeed=1\nSphere=1e-4"];
        let keys = [Key::Up, Key::Down, Key::Left, Key::Right, Key::Tab, Key::Escape, Key::Shift, Key::Control];
        let buttons = [Button::Left, Button::Left, Button::Middle, Button::Right];
        let mut session = Session::open(models[0]);
        session.send(Event::Resized([400, 400]));
        for (kind, pick, [x, y]) in events {
            session.wait(0.05);
            match kind {
                0 => session.save(models[pick % models.len()]),
                1 => session.send(if pick % 3 == 0 { Event::KeyUp(keys[pick % 8]) } else { Event::KeyDown(keys[pick % 8]) }),
                2 => session.type_in(&" pmrzyf0123osbinawdcv+-hu"[pick % 25..][..1]),
                3 => session.send(Event::ButtonDown(buttons[pick % 4])),
                4 => session.send(Event::ButtonUp(buttons[pick % 4])),
                5 => session.send(Event::Wheel(x / 20.0 - 10.0)),
                6 if pick % 4 == 0 => session.send(Event::Resized([x, y].map(|side| side.max(1.0) as usize))),
                _ => session.send(Event::Pointer(Pixel::new(x, y))),
            }
            let viewport = session.viewport();
            prop_assert!(viewport.editor.model().dofs_in_order().all(|id| viewport.editor.model().dofs[id].limits.holds(viewport.editor.state.value(id))));
            prop_assert!(session.camera().distance().is_normal() && session.image.size() == session.bench.options.size);
        }
    }
}

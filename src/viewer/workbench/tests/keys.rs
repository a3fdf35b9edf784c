//! Keys, undo, and when a picture is drawn.

use super::*;

#[test]
fn on_a_slow_machine_a_large_picture_is_coarse_while_it_moves_and_sharp_soon_after() {
    for (size, is_slow, is_coarse) in
        [([1400, 1200], true, true), ([1400, 1200], false, false), ([1400, 1080], true, false)]
    {
        let mut session = Session::open(ROBOT_ARM);
        session.bench.is_slow = is_slow;
        session.send(Event::Resized(size));
        session.send(Event::Pointer(Pixel::new(900.0, 100.0)));
        session.wait(1.0);
        for _ in 0..2 {
            session.wait(1.0 / 60.0);
            session.send(Event::Wheel(0.1));
        }
        let is_doubled =
            |image: &Image| image.pixels()[600 * 1400..][600..1200].chunks(2).all(|pair| pair[0] == pair[1]);
        assert_eq!(is_doubled(&session.image), is_coarse);
        assert_eq!(session.bench.wakes_at().is_some_and(|time| time < session.bench.now + 0.05), is_coarse);
        session.wait(0.05);
        assert_eq!(session.bench.is_stale, is_coarse);
        session.bench.draw(&mut session.image);
        assert!(!is_doubled(&session.image) && session.bench.wakes_at().is_none());
    }
}

#[test]
fn a_tap_is_one_step_that_suits_the_range() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Right, Key::Down, Key::Left, Key::Right]);
    session.send(Event::KeyDown(Key::Shift));
    session.tap(&[Key::Right]);
    session.assert_joint("base", 10.0, 0.0);
    session.assert_joint("tip", 0.55, 1e-12);
}

#[test]
fn a_held_key_moves_by_the_clock_however_late_its_events_are_read() {
    let mut session = Session::open(ARM);
    for (time, event) in
        [(1.0, Event::KeyDown(Key::Right)), (1.5, Event::KeyDown(Key::Right)), (1.92, Event::FocusLost)]
    {
        session.bench.handle(time, event);
    }
    session.wait(9.0);
    // One step, and then 0.7 s past the delay at 360° in 3.5 s.
    session.assert_joint("base", 5.0 + 72.0, 1e-9);
}

#[test]
fn nothing_is_drawn_while_nothing_happens() {
    let mut session = Session::open(ARM);
    session.wait(5.0);
    session.bench.handle(5.0, Event::Pointer(Pixel::new(790.0, 5.0)));
    assert!(!session.bench.is_stale && !session.bench.is_moving() && session.bench.wakes_at().is_none());
}

#[test]
fn undo_goes_back_a_gesture_at_a_time_even_over_a_reload() {
    let mut session = Session::open(ARM);
    session.slide(Control::Slider(0.into()), 0.25);
    session.slide(Control::Slider(1.into()), 0.4);
    session.type_in("r");
    session.save(&format!("[OBJECT first]\n{ARM}"));
    for (keys, base, tip) in [("z", 90.0, 18.0), ("z", 90.0, 0.0), ("zz", 0.0, 0.0), ("y", 90.0, 0.0)] {
        session.type_in(keys);
        session.assert_joint("base", base, 1e-9);
        session.assert_joint("tip", tip, 1e-9);
    }
}

#[test]
fn escape_closes_the_box_of_errors_or_warnings_before_it_quits() {
    let warned = format!("Axis=Z\n{ARM}");
    for (text, is_error) in [(ARM.replace("Limits", "Limist"), true), (warned, false)] {
        let mut session = Session::open(ARM);
        session.tap(&[Key::Right]);
        session.save(&text);
        let problems = &session.bench.controls.problems;
        assert!(problems.is_showing() && problems.has_errors == is_error, "{}", problems.text);
        session.tap(&[Key::Escape]);
        let reminder = session.find(Control::Problems).unwrap();
        assert!(!session.has_quit() && session.bench.layout().footer.contains(reminder.centre()));
        session.click(reminder.centre());
        assert!(session.bench.layout().space.overlaps(session.find(Control::Problems).unwrap()));
        session.tap(&[Key::Escape]);
        assert!(!session.has_quit() && session.joint("base") == 5.0);
        session.save(&text);
        assert_eq!(session.bench.controls.problems.is_showing(), is_error);
        session.save(ARM);
        session.tap(&[Key::Escape]);
        assert!(session.has_quit());
    }
}

#[test]
fn the_printed_sections_give_the_same_pose_and_view() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Left, Key::Down, Key::Right]);
    session.type_in("3v");
    let Some(Request::Print(sections)) = session.bench.requests.pop() else { panic!("nothing was printed") };
    let mut pasted = Session::open(&format!("{ARM}{sections}"));
    pasted.type_in("p");
    assert_eq!([0, 1].map(|id| pasted.viewport().editor.state.value(id.into())), [-5.0, 0.5]);
    assert!((pasted.pixel(100.0, 0.0, 9.0) - session.pixel(100.0, 0.0, 9.0)).norm() < 0.5);
}

#[test]
fn the_panel_scrolls_to_the_chosen_joint_and_paints_only_what_shows() {
    let text: String = (0..500).map(|id| format!("[OBJECT j{id}]\nAxis=Z\n")).collect();
    let mut session = Session::open(&text);
    session.tap(&[Key::Up]);
    assert!(session.find(Control::Slider(499.into())).is_some() && session.find(Control::Slider(480.into())).is_none());
    session.send(Event::Pointer(Pixel::new(100.0, 300.0)));
    session.send(Event::Wheel(6.0));
    assert!(session.find(Control::Slider(480.into())).is_some());
    session.tap(&[Key::Tab]);
    assert_eq!(session.bench.layout().space.left, 0.0);
}

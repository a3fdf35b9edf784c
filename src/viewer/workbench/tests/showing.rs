//! The menu, what is printed and saved, and a model whose loops do not close.

use super::*;
use crate::viewer::capture::Capture;
use crate::viewer::keys;

fn printed(session: &mut Session) -> String {
    session.type_in("v");
    let Some(Request::Print(text)) = session.bench.requests.pop() else { panic!("nothing is printed") };
    text
}

#[test]
fn each_row_of_the_menu_changes_what_it_names() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Down, Key::Typed('e')]);
    for binding in keys::shown() {
        let before = session.bench.status().state_of(binding.action);
        let row = session.find(Control::Button(binding.action)).unwrap();
        assert!(row.left >= 0.0 && row.top >= 0.0 && row.right <= 800.0, "{}", binding.what);
        session.click(row.centre());
        assert_ne!(session.bench.status().state_of(binding.action), before, "{}", binding.what);
    }
    session.tap(&[Key::Escape]);
    assert!(session.find(Control::Menu).is_none() && !session.has_quit());
}

#[test]
fn what_is_printed_can_be_pasted_again_and_again() {
    let geared =
        format!("{ARM}[VIEW]\nFrom=X\n[OBJECT wheel]\nAxis=Z\n[OBJECT fan]\nAxis=Z\n[LINKS]\nwheel = base / 3\n");
    let mut session = Session::open(&geared);
    session.enter(Key::Enter, "4508.9");
    let first = printed(&mut session);
    for (name, value) in [("fan", "-750"), ("long", "120")] {
        session.enter(Key::Typed('/'), name);
        session.enter(Key::Enter, value);
    }
    let second = printed(&mut session);
    let pasted = load(&format!("{geared}{first}{second}{second}"), &[])
        .into_result()
        .unwrap_or_else(|report| panic!("{report}"));
    let state = pasted.pose(&Posing { pose: Some("pose2".into()), ..Posing::default() }).unwrap();
    // The wheel comes round in three turns of the base, and 4508.9 is 4 × 1080 + 188.9.
    assert_eq!(["base", "fan"].map(|joint| pasted.value(&state, joint).unwrap()), [188.9, -30.0]);
    assert_eq!(pasted.model.params.iter().find(|param| param.name == "long").unwrap().value, 120.0);
    assert!((pasted.model.view.eye.unwrap() - session.camera().eye).norm() < 0.01);
}

#[test]
fn a_saved_picture_is_twice_the_size_and_has_the_measurement() {
    let mut session = Session::open("[VIEW]\nStyle=flat\nFrom=Z\n[OBJECT a]\nBox=2,2,0.1\nColor=blue");
    let saved = |session: &mut Session| {
        session.type_in("c");
        let Some(Request::Capture(Capture::Png(image))) = session.bench.requests.pop() else { panic!("none is saved") };
        image
    };
    session.type_in("d");
    let (ends, plain) = ([-0.5, 0.5].map(|x| session.pixel(x, 0.0, 0.05)), saved(&mut session));
    ends.into_iter().for_each(|end| session.click(end));
    let (image, on_line) = (saved(&mut session), session.pixel(-0.25, 0.0, 0.05) * 2.0);
    assert_eq!(image.size(), [1600, 1140]);
    let red = |image: &Image| (image.pixels()[on_line.y as usize * 1600 + on_line.x as usize] >> 16) as u8;
    assert!(red(&plain) < 40 && red(&image) > 200);
}

#[test]
fn pointing_at_a_part_leaves_its_colour() {
    let mut session = Session::open("[VIEW]\nStyle=flat\nFrom=Z\n[OBJECT a]\nBox=2,2,0.1\nColor=blue");
    let (before, far) = (session.image.pixels().to_vec(), session.pixel(-0.5, 0.5, 0.05));
    session.send(Event::Pointer(session.pixel(0.0, 0.0, 0.05)));
    let at = far.y as usize * 800 + far.x as usize;
    assert!(session.image.pixels() != before && session.image.pixels()[at] == before[at]);
}

#[test]
fn a_loop_that_cannot_close_is_shown_as_near_as_it_comes_and_costs_no_pose() {
    let mut session = Session::open(LINKAGE);
    session.enter(Key::Enter, "40");
    // The crank's tip is 3 from the rocker's pivot, and the rocker is 3 long.
    session.save(&LINKAGE.replace("rod=4", "rod=7"));
    let (model, frames) = (session.viewport().editor.model(), session.viewport().editor.frames());
    let [from, to] = model.open_loops[0].ends.map(|end| end.to_world(&frames));
    assert!(((from - to).norm() - 1.0).abs() < 1e-3 && session.bench.title().contains("error"), "{from} {to}");
    session.save(LINKAGE);
    assert!(session.viewport().editor.model().open_loops.is_empty());
    session.assert_joint("rocker", rocker_angle(40.0, 4.0), 1e-6);
}

//! Typing values, finding by name, and the order of the panel's rows.

use super::*;
use crate::viewer::slider::JointSlider;

#[test]
fn a_typed_value_is_exact_and_fires_no_shortcut() {
    let mut session = Session::open(ARM);
    session.enter(Key::Enter, "37.5°");
    assert_eq!(session.joint("base"), 37.5);
    // Q, S, R and 1 are shortcuts, and `long` is a param.
    session.enter(Key::Enter, "sqrt(long) + base + 1");
    assert!(session.joint("base") == 48.5 && !session.has_quit() && session.bench.options.view.style.is_none());
    session.enter(Key::Enter, "pi/2 rad");
    assert_eq!(session.joint("base"), 90.0);
    session.type_in("z");
    assert_eq!(session.joint("base"), 48.5);
}

#[test]
fn a_value_that_cannot_be_set_says_why_and_can_be_corrected() {
    let mut session = Session::open(ARM);
    session.click(session.find(Control::Value(Row::Joint(1.into()))).unwrap().centre());
    session.type_in("120");
    session.tap(&[Key::Enter]);
    assert!(session.notice().contains("its limits are 0 to 45") && session.joint("tip") == 0.0, "{}", session.notice());
    session.tap(&[Key::Backspace, Key::Enter]);
    assert_eq!(session.joint("tip"), 12.0);
    session.tap(&[Key::Enter, Key::Typed('7'), Key::Escape]);
    assert!(session.joint("tip") == 12.0 && !session.has_quit());
}

#[test]
fn typing_outlasts_a_save_only_if_its_joint_does() {
    let text = "[MODEL]\nUnit = m\n[OBJECT a]\nAxis = Z\n[OBJECT b]\nType = slide\nAxis = X\nBox = 1,1,1";
    let mut session = Session::open(text);
    session.tap(&[Key::Down, Key::Enter]);
    session.type_in("0.5m");
    session.save(&format!("{text}\nColor = red"));
    session.tap(&[Key::Enter]);
    assert_eq!(session.joint("b"), 0.5);
    session.tap(&[Key::Enter, Key::Typed('4')]);
    session.save(&text.replace("OBJECT b", "OBJECT c"));
    assert!(session.bench.controls.field.is_none() && session.joint("a") == 0.0);
}

#[test]
fn typing_ends_with_the_open_loop_that_it_was_for() {
    let mut session = Session::open("[OBJECT a]\nAxis = Z\n[LOOP k]\nPin = a, 2,0,0\nTo = 3,0,0\nLength = 9\nFree = a");
    session.tap(&[Key::Typed('/')]);
    session.save("[OBJECT");
    session.tap(&[Key::Typed('q')]);
    assert!(session.has_quit());
}

#[test]
fn the_arrow_keys_and_typing_reach_params() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Down, Key::Down, Key::Right, Key::Right, Key::Down, Key::Left]);
    assert_eq!((session.params(), session.joint("base")), (vec![104.0, 2.0], 0.0));
    session.tap(&[Key::Up]);
    session.enter(Key::Enter, "250.25");
    assert_eq!(session.params(), [250.25, 2.0]);
    session.type_in("r");
    assert_eq!(session.params(), [100.0, 3.0]);
}

#[test]
fn what_can_be_driven_comes_first_and_followers_fold_away() {
    let mut session = Session::open(LINKAGE);
    let first = [Row::Joint(0.into()), Row::ParamsHeading, Row::Param(0), Row::FollowersHeading(2)];
    assert_eq!(session.viewport().editor.rows.listed, first);
    session.click(session.find(Control::Row(first[3])).unwrap().centre());
    session.save(LINKAGE);
    assert_eq!(session.viewport().editor.rows.listed[4..], [1, 2].map(|id| Row::Joint(id.into())));
}

#[test]
fn a_search_finds_joints_and_objects_and_page_keys_scroll() {
    let joints: String = (0..60).rev().map(|at| format!("[OBJECT j{at}]\nAxis=Z\n")).collect();
    let mut session = Session::open(&format!("{joints}[OBJECT Quill]\nParent=j30\nBox=1,1,1"));
    let chosen = |session: &Session| session.bench.status().state_of(Action::Choose);
    // The whole name wins over j49 to j40, which come first.
    session.enter(Key::Typed('/'), "J4");
    assert!(chosen(&session) == "j4" && session.find(Control::Slider(55.into())).is_some());
    session.tap(&[Key::Typed('/'), Key::Typed('j'), Key::Typed('4'), Key::Down, Key::Down, Key::Enter]);
    assert_eq!(chosen(&session), "j48");
    session.enter(Key::Typed('/'), "qui");
    assert!(chosen(&session) == "j30" && session.viewport().chosen_object() == Some(60.into()) && !session.has_quit());
    session.tap(&[Key::PageUp; 9]);
    assert!(session.find(Control::Slider(0.into())).is_some());
    session.tap(&[Key::PageDown, Key::PageDown]);
    assert!(session.find(Control::Slider(8.into())).is_none() && session.find(Control::Slider(20.into())).is_some());
}

#[test]
fn an_endless_joint_reads_within_a_turn_with_its_turns_beside() {
    let session = Session::open(ARM);
    let shown = [4508.9, -30.0, 359.99991, 37.25]
        .map(|value| JointSlider::of(session.viewport().editor.model(), 0.into()).show(value));
    assert_eq!(shown, ["188.9° +12 turns", "330.0° -1 turn", "0.0° +1 turn", "37.25°"]);
}

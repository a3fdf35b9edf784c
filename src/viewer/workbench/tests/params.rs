//! The sliders of params.

use super::*;

#[test]
fn params_are_tried_at_round_values_and_counts_stay_whole() {
    let mut session = Session::open(ARM);
    session.slide(Control::Param(0), 0.51);
    session.slide(Control::Param(1), 0.75);
    assert_eq!((session.params(), session.loads), (vec![106.0, 5.0], 3));
    session.save(&format!("{ARM}Color=red"));
    assert_eq!((session.params(), session.loads), (vec![106.0, 5.0], 4));
    session.save(&ARM.replace("long=100", "long=90"));
    assert_eq!(session.params(), [90.0, 5.0]);
    session.save(&ARM.replace("fins=3", "").replace("fins", "3"));
    assert!(session.params() == [100.0] && session.bench.controls.problems.text.is_empty());
}

#[test]
fn a_param_stops_at_the_last_value_that_works_and_says_why() {
    // The rod reaches 3 + 3.03 at most, and its slider runs from 0.4 to 8 in steps of 0.05.
    let mut session = Session::open(&LINKAGE.replace("rocker,3,", "rocker,3.03,"));
    let track = session.find(Control::Param(0)).unwrap();
    let along = |fraction: f64| Pixel::new(track.left + track.width() * fraction, track.centre().y);
    session.begin_drag(along(0.5), along(0.9), Button::Left);
    assert_eq!(session.params(), [6.0]);
    assert!(session.notice().starts_with("rod stops at 6. At 6.05, the loop ring cannot"), "{}", session.notice());
    assert!(session.bench.controls.problems.text.is_empty() && !session.bench.title().contains("error"));
    let loads = session.loads;
    session.send(Event::Pointer(along(1.0)));
    assert_eq!((session.params(), session.loads), (vec![6.0], loads));
    session.send(Event::Pointer(along(4.6 / 7.6)));
    session.send(Event::ButtonUp(Button::Left));
    assert_eq!(session.params(), [5.0]);
    session.type_in("z");
    assert_eq!(session.params(), [4.0]);
}

#[test]
fn a_trial_that_a_save_makes_impossible_ends_and_the_file_is_not_blamed() {
    let mut session = Session::open(LINKAGE);
    session.slide(Control::Param(0), 5.1 / 7.6);
    session.save(&LINKAGE.replace("rocker,3,", "rocker,2,"));
    assert!(session.params() == [4.0] && session.bench.controls.problems.text.is_empty());
    assert!(session.notice().contains("rod at 5.5"), "{}", session.notice());
}

#[test]
fn undo_and_redo_cover_params_and_reset() {
    let mut session = Session::open(ARM);
    session.slide(Control::Param(0), 0.51);
    session.tap(&[Key::Up, Key::Up, Key::Right]);
    session.slide(Control::Param(1), 0.75);
    let steps =
        [('r', 100, 3, 0), ('z', 106, 5, 5), ('z', 106, 3, 5), ('z', 106, 3, 0), ('z', 100, 3, 0), ('y', 106, 3, 0)];
    for (key, long, fins, base) in steps {
        session.type_in(&key.to_string());
        assert_eq!((session.params(), session.joint("base")), (vec![long.into(), fins.into()], base.into()));
    }
}

#[test]
fn undoing_a_param_frees_the_joint_that_it_jammed() {
    let mut session = Session::open(&LINKAGE.replace("crank]", "crank]\nSpeed=170"));
    session.wait(1.0);
    session.type_in(" ");
    session.slide(Control::Param(0), 1.1 / 7.6);
    // A rod of 1.5 and the rocker span 4.5.
    session.assert_joint("crank", ((17.0 - 4.5_f64.powi(2)) / 8.0).acos().to_degrees(), 1e-3);
    session.type_in("z");
    session.assert_joint("crank", 170.0, 1e-9);
    session.assert_joint("rocker", rocker_angle(170.0, 4.0), 1e-6);
}

//! Picking things up.

use crate::{assert_near, model, said, seeded};
use armini::{Mechanism, Posing, State};
use nalgebra::{Point3, UnitQuaternion, Vector3};
use proptest::prelude::*;

/// From 1 s to 3 s the hook lifts the crate by 2, and the jib swings it a quarter turn.
const CRANE: &str = "[OBJECT ship]\nType=slide\nAxis=X\n[OBJECT jib]\nParent=ship\nAxis=Y\n\
    [OBJECT hook]\nParent=jib\nAt=5,1,0\nType=slide\nAxis=Y\nStart=2\n[OBJECT crate]\nParent=ship\nAt=5,0.5,0\nBox=1,1,1\n\
    [OBJECT lid]\nParent=crate\nAt=0,1,0\n[POSE down]\nhook=0\n[POSE held]\ncrate.holder=hook\n[POSE across]\njib=90\n\
    [MOTION carry]\nEase=linear\n0=start\n1=down,held\n2=held\n3=held,across\n4=start\n";

fn posed(mechanism: &Mechanism, posing: Posing) -> State {
    mechanism.pose(&posing).unwrap()
}

#[track_caller]
fn assert_at(mechanism: &Mechanism, state: &State, object: &str, place: Vector3<f64>) {
    assert_near((mechanism.frame(state, object).unwrap().translation.vector - place).norm(), 0.0, 1e-6);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_crate_is_carried_left_and_back_at_its_start_in_every_run(time in -9.0..30.0_f64, sails: bool) {
        let crane = model(&CRANE.replace("Axis=X", if sails { "Axis=X\nSpeed=3" } else { "Axis=X" }));
        let [lifted, swung] = [1.0, 2.0].map(|from| (time.rem_euclid(4.0) - from).clamp(0.0, 1.0));
        let turn = UnitQuaternion::new(Vector3::y() * (90.0 * swung).to_radians());
        let ship = Vector3::x() * if sails { 3.0 * time } else { 0.0 };
        let state = posed(&crane, Posing { time: Some(time), ..Posing::default() });
        assert_at(&crane, &state, "lid", ship + turn * Vector3::new(5.0, 1.5 + 2.0 * lifted, 0.0));
    }
}

#[test]
fn a_crate_is_taken_hold_of_where_a_running_joint_has_the_hook_by_then() {
    let crane = model(
        &CRANE.replace("Axis=Y\n", "Axis=Y\nSpeed=90\n").replace("Speed=90\nStart", "Start").replace(",across", ""),
    );
    for (time, place) in [(2.0, [0.0, 2.5, -5.0]), (3.5, [-5.0, 2.5, 0.0]), (6.0, [0.0, 2.5, -5.0])] {
        assert_at(&crane, &posed(&crane, Posing { time: Some(time), ..Posing::default() }), "crate", place.into());
    }
}

#[test]
fn what_a_pose_holds_is_carried_by_set_and_by_reach() {
    let crane = model(CRANE);
    let mut state =
        posed(&crane, Posing { pose: Some("held".into()), set: vec![("hook".into(), 3.0)], ..Posing::default() });
    assert_at(&crane, &state, "crate", Vector3::new(5.0, 1.5, 0.0));
    crane.reach(&mut state, "lid", Point3::new(0.0, 7.0, 3.0)).unwrap();
    assert_at(&crane, &state, "crate", Vector3::new(0.0, 6.0, 3.0));
}

#[test]
fn a_tray_that_is_carried_takes_along_what_it_holds() {
    let waiter = model(
        "[OBJECT cup]\nAt=1,1,0\n[OBJECT tray]\nAt=1,0,0\n[OBJECT hand]\nAxis=Z\n[POSE a]\ncup.holder=tray\ntray.holder=hand",
    );
    let state =
        posed(&waiter, Posing { pose: Some("a".into()), set: vec![("hand".into(), 90.0)], ..Posing::default() });
    assert_at(&waiter, &state, "cup", Vector3::new(-1.0, 1.0, 0.0));
}

#[test]
fn what_cannot_be_held_is_refused() {
    for (more, expected) in [
        ("[POSE a]\ncrate.holder=lid", "`lid` cannot hold `crate`, which carries it"),
        ("[POSE a]\njib.holder=lid\n[MOTION b]\n0=a,held", "would hold one another"),
        ("[POSE a]\ncrate.holder=hock", "did you mean `hook`"),
        ("[POSE a]\ncreat.holder=hook", "no object `creat`"),
        ("[LOOP tie]\nPin=lid,0,0,0\nTo=ship,5,1.5,0", "the loop `tie` ties `crate` down"),
    ] {
        let report = said(&format!("{CRANE}{more}"));
        assert!(report.contains(expected), "{report}");
    }
    // A joint may be called so.
    assert_eq!(said("[OBJECT cup.holder]\nAxis=Y\n[POSE a]\ncup.holder=30"), "");
}

#[test]
fn what_a_motion_has_picked_up_by_a_time_is_carried_by_set() {
    let crane = model(CRANE);
    let state = posed(&crane, Posing { time: Some(2.0), set: vec![("jib".into(), 180.0)], ..Posing::default() });
    assert_at(&crane, &state, "crate", Vector3::new(-5.0, 2.5, 0.0));
}

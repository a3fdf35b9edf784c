//! Motions and speeds, and what is measured as they play.

use super::*;

#[test]
fn a_motion_plays_pauses_scrubs_and_is_not_restarted_by_a_reload() {
    let text = format!("{ARM}{WAVE}");
    let mut session = Session::open(&text);
    session.wait(1.0);
    session.save(&text.replace("base=80", "base=40"));
    session.wait(1.0);
    session.assert_joint("base", 20.0, 1e-9);
    session.type_in(" ");
    session.wait(1.0);
    session.assert_joint("base", 20.0, 1e-9);
    session.slide(Control::Timeline, 0.625);
    session.assert_joint("base", 30.0, 1e-9);
    session.type_in("p");
    session.wait(1.0);
    session.assert_joint("base", 40.0, 0.0);
    session.save(&text);
    session.assert_joint("base", 80.0, 0.0);
}

#[test]
fn a_joint_with_speed_runs_on_from_where_it_is_put_and_through_a_reload() {
    let text = "[OBJECT fan]\nAxis=Z\nSpeed=10\nBox=1,1,1";
    let mut session = Session::open(text);
    session.tap(&[Key::Right]);
    session.wait(1.0);
    session.save(&text.replace("10", "20"));
    session.wait(1.0);
    session.assert_joint("fan", 35.0, 1e-9);
}

#[test]
fn what_is_picked_up_is_where_the_motion_has_it_after_a_scrub_or_a_save() {
    let text = "[OBJECT hook]\nType=slide\nAxis=X\n[OBJECT crate]\nBox=1,1,1\n[POSE held]\ncrate.holder=hook\n[POSE far]\nhook=8\n\
                [MOTION carry]\nEase=linear\n0=start\n1=held\n3=held,far\n4=start\n";
    let mut session = Session::open(text);
    let assert_at =
        |session: &Session, x: f64| assert!((session.viewport().editor.frames().raw[1].translation.x - x).abs() < 1e-6);
    for (fraction, x) in [(0.9, 8.0), (0.5, 4.0), (0.1, 0.0), (0.875, 8.0)] {
        session.slide(Control::Timeline, fraction);
        assert_at(&session, x);
    }
    session.save(&text.replace("hook=8", "hook=6"));
    assert_at(&session, 6.0);
}

#[test]
fn a_measure_is_shown_live_with_its_curve_over_the_cycle_or_the_chosen_joint() {
    for (speed, angle_at) in [("Speed=90", 90.0), ("Limits=0,120", 30.0)] {
        let mut session = Session::open(&format!(
            "[OBJECT arm]\nAxis=Z\n{speed}\nMass=2\nBox=2,0.1,0.1 | move 1,0,0\n[MEASURES]\ntorque=holding(arm)"
        ));
        session.wait(0.5);
        session.tap(&[Key::Right]);
        let (gauges, torque) = (&session.viewport().gauges, |angle: f64| 19.62 * angle.to_radians().cos());
        assert!(session.joint("arm") > 0.0 && (gauges.values[0].unwrap() - torque(session.joint("arm"))).abs() < 1e-9);
        let (_, quarter) = gauges.curves.iter().find(|(at, _)| *at == 0.25).unwrap();
        // The key has put the wheel 5° ahead of its clock.
        let ahead = if angle_at == 90.0 { 5.0 } else { 0.0 };
        assert!((quarter[0].unwrap() - torque(angle_at + ahead)).abs() < 1e-6, "{quarter:?}");
        assert!(session.bench.layout().space.right < 800.0);
    }
}

#[test]
fn clashes_show_once_they_are_checked_and_late_answers_are_dropped() {
    let text = |post: f64| {
        format!(
            "[OBJECT cart]\nType=slide\nAxis=X\nLimits=0,8\nSpeed=1\nBox=2,2,2\n[OBJECT post]\nAt={post},0,0\nBox=2,4,1"
        )
    };
    let mut session = Session::open(&text(1.0));
    let due = |session: &mut Session| {
        session.bench.request_inspections();
        let run = |request| if let Request::Inspect(due) = request { due.run() } else { None };
        Vec::from_iter(std::mem::take(&mut session.bench.requests).into_iter().filter_map(run))
    };
    let has_red = |session: &Session| {
        session.image.pixels().iter().map(|pixel| pixel.to_le_bytes()).any(|[b, g, r, _]| r > 150 && g < 60 && b < 60)
    };
    assert!(due(&mut session).is_empty());
    session.send(Event::KeyDown(Key::Typed('x')));
    let verdicts = due(&mut session);
    assert!(!has_red(&session) && due(&mut session).is_empty());
    verdicts.into_iter().for_each(|verdict| session.send(Event::Inspected(verdict)));
    assert!(has_red(&session));
    // They overlap for the first and the last 3 of 16 seconds.
    let spans = session.viewport().clashes.spans.clone().unwrap();
    assert_eq!(Vec::from_iter(spans.as_flattened().iter().map(|at| (at * 16e3).round())), [0.0, 3e3, 13e3, 16e3]);

    session.save(&text(0.5));
    let late = due(&mut session);
    session.save(&text(20.0));
    due(&mut session).into_iter().chain(late).for_each(|verdict| session.send(Event::Inspected(verdict)));
    assert!(!has_red(&session) && session.viewport().clashes.spans == Some(Vec::new()));
}

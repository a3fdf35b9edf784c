//! Clicks, drags and the wheel.

use super::*;

#[test]
fn pointing_names_a_part_a_click_chooses_it_and_drags_move_it() {
    let mut session = Session::open(ARM);
    session.type_in("1o");
    session.click(session.pixel(100.0, 30.0, 5.0));
    assert_eq!(
        (session.bench.pointer.hover.object, session.bench.status().state_of(Action::Choose)),
        (Some(1.into()), "tip".into())
    );
    session.wait(1.0);
    session.drag(session.pixel(100.0, 30.0, 5.0), session.pixel(90.0, 42.0, 5.0), Button::Left);
    session.assert_joint("tip", 12.0, 0.05);
    assert!((session.viewport().editor.trails[0].last().unwrap() - Point::new(100.0, 12.0, 0.0)).norm() < 0.05);
    session.drag(session.pixel(80.0, 0.0, 5.0), session.pixel(30.0, 30.0, 5.0), Button::Left);
    session.assert_joint("base", 45.0, 0.3);
    session.type_in("r");
    session.send(Event::KeyDown(Key::Control));
    session.drag(session.pixel(100.0, 30.0, 5.0), session.pixel(116.0, 0.0, 5.0), Button::Left);
    let out = (116_f64.powi(2) - 100_f64.powi(2)).sqrt();
    session.assert_joint("tip", out - 30.0, 0.05);
    session.assert_joint("base", -out.atan2(100.0).to_degrees(), 0.05);
}

#[test]
fn zoom_and_pan_keep_a_point_under_the_pointer_and_a_double_click_centres_it() {
    let mut session = Session::open(ARM);
    let at = session.pixel(80.0, 0.0, 5.0);
    session.send(Event::Pointer(at));
    session.send(Event::Wheel(3.0));
    assert!((session.pixel(80.0, 0.0, 5.0) - at).norm() < 0.01);
    let to = Pixel::new(400.0, 100.0);
    session.drag(at, to, Button::Right);
    assert!((session.pixel(80.0, 0.0, 5.0) - to).norm() < 0.01);
    session.click(to);
    session.click(to);
    assert!((session.camera().target - Point::new(80.0, 0.0, 5.0)).norm() < 0.01);
}

#[test]
fn a_measurement_snaps_to_corners() {
    let mut session = Session::open("[OBJECT a]\nBox=3,4,12");
    session.type_in("d");
    session.click(session.pixel(-1.48, -1.98, 6.0));
    session.click(session.pixel(1.5, 1.98, -5.97));
    assert_eq!(measurement(session.viewport()).unwrap(), "13 m  (x 3  y 4  z -12)");
}

#[test]
fn a_drag_turns_a_ball_and_slides_a_free_joint_to_the_pointer() {
    for (kind, to) in [("ball", Point::new(4.0, 3.0, 0.0)), ("free", Point::new(2.0, 1.0, 0.0))] {
        let mut session =
            Session::open(&format!("[VIEW]\nEye=0,0,40\nTarget=0,0,0\n[OBJECT rod]\nType={kind}\nBox=12,0.4,0.001"));
        session.drag(session.pixel(5.0, 0.0, 0.0), session.pixel(to.x, to.y, to.z), Button::Left);
        assert!((session.viewport().editor.frames().raw[0] * Point::new(5.0, 0.0, 0.0) - to).norm() < 0.01, "{kind}");
        session.assert_joint("rod.rz", if kind == "ball" { 0.75_f64.atan().to_degrees() } else { 0.0 }, 0.1);
    }
}

//! The camera, and what it keeps in view.

use super::*;

#[test]
fn the_camera_keeps_a_driven_model_in_view_never_comes_nearer_and_then_sleeps() {
    for text in [ROBOT_ARM, CRANE] {
        let mut session = Session::open(text);
        let opening = session.camera().distance();
        let mut distance = opening;
        for key in [Key::Left, Key::Right, Key::Left].repeat(3).chunks(3).flat_map(|keys| [keys, &[Key::Down]].concat())
        {
            session.hold(key, if key == Key::Down { 0.0 } else { 3.0 }, |session| {
                assert!(session.shows_whole_model() && session.camera().distance() >= distance * (1.0 - 1e-12));
                distance = session.camera().distance();
            });
            session.wait(0.5);
            assert!(!session.bench.is_moving());
        }
        assert!(distance > opening * 1.05 && distance < opening * 3.0, "{opening} to {distance}");
        session.type_in("r");
        session.wait(0.5);
        session.bench.draw(&mut session.image);
        session.wait(0.5);
        assert!(!session.bench.is_stale && session.camera().distance() >= distance * (1.0 - 1e-12));
    }
}

#[test]
fn the_camera_eases_after_a_jump_unless_the_user_or_the_file_has_placed_it() {
    let text = format!("{ARM}[POSE up]\nbase=120");
    let mut session = Session::open(&text);
    let opening = session.camera();
    session.type_in("p");
    assert!(session.camera() == opening && !session.shows_whole_model());
    session.wait(0.1);
    let on_the_way = session.camera().distance();
    session.wait(0.4);
    assert!(opening.distance() < on_the_way && on_the_way < session.camera().distance());
    assert!(session.shows_whole_model() && !session.bench.is_moving());

    let (mut zoomed, placed) = (Session::open(&text), Session::open(&format!("{text}\n[VIEW]\nEye=50,0,90")));
    zoomed.send(Event::Wheel(1.0));
    for mut session in [zoomed, placed] {
        let camera = session.camera();
        session.type_in("p");
        session.wait(0.5);
        assert_eq!(session.camera(), camera);
    }
}

#[test]
fn the_camera_waits_until_a_dragged_part_is_let_go() {
    let mut session = Session::open(ARM);
    let camera = session.camera();
    let [from, to] = [session.pixel(80.0, 0.0, 5.0), session.pixel(10.0, 50.0, 5.0)];
    session.begin_drag(from, to, Button::Left);
    session.wait(0.5);
    assert!(session.camera() == camera && !session.shows_whole_model());
    session.send(Event::ButtonUp(Button::Left));
    session.wait(0.5);
    assert!(session.shows_whole_model());
}

#[test]
fn only_a_save_that_changes_the_geometry_moves_the_camera_or_the_ground() {
    let mut session = Session::open(ARM);
    session.hold(Key::Left, 1.5, |_| ());
    session.wait(0.5);
    let (camera, stage) = (session.camera(), session.viewport().envelope.stage.bounds);
    session.save(&format!("{ARM}Color=red"));
    session.wait(0.5);
    assert_eq!((session.camera(), session.viewport().envelope.stage.bounds), (camera, stage));
    session.save(&ARM.replace("long=100", "long=2000"));
    session.wait(0.5);
    assert!(session.shows_whole_model());
    session.save(ARM);
    session.wait(0.5);
    assert!(session.shows_whole_model() && session.camera().distance() < camera.distance() * 1.5);
}

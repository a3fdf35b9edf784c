//! What a save keeps, and what it changes.

use super::*;

#[test]
fn the_pose_the_choice_and_the_camera_survive_as_joints_come_and_go() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Down, Key::Right]);
    session.drag(Pixel::new(700.0, 20.0), Pixel::new(600.0, 60.0), Button::Left);
    let camera = session.camera();
    session.save("[OBJECT first]\nAxis=X\nSphere=9");
    session.save(&format!("[OBJECT first]\nAxis=X\n{ARM}"));
    session.tap(&[Key::Right]);
    session.assert_joint("base", 5.0, 0.0);
    session.assert_joint("tip", 1.0, 0.0);
    assert_eq!(session.camera(), camera);
}

#[test]
fn an_edited_start_or_view_takes_effect() {
    let mut session = Session::open(ARM);
    session.tap(&[Key::Right, Key::Down, Key::Right]);
    session.type_in("so");
    session.save(&format!("{ARM}Start=30\n[VIEW]\nStyle=xray\nEye=0,0,500"));
    session.assert_joint("base", 5.0, 0.0);
    session.assert_joint("tip", 30.0, 0.0);
    let (viewport, options) = (session.viewport(), &session.bench.options);
    assert_eq!(
        (viewport.render_settings(options).style, session.camera().projection, session.camera().eye.z),
        (Style::Xray, Projection::Orthographic, 500.0)
    );
}

#[test]
fn a_broken_save_keeps_the_model_and_shows_the_whole_error_until_it_is_mended() {
    let mut session = Session::open(ARM);
    let sound = session.image.clone();
    session.save(&ARM.replace("Limits", "Limist"));
    let text = &session.bench.controls.problems.text;
    assert!(["model.ini:15", "Limist=0,45", "^^^^^^", "`Limits`"].iter().all(|piece| text.contains(piece)), "{text}");
    assert!(session.find(Control::Problems).is_some() && session.find(Control::Slider(1.into())).is_some());
    session.save(ARM);
    assert!(session.image == sound);
}

#[test]
fn a_jam_names_its_loop_and_a_reload_keeps_the_crank_where_it_was() {
    let mut session = Session::open(FOUR_BAR);
    session.slide(Control::Slider(0.into()), 0.9);
    let jam = ((16.0 + 36.0 - 6.3_f64.powi(2)) / 48.0).acos().to_degrees();
    session.assert_joint("crank", jam, 1e-4);
    assert!(session.bench.controls.notice.as_ref().unwrap().contains("loop ring"));
    session.tap(&[Key::Left]);
    session.save(&FOUR_BAR.replace("rocker, 3.3", "rocker, 3.5"));
    session.assert_joint("crank", jam - 5.0, 1e-4);
    let editor = &session.viewport().editor;
    let knee = editor.mechanism.frame(&editor.state, "knee").unwrap() * Point::origin();
    assert!(((knee - Point::new(6.0, 0.0, 0.0)).norm() - 3.5).abs() < 1e-8 && knee.y > 2.0);
}

#[test]
fn a_parallelogram_that_is_saved_while_flat_stays_one() {
    let text = "[OBJECT a]\nAxis=Z\n[OBJECT b]\nParent=a\nAt=0,2,0\nAxis=Z\n[OBJECT c]\nAt=5,0,0\nAxis=Z\n[LOOP l]\nPin=b,5,0,0\nTo=c,0,2,0\nFree=b,c";
    for (key, sign) in [(Key::Right, 1.0), (Key::Left, -1.0)] {
        let mut session = Session::open(text);
        session.tap(&[key; 18]);
        session.save(text);
        session.tap(&[key; 3]);
        session.assert_joint("c", 105.0 * sign, 1e-6);
    }
    // Nor does it cross when the pose on show is edited.
    let mut session = Session::open(&format!("{text}\n[POSE p]\na=60"));
    session.type_in("p");
    session.save(&format!("{text}\n[POSE p]\na=-60"));
    session.assert_joint("c", -60.0, 1e-6);
}

#[test]
fn a_linkage_that_jammed_comes_back_in_the_assembly_that_pose_gives_with_its_ground() {
    let text = LINKAGE.replace("crank]", "crank]\nSpeed=60");
    for (seconds, rod) in [(1, "rod=1.5"), (4, "rod=1.5"), (8, "rod=0.9"), (4, "rod=1.9")] {
        let mut session = Session::open(&text);
        let stage = session.viewport().envelope.stage.bounds;
        (0..seconds).for_each(|_| session.wait(1.0));
        session.save(&text.replace("rod=4", rod));
        (0..70).for_each(|_| session.wait(0.1));
        assert!(!session.viewport().editor.is_playing());
        session.save(&text);
        let (editor, crank) = (&session.viewport().editor, session.joint("crank"));
        let posed = editor.mechanism.pose(&Posing { set: vec![("crank".into(), crank)], ..Posing::default() }).unwrap();
        session.assert_joint("coupler", editor.mechanism.value(&posed, "coupler").unwrap(), 1e-6);
        session.assert_joint("rocker", rocker_angle(crank, 4.0), 1e-6);
        assert_eq!(session.viewport().envelope.stage.bounds, stage);
    }
}

#[test]
fn a_save_after_thousands_of_turns_keeps_the_crank_and_its_assembly() {
    let text = LINKAGE.replace("crank]", "crank]\nSpeed=60");
    let mut session = Session::open(&text);
    let crank = 5000.0 * 360.0 + 100.0;
    let editor = &mut session.bench.viewport.as_mut().unwrap().editor;
    for part in 1..=10 {
        editor.mechanism.set(&mut editor.state, "crank", crank * f64::from(part) / 10.0).unwrap();
    }
    session.save(&text.replace("rod=4", "rod=4.5"));
    session.assert_joint("crank", crank, 0.0);
    session.assert_joint("rocker", rocker_angle(100.0, 4.5), 1e-5);
}

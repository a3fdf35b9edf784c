//! The library as a program uses it, which needs none of the Cargo features.

use armini::nalgebra::Vector2;
use armini::{
    Background, Color, ConvertOptions, Film, FilmOptions, Image, Loaded, Loader, Mechanism, Picture, PictureOptions,
    Point, Posing, Style, View,
};
use std::sync::Arc;

const ARM: &str = "[MODEL]\nUnit=m
    [OBJECT arm]\nAxis=Z\nLimits=-90,90\nColor=200,0,0\nBox=4,1,1 | move 2,0,0
    [OBJECT hand]\nParent=arm\nAt=4,0,0\nType=slide\nAxis=X\nColor=0,0,200\nBox=1,2,2
    [LINKS]\nhand=arm/90
    [POSE up]\narm=90
    [MOTION wave]\n0=start\n2=up";

fn loaded() -> Loaded {
    Loader::default().load_text("arm.ini", ARM)
}

fn arm() -> Arc<Mechanism> {
    loaded().into_result().unwrap()
}

/// From +Z, with 10 pixels to a metre in the plane z = 0.
fn from_front() -> PictureOptions {
    let view = View {
        eye: Some(Point::new(0.0, 0.0, 10.0)),
        target: Some(Point::origin()),
        fov: Some(90.0),
        style: Some(Style::Flat),
        shading: Some(0.0),
        background: Some(Background::Solid(Color([0; 3]))),
        ..View::default()
    };
    PictureOptions { size: [200, 200], view, ..PictureOptions::default() }
}

#[test]
fn what_a_model_holds_is_listed() {
    let arm = arm();
    let objects = arm.objects().map(|object| (object.name, object.parent));
    assert_eq!(Vec::from_iter(objects), [("arm", None), ("hand", Some("arm"))]);
    let joints = arm.joint_infos().map(|joint| (joint.name, joint.unit, joint.limits.high));
    assert_eq!(Vec::from_iter(joints), [("arm", "°", 90.0), ("hand", " m", f64::INFINITY)]);
    let hand = arm.joint("hand").unwrap();
    assert_eq!((hand.kind, hand.axis), ("slide", armini::Vector::x()));
    let stopped = Loader::default().load_text("arm.ini", &ARM.replace("Axis=X", "Axis=X\nLimits=0,2")).into_result();
    assert_eq!(stopped.unwrap().joint("arm").unwrap().range, armini::Range { low: 0.0, high: 90.0 });
    assert_eq!(Vec::from_iter(arm.poses()), ["start", "up"]);
    assert_eq!(Vec::from_iter(arm.motions()), [("wave", 2.0)]);
}

#[test]
fn a_sweep_gives_every_frame_at_each_step() {
    let arm = arm();
    let states: Vec<_> = arm.sweep(arm.start(), "arm", [-90.0, 90.0], 2).unwrap().map(Result::unwrap).collect();
    assert_eq!(states.len(), 3);
    for (state, expected) in states.iter().zip([[0.0, -3.0, 0.0], [4.0, 0.0, 0.0], [0.0, 5.0, 0.0]]) {
        let (name, frame) = arm.frames(state).nth(1).unwrap();
        assert!(name == "hand" && (frame * Point::origin() - Point::from(expected)).norm() < 1e-12, "{frame}");
    }
    assert!(arm.sweep(arm.start(), "arm", [0.0, 91.0], 2).is_err());
}

#[test]
fn a_pick_finds_what_the_moved_camera_shows() {
    let arm = arm();
    let (state, mut picture) = (arm.start(), Picture::new(&arm, &arm.start(), &from_front()).unwrap());
    let picked = picture.pick(&state, [120.0, 100.0]).unwrap();
    assert!(picked.object == Some("arm") && (picked.point - Point::new(1.9, 0.0, 0.5)).norm() < 1e-6, "{picked:?}");
    assert_eq!(picture.pick(&state, [80.0, 100.0]), None);
    picture.camera.orbit(Vector2::new(90_f64.to_radians(), 0.0));
    let picked = picture.pick(&state, [100.0, 100.0]).unwrap();
    assert!(picked.object == Some("hand") && (picked.point - Point::new(4.5, 0.0, 0.0)).norm() < 1e-6, "{picked:?}");
    assert_eq!(picture.draw(&state).pixels()[100 * 200 + 100], 0xff00_0064);
}

#[test]
fn a_film_plays_the_motion() {
    let options = FilmOptions { frames: Some(3), fps: Some(1.0), turntable: false };
    let (mut film, mut image) =
        (Film::new(&arm(), &Posing::default(), options, &from_front()).unwrap(), Image::default());
    // The arm is level at 0 s, and at 45° halfway to its key.
    for (frame, [x, y]) in [(1, [114, 86]), (0, [120, 100])] {
        film.draw(frame, &mut image);
        assert_eq!(image.pixels()[y * 200 + x], 0xff64_0000);
    }
    assert_eq!(image.pixels()[86 * 200 + 114], 0xff00_0000);
}

#[test]
fn a_conversion_writes_the_pose_and_lists_what_it_drops() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        ConvertOptions { posing: Posing { pose: Some("up".into()), ..Posing::default() }, ..Default::default() };
    let converted = armini::convert(&loaded(), &folder.path().join("arm.stl"), &options).unwrap();
    assert!(converted.report.to_string().contains("motions"), "{}", converted.report);
    let mesh = armini::load(folder.path().join("arm.stl")).unwrap();
    assert!((mesh.bounds(&mesh.start()).high - Point::new(1.0, 5.5, 1.0)).norm() < 1e-6);
}

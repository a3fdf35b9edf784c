//! What the format means, where the cases do not show it.

use crate::{armini, assert_near, model, outcome, seeded};
use armini::{Loader, Mechanism, Posing};
use nalgebra::{Point3, Vector3};
use proptest::prelude::*;

fn value(mechanism: &Mechanism, posing: &Posing, joint: &str) -> f64 {
    mechanism.value(&mechanism.pose(posing).unwrap(), joint).unwrap()
}

fn at(time: f64) -> Posing {
    Posing { time: Some(time), ..Posing::default() }
}

#[test]
fn a_named_section_of_params_amends_the_plain_one_wherever_that_stands() {
    let text = "[PARAMS b]\nw = 2\nh = 3\n[PARAMS]\nW = 1\nd = w + h\n[PARAMS c]\nh = 5\n[OBJECT a]\nBox = w, h, d\n";
    let mechanism = model(text);
    assert_eq!(mechanism.bounds(&mechanism.start()).extent(), armini::Vector::new(2.0, 5.0, 7.0));
    crate::assert_fault(&format!("{text}[PARAMS]"), 11, "given twice");
    crate::assert_fault(&format!("{text}[PARAMS d]\nh = 1\nh = 2"), 13, "given twice");
    crate::assert_fault(&format!("{text}Axis = X\n[POSE p]\na = 1\n[POSE p]\na = 2"), 14, "given twice");
}

#[test]
fn a_joint_with_speed_and_limits_goes_back_and_forth() {
    let wiper = model("[OBJECT a]\nAxis=Z\nLimits=-10,30\nSpeed=20");
    for (time, expected) in [(1.0, 20.0), (2.0, 20.0), (3.5, -10.0), (4.0, 0.0), (-0.25, -5.0), (4001.0, 20.0)] {
        assert_near(value(&wiper, &at(time), "a"), expected, 1e-9);
    }
}

#[test]
fn a_followers_limits_move_its_leaders_start_and_turn_it_back() {
    let winch =
        model("[OBJECT drum]\nAxis=Z\nSpeed=10\n[OBJECT hook]\nType=slide\nAxis=Y\nLimits=1,3\n[LINKS]\nhook=drum/10");
    assert_near(value(&winch, &at(0.0), "drum"), 10.0, 1e-9);
    assert_near(value(&winch, &at(2.5), "hook"), 2.5, 1e-9);
}

#[test]
fn a_follower_of_two_joints_stops_them_at_its_limit() {
    let crane =
        model("[OBJECT a]\nAxis=Z\n[OBJECT b]\nAxis=Z\nStart=10\n[OBJECT c]\nAxis=Z\nLimits=-40,40\n[LINKS]\nc=-(a+b)");
    let mut state = crane.start();
    assert!(crane.set(&mut state, "a", 90.0).unwrap_err().message().contains("`c`"));
    assert_near(crane.value(&state, "a").unwrap(), 30.0, 1e-6);
}

#[test]
fn a_follower_that_would_leave_its_limits_and_come_back_stops_a_long_move() {
    let rocker = model("[OBJECT a]\nAxis=Z\n[OBJECT b]\nAxis=Z\nLimits=-10,10\n[LINKS]\nb=20*sin(a)");
    let mut state = rocker.start();
    assert!(rocker.set(&mut state, "a", 2880.0).is_err());
    assert_near(rocker.value(&state, "a").unwrap(), 30.0, 1e-6);
}

#[test]
fn a_written_parent_is_not_turned_into_a_ring_by_inference() {
    let text = "[POINTS]\n0=0,0,0\n1=1,0,0\n[OBJECT a]\nPoints=0\nOffset=0,2,0\n[OBJECT b]\nPoints=0,1\nParent=a";
    assert_eq!(model(text).frame(&model(text).start(), "b").unwrap().translation.y, 2.0);
}

#[test]
fn a_key_above_the_first_section_is_warned_of() {
    let loaded = Loader::default().load_text("a.ini", "My model\nBox = 1,1,1\n[OBJECT a]");
    assert!(loaded.mechanism.is_some() && loaded.report.to_string().contains("a.ini:2"));
}

#[test]
fn a_ring_is_driven_and_started_at_any_member() {
    let text =
        "[OBJECT a]\nAxis=Z\n[OBJECT b]\nAxis=Z\n[OBJECT c]\nAxis=Z\nStart=30\n[LINKS]\nb=2*a+10\nc=3*b\na=c/6-5";
    let ring = model(text);
    assert_near(value(&ring, &Posing::default(), "a"), 0.0, 1e-9);
    let posing = Posing { set: vec![("b".into(), 50.0)], ..Posing::default() };
    assert_eq!(["a", "b", "c"].map(|joint| value(&ring, &posing, joint)), [20.0, 50.0, 150.0]);
}

#[test]
fn motions_ease_overlay_and_repeat() {
    let text = "[OBJECT a]\nAxis=Z\nStart=8\n[OBJECT b]\nAxis=Z\n[OBJECT fan]\nAxis=Z\nSpeed=7\n[POSE up]\na=40\nb=4\n[POSE grip]\nb=64\n\
                [MOTION m]\n0=start\n4=up,grip\n8=start";
    let (smooth, linear) = (model(text), model(&format!("{text}\nEase=linear")));
    // 3t² - 2t³ is 5/32 at a quarter.
    assert_eq!(["a", "b", "fan"].map(|joint| value(&smooth, &at(9.0), joint)), [13.0, 10.0, 63.0]);
    assert_eq!(value(&linear, &at(7.0), "a"), 16.0);
}

#[test]
fn names_ignore_case_unless_quotes_tell_them_apart() {
    let text = "[OBJECT \"Arm\"]\nAxis=Z\nStart=1\n[OBJECT \"arm\"]\nAxis=Z\nStart=2\n[OBJECT \"a;b=\"\"]c\"]\nAxis=Z\nDesc=Odd one\n\
                [OBJECT07]\nAxis=Z\nJoint=Knee\n[LINKS]\n\"a;b=\"\"]c\" = \"Arm\" * 10 + \"arm\" ; why\nAngle0=7,arm,3,0";
    let found =
        ["Arm", "arm", "a;b=\"]c", "odd ONE", "knee"].map(|joint| value(&model(text), &Posing::default(), joint));
    assert_eq!(found, [1.0, 2.0, 12.0, 12.0, 6.0]);
}

#[test]
fn values_are_read_as_people_type_them() {
    let clean = "[OBJECT a]\nAt=1,-2,3\nAxis=Z\n[OBJECT b]\nParent=a\nAt=1,0,0\nColor=#ff8800\nBox=1,2,3";
    let typed = "My model = mine\r[object a] # first\r\tat : \"1, −2, 3,\"\r axis = 'z' ;;\r[ OBJECT b ]\rparent = \"A\",\rAt=+1.,.0,0e3 ; 12\" long\r\
                 Color = #F80 # orange\rBox = \"1, 2, 3 | color #ff8800\"";
    let [clean, typed] = [clean, typed].map(model).map(|mechanism| mechanism.frame(&mechanism.start(), "b").unwrap());
    assert_eq!(clean, typed);
}

#[test]
fn an_included_model_is_converted_and_may_be_driven_at_any_member_of_a_ring() {
    let folder = tempfile::tempdir().unwrap();
    let gripper = "[MODEL]\nUnit=mm\nUp=Z\n[OBJECT screw]\nAxis=Z\nSpeed=5\n[OBJECT jaw]\nType=slide\nAxis=Y\nLimits=0,40\n\
                   [LINKS]\njaw=screw/9\nscrew=jaw*9";
    std::fs::write(folder.path().join("gripper.ini"), gripper).unwrap();
    let outer = "[MODEL]\nUnit=cm\n[OBJECT lever]\nAxis=X\n[OBJECT hand]\nInclude=gripper.ini | scale 1,1,-1\n[LINKS]\nhand.jaw=lever/10";
    let outer = Loader::default().load_text(folder.path().join("outer.ini"), outer).into_result().unwrap();
    let mut state = outer.start();
    outer.set(&mut state, "lever", 30.0).unwrap();
    assert_near(outer.value(&state, "hand.screw").unwrap(), 270.0, 1e-9);
    // Its +Y is this model's -Z, which the mirror turns back.
    assert_near((outer.frame(&state, "hand.jaw").unwrap().translation.vector - Vector3::z() * 3.0).norm(), 0.0, 1e-9);
    assert!(outer.set(&mut state, "lever", 41.0).is_err());
}

#[test]
fn a_colour_is_named_and_passed_on_and_from_turns_the_camera() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("tile.ini"),
        "[PARAMS]\npaint=red\n[OBJECT a]\nColor=paint\nBox=1,1,1\nBox=2,2,0.1 | move 0,0,2",
    )
    .unwrap();
    let text = "[PARAMS]\ntrim=iron\niron=#204060\n[VIEW]\nFrom=-Z\nStyle=flat\nShading=0\n[OBJECT t]\nInclude=tile.ini | paint=trim\n\
                [OBJECT cover]\nColor=white\nBox=3,3,0.1 | move 0,0,3";
    let tile = Loader::default().load_text(folder.path().join("a.ini"), text).into_result().unwrap();
    let mut picture =
        armini::Picture::new(&tile, &tile.start(), &armini::PictureOptions { size: [21, 21], ..Default::default() })
            .unwrap();
    assert_eq!(picture.draw(&tile.start()).pixels()[220], 0xff10_2030);
}

#[test]
fn check_gives_the_corrected_line_for_a_plane_wound_against_its_neighbours() {
    let folder = tempfile::tempdir().unwrap();
    let tetrahedron = "[POINTS]\n0=0,0,0\n1=1,0,0\n2=0,1,0\n3=0,0,1\n[PLANES]\n0=0,2,1\n1=0,3,1\n2=0,2,3\n3=1,3,2";
    std::fs::write(folder.path().join("a.ini"), tetrahedron).unwrap();
    let (status, printed, said) = outcome(armini(folder.path()).args(["check", "a.ini"]));
    assert_eq!((status, said.matches("warning:").count()), (0, 1), "{said}");
    assert!(said.contains("a.ini:7") && said.contains("write 0=0,1,2") && printed.contains("1 warning"), "{said}");
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_mirrored_include_gives_mirrored_poses(
        turns in prop::array::uniform3(-90.0..90.0_f64), values in prop::array::uniform2(-90.0..90.0_f64), flip in 0..3_usize, up in "[YZ]",
    ) {
        let folder = tempfile::tempdir().unwrap();
        let [x, y, z] = turns;
        let leg = format!("[MODEL]\nUp={up}\n[OBJECT a]\nAt=1,2,3\nTurn={x},{y},{z}\nAxis=1,2,-1\n[OBJECT b]\nParent=a\nAt=2,1,1\nType=slide\nAxis=3,1,2\n\
                           [OBJECT c]\nParent=b\nTurn={z},{x},{y}\n[OBJECT foot]\nParent=c\nAt=1,5,2");
        std::fs::write(folder.path().join("leg.ini"), leg).unwrap();
        let signs = Vector3::from_fn(|axis, _| if axis == flip { -1.0 } else { 1.0 });
        let text = format!("[OBJECT r]\nInclude=leg.ini\n[OBJECT l]\nInclude=leg.ini | scale {},{},{}\n[LINKS]\nl.a=r.a\nl.b=r.b", signs.x, signs.y, signs.z);
        let pair = Loader::default().load_text(folder.path().join("pair.ini"), &text).into_result().unwrap();
        let state = pair.pose(&Posing { set: vec![("r.a".into(), values[0]), ("r.b".into(), values[1])], ..Posing::default() }).unwrap();
        let [right, left] = ["r.foot", "l.foot"].map(|foot| pair.frame(&state, foot).unwrap() * Point3::origin());
        prop_assert!((right.coords.component_mul(&signs) - left.coords).norm() < 1e-9);
    }

    /// Object `i` has point `i`, and lists those of all that it carries, in sections of any order.
    #[test]
    fn any_tree_is_inferred_from_its_points(picks in prop::collection::vec(any::<prop::sample::Index>(), 2..12), backward: bool) {
        let parent = |id: usize| id.checked_sub(1).map(|_| picks[id].index(id));
        let ancestors = |id: usize| std::iter::successors(Some(id), |&id| parent(id));
        let mut sections: Vec<_> = (0..picks.len()).map(|id| {
            let carried: Vec<_> = (0..picks.len()).filter(|&other| ancestors(other).any(|above| above == id)).map(|other| other.to_string()).collect();
            format!("[OBJECT{id}]\nType=slide\nAxis=X\nStart={}\nPoints={}\n", 1 << id, carried.join(","))
        }).collect();
        if backward {
            sections.reverse();
        }
        let points: String = (0..picks.len()).map(|id| format!("{id}=0,0,0\n")).collect();
        let tree = model(&format!("[POINTS]\n{points}{}", sections.concat()));
        for id in 0..picks.len() {
            let expected: u32 = ancestors(id).map(|above| 1 << above).sum();
            prop_assert_eq!(tree.frame(&tree.start(), &id.to_string()).unwrap().translation.x, f64::from(expected));
        }
    }
}

#[test]
fn a_pose_two_includes_deep_is_known_even_if_links_have_taken_over_its_joints() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("inner.ini", "[OBJECT a]\nAxis=Z\nBox=1,1,1\n[POSE p]\na=30"),
        ("mid.ini", "[OBJECT m]\nAxis=Z\n[OBJECT inner]\nInclude=inner.ini\n[LINKS]\ninner.a=5+sin(m)"),
        ("outer.ini", "[OBJECT mid]\nInclude=mid.ini\n[MOTION go]\n0=start\n1=mid.inner.p"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let outer = armini::load(folder.path().join("outer.ini")).unwrap();
    let posing = Posing { pose: Some("mid.inner.p".into()), ..Posing::default() };
    assert_eq!([value(&outer, &posing, "mid.inner.a"), value(&outer, &posing, "mid")], [5.0, 0.0]);
}

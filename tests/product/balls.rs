//! Ball, free and planar joints.

use crate::convert::{folder_with, pose, run};
use crate::{assert_near, model, said, seeded};
use armini::{Mechanism, Posing, State};
use nalgebra::{Matrix4, Point3, UnitQuaternion, Vector3};
use proptest::prelude::*;

fn turn(degrees: [f64; 3]) -> UnitQuaternion<f64> {
    let about = |axis: usize| UnitQuaternion::new(Vector3::ith(axis, degrees[axis].to_radians()));
    about(2) * about(1) * about(0)
}

fn at(mechanism: &Mechanism, time: f64) -> State {
    mechanism
        .pose(&Posing { time: Some(time), ..Posing::default() })
        .unwrap_or_else(|fault| panic!("{time} s: {fault}"))
}

fn rotation(mechanism: &Mechanism, state: &State, object: &str) -> UnitQuaternion<f64> {
    mechanism.frame(state, object).unwrap().rotation
}

/// A crank about Z, and a rod of 5 from its pin to a piston that slides along the line x = 0, y = 1.
fn swash(rod: &str, tie: &str) -> String {
    format!(
        "[OBJECT crank]\nAxis=Z\nBox=1,1,1\n[OBJECT piston]\nAt=0,1,0\nType=slide\nAxis=Z\nStart=5\n[OBJECT rod]\n{rod}\n\
         [LOOP top]\nTo=piston,0,0,0\n{tie}\n"
    )
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_free_ball_follows_its_pin_every_way_round(axis in prop::array::uniform3(-1..=1), steps in prop::collection::vec(-200.0..200.0, 6)) {
        prop_assume!(axis[0] != 0 || axis[1] != 0);
        let [x, y, z] = axis;
        let mechanism = model(&format!(
            "[OBJECT crank]\nAxis={x},{y},{z}\n[OBJECT stick]\nType=ball\nRod=0.1,0,0,0,0,0,3\n[LOOP pin]\nPin=stick,0,0,3\nTo=crank,0,0,3\nFree=stick"
        ));
        let mut state = mechanism.start();
        for angle in [90.0, 180.0, 270.0].into_iter().chain(steps) {
            mechanism.set(&mut state, "crank", angle).unwrap();
            let turned = UnitQuaternion::new(Vector3::from(axis.map(f64::from)).normalize() * f64::to_radians(angle));
            assert_near((rotation(&mechanism, &state, "stick") * Vector3::z() - turned * Vector3::z()).norm(), 0.0, 1e-8);
        }
    }

    /// However the rod is jointed, it neither jams nor gathers spin.
    #[test]
    fn a_rod_that_could_spin_idly_lies_the_same_after_any_move(kind in 0..4_usize, cranks in prop::collection::vec(-800.0..800.0_f64, 4)) {
        let on_crank = "Parent=crank\nAt=1,0,0\nType=ball";
        let mechanism = model(&[
            swash(on_crank, "Pin=rod,0,0,5\nFree=rod,piston"),
            swash(&format!("{on_crank}\nLimits=-60,60,-60,60,-9000,9000"), "Pin=rod,0,0,5\nFree=rod,piston"),
            swash("Type=free\nStart=1,0,0,0,0,0", "Pin=rod,0,0,5\nFree=rod,piston\n[LOOP foot]\nPin=rod,0,0,0\nTo=crank,1,0,0\nFree=rod"),
            swash(
                &format!("{on_crank}\n[OBJECT cap]\nParent=rod\nAt=0,0,5\nType=ball"),
                "Pin=cap,0,0,0\nFree=rod,cap,piston\n[LOOP x]\nPin=cap,1,0,0\nTo=piston,1,0,0\n[LOOP y]\nPin=cap,0,1,0\nTo=piston,0,1,0",
            ),
        ][kind]);
        let (mut state, first) = (mechanism.start(), rotation(&mechanism, &mechanism.start(), "rod"));
        for crank in cranks.into_iter().chain([720.0]) {
            mechanism.set(&mut state, "crank", crank).unwrap();
            assert_near(mechanism.value(&state, "piston").unwrap(), (23.0 + 2.0 * crank.to_radians().sin()).sqrt(), 1e-7);
        }
        assert_near(rotation(&mechanism, &state, "rod").angle_to(&first), 0.0, 1e-6);
    }

    #[test]
    fn a_ball_takes_the_shortest_turn_between_poses(
        from in prop::array::uniform3(-400.0..400.0_f64), to in prop::array::uniform3(-400.0..400.0_f64), time in 0.0..1.0, has_loop: bool,
    ) {
        let pose = |[x, y, z]: [f64; 3]| format!("head.rx={x}\nhead.ry={y}\nhead.rz={z}\n");
        let stick = "[OBJECT stick]\nType=ball\n[LOOP pin]\nPin=stick,0,0,3\nTo=head,0,0,3\nFree=stick";
        let mechanism = model(&format!(
            "[OBJECT head]\nType=ball\n[POSE a]\n{}[POSE b]\n{}[MOTION m]\nEase=linear\n0=a\n1=b\n{}",
            pose(from), pose(to), if has_loop { stick } else { "" }
        ));
        let (found, whole) = (rotation(&mechanism, &at(&mechanism, time), "head"), turn(from).angle_to(&turn(to)));
        assert_near(turn(from).angle_to(&found), whole * time, 1e-7);
        assert_near(turn(to).angle_to(&found), whole * (1.0 - time), 1e-7);
        assert_near(mechanism.value(&at(&mechanism, 1.0), "head.ry").unwrap(), to[1], 1e-9);
    }
}

#[test]
fn the_short_way_round_does_not_jam_a_loop_that_the_long_way_would() {
    let rocker = model(
        "[OBJECT head]\nType=ball\n[OBJECT ram]\nType=slide\nAxis=X\nStart=4\nLimits=3.5,5\n[LOOP rod]\nPin=head,1,0,0\nTo=ram,0,0,0\nLength=3\nFree=ram\n\
         [POSE left]\nhead.rz=20\n[POSE right]\nhead.rz=340\n[MOTION m]\n0=left\n1=right",
    );
    assert_near(rocker.value(&at(&rocker, 0.5), "ram").unwrap(), 4.0, 1e-8);
    assert_near(rocker.value(&at(&rocker, 1.0), "head.rz").unwrap(), 340.0, 1e-9);
    assert!(rocker.pose(&Posing { pose: Some("right".into()), ..Posing::default() }).is_ok());
}

#[test]
fn what_is_not_a_rods_own_spin_is_undetermined() {
    let hinges = "Parent=crank\nAt=1,0,0\nAxis=X\n[OBJECT b]\nParent=rod\nAxis=Y\n[OBJECT c]\nParent=b\nAxis=Z";
    assert!(said(&swash(hinges, "Pin=c,0,0,5\nFree=rod,b,c,piston")).contains("leaves `c` undetermined"));
    let ball = "Parent=crank\nAt=1,0,0\nType=ball";
    assert!(said(&swash(ball, "Pin=rod,0,0,3\nLength=3\nFree=rod")).contains("undetermined"));
    assert!(
        said(&swash(&format!("{ball}\n[OBJECT c]\nParent=rod\nAxis=Z"), "Pin=c,0,0,5\nFree=rod,c,piston"))
            .contains("undetermined")
    );
}

#[test]
fn a_joint_of_several_values_is_named_started_and_limited_value_by_value() {
    let drone = model(
        "[OBJECT drone]\nJoint=flight\nType=free\nStart=1,2,3,0,0,90\nSpeed=0,2,0,0,0,0\n[OBJECT eye]\nType=ball\nLimits=-30,40",
    );
    assert_eq!(
        drone.joints().collect::<Vec<_>>().join(" "),
        "flight.x flight.y flight.z flight.rx flight.ry flight.rz eye.rx eye.ry eye.rz"
    );
    let later = at(&drone, 1.5);
    assert_near(
        (drone.frame(&later, "drone").unwrap() * Point3::new(1.0, 0.0, 0.0) - Point3::new(1.0, 6.0, 3.0)).norm(),
        0.0,
        1e-12,
    );
    assert_eq!(drone.value(&later, "drone.Y").unwrap(), 5.0);
    let refusal = |joint, value| drone.set(&mut drone.start(), joint, value).unwrap_err().to_string();
    assert!(refusal("eye.rz", 41.0).contains("-30 to 40"));
    assert!(refusal("eye", 1.0).contains("several values") && refusal("flight", 1.0).contains("`flight.x`"));
    assert!(said("[OBJECT eye]\nType=ball\nStart=5").contains("Start takes 3 numbers here (rx, ry, rz)"));
}

const SEVERAL: &str = "[MODEL]\nUp=Z\n[OBJECT a]\nAt=1,2,3\nTurn=10,20,30\nType=free\n[OBJECT b]\nParent=a\nAt=0,1,0\nType=ball\n\
                       [OBJECT c]\nParent=b\nAt=1,0,0\nType=planar\nAxis=1,2,3\nBox=1,2,3\n";
const VALUES: &str = "a.x=1 a.y=-2 a.z=0.5 a.rx=30 a.ry=-50 a.rz=110 b.rx=-70 b.ry=20 b.rz=40 c.x=2 c.y=3 c.rz=25";

fn frame_of_c(folder: &std::path::Path, file: &str, prefix: &str) -> Matrix4<f64> {
    let options: Vec<_> = VALUES.split(' ').map(|value| format!("--set={prefix}{value}")).collect();
    let mut posed = pose(folder, file, &Vec::from_iter(options.iter().map(String::as_str)));
    let rows: [f64; 16] = serde_json::from_value(posed["frames"][format!("{prefix}c")].take()).unwrap();
    Matrix4::from_row_slice(&rows)
}

#[test]
fn they_are_mirrored_by_an_include_and_kept_by_urdf_and_ini() {
    let mirror = "[MODEL]\nUp=Z\n[OBJECT m]\nInclude=a.ini | scale 1,-1,1";
    let folder = folder_with(&[("a.ini", SEVERAL), ("mirror.ini", mirror)]);
    let (folder, flip) = (folder.path(), Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, -1.0, 1.0)));
    for (file, prefix, change) in [("a", "", Matrix4::identity()), ("mirror", "m.", flip)] {
        let expected = change * frame_of_c(folder, "a.ini", "") * change;
        let [ini, urdf, back] = [".ini", ".urdf", "2.ini"].map(|end| format!("{file}{end}"));
        run(folder, &["convert", &ini, &urdf]);
        run(folder, &["convert", &urdf, &back]);
        [ini, urdf, back]
            .iter()
            .for_each(|file| assert_near((frame_of_c(folder, file, prefix) - expected).amax(), 0.0, 1e-9));
    }
    let urdf = std::fs::read_to_string(folder.join("a.urdf")).unwrap();
    assert!(urdf.contains(r#"name="a" type="floating""#) && urdf.contains(r#"name="c" type="planar""#), "{urdf}");
}

#[test]
fn urdfs_planar_and_spherical_joints_move() {
    let robot = |kind: &str| {
        let urdf = format!(
            r#"<robot name="r"><link name="a"/><link name="b"/><joint name="j" type="{kind}"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/></joint></robot>"#
        );
        armini::load(folder_with(&[("r.urdf", &urdf)]).path().join("r.urdf")).unwrap()
    };
    for (kind, values, expected) in [
        ("planar", ["x", "y", "rz"], [1.0, 3.0, 0.0]),
        ("spherical", ["rx", "ry", "rz"], [0.0, 2_f64.to_radians().cos(), -2_f64.to_radians().sin()]),
    ] {
        let robot = robot(kind);
        let set = values.into_iter().zip([1.0, 2.0, 90.0]).map(|(name, value)| (format!("j.{name}"), value)).collect();
        let frame = robot.frame(&robot.pose(&Posing { set, ..Posing::default() }).unwrap(), "b").unwrap();
        assert_near((frame * Point3::new(1.0, 0.0, 0.0) - Point3::from(expected)).norm(), 0.0, 1e-12);
    }
}

#[test]
fn a_ball_goes_the_long_way_round_rather_than_pass_a_limit_or_jerk_a_follower() {
    for rest in ["Limits=-120,120", "[OBJECT eye]\nAxis=Z\n[LINKS]\neye = head.rz / 3"] {
        let head = model(&format!(
            "[OBJECT head]\nType=ball\nBox=1,1,1\n{rest}\n[POSE l]\nhead.rz=-110\n[POSE r]\nhead.rz=110\n[MOTION m]\nEase=linear\n0=l\n1=r"
        ));
        for time in [0.1, 0.45, 0.55, 0.8] {
            assert_near(head.value(&at(&head, time), "head.rz").unwrap(), 220.0 * time - 110.0, 1e-9);
        }
    }
}

#[test]
fn a_rod_on_a_limited_ball_goes_round_with_its_crank() {
    let rig = model(&swash("Parent=crank\nAt=1,0,0\nType=ball\nLimits=-45,45", "Pin=rod,0,0,5\nFree=rod,piston"));
    let mut state = rig.start();
    let mut before = rotation(&rig, &state, "rod");
    for crank in (5..=720).step_by(5).map(f64::from) {
        rig.set(&mut state, "crank", crank).unwrap();
        assert_near(rig.value(&state, "piston").unwrap(), (23.0 + 2.0 * crank.to_radians().sin()).sqrt(), 1e-7);
        let now = rotation(&rig, &state, "rod");
        assert!(std::mem::replace(&mut before, now).angle_to(&now) < 10_f64.to_radians(), "it flips at {crank}");
    }
}

#[test]
fn a_floating_base_moves_only_if_the_arm_cannot_reach_alone() {
    let robot = model(
        "[OBJECT base]\nType=free\n[OBJECT arm]\nParent=base\nAxis=Z\n[OBJECT tip]\nParent=arm\nAt=1,0,0\nBox=1,1,1",
    );
    let mut state = robot.start();
    robot.reach(&mut state, "tip", Point3::new(0.0, 1.0, 0.0)).unwrap();
    assert_eq!(robot.frame(&state, "base").unwrap(), nalgebra::Isometry3::identity());
    robot.reach(&mut state, "tip", Point3::new(0.0, 3.0, 2.0)).unwrap();
}

#[test]
fn a_joint_that_is_named_like_a_floating_joints_value_keeps_its_name() {
    let joint = |name: &str, kind: &str, [parent, child]: [&str; 2]| {
        format!(
            r#"<link name="{child}"/><joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/></joint>"#
        )
    };
    let joints = joint("j", "floating", ["a", "b"]) + &joint("j.x", "continuous", ["b", "c"]);
    let folder = folder_with(&[("r.urdf", &format!(r#"<robot name="r"><link name="a"/>{joints}</robot>"#))]);
    let robot = armini::load(folder.path().join("r.urdf")).unwrap();
    let state = robot.pose(&Posing { set: vec![("j.x".into(), 30.0)], ..Posing::default() }).unwrap();
    assert_near(rotation(&robot, &state, "c").angle_to(&turn([30.0, 0.0, 0.0])), 0.0, 1e-7);
}

//! An SRDF's poses and exclusions, and which one is taken.

use crate::convert::{folder_with, pose, run};
use crate::{armini, assert_near, outcome};
use armini::Checker;

const ROBOT: &str = r#"<robot name="r">
<link name="base"><visual><geometry><box size="1 1 1"/></geometry></visual></link>
<link name="arm"/><link name="twin"/><link name="tool"/>
<link name="ram"><visual><geometry><box size="1 1 1"/></geometry></visual></link><link name="drone"/>
<joint name="a" type="revolute"><parent link="base"/><child link="arm"/><limit lower="-1" upper="1"/></joint>
<joint name="b" type="continuous"><parent link="base"/><child link="twin"/><mimic joint="a"/></joint>
<joint name="c" type="prismatic"><parent link="arm"/><child link="ram"/><limit lower="0" upper="2"/></joint>
<joint name="d" type="fixed"><parent link="ram"/><child link="tool"/></joint>
<joint name="e" type="floating"><parent link="base"/><child link="drone"/></joint>
</robot>"#;

fn srdf(robot: &str, body: &str) -> String {
    format!(r#"<robot name="{robot}">{body}</robot>"#)
}

fn state(name: &str, group: &str, joints: &[(&str, &str)]) -> String {
    let joints: String =
        joints.iter().map(|(name, value)| format!(r#"<joint name="{name}" value="{value}"/>"#)).collect();
    format!(r#"<group_state name="{name}" group="{group}">{joints}</group_state>"#)
}

fn poses(files: &[(&str, &str)]) -> Vec<String> {
    let folder = folder_with(&[files, &[("kit/urdf/arm.urdf", ROBOT), ("kit/package.xml", "<package/>")]].concat());
    armini::load(folder.path().join("kit/urdf/arm.urdf")).unwrap().poses().skip(1).collect()
}

#[test]
fn the_one_of_this_robot_is_taken_and_first_that_named_like_it() {
    let [one, two, other] =
        [("r", "one"), ("r", "two"), ("s", "other")].map(|(robot, name)| srdf(robot, &state(name, "g", &[("a", "1")])));
    assert_eq!(poses(&[("kit/config/x.srdf", &one), ("kit/urdf/arm.srdf", &other)]), ["one"]);
    assert_eq!(poses(&[("kit/urdf/a.srdf", &one), ("kit/srdf/arm.srdf", &two)]), ["two"]);
    assert_eq!(poses(&[("kit/srdf/arm.srdf.xacro", &one.replace("one", "${1+1}"))]), ["2"]);
    assert!(poses(&[("kit/other/arm.srdf", &one), ("config/arm.srdf", &one)]).is_empty());
    assert_eq!(poses(&[("kit/urdf/arm.srdf", "<robot name='r'><group"), ("kit/config/x.srdf", &one)]), ["one"]);
}

#[test]
fn states_of_one_name_are_one_pose_unless_they_disagree() {
    let states = [
        ("home", "arm", "a"),
        ("Home", "hand", "c"),
        ("home", "all", "a"),
        ("home", "all", "a"),
        ("START", "arm", "a"),
    ];
    let body: String =
        states.iter().enumerate().map(|(at, own)| state(own.0, own.1, &[(own.2, &format!("0.{at}"))])).collect();
    assert_eq!(poses(&[("kit/urdf/arm.srdf", &srdf("r", &body))]), ["home", "home_all", "home_all_2", "START_arm"]);
}

#[test]
fn what_cannot_be_set_is_skipped_and_the_rest_survives_as_ini() {
    let joints = [("gone", "1"), ("a", "3"), ("b", "0.2"), ("c", "0.5"), ("d", "0"), ("e", "1 2 3 0 0 1 1")];
    let body = state("far out", "g", &joints)
        + r#"<disable_collisions link1="base" link2="ram"/><link name="base"><sphere radius="1"/></link>"#;
    let folder = folder_with(&[("arm.urdf", ROBOT), ("arm.srdf", &srdf("r", &body))]);
    assert_eq!(run(folder.path(), &["convert", "arm.urdf", "arm.ini"]).1, "");
    for file in ["arm.urdf", "arm.ini"] {
        let found = &pose(folder.path(), file, &["--pose", "far out"])["joints"];
        for (joint, value) in
            [("a", 1_f64.to_degrees()), ("b", 1_f64.to_degrees()), ("c", 0.5), ("e.y", 2.0), ("e.rz", 90.0)]
        {
            assert_near(found[joint].as_f64().unwrap(), value, 1e-8);
        }
    }
    let robot = armini::load(folder.path().join("arm.urdf")).unwrap();
    let checker = Checker::new(&robot, 0.0).unwrap();
    assert!(matches!(&checker.skips()[..], [skip] if skip.reason == armini::SkipReason::Touches));
}

#[test]
fn one_that_is_named_must_be_there_and_is_told_of_unknown_joints() {
    let text = srdf("r", &state("home", "g", &[("gone", "1"), ("a", "0,5")]));
    let folder = folder_with(&[("arm.urdf", ROBOT), ("x/named.srdf", &text)]);
    let said = run(folder.path(), &["check", "arm.urdf", "--srdf", "x/named.srdf"]).1;
    assert!(said.contains("no joint `gone`") && said.contains("`0,5`"), "{said}");
    for (model, file, words) in [
        ("arm.urdf", "absent.srdf", "cannot read"),
        ("arm.urdf", "arm.urdf", "not an SRDF"),
        ("crane", "x/named.srdf", "goes with a URDF"),
    ] {
        let (status, _, said) = outcome(armini(folder.path()).args(["check", model, "--srdf", file]));
        assert!(status == 1 && said.contains(words), "{said}");
    }
}

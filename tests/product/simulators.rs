//! What a simulator will get: collision shapes, inertia and dynamics, the warnings on them, and how they are converted.

use crate::convert::{folder_with, pose, run};
use crate::{armini, assert_fault, assert_near, model, outcome, seeded};
use armini::{Background, Checker, Loader, Marks, Picture, PictureOptions, Point, Projection, Style, Vector, View};
use proptest::prelude::*;
use std::{fs, path::Path};

const WEDGE: &str = "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

const ROBOT: &str = r#"<robot name="r">
<link name="base"><visual><geometry><box size="1 1 1"/></geometry></visual>
  <collision><geometry><box size="1 1 1"/></geometry></collision></link>
<link name="arm"><visual><geometry><cylinder radius="0.1" length="2"/></geometry></visual>
  <collision><origin xyz="0 0 0.5" rpy="0.1 0.2 0.3"/><geometry><box size="0.2 0.3 1"/></geometry></collision>
  <collision><geometry><mesh filename="wedge.obj" scale="0.5 0.5 0.5"/></geometry></collision>
  <inertial><origin xyz="0 0.01 0.2" rpy="0 0 1.5707963267948966"/><mass value="2.5"/>
    <inertia ixx="0.3" iyy="0.4" izz="0.2" ixy="0.01" ixz="0.02" iyz="0.03"/></inertial></link>
<link name="lamp"><visual><geometry><sphere radius="0.1"/></geometry></visual></link>
<link name="guard"><collision><geometry><sphere radius="0.25"/></geometry></collision></link>
<joint name="lift" type="prismatic"><parent link="base"/><child link="arm"/><origin xyz="0 0 2"/>
  <limit lower="0" upper="1" effort="300" velocity="0.25"/><dynamics damping="7" friction="1.5"/></joint>
<joint name="spin" type="continuous"><parent link="arm"/><child link="lamp"/><limit effort="0" velocity="3"/></joint>
<joint name="mount" type="fixed"><parent link="arm"/><child link="guard"/></joint>
</robot>"#;

/// The lines and messages of the warnings that `check` adds.
fn audit(path: &Path) -> Vec<(usize, String)> {
    let mut loaded = Loader::default().load(path);
    loaded.audit();
    assert!(!loaded.report.has_errors(), "{}", loaded.report);
    loaded.report.diagnostics().iter().map(|own| (own.location().unwrap().line(), own.message().to_owned())).collect()
}

fn audit_text(name: &str, text: &str) -> Vec<(usize, String)> {
    audit(&folder_with(&[(name, text), ("wedge.obj", WEDGE)]).path().join(name))
}

#[track_caller]
fn assert_one_warning(name: &str, text: &str, line: usize, words: &str) {
    let found = audit_text(name, text);
    assert!(matches!(&found[..], [(at, message)] if *at == line && message.contains(words)), "{found:?}");
}

#[test]
fn urdf_to_ini_and_back_keeps_what_a_simulator_needs() {
    let folder = folder_with(&[("a.urdf", ROBOT), ("wedge.obj", WEDGE)]);
    for step in [["a.urdf", "b.ini"], ["b.ini", "c.urdf"]] {
        assert_eq!(run(folder.path(), &["convert", step[0], step[1]]).1, "");
    }
    let robot = urdf_rs::read_file(folder.path().join("c.urdf")).unwrap();
    let link = |name| robot.links.iter().find(|link| link.name == name).unwrap();
    let counts = ["base", "arm", "lamp", "guard"].map(|name| [link(name).visual.len(), link(name).collision.len()]);
    assert_eq!(counts, [[1, 1], [1, 2], [1, 0], [0, 1]]);
    let (collision, inertial) = (&link("arm").collision[0], &link("arm").inertial);
    assert!(matches!(&collision.geometry, urdf_rs::Geometry::Box { size } if size.0 == [0.2, 0.3, 1.0]));
    assert_eq!(collision.origin.xyz.0, [0.0, 0.0, 0.5]);
    collision.origin.rpy.iter().zip([0.1, 0.2, 0.3]).for_each(|(&found, angle)| assert_near(found, angle, 1e-11));
    // A quarter turn about Z takes x to y, and y to -x.
    let urdf_rs::Inertia { ixx, iyy, izz, ixy, ixz, iyz } = inertial.inertia;
    assert_eq!([inertial.mass.value, ixx, iyy, izz, ixy, ixz, iyz], [2.5, 0.4, 0.3, 0.2, -0.01, -0.03, 0.02]);
    assert_eq!(inertial.origin.xyz.0, [0.0, 0.01, 0.2]);
    let joint = |name| robot.joints.iter().find(|joint| joint.name == name).unwrap();
    let dynamics = joint("lift").dynamics.as_ref().unwrap();
    assert_eq!([joint("lift").limit.effort, joint("lift").limit.velocity], [300.0, 0.25]);
    assert_eq!([dynamics.damping, dynamics.friction], [7.0, 1.5]);
    assert_eq!([joint("spin").limit.effort, joint("spin").limit.velocity], [0.0, 3.0]);
}

#[test]
fn mjcf_keeps_the_same_but_the_limit_of_speed() {
    let folder = folder_with(&[("a.urdf", ROBOT), ("wedge.obj", WEDGE)]);
    assert!(run(folder.path(), &["convert", "a.urdf", "b.xml"]).1.ends_with("not carried over: limits of speed\n\n"));
    run(folder.path(), &["convert", "b.xml", "c.urdf"]);
    let robot = urdf_rs::read_file(folder.path().join("c.urdf")).unwrap();
    let counts = Vec::from_iter(robot.links.iter().map(|link| [link.visual.len(), link.collision.len()]));
    assert_eq!(counts, [[1, 1], [1, 2], [1, 0], [0, 1]]);
    let dynamics = armini::load(folder.path().join("b.xml")).unwrap().joint("lift").unwrap().dynamics;
    assert_eq!([dynamics.max_effort, dynamics.damping, dynamics.friction], [300.0, 7.0, 1.5].map(Some));
}

#[test]
fn an_mjcf_joint_gives_what_its_actuators_can() {
    let text = r#"<mujoco><default><general forcerange="-4 5"/></default><worldbody><body><geom size="1"/>
        <joint name="a"/><joint name="b" actuatorfrcrange="-3 3" axis="1 0 0"/><joint name="c" axis="0 1 0"/></body></worldbody>
        <actuator><motor joint="a" gear="10" ctrlrange="-2 2"/><position joint="a"/><position joint="b"/>
        <position joint="c" forcelimited="false"/></actuator></mujoco>"#;
    let robot = armini::load(folder_with(&[("a.xml", text)]).path().join("a.xml")).unwrap();
    assert_eq!(Vec::from_iter(robot.joint_infos().map(|own| own.dynamics.max_effort)), [Some(25.0), Some(3.0), None]);
}

#[test]
fn an_ini_model_collides_by_its_shapes_each_as_a_whole() {
    let text = "[MODEL]\nUnit = mm\n[OBJECT a]\nAxis = Z\nType = slide\nMaxSpeed = 50\nMass = 3\nBox = 10, 10, 10 | color red\n\
        Box = 2, 20, 2 | color blue\nCylinder = 1, 30 | turn 90, 0, 0 | cut\nSphere = 1 | visual";
    let folder = folder_with(&[("a.ini", text)]);
    run(folder.path(), &["convert", "a.ini", "a.urdf"]);
    let robot = urdf_rs::read_file(folder.path().join("a.urdf")).unwrap();
    assert_eq!([robot.links[1].visual.len(), robot.links[1].collision.len()], [3, 1]);
    assert_eq!([robot.links[1].inertial.mass.value, robot.joints[0].limit.velocity], [3.0, 0.05]);
}

#[test]
fn mjcf_holds_whole_shapes_and_a_motor_for_each_driven_value() {
    let ini =
        "[OBJECT a]\nType = ball\nMaxEffort = 4\nBox = 9,9,9 | color red\nBox = 2,20,2 | color blue\nSphere = 5 | cut";
    let mjcf = r#"<mujoco><worldbody><body><joint armature="1"/><geom type="capsule" size="1" fromto="0 0 0 1 2 3"/></body></worldbody></mujoco>"#;
    let folder = folder_with(&[("a.ini", ini), ("b.xml", mjcf)]);
    let converted = |from| {
        let said = run(folder.path(), &["convert", from, "out.xml"]).1;
        (fs::read_to_string(folder.path().join("out.xml")).unwrap(), said)
    };
    let (text, _) = converted("a.ini");
    let colliding = text.lines().filter(|line| line.contains("<geom type") && !line.contains("contype"));
    assert_eq!([colliding.count(), text.matches(r#"forcerange="-4 4""#).count()], [1, 3]);
    let (text, said) = converted("b.xml");
    assert!(text.matches("<geom type").count() == 1 && text.contains("capsule") && said.contains("armature"), "{text}");
}

#[test]
fn collision_shapes_replace_the_drawn_ones_in_a_clash_check() {
    let gap = |shapes: &str| {
        let mechanism = model(&format!("[OBJECT a]\nBox = 2,2,2\n[OBJECT b]\nAt = 10,0,0\nAxis = Z\n{shapes}"));
        let found = Checker::new(&mechanism, 0.0).unwrap().at(&mechanism.start());
        (found.closest.map(|closest| closest.gap.round()), mechanism.triangle_count())
    };
    assert_eq!(gap("Box = 8,1,1"), (Some(5.0), 24));
    assert_eq!(gap("Box = 8,1,1\nBox = 4,1,1 | collision"), (Some(7.0), 24));
    assert_eq!(gap("Box = 8,1,1 | visual\nBox = 2,1,1"), (Some(8.0), 36));
    assert_eq!(gap("Box = 8,1,1 | visual"), (None, 24));
}

#[test]
fn a_collision_mesh_is_read_only_when_it_is_needed() {
    let text = "[OBJECT a]\nBox = 1,1,1\n[OBJECT b]\nAxis = X\nBox = 1,1,1\nMesh = broken.stl | move 2,0,0 | collision";
    let folder = folder_with(&[("a.ini", text), ("broken.stl", "not a mesh")]);
    assert_eq!(run(folder.path(), &["render", "a.ini", "-o", "a.png"]).1, "");
    assert!(run(folder.path(), &["check", "a.ini"]).1.starts_with("warning: cannot read the mesh broken.stl"));
    assert!(run(folder.path(), &["convert", "a.ini", "a.urdf"]).1.contains("broken.stl"));
    assert_eq!(outcome(armini(folder.path()).args(["clash", "a.ini"])).0, 1);
    assert!(outcome(armini(folder.path()).args(["convert", "a.ini", "broken.stl"])).2.contains("never replaced"));
}

#[test]
fn what_is_stated_of_a_mass_replaces_only_that_part() {
    let measure = |keys: &str| {
        let text = format!(
            "[OBJECT a]\nAxis = Z\nMass = 6\nBox = 1,1,1 | move 2,0,0\n{keys}\n[LINKS]\na = t^2 / 2 * 180 / pi\n\
             [OBJECT t]\nType = slide\nAxis = X\nSpeed = 1\n[MODEL]\nGravity = 0\n[MEASURES]\nf = effort(t)"
        );
        let folder = folder_with(&[("a.ini", &text)]);
        pose(folder.path(), "a.ini", &["--set", "t=1"])["measures"]["f"].as_f64().unwrap()
    };
    // At 1 rad/s² and 1 rad/m, the force is the moment about the pivot. The cube's own is 1.
    assert_near(measure(""), 1.0 + 24.0, 1e-3);
    assert_near(measure("CenterOfMass = 1, 0, 0"), 1.0 + 6.0, 1e-3);
    assert_near(measure("Inertia = 3, 3, 5"), 5.0 + 24.0, 1e-3);
}

#[test]
fn misused_keys_and_steps_are_errors_on_their_lines() {
    assert_fault("[OBJECT a]\nAxis = X\nDamping = -1", 3, "cannot be negative");
    assert_fault("[OBJECT a]\nMass = 1\nInertia = 1, 2, 3, 4", 3, "or 6");
    assert_fault("[OBJECT a]\nMaxEffort = 1", 2, "does nothing here");
    assert_fault("[OBJECT a]\nBox = 2,2,2\nBox = 1,1,1 | collision | cut", 3, "only one of");
    assert_fault("[OBJECT a]\nBox = 2,2,2\nBox = 3,1,1 | visual\nSphere = 1 | cut", 3, "must all be `visual`");
    assert_fault("[OBJECT a]\nRope = 1, 0,0,0, a, 1,1,1 | collision", 2, "a rope takes no step");
}

#[test]
fn each_format_is_warned_on_the_line_at_fault() {
    let changed = |from: &str, to: &str| ROBOT.replacen(from, to, 1);
    assert_eq!(audit_text("a.urdf", ROBOT), []);
    assert_one_warning("a.urdf", &changed("2.5", "-2.5"), 7, "negative mass");
    assert_one_warning("a.urdf", &changed(r#"ixy="0.01""#, r#"ixy="0.9""#), 8, "moment is negative");
    assert_one_warning("a.urdf", &changed("0 0.01 0.2", "0 10 200"), 7, "centre of mass");
    assert_one_warning("a.urdf", &changed("0.5 0.5 0.5", "500 500 500"), 6, "500 m across");
    assert_one_warning("a.urdf", &changed(r#"radius="0.25""#, r#"radius="250""#), 10, "500 m across");
    assert_one_warning("a.urdf", &changed("wedge", "absent"), 6, "absent.obj");
    let ini = "[OBJECT a]\nBox = 1,1,1\nMass = 1\nInertia = 1, 1, 2\nSphere = 1 | move 1,0,0 | collision";
    assert_eq!(audit_text("a.ini", ini), []);
    assert_one_warning("a.ini", &ini.replace("1, 2", "1, 3"), 4, "more than the other two");
    assert_one_warning("a.ini", &ini.replace("move 1", "move 50"), 5, "48.5 m away");
    let mjcf = "<mujoco><compiler angle='radian'/><worldbody><body><geom size='1'/>\n<joint range='-3 3'/>\n\
        <inertial pos='0 0 1' mass='1' diaginertia='1 1 1'/></body></worldbody></mujoco>";
    assert_eq!(audit_text("a.xml", mjcf), []);
    assert_one_warning("a.xml", &mjcf.replace("-3 3", "-170 120"), 2, "degrees");
    assert_eq!(audit_text("a.xml", &mjcf.replace("-3 3", "-170 120").replace("radian", "degree")), []);
    assert_eq!(audit_text("a.xml", &mjcf.replace("-3 3", "-31.416 31.416")), []);
    assert_one_warning("a.xml", &mjcf.replace("0 0 1", "0 0 100"), 3, "centre of mass");
}

#[test]
fn expanded_xacro_keeps_pieces_of_text_apart() {
    let text = r#"<robot name="r"><link name="a"/><xacro:macro name="m" params="v">${v}</xacro:macro>
        <gazebo><xyz><xacro:m v="1"/> <xacro:m v="2"/></xyz></gazebo></robot>"#;
    let folder = folder_with(&[("a.xacro", text)]);
    run(folder.path(), &["convert", "a.xacro", "a.urdf"]);
    assert!(fs::read_to_string(folder.path().join("a.urdf")).unwrap().contains("<xyz>1 2</xyz>"));
}

#[test]
fn expanded_xacro_finds_its_meshes_from_another_folder() {
    let text = r#"<robot name="r"><link name="a"><visual><geometry><mesh filename="wedge.obj" scale="${1+1}"/></geometry></visual>
        </link><gazebo><uri>$(find absent)/a.yaml</uri></gazebo></robot>"#;
    let folder = folder_with(&[("a.xacro", text), ("wedge.obj", WEDGE)]);
    fs::create_dir(folder.path().join("out")).unwrap();
    assert!(run(folder.path(), &["convert", "a.xacro", "out/a.urdf"]).1.contains("cannot find the package `absent`"));
    assert_eq!(pose(folder.path(), "out/a.urdf", &[])["bounds"][1], serde_json::json!([2.0, 2.0, 2.0]));
    fs::write(folder.path().join("a.xacro"), text.replace("$(find absent)", "${typo}")).unwrap();
    let (status, _, said) = outcome(armini(folder.path()).args(["convert", "a.xacro", "b.urdf"]));
    assert!(status == 1 && said.contains("typo") && !folder.path().join("b.urdf").exists(), "{said}");
}

/// What is seen along -Z through each of these points of a model, with some marks on.
fn seen_at(text: &str, marks: Marks, points: &[[f64; 2]]) -> Vec<u32> {
    let view = View { style: Some(Style::Flat), shading: Some(0.0), from: Some(Vector::z()), ..View::default() };
    let view = View { projection: Some(Projection::Orthographic), background: Some(Background::Transparent), ..view };
    let (mechanism, size) = (model(text), [200, 200]);
    let options = PictureOptions { size, view, marks, antialias: false };
    let mut picture = Picture::new(&mechanism, &mechanism.start(), &options).unwrap();
    let (lens, image) = (picture.camera.lens(size), picture.draw(&mechanism.start()));
    let alpha = |&[x, y]: &[f64; 2]| {
        let at = lens.project(&Point::new(x, y, 0.0)).unwrap();
        image.pixels()[at.y as usize * size[0] + at.x as usize] >> 24
    };
    points.iter().map(alpha).collect()
}

#[test]
fn collision_shapes_and_inertia_boxes_are_solid_within_a_faint_outside() {
    // 3 kg in a box of 2 × 6 × 4, whose centre is at x = 2.
    let text = "[OBJECT a]\nBox = 10, 10, 10\nBox = 2, 20, 2 | move -3, 0, 0 | collision\n\
        Mass = 3\nCenterOfMass = 2, 0, 0\nInertia = 13, 5, 10";
    let kinds = |marks, points: &[[f64; 2]]| {
        let kind = |alpha| {
            if alpha == 255 {
                '#'
            } else if alpha == 0 {
                ' '
            } else {
                '.'
            }
        };
        String::from_iter(seen_at(text, marks, points).into_iter().map(kind))
    };
    let points = [[-3.0, 0.0], [-3.0, 5.3], [0.8, 0.0], [1.2, 2.8], [2.8, -2.8], [2.8, 3.2]];
    assert_eq!(kinds(Marks::default(), &points), "# ####");
    assert_eq!(kinds(Marks { collisions: true, ..Marks::default() }, &points), "##....");
    assert_eq!(kinds(Marks { inertia: true, ..Marks::default() }, &points), ". .##.");
    assert_eq!(kinds(Marks { collisions: true, ..Marks::default() }, &[[-3.0, 9.5]]), "#");
}

proptest! {
    #![proptest_config(seeded(48))]

    /// A box of any size and shape, anywhere on its link, with its inertia rounded as people write it.
    #[test]
    fn a_sound_link_draws_no_warning(powers in prop::array::uniform3(-4.0..3.0_f64), shift in 0.0..20.0_f64, turn in 0.0..3.0) {
        let [x, y, z] = powers.map(|power| 10_f64.powf(power));
        let [ixx, iyy, izz] = [y * y + z * z, x * x + z * z, x * x + y * y].map(|sum| sum / 12.0);
        let origin = format!(r#"<origin xyz="{} 0 0" rpy="{turn} 1 {turn}"/>"#, shift * x);
        let shape = format!(r#"{origin}<geometry><box size="{x} {y} {z}"/></geometry>"#);
        let text = format!(
            r#"<robot name="r"><link name="a"><visual>{shape}</visual><collision>{shape}</collision><inertial>{origin}
            <mass value="1"/><inertia ixx="{ixx:.2e}" iyy="{iyy:.2e}" izz="{izz:.2e}"/></inertial></link></robot>"#
        );
        prop_assert_eq!(audit_text("a.urdf", &text), []);
    }
}

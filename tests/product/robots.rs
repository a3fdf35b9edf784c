//! Robots through the commands: the files that they name, their packages, and which way is up in their meshes.

use crate::convert::folder_with;
use crate::{armini, assert_near, outcome};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

const STL: &str = "solid\nfacet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 3\nendloop\nendfacet\nendsolid\n";
const OBJ: &str = "mtllib paint/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3\n";
const BOX: &str = r#"<visual><geometry><box size="1 1 1"/></geometry></visual>"#;

fn run(folder: &TempDir, line: &str) -> (i32, String, String) {
    outcome(armini(folder.path()).args(line.split(' ')))
}

fn mesh(role: &str, address: &str) -> String {
    format!(r#"<{role}><geometry><mesh filename="{address}"/></geometry></{role}>"#)
}

fn robot(in_link: &str, after: &str) -> String {
    format!(r#"<robot name="r"><link name="base">{in_link}</link>{after}</robot>"#)
}

#[track_caller]
fn assert_kept(folder: &TempDir, command: &str, file: &str) {
    let before = fs::read(folder.path().join(file)).unwrap();
    let (status, _, said) = run(folder, command);
    assert!(status == 1 && said.contains("never replaced"), "{command}: {said}");
    assert_eq!(fs::read(folder.path().join(file)).unwrap(), before);
}

#[test]
fn a_side_file_never_replaces_a_collision_mesh() {
    let source = robot(&(mesh("visual", "base.stl") + &mesh("collision", "robot_meshes/base.stl")), "");
    let folder = folder_with(&[("source.urdf", &source), ("base.stl", STL), ("robot_meshes/base.stl", "coarse")]);
    assert_kept(&folder, "convert source.urdf robot.urdf", "robot_meshes/base.stl");
    assert!(!folder.path().join("robot.urdf").exists());
}

#[test]
fn no_output_replaces_a_file_that_is_named_but_not_drawn() {
    let collisions = ["package://kit/hull.obj", "hull.dae", "hull.gltf", "SHOUT.STL"].map(|at| mesh("collision", at));
    let rest = r#"<material name="unused"><texture filename="unused.png"/></material>
        <gazebo><mesh><uri> model://kit/sim.stl </uri></mesh></gazebo>
        <mujoco><compiler meshdir="assets"/><asset><mesh file="pad.stl"/></asset></mujoco>
        <xacro:include filename="part.xacro"/><xacro:part side="left"/>
        <xacro:if value="false"><xacro:include filename="spare.urdf"/></xacro:if>"#;
    let part = r#"<robot><xacro:macro name="part" params="side"><gazebo><mesh filename="${side}.stl"/></gazebo>
        </xacro:macro></robot>"#;
    let (arm, spare) = (robot(&(collisions.concat() + BOX), rest), robot(&mesh("visual", "spare.stl"), ""));
    let pictures = ["unused.png", "paint/dents 2.png", "dae.png", "gltf.png"];
    let meshes = ["shout.stl", "sim.stl", "assets/pad.stl", "left.stl", "spare.stl", "data.glb"];
    let mut files = vec![
        ("rig.ini", "[OBJECT arm]\nInclude = kit/arm.xacro"),
        ("kit/arm.xacro", &arm),
        ("kit/part.xacro", part),
        ("kit/spare.urdf", &spare),
        ("kit/hull.obj", OBJ),
        ("kit/paint/a.mtl", "newmtl a\nmap_Bump -bm 2 dents 2.png"),
        ("kit/hull.dae", "<COLLADA><image><init_from>dae.png</init_from></image></COLLADA>"),
        (
            "kit/hull.gltf",
            r#"{"asset":{"version":"2.0"},"images":[{"uri":"gltf.png"}],"buffers":[{"uri":"data.glb"}]}"#,
        ),
        ("kit/other.stl", "not named"),
    ];
    let named: Vec<_> = pictures.iter().chain(&meshes).map(|name| format!("kit/{name}")).collect();
    files.extend(named.iter().map(|name| (name.as_str(), "precious")));
    let folder = folder_with(&files);
    for file in named.iter().map(String::as_str).chain(["kit/hull.obj", "kit/spare.urdf"]) {
        let command =
            if file.ends_with("png") { ["render", "rig.ini", "-o"].to_vec() } else { vec!["convert", "rig.ini"] };
        let (status, _, said) = outcome(armini(folder.path()).args(command).arg(file));
        assert!(status == 1 && said.contains("never replaced"), "{file}: {said}");
    }
    assert!(named.iter().all(|file| fs::read(folder.path().join(file)).unwrap() == b"precious"));
    assert_kept(&folder, "convert rig.ini kit/paint/a.obj", "kit/paint/a.mtl");
    assert_eq!(run(&folder, "convert rig.ini kit/other.stl").0, 0);
}

#[test]
fn a_package_option_must_name_a_folder_and_a_package() {
    let (user, plain) = (robot(&mesh("collision", "package://kit/a.stl"), ""), robot(BOX, ""));
    let folder = folder_with(&[("user.urdf", &user), ("plain.urdf", &plain), ("there/a.stl", STL)]);
    let (status, _, said) = run(&folder, "pose user.urdf --package kit=nowhere");
    assert!(status == 1 && said.contains("no folder nowhere"), "{said}");
    let (status, _, said) = run(&folder, "pose user.urdf --package kitt=there");
    assert!(status == 0 && said.contains("`kitt`") && said.contains("did you mean `kit`"), "{said}");
    let (status, _, said) = run(&folder, "check user.urdf plain.urdf --package kit=there");
    assert!(status == 0 && !said.contains("--package"), "{said}");
}

#[test]
fn collada_is_turned_by_its_up_axis_only_when_asked() {
    let dae = |up: &str| {
        format!(
            r##"<COLLADA><asset>{up}</asset><geometry id="g"><mesh>
            <source id="p"><float_array>0 0 0 1 0 0 0 2 3</float_array></source>
            <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
            <triangles><input semantic="VERTEX" source="#v"/><p>0 1 2</p></triangles></mesh></geometry></COLLADA>"##
        )
    };
    let as_written = [0, 0, 0, 1, 2, 3];
    // By the specification, right, up and in are -Y X Z for X_UP, X Y Z for Y_UP, and X Z -Y for Z_UP.
    for (up, command, expected) in [
        ("<up_axis>Y_UP</up_axis>", "a.urdf", as_written),
        ("<up_axis>Y_UP</up_axis>", "a.urdf --collada-up file", [0, -3, 0, 1, 0, 2]),
        ("", "a.dae --collada-up file", [0, -3, 0, 1, 0, 2]),
        ("<up_axis>X_UP</up_axis>", "a.urdf --collada-up file", [-2, -3, 0, 0, 0, 1]),
        ("<up_axis>Z_UP</up_axis>", "a.urdf --collada-up file", as_written),
        ("<up_axis>Z_UP</up_axis>", "a.ini --collada-up file", [0, 0, -2, 1, 3, 0]),
    ] {
        let urdf = robot(&mesh("visual", "a.dae"), "");
        let folder = folder_with(&[("a.dae", &dae(up)), ("a.urdf", &urdf), ("a.ini", "[OBJECT a]\nMesh = a.dae")]);
        let printed: Value = serde_json::from_str(&run(&folder, &format!("pose {command} --json")).1).unwrap();
        for (at, expected) in expected.into_iter().enumerate() {
            assert_near(printed["bounds"][at / 3][at % 3].as_f64().unwrap(), expected.into(), 1e-9);
        }
    }
}

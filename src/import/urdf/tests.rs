use super::visuals::NEUTRAL;
use crate::appearance::Color;
use crate::import::testing::{Folder, damaged};
use crate::model::{Range, palette};
use proptest::prelude::*;

const ARM: &str = r#"<robot name="arm">
<link name="base"><visual><geometry><box size="1 2 3"/></geometry><material name="late"/></visual></link>
<link name="hand"><visual><origin rpy="0 1 0"/><geometry><cylinder radius="1" length="2"/></geometry></visual></link>
<link name="finger"/>
<joint name="wrist" type="revolute"><parent link="base"/><child link="hand"/><origin xyz="0 0 1"/>
<axis xyz="0 0 1"/><limit lower="-1" upper="1"/></joint>
<joint name="grip" type="prismatic"><parent link="hand"/><child link="finger"/><mimic joint="wrist" offset="2"/></joint>
<material name="late"><color rgba="0 0.5 1 1"/></material>
</robot>"#;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";

fn showing(address: &str) -> String {
    format!(
        r#"<robot><link name="a"><visual><geometry><mesh filename="{address}"/></geometry></visual></link></robot>"#
    )
}

#[test]
fn a_second_byte_order_mark_does_not_shift_the_text() {
    let marked = |text: &str| format!("\u{feff}\u{feff}{text}");
    let mut folder = Folder::with(&[("arm.urdf", &marked(ARM)), ("bad.urdf", &marked("é<robot é/>"))]);
    assert_eq!(folder.model("arm.urdf").joints().collect::<Vec<_>>(), ["wrist", "grip"]);
    folder.refuses("bad.urdf", &["bad.urdf:1"]);
}

#[test]
fn materials_follow_rviz() {
    let visual = |material: &str| format!(r#"<visual><geometry><sphere radius="1"/></geometry>{material}</visual>"#);
    let visuals = [
        r#"<material name="green"/>"#,
        r#"<material name="green"><color rgba="0 1 0 1"/></material>"#,
        r#"<material name="green"><color rgba="1 0 0 1"/></material>"#,
        r#"<material name=""><color rgba="0 0 1 1"/></material>"#,
        r#"<material name=""/>"#,
        r#"<material name="unknown"/>"#,
        "",
    ];
    let text = format!(r#"<robot><link name="a">{}</link></robot>"#, visuals.map(visual).concat());
    let colors = Folder::with(&[("a.urdf", &text)]).model("a.urdf").colors();
    assert_eq!(colors[..4], [0x00ff00, 0x00ff00, 0x00ff00, 0x0000ff].map(Color::hex));
    assert_eq!(colors[4..], [NEUTRAL, NEUTRAL, Color::hex(0x00ff00)]);
}

#[test]
fn the_palette_serves_only_a_robot_with_no_colours() {
    let plain = ARM.replace(r#"<material name="late"/>"#, "");
    let by_mesh = plain.replace(r#"<box size="1 2 3"/>"#, r#"<mesh filename="a.obj"/>"#);
    let mut folder = Folder::with(&[("arm.urdf", ARM), ("plain.urdf", &plain), ("mesh.urdf", &by_mesh)]);
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl red\n{TRIANGLE}"));
    folder.write("a.mtl", "newmtl red\nKd 1 0 0");
    assert_eq!(folder.model("arm.urdf").colors()[1], NEUTRAL);
    assert_eq!(folder.model("mesh.urdf").colors(), [Color::hex(0xff0000), NEUTRAL]);
    assert_eq!(folder.model("plain.urdf").colors(), [palette(0), palette(1)]);
}

#[test]
fn a_near_miss_is_a_warning_with_its_line() {
    for (right, wrong, line, meant) in [
        ("rpy=", "ryp=", "a.urdf:3", "`rpy`"),
        ("<origin xyz", "<orgin xyz", "a.urdf:5", "`origin`"),
        ("<mimic", "<Mimic", "a.urdf:7", "`mimic`"),
        ("offset=", "offset\u{200b}=", "a.urdf:7", "200b"),
        (r#"<link name="finger"/>"#, r#"<link name="finger"><colision/></link>"#, "a.urdf:4", "`collision`"),
    ] {
        Folder::with(&[("a.urdf", &ARM.replace(right, wrong))]).warns("a.urdf", &[line, meant]);
    }
}

#[test]
fn other_tools_elements_draw_no_warning() {
    let foreign = r#"<link name="finger"><contact><lateral_friction value="1"/></contact><drake:visual/></link>
        <gazebo><Visual/><joint><limits/></joint></gazebo><mujoco/><transmission><joint nme="a"/></transmission>"#;
    let text = ARM.replace(r#"<link name="finger"/>"#, foreign).replace("<limit", r#"<dynamics D="1" K="2"/><limit"#);
    assert_eq!(Folder::with(&[("a.urdf", &text)]).warnings("a.urdf"), "");
}

#[test]
fn an_address_needs_no_package_and_may_come_from_another_machine() {
    for address in [
        "package://a.obj",
        "package:///a.obj",
        "package://../a.obj",
        "package:///kit/a.obj",
        "/opt/ros/jazzy/share/kit/a.obj",
        r"file:///C:\ws\install\share\kit\a.obj",
    ] {
        let files = [("kit/urdf/a.urdf", &*showing(address)), ("kit/a.obj", TRIANGLE)];
        let mut folder = Folder::with(&files);
        folder.write("kit/package.xml", "<package><name>kit</name></package>");
        assert_eq!(folder.warnings("kit/urdf/a.urdf"), "");
        assert_eq!(folder.model("kit/urdf/a.urdf").model.triangle_count(), 1);
    }
}

#[test]
fn a_stand_in_for_a_package_is_announced_and_serves_only_one() {
    let using = |packages: &[&str]| {
        let visual =
            |name| format!(r#"<visual><geometry><mesh filename="package://{name}/a.obj"/></geometry></visual>"#);
        format!(r#"<robot><link name="a">{}</link></robot>"#, packages.iter().map(visual).collect::<String>())
    };
    let mut folder = Folder::with(&[("arm/a.obj", TRIANGLE)]);
    for packages in [["arm", "hand"], ["hand", "arm"], ["hand", "tool"]] {
        folder.write("arm/a.urdf", using(&packages));
        folder.refuses("arm/a.urdf", &["cannot find", packages[0], packages[1]]);
    }
    folder.write("arm/package.xml", "<package><name>arm</name></package>");
    folder.write("arm/a.urdf", using(&["hand", "arm"]));
    folder.warns("arm/a.urdf", &["`hand`", "`arm`", "--package hand=DIR"]);
    folder.write("arm/a.urdf", using(&["arm", "hand", "tool"]));
    folder.refuses("arm/a.urdf", &["cannot find", "`hand`", "`tool`"]);
}

#[test]
fn a_link_that_is_only_a_frame_may_have_a_blank_mesh() {
    let mut folder = Folder::with(&[("a.urdf", &showing("a.stl")), ("b.urdf", &showing(""))]);
    folder.warns("b.urdf", &["`filename` is empty"]);
    for blank in [vec![0; 84], format!("{:80}", "solid tool").into(), "solid a\nendsolid a\n".into()] {
        folder.write("a.stl", blank);
        folder.warns("a.urdf", &["a.stl has no faces"]);
        folder.refuses("a.stl", &["no faces"]);
    }
    for broken in [vec![], vec![0; 134], "solid a\n".into(), "solid a\nfacet\nendfacet\nendsolid".into()] {
        folder.write("a.stl", broken);
        folder.refuses("a.urdf", &["a.stl", "empty"]);
    }
}

#[test]
fn a_declared_encoding_is_used_unless_the_file_is_utf8() {
    let mut folder = Folder::with(&[]);
    for name in [&b"\xe9paule"[..], "épaule".as_bytes()] {
        let start = b"<?xml version='1.0' encoding='iso-8859-1'?><robot><link name='";
        folder.write("a.urdf", [start, name, b"'/></robot>"].concat());
        assert_eq!(folder.model("a.urdf").model.objects.raw[0].name, "épaule");
    }
}

#[test]
fn an_srdf_is_called_one() {
    for body in [r#"<group name="arm"/>"#, r#"<xacro:include filename="gone.xacro"/><disable_collisions/>"#] {
        Folder::with(&[("a.xml", &format!("<robot>{body}</robot>"))]).refuses("a.xml", &["SRDF"]);
    }
}

#[test]
fn the_files_that_are_not_drawn_are_not_watched() {
    let mut folder = Folder::with(&[("a.urdf", &showing("a.obj").replace("visual", "collision")), ("a.obj", TRIANGLE)]);
    assert_eq!(
        Vec::from_iter(folder.load("a.urdf").files.into_keys()),
        ["a.srdf", "a.urdf"].map(|name| folder.path(name))
    );
}

#[test]
fn one_run_reports_every_fault_on_its_line() {
    let text = ARM.replace("1 2 3", "1 2").replace("0 0 1\"/>\n", "0 0 1m\"/>\n").replace("prismatic", "prismatc");
    let mut folder = Folder::with(&[("a.urdf", &text)]);
    folder.refuses("a.urdf", &["a.urdf:2", "takes 3 numbers", "a.urdf:5", "`1m`", "a.urdf:7", "`prismatic`"]);
    assert_eq!(folder.load("a.urdf").report.diagnostics().len(), 3);
}

#[test]
fn faults_of_structure_are_named() {
    let cases: [(String, &[&str]); 7] = [
        (ARM.replace("</robot>", r#"<link name="stray"/></robot>"#), &["`base` and `stray`", "root"]),
        (ARM.replace("\"finger\"/>\n", "\"hand\"/>\n"), &["two links named `hand`"]),
        (ARM.replace("\"grip\"", "\"wrist\""), &["two joints named `wrist`"]),
        (ARM.replace("joint=\"wrist\"", "joint=\"wrst\""), &["no joint `wrst`", "did you mean `wrist`"]),
        (ARM.replace("parent link=\"base\"", "parent link=\"finger\""), &["ring"]),
        (ARM.replacen("</visual>", "", 1), &["`</link>` does not close <visual>", "a.urdf:2"]),
        ("<robot>".repeat(100_000), &["deeper than the limit"]),
    ];
    for (text, words) in cases {
        Folder::with(&[("a.urdf", &text)]).refuses("a.urdf", words);
    }
}

#[test]
fn what_ros_forgives_is_forgiven() {
    let text = ARM.replace("<link name=\"finger\"/>", "<!-- a -- b --><link name='finger' note='a < b & c'/>");
    let text = text.replace(r#"lower="-1" upper="1""#, r#"lower="-inf" upper="1e16""#);
    let arm = Folder::with(&[("a.xml", &text)]).model("a.xml");
    assert_eq!(arm.model.dofs.raw[0].limits, Range::ALL);
}

#[test]
fn packages_are_found_in_order() {
    let mut folder = Folder::with(&[
        ("src/robot/urdf/a.urdf", &showing("package://parts/my%20mesh.obj")),
        ("src/robot/my mesh.obj", TRIANGLE),
    ]);
    let height = |folder: &mut Folder| folder.model("src/robot/urdf/a.urdf").model.size;
    assert_eq!(height(&mut folder), 2.0);
    folder.write("src/vendor/checkout/package.xml", "<package><name> parts </name></package>");
    folder.write("src/vendor/checkout/my mesh.obj", TRIANGLE.replace("0 2 0", "0 3 0"));
    assert_eq!(height(&mut folder), 3.0);
    folder.write("elsewhere/my mesh.obj", TRIANGLE.replace("0 2 0", "0 4 0"));
    folder.loader.options.packages = vec![("parts".into(), folder.path("elsewhere"))];
    assert_eq!(height(&mut folder), 4.0);
}

#[test]
fn a_missing_mesh_lists_and_watches_the_places_tried() {
    let mut folder = Folder::with(&[("urdf/a.urdf", &showing("package://parts/b.obj"))]);
    let beside = folder.path("").canonicalize().unwrap().join("b.obj");
    folder.refuses("urdf/a.urdf", &["package://parts/b.obj", &beside.to_string_lossy(), "--package parts=DIR"]);
    let loaded = folder.load("urdf/a.urdf");
    assert!(loaded.mechanism.is_some() && loaded.files.contains_key(&beside));
}

#[test]
fn an_ini_model_mounts_a_part_on_an_included_robot() {
    let ini = "[MODEL]\nUnit = cm\n[OBJECT arm]\nInclude = a.urdf\n[OBJECT tool]\nParent = arm.finger\nAt = 1, 0, 0";
    let rig = Folder::with(&[("a.urdf", ARM), ("a.ini", ini)]).model("a.ini");
    let tool = rig.frame(&rig.start(), "tool").unwrap().translation.vector;
    assert!((tool - crate::geometry::Vector::new(201.0, 100.0, 0.0)).norm() < 1e-9, "{tool}");
}

#[test]
fn a_long_chain_needs_no_stack() {
    let link = |at: usize| {
        let ends = format!(r#"<parent link="{}"/><child link="{at}"/>"#, at - 1);
        format!(r#"<link name="{at}"/><joint name="{at}" type="fixed">{ends}<origin xyz="1 0 0"/></joint>"#)
    };
    let text = format!(r#"<robot><link name="0"/>{}</robot>"#, (1..=30_000).map(link).collect::<String>());
    let chain = Folder::with(&[("a.urdf", &text)]).model("a.urdf");
    assert_eq!(chain.frame(&chain.start(), "30000").unwrap().translation.x, 30_000.0);
}

#[test]
fn every_prefix_is_refused() {
    let mut folder = Folder::with(&[]);
    for length in 0..ARM.len() {
        folder.write("a.urdf", &ARM[..length]);
        folder.refuses("a.urdf", &["a.urdf:"]);
    }
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn any_damage_gives_a_robot_or_a_reason(bytes in damaged(ARM.into())) {
        Folder::with(&[]).survives("a.urdf", &bytes);
    }
}

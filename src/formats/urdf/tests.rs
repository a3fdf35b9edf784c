use crate::appearance::Color;
use crate::formats::testing::{Folder, damaged};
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
fn colours_are_named_inline_or_from_the_palette() {
    let visual = |material: &str| format!(r#"<visual><geometry><sphere radius="1"/></geometry>{material}</visual>"#);
    let visuals = [
        r#"<material name="green"/>"#,
        r#"<material name="green"><color rgba="0 1 0 1"/></material>"#,
        r#"<material name="green"><color rgba="1 0 0 1"/></material>"#,
        r#"<material name=""><color rgba="0 0 1 1"/></material>"#,
        r#"<material name=""/>"#,
        r#"<material name="unknown"/>"#,
    ];
    let text = format!(r#"<robot><link name="a">{}</link></robot>"#, visuals.map(visual).concat());
    let colors = Folder::with(&[("a.urdf", &text)]).model("a.urdf").colors();
    assert_eq!(colors[..4], [0x00ff00, 0x00ff00, 0xff0000, 0x0000ff].map(Color::hex));
    assert_eq!(colors[4..], [palette(0); 2]);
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
    assert_eq!(arm.model.joint(1).limits, Range::ALL);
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

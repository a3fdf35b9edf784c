use crate::geometry::{Point, Vector};
use crate::import::testing::Folder;
use crate::kinematics::{Mechanism, Posing, State};
use crate::model::Inertia;
use proptest::prelude::*;
use std::f64::consts::PI;
use std::sync::Arc;

/// A model of these sections, and of this world.
fn folder(sections: &str, world: &str) -> Folder {
    Folder::with(&[("m.xml", &format!("<mujoco>\n{sections}\n<worldbody>\n{world}\n</worldbody></mujoco>"))])
}

fn model(sections: &str, world: &str) -> Arc<Mechanism> {
    folder(sections, world).model("m.xml")
}

fn posed(mechanism: &Mechanism, set: &[(&str, f64)]) -> State {
    let set = set.iter().map(|&(joint, value)| (joint.into(), value)).collect();
    mechanism.pose(&Posing { set, ..Posing::default() }).unwrap()
}

#[track_caller]
fn assert_at(mechanism: &Mechanism, state: &State, object: &str, place: [f64; 3]) {
    let found = mechanism.frame(state, object).unwrap() * Point::origin();
    assert!((found - Point::from(place)).norm() < 1e-8, "`{object}` is at {found}");
}

fn inertia(sections: &str, body: &str) -> Inertia {
    model(sections, &format!("<body>{body}</body>")).model.inertias().unwrap().raw[0]
}

/// A body at x = 2 that swings about the origin and then slides, with a tip 1 further out.
const ARM: &str = r#"<body name="arm" pos="2 0 0"><joint name="swing" pos="-2 0 0" ref="30"/><body name="tip" pos="1 0 0"/>
    <joint name="out" type="slide" axis="1 0 0" ref="0.5"/><geom size="0.1"/></body>"#;

proptest! {
    #![proptest_config(crate::seeded(12))]

    #[test]
    fn joints_act_in_order_about_their_anchors_also_when_included(swing in -200.0..200.0_f64, out in -1.0..1.0_f64) {
        let mut folder = folder("", ARM);
        folder.write("twice.ini", "[MODEL]\nUp=Z\n[OBJECT m]\nInclude = m.xml | scale 2,-2,2");
        let (own, twice) = (folder.model("m.xml"), folder.model("twice.ini"));
        let (sin, cos) = (swing - 30.0).to_radians().sin_cos();
        let reach = 2.5 + out;
        assert_at(&own, &posed(&own, &[("swing", swing), ("out", out)]), "tip", [reach * cos, reach * sin, 0.0]);
        let state = posed(&twice, &[("m.swing", swing), ("m.out", 2.0 * out)]);
        assert_at(&twice, &state, "m.tip", [2.0 * reach * cos, -2.0 * reach * sin, 0.0]);
    }

    /// A five-bar with one motor, whose two other links are held at their start by a stiff spring.
    #[test]
    fn a_stiff_spring_stays_while_the_other_free_joints_close_the_loop(crank in -25.0..25.0_f64) {
        let five_bar = model(
            r#"<equality><connect body1="rod" body2="rocker" anchor="4 0 0"/></equality><actuator><motor joint="crank"/></actuator>"#,
            r#"<body><joint name="crank"/><geom size="0.1"/><body name="rod" pos="0 2 0"><joint range="0.1 0.2"/></body></body>
               <body pos="5 0 0"><joint name="spring" stiffness="1e9"/><body name="rocker" pos="-1 0 0"><joint name="out"/></body></body>"#,
        );
        let state = posed(&five_bar, &[("crank", crank)]);
        prop_assert!((five_bar.value(&state, "out").unwrap() - crank).abs() < 1e-5);
        prop_assert!(five_bar.value(&state, "spring").unwrap().abs() < 1e-5);
    }
}

#[test]
fn each_spelling_of_a_quarter_turn_agrees_and_replaces_that_of_a_class() {
    let spellings = [
        r#"quat="1 0 1 0""#,
        r#"axisangle="0 2 0 90""#,
        r#"euler="0 90 0""#,
        r#"xyaxes="0 0 -1 0 1 -1""#,
        r#"zaxis="3 0 0""#,
    ];
    for spelling in spellings {
        let class = r#"<default><geom type="box" size="1 2 3" euler="10 20 30"/></default>"#;
        let turned = model(class, &format!(r#"<body><geom size="4" {spelling}/></body>"#));
        let extent = turned.model.bounds(&turned.world_frames(&turned.start())).extent();
        assert!((extent - Vector::new(6.0, 4.0, 8.0)).norm() < 1e-9, "{spelling}: {extent}");
    }
}

#[test]
fn copies_are_numbered_and_each_gets_its_own_equality() {
    let fingers = model(
        r#"<equality><joint joint1="b" joint2="a" polycoef="0 2"/></equality>"#,
        r#"<replicate count="10" offset="0 0 1" sep="-"><body><joint name="a"/><body name="tip" pos="1 0 0"><joint name="b"/></body></body></replicate>"#,
    );
    let state = posed(&fingers, &[("a-03", 90.0)]);
    assert_eq!(["b-03", "b-04"].map(|joint| fingers.value(&state, joint).unwrap().round()), [180.0, 0.0]);
    assert_at(&fingers, &state, "tip-03", [0.0, 1.0, 3.0]);
}

#[test]
fn a_model_may_name_one_copy_or_what_it_attaches() {
    let sections = r#"<asset><model name="t" file="t.xml"/></asset><equality><joint joint1="p/j" joint2="j1" polycoef="0 3"/></equality>"#;
    let mut folder = folder(
        sections,
        r#"<replicate count="2"><body><joint name="j"/></body></replicate><attach model="t" prefix="p/"/>"#,
    );
    folder.write("t.xml", r#"<mujoco><worldbody><body><joint name="j"/><geom size="1"/></body></worldbody></mujoco>"#);
    let both = folder.model("m.xml");
    assert!((both.value(&posed(&both, &[("j1", 10.0)]), "p/j").unwrap() - 30.0).abs() < 1e-12);
}

#[test]
fn geoms_weigh_by_their_exact_volumes() {
    let capsule = inertia("", r#"<geom type="capsule" size="1 1" density="3" group="4"/>"#);
    assert!((capsule.mass - 10.0 * PI).abs() < 1e-12);
    // A cylinder of 6π kg, and two half spheres of 2π kg whose centres are 11/8 from the middle.
    let across = 6.0 * PI * 7.0 / 12.0 + 4.0 * PI * (83.0 / 320.0 + 121.0 / 64.0);
    assert!((capsule.tensor.diagonal() - Vector::new(across, across, 4.6 * PI)).norm() < 1e-12);
    let pair =
        inertia(r#"<compiler settotalmass="8"/>"#, r#"<geom size="1" mass="1"/><geom size="1" mass="3" pos="4 0 0"/>"#);
    assert_eq!((pair.mass, pair.centre), (8.0, Point::new(3.0, 0.0, 0.0)));
    assert!((pair.tensor.diagonal() - Vector::new(3.2, 27.2, 27.2)).norm() < 1e-12);
    let mesh = r#"<asset><mesh name="t" vertex="0 0 0 1 0 0 0 1 0 0 0 1" face="0 2 1 0 1 3 0 3 2 1 2 3" scale="1 2 3"/></asset>"#;
    assert!((inertia(mesh, r#"<geom type="mesh" mesh="t"/>"#).mass - 1000.0).abs() < 1e-9);
}

#[test]
fn hidden_geoms_collide_unless_excluded_and_their_meshes_are_read_only_then() {
    let body = |name: &str| {
        format!(
            r#"<body name="{name}"><freejoint/><inertial mass="1"/><geom size="9" contype="0" conaffinity="0"/><geom size="1" group="3"/></body>"#
        )
    };
    let three = model(r#"<contact><exclude body1="a" body2="c"/></contact>"#, &["a", "b", "c"].map(body).concat());
    let found = crate::Checker::new(&three, 0.0).unwrap().at(&posed(&three, &[("b.x", 5.0)]));
    assert!(found.clashes.is_empty() && (found.closest.unwrap().gap - 3.0).abs() < 1e-9);
    let carried = format!(r#"<body name="bare">{}</body>{}"#, body("a").replace("freejoint", "joint"), body("c"));
    let carried = model(r#"<contact><exclude body1="bare" body2="c"/></contact>"#, &carried);
    assert_eq!(crate::Checker::new(&carried, 0.0).unwrap().at(&carried.start()).clashes.len(), 1);
    let lost = body("a").replace(r#"size="1""#, r#"type="mesh" mesh="lost""#);
    let lost = model(r#"<asset><mesh file="lost.stl"/></asset>"#, &lost);
    assert!(crate::Checker::new(&lost, 0.0).err().unwrap().to_string().contains("lost.stl"));
}

#[test]
fn what_is_left_out_is_named() {
    let weld = r#"<compiler angel="radian"/><wordbody/><equality><weld body1="a"/><weld body1="a" active="false"/></equality><deformable><skin/></deformable>"#;
    let said = folder(weld, r#"<body name="a" poss="1 0 0"><flexcomp/><geom type="hfield"/></body>"#).warnings("m.xml");
    for words in
        ["<weld>", "<skin>", "<flexcomp>", "`hfield`", "did you mean `pos`", "mean `angle`", "mean <worldbody>"]
    {
        assert_eq!(said.matches(words).count(), 1, "{words} in {said}");
    }
}

#[test]
fn a_fault_is_on_its_own_line_and_nothing_grows_without_end() {
    folder("", "<body>\n<geom type=\"box\" size=\"1 1\"/></body>").refuses("m.xml", &["m.xml:5", "`size`"]);
    folder(
        "<actuator><motor joint=\"swung\"/></actuator><equality><connect body1=\"tip\" anchor=\"0 0 0\"/></equality>",
        ARM,
    )
    .refuses("m.xml", &["m.xml:2", "`swing`"]);
    folder(r#"<include file="m.xml"/>"#, "").refuses("m.xml", &["already included"]);
    folder("", r#"<body name="a"><attach body="a" prefix="x"/></body>"#).refuses("m.xml", &["16 levels"]);
    folder("", r#"<replicate count="1000000000000"/>"#).refuses("m.xml", &["elements"]);
}

#[test]
fn a_slack_chain_follows_its_crank_all_the_way_round() {
    // The crank's tip is never more than 2.57 from the pin, and the three links reach 3.
    let text = r#"<mujoco><default><joint axis="0 1 0"/></default><worldbody><body><joint name="crank"/>
        <body pos="0 0 .5"><joint/><body pos="1 0 0"><joint/><body name="last" pos="1 0 0"><joint/>
        <body name="end" pos="0 0 -1"/></body></body></body></body></worldbody>
        <equality><connect body1="last" anchor="0 0 -1"/></equality></mujoco>"#;
    let chain = Folder::with(&[("a.xml", text)]).model("a.xml");
    let mut state = chain.start();
    for angle in (0..=720).step_by(5).chain([-400]) {
        chain.set(&mut state, "crank", f64::from(angle)).unwrap();
        let end = chain.frame(&state, "end").unwrap() * Point::origin();
        assert!((end - Point::new(2.0, 0.0, -0.5)).norm() < 1e-7, "{angle}: {end}");
    }
}

//! Clashes and gaps. Expected values are from arithmetic, or from checking poses one by one.

use crate::{armini, assert_fault, assert_near, model, outcome, seeded};
use armini::{Checker, Findings, Meter, Posing, SkipReason};
use proptest::prelude::*;
use std::fs;

fn swept(text: &str, joint: &str, ends: [f64; 2]) -> Findings {
    let model = model(text);
    Checker::new(&model, 0.0).unwrap().sweep(model.start(), joint, ends, 1).unwrap()
}

fn played(text: &str, seconds: f64) -> Findings {
    Checker::new(&model(text), 0.0).unwrap().play(&Posing::default(), [0.0, seconds], 1).unwrap()
}

fn at_start(text: &str, clearance: f64) -> Findings {
    let model = model(text);
    Checker::new(&model, clearance).unwrap().at(&model.start())
}

#[track_caller]
fn assert_spans(found: &Findings, expected: &[[f64; 2]], tolerance: f64) {
    let spans: Vec<_> = found.clashes.iter().map(|clash| clash.span.unwrap()).collect();
    assert_eq!(spans.len(), expected.len(), "{spans:?}");
    spans.as_flattened().iter().zip(expected.as_flattened()).for_each(|(&at, &own)| assert_near(at, own, tolerance));
}

const CART: &str = "[OBJECT cart]\nType = slide\nAxis = X\n";

#[test]
fn round_shapes_are_measured_as_round() {
    let balls = "[OBJECT a]\nSphere = 1\n[OBJECT b]\nAxis = X\nAt = 2, 3, 6\nSphere = 2\n[MEASURES]\ng = gap(a, b)";
    let balls = model(balls);
    assert_near(Meter::new(&balls).read(&balls.start())[0].unwrap(), 4.0, 1e-9);
    // The centres are 3 apart where x is 10 ± √5.
    let found = swept(&format!("{CART}Sphere = 1\n[OBJECT post]\nRod = 2, 10,-50,2, 10,50,2"), "cart", [0.0, 20.0]);
    assert_spans(&found, &[[10.0 - 5_f64.sqrt(), 10.0 + 5_f64.sqrt()]], 1e-5);
}

#[test]
fn a_gap_has_a_rate_and_needs_shapes() {
    let text = format!("{CART}Speed = 2\nBox = 2,2,2\n[OBJECT ball]\nAt = 4, 5, 0\nSphere = 1\n[MEASURES]\n");
    let model = model(&format!("{text}closing = rate(gap(cart, ball))"));
    assert_near(Meter::new(&model).read(&model.start())[0].unwrap(), -2.0 * 3.0 / 5.0, 1e-5);
    assert_fault(&format!("{text}g = gap(cart, bare)\n[OBJECT bare]"), 10, "`bare` has no rigid shape");
}

#[test]
fn a_round_shape_turns_in_a_hole_of_its_own_radius_but_not_in_a_smaller() {
    let fits = [
        ("Box = 9,2,9\nCylinder = R, 5 | cut", "Cylinder = 2, 8"),
        ("Box = 9,2,9\nCylinder = R, 5 | cut", "Lathe = 2,-4, 2,4, 1,5"),
        ("Lathe = R,-1, 3,-1, 3,1, R,1, R,-1", "Cylinder = 2, 8"),
        ("Box = 9,2,9\nSphere = R | cut", "Sphere = 2 | turn 10, 20, 30"),
        ("Belt = 0.3, 1, 0,0,R, 9,0,1 | turn 90, 0, 0", "Cylinder = 2, 8"),
        ("Box = 9,2,9\nCone = R-1, R+1, 2 | cut", "Cone = 1, 3, 2"),
    ];
    for (hole, pin) in fits {
        let text = |radius| format!("[PARAMS]\nR = {radius}\n[OBJECT hole]\n{hole}\n[OBJECT pin]\nAxis = Y\n{pin}");
        assert_spans(&swept(&text(2.0), "pin", [0.0, 50.0]), &[], 0.0);
        assert_spans(&swept(&text(1.97), "pin", [0.0, 50.0]), &[[0.0, 50.0]], 0.0);
    }
}

#[test]
fn a_gap_of_just_the_clearance_is_no_clash() {
    let text = "[OBJECT plate]\nBox = 9,2,9\nCylinder = 2.2, 5 | cut\n[OBJECT pin]\nAxis = Y\nCylinder = 2, 8";
    let found = at_start(text, 0.2);
    assert!(found.clashes.is_empty());
    assert_near(found.closest.unwrap().gap, 0.2, 1e-5);
    assert_eq!(at_start(text, 0.201).clashes.len(), 1);
}

#[test]
fn a_solid_inside_a_mesh_clashes_and_one_in_its_hollow_does_not() {
    let pea = "[OBJECT pea]\nAxis = X\nCone = 0.3, 0, 1";
    assert_eq!(at_start(&format!("[OBJECT tank]\nCone = 5, 4, 9\n{pea}"), 0.0).clashes.len(), 1);
    assert_eq!(at_start(&format!("{pea}\n[OBJECT tank]\nCone = 5, 4, 9"), 0.0).clashes.len(), 1);
    let hollow = at_start(&format!("[OBJECT tank]\nBox = 9,9,9\nBox = 4,4,4 | cut\n{pea}"), 0.0);
    assert_near(hollow.closest.unwrap().gap, 1.5, 1e-5);
}

#[test]
fn shapes_in_the_very_same_place_clash() {
    for shape in ["Box = 1, 2, 3", "Prism = 1, 0,0, 2,0, 0,2", "Gear = 1, 12, 2"] {
        assert_eq!(at_start(&format!("{CART}{shape}\n[OBJECT twin]\n{shape}"), 0.0).clashes.len(), 1, "{shape}");
    }
}

#[test]
fn a_brief_parting_makes_two_meetings() {
    let text = format!("{CART}Box = 1,1,1\n[OBJECT comb]\nBox = 9,9,9 | move 20, 0, 0 | along 10.01, 0, 0, 2");
    assert_spans(&swept(&text, "cart", [0.0, 1000.0]), &[[15.0, 25.0], [25.01, 35.01]], 1e-5);
    assert_spans(&swept(&text, "cart", [30.0, 0.0]), &[[30.0, 25.01], [25.0, 15.0]], 1e-5);
}

#[test]
fn quick_movements_between_steps_are_found() {
    let wall = "Box = 1,1,1\n[OBJECT wall]\nAt = 2, 0, 0\nBox = 1,9,9\n";
    let blip = "[POSE out]\ncart = 2\n[MOTION m]\nEase = linear\n0 = start\n41 = start\n41.02 = out\n41.04 = start\n99 = start";
    assert_spans(&played(&format!("{CART}{wall}{blip}"), 99.0), &[[41.01, 41.03]], 1e-6);
    let link = "[OBJECT dial]\nType = slide\nAxis = X\n[LINKS]\ncart = table(dial, 41,0, 41.02,2, 41.04,0)";
    assert_spans(&swept(&format!("{CART}{wall}{link}"), "dial", [0.0, 99.0]), &[[41.01, 41.03]], 1e-6);
    // It is back at 0 at every 64th of the time.
    let shuttle = played(&format!("{CART}Limits = 0, 2\nSpeed = 4\n{wall}"), 64.0);
    assert_spans(&shuttle, &Vec::from_iter((0..64).map(|lap| [0.25, 0.75].map(|at| at + f64::from(lap)))), 1e-6);
}

#[test]
fn the_least_gap_is_found_where_it_is() {
    let text = "[OBJECT arm]\nAxis = Z\nBox = 10, 2, 1 | move 5, 0, 0\n[OBJECT roof]\nBox = 40, 2, 4 | move 0, 13, 0";
    let closest = swept(text, "arm", [0.0, 88.0]).closest.unwrap();
    assert_near(closest.gap, 12.0 - 101_f64.sqrt(), 1e-8);
    assert_near(closest.at.unwrap(), 10_f64.atan().to_degrees(), 1e-3);
}

#[test]
fn only_joined_objects_that_overlap_at_the_start_are_skipped() {
    let text = "[OBJECT base]\nBox = 2,2,2\n[OBJECT stop]\nParent = base\nBox = 1,1,1 | move -4, 0, 0\n\
                [OBJECT cross]\nParent = base\nAxis = X\n[OBJECT lever]\nParent = cross\nAxis = Z\nBox = 1,5,1 | move 0,2,0\n\
                [OBJECT post]\nBox = 1,1,1 | move 0, 4, 0";
    let skips = Checker::new(&model(text), 0.0).unwrap().skips();
    let skips: Vec<_> = skips.iter().map(|skip| (skip.objects.join(" "), skip.reason)).collect();
    assert_eq!(skips, [("base stop post".into(), SkipReason::Rigid), ("base lever".into(), SkipReason::Joined)]);
    let pairs: Vec<_> = swept(text, "lever", [0.0, 90.0]).clashes.iter().map(|clash| clash.pair.join(" ")).collect();
    assert_eq!(pairs, ["lever post", "stop lever"]);
    assert_fault("[OBJECT post]\nTouches = post, lever", 2, "lever");
}

#[test]
fn what_is_held_is_checked_against_all_but_its_holder() {
    let text = format!(
        "{CART}Box = 1,1,1\n[OBJECT crate]\nBox = 2,2,2\n[OBJECT post]\nAt = 5, 1.25, 0\nBox = 1,1,1\n\
         [POSE held]\ncrate.holder = cart\n[POSE far]\ncart = 10\n[MOTION m]\nEase = linear\n0 = held\n10 = held, far"
    );
    let found = played(&text, 9.0);
    assert_spans(&found, &[[3.5, 6.5]], 1e-6);
    assert_eq!(found.clashes[0].pair, ["crate", "post"]);
}

#[test]
fn a_missing_collision_mesh_stops_only_what_needs_it() {
    let folder = tempfile::tempdir().unwrap();
    let shape = |tag: &str, shape: &str| format!("<{tag}><geometry><{shape}/></geometry></{tag}>");
    let (seen, lost) = (shape("visual", "sphere radius='1'"), shape("collision", "mesh filename='lost.stl'"));
    fs::write(folder.path().join("r.urdf"), format!("<robot name='r'>\n<link name='a'>{seen}{lost}</link></robot>"))
        .unwrap();
    let run = |arguments: &[&str]| outcome(armini(folder.path()).args(arguments));
    assert_eq!(run(&["check", "r.urdf"]).0, 0);
    for arguments in [&["clash", "r.urdf"][..], &["pose", "r.urdf", "--measure", "g=gap(a, a)"]] {
        let (status, _, said) = run(arguments);
        assert!(status == 1 && said.contains("lost.stl") && said.contains("r.urdf:2"), "{said}");
    }
}

#[test]
fn an_included_robot_s_collision_shapes_are_scaled_and_mirrored() {
    let folder = tempfile::tempdir().unwrap();
    let link =
        "<link name='a'><collision><origin xyz='3 0 0'/><geometry><sphere radius='1'/></geometry></collision></link>";
    fs::write(folder.path().join("r.urdf"), format!("<robot name='r'>{link}</robot>")).unwrap();
    let text = format!("{CART}At = 1, 0, 0\nSphere = 1\n[OBJECT r]\nInclude = r.urdf | scale -2, 2, 2");
    let model = armini::Loader::default().load_text(folder.path().join("m.ini"), &text).into_result().unwrap();
    assert_near(Checker::new(&model, 0.0).unwrap().at(&model.start()).closest.unwrap().gap, 4.0, 1e-9);
}

#[test]
fn the_command_reports_in_words_and_sweeps_a_param() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "[PARAMS]\nw = 2\n{CART}Box = w,2,2\n[OBJECT post]\nAt = 10,0,0\nBox = 1,9,1\n[OBJECT rail]\nAt = 0,0,1.75\nBox = 60,1,1"
    );
    fs::write(folder.path().join("m.ini"), text).unwrap();
    let run = |sweep: &str| outcome(armini(folder.path()).args(["clash", "m.ini", "--verbose", "--sweep", sweep]));
    let expected = "clash    `cart` and `post`, from cart = 8.5 m to 11.5 m\n\
                    closest  `cart` and `rail`, 0.25 m apart at cart = 0 m\n\
                    skipped  `post`, `rail`: they cannot move relative to each other\n\
                    1 clash from cart = 0 m to 20 m; 2 pairs checked, 1 skipped\n";
    assert_eq!(run("cart=0:20:7"), (1, expected.into(), String::new()));
    let (status, printed, _) = run("w=1:30:1");
    assert!(status == 1 && printed.contains("`cart` and `post`, from w = 19"), "{printed}");
    let (status, _, said) = outcome(armini(folder.path()).args(["clash", "windmill", "--sweep", "time=0:1e12:1"]));
    assert!(status == 1 && said.contains("the limit of 100,000 steps"), "{said}");
}

#[test]
fn a_time_gives_one_pose_and_a_picture_shows_its_clashes() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{CART}Limits = 0, 8\nSpeed = 1\nBox = 2,2,2\n[OBJECT post]\nAt = 6,0,0\nBox = 1,4,1");
    fs::write(folder.path().join("m.ini"), text).unwrap();
    for (time, clashes) in [("--time=4", false), ("--time=5", true)] {
        let (status, printed, _) = outcome(armini(folder.path()).args(["clash", "m.ini", time]));
        assert!(status == i32::from(clashes) && printed.contains("in this pose"), "{printed}");
        let render = "render m.ini -o - --frames 1 --size 300x300 --show clashes".split(' ');
        let picture = armini(folder.path()).args(render).arg(time).output().unwrap().stdout;
        assert_eq!(picture.len(), 300 * 300 * 4);
        assert_eq!(picture.chunks(4).any(|pixel| pixel[2] > 150 && pixel[1] < 60), clashes);
    }
}

fn shape() -> impl Strategy<Value = String> {
    let kinds = [
        "Box = 3, 0.05, 1",
        "Sphere = 0.7",
        "Cylinder = 0.2, 4",
        "Prism = 1, 0,0, 3,0, 3,3, 2,1, 0,2",
        "Cone = 1, 0, 2",
    ];
    (prop::sample::select(Vec::from(kinds)), [-90..90, -90..90, -90..90], [1.0..4.0, -2.0..2.0, -1.0..1.0])
        .prop_map(|(kind, [a, b, c], [x, y, z])| format!("{kind} | turn {a}, {b}, {c} | move {x}, {y}, {z}"))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn one_step_finds_all_that_a_dense_sweep_does(shapes in [shape(), shape(), shape()], gearing in -4.0..4.0) {
        let [hand, one, other] = shapes;
        let model = model(&format!(
            "[OBJECT arm]\nAxis = Z\n[OBJECT hand]\nParent = arm\nAt = 1, 0, 0\nAxis = 1, 2, 3\n{hand}\n\
             [OBJECT rest]\n{one}\n{other} | turn 0, 0, 150\n[LINKS]\nhand = {gearing} * arm + 30 * sin(3 * arm)"
        ));
        let checker = Checker::new(&model, 0.0).unwrap();
        let found = checker.sweep(model.start(), "arm", [0.0, 360.0], 1).unwrap();
        let spans: Vec<_> = found.clashes.iter().map(|clash| clash.span.unwrap()).collect();
        for (step, state) in model.sweep(model.start(), "arm", [0.0, 360.0], 720).unwrap().enumerate() {
            let (at, here) = (step as f64 / 2.0, checker.at(&state.unwrap()));
            let is_within = |slack: f64| spans.iter().any(|[from, to]| (from - slack..=to + slack).contains(&at));
            prop_assert!(if here.clashes.is_empty() { !is_within(-0.02) } else { is_within(1e-4) }, "{at} {spans:?}");
            if let Some((least, here)) = found.closest.as_ref().zip(here.closest) {
                prop_assert!(least.gap <= here.gap + 1e-5 * model.size());
            }
        }
        prop_assert_eq!(found.closest.is_some(), spans.is_empty());
    }
}

#[test]
fn a_spike_in_a_link_is_found_beside_a_larger_movement() {
    let text = format!(
        "[OBJECT a]\nType=slide\nAxis=X\n{CART}Box=1,1,1\n[OBJECT wall]\nAt=2,0,0\nBox=1,1,1\n\
         [LINKS]\ncart = table(a, 0.503,0, 0.505,2, 0.507,0, 0.55,0, 0.5625,-20, 0.6,0)"
    );
    assert_spans(&swept(&text, "a", [0.0, 1.0]), &[[0.504, 0.506]], 1e-5);
}

#[test]
fn a_pin_runs_to_the_round_ends_of_its_slot_and_clashes_beyond_them() {
    let text = format!("[OBJECT plate]\nBox=20,10,2\nBar=2,4,-5,0,5,0 | cut\n{CART}Cylinder=1,4 | turn 90,0,0");
    assert_spans(&swept(&text, "cart", [-5.0, 5.0]), &[], 0.0);
    assert_spans(&swept(&text, "cart", [0.0, 6.0]), &[[5.0, 6.0]], 5e-3);
}

#[test]
fn a_small_stop_on_a_large_floor_is_met_where_it_stands() {
    let text = format!(
        "[OBJECT floor]\nBox=1e4,10,1e4 | move 0,-5,0\nBox=1,5,5 | move 10,2.5,0\n{CART}Box=2,2,2 | move 0,1,0"
    );
    assert_spans(&swept(&text, "cart", [0.0, 20.0]), &[[8.5, 11.5]], 3e-4);
}

#[test]
fn a_param_that_grows_a_child_into_its_parent_clashes() {
    let text = "[PARAMS]\nlen=5\n[OBJECT base]\nBox=1,3,1 | move 4,0,0\n[OBJECT arm]\nParent=base\nAxis=Z\nBox=len,1,0.5 | move len/2,0,0";
    let folder = crate::convert::folder_with(&[("m.ini", text)]);
    let (status, printed, _) = outcome(armini(folder.path()).args(["clash", "m.ini", "--sweep", "len=1:6:10"]));
    assert!(status == 1 && printed.contains("from len = 3.5") && printed.contains("0 skipped"), "{printed}");
    assert_eq!(outcome(armini(folder.path()).args(["clash", "m.ini", "--sweep", "len=6:1:10"])).0, 1);
}

#[test]
fn an_object_with_no_shapes_stands_for_what_it_carries_in_touches() {
    let text =
        |touches: &str| format!("[OBJECT rig]\n{CART}Parent=rig\nBox=2,2,2\n[OBJECT post]\nBox=1,9,1\n{touches}");
    assert_eq!(["", "Touches=rig"].map(|touches| at_start(&text(touches), 0.0).clashes.len()), [1, 0]);
}

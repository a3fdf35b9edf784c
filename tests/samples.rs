//! The samples are clean, and mechanically right. Expected values are worked out here from their dimensions.

use armini::samples;
use armini::{Loader, Mechanism, Posing, State};
use nalgebra::{Point2, Point3, Vector2, Vector3};
use serde_json::Value;
use std::{process::Command, sync::Arc};

struct Posed(Arc<Mechanism>, State);

impl Posed {
    fn new(sample: &str, posing: Posing) -> Self {
        let mechanism = armini::load(sample).unwrap();
        let state = mechanism.pose(&posing).unwrap_or_else(|fault| panic!("{sample}: {}", fault.message()));
        Self(mechanism, state)
    }

    fn with(sample: &str, joints: &[(&str, f64)]) -> Self {
        let set = joints.iter().map(|&(joint, value)| (joint.into(), value)).collect();
        Self::new(sample, Posing { set, ..Posing::default() })
    }

    fn after(sample: &str, seconds: f64) -> Self {
        Self::new(sample, Posing { time: Some(seconds), ..Posing::default() })
    }

    fn value(&self, joint: &str) -> f64 {
        self.0.value(&self.1, joint).unwrap()
    }

    fn point(&self, object: &str, point: [f64; 3]) -> Point3<f64> {
        self.0.frame(&self.1, object).unwrap() * Point3::from(point)
    }

    fn pivot(&self, object: &str) -> Point3<f64> {
        self.point(object, [0.0; 3])
    }
}

/// The standard output of a command that must succeed with nothing on standard error.
fn run(arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_armini")).args(arguments).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaint.is_empty(), "armini {}: {complaint}", arguments.join(" "));
    output.stdout
}

fn json(arguments: &[&str]) -> Value {
    serde_json::from_slice(&run(&[&["pose", "--json"], arguments].concat())).unwrap()
}

/// A classic sample's points, whose ids run from 0.
fn points(arguments: &[&str]) -> Vec<Point3<f64>> {
    let points = json(arguments)["points"].take();
    let point = |id: usize| serde_json::from_value::<[f64; 3]>(points[id.to_string()].clone()).ok();
    (0..).map_while(point).map(Point3::from).collect()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn each_is_clean() {
    for name in samples::names() {
        let loaded = Loader::default().load(name);
        assert!(loaded.report.is_empty(), "{}", loaded.report);
        run(&["check", name]);
    }
}

#[test]
fn each_plays_through_without_a_jam() {
    for name in samples::names() {
        let frames = run(&["render", name, "-o", "-", "--frames", "40", "--size", "8x8", "--style", "flat"]);
        assert_eq!(frames.len(), 40 * 8 * 8 * 4, "{name}");
    }
}

#[test]
fn none_passes_through_itself() {
    for name in samples::names() {
        // These two have long cycles, in which each turn is much like the first.
        let first_turn = ["clock", "geneva"].contains(&name).then_some("--sweep=time=0:2.4:1");
        run(&Vec::from_iter(["clash", name].into_iter().chain(first_turn)));
    }
    for sweep in ["shoulder=-50:50:1", "elbow=-125:125:1", "wrist=-100:100:1", "hand=-180:180:1"] {
        run(&["clash", "robot-arm", "--sweep", sweep]);
    }
}

#[test]
fn the_classic_samples_use_only_the_classic_format() {
    const SECTIONS: [&str; 4] = ["[POINTS]", "[PLANES]", "[OBJECTS]", "[LINKS]"];
    const KEYS: &str = "Num Name Unit Desc Points Planes Axis Offset Parent Type Limits Start Speed Color Sides Angle";
    for name in ["robot-arm", "crane", "windmill"] {
        let text = samples::text(name).unwrap();
        assert!(SECTIONS.iter().all(|&section| text.lines().any(|line| line == section)), "{name}");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
            let is_classic = match line.split_once('=') {
                Some((key, value)) => {
                    let word = key.trim_end_matches(|c: char| c.is_ascii_digit());
                    (word.is_empty() || KEYS.split(' ').any(|key| key == word)) && !value.contains(['*', '/', '(', '|'])
                }
                None => SECTIONS.contains(&line) || line == "[MODEL]" || line.starts_with("[OBJECT"),
            };
            assert!(is_classic, "{name}: {line}");
        }
    }
}

#[test]
fn the_arms_claws_mirror_each_other_from_either_side() {
    for claw in [("left_claw", 30.0), ("right_claw", -30.0)] {
        let arm = Posed::with("robot-arm", &[claw, ("shoulder", 0.0), ("elbow", 0.0), ("wrist", 0.0)]);
        // Closed, the tips meet 12 above the pivots, which are 4 to each side at a height of 106.
        let (sin, cos) = 30_f64.to_radians().sin_cos();
        for (claw, side) in [("left_claw", -1.0), ("right_claw", 1.0)] {
            let tip = arm.point(claw, [-4.0 * side, 12.0, 0.0]);
            assert_near(tip.x, side * (4.0 - 4.0 * cos + 12.0 * sin));
            assert_near(tip.y, 106.0 + 4.0 * sin + 12.0 * cos);
        }
    }
}

#[test]
fn the_arms_hierarchy_is_inferred() {
    assert!(!samples::text("robot-arm").unwrap().contains("\nParent"));
    let arm = Posed::with("robot-arm", &[("base", 90.0), ("shoulder", 0.0), ("elbow", -90.0)]);
    assert_eq!(arm.0.joints().next(), Some("base"));
    assert_near((arm.pivot("wrist") - Point3::new(0.0, 66.0, -30.0)).norm(), 0.0);
}

#[test]
fn the_cranes_hooks_hang_plumb() {
    for boom in [35.0, 40.0, 70.0] {
        let (sin, cos) = f64::to_radians(boom).sin_cos();
        let hook = Posed::with("crane", &[("boom", boom), ("hook", 5.0)]).pivot("hook");
        assert_near((hook - Point3::new(2.0 + 14.0 * cos + 0.1 * sin, 0.8 + 14.0 * sin - 0.1 * cos, -0.3)).norm(), 0.0);
        // One turn of the winch pays out its circumference.
        let hook = Posed::with("lattice-crane", &[("boom", boom), ("winch", 360.0)]).pivot("hook");
        let drop = 1.5 + std::f64::consts::TAU * 0.35;
        assert_near((hook - Point3::new(1.3 + 17.0 * cos + 0.5, 2.2 + 17.0 * sin - drop, 0.0)).norm(), 0.0);
    }
}

#[test]
fn gear_trains_keep_their_ratios() {
    let mill = Posed::after("windmill", 2.0);
    assert_near(mill.value("Sails"), 25.0 + 2.0 * 60.0);
    assert_near(mill.value("Millstone"), 3.0 * mill.value("Sails"));
    // At three o'clock, the minute hand points up and the hour hand to the right.
    let clock = Posed::with("clock", &[("minutes", 3.0 * 360.0)]);
    assert_near(clock.value("hours"), 90.0);
    assert_near(clock.value("barrel"), 90.0);
    for (pinion, wheel, teeth) in [
        ("minutes", "idler", [15.0, 45.0]),
        ("idler", "hours", [12.0, 48.0]),
        ("minutes", "great_wheel", [15.0, 90.0]),
        ("great_wheel", "barrel", [36.0, 72.0]),
    ] {
        assert_near((clock.pivot(pinion) - clock.pivot(wheel)).xy().norm(), 0.25 * (teeth[0] + teeth[1]) / 2.0);
        assert_near(clock.value(pinion) * teeth[0], -clock.value(wheel) * teeth[1]);
    }
}

#[test]
fn the_platonic_solids_are_regular_as_they_spin() {
    let mut points = points(&["platonic", "--time", "1.3"]).into_iter();
    let solids = [("tetrahedron", 4, 6), ("cube", 8, 12), ("octahedron", 6, 12), ("dodecahedron", 20, 30)];
    for (solid, corners, edges) in solids.into_iter().chain([("icosahedron", 12, 30)]) {
        let centre = Posed::with("platonic", &[]).pivot(solid);
        let corners: Vec<_> = points.by_ref().take(corners).collect();
        corners.iter().for_each(|corner| assert_near((corner - centre).norm(), 1.0));
        let gaps = corners.iter().flat_map(|a| corners.iter().map(move |b| (a - b).norm())).filter(|&gap| gap > 0.0);
        let edge = gaps.clone().fold(f64::MAX, f64::min);
        assert_eq!(gaps.filter(|gap| gap - edge < 1e-9).count(), 2 * edges, "{solid}");
    }
}

#[test]
fn the_cube_is_twelve_triangles_in_the_unit_box() {
    let cube = json(&["cube"]);
    assert_eq!(cube["triangles"], 12);
    assert_eq!(cube["bounds"], serde_json::json!([[0.0, 0.0, 0.0], [1.0, 1.0, 1.0]]));
}

#[test]
fn the_six_axis_arm_keeps_hold_of_its_can() {
    for tenths in 10..=36 {
        let arm = Posed::after("six-axis", f64::from(tenths) / 10.0);
        assert_near((arm.pivot("tool") - arm.point("can", [0.0, 12.0, 0.0])).norm(), 0.0);
    }
    let [first, last] = [0.0, 6.0 - 1e-6].map(|time| Posed::after("six-axis", time).pivot("can"));
    assert_near((first - last).norm(), 0.0);
}

#[test]
fn the_stewart_platforms_legs_span_from_foot_to_top() {
    let stewart = Posed::with("stewart", &[("platform.y", 4.0), ("platform.ry", 20.0)]);
    // Seen from above, foot and top are 37° apart, and the twist opens one leg of each pair as it closes the other.
    for (leg, apart) in [("a.rod", 57.0), ("b.rod", 17.0), ("e.rod", 57.0), ("f.rod", 17.0)] {
        let across = 26_f64.powi(2) + 17_f64.powi(2) - 2.0 * 26.0 * 17.0 * f64::to_radians(apart).cos();
        assert_near(stewart.value(leg), (across + 40_f64.powi(2)).sqrt());
    }
}

#[test]
fn the_cams_plunger_rides_on_its_dwell_and_its_base_circle() {
    for (shaft, height) in [(90.0 - 145.0, 22.0 + 14.0 + 6.0), (90.0 - 325.0, 22.0 + 6.0)] {
        assert_near(Posed::with("cam", &[("shaft", shaft)]).value("plunger"), height);
    }
}

#[test]
fn the_grippers_pads_meet_the_block_that_it_moves_across() {
    let carrying = Posed::after("gripper", 2.1);
    for (jaw, side) in [("right.jaw", 1.0), ("left.jaw", -1.0)] {
        assert_near(
            (carrying.point(jaw, [-15.0, -47.0, 0.0]) - carrying.point("block", [13.0 * side, 0.0, 0.0])).norm(),
            0.0,
        );
    }
    assert_near((Posed::after("gripper", 4.2).pivot("block") - Point3::new(40.0, 43.0, 0.0)).norm(), 0.0);
}

#[test]
fn the_scissor_lifts_ram_does_the_work_of_raising_its_payload() {
    for ram in [0.8_f64, 1.0, 1.3] {
        let measure = |payload: &str, name: &str| {
            json(&["scissor-lift", &format!("--set=ram={ram}"), "--param", payload])["measures"][name].as_f64().unwrap()
        };
        // The ram spans 0.55 of an arm's run and 1.55 of its rise, and the deck is two rises up.
        let sine = (((ram / 1.2).powi(2) - 0.55 * 0.55) / 2.1).sqrt();
        assert_near(measure("payload=0", "height"), 2.4 * sine);
        assert_near(
            measure("payload=100", "force") - measure("payload=0", "force"),
            981.0 * 2.0 * ram / (2.1 * 1.2 * sine),
        );
    }
}

#[test]
fn the_hookes_joint_ripples_as_its_formula_says() {
    let (sin, cos) = 35_f64.to_radians().sin_cos();
    for input in [0.0_f64, 30.0, 90.0, 200.0] {
        let measures = json(&["hooke", &format!("--set=input={input}")])["measures"].take();
        let ratio = cos / (1.0 - (sin * input.to_radians().sin()).powi(2));
        assert_near(measures["output_speed"].as_f64().unwrap(), 90.0 * ratio);
        assert_near(measures["input_torque"].as_f64().unwrap(), 2.0 * ratio);
    }
}

#[test]
fn the_hexapod_always_has_a_tripod_on_the_ground() {
    let tripods = [["right_front", "left_middle", "right_back"], ["left_front", "right_middle", "left_back"]];
    for gait in (0..360).step_by(25) {
        let robot = Posed::with("hexapod", &[("gait", gait.into())]);
        // Frames stay right-handed, so a mirrored shin lies along -X.
        let foot = |leg: &str| {
            robot.point(&format!("{leg}.shin"), [if leg.starts_with("left") { -13.0 } else { 13.0 }, 0.0, 0.0])
        };
        let [lifted, planted] = if gait < 180 { tripods } else { [tripods[1], tripods[0]] };
        planted.into_iter().for_each(|leg| assert_near(foot(leg).y, -8.0));
        let lift = 3.5 * f64::from(gait).to_radians().sin().abs();
        lifted.into_iter().for_each(|leg| assert_near(foot(leg).y, lift - 8.0));
    }
}

/// Where two circles cross, to the left of the line from the first centre to the second.
fn crossing(first: Point2<f64>, near: f64, second: Point2<f64>, far: f64) -> Point2<f64> {
    let (way, apart) = ((second - first).normalize(), (second - first).norm());
    let along = (near * near - far * far + apart * apart) / (2.0 * apart);
    first + way * along + Vector2::new(-way.y, way.x) * (near * near - along * along).sqrt()
}

#[test]
fn the_strandbeests_feet_follow_jansens_path() {
    let foot = |crank: f64| {
        let (sin, cos) = crank.to_radians().sin_cos();
        let (pin, hip) = (Point2::new(cos, sin) * 15.0, Point2::new(-38.0, -7.8));
        let (top, knee) = (crossing(hip, 41.5, pin, 50.0), crossing(pin, 61.9, hip, 39.3));
        let heel = crossing(knee, 36.7, crossing(hip, 40.1, top, 55.8), 39.4);
        crossing(knee, 49.0, heel, 65.7)
    };
    for crank in (0..360).step_by(15).map(f64::from) {
        let beest = Posed::with("strandbeest", &[("crank", crank)]);
        for (pair, phase) in [("front", 0.0), ("middle", 120.0), ("back", 240.0)] {
            let [left, right] = ["left", "right"].map(|leg| beest.pivot(&format!("{pair}.{leg}.foot")));
            assert_near((left.xy() - foot(crank + phase)).norm(), 0.0);
            assert_near((Point2::new(-right.x, right.y) - foot(180.0 - crank - phase)).norm(), 0.0);
        }
    }
}

#[test]
fn the_engines_piston_follows_the_slider_crank_formula() {
    for flywheel in (-360..360).step_by(45).map(f64::from) {
        let (sin, cos) = flywheel.to_radians().sin_cos();
        let pin = Posed::with("steam-engine", &[("flywheel", flywheel)]).pivot("piston");
        assert_near(pin.x, 12.0 * cos - (50_f64.powi(2) - (12.0 * sin).powi(2)).sqrt());
    }
}

#[test]
fn the_deltas_platform_hangs_level_in_the_middle_when_its_motors_agree() {
    for motor in [-20.0, 0.0, 45.0] {
        let delta = Posed::with("delta", &[("a.motor", motor), ("b.motor", motor), ("c.motor", motor)]);
        let (sin, cos) = f64::to_radians(motor).sin_cos();
        let height = 72.0 - 24.0 * sin - (52_f64.powi(2) - (13.0 + 24.0 * cos - 6.0).powi(2)).sqrt();
        assert_near((delta.pivot("platform").coords - Vector3::y() * height).norm(), 0.0);
    }
}

#[test]
fn the_excavators_rams_work_over_their_whole_strokes() {
    let (foot, eye): (Vector2<f64>, Vector2<f64>) = (Vector2::new(0.65, -0.6), Vector2::new(2.0, 0.45));
    for corner in 0..8 {
        let [boom, stick, bucket] = [0, 1, 2].map(|bit| f64::from((corner >> bit) & 1));
        let rams = [("boom_ram.rod", 0.75 * boom), ("stick_ram.rod", 1.2 * stick), ("bucket_ram.rod", 0.75 * bucket)];
        // The boom's angle, by the law of cosines about its pivot.
        let length = 1.7 + rams[0].1;
        let open =
            ((foot.norm_squared() + eye.norm_squared() - length * length) / (2.0 * foot.norm() * eye.norm())).acos();
        assert_near(Posed::with("excavator", &rams).value("boom"), (open - foot.angle(&eye)).to_degrees());
    }
}

#[test]
fn the_geneva_wheel_keeps_a_slot_on_the_pin_and_rests_between_steps() {
    for crank in (-360..720).step_by(7).map(f64::from) {
        let drive = Posed::with("geneva", &[("crank", crank)]);
        let turns = (crank / 360.0).round();
        if (crank - 360.0 * turns).abs() <= 60.0 {
            let (sin, cos) = (60.0 * turns).to_radians().sin_cos();
            let slot = drive.point("wheel", [cos, sin, 0.0]) - drive.pivot("wheel");
            let pin = drive.point("crank", [40.0, 0.0, 0.0]) - drive.pivot("wheel");
            assert_near((pin.xy().normalize() - slot.xy()).norm(), 0.0);
        } else {
            assert_near(drive.value("wheel"), 30.0 + 60.0 * (crank / 360.0).floor());
        }
    }
}

#[test]
fn the_planets_roll_on_the_sun_and_the_ring() {
    let gears = Posed::with("planetary", &[("sun", 390.0)]);
    assert_near(gears.value("carrier"), 90.0);
    for planet in ["first", "second", "third"] {
        assert_near((gears.pivot(planet) - gears.pivot("sun")).norm(), 18.0 + 21.0);
        // As seen from the carrier, the three pitch circles move alike.
        assert_near(gears.value(planet) * 21.0, -(390.0 - 90.0) * 18.0);
        assert_near(gears.value(planet) * 21.0, -90.0 * 60.0);
    }
}

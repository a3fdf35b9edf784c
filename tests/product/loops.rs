//! Loops and reach, against closed forms.

use crate::{assert_near, model, seeded};
use armini::{Mechanism, State};
use nalgebra::{Point2, Point3, Vector2};
use proptest::prelude::*;

/// A crank at the origin and a rocker at `ground` along X, whose coupler meets it on one `side`.
#[derive(Clone, Copy, Debug)]
struct FourBar {
    crank: f64,
    coupler: f64,
    rocker: f64,
    ground: f64,
    side: f64,
}

impl FourBar {
    fn pin(self, degrees: f64) -> Point2<f64> {
        Point2::new(degrees.to_radians().cos(), degrees.to_radians().sin()) * self.crank
    }

    /// Where two circles meet.
    fn knee(self, degrees: f64) -> Point2<f64> {
        let across = Point2::new(self.ground, 0.0) - self.pin(degrees);
        let along = (self.coupler.powi(2) - self.rocker.powi(2) + across.norm_squared()) / (2.0 * across.norm());
        let out = (self.coupler.powi(2) - along * along).sqrt() * self.side;
        self.pin(degrees) + (across * along + Vector2::new(-across.y, across.x) * out) / across.norm()
    }

    /// It starts with the crank at `start`, and the other two joints some degrees off.
    fn text(self, start: f64, roughness: f64) -> String {
        let Self { crank, coupler, rocker, ground, .. } = self;
        let angle = |way: Vector2<f64>| way.y.atan2(way.x).to_degrees();
        let coupler_start = angle(self.knee(start) - self.pin(start)) - start + roughness;
        let rocker_start = angle(self.knee(start) - Point2::new(ground, 0.0)) + roughness;
        format!(
            "[OBJECT crank]\nAxis=Z\nStart={start}\n[OBJECT coupler]\nParent=crank\nAt={crank},0,0\nAxis=Z\nStart={coupler_start}\nRod={},0,0,0,{coupler},0,0\n\
             [OBJECT rocker]\nAt={ground},0,0\nAxis=Z\nStart={rocker_start}\n[OBJECT knee]\nParent=rocker\nAt={rocker},0,0\n\
             [LOOP ring]\nPin=coupler,{coupler},0,0\nTo=knee,0,0,0\nFree=coupler,rocker\n",
            coupler / 50.0
        )
    }
}

fn position(mechanism: &Mechanism, state: &State, object: &str) -> Point3<f64> {
    mechanism.frame(state, object).unwrap() * Point3::origin()
}

/// The crank's values in turn: small steps, then large ones.
fn moves() -> impl Strategy<Value = Vec<f64>> {
    let steps = (prop::collection::vec(-3.0..9.0, 40), prop::collection::vec(-1500.0..1500.0, 4));
    steps.prop_map(|(small, large)| {
        small.into_iter().chain(large).scan(0.0, |sum, step| Some(std::mem::replace(sum, *sum + step) + step)).collect()
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    /// The crank is as long as it may be, less a `margin`, so that many pass very near a dead centre.
    #[test]
    fn a_four_bar_keeps_its_assembly(
        lengths in prop::array::uniform3(4.0..7.0_f64), margin in -5.0..-0.1_f64, power in -3..4, crossed: bool, moves in moves(),
    ) {
        let [coupler, rocker, ground] = lengths.map(|length| length * 10_f64.powi(power));
        let crank = (coupler + rocker - ground).min(ground - (coupler - rocker).abs()) * (1.0 - 10_f64.powf(margin));
        let bar = FourBar { crank, coupler, rocker, ground, side: if crossed { -1.0 } else { 1.0 } };
        let mechanism = model(&bar.text(90.0, 12.0));
        let mut state = mechanism.start();
        for angle in moves {
            mechanism.set(&mut state, "crank", angle).unwrap();
            prop_assert!((position(&mechanism, &state, "knee").xy() - bar.knee(angle)).norm() < ground * 1e-6);
        }
    }

    #[test]
    fn a_four_bar_stops_at_its_jam_and_comes_back(lengths in prop::array::uniform3(4.0..6.0_f64), jam in 100.0..175.0_f64, crossed: bool, past in 0.01..900.0) {
        let [crank, ground, share] = lengths;
        let reach = (crank * crank + ground * ground - 2.0 * crank * ground * jam.to_radians().cos()).sqrt();
        let bar = FourBar { crank, ground, coupler: reach * share / 10.0, rocker: reach * (1.0 - share / 10.0), side: if crossed { -1.0 } else { 1.0 } };
        let mechanism = model(&bar.text(60.0, -10.0));
        let mut state = mechanism.start();
        for _ in 0..2 {
            prop_assert!(mechanism.set(&mut state, "crank", jam + past).unwrap_err().message().contains("`ring`"));
            assert_near(mechanism.value(&state, "crank").unwrap(), jam, 1e-4);
        }
        for angle in [jam - 1e-3, 70.0] {
            mechanism.set(&mut state, "crank", angle).unwrap();
            prop_assert!((position(&mechanism, &state, "knee").xy() - bar.knee(angle)).norm() < 1e-5);
        }
    }

    #[test]
    fn a_four_bar_that_is_drawn_assembled_stays_so_whatever_its_cranks_start(lengths in prop::array::uniform3(4.0..7.0_f64), start in -400.0..400.0_f64, crossed: bool) {
        let [coupler, rocker, ground] = lengths;
        let bar = FourBar { crank: 0.9, coupler, rocker, ground, side: if crossed { -1.0 } else { 1.0 } };
        let (x, y) = (bar.knee(0.0).x, bar.knee(0.0).y);
        let mechanism = model(&format!(
            "[OBJECT crank]\nAxis=Z\nStart={start}\nLimits={start},500\n[OBJECT coupler]\nParent=crank\nOffset=0.9,0,0\nAxis=Z\n[OBJECT knee]\nParent=coupler\nOffset={x},{y},0\n\
             [OBJECT rocker]\nAt={ground},0,0\nAxis=Z\n[LOOP ring]\nPin=knee,0,0,0\nTo=rocker,{x}-{ground},{y},0\nFree=coupler,rocker"
        ));
        prop_assert!((position(&mechanism, &mechanism.start(), "knee").xy() - bar.knee(start)).norm() < 1e-7);
    }

    #[test]
    fn a_slider_crank_follows_its_closed_form(crank in 0.5..3.0_f64, spare in 0.01..6.0_f64, offset in -1.0..1.0_f64, moves in moves()) {
        let rod = crank + offset.abs() + spare;
        let mechanism = model(&format!(
            "[OBJECT crank]\nAxis=Z\n[OBJECT rod]\nParent=crank\nAt={crank},0,0\nAxis=Z\n[OBJECT piston]\nAt=0,{offset},0\nType=slide\nAxis=X\nStart={rod}\n\
             [LOOP pin]\nPin=rod,{rod},0,0\nTo=piston,0,0,0\nFree=rod,piston"
        ));
        let mut state = mechanism.start();
        for angle in moves {
            mechanism.set(&mut state, "crank", angle).unwrap();
            let (sin, cos) = angle.to_radians().sin_cos();
            assert_near(mechanism.value(&state, "piston").unwrap(), crank * cos + (rod * rod - (crank * sin - offset).powi(2)).sqrt(), 1e-7);
        }
    }

    #[test]
    fn reach_finds_any_point_that_the_joints_can_make(values in prop::array::uniform3(-140.0..140.0_f64)) {
        let arm = model("[OBJECT a]\nAxis=Y\nLimits=-140,140\n[OBJECT b]\nParent=a\nAt=0,1,0\nAxis=Z\nLimits=-140,140\n\
                         [OBJECT c]\nParent=b\nAt=0,3,0\nAxis=Z\nLimits=-140,140\n[OBJECT tip]\nParent=c\nAt=0,2,0\nSphere=1");
        let [a, b, c] = values.map(f64::to_radians);
        let (out, up) = (-3.0 * b.sin() - 2.0 * (b + c).sin(), 1.0 + 3.0 * b.cos() + 2.0 * (b + c).cos());
        let (target, mut state) = (Point3::new(out * a.cos(), up, -out * a.sin()), arm.start());
        arm.reach(&mut state, "tip", target).unwrap();
        prop_assert!((position(&arm, &state, "tip") - target).norm() <= 2e-6);
        prop_assert!(arm.joints().all(|joint| arm.value(&state, joint).unwrap().abs() <= 140.0));
    }
}

#[test]
fn a_parallelogram_stays_one_through_its_dead_centres() {
    let bar = FourBar { crank: 2.0, coupler: 5.0, rocker: 2.0, ground: 5.0, side: 1.0 };
    // A third bar repeats what the others already hold.
    let third =
        "[OBJECT spare]\nAt=2.5,0,0\nAxis=Z\nStart=90\n[LOOP again]\nPin=spare,2,0,0\nTo=coupler,2.5,0,0\nFree=spare";
    for text in [bar.text(90.0, 5.0), bar.text(90.0, 5.0) + third] {
        let mechanism = model(&text);
        let mut state = mechanism.start();
        for angle in [175.0, 180.0, 185.0, 180.0, 180.001, 360.0, 360.0, 365.0, 0.0, -0.0001, 1000.0, -900.0, 37.0] {
            mechanism.set(&mut state, "crank", angle).unwrap();
            assert_near(mechanism.value(&state, "rocker").unwrap(), angle, 1e-4);
        }
    }
}

#[test]
fn a_piston_drives_its_crank_off_a_dead_centre_and_back_onto_it() {
    let engine = model(
        "[OBJECT crank]\nAxis=Z\n[OBJECT piston]\nType=slide\nAxis=X\nStart=9\n[LOOP rod]\nPin=crank,2,0,0\nTo=piston,0,0,0\nLength=7\nFree=crank",
    );
    let mut state = engine.start();
    let mut side = None;
    for piston in [8.0, 9.0, 6.0, 5.0, 7.0] {
        engine.set(&mut state, "piston", piston).unwrap();
        let crank = engine.value(&state, "crank").unwrap();
        let expected = ((piston * piston + 4.0 - 49.0) / (4.0 * piston)).acos().to_degrees();
        assert_near(crank * *side.get_or_insert(crank.signum()), expected, 1e-2);
    }
}

#[test]
fn the_one_start_that_is_written_chooses_the_assembly() {
    for side in [1.0, -1.0] {
        let engine = model(&format!(
            "[OBJECT crank]\nAxis=Z\nStart=60\n[OBJECT rod]\nParent=crank\nAt=2,0,0\nAxis=Z\n[OBJECT piston]\nType=slide\nAxis=X\nStart={}\n\
             [LOOP pin]\nPin=rod,6,0,0\nTo=piston,0,0,0\nFree=rod,piston",
            side * 7.0
        ));
        assert_near(engine.value(&engine.start(), "piston").unwrap(), 1.0 + side * 33_f64.sqrt(), 1e-8);
    }
}

#[test]
fn a_ram_at_full_stretch_comes_back_the_way_that_it_went() {
    let ram = model(
        "[OBJECT boom]\nAxis=Z\nStart=30\n[OBJECT barrel]\nAt=0,-3,0\nAxis=Z\nStart=50\n[OBJECT rod]\nParent=barrel\nType=slide\nAxis=X\nStart=6\n\
                     [LOOP g]\nPin=rod,0,0,0\nTo=boom,4,0,0\nFree=boom,barrel",
    );
    let mut state = ram.start();
    for (end, back) in [(7.0, 6.0), (9.0, 6.9), (1.0, 2.0), (0.0, 1.001), (7.0 - 1e-9, 5.0), (7.0, 7.0 - 1e-4)] {
        assert_eq!(ram.set(&mut state, "rod", end).is_ok(), (1.0..=7.0).contains(&end), "{end}");
        ram.set(&mut state, "rod", back).unwrap();
        assert_near(ram.value(&state, "boom").unwrap(), ((back * back - 25.0) / 24.0).asin().to_degrees(), 1e-4);
    }
}

#[test]
fn a_scissor_lift_that_is_lowered_flat_rises_whole() {
    let mut text = "[OBJECT foot]\nType=slide\nAxis=X\nStart=8\n[OBJECT a0]\nAxis=Z\nStart=35\n[OBJECT b0]\nParent=foot\nAxis=Z\nStart=145\n".to_owned();
    for stage in 0..4 {
        let next = stage + 1;
        text += &format!(
            "[LOOP l{stage}]\nPin=a{stage},5,0,0\nTo=b{stage},5,0,0\nFree=a{stage},b{stage}\n\
                          [OBJECT a{next}]\nParent=b{stage}\nAt=10,0,0\nAxis=Z\nStart=-100\n[OBJECT b{next}]\nParent=a{stage}\nAt=10,0,0\nAxis=Z\nStart=100\n"
        );
    }
    let lift = model(&text);
    let mut state = lift.start();
    for (flat, raised) in [(10.0, 8.0), (9.9999999, 6.0), (9.999, 8.0), (12.0, 9.9), (10.0, 2.0)] {
        assert_eq!(lift.set(&mut state, "foot", flat).is_ok(), flat <= 10.0, "{flat}");
        lift.set(&mut state, "foot", raised).unwrap();
        assert_near(position(&lift, &state, "a4").y, 4.0 * (100.0 - raised * raised).sqrt(), 1e-5);
    }
}

#[test]
fn an_included_parallelogram_that_starts_flat_stays_one() {
    let folder = tempfile::tempdir().unwrap();
    let bar = FourBar { crank: 2.0, coupler: 5.0, rocker: 2.0, ground: 5.0, side: 1.0 };
    std::fs::write(folder.path().join("side.ini"), bar.text(90.0, 0.0)).unwrap();
    for (start, end) in [(0.0, 90.0), (0.0, -70.0), (180.0, 250.0), (180.0, 100.0)] {
        let text =
            format!("[OBJECT side]\nInclude=side.ini\n[OBJECT axle]\nAxis=Z\nStart={start}\n[LINKS]\nside.crank=axle");
        let wheels = armini::Loader::default().load_text(folder.path().join("a.ini"), &text).into_result().unwrap();
        let mut state = wheels.start();
        wheels.set(&mut state, "axle", end).unwrap();
        assert_near(wheels.value(&state, "side.rocker").unwrap(), end, 1e-6);
    }
}

#[test]
fn two_reaches_both_hold_or_fail() {
    let arm = model("[OBJECT a]\nAxis=Z\n[OBJECT b]\nParent=a\nAt=1,0,0\nAxis=Z\n[OBJECT c]\nParent=b\nAt=1,0,0");
    let reach = |x, y| {
        arm.pose(&armini::Posing {
            reach: vec![("b".into(), Point3::new(0.0, 1.0, 0.0)), ("c".into(), Point3::new(x, y, 0.0))],
            ..Default::default()
        })
    };
    let state = reach(-0.6, 1.8).unwrap();
    assert_near(arm.value(&state, "a").unwrap(), 90.0, 1e-3);
    assert!(reach(1.4, 0.3).unwrap_err().message().contains("not all at once"));
}

#[test]
fn a_spatial_loop_closes_through_linked_joints() {
    // Geared two to one, `arm` swings about X while `crank` turns about Z.
    let mechanism = model(
        "[OBJECT crank]\nAxis=Z\n[OBJECT motor]\nAxis=X\nStart=20\n[OBJECT arm]\nAt=0,0,4\nAxis=X\n[LINKS]\narm=motor/2\n\
                           [LOOP rod]\nPin=crank,1,0,0\nTo=arm,0,3,0\nLength=5\nFree=motor",
    );
    let mut state = mechanism.start();
    for angle in [0.0_f64, 100.0, -500.0] {
        mechanism.set(&mut state, "crank", angle).unwrap();
        // The rod's length gives 24 sin(arm) - 6 sin(crank) cos(arm) + 1 = 0.
        let across = 6.0 * angle.to_radians().sin();
        let arm = across.atan2(24.0) - across.hypot(24.0).recip().asin();
        assert_near(mechanism.value(&state, "motor").unwrap(), 2.0 * arm.to_degrees(), 1e-7);
    }
}

#[test]
fn the_first_of_two_loops_to_jam_stops_both() {
    let slider = |name: &str, length: f64| {
        format!(
            "[OBJECT {name}]\nType=slide\nAxis=X\nStart=9\n[LOOP {name}_rod]\nPin=crank,4,0,0\nTo={name},0,0,0\nLength={length}\nFree={name}\n"
        )
    };
    let mechanism = model(&format!("[OBJECT crank]\nAxis=Z\n{}{}", slider("long", 3.0), slider("short", 2.0)));
    let mut state = mechanism.start();
    assert!(mechanism.set(&mut state, "crank", 80.0).unwrap_err().message().contains("`short_rod`"));
    assert_near(mechanism.value(&state, "crank").unwrap(), 30.0, 1e-5);
    assert_near(mechanism.value(&state, "long").unwrap(), 12_f64.sqrt() + 5_f64.sqrt(), 1e-5);
}

#[test]
fn reach_drives_a_ram_to_lift_a_boom() {
    let text =
        include_str!("../cases/loops/hydraulic-ram/model.ini").to_owned() + "[OBJECT tip]\nParent=boom\nAt=12,0,0";
    let (crane, lift) = (model(&text), 60_f64.to_radians());
    let mut state = crane.start();
    crane.reach(&mut state, "tip", Point3::new(12.0 * lift.cos(), 12.0 * lift.sin(), 0.0)).unwrap();
    assert_near(
        crane.value(&state, "rod").unwrap(),
        (6.0 * lift.cos() - 1.0).hypot(6.0 * lift.sin() + 3.0) - 5.0,
        1e-5,
    );
    let said = crane.reach(&mut state, "tip", Point3::new(20.0, 0.0, 0.0)).unwrap_err();
    assert!(said.message().contains("within 8 m"), "{said}");
}

//! Loops on or near a dead centre, loops of rounded numbers, and loops that are not free enough.

use crate::{assert_near, model, said, seeded};
use armini::{Mechanism, State};
use proptest::prelude::*;

fn drive(mechanism: &Mechanism, state: &mut State, joint: &str, value: f64, read: &str) -> f64 {
    mechanism.set(state, joint, value).unwrap_or_else(|fault| panic!("{joint} = {value}: {fault}"));
    mechanism.value(state, read).unwrap()
}

/// A crank at the origin, and a rocker along X, joined by a rod with ball ends or by a bar with pins.
fn four_bar([crank, coupler, rocker, ground]: [f64; 4], starts: [Option<f64>; 3], has_bar: bool) -> String {
    let [a, b, c] = starts.map(|start| start.map_or(String::new(), |start| format!("Start={start}")));
    let tie = if has_bar {
        format!(
            "[OBJECT bar]\nParent=crank\nAt={crank},0,0\nAxis=Z\n{b}\n[LOOP ring]\nPin=bar,{coupler},0,0\nFree=bar,rocker"
        )
    } else {
        format!("[LOOP ring]\nPin=crank,{crank},0,0\nLength={coupler}\nFree=rocker")
    };
    format!(
        "[OBJECT crank]\nAxis=Z\n{a}\nRod=0.01,0,0,0,{ground},0,0\n[OBJECT rocker]\nAt={ground},0,0\nAxis=Z\n{c}\n{tie}\nTo=rocker,{rocker},0,0\n"
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    /// The crank's pin passes a hair from the rocker's pivot, so the line between them swings right round.
    #[test]
    fn a_four_bar_a_hair_from_a_kite_or_a_rhombus_whips_round(
        hair in -7.5..-3.0_f64, arm in prop_oneof![Just(0.999), 1.0..2.0_f64], is_short: bool, has_bar: bool, pauses: bool,
    ) {
        let ground = 1.0 + 10_f64.powf(hair) * if is_short { -1.0 } else { 1.0 };
        let across = |crank: f64| (crank.to_radians().cos() - ground, crank.to_radians().sin());
        // From the rocker's pivot to the crank's pin, counted on through the whip.
        let line = |crank: f64| {
            let angle = across(crank).1.atan2(across(crank).0).to_degrees();
            if !is_short && crank >= 0.0 { angle - 360.0 } else { angle }
        };
        let spread = |crank: f64| (across(crank).0.hypot(across(crank).1) / 2.0 / arm).acos().to_degrees();
        let starts = [-20.0, line(-20.0) + 180.0 + spread(-20.0) + 20.0, line(-20.0) - spread(-20.0)];
        let mechanism = model(&four_bar([1.0, arm, arm, ground], starts.map(Some), has_bar));
        let mut state = mechanism.start();
        let inside = 10_f64.powf(hair).to_degrees();
        let cranks = if pauses { vec![-1.0, -inside, 0.0, inside, 0.0, 1.0, 0.0, -5.0] } else { vec![30.0, -7.0, 100.0] };
        for crank in cranks {
            assert_near(drive(&mechanism, &mut state, "crank", crank, "rocker"), line(crank) - spread(crank), 1e-4);
        }
    }

    #[test]
    fn a_parallelogram_that_is_drawn_flat_stays_parallel(
        crank in 0.2..5.0_f64, ground in 0.2..5.0_f64, first in prop_oneof![-400.0..400.0_f64, -0.01..0.01_f64], has_bar: bool, starts_away: bool,
    ) {
        prop_assume!((crank / ground - 1.0).abs() > 0.05);
        let mechanism = model(&four_bar([crank, ground, crank, ground], [starts_away.then_some(first), None, None], has_bar));
        let mut state = mechanism.start();
        for angle in [first, 77.0, -200.0] {
            assert_near(drive(&mechanism, &mut state, "crank", angle, "rocker"), angle, 1e-4);
        }
    }

    /// Lengths that are typed to six digits are never quite equal, and a slanted drawing is never quite flat.
    #[test]
    fn a_parallelogram_of_rounded_numbers_stays_parallel(
        crank in 0.5..5.0_f64, ground in 0.5..5.0_f64, errors in prop::array::uniform2(-2e-6..2e-6_f64),
        start in prop_oneof![Just(0.0), Just(90.0)], step in prop_oneof![-200.0..-3.0_f64, 3.0..200.0_f64, Just(45.0)], has_bar: bool,
    ) {
        prop_assume!((crank / ground - 1.0).abs() > 0.1);
        let lengths = [crank, ground * (1.0 + errors[0]), crank * (1.0 + errors[1] * ground / crank), ground];
        let mechanism = model(&four_bar(lengths, [start, -start, start].map(|start| (start != 0.0).then_some(start)), has_bar));
        let mut state = mechanism.start();
        for angle in (1..).map(|count| start + f64::from(count) * step).take_while(|angle| angle.abs() < 600.0) {
            assert_near(drive(&mechanism, &mut state, "crank", angle, "rocker"), angle, 0.05);
        }
    }

    #[test]
    fn a_crossed_parallelogram_of_rounded_numbers_stays_crossed(
        ground in prop_oneof![1.3..5.0_f64, 0.2..0.8_f64], errors in prop::array::uniform2(-5e-6..5e-6_f64),
        step in prop_oneof![-500.0..-3.0_f64, 3.0..500.0_f64, Just(30.0), Just(0.25)], has_bar: bool,
    ) {
        // tan(rocker / 2) = -(ground + crank) / (ground - crank) · tan(crank / 2), counted on through whole turns.
        let expected = |crank: f64| {
            let (ratio, turns) = ((ground + 1.0) / (1.0 - ground), (crank / 360.0).round());
            2.0 * (ratio * (crank / 2.0).to_radians().tan()).atan().to_degrees() + 360.0 * turns * ratio.signum()
        };
        let lengths = [1.0, ground * (1.0 + errors[0]), 1.0 + errors[1] * ground, ground];
        let mechanism = model(&four_bar(lengths, [60.0, expected(60.0), expected(60.0)].map(Some), has_bar));
        let mut state = mechanism.start();
        for crank in (1..).map(|count| 60.0 + f64::from(count) * step).take_while(|crank| crank.abs() < 760.0) {
            // At half a turn the tangent is infinite.
            assert_near(drive(&mechanism, &mut state, "crank", crank + 1e-9, "rocker"), expected(crank + 1e-9), 0.1);
        }
    }

    /// The rocker's axis leans a hair, so its end leaves the plane as it swings, by an amount that no joint can take up.
    #[test]
    fn a_loop_of_rounded_numbers_runs(lean in -8.0..-6.0_f64, toward in 0.0..6.3_f64, step in prop_oneof![Just(0.5), 3.0..400.0_f64], is_parallel: bool) {
        let (coupler, rocker) = if is_parallel { (3.0, 1.0) } else { (2.5, 2.0) };
        let (x, y) = (toward.cos() * 10_f64.powf(lean) * 5.0, toward.sin() * 10_f64.powf(lean) * 5.0);
        let expected = |crank: f64| {
            let (along, up) = (crank.to_radians().cos() - 3.0, crank.to_radians().sin());
            let reach = along.hypot(up);
            let spread = ((rocker * rocker + reach * reach - coupler * coupler) / (2.0 * rocker * reach)).acos();
            if is_parallel { crank } else { (up.atan2(along).rem_euclid(std::f64::consts::TAU) - spread).to_degrees() }
        };
        let starts = if is_parallel { [None; 3] } else { [None, Some(50.0), Some(expected(0.0))] };
        let text = four_bar([1.0, coupler, rocker, 3.0], starts, true).replace("3,0,0\nAxis=Z", &format!("3,0,0\nAxis={x},{y},1"));
        prop_assert_eq!(said(&text), "");
        let mechanism = model(&text);
        let mut state = mechanism.start();
        for crank in (1..).map(|count| f64::from(count) * step).take_while(|&crank| crank < 800.0) {
            assert_near(drive(&mechanism, &mut state, "crank", crank, "rocker"), expected(crank), if is_parallel { 0.5 } else { 1e-4 });
        }
    }
}

#[test]
fn coupled_wheels_that_are_drawn_flat_turn_together() {
    let wheel = |id: usize, length: f64| {
        format!(
            "[OBJECT w{id}]\nAt={},0,0\nAxis=0,0,{}\nSphere=1\n[LOOP rod{id}]\nPin=w{},0.6,0,0\nTo=w{id},0.6,0,0\nLength={length}\nFree=w{id}\n",
            2.5 * id as f64,
            if id == 2 { -1 } else { 1 },
            id - 1
        )
    };
    // The second set of rods is a hair too short, so exact arithmetic would jam.
    for (length, tolerance) in [(2.5, 1e-5), (2.49999, 1.0)] {
        let train = model(&format!("[OBJECT w0]\nAxis=Z\n{}", (1..5).map(|id| wheel(id, length)).collect::<String>()));
        for angles in [[40.0, 500.0], [-0.001, -270.0]] {
            let mut state = train.start();
            for angle in angles {
                assert_near(drive(&train, &mut state, "w0", angle, "w4"), angle, tolerance);
                assert_near(train.value(&state, "w2").unwrap(), -angle, tolerance);
            }
        }
    }
}

#[test]
fn a_flat_parallelogram_stays_parallel_whatever_drives_it() {
    for side in [-1, 1] {
        let palletiser = model(&format!(
            "[OBJECT upper]\nAxis=Z\n[OBJECT crank]\nAxis=Z\n[OBJECT fore]\nParent=upper\nAt=4,0,0\nAxis=Z\n\
             [OBJECT rod]\nParent=crank\nAt={side},0,0.5\nAxis=Z\n[LOOP l]\nPin=rod,4,0,0\nTo=fore,{side},0,0.5\nFree=rod,fore"
        ));
        assert_near(drive(&palletiser, &mut palletiser.start(), "crank", 50.0, "fore"), 50.0, 1e-6);
        assert_near(drive(&palletiser, &mut palletiser.start(), "upper", 30.0, "fore"), -30.0, 1e-6);
        let ground = f64::from(side) * 5.0;
        let ram = "[OBJECT ram]\nAt=1,-2,0\nType=slide\nAxis=Y\n[LOOP lift]\nPin=ram,0,0,0\nTo=crank,1,0,0\nLength=2\nFree=crank";
        let lift = model(&(four_bar([2.0, ground, 2.0, ground], [None; 3], true) + ram));
        let mut state = lift.start();
        // At 30° the crank's pin is at (√3/2, 1/2), and the rod's foot is 2 from it on the line x = 1.
        let stroke = 2.5 - (4.0 - (1.0 - 0.75_f64.sqrt()).powi(2)).sqrt();
        assert_near(drive(&lift, &mut state, "ram", stroke, "rocker"), 30.0, 1e-6);
    }
}

#[test]
fn a_crossed_parallelogram_stays_crossed_through_flat() {
    // tan(rocker / 2) = -(ground + crank) / (ground - crank) · tan(crank / 2)
    let expected = |crank: f64| -2.0 * (2.0 * (crank / 2.0).to_radians().tan()).atan().to_degrees();
    let mechanism = model(&four_bar([1.0, 3.0, 1.0, 3.0], [Some(40.0), None, Some(expected(40.0))], false));
    let mut state = mechanism.start();
    for crank in [0.0, -30.0, 0.01, 60.0, -0.003, -50.0, 0.1, -9.0, 1.0] {
        assert_near(drive(&mechanism, &mut state, "crank", crank, "rocker"), expected(crank), 1e-4);
    }
}

#[test]
fn a_crossed_parallelogram_of_rounded_numbers_stays_crossed_wherever_it_stops() {
    let expected = |crank: f64| -2.0 * (5.0 / 3.0 * (crank / 2.0).to_radians().tan()).atan().to_degrees();
    let mechanism = model(&four_bar([1.0, 3.99999, 1.0, 4.0], [Some(60.0), Some(-88.0), Some(expected(60.0))], true));
    for stops in [&[180.0][..], &[180.3], &[179.0, 179.7, 179.9, 180.1, 180.4, 181.0], &[179.8, 100.0]] {
        let mut state = mechanism.start();
        stops.iter().for_each(|&crank| _ = drive(&mechanism, &mut state, "crank", crank, "rocker"));
        assert_near(drive(&mechanism, &mut state, "crank", 300.0, "rocker"), expected(300.0) - 360.0, 0.01);
    }
}

#[test]
fn a_flat_parallelogram_crosses_only_if_it_starts_there_and_cannot_stay_parallel() {
    let limited =
        |start| four_bar([1.0, 3.0, 1.0, 3.0], [start, None, start], false).replace("rocker]", "rocker]\nLimits=0,170");
    let drawn = model(&limited(None));
    assert_near(drive(&drawn, &mut drawn.start(), "crank", -90.0, "rocker"), 2.0 * 2_f64.atan().to_degrees(), 1e-4);
    let arrived = model(&limited(Some(40.0)));
    let mut state = arrived.start();
    for _ in 0..2 {
        assert!(arrived.set(&mut state, "crank", -90.0).is_err());
        assert_near(arrived.value(&state, "rocker").unwrap(), 0.0, 1e-4);
    }
}

#[test]
fn a_ram_in_line_with_its_boom_goes_the_way_that_the_limits_allow() {
    for (limits, side) in [("0,80", 1.0), ("-80,0", -1.0), ("-5,80", 1.0), ("-80,5", -1.0)] {
        for start in ["", "Start=0.5"] {
            let crane = model(&format!(
                "[OBJECT boom]\nAxis=Z\nLimits={limits}\n[OBJECT barrel]\nAt=1,0,0\nAxis=Z\n[OBJECT ram]\nParent=barrel\nAt=3,0,0\nType=slide\nAxis=X\n{start}\n\
                 [LOOP hoist]\nPin=ram,0,0,0\nTo=boom,4,0,0\nFree=boom,barrel"
            ));
            // By the law of cosines, 3.8² = 1 + 16 - 8 cos(boom).
            let expected = side * ((17.0 - 3.8 * 3.8) / 8.0_f64).acos().to_degrees();
            assert_near(drive(&crane, &mut crane.start(), "ram", 0.8, "boom"), expected, 1e-6);
        }
    }
}

#[test]
fn four_equal_bars_drawn_flat_ask_for_a_start() {
    let flat = said(&four_bar([2.0; 4], [None; 3], true));
    assert!(flat.contains("undetermined") && flat.contains("`Start`"), "{flat}");
    let rhombus = model(&four_bar([2.0; 4], [Some(40.0), None, None], true));
    assert_near(rhombus.value(&rhombus.start(), "rocker").unwrap(), 40.0, 1e-6);
}

#[test]
fn a_gap_past_rounding_is_refused_with_its_direction() {
    let lifted = |height: &str| {
        four_bar([1.0, 2.5, 2.0, 3.0], [Some(90.0), Some(-70.0), Some(100.0)], true)
            .replace("To=rocker,2,0,0", &format!("To=rocker,2,0,{height}"))
    };
    assert_eq!(said(&lifted("0.00002")), "");
    assert!(said(&lifted("0.00004")).contains("a gap of 0.00004 m remains, along Z from `Pin` to `To`"));
    assert!(said(&lifted("-0.3")).contains("along -Z"));
    assert!(said(&four_bar([1.0, 0.5, 1.0, 4.0], [None; 3], false)).contains("too far apart along X"));
}

#[test]
fn a_loop_that_locks_its_driver_is_named_on_loading() {
    let engine = |crank: f64, free: &str| {
        let piston = 2.0 * crank.to_radians().cos() + (36.0 - (2.0 * crank.to_radians().sin()).powi(2)).sqrt();
        said(&format!(
            "[OBJECT crank]\nAxis=Z\nStart={crank}\n[OBJECT rod]\nParent=crank\nAt=2,0,0\nAxis=Z\n[OBJECT piston]\nType=slide\nAxis=X\nStart={piston}\n\
             [LOOP gudgeon]\nPin=rod,6,0,0\nTo=piston,0,0,0\nFree={free}"
        ))
    };
    for crank in [0.0, 60.0] {
        let warning = engine(crank, "rod");
        assert!(warning.contains("warning: the loop `gudgeon`") && warning.contains("locks `crank`"), "{warning}");
        assert!(warning.contains("`piston` is probably missing"), "{warning}");
        assert_eq!(engine(crank, "rod,piston"), "");
    }
}

#[test]
fn a_free_joint_stops_at_a_limit_that_it_would_only_just_pass() {
    // The piston's stroke ends at 8, and its limit a little before.
    let engine = model(
        "[OBJECT crank]\nAxis=Z\nStart=-90\n[OBJECT piston]\nType=slide\nAxis=X\nStart=6\nLimits=0,7.9999\n\
         [LOOP rod]\nPin=crank,2,0,0\nTo=piston,0,0,0\nLength=6\nFree=piston",
    );
    let mut state = engine.start();
    assert!(engine.set(&mut state, "crank", 93.0).unwrap_err().message().contains("limits of `piston`"));
    let stopped = -((7.9999_f64.powi(2) + 4.0 - 36.0) / (4.0 * 7.9999)).acos().to_degrees();
    assert_near(engine.value(&state, "crank").unwrap(), stopped, 1e-5);
}

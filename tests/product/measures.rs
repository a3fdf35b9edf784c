//! Rates and forces, against closed forms, virtual work and the balance of power.

use crate::{assert_near, model, said, seeded};
use armini::{Mechanism, Meter, Posing, State, Undefined};
use nalgebra::Point3;
use proptest::prelude::*;
use std::sync::Arc;

fn posed(mechanism: &Mechanism, time: Option<f64>, set: &[(&str, f64)]) -> State {
    let set = set.iter().map(|&(joint, value)| (joint.into(), value)).collect();
    mechanism.pose(&Posing { time, set, ..Posing::default() }).unwrap()
}

fn read(mechanism: &Arc<Mechanism>, time: Option<f64>, set: &[(&str, f64)]) -> Vec<Result<f64, Undefined>> {
    Meter::new(mechanism).read(&posed(mechanism, time, set))
}

#[track_caller]
fn assert_all(found: Vec<Result<f64, Undefined>>, expected: &[f64]) {
    assert_eq!(found.len(), expected.len());
    found
        .into_iter()
        .zip(expected)
        .for_each(|(found, &expected)| assert_near(found.unwrap(), expected, 1e-6 * expected.abs().max(1.0)));
}

/// In centimetres: a turntable that carries a ball, a cam, a link, and a rod on a ball that drives a slide off its
/// crank's plane. Each mass is a point: an object named `m…`.
const MACHINE: &str = "[MODEL]\nUnit=cm\n[PARAMS]\nr(a) = 20 + 3 * cos(2 * a)\n\
    [OBJECT table]\nAxis=1,2,3\nSpeed=40\nBox=90,1,1\n[OBJECT crank]\nParent=table\nAxis=Z\nSpeed=170\nCurve=1,r\n\
    [OBJECT rod]\nParent=crank\nAt=10,0,0\nType=ball\n[OBJECT m1]\nParent=rod\nAt=0,0,20\nMass=1\n\
    [OBJECT piston]\nParent=table\nAt=0,10,0\nType=slide\nAxis=Z\nStart=50\n[OBJECT m2]\nParent=piston\nMass=2\n\
    [OBJECT lever]\nParent=table\nAt=40,25,0\nAxis=Z\n[OBJECT m3]\nParent=lever\nAt=-20,5,7\nMass=3\n\
    [OBJECT flap]\nParent=piston\nAxis=X\n[OBJECT head]\nParent=flap\nAt=0,9,0\nType=free\nSpeed=3,0,-2,50,-70,90\n\
    [OBJECT m4]\nParent=head\nAt=5,6,7\nMass=4\n[LINKS]\nflap = piston^2 / 30 + lever\n\
    [LOOP pin]\nPin=rod,0,0,50\nTo=piston,0,0,0\nFree=rod,piston\n[LOOP roller]\nPin=lever,-40,0,0\nOn=crank\nLength=4\nFree=lever\n[MEASURES]\n";
const DRIVERS: [&str; 8] = ["table", "crank", "head.x", "head.y", "head.z", "head.rx", "head.ry", "head.rz"];

/// Each mass, and where it is in metres.
fn masses(mechanism: &Mechanism, state: &State) -> [(f64, Point3<f64>); 4] {
    [1, 2, 3, 4]
        .map(|nth| (f64::from(nth), mechanism.frame(state, &format!("m{nth}")).unwrap() * Point3::origin() / 100.0))
}

fn potential(mechanism: &Mechanism, state: &State) -> f64 {
    masses(mechanism, state).iter().map(|(mass, at)| mass * 9.81 * at.y).sum()
}

/// A joint's unit in radians or metres.
fn in_si(joint: &str) -> f64 {
    if ["head.x", "head.y", "head.z"].contains(&joint) { 0.01 } else { 1_f64.to_radians() }
}

fn slope(step: f64, function: impl Fn(f64) -> f64) -> f64 {
    (8.0 * (function(step) - function(-step)) - function(2.0 * step) + function(-2.0 * step)) / (12.0 * step)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn what_holds_a_joint_is_the_slope_of_the_potential_energy(values in prop::array::uniform8(-200.0..200.0_f64)) {
        let machine = model(&DRIVERS.iter().zip(0..).fold(MACHINE.into(), |text: String, (joint, nth)| format!("{text}h{nth}=holding({joint})\n")));
        let set: Vec<_> = DRIVERS.into_iter().zip(values).collect();
        let expected = set.iter().map(|&(joint, value)| {
            let nudged = |by: f64| {
                let mut state = posed(&machine, None, &set);
                machine.set(&mut state, joint, value + by).unwrap();
                potential(&machine, &state)
            };
            slope(0.2, nudged) / in_si(joint)
        });
        assert_all(read(&machine, None, &set), &expected.collect::<Vec<_>>());
    }

    #[test]
    fn the_power_of_the_efforts_is_the_rate_at_which_energy_grows(time in 0.0..5.0_f64) {
        let power = DRIVERS.map(|joint| format!("effort({joint}) * rate({joint}) * {}", in_si(joint))).join(" + ");
        let machine = model(&format!("{MACHINE}power = {power}"));
        let at = |time: f64| posed(&machine, Some(time), &[]);
        let energy = |by: f64| {
            let speed = |nth: usize, axis: usize| slope(4e-3, |more| masses(&machine, &at(time + by + more))[nth].1[axis]);
            let kinetic = (0..4).flat_map(|nth| (0..3).map(move |axis| (nth + 1) as f64 * speed(nth, axis).powi(2) / 2.0));
            kinetic.sum::<f64>() + potential(&machine, &at(time + by))
        };
        assert_near(read(&machine, Some(time), &[])[0].unwrap(), slope(4e-3, energy), 1e-4);
    }

    #[test]
    fn rates_nest_to_the_third_whatever_the_speed_the_size_and_the_turns(
        angle in prop_oneof![-400.0..400.0_f64, 30_000.0..31_000.0], speed in prop::sample::select(&[0.01, 1.0, 9000.0][..]), size in prop::sample::select(&[1e-3, 1.0, 500.0][..]),
    ) {
        let wheel = model(&format!(
            "[OBJECT wheel]\nAxis=Z\nSpeed={speed}\nSphere={size}\n[OBJECT pin]\nParent=wheel\nAt={size},0,0\n[MEASURES]\nw = {speed} * pi / 180\n\
             v = rate(x(pin)) / w / {size}\na = rate(v) / w\nj = rate(a) / w\nmixed = rate(v, wheel) * 180 / pi\nnone = rate(rate(distance(wheel, pin)))"
        ));
        let (found, (sin, cos)) = (read(&wheel, None, &[("wheel", angle)]), angle.to_radians().sin_cos());
        for (found, (expected, tolerance)) in found[1..].iter().zip([(-sin, 1e-9), (-cos, 1e-7), (sin, 1e-5), (-cos, 1e-7), (0.0, 0.0)]) {
            assert_near(found.unwrap(), expected, tolerance);
        }
    }

    /// The slope of an `ease` is continuous at its points, but its curvature is not.
    #[test]
    fn a_rate_is_right_however_near_a_corner(power in -3.0..0.5_f64, is_past: bool) {
        let cam = model("[OBJECT cam]\nAxis=Z\nSpeed=1\n[OBJECT lift]\nType=slide\nAxis=Y\n[LINKS]\nlift = ease(cam, 0,0, 10,100) + abs(cam - 10)\n[MEASURES]\nv=rate(lift)\na=rate(v)");
        let by = 10_f64.powf(power);
        let (angle, t) = (if is_past { 10.0 + by } else { 10.0 - by }, 1.0 - by / 10.0);
        let [speed, acceleration] = read(&cam, None, &[("cam", angle)]).try_into().unwrap();
        assert_near(speed.unwrap(), if is_past { 1.0 } else { 60.0 * t * (1.0 - t) - 1.0 }, 1e-6);
        assert_near(acceleration.unwrap(), if is_past { 0.0 } else { 6.0 - 12.0 * t }, 1e-5);
    }
}

#[test]
fn a_gyroscope_takes_a_torque_square_to_its_spin_and_its_precession() {
    let top = model(
        "[MODEL]\nGravity=0\n[OBJECT gimbal]\nAxis=Y\nSpeed=90\n[OBJECT tilt]\nParent=gimbal\nAxis=Z\n[OBJECT disc]\nParent=tilt\nAxis=X\nSpeed=3600\nMass=6\nBox=0.1,1,1\n\
         [MEASURES]\na=effort(tilt)\nb=effort(gimbal)\nc=holding(tilt)",
    );
    assert_all(
        read(&top, Some(0.3), &[]),
        &[-(6.0 * 2.0 / 12.0) * 3600_f64.to_radians() * 90_f64.to_radians(), 0.0, 0.0],
    );
}

#[test]
fn a_rate_is_that_of_the_way_ahead_at_a_limit_or_a_key_and_none_for_a_joint_that_is_set() {
    let pair = model(
        "[OBJECT a]\nAxis=Z\nLimits=0,90\nSpeed=45\n[OBJECT b]\nAxis=Z\n[POSE up]\nb=60\n[MOTION m]\n0=start\n2=up\n3=start\n\
         [MEASURES]\nspeed=rate(a)\nv=rate(b)\nacceleration=rate(v)",
    );
    assert_all(read(&pair, Some(0.0), &[]), &[45.0, 0.0, 90.0]);
    assert_all(read(&pair, Some(2.0), &[]), &[-45.0, 0.0, -360.0]);
    assert_all(read(&pair, Some(2.5), &[]), &[-45.0, -90.0, 0.0]);
    assert_all(read(&pair, Some(2.5), &[("b", 5.0), ("a", 10.0)]), &[45.0, 0.0, 0.0]);
}

#[test]
fn a_crate_weighs_on_the_hook_only_while_it_is_held() {
    let crane = model(
        "[OBJECT hook]\nType=slide\nAxis=Y\n[OBJECT crate]\nMass=10\n[POSE held]\ncrate.holder=hook\n[POSE up]\nhook=2\n\
         [MOTION m]\n0=start\n1=held\n3=held,up\n[MEASURES]\nstill=holding(hook)\nmoving=effort(hook)",
    );
    assert_all(read(&crane, Some(0.5), &[]), &[0.0, 0.0]);
    assert_all(read(&crane, Some(1.5), &[]), &[98.1, 98.1 + 10.0 * 1.5]);
}

#[test]
fn a_joint_in_a_ring_of_links_supplies_the_work_over_its_own_movement() {
    let rack = model(
        "[MODEL]\nUnit=mm\n[OBJECT pinion]\nAxis=Z\n[OBJECT rack]\nType=slide\nAxis=Y\nMass=2\n[LINKS]\nrack=pinion*pi/9\npinion=rack*9/pi\n\
         [MEASURES]\ntorque=holding(pinion)\nforce=holding(rack)\ngain=rate(pinion, rack)",
    );
    assert_all(read(&rack, None, &[]), &[19.62 * 0.02, 19.62, 9.0 / std::f64::consts::PI]);
}

/// A crank of 1 that a piston drives through a rod of 3.
const ENGINE: &str = "[OBJECT crank]\nAxis=Z\nStart=70\nTorque=0,0,-5\n[OBJECT piston]\nType=slide\nAxis=X\nStart=3\nSpeed=1\n\
                      [OBJECT other]\nAxis=Z\nTorque=0,0,-7\nSpeed=2\n[LOOP rod]\nPin=crank,1,0,0\nTo=piston,0,0,0\nLength=3\nFree=crank\n";

#[test]
fn a_dead_centre_has_no_force_and_no_rate_but_what_is_apart_from_it_does() {
    let engine = model(&format!(
        "{ENGINE}[MEASURES]\nf=holding(piston)\nv=rate(crank)\nt=holding(other)\nw=rate(other)\nsafe=if(piston < 3.9, f, 1)\nn=1/(other - other)"
    ));
    let dead = Err(Undefined::DeadCentre);
    let found = read(&engine, None, &[("piston", 4.0)]);
    assert_eq!([found[0], found[1], found[5]], [dead, dead, Err(Undefined::NoValue)]);
    assert_all(found[2..5].into(), &[7.0, 2.0, 1.0]);
    // By the law of cosines, cos(crank) = (x² - 8) / 2x.
    let x = 3.9999_f64;
    let gain = -(0.5 + 4.0 / (x * x)) / (1.0 - ((x * x - 8.0) / (2.0 * x)).powi(2)).sqrt();
    assert_all(read(&engine, None, &[("piston", x)])[..2].into(), &[5.0 * gain, gain.to_degrees()]);
}

#[test]
fn a_dead_centre_leaves_the_efforts_of_other_bodies() {
    let weight = "[OBJECT weight]\nParent=other\nAt=2,0,0\nMass=3\n[OBJECT pin]\nParent=crank\nAt=1,0,0\nMass=1";
    let engine = model(&format!("{ENGINE}{weight}\n[MEASURES]\nf=effort(piston)\nt=effort(other)"));
    let found = read(&engine, None, &[("piston", 4.0)]);
    assert_eq!(found[0], Err(Undefined::DeadCentre));
    assert_all(found[1..].into(), &[7.0 + 6.0 * 9.81]);
}

#[test]
fn a_fast_light_joint_and_a_slow_heavy_one_keep_their_digits() {
    let rig = model(
        "[OBJECT other]\nAxis=Z\nSpeed=180\n[OBJECT motor]\nAxis=Z\nSpeed=18000\nSphere=0.1\nMass=0.01\n[OBJECT fan]\nAxis=Z\nSpeed=90000\nMass=0.01\n\
         [OBJECT arm]\nAxis=Z\n[OBJECT load]\nParent=arm\nAt=0.5,0,0\nMass=500\n\
         [OBJECT lift]\nType=slide\nAxis=Y\nMass=2\n[LINKS]\narm = motor / 100\nlift = sin(other)\n\
         [MEASURES]\ne=effort(motor)\nde=rate(e)\nr=reaction(fan)\nl=effort(other)",
    );
    for time in [0.3, 20.3, 600.3] {
        let ((sin, cos), pi) = (54_f64.to_radians().sin_cos(), std::f64::consts::PI);
        let torque = 500.0 * 9.81 * 0.5 / 100.0;
        assert_all(
            read(&rig, Some(time), &[]),
            &[torque * cos, -torque * sin * pi, 0.0981, 2.0 * (9.81 - pi * pi * sin) * cos],
        );
    }
}

#[test]
fn the_reaction_of_what_a_link_loads_is_not_determined() {
    let gears = |torque: f64| {
        model(&format!(
            "[OBJECT frame]\nMass=4\n[OBJECT pinion]\nParent=frame\nAxis=Z\nMass=1\n[OBJECT wheel]\nParent=frame\nAt=3,0,0\nAxis=Z\nMass=2\n\
             Torque=0,0,{torque}\n[LINKS]\nwheel = -pinion / 2\n[MEASURES]\np=reaction(pinion)\nw=reaction(wheel)\nf=reaction(frame)"
        ))
    };
    let loaded = read(&gears(10.0), None, &[]);
    assert_eq!(loaded[..2], [Err(Undefined::ThroughLink); 2]);
    assert_all(loaded[2..].into(), &[7.0 * 9.81]);
    assert_all(read(&gears(0.0), None, &[]), &[9.81, 2.0 * 9.81, 7.0 * 9.81]);
}

#[test]
fn at_an_upper_limit_the_side_within_counts() {
    let rig = model(
        "[OBJECT a]\nAxis=Z\nLimits=0,90\n[OBJECT b]\nType=slide\nAxis=Y\nMass=1\n[LINKS]\nb = table(a, 0,0, 45,1, 90,0)\n\
         [MEASURES]\nh=holding(a)\nr=rate(b, a)",
    );
    assert_all(read(&rig, None, &[("a", 90.0)]), &[-9.81 / 45_f64.to_radians(), -1.0 / 45.0]);
}

#[test]
fn a_pole_that_rounding_misses_is_not_finite() {
    let rig = model("[OBJECT a]\nAxis=Z\n[MEASURES]\np=tan(a)");
    assert_eq!(read(&rig, None, &[("a", 89.99999999999982)]), [Err(Undefined::NoValue)]);
    assert_all(read(&rig, None, &[("a", 89.999)]), &[89.999_f64.to_radians().tan()]);
}

#[test]
fn a_density_with_no_volume_is_found_on_loading() {
    let flag = "[MODEL]\nDensity=1000\n[POINTS]\n0=0,0,0\n1=1,0,0\n2=0,1,0\n[PLANES]\n0=0,1,2\n[OBJECT flag]\nPoints=0-2\nPlanes=0";
    assert!(said(flag).contains("no volume"));
}

#[test]
fn a_gearboxs_cycle_is_a_turn_of_its_output() {
    let gearbox =
        model("[OBJECT motor]\nAxis=Z\nSpeed=18000\nBox=1,1,1\n[OBJECT arm]\nAxis=Z\n[LINKS]\narm = motor / 1000");
    assert_near(gearbox.period(&Posing::default()).unwrap().unwrap(), 20.0, 1e-9);
}

#[test]
fn what_redundant_loops_share_is_not_determined_but_what_drives_them_is() {
    let measures = "[MEASURES]\nf=holding(piston)\npin=reaction(crank)\npull=tension(rod)";
    let single = read(&model(&format!("{ENGINE}{measures}")), None, &[]);
    let double = read(
        &model(&format!("{ENGINE}[LOOP twin]\nPin=crank,1,0,0\nTo=piston,0,0,0\nLength=3\n{measures}")),
        None,
        &[],
    );
    assert_all(double[..2].into(), &[single[0].unwrap(), single[2].unwrap().abs()]);
    assert_eq!(double[2], Err(Undefined::Redundant));
    // A flat linkage's hinges and its pin could share a load that is square to its plane in any way.
    let flat = |force: &str| {
        let text = format!(
            "[OBJECT crank]\nAxis=Z\n[OBJECT rod]\nParent=crank\nAt=1,0,0\nAxis=Z\n[OBJECT piston]\nType=slide\nAxis=X\nStart=4\nForce={force}\n\
             [LOOP pin]\nPin=rod,3,0,0\nTo=piston,0,0,0\nFree=rod,piston\n[MEASURES]\nt=holding(crank)\nf=tension(pin)"
        );
        read(&model(&text), None, &[("crank", 90.0)])
    };
    assert_all(flat("-8,0,0"), &[-8.0, 8.0 * 3.0 / 8_f64.sqrt()]);
    assert_all(flat("-8,0,1")[..1].into(), &[-8.0]);
    assert_eq!(flat("-8,0,1")[1], Err(Undefined::Redundant));
}

#[test]
fn a_unit_follows_from_the_formula_unless_a_factor_may_have_changed_it() {
    let formulas = [
        ("x(piston) - 3", Some("cm")),
        ("rate(rate(piston))", Some("cm/s²")),
        ("-holding(other)", Some("N·m")),
        ("rate(crank, piston)", Some("°/cm")),
        ("rate(crank) / rate(other)", Some("")),
        ("sqrt(x(piston)^2 + y(piston)^2)", Some("cm")),
        ("rate(crank) / 6", None),
        ("crank + piston", None),
    ];
    let lines: String = formulas.iter().zip(0..).map(|((formula, _), nth)| format!("m{nth}={formula}\n")).collect();
    let meter = Meter::new(&model(&format!("[MODEL]\nUnit=cm\n{ENGINE}[MEASURES]\n{lines}")));
    assert_eq!(Vec::from_iter(meter.measures().map(|(_, unit)| unit)), formulas.map(|(_, unit)| unit));
}

#[test]
fn each_fault_is_named() {
    for (measures, expected) in [
        ("a=holdng(piston)", "did you mean `holding`"),
        ("a=tension(rood)", "did you mean `rod`"),
        ("a=pistn * 2", "did you mean `piston`"),
        ("a=rate(piston, crank)", "`crank` follows from the loop `rod`"),
        ("a=b\nb=rate(a)", "in a ring"),
        ("a=distance(crank)", "takes 2 objects"),
        ("a=x(crank", "not closed"),
        ("piston=1", "has the name of a joint"),
        ("a=rate(effort(piston))\nb=rate(a)", "limit of 3 rates"),
        (&format!("a={}1{}", "rate(".repeat(9000), ")".repeat(9000)), "limit of 3 rates"),
    ] {
        let report = said(&format!("{ENGINE}[MEASURES]\n{measures}"));
        assert!(report.contains(expected), "{measures}: {report}");
    }
}

#[test]
fn a_models_own_function_wins_and_a_long_chain_of_measures_is_not_deep() {
    let chain: String = (1..20_000).map(|nth| format!("m{nth}=m{} + 1\n", nth - 1)).collect();
    let mechanism = model(&format!(
        "[PARAMS]\nx(a) = 2 * a\n[OBJECT a]\nAxis=Z\nStart=4\n[MEASURES]\nlast=m19999\nm0=x(a)\n{chain}"
    ));
    assert_all(Meter::new(&mechanism).read_some(&mechanism.start(), [0]), &[20_007.0]);
}

//! Followers' limits, time and films.

use crate::{armini, assert_near, model, outcome, seeded};
use armini::{Mechanism, Posing};
use proptest::prelude::*;

fn at_time(mechanism: &Mechanism, seconds: f64, joint: &str) -> f64 {
    let state = mechanism.pose(&Posing { time: Some(seconds), ..Posing::default() });
    mechanism.value(&state.unwrap_or_else(|fault| panic!("at {seconds} s: {fault}")), joint).unwrap()
}

/// The raw frames of a small film.
fn film(text: &str, options: &[&str]) -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.ini"), text).unwrap();
    let mut render = armini(folder.path());
    let output =
        render.args(["render", "a.ini", "-o", "-", "--size", "32x32", "--style", "flat"]).args(options).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout.chunks(32 * 32 * 4).map(<[u8]>::to_vec).collect()
}

/// To and fro between two bounds, from 0.
fn bounce(distance: f64, [low, high]: [f64; 2]) -> f64 {
    let lap = (distance - low).rem_euclid(2.0 * (high - low));
    low + lap.min(2.0 * (high - low) - lap)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_steep_link_stops_its_leader(gearing in -3.0..7.0_f64, turns in 0.2..500.0_f64, is_slide: bool) {
        let (gearing, kind) = (10_f64.powf(gearing), if is_slide { "slide" } else { "hinge" });
        let flap = model(&format!(
            "[OBJECT motor]\nType={kind}\nAxis=Z\n[OBJECT flap]\nAxis=Z\nLimits=-29.9,29.9\n[LINKS]\nflap=60*sin(motor*{gearing})*cos(motor*{gearing})"
        ));
        let mut state = flap.start();
        prop_assert!(flap.set(&mut state, "motor", 360.0 * turns / gearing).unwrap_err().message().contains("`flap`"));
        assert_near(flap.value(&state, "motor").unwrap() * gearing, (29.9_f64 / 30.0).asin().to_degrees() / 2.0, 1e-6);
    }

    #[test]
    fn a_runner_turns_back_at_its_followers_limit(seconds in -50.0..50.0_f64, speed in -90.0..90.0_f64, is_limited: bool) {
        let (limits, low) = if is_limited { ("Limits=-10,400", -10.0) } else { ("", -30.0) };
        let flap = model(&format!(
            "[OBJECT motor]\nAxis=Z\nSpeed={speed}\n{limits}\n[OBJECT flap]\nAxis=Z\nLimits=-5,5\n[LINKS]\nflap=10*sin(motor)\n\
             [OBJECT wiper]\nAxis=Z\nSpeed=70\nLimits=-20,20"
        ));
        assert_near(at_time(&flap, seconds, "motor"), bounce(speed * seconds, [low, 30.0]), 1e-6);
        assert_near(at_time(&flap, seconds, "wiper"), bounce(70.0 * seconds, [-20.0, 20.0]), 1e-6);
    }
}

#[test]
fn a_follower_that_only_touches_its_limit_stops_nothing() {
    for formula in ["20*sin(a)*cos(a)", "10*sin(a)^2+10*cos(a)^2", "10+a-b", "10*(a/7-floor(a/7))"] {
        let text = format!(
            "[OBJECT a]\nAxis=Z\n[OBJECT b]\nAxis=Z\n[OBJECT c]\nAxis=Z\nLimits=-10,10\n[LINKS]\nb=a\nc={formula}"
        );
        let mechanism = model(&text);
        mechanism.set(&mut mechanism.start(), "a", 1000.0).unwrap_or_else(|fault| panic!("{formula}: {fault}"));
    }
}

#[test]
fn a_steep_follower_of_a_free_joint_stops_the_loop() {
    let engine = model(
        "[OBJECT crank]\nAxis=Z\n[OBJECT piston]\nType=slide\nAxis=X\nStart=8\n[OBJECT flap]\nAxis=Z\nLimits=0,45\n\
         [LOOP rod]\nPin=crank,2,0,0\nTo=piston,0,0,0\nLength=6\nFree=piston\n[LINKS]\nflap=max(0,90-abs(piston-6)*90000)",
    );
    let mut state = engine.start();
    assert!(engine.set(&mut state, "crank", 170.0).unwrap_err().message().contains("`flap`"));
    assert_near(engine.value(&state, "piston").unwrap(), 6.0005, 1e-8);
}

/// A hand goes round the base of a two-link arm, once in four seconds, so the arm winds on by a turn.
const WINDING: &str = "[OBJECT x]\nType=slide\nAxis=X\nStart=3\n[OBJECT y]\nParent=x\nType=slide\nAxis=Y\n\
    [OBJECT upper]\nAxis=Z\nStart=50\n[OBJECT fore]\nParent=upper\nAt=2.5,0,0\nAxis=Z\nStart=-100\n\
    [LOOP hand]\nPin=fore,2,0,0\nTo=y,0,0,0\nFree=upper,fore\n\
    [POSE up]\nx=0\ny=3\n[POSE back]\nx=-3\n[POSE down]\nx=0\ny=-3\n[MOTION round]\n0=start\n1=up\n2=back\n3=down\n4=start\n";

#[test]
fn time_goes_by_way_of_each_key() {
    let first = ((2.5_f64.powi(2) + 9.0 - 4.0) / 15.0).acos().to_degrees();
    let arm = model(WINDING);
    for seconds in [0.0, 2.0, 4.0, 7.0, 8.0, -3.0, 41.0] {
        assert_near(at_time(&arm, seconds, "upper"), first + 90.0 * seconds, 1e-6);
    }
    let said = arm.pose(&Posing { time: Some(1e9), ..Posing::default() }).unwrap_err();
    assert!(said.message().contains("limit of 100,000 moves"), "{said}");
    // One that comes back the way it went can be played for any time.
    let there_and_back = model(&(WINDING.replace("3=down", "3=up") + "[OBJECT fan]\nAxis=Z\nSpeed=3"));
    assert_near(at_time(&there_and_back, 4e9 + 2.0, "upper"), first + 180.0, 1e-6);
    assert_near(at_time(&there_and_back, 4e9 + 2.0, "fan"), 12e9 + 6.0, 1e-3);
}

#[test]
fn a_film_of_few_frames_goes_by_way_of_each_key_too() {
    assert_eq!(film(&(WINDING.to_owned() + "[OBJECT ball]\nParent=y\nSphere=1"), &["--frames", "2"]).len(), 2);
}

#[test]
fn frames_of_a_still_model_are_a_turntable() {
    let brick = "[OBJECT brick]\nBox=1,2,3";
    let frames = film(brick, &["--frames", "3"]);
    assert!(frames[0] != frames[1] && frames == film(brick, &["--frames", "3", "--turntable"]));
}

#[test]
fn a_film_lasts_until_everything_has_come_round() {
    let driver = |speed: f64, rest: &str| {
        format!("[OBJECT pin]\nAxis=Z\nSpeed={speed}\nBox=1,1,1\n[OBJECT wheel]\nAxis=Z\n{rest}")
    };
    let stepping = "[LINKS]\nwheel=90*(floor(pin/360)+min(1,4*(pin/360-floor(pin/360))))";
    let seconds = |text: String| film(&text, &["--fps", "1"]).len();
    assert_eq!([seconds(driver(180.0, stepping)), seconds(driver(20.0, stepping))], [4 * 2, 4 * 18]);
    assert_eq!(seconds(driver(180.0, "[LINKS]\nwheel=30*sin(pin/2)")), 2 * 2);
    // From -30 to 30 and back.
    assert_eq!(seconds(driver(10.0, "Limits=-5,5\n[LINKS]\nwheel=10*sin(pin)")), 12);
    // The wheel still comes round beside a gear or a fan that never does.
    let gear = format!("[OBJECT gear]\nAxis=Z\n{stepping}\ngear=-wheel*20/31");
    let fan = format!("[OBJECT fan]\nAxis=Z\nSpeed=101\n{stepping}");
    assert_eq!([seconds(driver(90.0, &gear)), seconds(driver(90.0, &fan))], [4 * 4; 2]);
    // From -600 to 600 and back.
    assert_eq!(seconds(driver(8.0, "Limits=-5,5\n[LINKS]\nwheel=10*sin(pin/20)")), 300);
}

#[test]
fn every_limit_that_a_message_prints_can_be_typed_back() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[OBJECT own]\nAxis=Z\nLimits=-200/3,200/3\n[OBJECT geared]\nAxis=Z\n[OBJECT cam]\nAxis=Z\n[OBJECT wheel]\nAxis=Z\nLimits=-20,20\n\
        [OBJECT flap]\nAxis=Z\nLimits=-20,20\n[LINKS]\nwheel=geared*0.3\nflap=33*sin(cam)\n\
        [OBJECT crank]\nAxis=Z\n[OBJECT piston]\nType=slide\nAxis=X\nStart=9\n[LOOP rod]\nPin=crank,7,0,0\nTo=piston,0,0,0\nLength=4\nFree=piston";
    std::fs::write(folder.path().join("a.ini"), text).unwrap();
    let set = |joint: &str, value: &str| {
        outcome(armini(folder.path()).args(["pose", "a.ini", &format!("--set={joint}={value}")]))
    };
    for joint in ["own", "geared", "cam", "crank"] {
        let said = set(joint, "80").2;
        let limit = said.lines().next().unwrap().rsplit(' ').next().unwrap();
        assert!(limit.len() == 7 && set(joint, limit).0 == 0, "{said}");
    }
}

#[test]
fn a_turntable_repeats_a_short_cycle_and_a_gif_refuses_a_rate_that_it_cannot_play() {
    let folder = tempfile::tempdir().unwrap();
    // 240° a second comes round in 1.5 s, and three such cycles are the first to last four seconds.
    let model = "[POINTS]\n0=0,0,0\n1=0,1,0\n2=1,0,0\n[PLANES]\n0=0,1,2\n[OBJECT0]\nPlanes=0\nAxis=Z\nSpeed=240\n";
    std::fs::write(folder.path().join("fan.ini"), model).unwrap();
    let render = |options: &str| {
        let mut command = crate::armini(folder.path());
        command.args(["render", "fan.ini", "--size", "1x1", "--style", "flat"]);
        command.args(options.split(' ')).output().unwrap()
    };
    assert_eq!(["-o - --fps 10", "-o - --fps 10 --turntable"].map(|film| render(film).stdout.len() / 4), [15, 45]);
    assert_eq!(["-o a.gif --fps 50", "-o a.gif --fps 60"].map(|film| render(film).status.code()), [Some(0), Some(2)]);
}

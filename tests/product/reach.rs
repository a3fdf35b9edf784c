//! Reaching for points that the joints are known to be able to make.

use crate::{assert_near, model, seeded};
use armini::{Mechanism, Posing, State};
use nalgebra::Point3;
use proptest::prelude::*;

/// A six-joint arm with these limits, a tool and a tip beyond it.
fn arm(limits: [[f64; 2]; 6]) -> String {
    let places = ["0,0,0", "0.05,0,0.3", "0,0,0.27", "0,0,0.07", "0.3,0,0", "0.07,0,0"];
    let joint = |id: usize| {
        let (axis, [low, high]) = (["Z", "Y", "Y", "X", "Y", "X"][id], limits[id]);
        format!(
            "[OBJECT j{}]\nParent=j{id}\nAt={}\nAxis={axis}\nLimits={low},{high}\nSphere=0.04\n",
            id + 1,
            places[id]
        )
    };
    let joints: String = (0..6).map(joint).collect();
    format!("[OBJECT j0]\n{joints}[OBJECT tool]\nParent=j6\nAt=0.1,0,0\n[OBJECT tip]\nParent=j6\nAt=0.2,0.05,0")
}

const LIMITS: [[[f64; 2]; 6]; 3] = [
    [[0.0, 360.0], [-100.0, 100.0], [-110.0, 70.0], [-160.0, 160.0], [-120.0, 120.0], [-400.0, 400.0]],
    [[0.0, 180.0]; 6],
    [[-165.0, 165.0], [10.0, 60.0], [-170.0, -20.0], [0.0, 360.0], [-30.0, 120.0], [0.0, 90.0]],
];

fn position(mechanism: &Mechanism, state: &State, object: &str) -> Point3<f64> {
    mechanism.frame(state, object).unwrap() * Point3::origin()
}

fn values(mechanism: &Mechanism, state: &State) -> Vec<f64> {
    mechanism.joints().map(|joint| mechanism.value(state, joint).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_reachable_set_of_targets_is_reached(
        limits in prop::sample::select(&LIMITS[..]),
        objects in prop::sample::select(vec![vec!["j5"], vec!["tip"], vec!["tool", "tip"], vec!["j4", "tool", "tip"]]),
        fractions in prop::array::uniform6(0.0..1.0_f64),
    ) {
        let arm = model(&arm(limits));
        let set = (0..6).map(|id| (format!("j{}", id + 1), limits[id][0] + (limits[id][1] - limits[id][0]) * fractions[id]));
        let posed = arm.pose(&Posing { set: set.collect(), ..Posing::default() }).unwrap();
        let reach = objects.iter().map(|&object| (object.to_owned(), position(&arm, &posed, object)));
        let posing = Posing { reach: reach.collect(), ..Posing::default() };
        let reached = arm.pose(&posing).unwrap();
        for (object, target) in &posing.reach {
            prop_assert!((position(&arm, &reached, object) - target).norm() < 1e-6);
        }
        prop_assert!(values(&arm, &reached).iter().zip(limits).all(|(value, [low, high])| (low..=high).contains(value)));
        prop_assert_eq!(arm.pose(&posing).unwrap(), reached);
    }

    #[test]
    fn every_reachable_frame_is_reached(limits in prop::sample::select(&LIMITS[..]), fractions in prop::array::uniform6(0.0..1.0_f64)) {
        let arm = model(&arm(limits));
        let set = (0..6).map(|id| (format!("j{}", id + 1), limits[id][0] + (limits[id][1] - limits[id][0]) * fractions[id]));
        let target = arm.frame(&arm.pose(&Posing { set: set.collect(), ..Posing::default() }).unwrap(), "tool").unwrap();
        let mut state = arm.start();
        arm.reach_frame(&mut state, "tool", target).unwrap();
        let miss = arm.frame(&state, "tool").unwrap().inv_mul(&target);
        prop_assert!(miss.translation.vector.norm() < 1e-6 && miss.rotation.angle() < 1e-5);
        prop_assert!(values(&arm, &state).iter().zip(limits).all(|(value, [low, high])| (low..=high).contains(value)));
    }

    #[test]
    fn a_small_move_stays_small(start in prop::array::uniform6(20.0..160.0_f64), change in prop::array::uniform6(-1.0..1.0_f64)) {
        let arm = model(&arm(LIMITS[1]));
        let pose = |share: f64| {
            let set = (0..6).map(|id| (format!("j{}", id + 1), start[id] + share * change[id]));
            arm.pose(&Posing { set: set.collect(), ..Posing::default() }).unwrap()
        };
        let mut state = pose(0.0);
        arm.reach(&mut state, "tip", position(&arm, &pose(1.0), "tip")).unwrap();
        prop_assert!(values(&arm, &state).iter().zip(start).all(|(value, start)| (value - start).abs() < 4.0));
    }
}

#[test]
fn the_nearest_point_that_a_failure_names_can_be_reached() {
    let arm = model(&arm(LIMITS[0]));
    let said = arm.reach(&mut arm.start(), "tip", Point3::new(3.0, 2.0, 1.0)).unwrap_err().to_string();
    let nearest: Vec<f64> = said.rsplit(' ').next().unwrap().split(',').map(|number| number.parse().unwrap()).collect();
    arm.reach(&mut arm.start(), "tip", Point3::from_slice(&nearest)).unwrap();
}

#[test]
fn a_link_that_sums_many_joints_is_reached_through() {
    let names: Vec<_> = (0..20_000).map(|id| format!("a{id}")).collect();
    let leaders: String = names.iter().map(|name| format!("[OBJECT {name}]\nType=slide\nAxis=X\n")).collect();
    let sum = model(&format!("{leaders}[OBJECT cart]\nType=slide\nAxis=X\n[LINKS]\ncart={}", names.join("+")));
    let mut state = sum.start();
    sum.reach(&mut state, "cart", Point3::new(2.0, 0.0, 0.0)).unwrap();
    assert_near(sum.value(&state, "cart").unwrap(), 2.0, 1e-6);
}

#[test]
fn motors_reach_through_gearing_and_lead_screws() {
    let motors = "[OBJECT m1]\nAxis=Z\n[OBJECT m2]\nAxis=Z\n";
    let gantry = "[OBJECT a]\nType=slide\nAxis=X\nBox=400,400,400\n[OBJECT tip]\nParent=a\nType=slide\nAxis=Y\n\
                  [LINKS]\na=m1*8/360\ntip=m2*2/360";
    let gantry = model(&format!("{motors}{gantry}"));
    let mut state = gantry.start();
    gantry.reach(&mut state, "tip", Point3::new(100.0, 50.0, 0.0)).unwrap();
    assert_near(gantry.value(&state, "m1").unwrap(), 100.0 / 8.0 * 360.0, 0.1);
    assert_near(gantry.value(&state, "m2").unwrap(), 50.0 / 2.0 * 360.0, 0.1);
    let arm = "[OBJECT a]\nAxis=Z\n[OBJECT b]\nParent=a\nAt=1,0,0\nAxis=Z\n[OBJECT tip]\nParent=b\nAt=0.8,0,0\n\
               [LINKS]\na=m1/100\nb=m2/100";
    let arm = model(&format!("{motors}{arm}"));
    for target in [Point3::new(1.0, 1.0, 0.0), Point3::new(-1.2, 0.0, 0.0)] {
        let mut state = arm.start();
        arm.reach(&mut state, "tip", target).unwrap();
        assert_near((position(&arm, &state, "tip") - target).norm(), 0.0, 1e-5);
    }
}

#[test]
fn a_cam_that_dwells_is_not_taken_for_gearing() {
    let cam = model("[OBJECT m]\nAxis=Z\n[OBJECT v]\nType=slide\nAxis=X\n[LINKS]\nv=((1-cos(m))/2)^30");
    let mut state = cam.start();
    cam.reach(&mut state, "v", Point3::new(0.5, 0.0, 0.0)).unwrap();
    let expected = (1.0 - 2.0 * 0.5_f64.powf(1.0 / 30.0)).acos().to_degrees();
    assert_near(cam.value(&state, "m").unwrap().abs(), expected, 1e-3);
}

const PLANAR: &str =
    "[OBJECT a]\nAxis=Z\nLimits=0,90\n[OBJECT b]\nParent=a\nAt=2,0,0\nAxis=Z\n[OBJECT c]\nParent=b\nAt=1,0,0";

#[test]
fn an_orientation_that_is_out_of_reach_says_by_how_much() {
    let (arm, tilted) = (model(PLANAR), nalgebra::Isometry3::new([3.0, 0.0, 0.0].into(), [0.5, 0.0, 0.0].into()));
    let said = arm.reach_frame(&mut arm.start(), "c", tilted).unwrap_err().summary();
    assert!(said.contains("cannot reach 3,0,0,28.64789,0,0") && said.contains("and 28.6479°"), "{said}");
}

#[test]
fn a_workspace_is_an_arc_or_a_shell_and_keeps_to_the_limits() {
    let arm = model(PLANAR);
    let arc = arm.workspace(&arm.start(), "b").unwrap();
    let mut angles = Vec::from_iter(arc.iter().map(|point| point.y.atan2(point.x).to_degrees()));
    angles.sort_by(f64::total_cmp);
    assert!(arc.iter().all(|point| (point.coords.norm() - 2.0).abs() < 1e-12));
    assert!((0.0..0.5).contains(&angles[0]) && (89.5..=90.0).contains(&angles[angles.len() - 1]));
    assert!(angles.windows(2).all(|pair| pair[1] - pair[0] < 1.0));
    assert!(arm.workspace(&arm.start(), "a").unwrap_err().message().contains("no joint moves"));

    // With a turntable below, links of 2 and 1 reach all that is from 1 to 3 away.
    let arm = model(&format!("[OBJECT base]\nAxis=Y\n{}", PLANAR.replace("Limits=0,90", "Parent=base")));
    let radii = Vec::from_iter(arm.workspace(&arm.start(), "c").unwrap().iter().map(|point| point.coords.norm()));
    let share = |from: f64, to: f64| {
        radii.iter().filter(|radius| (from..to).contains(radius)).count() as f64 / radii.len() as f64
    };
    assert!(share(0.999, 3.001) == 1.0 && share(1.4, 2.6) < 0.02, "{}", share(1.4, 2.6));
    // The two spheres' areas are as 1 to 9.
    assert_near(share(0.999, 1.4), 0.1, 0.04);
}

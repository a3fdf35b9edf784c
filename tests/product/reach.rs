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

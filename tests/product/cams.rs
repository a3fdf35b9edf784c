//! Loops that follow an outline.

use crate::convert::folder_with;
use crate::{assert_near, model, said, seeded};
use armini::Mechanism;
use proptest::prelude::*;

/// A cam about Z, and a follower that slides along Y.
fn rig(params: &str, shape: &str, roller: f64) -> String {
    format!(
        "[PARAMS]\n{params}\n[OBJECT cam]\nAxis=Z\n{shape}\n[OBJECT follower]\nAt=0,0,7\nType=slide\nAxis=Y\nStart=25\n\
         [LOOP touch]\nPin=follower,0,0,0\nOn=cam\nLength={roller}\nFree=follower\n"
    )
}

fn assert_lifts(mechanism: &Mechanism, prefix: &str, angles: &[f64], expected: impl Fn(f64) -> f64) {
    let mut state = mechanism.start();
    for &angle in angles {
        mechanism.set(&mut state, &format!("{prefix}cam"), angle).unwrap_or_else(|fault| panic!("{angle}: {fault}"));
        assert_near(mechanism.value(&state, &format!("{prefix}follower")).unwrap(), expected(angle), 1e-6);
    }
}

/// The height at which a roller that comes down the Y axis first touches a polygon that is turned by an angle.
fn resting_height(corners: &[[f64; 2]], roller: f64, angle: f64) -> f64 {
    let (sin, cos) = angle.to_radians().sin_cos();
    let turned: Vec<_> = corners.iter().map(|[x, y]| [x * cos - y * sin, x * sin + y * cos]).collect();
    let on_corners = turned.iter().map(|[x, y]| y + (roller * roller - x * x).sqrt());
    let on_edges = turned.iter().zip(turned.iter().cycle().skip(1)).map(|(&[x, y], &[next_x, next_y])| {
        let slope = (next_y - y) / (next_x - x);
        let touch = roller * slope / slope.hypot(1.0);
        if (x - touch) * (next_x - touch) <= 0.0 { y - slope * x + roller * slope.hypot(1.0) } else { f64::NAN }
    });
    on_corners.chain(on_edges).fold(f64::MIN, f64::max)
}

fn angles() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(prop_oneof![-400.0..400.0, (-8..8).prop_map(|eighths| f64::from(eighths) * 45.0)], 5)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_follower_goes_round_the_corners_and_through_the_hollows_of_a_star(
        radii in prop::collection::vec(12.0..20.0, 8), roller in prop_oneof![Just(0.0), 0.5..9.0], is_clockwise: bool, angles in angles(),
    ) {
        let corner = |(radius, step): (f64, i32)| {
            let (sin, cos) = f64::from(if is_clockwise { -45 * step } else { 45 * step }).to_radians().sin_cos();
            [radius * cos, radius * sin]
        };
        let corners: Vec<_> = radii.into_iter().zip(0..).map(corner).collect();
        let prism = format!("Prism=4{}", corners.iter().map(|[x, y]| format!(",{x},{y}")).collect::<String>());
        // A roller of no size could fall between two edges by rounding.
        assert_lifts(&model(&rig("", &prism, roller)), "", &angles, |angle| resting_height(&corners, roller.max(1e-9), angle));
    }

    #[test]
    fn a_point_follows_a_curve_by_its_formula_over_its_kinks(knee in 20.0..160.0_f64, rise in 1.0..9.0_f64, angles in angles()) {
        let cam = model(&rig(&format!("r(a) = table(a, 0,20, {knee},20 + {rise}, 360,20)"), "Curve=4,r", 0.0));
        let radius = |a: f64| 20.0 + rise * (a / knee).min((360.0 - a) / (360.0 - knee));
        assert_lifts(&cam, "", &angles, |angle| radius((90.0 - angle).rem_euclid(360.0)));
    }

    /// An ellipse that its steps make a circle of 20, whose centre is 4 from the axis.
    #[test]
    fn a_cams_steps_cuts_and_mirror_image_count(roller in 0.0..9.0_f64, angles in angles()) {
        let shape = "Curve=4,u,v | scale 2,-4,1 | turn 0,0,33 | move 4,0,-2\nRod=2,0,0,-9,0,0,9 | cut";
        let cam = rig("u(a) = 10 * cos(a)\nv(a) = 5 * sin(a)", shape, roller);
        let folder = folder_with(&[("cam.ini", &cam), ("twice.ini", "[OBJECT m]\nInclude=cam.ini | scale -2,2,2")]);
        let lift = |angle: f64| 4.0 * angle.to_radians().sin() + ((20.0 + roller).powi(2) - (4.0 * angle.to_radians().cos()).powi(2)).sqrt();
        assert_lifts(&model(&cam), "", &angles, lift);
        assert_lifts(&armini::load(folder.path().join("twice.ini")).unwrap(), "m.", &angles, |angle| 2.0 * lift(angle));
    }
}

#[test]
fn a_point_jams_at_the_drop_of_a_snail() {
    let snail = model(&rig("r(a) = 20 + a / 36", "Curve=4,r", 0.0));
    assert_lifts(&snail, "", &[-260.0, 80.0], |angle| 20.0 + (90.0 - angle) / 36.0);
    assert!(
        snail.set(&mut snail.start(), "cam", -300.0).unwrap_err().message().contains("cannot follow past `cam` = -2")
    );
}

#[test]
fn a_cam_needs_an_outline_and_no_second_point() {
    assert!(said(&rig("", "Box=40,40,4", 0.0)).contains("`cam` has no `Curve` or `Prism`"));
    assert!(said(&(rig("", "Prism=4,-9,-9,9,-9,0,9", 0.0) + "To=0,0,0")).contains("`To` and `On`"));
    assert!(!said(&rig("", "Curve=4,missing", 0.0)).contains("has no `Curve`"));
}

#[test]
fn a_roller_runs_inside_a_cut_and_over_every_copy() {
    let hole = model(&rig("r(a) = 30", "Box=90,90,4\nCurve=5,r | move 4,0,0 | cut", 3.0));
    let lift = |angle: f64| {
        4.0 * angle.to_radians().sin() + (27.0_f64.powi(2) - (4.0 * angle.to_radians().cos()).powi(2)).sqrt()
    };
    assert_lifts(&hole, "", &[0.0, 70.0, 200.0], lift);
    let lobes = model(&rig("", "Prism=4,-18,-14,18,-14,18,14,-18,14 | around Z,3", 3.0));
    let lobe = |angle: f64| resting_height(&[[-18.0, -14.0], [18.0, -14.0], [18.0, 14.0], [-18.0, 14.0]], 3.0, angle);
    let highest = |angle: f64| [0.0, 120.0, 240.0].map(|turn| lobe(angle + turn)).into_iter().fold(0.0, f64::max);
    assert_lifts(&lobes, "", &[0.0, 25.0, 100.0, 290.0], highest);
}

#[test]
fn a_tooth_of_a_fraction_of_a_degree_lifts_a_roller() {
    let cam = model(&rig("r(a) = 20 + table(a, 200.1,0, 200.3,2, 200.5,0)", "Curve=4,r", 5.0));
    assert_lifts(&cam, "", &[90.0 - 200.3], |_| 27.0);
}

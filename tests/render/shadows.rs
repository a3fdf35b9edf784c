//! Shadows and ambient occlusion in `studio`. The key light is above the viewer's left shoulder.

use super::*;

const SIZE: [usize; 2] = [640, 480];

fn slab(half: f64) -> Item {
    block([-half, -0.1, -half], [half, 0.0, half], GREY)
}

/// Red, at evenly spaced points from one to another.
fn reds(image: &Image, eye: &Camera, from: [f64; 3], to: [f64; 3], count: u32) -> Vec<u8> {
    let point = |step| Vector::from(from).lerp(&to.into(), f64::from(step) / f64::from(count)).into();
    (0..=count).map(|step| showing(image, eye, point(step))[1]).collect()
}

#[test]
fn shadows_fall_away_from_the_light_on_parts_and_on_the_ground() {
    let (roof, eye) = (block([-0.5, 1.9, -0.5], [0.5, 2.0, 0.5], GREY), camera([0.0, 4.0, 4.0]));
    let slab = block([-2.0, 0.0, -2.0], [2.0, 0.1, 2.0], GREY);
    let stage = list([roof.clone(), slab.clone()]).stage;
    for items in [vec![roof.clone(), slab], vec![roof]] {
        let image = draw(&DrawList { stage, ..list(items) }, &eye, &studio(Background::Light), SIZE);
        let [shaded, open] = [1.2, -1.2].map(|x| showing(&image, &eye, [x, 0.1, -0.8])[1]);
        assert!(shaded + 25 < open, "{shaded} and {open}");
    }
}

#[test]
fn a_shadow_is_as_sharp_in_a_close_up_as_from_afar() {
    // The target may lie far beyond what is seen, or well before it.
    for (scale, target) in [(1.0, 0.0), (0.1, 0.0), (0.02, 0.0), (0.1, -9.0), (0.1, 0.9)] {
        let post = block([-scale, 0.0, -4.0 * scale], [-0.5 * scale, 2.0 * scale, 4.0 * scale], RED);
        let stage = Stage { bounds: Bounds { low: [-5.0, 0.0, -5.0].into(), high: [5.0; 3].into() }, up: Vector::y() };
        let eye = Camera { fov: 30.0, ..camera([0.0, 14.0 * scale, 7.0 * scale]) };
        let eye = Camera { target: eye.eye * target, ..eye };
        let image = draw(&DrawList { stage, ..list([slab(5.0), post]) }, &eye, &studio(Background::Light), SIZE);
        // The shadow's edge is 1.15 times `scale` right of the post, at about column 357.
        let row: Vec<u8> = (325..400).map(|x| at(&image, [x, 240])[1]).collect();
        let (dark, light) = (row[0], row[row.len() - 1]);
        let edge = row.iter().filter(|&&red| dark + 4 < red && red + 4 < light).count();
        assert!(dark + 25 < light && edge <= 5, "at {scale}, {target}: {row:?}");
    }
}

#[test]
fn the_shadow_of_a_rod_far_thinner_than_a_texel_has_no_gaps() {
    let eye = Camera { fov: 40.0, ..camera([0.0, 6.0, 3.0]) };
    for slant in [0.0, 0.01, 0.3] {
        let transform = shapes::rod_transform(2e-4, [-1.8, 0.5, -slant].into(), [1.8, 0.5, slant].into());
        let rod = Item { transform, ..item(shapes::rod_mesh(2e-4, 3.6).clone(), GREY) };
        let (with, eye) = (list([slab(2.0), rod]), &eye);
        let without = DrawList { items: vec![slab(2.0)], ..with.clone() };
        let [with, without] = [with, without].map(|scene| draw(&scene, eye, &studio(Background::Light), SIZE));
        for x in (-100..100).map(|x| f64::from(x) / 100.0) {
            let z = (x - 0.29) / 1.8 * slant - 0.244;
            let [with, without] =
                [&with, &without].map(|image| reds(image, eye, [x, 0.0, z - 0.04], [x, 0.0, z + 0.04], 16));
            assert!(with.iter().zip(&without).any(|(with, without)| with + 4 <= *without), "at {x}, {slant}: {with:?}");
        }
    }
}

#[test]
fn a_corner_where_parts_meet_is_a_little_darker() {
    let (wall, eye) =
        (block([-2.0, 0.0, -0.5], [2.0, 2.0, 0.0], GREY), Camera { fov: 40.0, ..camera([0.0, 3.0, 3.0]) });
    let image = draw(&list([slab(2.0), wall]), &eye, &studio(Background::Light), SIZE);
    for away in [[0.0, 0.0, 0.4], [0.0, 0.4, 0.0]] {
        let reds = reds(&image, &eye, [0.0; 3], away, 10);
        let (near, far) = (f64::from(reds[1]), f64::from(reds[10]));
        assert!((0.75..0.96).contains(&(near / far)) && reds[7].abs_diff(reds[10]) <= 2, "{reds:?}");
    }
}

#[test]
fn a_shadow_is_as_sharp_in_a_large_picture() {
    let scene = list([slab(5.0), block([-1.0, 0.0, -4.0], [-0.5, 2.0, 4.0], RED)]);
    let eye = Camera { fov: 30.0, ..camera([0.0, 14.0, 7.0]) };
    let image = draw(&scene, &eye, &studio(Background::Light), [800, 3840]);
    // The shadow's edge is at about column 700.
    let row: Vec<u8> = (640..780).map(|x| at(&image, [x, 1920])[1]).collect();
    let (dark, light) = (row[0], row[row.len() - 1]);
    let edge = row.iter().filter(|&&red| dark + 4 < red && red + 4 < light).count();
    assert!(dark + 25 < light && edge <= 6, "{row:?}");
}

#[test]
fn a_buried_part_leaves_the_ground_clean_and_one_that_passes_through_darkens_it() {
    let stage = Stage { bounds: Bounds { low: [-2.0, 0.0, -2.0].into(), high: [2.0; 3].into() }, up: Vector::y() };
    let eye = Camera { fov: 60.0, ..camera([0.0, 1.5, 4.0]) };
    let red_at = |items: Vec<Item>, x: f64| {
        let image = draw(&DrawList { stage, ..list(items) }, &eye, &studio(Background::Light), SIZE);
        showing(&image, &eye, [x, 0.0, 0.17])[1]
    };
    let (foot, post) =
        (block([-1.5, -2.0, -0.5], [1.5, -1.5, 0.5], GREY), |low| block([-0.3, low, -0.3], [0.3, 1.9, 0.3], GREY));
    assert_eq!(red_at(vec![foot, post(-1.5)], -1.2), red_at(Vec::new(), -1.2));
    let [bare, standing, passing] = [vec![], vec![post(0.0)], vec![post(-1.5)]].map(|items| red_at(items, -0.36));
    assert!(standing + 10 < bare && passing.abs_diff(standing) <= 2, "{bare}, {standing} and {passing}");
}

#[test]
fn a_thin_rod_leaves_no_ghost_on_the_face_behind_it() {
    let (wall, eye) =
        (block([-2.0, -2.0, -0.1], [2.0, 2.0, 0.0], GREY), Camera { fov: 40.0, ..camera([0.0, 0.0, 3.0]) });
    let transform = shapes::rod_transform(0.005, [-0.1, -1.0, 0.04].into(), [0.1, 1.0, 0.04].into());
    let with = list([wall.clone(), Item { transform, ..item(shapes::CYLINDER.clone(), GREY) }]);
    let without = DrawList { items: vec![wall], ..with.clone() };
    let [with, without] = [with, without].map(|scene| draw(&scene, &eye, &studio(Background::Light), [960, 960]));
    for y in (-50..50).map(|y| f64::from(y) / 100.0) {
        // Its shadow falls to the right.
        let [with, without] =
            [&with, &without].map(|image| reds(image, &eye, [0.1 * y - 0.06, y, 0.0], [0.1 * y - 0.015, y, 0.0], 20));
        assert!(with.iter().zip(&without).all(|(a, b)| a.abs_diff(*b) <= 1), "at {y}: {with:?}");
    }
}

//! Facing, perspective, clipping, depth and the `flat` style.

use super::*;
use armini::render::Ray;

#[test]
fn a_cube_shows_only_the_faces_that_are_turned_to_the_eye() {
    let eye = camera([3.0, 2.0, 3.0]);
    let side = [[1.0, 1.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]];
    let bottom = [[1.0, 0.0, 1.0], [0.0, 0.0, 1.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]];
    for (corners, is_seen) in [(side, true), (bottom, false)] {
        for style in [Style::Flat, Style::Wire] {
            let image =
                draw(&list([item(face(&corners), WHITE)]), &eye, &RenderSettings { style, ..PLAIN }, [100, 100]);
            assert_eq!(lit(&image) > 0, is_seen);
        }
    }
}

#[test]
fn perspective_divides_by_depth_and_an_orthographic_view_does_not() {
    // Zs is 100 and the target is 4 away.
    let covered = |z: f64, projection| {
        let eye = Camera { projection, ..camera([0.0, 0.0, 4.0]) };
        lit(&draw(&list([item(square(1.0, z), WHITE)]), &eye, &PLAIN, [300, 200]))
    };
    assert_eq!([0.0, 2.0, -6.0, 5.0].map(|z| covered(z, Projection::Perspective)), [50 * 50, 100 * 100, 20 * 20, 0]);
    assert_eq!([0.0, 2.0, -6.0, 5.0].map(|z| covered(z, Projection::Orthographic)), [50 * 50; 4]);
}

#[test]
fn a_sample_on_an_edge_belongs_to_the_face_below_it_or_to_its_right() {
    // The square's sides run through the centres of columns and rows 1 and 6.
    let image = draw(&list([item(square(2.5, 0.0), WHITE)]), &camera([0.0, 0.0, 4.0]), &PLAIN, [8, 8]);
    for (x, y) in (0..64).map(|index| (index % 8, index / 8)) {
        assert_eq!(at(&image, [x, y])[1] > 0, (1..6).contains(&x) && (1..6).contains(&y), "at {x},{y}");
    }
}

#[test]
fn anti_aliasing_gives_a_pixel_its_share_of_a_face() {
    let settings = RenderSettings { antialias: true, background: Background::Transparent, ..PLAIN };
    let image = draw(&list([item(square(2.5, 0.0), RED)]), &camera([0.0, 0.0, 4.0]), &settings, [8, 8]);
    assert!(matches!([0, 1, 2].map(|x| at(&image, [x, 4])), [[0, 0, 0, 0], [128, 127..=128, 0, 0], [255, 128, 0, 0]]));
}

#[test]
fn flat_light_follows_its_formula_from_either_side() {
    let sheet = list([Item { two_sided: true, ..item(square(1.0, 0.0), Color([200, 100, 40])) }]);
    for (z, shading) in [(3.0, 1.0), (-3.0, 1.0), (3.0, 0.5)] {
        let image = draw(&sheet, &camera([0.0, 0.0, z]), &RenderSettings { shading, ..PLAIN }, [20, 20]);
        let factor = 0.5 + 0.5 * shading / 14_f64.sqrt();
        assert_eq!(at(&image, [10, 10])[1..], [200.0, 100.0, 40.0].map(|value| (value * factor).round() as u8));
    }
}

#[test]
fn a_concave_face_is_filled_from_the_front_only() {
    // An L of three unit squares, starting at its inner corner's neighbour so that the first three points turn clockwise.
    let outline = [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let ell = list([item(face(&outline.map(|[x, y]| [x, y, 0.0])), WHITE)]);
    assert_eq!([2.0, -2.0].map(|z| lit(&draw(&ell, &camera([0.0, 0.0, z]), &PLAIN, [80, 80]))), [3 * 20 * 20, 0]);
}

#[test]
fn each_half_of_a_bent_face_has_its_own_facing() {
    // Folded along the Y axis, with normals (∓1, 0, 2): from (5, 0, 1) only the right half shows its front.
    let mut bent = face(&[[0.0, -1.0, 0.0], [1.0, 0.0, -0.5], [0.0, 1.0, 0.0], [-1.0, 0.0, -0.5]]);
    bent.triangles = vec![[0, 1, 2], [2, 3, 0]];
    let right = face(&[[0.0, -1.0, 0.0], [1.0, 0.0, -0.5], [0.0, 1.0, 0.0]]);
    let left = face(&[[0.0, 1.0, 0.0], [-1.0, 0.0, -0.5], [0.0, -1.0, 0.0]]);
    for (x, half) in [(5.0, right), (-5.0, left)] {
        let picture = |mesh| draw(&list([item(mesh, WHITE)]), &camera([x, 0.0, 1.0]), &PLAIN, [200, 200]);
        assert!(lit(&picture(half.clone())) > 100);
        assert_eq!(picture(bent.clone()), picture(half));
    }
}

#[test]
fn a_floor_that_passes_behind_the_eye_is_clipped() {
    // One below the eye and 10 ahead, its far edge is Zs/10 = 10 rows under the horizon.
    let floor = face(&[[-50.0, -1.0, 50.0], [50.0, -1.0, 50.0], [50.0, -1.0, -9.0], [-50.0, -1.0, -9.0]]);
    let image = draw(&list([item(floor, WHITE)]), &camera([0.0, 0.0, 1.0]), &PLAIN, [300, 200]);
    assert_eq!(lit(&image), 300 * 90);
    assert_eq!([109, 110].map(|y| at(&image, [0, y])[1]), [0, 128]);
}

#[test]
fn corner_colours_blend_in_perspective() {
    let mut ramp = face(&[[-1.0, -1.0, 1.0], [1.0, -1.0, -3.0], [1.0, 1.0, -3.0], [-1.0, 1.0, 1.0]]);
    ramp.colors = vec![RED, BLUE, BLUE, RED];
    let eye = camera([0.0, 0.0, 3.0]);
    let image = draw(&list([item(ramp, WHITE)]), &eye, &PLAIN, [401, 401]);
    // Half way along in space is three quarters of the way along in the picture.
    assert!(matches!(showing(&image, &eye, [0.0, 0.0, -1.0]), [255, 63..=65, 0, 63..=65]));
    assert!(matches!(showing(&image, &eye, [-0.5, 0.0, 0.0]), [255, 95..=97, 0, 31..=33]));
}

#[test]
fn of_flush_faces_the_later_item_wins_everywhere() {
    let eye = camera([1.1, 0.7, 1.9]);
    let picture = |under| {
        let patch = face(&[[-0.7, -0.3, 0.0], [0.4, -0.6, 0.0], [0.1, 0.8, 0.0]]);
        let image = draw(&list([item(square(under, 0.0), BLUE), item(patch, RED)]), &eye, &PLAIN, [400, 400]);
        image.pixels().iter().filter(|&&pixel| pixel == 0xff80_0000).count()
    };
    assert_eq!(picture(1.0), picture(1e-3));
}

#[test]
fn the_later_item_wins_however_many_come_between_or_after() {
    let eye = camera([1.1, 0.7, 1.9]);
    let turn = Transform::from_axis_angle(&Vector::z_axis(), 0.3);
    let patch = block([-0.5, -0.3, -0.05], [0.4, 0.5, 0.0], RED);
    let patch = Item { transform: turn * patch.transform, ..patch };
    let speck = |at: usize| block([-0.9, -0.9, -0.09], [-0.8 + at as f64 * 1e-4, -0.8, -0.02], [WHITE, BLUE][at % 2]);
    let red = |items: Vec<Item>| {
        let image = draw(&list(items), &eye, &PLAIN, [120, 120]);
        image.pixels().iter().filter(|&&pixel| pixel == 0xff80_0000).count()
    };
    let whole = red(vec![item(
        face(
            &[[-0.5, -0.3], [0.4, -0.3], [0.4, 0.5], [-0.5, 0.5]]
                .map(|[x, y]| turn.transform_point(&Point::new(x, y, 0.0)).into()),
        ),
        RED,
    )]);
    for (between, after) in [(31, 0), (63, 5), (0, 31), (20, 20), (200, 31)] {
        let plate = block([-1.0, -1.0, -0.1], [1.0, 1.0, 0.0], BLUE);
        let items =
            [plate].into_iter().chain((0..between).map(speck)).chain([patch.clone()]).chain((0..after).map(speck));
        assert!(red(items.collect()).abs_diff(whole) <= 2, "{between} between and {after} after");
    }
}

#[test]
fn each_of_a_long_row_of_flush_tiles_covers_the_one_before() {
    let tile = |at: usize| block([at as f64, 0.0, -1.0], [at as f64 + 1.5, 1.0, 0.0], [RED, BLUE][at % 2]);
    let row = list((0..100).map(tile));
    assert!(row.items.is_sorted_by(|early, late| early.depth_bias > late.depth_bias));
}

#[test]
fn a_mirrored_item_keeps_its_outside() {
    let (cube, eye) = (block([-1.0; 3], [1.0; 3], WHITE), camera([2.0, 2.5, 3.0]));
    let mirror = Transform::new_nonuniform_scaling(&Vector::new(-1.0, 1.0, 1.0));
    let mirrored = Item { transform: mirror * cube.transform, ..cube.clone() };
    for style in [Style::Flat, Style::Studio] {
        let settings = RenderSettings { style, shading: 1.0, ..PLAIN };
        let [plain, turned] = [&cube, &mirrored].map(|item| draw(&list([item.clone()]), &eye, &settings, [120, 120]));
        for point in [[1.0, 0.2, 0.0], [0.2, 1.0, 0.0], [0.0, 0.2, 1.0]] {
            assert_eq!(showing(&plain, &eye, point), showing(&turned, &eye, point));
        }
    }
}

#[test]
fn backs_are_culled_flagged_or_seen_from_inside() {
    let (room, eye) = (block([-2.0; 3], [2.0; 3], BLUE), camera([0.0, 0.5, 1.0]));
    let middle = |item: Item, settings| at(&draw(&list([item]), &eye, &settings, [9, 9]), [4, 4]);
    assert_eq!(middle(room.clone(), PLAIN), [255, 0, 0, 0]);
    assert!(matches!(middle(room.clone(), RenderSettings { back_faces: true, ..PLAIN }), [255, 128, ..40, _]));
    assert_eq!(middle(Item { two_sided: true, ..room }, PLAIN), [255, 0, 0, 128]);
}

#[test]
fn a_two_sided_mesh_shows_its_near_side_however_its_shells_are_wound() {
    let mut pair = (**shapes::CUBE).clone();
    let mut inverted = pair.clone();
    inverted.turn_inside_out();
    let first = pair.positions.len() as u32;
    pair.positions.extend(inverted.positions.iter().map(|point| point * 0.5 + Vector::new(0.0, 0.0, 2.0)));
    pair.triangles.extend(inverted.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
    // A sheet through the small, inverted cube hides only its far side.
    let items = [Item { two_sided: true, ..item(pair, RED) }, item(square(2.0, 2.0), BLUE)];
    assert_eq!(at(&draw(&list(items), &camera([0.0, 0.0, 6.0]), &PLAIN, [61, 61]), [30, 30]), [255, 128, 0, 0]);
}

#[test]
fn a_highlight_lightens_an_item_in_every_style() {
    for style in [Style::Flat, Style::Wire, Style::Xray, Style::Studio] {
        let red = |highlight| {
            let cube = Item { highlight, ..block([-1.0; 3], [1.0; 3], BLUE) };
            let image = draw(&list([cube]), &camera([2.0, 2.0, 3.0]), &RenderSettings { style, ..PLAIN }, [64, 64]);
            image.pixels().iter().filter(|pixel| pixel.to_be_bytes()[1] > 48).count()
        };
        assert!(red(0.0) == 0 && red(1.0) > 50, "{style:?}");
    }
}

#[test]
fn scale_and_place_do_not_change_the_picture() {
    let ball = filling(&shapes::SPHERE, [-1.0; 3], [1.0; 3], WHITE);
    let picture = |scale: f64, offset: f64| {
        let place = Transform::new_scaling(scale).append_translation(&Vector::repeat(offset));
        let mut mesh = (**ball.prepared.mesh()).clone();
        mesh.positions.iter_mut().for_each(|point| *point = (place * ball.transform).transform_point(point));
        let [eye, target] = [[0.3, 0.7, 2.0], [0.0; 3]].map(|point| place.transform_point(&point.into()));
        draw(&list([item(mesh, WHITE)]), &Camera { eye, target, ..camera([0.0; 3]) }, &PLAIN, [90, 90])
    };
    for (scale, offset) in [(1e-9, 0.0), (1e12, 0.0), (1e-3, 1e6)] {
        assert_eq!(picture(scale, offset), picture(1.0, 0.0));
    }
}

#[test]
fn a_ray_meets_the_nearest_front() {
    let scene = list([block([-1.0; 3], [1.0; 3], RED), block([0.0, 0.0, 2.0], [1.0, 1.0, 3.0], BLUE)]);
    let pick = |origin: [f64; 3]| {
        let hit = scene.pick(&Ray { origin: origin.into(), direction: -Vector::z() })?;
        Some((hit.item, (hit.point.z * 1e9).round() / 1e9))
    };
    assert_eq!(pick([0.5, 0.5, 9.0]), Some((1, 3.0)));
    assert_eq!(pick([0.5, 0.5, 2.5]), Some((0, 1.0)));
    assert_eq!([pick([1.5, 0.0, 9.0]), pick([0.0, 0.0, -2.0])], [None; 2]);
}

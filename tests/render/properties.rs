//! What holds for any scene and any camera.

use super::*;
use armini::render::Line;
use nalgebra::Point2;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

fn point(reach: f64) -> impl Strategy<Value = [f64; 3]> {
    prop::array::uniform3(-reach..reach)
}

/// Turned, stretched and perhaps mirrored shapes near the origin, each of its own colour.
fn scene() -> impl Strategy<Value = DrawList> {
    let shape = select(vec![shapes::CUBE.clone(), shapes::SPHERE.clone(), shapes::CYLINDER.clone()]);
    let stretch = prop::array::uniform3(prop_oneof![0.1..2.5, -2.5..-0.1]);
    prop::collection::vec((shape, point(1.0), point(3.0), stretch, any::<bool>()), 1..8).prop_map(|parts| {
        list(parts.into_iter().zip(1..).map(|((shape, place, turn, stretch, two_sided), number)| {
            let frame = nalgebra::Isometry3::new(place.into(), turn.into()).to_homogeneous();
            let transform = frame.prepend_nonuniform_scaling(&Vector::from(stretch));
            Item { transform, two_sided, ..item(shape, Color([30 * number, 200, 90])) }
        }))
    })
}

/// From inside the scene and from outside it.
fn any_camera() -> impl Strategy<Value = Camera> {
    let projection = select(vec![Projection::Perspective, Projection::Perspective, Projection::Orthographic]);
    (point(3.0), 5.0..120.0, projection).prop_map(|(eye, fov, projection)| Camera { fov, projection, ..camera(eye) })
}

fn any_settings() -> impl Strategy<Value = RenderSettings> {
    let style = select(vec![Style::Studio, Style::Studio, Style::Flat, Style::Wire, Style::Xray]);
    let background = select(vec![Background::Dark, Background::Light, Background::Transparent]);
    (style, background, any::<[bool; 2]>()).prop_map(|(style, background, [antialias, back_faces])| RenderSettings {
        style,
        background,
        shading: 1.0,
        antialias,
        back_faces,
        ground: true,
        hidden_lines: false,
    })
}

fn awkward() -> impl Strategy<Value = f64> {
    let edge_cases = vec![0.0, 1.0, -1.0, 1e-30, 1e-7, 1e9, -1e18, 1e38, 1e300, f64::INFINITY, f64::NAN];
    prop_oneof![6 => -2.0..2.0, 2 => select(vec![0.0, 0.5]), 1 => select(edge_cases)]
}

fn has_fma(_level: Level) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _level.as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    true
}

fn premultiplied(pixel: u32) -> impl Iterator<Item = f64> {
    let [alpha, red, green, blue] = pixel.to_be_bytes().map(f64::from);
    [255.0, red, green, blue].into_iter().map(move |value| value * alpha / 255.0)
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// From inside, a crack would show the background, and much of the mesh is clipped.
    #[test]
    fn a_closed_mesh_has_no_cracks(eye in point(0.3), fov in 0.05..170.0, antialias: bool, round: bool) {
        let shape = if round { &shapes::SPHERE } else { &shapes::CYLINDER };
        let room = list([Item { two_sided: true, ..filling(shape, [-1.0, -0.6, -40.0], [1.0, 0.6, 40.0], WHITE) }]);
        let image = draw(&room, &Camera { fov, ..camera(eye) }, &RenderSettings { antialias, ..PLAIN }, [333, 217]);
        prop_assert!(image.pixels().iter().all(|&pixel| pixel == 0xff80_8080));
    }

    #[test]
    fn every_pixel_is_as_the_plain_rasteriser_has_it(scene in scene(), eye in any_camera(), antialias: bool) {
        const SIZE: [usize; 2] = [83, 70];
        let image = draw(&scene, &eye, &RenderSettings { antialias, shading: 1.0, ..PLAIN }, SIZE);
        let expected = reference::flat(&scene, &eye, antialias, SIZE);
        for (index, (pixel, [low, high])) in image.pixels().iter().zip(&expected).enumerate() {
            let found = Vector::from_fn(|channel, _| pixel.to_be_bytes()[channel + 1].into());
            prop_assert!((low - found).max() < 1.1 && (found - high).max() < 1.1, "pixel {index} is {found:?}, not {low:?} to {high:?}");
        }
        let doubtful = expected.iter().filter(|[low, high]| (high - low).max() > 4.0).count();
        prop_assert!(doubtful < expected.len() / 20, "the reference leaves {doubtful} pixels open");
    }

    #[test]
    fn a_pick_finds_the_item_that_is_drawn(scene in scene(), eye in any_camera()) {
        let (image, lens) = (draw(&scene, &eye, &PLAIN, [150, 90]), eye.lens([150, 90]));
        let differs = |index: &usize| {
            let pixel = [index % 150, index / 150];
            let ray = lens.ray(Point2::from(pixel.map(|at| at as f64 + 0.5)));
            at(&image, pixel)[1] != scene.pick(&ray).map_or(0, |hit| 15 * (hit.item as u8 + 1))
        };
        // Only a pixel within a small fraction of an edge may go either way.
        prop_assert!((0..150 * 90).step_by(7).filter(differs).count() <= 4);
    }

    #[test]
    fn instruction_sets_and_threads_agree(scene in scene(), eye in any_camera(), settings in any_settings()) {
        for (level, threads) in levels().into_iter().zip([1, 2, 3, 5]) {
            let drawn = |level, threads| {
                let (mut renderer, mut image) = (Renderer::with_level(level), Image::new([170, 130]));
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| renderer.draw(&scene, &eye, &settings, &mut image));
                image
            };
            let (found, best) = (drawn(level, threads), drawn(Level::new(), 1));
            prop_assert!(found == drawn(level, 4), "{level:?}");
            // Without fused multiply-adds, a sample that is right on an edge may fall on its other side.
            let differs = |(a, b): &(&u32, &u32)| premultiplied(**a).zip(premultiplied(**b)).any(|(a, b)| (a - b).abs() > 3.0);
            let wrong = found.pixels().iter().zip(best.pixels()).filter(differs).count();
            prop_assert!(if has_fma(level) { found == best } else { wrong <= 170 * 130 / 200 }, "{level:?}: {wrong}");
        }
    }

    #[test]
    fn a_frame_owes_nothing_to_those_before(
        mut scene in scene(),
        steps in prop::collection::vec((any_camera(), any_settings(), point(1.0), 0..5), 6),
    ) {
        let (mut renderer, mut image) = (Renderer::default(), Image::new([200, 140]));
        let (mut eye, mut settings) = (camera([3.0, 4.0, 5.0]), RenderSettings::default());
        for (other_eye, other_settings, shift, change) in steps {
            match change {
                0 => eye = other_eye,
                1 => settings = other_settings,
                2 => scene.items[0].transform.append_translation_mut(&(Vector::from(shift) * 0.1)),
                3 => scene.items[0].prepared = item(square(0.3, shift[0] * 0.3), RED).prepared,
                _ => image.pixels_mut().fill(0x1234_5678),
            }
            renderer.draw(&scene, &eye, &settings, &mut image);
            prop_assert!(image == draw(&scene, &eye, &settings, [200, 140]));
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_camera_and_any_geometry_give_a_whole_picture(
        points in prop::collection::vec(prop::array::uniform3(awkward()), 3..24),
        [eye, target, stretch] in prop::array::uniform3(prop::array::uniform3(awkward())),
        fov in prop_oneof![0.01..179.0, awkward()],
        (lens, settings) in (any_camera(), any_settings()),
        size in select(vec![[1, 1], [0, 5], [1, 70], [65, 63], [130, 2]]),
    ) {
        let positions: Vec<Point> = points.into_iter().map(Point::from).collect();
        let triangles = (2..positions.len() as u32).map(|last| [last - 2, last - 1, last]).collect();
        let strip = item(Mesh { positions: positions.clone(), triangles, ..Mesh::default() }, RED);
        let cube = Item { transform: Transform::new_nonuniform_scaling(&Vector::from(stretch)), ..item(shapes::CUBE.clone(), BLUE) };
        let mut scene = list([strip, cube, item(Mesh::default(), WHITE)]);
        scene.lines.push(Line { points: positions, color: WHITE, width: stretch[0] as f32 });
        let eye = Camera { eye: eye.into(), target: target.into(), fov, ..lens };
        let image = draw(&scene, &eye, &settings, size);
        scene.pick(&eye.lens(size).ray(Point2::origin()));
        prop_assert!(settings.background == Background::Transparent || image.pixels().iter().all(|pixel| pixel >> 24 == 0xff));
    }
}

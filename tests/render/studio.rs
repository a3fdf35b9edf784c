//! The `studio` style.

use super::*;

const SIZE: [usize; 2] = [320, 240];

/// The greatest change in red from one pixel to the next, along the middle of a row.
fn sharpest_step(image: &Image, reach: usize) -> u8 {
    let red = |x: usize| at(image, [x, image.height / 2])[1];
    (image.width / 2 - reach..image.width / 2 + reach).map(|x| red(x).abs_diff(red(x + 1))).max().unwrap()
}

/// The sides of an upright prism of radius 1, with an edge toward +Z.
fn prism(sides: u32) -> Mesh {
    let angles = (0..sides).map(|side| f64::from(side) / f64::from(sides) * std::f64::consts::TAU);
    let positions = angles.flat_map(|angle| [-1.0, 1.0].map(|y| Point::new(angle.sin(), y, angle.cos()))).collect();
    let mut mesh = Mesh { positions, ..Mesh::default() };
    (0..sides).for_each(|side| mesh.add_convex_face(&[0, 2, 3, 1].map(|corner| (2 * side + corner) % (2 * sides))));
    mesh
}

#[test]
fn twelve_sides_are_round_and_nine_have_outlined_creases() {
    let step = |sides| {
        let image = draw(&list([item(prism(sides), GREY)]), &camera([0.0, 0.0, 2.5]), &RenderSettings::default(), SIZE);
        sharpest_step(&image, 30)
    };
    assert!(step(12) <= 3 && step(48) <= 3, "{} and {}", step(12), step(48));
    assert!(step(9) > 20);
}

#[test]
fn a_flat_face_has_no_line_or_mottle_at_any_slope() {
    for eye in [[0.0, 0.0, 3.0], [2.0, 1.0, 1.0], [-2.5, -0.5, 0.6], [0.3, 2.5, 0.5]] {
        let image = draw(&list([item(square(2.0, 0.0), GREY)]), &camera(eye), &RenderSettings::default(), SIZE);
        assert!(sharpest_step(&image, 8) <= 1, "from {eye:?}");
    }
}

#[test]
fn every_side_of_a_cube_is_lit_and_differs_from_its_neighbours() {
    let cube = list([block([-1.0; 3], [1.0; 3], GREY)]);
    for y in [1.0, -1.0] {
        let eye = camera([2.5, 2.0 * y, 2.5]);
        let image = draw(&cube, &eye, &RenderSettings::default(), SIZE);
        let [a, b, c] = [[1.0, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, 1.0]].map(|point| showing(&image, &eye, point)[1]);
        assert!(a.min(b).min(c) > 70 && a.abs_diff(b).min(b.abs_diff(c)).min(c.abs_diff(a)) >= 5, "{a}, {b}, {c}");
    }
}

#[test]
fn without_shading_a_part_is_a_silhouette_of_its_own_colour() {
    let settings = RenderSettings { shading: 0.0, antialias: false, ..studio(Background::Transparent) };
    for value in (0..=255).step_by(15) {
        let color = Color([value, 255 - value, value / 3]);
        let image = draw(&list([block([-1.0; 3], [1.0; 3], color)]), &camera([2.0, 2.0, 3.0]), &settings, [60, 60]);
        let opaque: Vec<u32> = image.pixels().iter().copied().filter(|pixel| pixel >> 24 == 0xff).collect();
        assert!(opaque.len() > 200 && opaque.iter().all(|&pixel| pixel == color.pixel()));
    }
}

#[test]
fn a_part_is_veiled_where_it_is_below_the_ground() {
    let post = list([block([-0.3, -1.0, -0.3], [0.3, 1.0, 0.3], RED)]);
    let stage = Stage { bounds: Bounds { low: [-1.0, 0.0, -1.0].into(), high: [1.0; 3].into() }, up: Vector::y() };
    let blue_at = |eye_height: f64, y: f64| {
        let eye = camera([0.0, eye_height, 2.0]);
        showing(&draw(&DrawList { stage, ..post.clone() }, &eye, &studio(Background::Light), SIZE), &eye, [0.0, y, 0.3])
            [3]
    };
    assert!(blue_at(1.0, 0.05) < 60 && (100..180).contains(&blue_at(1.0, -0.05)));
    assert!(blue_at(-1.0, -0.05) < 60, "from below, nothing is in the way");
}

#[test]
fn a_ball_on_a_rod_of_its_own_radius_has_a_straight_seam() {
    let ball = Item { transform: Transform::from_euler_angles(0.7, 0.2, 1.1), ..item(shapes::SPHERE.clone(), RED) };
    let scene = list([filling(&shapes::CYLINDER, [-1.0, -2.0, -1.0], [1.0, 0.0, 1.0], BLUE), ball]);
    let eye = Camera { projection: Projection::Orthographic, ..camera([0.0, 0.0, 0.8]) };
    let image = draw(&scene, &eye, &RenderSettings::default(), SIZE);
    for x in 20..300 {
        let is_red = |y: &usize| at(&image, [x, *y])[1] > at(&image, [x, *y])[3];
        assert_eq!((100..140).filter(is_red).count(), 20, "in column {x}");
    }
}

#[test]
fn a_capsule_has_no_seam() {
    let to_z = Transform::from_euler_angles(std::f64::consts::FRAC_PI_2, 0.0, 0.0);
    let rod = filling(&shapes::CYLINDER, [-1.0, -2.0, -1.0], [1.0, 0.0, 1.0], GREY);
    let scene = list([Item { transform: to_z * rod.transform, ..rod }, item(shapes::CAPSULE_END.clone(), GREY)]);
    let eye = Camera { fov: 40.0, ..camera([3.5, 0.3, 2.0]) };
    let image = draw(&scene, &eye, &RenderSettings::default(), SIZE);
    for angle in (-20..20).map(|step| f64::from(step) * 0.03) {
        let reds = [-3, -2, -1, 0, 1, 2, 3]
            .map(|z| showing(&image, &eye, [angle.cos(), angle.sin(), f64::from(z) * 0.008])[1]);
        assert!(reds.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 6), "at {angle}: {reds:?}");
    }
}

/// A sheet that faces +Z, folded into so many upright ridges of 60°.
fn corrugated(ridges: u32) -> Mesh {
    let width = 1.0 / f64::from(ridges);
    let fold = |fold: u32| {
        [-1.0, 1.0].map(|y| Point::new(f64::from(fold) * width - 1.0, y, f64::from(fold % 2) * width * 0.577))
    };
    let mut mesh = Mesh { positions: (0..=2 * ridges).flat_map(fold).collect(), ..Mesh::default() };
    (0..2 * ridges).for_each(|face| mesh.add_convex_face(&[0, 2, 3, 1].map(|corner| 2 * face + corner)));
    mesh
}

#[test]
fn creases_that_are_a_pixel_apart_do_not_clot() {
    let eye = Camera { projection: Projection::Orthographic, ..camera([0.0, 0.0, 1.2]) };
    let brightness = |ridges| {
        let image = draw(&list([item(corrugated(ridges), GREY)]), &eye, &RenderSettings::default(), SIZE);
        (110..210).map(|x| f64::from(at(&image, [x, 120])[1])).sum::<f64>()
    };
    assert!(brightness(100) > 0.95 * brightness(2), "{} and {}", brightness(100), brightness(2));
}

#[test]
fn a_crease_of_many_tiny_triangles_has_an_even_line() {
    let profile = [[1.0, -1.0], [1.0, 0.0], [0.5, 0.5]].map(nalgebra::Point2::from);
    let cone = shapes::lathe(&profile).unwrap();
    let stack = list([Item { transform: Transform::new_translation(&(Vector::y() * 0.003)), ..item(cone, GREY) }]);
    let eye = Camera { projection: Projection::Orthographic, ..camera([0.0, 0.0, 6.0]) };
    let image = draw(&stack, &eye, &RenderSettings::default(), SIZE);
    for x in 145..175 {
        let [above, line] = [118, 119].map(|y| f64::from(at(&image, [x, y])[1]));
        assert!((0.65..0.85).contains(&(line / above)), "{line} and {above} in column {x}");
    }
}

#[test]
fn the_ground_fades_into_exactly_the_background() {
    let (cube, eye) = (list([block([-0.2; 3], [0.2; 3], GREY)]), camera([0.0, 1.0, 2.0]));
    let corner = |background| at(&draw(&cube, &eye, &studio(background), SIZE), [0, SIZE[1] - 1]);
    assert_eq!(corner(Background::Solid(Color([1, 130, 254]))), [255, 1, 130, 254]);
    assert_eq!(corner(Background::Transparent), [0; 4]);
}

#[test]
fn the_grid_has_round_spacing_and_passes_through_the_origin() {
    let stage = |size: f64| Stage { bounds: Bounds { low: Point::origin(), high: [size; 3].into() }, up: Vector::y() };
    for (size, spacing) in [(1.0, 0.2), (0.03, 0.005), (450.0, 100.0), (7000.0, 1000.0)] {
        assert!((stage(size).grid_spacing(960) / spacing - 1.0).abs() < 1e-12, "for {size}");
    }
    assert_eq!(stage(1.0).grid_spacing(480), 0.5);
    let eye = Camera { projection: Projection::Orthographic, ..camera([0.0, 1.0, 0.0]) };
    let image = draw(&DrawList { stage: stage(1.0), ..list([]) }, &eye, &studio(Background::Solid(BLACK)), [601, 601]);
    let on_line = [0.2, 0.3, 0.4, 0.5].map(|x| showing(&image, &eye, [x, 0.0, 0.5])[1] > 0);
    assert_eq!(on_line, [true, false, true, false]);
}

/// The other tests give the rules, and these hold the look as a whole. After a change that is meant, look at the new
/// picture that the failure names, and copy it over the old one.
#[test]
fn the_look_is_that_of_the_reference_pictures() {
    let scene = list([
        block([-1.2, 0.0, -0.8], [1.2, 0.2, 0.8], Color::hex(0x4a90c9)),
        filling(&shapes::CYLINDER, [-0.9, 0.2, -0.3], [-0.3, 1.4, 0.3], Color::hex(0xe8833a)),
        filling(&shapes::SPHERE, [0.1, 0.5, -0.2], [0.9, 1.3, 0.6], Color::hex(0xe0e0e0)),
    ]);
    let eye = Camera { fov: 35.0, target: Point::new(0.0, 0.5, 0.0), ..camera([2.0, 2.6, 4.0]) };
    let mut changed = Vec::new();
    for (name, background, projection) in [
        ("dark.png", Background::Dark, Projection::Perspective),
        ("light.png", Background::Light, Projection::Orthographic),
        ("transparent.png", Background::Transparent, Projection::Perspective),
    ] {
        let expected = std::fs::read(format!("{}/tests/render/pictures/{name}", env!("CARGO_MANIFEST_DIR")));
        let expected = expected.map(|png| channels(&png)).unwrap_or_default();
        for level in levels() {
            let (mut image, mut found) = (Image::new([128, 96]), Vec::new());
            Renderer::with_level(level).draw(&scene, &Camera { projection, ..eye }, &studio(background), &mut image);
            armini::write_png(&image, &mut found).unwrap();
            // Sines and multiply-adds differ in their last digit, which may move a sample across an edge.
            let values = channels(&found);
            if values.len() != expected.len()
                || values.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 2).count() > 30
            {
                changed.push(format!("{}/{name}", env!("CARGO_TARGET_TMPDIR")));
                std::fs::write(&changed[changed.len() - 1], found).unwrap();
                break;
            }
        }
    }
    assert!(changed.is_empty(), "these differ from those in tests/render/pictures: {changed:?}");
}

fn channels(png: &[u8]) -> Vec<u8> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut channels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut channels).unwrap();
    channels
}

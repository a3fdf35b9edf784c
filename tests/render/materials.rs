//! Textures and transparency.

use super::*;
use armini::texture::{Texture, TextureImage, TextureMapping, Wrap};

const SIZE: [usize; 2] = [200, 200];

fn with_opacity(item: Item, opacity: f32) -> Item {
    Item { opacity, ..item }
}

fn texture(size: [usize; 2], paint: impl Fn(usize, usize) -> Color + Send + Sync + 'static) -> Texture {
    Texture::new(Arc::new(TextureImage::painted(size, paint)), TextureMapping::Own)
}

/// A face whose texture coordinates follow from its positions.
fn textured(mut mesh: Mesh, texture: Texture, uv: impl Fn(Point) -> [f64; 2]) -> Item {
    mesh.uvs = mesh.corners().map(|corners| corners.map(|corner| uv(corner).map(|part| part as f32))).collect();
    Item { texture: Some(Arc::new(texture)), ..item(mesh, WHITE) }
}

#[track_caller]
fn assert_near(found: [u8; 4], wanted: [f64; 4], tolerance: f64) {
    let is_near = found.iter().zip(wanted).all(|(&found, wanted)| (f64::from(found) - wanted).abs() <= tolerance);
    assert!(is_near, "found {found:?}, wanted {wanted:?}");
}

#[test]
fn translucent_faces_blend_in_order_even_where_they_cross() {
    let slope = |by: f64| face(&[[-1.0, -1.0, -by], [1.0, -1.0, by], [1.0, 1.0, by], [-1.0, 1.0, -by]]);
    let wall = item(square(2.0, -1.0), Color::hex(0x00ff00));
    let post = block([-0.1, -1.0, 0.8], [0.1, 1.0, 0.9], WHITE);
    let all = list([with_opacity(item(slope(0.5), RED), 0.6), wall, post, with_opacity(item(slope(-0.5), BLUE), 0.2)]);
    let camera = camera([0.0, 0.0, 4.0]);
    for (level, antialias) in levels().into_iter().zip([true, false].into_iter().cycle()) {
        let mut image = Image::new(SIZE);
        Renderer::with_level(level).draw(&all, &camera, &RenderSettings { antialias, ..PLAIN }, &mut image);
        let green = 128.0 * 0.4 * 0.8;
        assert_near(showing(&image, &camera, [0.5, 0.0, 0.0]), [255.0, 128.0 * 0.6, green, 128.0 * 0.4 * 0.2], 1.0);
        assert_near(showing(&image, &camera, [-0.5, 0.0, 0.0]), [255.0, 128.0 * 0.8 * 0.6, green, 128.0 * 0.2], 1.0);
        assert_eq!(showing(&image, &camera, [0.0; 3]), [255, 128, 128, 128]);
    }
}

#[test]
fn a_translucent_face_has_no_seam_and_gives_its_alpha_to_a_transparent_picture() {
    let pane = list([with_opacity(item(square(1.0, 0.0), RED), 0.4)]);
    let settings = RenderSettings { background: Background::Transparent, antialias: true, ..PLAIN };
    let image = draw(&pane, &camera([0.0, 0.0, 2.0]), &settings, SIZE);
    for (x, y) in (52..148).flat_map(|x| (52..148).map(move |y| (x, y))) {
        assert_eq!(at(&image, [x, y]), [102, 128, 0, 0]);
    }
    assert_eq!(at(&image, [40, 100]), [0; 4]);
}

#[test]
fn studio_mixes_a_translucent_part_with_what_is_behind_it() {
    let camera = camera([0.0, 0.5, 4.0]);
    let middle = |opacity: f32| {
        let (wall, pane) = (block([-2.0, -2.0, -3.0], [2.0, 2.0, -2.9], BLUE), item(square(0.5, 1.0), RED));
        let image = draw(&list([wall, with_opacity(pane, opacity)]), &camera, &studio(Background::Dark), SIZE);
        showing(&image, &camera, [0.0, 0.0, 1.0])
    };
    let (behind, own) = (middle(0.0), middle(1.0));
    assert!(behind[3] > 100 && own[1] > 100, "{behind:?} {own:?}");
    assert_near(middle(0.25), [0, 1, 2, 3].map(|at| 0.75 * f64::from(behind[at]) + 0.25 * f64::from(own[at])), 2.5);
}

#[test]
fn a_texture_is_right_in_perspective() {
    let ramp = texture([256, 256], |x, y| Color([x as u8, y as u8, 0]));
    let floor = face(&[[-1.0, -1.0, 1.0], [1.0, -1.0, 1.0], [1.0, -1.0, -7.0], [-1.0, -1.0, -7.0]]);
    let floor = list([textured(floor, ramp, |at| [(at.x + 1.0) / 2.0, (1.0 - at.z) / 8.0])]);
    let camera = camera([0.0, 0.0, 2.5]);
    for level in levels() {
        let mut image = Image::new(SIZE);
        Renderer::with_level(level).draw(&floor, &camera, &PLAIN, &mut image);
        for [x, y] in [[100, 160], [80, 140], [110, 125], [95, 118]] {
            // The ray through a pixel falls by 1 to reach the floor.
            let depth = 100.0 / (y as f64 + 0.5 - 100.0);
            let [u, v] = [((x as f64 + 0.5 - 100.0) / 100.0 * depth + 1.0) / 2.0, (depth - 1.5) / 8.0];
            assert_near(at(&image, [x, y]), [255.0, u * 128.0, v * 128.0, 0.0], 1.5);
        }
    }
}

#[test]
fn a_far_texture_is_its_mean_and_does_not_shimmer() {
    for size in [[512, 512], [666, 334]] {
        let checks = texture(size, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
        let wall = list([textured(square(1.0, 0.0), checks, |at| [at.x, at.y])]);
        for eye in [[0.0, 0.0, 2.0], [0.013, 0.0, 2.1], [1.7, 0.3, 1.0]] {
            let image = draw(&wall, &camera(eye), &PLAIN, SIZE);
            (90..110).for_each(|x| assert_near(at(&image, [x, x]), [255.0, 64.0, 64.0, 64.0], 2.0));
        }
    }
}

#[test]
fn a_texture_repeats_mirrors_or_stops_at_its_edge() {
    let camera = camera([0.0, 0.0, 4.0]);
    for (wrap, wanted) in [(Wrap::Repeat, "brrb"), (Wrap::Mirror, "rbbr"), (Wrap::Clamp, "rrbb")] {
        let halves = Texture { wrap: [wrap; 2], is_pixelated: true, ..texture([2, 1], |x, _| [RED, BLUE][x]) };
        let image = draw(&list([textured(square(3.0, 0.0), halves, |at| [at.x, 0.0])]), &camera, &PLAIN, SIZE);
        let color = |u: f64| match showing(&image, &camera, [u, 0.0, 0.0]) {
            [255, 128, 0, 0] => 'r',
            [255, 0, 0, 128] => 'b',
            _ => '?',
        };
        assert_eq!(String::from_iter([-0.4, -0.6, 1.4, 1.6].map(color)), wanted, "{wrap:?}");
    }
}

#[test]
fn studio_lights_a_texture_as_it_does_a_colour() {
    let (camera, settings) = (camera([0.3, 0.5, 3.0]), studio(Background::Dark));
    let halves = Texture { is_pixelated: true, ..texture([2, 1], |x, _| [RED, GREY][x]) };
    let both =
        draw(&list([textured(square(1.0, 0.0), halves, |at| [(at.x + 1.0) / 2.0, 0.0])]), &camera, &settings, SIZE);
    for (color, x) in [(RED, -0.5), (GREY, 0.5)] {
        let plain = draw(&list([item(square(1.0, 0.0), color)]), &camera, &settings, SIZE);
        assert_near(
            showing(&both, &camera, [x, 0.0, 0.0]),
            showing(&plain, &camera, [x, 0.0, 0.0]).map(f64::from),
            1.0,
        );
    }
}

//! `wire`, `xray` and traces.

use super::*;
use armini::render::Line;

const SMOOTH: RenderSettings = RenderSettings { antialias: true, ..PLAIN };

/// The ink across a line that runs up the picture near a point, in pixels of full strength.
fn ink_near(image: &Image, eye: &Camera, point: [f64; 3]) -> f64 {
    let pixel = eye.lens(image.size()).project(&point.into()).unwrap();
    let across = pixel.x as usize - 3..=pixel.x as usize + 3;
    across.map(|x| f64::from(at(image, [x, pixel.y as usize])[1]) / 255.0).sum()
}

#[test]
fn wire_draws_front_edges_and_xray_dims_the_rest() {
    let (cube, eye) = (list([block([-1.0; 3], [1.0; 3], WHITE)]), camera([0.0, 0.0, 3.0]));
    let ink = |style, point| ink_near(&draw(&cube, &eye, &RenderSettings { style, ..SMOOTH }, [200, 200]), &eye, point);
    let (front, hidden, diagonal) = ([1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [0.0, 0.0, 1.0]);
    assert!((1.0..1.5).contains(&ink(Style::Wire, front)));
    assert_eq!(ink(Style::Xray, front), ink(Style::Wire, front));
    assert_eq!(ink(Style::Wire, hidden), 0.0);
    assert!((0.2..0.5).contains(&(ink(Style::Xray, hidden) / ink(Style::Xray, front))));
    assert_eq!([ink(Style::Wire, diagonal), ink(Style::Xray, diagonal)], [0.0; 2]);
}

#[test]
fn no_face_dims_its_own_edges() {
    let cube = list([block([-1.0; 3], [1.0; 3], WHITE)]);
    for eye in [[3.0, 2.0, 3.0], [1.2, 0.3, 4.0], [-2.0, -3.0, 1.4]] {
        let [wire, xray] = [Style::Wire, Style::Xray]
            .map(|style| draw(&cube, &camera(eye), &RenderSettings { style, ..SMOOTH }, [200, 200]));
        assert!(wire.pixels().iter().zip(xray.pixels()).all(|(wire, xray)| xray >= wire), "from {eye:?}");
    }
}

#[test]
fn a_trace_has_its_width_and_goes_behind_faces_in_every_style() {
    let mut scene = list([item(square(0.5, 1.0), BLUE)]);
    let points = vec![Point::new(0.0, -9.0, 0.0), Point::new(0.0, 3.0, 0.0), Point::new(0.0, 3.0, 50.0)];
    scene.lines.push(Line { points, color: RED, width: 3.0 });
    let eye = camera([0.0, 0.0, 4.0]);
    for style in [Style::Flat, Style::Wire, Style::Xray, Style::Studio] {
        let image = draw(&scene, &eye, &RenderSettings { style, ..SMOOTH }, [200, 200]);
        assert!((ink_near(&image, &eye, [0.0, 2.0, 0.0]) - 3.0).abs() < 0.02, "{style:?}");
        assert!((ink_near(&image, &eye, [0.0, 3.0, 0.8]) - 3.0).abs() < 0.02, "{style:?}: on the way behind the eye");
        assert_eq!(ink_near(&image, &eye, [0.0; 3]), 0.0, "{style:?}");
    }
}

#[test]
fn a_mesh_file_shows_only_its_creases_and_silhouettes() {
    // An upright cylinder of radius 1 and height 2. From 4 away, its silhouettes are at z = 1/4.
    let (eye, rim) = (camera([0.0, 0.0, 4.0]), (15.0_f64 / 16.0).sqrt());
    for (style, mirror) in [(Style::Wire, 1.0), (Style::Xray, 1.0), (Style::Wire, -1.0)] {
        let picture = |creases_only| {
            let can = filling(&shapes::CYLINDER, [-1.0; 3], [1.0; 3], WHITE);
            let transform = can.transform.append_nonuniform_scaling(&Vector::new(mirror, 1.0, 1.0));
            draw(
                &list([Item { creases_only, transform, ..can }]),
                &eye,
                &RenderSettings { style, ..SMOOTH },
                [400, 400],
            )
        };
        let lit_across_middle = |image: &Image| (153..247).filter(|&x| at(image, [x, 200])[1] > 0).count();
        let image = picture(true);
        assert!(lit_across_middle(&picture(false)) > 20 && lit_across_middle(&image) == 0, "{style:?}");
        for x in [-rim, rim] {
            assert!((1.0..1.5).contains(&ink_near(&image, &eye, [x, 0.0, 0.25])), "{style:?}");
        }
        assert!(showing(&image, &eye, [0.0, 1.0, 1.0])[1] > 128, "{style:?}");
        assert_eq!(showing(&image, &eye, [0.0, 1.0, -1.0])[1] > 0, style == Style::Xray);
    }
}

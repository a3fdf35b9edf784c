//! Line drawings. The lines of an SVG file are measured, and set beside what geometry or a ray says.

use super::{armini, assert_near, model, outcome, seeded};
use armini::nalgebra::{Point2, Vector2};
use armini::{Ghost, Marks, Picture, PictureOptions, Point, Posing, Projection, Style, Vector, View};
use proptest::prelude::*;
use std::f64::consts::PI;

const MILLIMETRES: &str = "[MODEL]\nUnit = mm\n";
/// A pixel on paper, in millimetres.
const PIXEL: f64 = 25.4 / 96.0;

/// The text of the group with this id.
fn group<'a>(svg: &'a str, id: &str) -> &'a str {
    let Some(start) = svg.find(&format!("<g id=\"{id}\"")) else { return "" };
    let indent = &svg[svg[..start].rfind('\n').unwrap()..start];
    &svg[start..][..svg[start..].find(&format!("{indent}</g>")).unwrap()]
}

fn paths(svg: &str, id: &str) -> Vec<Vec<Point2<f64>>> {
    let all = group(svg, id).split(" d=\"M").skip(1).flat_map(|rest| rest[..rest.find('"').unwrap()].split('M'));
    let path = |data: &str| {
        let point = |pair: &str| pair.split_once(',').map(|(x, y)| Point2::new(x.parse().unwrap(), y.parse().unwrap()));
        let mut points: Vec<_> = data.trim_end_matches('Z').split(' ').filter_map(point).collect();
        points.extend(data.ends_with('Z').then(|| points[0]));
        points
    };
    all.map(path).collect()
}

/// Of all a group's lines, in millimetres.
fn length(svg: &str, id: &str) -> f64 {
    paths(svg, id).iter().flat_map(|path| path.windows(2)).map(|ends| (ends[1] - ends[0]).norm() * PIXEL).sum()
}

fn svg_of(picture: &mut Picture, state: &armini::State) -> String {
    let mut bytes = Vec::new();
    picture.write_svg(state, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// A model in millimetres at full size, with its hidden lines.
fn drawn(text: &str, from: [f64; 3]) -> String {
    let mechanism = model(&format!("{MILLIMETRES}{text}"));
    let view = View { from: Some(from.into()), ..View::default() };
    let options = PictureOptions { view, marks: Marks { hidden: true, ..Marks::default() }, ..Default::default() };
    let mut picture = Picture::new(&mechanism, &mechanism.start(), &options).unwrap();
    picture.set_scale(1.0).unwrap();
    svg_of(&mut picture, &mechanism.start())
}

#[test]
fn a_cube_seen_from_a_corner_has_nine_edges_and_three_dashed() {
    let (svg, edge) = (drawn("[OBJECT cube]\nBox = 30,30,30", [1.0; 3]), 30.0 * (2.0_f64 / 3.0).sqrt());
    assert_near(length(&svg, "lines-cube"), 9.0 * edge, 0.05);
    assert_near(length(&svg, "hidden-cube"), 3.0 * edge, 0.05);
    assert!(group(&svg, "hidden-cube").contains("stroke-dasharray") && !svg.contains("<image"));
    // Its four corners with three lines each need only two paths between them, or three if a ring closes.
    assert!(paths(&svg, "lines-cube").len() <= 3);
    let ring = &paths(&svg, "faces-cube")[0];
    let area: f64 = ring.windows(2).map(|ends| ends[0].coords.perp(&ends[1].coords) / 2.0 * PIXEL * PIXEL).sum();
    assert_near(area.abs(), 900.0 * 3_f64.sqrt(), 20.0);
}

#[test]
fn one_plate_hides_a_corner_of_another() {
    let svg = drawn("[OBJECT near]\nBox = 40,40,2\n[OBJECT far]\nBox = 40,40,2 | move 30, 25, -9", [0.0, 0.0, 1.0]);
    assert_near(length(&svg, "lines-near"), 160.0, 0.05);
    assert_near(length(&svg, "lines-far"), 160.0 - 10.0 - 15.0, 0.05);
    // Its back edges lie behind its front ones, and are not dashed a second time.
    assert_near(length(&svg, "hidden"), 10.0 + 15.0, 0.05);
    assert_eq!(paths(&svg, "lines-near").iter().map(Vec::len).collect::<Vec<_>>(), [5]);
}

#[test]
fn a_clear_part_has_its_lines_and_hides_nothing() {
    let svg = drawn(
        "[OBJECT pane]\nOpacity = 0.3\nBox = 40,40,2\n[OBJECT far]\nBox = 20,20,2 | move 0,0,-9",
        [0.0, 0.0, 1.0],
    );
    assert_near(length(&svg, "lines-pane"), 160.0, 0.05);
    assert_near(length(&svg, "lines-far"), 80.0, 0.05);
    assert!(paths(&svg, "faces-pane").is_empty() && paths(&svg, "faces-far").len() == 1);
}

#[test]
fn a_hole_seen_from_the_side_is_two_dashed_lines() {
    let svg = drawn("[OBJECT block]\nBox = 40,20,20\nCylinder = 5, 30 | cut", [0.0, 0.0, 1.0]);
    assert_near(length(&svg, "lines"), 120.0, 0.05);
    assert_near(length(&svg, "hidden"), 40.0, 0.05);
}

#[test]
fn a_ball_that_is_sunk_in_a_plate_has_a_line_where_it_enters() {
    let svg = drawn(
        "[OBJECT plate]\nBox = 60,2,60 | move 0,-1,0\n[OBJECT ball]\nSphere = 20 | move 0,-12,0",
        [0.0, 1.0, 0.0],
    );
    assert_near(length(&svg, "lines-ball"), 2.0 * PI * 16.0, 0.4);
}

#[test]
fn flush_shapes_of_one_object_have_no_seam_and_those_of_two_have() {
    let (first, second) = ("Box = 40,10,10 | move 20,5,0\n", "Box = 10,30,10 | move 5,15,0\n");
    assert_near(length(&drawn(&format!("[OBJECT l]\n{first}{second}"), [0.0, 0.0, 1.0]), "lines"), 140.0, 0.05);
    let two = drawn(&format!("[OBJECT a]\n{first}[OBJECT b]\n{second}"), [0.0, 0.0, 1.0]);
    assert_near(length(&two, "lines"), 140.0 + 20.0, 0.05);
}

#[test]
fn a_plate_of_many_holes_hides_what_is_behind_it_but_for_them() {
    let plate =
        "[OBJECT plate]\nBox = 250,250,2\nRod = 2, -115,-115,-2, -115,-115,2 | along 10,0,0,24 | along 0,10,0,24 | cut";
    let svg = drawn(&format!("{plate}\n[OBJECT bar]\nBox = 240,50,2 | move 0,0,-9"), [0.0, 0.0, 1.0]);
    assert_near(length(&svg, "lines-plate"), 1000.0 + 576.0 * 4.0 * PI, 20.0);
    // Each long side crosses the middles of a row of holes.
    assert_near(length(&svg, "lines-bar"), 2.0 * 24.0 * 4.0, 12.0);
}

proptest! {
    #![proptest_config(seeded(12))]

    /// The eye may be among the boxes, so that the near plane cuts them.
    #[test]
    fn a_point_of_an_edge_is_drawn_just_if_a_ray_reaches_it(
        boxes in prop::collection::vec((prop::array::uniform3(-1.5..1.5_f64), prop::array::uniform3(0.0..90.0_f64)), 2..6),
        eye in (0.0..6.3_f64, 2.7..9.0_f64),
    ) {
        let object = |(nth, ([x, y, z], [a, b, c])): (usize, &([f64; 3], [f64; 3]))| format!("[OBJECT b{nth}]\nAt={x},{y},{z}\nTurn={a},{b},{c}\nBox=2,1,1\n");
        let mechanism = model(&boxes.iter().enumerate().map(object).collect::<String>());
        let (state, eye) = (mechanism.start(), Point::new(eye.0.cos(), 0.4, eye.0.sin()) * eye.1);
        let view = View { eye: Some(eye), target: Some(Point::origin()), fov: Some(70.0), ..View::default() };
        let mut picture = Picture::new(&mechanism, &state, &PictureOptions { size: [400, 300], view, ..Default::default() }).unwrap();
        let (svg, lens, frames) = (svg_of(&mut picture, &state), picture.camera.lens([400, 300]), Vec::from_iter(mechanism.frames(&state)));
        // By the slab method, against each box made a little smaller or larger.
        let is_blocked = |point: Point, own: usize, grown: f64| frames.iter().enumerate().any(|(nth, (_, frame))| {
            let ([from, to], grown) = ([eye, point].map(|at| frame.inverse_transform_point(&at)), if nth == own { -1e-6 } else { grown });
            let [enters, leaves] = (0..3).fold([0.0_f64, 1.0], |[enters, leaves], axis| {
                let [one, other] = [-1.0, 1.0].map(|side| (side * ([1.0, 0.5, 0.5][axis] + grown) - from[axis]) / (to[axis] - from[axis]));
                [enters.max(one.min(other)), leaves.min(one.max(other))]
            });
            enters < leaves
        });
        let (mut shown, mut hidden, mut wrongly_shown) = (0, 0, 0);
        for (nth, (name, frame)) in frames.iter().enumerate() {
            let lines = paths(&svg, &format!("lines-{name}"));
            for (along, y, z) in (1..10).flat_map(|step| [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].map(|(y, z)| (f64::from(step) / 5.0 - 1.0, y, z))) {
                let point = frame * Point::new(along, y, z);
                let Some(pixel) = lens.project(&point).filter(|at| (0.0..400.0).contains(&at.x) && (0.0..300.0).contains(&at.y)) else { continue };
                let distance = |ends: &[Point2<f64>]| {
                    let (way, to): (Vector2<f64>, _) = (ends[1] - ends[0], pixel - ends[0]);
                    (to - way * (to.dot(&way) / way.norm_squared()).clamp(0.0, 1.0)).norm()
                };
                let is_drawn = lines.iter().flat_map(|path| path.windows(2)).any(|ends| distance(ends) < 0.07);
                if !is_blocked(point, nth, 0.02) {
                    prop_assert!(is_drawn, "{point} of {name} is missing");
                    shown += 1;
                } else if is_blocked(point, nth, -0.02) {
                    (hidden, wrongly_shown) = (hidden + 1, wrongly_shown + usize::from(is_drawn));
                }
            }
        }
        // Another line may happen to cross a hidden point.
        prop_assert!(shown + hidden > 0 && wrongly_shown <= 1, "{wrongly_shown} of {hidden} hidden points are drawn");
    }
}

#[test]
fn a_drawing_to_scale_states_its_size_in_millimetres() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("beam.ini"),
        "[MODEL]\nUnit = cm\n[VIEW]\nEye = 9,9,9\n[OBJECT beam]\nBox = 30, 8, 2",
    )
    .unwrap();
    let run = |options: &str| outcome(armini(folder.path()).args(["render", "beam.ini"]).args(options.split(' ')));
    assert_eq!(run("-o beam.svg --from -Y --scale 1:2").0, 0);
    let svg = std::fs::read_to_string(folder.path().join("beam.svg")).unwrap();
    let number_after =
        |text: &str, end: &str| svg.split(text).nth(1).unwrap().split(end).next().unwrap().parse::<f64>().unwrap();
    assert_near(number_after(" width=\"", "mm") / number_after("viewBox=\"0 0 ", " "), PIXEL, 1e-6);
    assert_near(length(&svg, "lines"), (300.0 + 20.0) * 2.0 / 2.0, 0.02);
    assert!(svg.contains(">Scale 1:2<"));
    for (options, status, words) in [
        ("-o x.svg --scale 100:1 --from Z", 1, "1:2 fits A4"),
        ("-o x.svg --scale 1:0", 2, "above 0"),
        ("-o x.png --scale 1:2", 2, "needs a .svg"),
        ("-o x.svg --scale 1:2 --projection perspective", 2, "no one scale"),
        ("-o x.svg --style studio", 2, "`lines` style"),
        ("-o x.png --style flat --show hidden", 2, "`lines` style"),
        ("-o x.png --from 0,0,0", 2, "cannot be zero"),
        ("-o x.png --ghosts 3", 1, "no cycle"),
        ("-o x.png --ghosts 201", 1, "limit of 200 ghosts"),
    ] {
        let (found, _, said) = run(options);
        assert!(found == status && said.contains(words), "{options}: {said}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn names_stay_text_and_ids_stay_apart() {
    let svg = drawn("[OBJECT \"a<b\"]\nBox = 9,9,9\n[OBJECT \"a&b\"]\nBox = 9,9,9 | move 20,0,0", [0.0, 0.0, 1.0]);
    assert!(
        group(&svg, "lines-a_b").contains("label=\"a&lt;b\"")
            && group(&svg, "lines-a_b-2").contains("label=\"a&amp;b\"")
    );
}

const DIAL: &str = "[OBJECT plate]\nColor = white\nBox = 100,100,2 | move 0,0,-5\n\
                    [OBJECT hand]\nAxis = Z\nSpeed = 90\nColor = red\nBox = 20,10,2 | move 30,0,0\nTrace = 45,0,0";

#[test]
fn ghosts_of_a_cycle_lie_over_what_stands_still_and_under_what_moves() {
    let dial = model(&format!("{MILLIMETRES}{DIAL}"));
    let ghosts = Ghost::of_cycle(&dial, &Posing::default(), 3).unwrap();
    for (ghost, angle) in ghosts.iter().zip([90.0, 180.0, 270.0]) {
        assert_near(dial.value(&ghost.state, "hand").unwrap(), angle, 1e-9);
    }
    let view = View {
        from: Some(Vector::z()),
        projection: Some(Projection::Orthographic),
        style: Some(Style::Flat),
        shading: Some(0.0),
        ..View::default()
    };
    let mut picture =
        Picture::new(&dial, &dial.start(), &PictureOptions { size: [200, 200], view, ..Default::default() }).unwrap();
    picture.add_ghosts(&ghosts).unwrap();
    let lens = picture.camera.lens([200, 200]);
    let image = picture.draw(&dial.start());
    let green = |x: f64, y: f64| {
        let pixel = lens.project(&Point::new(x, y, 0.0)).unwrap();
        f64::from(image.pixels()[pixel.y as usize * 200 + pixel.x as usize].to_be_bytes()[2])
    };
    assert_eq!((green(30.0, 0.0), green(20.0, 20.0)), (0.0, 128.0));
    [(0.0, 30.0), (-30.0, 0.0), (0.0, -30.0)]
        .into_iter()
        .for_each(|(x, y)| assert_near(green(x, y), 128.0 * 0.72, 2.0));

    picture.set_scale(1.0).unwrap();
    let svg = svg_of(&mut picture, &dial.start());
    assert_near(length(&svg, "ghosts"), 3.0 * 60.0, 0.05);
    assert_near(length(&svg, "traces"), 2.0 * PI * 45.0, 0.1);
    assert!(
        ["still_faces-plate", "ghosts-ghost_3-hand", "faces-hand", "lines-hand"]
            .map(|id| svg.find(&format!("\"{id}\"")).unwrap())
            .is_sorted()
    );
}

#[test]
fn ghosts_of_a_sweep_run_from_end_to_end() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[PARAMS]\nside = 10\n[OBJECT cart]\nType = slide\nAxis = X\nBox = side, side, side";
    std::fs::write(folder.path().join("cart.ini"), format!("{MILLIMETRES}{text}")).unwrap();
    let draw = |sweep: &str| {
        let options = ["render", "cart.ini", "-o", "x.svg", "--from=Z", "--scale=1:1", "--ghosts=3", "--sweep", sweep];
        assert_eq!(outcome(armini(folder.path()).args(options)).2, "");
        std::fs::read_to_string(folder.path().join("x.svg")).unwrap()
    };
    let svg = draw("cart=20:100");
    let left = |id: &str| paths(&svg, id).concat().iter().map(|at| at.x * PIXEL).fold(f64::MAX, f64::min);
    for (nth, place) in [(1, 20.0), (2, 60.0), (3, 100.0)] {
        assert_near(left(&format!("ghosts-ghost_{nth}")) - left("lines"), place, 0.01);
    }
    assert_near(length(&draw("side=20:40"), "ghosts"), 4.0 * (20.0 + 30.0 + 40.0), 0.05);
}

#[test]
fn without_a_ground_only_the_model_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let covered = |options: &str| {
        let mut command = armini(folder.path());
        let pixels = command.args(
            "render six-axis -o - --size 80x60 --background transparent --aa off".split(' ').chain(options.split(' ')),
        );
        pixels.output().unwrap().stdout.chunks(4).filter(|pixel| pixel[3] > 0).count() as f64
    };
    assert_near(covered("--ground none"), covered("--style flat"), 0.1 * covered("--style flat"));
    assert!(covered("--ground 0") > 1.2 * covered("--ground none"));
}

#[test]
fn the_excavator_is_a_small_file() {
    let excavator = armini::load("excavator").unwrap();
    let svg =
        svg_of(&mut Picture::new(&excavator, &excavator.start(), &Default::default()).unwrap(), &excavator.start());
    assert!(svg.len() < 200_000 && !paths(&svg, "lines-boom").is_empty());
}

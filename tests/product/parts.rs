//! A file for each part. `.ci/validate-drawings` has other programs read them too.

use super::{armini, assert_near, outcome, seeded};
use armini::{ListedPart, Loader, PartFormat, PartOptions, Point, write_parts};
use proptest::prelude::*;
use std::collections::HashSet;
use std::f64::consts::{PI, TAU};
use std::{fs, path::Path};

const LINK: &str = "Bar = 10, 3, 0,0, 50,0\nRod = 2, 0,0,-3, 0,0,3 | along 50,0,0,2 | cut\n";

fn parts(text: &str, folder: &Path, format: PartFormat, kerf: f64) -> Vec<ListedPart> {
    let loaded = Loader::default().load_text("model.ini", &format!("[MODEL]\nUnit = mm\nDensity = 1000\n{text}"));
    let list = write_parts(&loaded, folder, &PartOptions { format, kerf, force: false })
        .unwrap_or_else(|report| panic!("{report}"));
    assert!(list.report.is_empty(), "{}", list.report);
    list.parts
}

/// Each distinct part's name and count.
fn counts(text: &str) -> String {
    let all = parts(text, tempfile::tempdir().unwrap().path(), PartFormat::Stl, 0.0);
    Vec::from_iter(all.iter().map(|part| format!("{} {}", part.objects.len(), part.name))).join(", ")
}

/// The volume in a part's STL file, which must be closed and stand on Z = 0.
fn volume(part: &ListedPart) -> f64 {
    let bytes = fs::read(part.file.as_ref().unwrap()).unwrap();
    let corner = |bytes: &[u8]| {
        Point::from([0, 4, 8].map(|at| f64::from(f32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()))))
    };
    let triangles: Vec<_> = bytes[84..].chunks(50).map(|record| [12, 24, 36].map(|at| corner(&record[at..]))).collect();
    let places = triangles.iter().map(|corners| corners.map(|at| at.map(|x| (x + 0.0).to_bits())));
    let edges: HashSet<_> = places.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert!(
        edges.len() == 3 * triangles.len() && edges.iter().all(|&(from, to)| edges.contains(&(to, from))),
        "{} is open",
        part.name
    );
    assert_eq!(triangles.iter().flatten().map(|at| at.z).fold(f64::MAX, f64::min), 0.0);
    triangles.iter().map(|[a, b, c]| a.coords.dot(&b.coords.cross(&c.coords)) / 6.0).sum()
}

/// The radii of the circles in a part's DXF file, and the area within each polyline.
fn cuts(part: &ListedPart) -> (Vec<f64>, Vec<f64>) {
    let text = fs::read_to_string(part.file.as_ref().unwrap()).unwrap();
    let value = |entity: &str, code: &str| {
        entity.split(&format!("\n {code}\n")).nth(1).unwrap().lines().next().unwrap().parse::<f64>().unwrap()
    };
    let area = |polyline: &str| {
        let vertices: Vec<_> =
            polyline.split("VERTEX").skip(1).map(|own| ["10", "20", "42"].map(|code| value(own, code))).collect();
        let under = |(&[x, y, bulge], &[to_x, to_y, _]): (&[f64; 3], &[f64; 3])| {
            let (angle, chord) = (4.0 * bulge.atan(), (to_x - x).hypot(to_y - y));
            let segment =
                if bulge == 0.0 { 0.0 } else { (chord / 2.0 / (angle / 2.0).sin()).powi(2) * (angle - angle.sin()) };
            (x * to_y - to_x * y + segment) / 2.0
        };
        vertices.iter().zip(vertices.iter().cycle().skip(1)).map(under).sum::<f64>().abs()
    };
    (
        text.split("CIRCLE").skip(1).map(|own| value(own, "40")).collect(),
        text.split("POLYLINE").skip(1).map(area).collect(),
    )
}

#[test]
fn a_link_is_cut_as_two_circles_and_an_outline_with_true_arcs() {
    for kerf in [0.0, 0.3] {
        let folder = tempfile::tempdir().unwrap();
        let [link] = &parts(
            &format!("[OBJECT link]\nAt = 9,9,9\nTurn = 20,30,40\n{LINK}"),
            folder.path(),
            PartFormat::Dxf,
            kerf,
        )[..] else {
            panic!()
        };
        let ((radii, areas), radius) = (cuts(link), 5.0 + kerf / 2.0);
        assert_eq!((radii.len(), areas.len()), (2, 1));
        radii.into_iter().for_each(|found| assert_near(found, 2.0 - kerf / 2.0, 1e-5));
        assert_near(areas[0], 100.0 * radius + PI * radius * radius, 0.01);
        assert_near((link.size.unwrap() - armini::Vector::new(60.0, 10.0, 3.0)).norm(), 0.0, 1e-3);
        assert_near(link.mass.unwrap(), (500.0 + 17.0 * PI) * 3e-6, 1e-6);
    }
}

#[test]
fn a_kerf_keeps_corners_sharp_and_a_hexagon_is_no_circle() {
    let (folder, corners) =
        (tempfile::tempdir().unwrap(), (0..6).map(|at| format!(", 4*cos({0}), 4*sin({0})", 60 * at)));
    let text = format!("[OBJECT plate]\nBox = 40, 2, 20\nPrism = 9{} | turn 90,0,0 | cut", String::from_iter(corners));
    let (radii, areas) = cuts(&parts(&text, folder.path(), PartFormat::Dxf, 1.0)[0]);
    assert!(radii.is_empty());
    assert_near(areas[0], 2.0 * 3_f64.sqrt() * (2.0 * 3_f64.sqrt() - 0.5).powi(2), 1e-4);
    assert_near(areas[1], 41.0 * 21.0, 1e-4);
}

#[test]
fn a_hole_that_touches_another_or_the_edge_is_still_a_circle() {
    for (holes, count) in [("Rod = 3, 0,0,-5, 0,0,5 | along 6,0,0,2", 2), ("Rod = 3, 0,7,-5, 0,7,5", 1)] {
        let (folder, text) = (tempfile::tempdir().unwrap(), format!("[OBJECT plate]\nBox = 40, 20, 3\n{holes} | cut"));
        let (radii, areas) = cuts(&parts(&text, folder.path(), PartFormat::Dxf, 0.0)[0]);
        assert_eq!((radii.len(), areas.len()), (count, 1));
        radii.into_iter().for_each(|radius| assert_near(radius, 3.0, 1e-4));
        assert_near(areas[0], 800.0, 1e-3);
    }
}

#[test]
fn a_slit_that_the_kerf_closes_is_warned_of() {
    let text = "[MODEL]\nUnit = mm\n[OBJECT comb]\nBox = 40, 20, 3\nBox = 0.2, 16, 5 | move 0, 4, 0 | cut";
    let loaded = Loader::default().load_text("model.ini", text);
    let said = [0.1, 0.3].map(|kerf| {
        let options = PartOptions { format: PartFormat::Svg, kerf, force: false };
        write_parts(&loaded, tempfile::tempdir().unwrap().path(), &options).unwrap().report.to_string()
    });
    assert!(said[0].is_empty() && said[1].contains("`comb` has a slit"), "{said:?}");
}

#[test]
fn a_keyhole_whose_slit_is_closed_is_cut_before_the_outline() {
    let text = "[MODEL]\nUnit = mm\n[OBJECT key]\nBox = 40, 20, 3\nBox = 0.2, 16, 5 | move 0, 4, 0 | cut\nBox = 6, 6, 5 | move 0, -2, 0 | cut";
    let (folder, options) =
        (tempfile::tempdir().unwrap(), PartOptions { format: PartFormat::Dxf, kerf: 0.3, force: false });
    let list = write_parts(&Loader::default().load_text("model.ini", text), folder.path(), &options).unwrap();
    assert!(list.report.to_string().contains("has a slit"));
    assert_eq!(Vec::from_iter(cuts(&list.parts[0]).1.iter().map(|area| (area * 100.0).round())), [3249.0, 81809.0]);
}

#[test]
fn copies_of_different_stuff_have_no_one_mass_and_exact_names_choose_first() {
    let text = format!("[OBJECT a b]\n{LINK}[OBJECT steel]\nDensity = 7850\n{LINK}[OBJECT a_b]\nBox = 10, 10, 10");
    let all = parts(&text, tempfile::tempdir().unwrap().path(), PartFormat::Stl, 0.0);
    assert_eq!((all[0].name.as_str(), all[0].mass, all[1].name.as_str()), ("a_b_2", None, "a_b"));
    assert_near(all[1].mass.unwrap(), 1e-3, 1e-12);
}

#[test]
fn a_closed_bar_has_an_arc_at_each_corner() {
    let folder = tempfile::tempdir().unwrap();
    let frame = &parts("[OBJECT frame]\nBar = 4, 3, 0,0, 40,0, 0,30, 0,0", folder.path(), PartFormat::Dxf, 0.0)[0];
    // The triangle's area is 600, its perimeter 120 and its inradius 10.
    assert_near(cuts(frame).1[0], 600.0 * 0.8 * 0.8, 1e-3);
    assert_near(cuts(frame).1[1], 600.0 + 240.0 + 4.0 * PI, 1e-3);
    assert_eq!(fs::read_to_string(frame.file.as_ref().unwrap()).unwrap().matches("VERTEX").count(), 3 + 6);
}

#[test]
fn an_svg_is_in_millimetres_whatever_the_models_unit() {
    let folder = tempfile::tempdir().unwrap();
    let loaded = Loader::default().load_text(
        "model.ini",
        "[MODEL]\nUnit = in\n[OBJECT washer]\nCylinder = 1, 0.1\nCylinder = 0.25, 1 | move 0, 0, -0.5 | cut",
    );
    write_parts(&loaded, folder.path(), &PartOptions { format: PartFormat::Svg, ..Default::default() }).unwrap();
    let svg = fs::read_to_string(folder.path().join("washer.svg")).unwrap();
    assert!(svg.contains(r#"width="52.8mm" height="52.8mm" viewBox="0 0 52.8 52.8""#), "{svg}");
    let circles: Vec<Vec<f64>> =
        svg.split("<circle").skip(1).map(|own| own.split('"').filter_map(|word| word.parse().ok()).collect()).collect();
    // Seen from above, -Z is up the page.
    for (found, expected) in circles.concat().into_iter().zip([26.4, 13.7, 6.35, 26.4, 26.4, 25.4]) {
        assert_near(found, expected, 1e-4);
    }
    assert_eq!(circles.len(), 2);
}

#[test]
fn equal_parts_are_written_once_however_they_are_drawn() {
    let slanted = "Bar = 10, 3, 0,0, 30,40 | move 0,0,7\nRod = 2, 0,0,-99, 0,0,99 | along 30,40,0,2 | cut\n";
    let wider_hole = LINK.replace("Rod = 2,", "Rod = 2.01,");
    assert_eq!(counts(&format!("[OBJECT a]\n{LINK}[OBJECT b]\n{slanted}[OBJECT c]\n{wider_hole}")), "2 a, 1 c");
    assert_eq!(
        counts("[OBJECT plates]\nBox = 9,5,1 | along 0,0,4,3\n[OBJECT halves]\nBox = 1,5,5 | along 0,4,0,2"),
        "4 plates"
    );
}

#[test]
fn a_mirror_image_is_a_part_of_its_own_unless_it_can_be_turned_over() {
    let both = |shapes: &str| {
        counts(&format!("[OBJECT left]\n{shapes}\n[OBJECT right]\n{}", shapes.replace('\n', " | scale -1,1,1\n")))
    };
    let flat = "Prism = 3, 0,0, 30,0, 30,5, 5,5, 5,20, 0,20\n";
    assert_eq!(both(flat), "2 left");
    assert_eq!(both(&format!("{flat}Box = 2,2,9 | move 25,2,4\n")), "1 left, 1 right");
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_turned_copy_is_the_same_part_and_lies_on_the_same_face(turn in prop::array::uniform3(0.0..360.0_f64), boss in 1.0..9.0_f64) {
        let (folder, [x, y, z]) = (tempfile::tempdir().unwrap(), turn);
        let shapes = format!("Box = 40,20,4\nBox = 6,6,{boss} | move 9,3,2 + {boss}/2\n");
        let turned = shapes.replace('\n', &format!(" | turn {x},{y},{z} | move 5,6,7\n"));
        let all = parts(&format!("[OBJECT a]\n{turned}[OBJECT b]\n{shapes}"), folder.path(), PartFormat::Stl, 0.0);
        prop_assert_eq!(all.len(), 1);
        assert_near(volume(&all[0]), 3200.0 + 36.0 * boss, 0.01);
        assert_near(all[0].size.unwrap().z, 4.0 + boss, 1e-3);
    }
}

#[test]
fn an_stl_is_one_closed_solid() {
    let folder = tempfile::tempdir().unwrap();
    let text = "[OBJECT cross]\nBox = 30,10,10\nBox = 10,30,10\n[OBJECT hollow]\nBox = 10,10,10\nBox = 4,4,4 | cut\n\
                [OBJECT rod]\nRod = 1, 0,0,0, 30,40,0\n\
                [OBJECT pinched]\nBox = 20,20,2\nBox = 10,10,10 | move 5,5,5 | around Z, 2\nBox = 20,20,2 | move 0,0,10";
    let all = parts(text, folder.path(), PartFormat::Stl, 0.0);
    let expected = [5000.0, 1000.0 - 64.0, 50.0 * 24.0 * (TAU / 48.0).sin(), 1600.0 + 1600.0];
    assert_eq!(all.len(), expected.len());
    all.iter().zip(expected).for_each(|(part, expected)| assert_near(volume(part), expected, 0.01));
    assert_near(all[2].size.unwrap().z, 50.0, 1e-6);
}

#[test]
fn solids_of_one_mesh_that_share_an_edge_are_joined_and_a_fin_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    // A cube, a half-height block against it on the same lower edge, and a triangle that is there both ways round.
    let mut obj = String::from("v 0 0 0\nv 10 0 0\nv 5 -9 0\nf 1 2 3\nf 3 2 1\n");
    for (x, z) in [([0, 10], 10), ([10, 20], 5)] {
        obj.extend((0..8).map(|at| format!("v {} {} {}\n", x[at & 1], at / 2 % 2 * 10, at / 4 * z)));
        for face in [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]] {
            obj += &format!("f {}\n", face.map(|at| (at - 8).to_string()).join(" "));
        }
    }
    fs::write(folder.path().join("step.obj"), obj).unwrap();
    let text = format!("[OBJECT step]\nMass = 1\nMesh = {}", folder.path().join("step.obj").display());
    let [step] = &parts(&text, folder.path(), PartFormat::Stl, 0.0)[..] else { panic!() };
    assert_near(volume(step), 1500.0, 1e-3);
    assert_eq!(cuts(&parts(&text, folder.path(), PartFormat::Dxf, 0.0)[0]), (vec![], vec![150.0]));
}

#[test]
fn what_cannot_be_cut_is_listed_and_skipped() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "[OBJECT link]\n{LINK}Rope = 1, 0,0,0, pin, 0,9,0\n[OBJECT pin]\nCylinder = 1, 9\n[OBJECT pocket]\nBox = 9,9,2\nBox = 3,3,2 | move 0,0,1 | cut\n\
         [OBJECT sail]\nMass = 1\nPlanes = 0\n[POINTS]\n0=0,0,0\n1=1,0,0\n2=0,1,0\n[PLANES]\n0=0,1,2"
    );
    let all = parts(&text, folder.path(), PartFormat::Svg, 0.0);
    let skipped =
        Vec::from_iter(all.iter().filter_map(|part| Some(format!("{}: {}", part.name, part.file.as_ref().err()?))));
    assert_eq!(
        skipped,
        ["pin: not flat", "pocket: not flat", "sail: its faces do not close", "link_2: a rope, or planes that stretch"]
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_foil_too_thin_to_measure_is_still_a_solid() {
    assert_eq!(counts("[OBJECT foil]\nBox = 1000, 10, 0.0001"), "1 foil");
}

#[test]
fn names_stay_apart_and_within_the_folder() {
    let text = ["a/b", "a?b", "..", "con"]
        .iter()
        .zip(1..)
        .map(|(name, side)| format!("[OBJECT \"{name}\"]\nBox = {side},9,9\n"));
    assert_eq!(counts(&String::from_iter(text)), "1 a_b, 1 a_b_2, 1 __, 1 con_");
}

#[test]
fn parts_appear_together_and_replace_no_ones_work() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let run = |options: &str| outcome(armini(folder.path()).args(["convert", "kit.ini"]).args(options.split(' ')));
    let files = || folder.path().join("cuts").read_dir().map_or(0, Iterator::count);
    write("kit.ini", &format!("[MODEL]\nUnit = mm\n[OBJECT plate]\nBox = 9,9,1\n[OBJECT link]\n{LINK}"));
    for (options, status, words) in [
        ("cuts --each dxf --kerf 4", 1, "`link` has a hole that is no wider than the kerf of 4 mm"),
        ("cuts --each stl --kerf 0.2", 2, "an STL has none"),
        ("cuts --each dxf --kerf -1", 2, "from 0 to 100"),
        ("cuts --each dxf --time 1", 2, "every pose"),
        ("cuts.dxf --each dxf", 2, "names a file"),
        ("no/cuts --each dxf", 1, "there is no folder no"),
        ("cuts", 2, "--each"),
    ] {
        let (found, _, said) = run(options);
        assert!(found == status && said.contains(words), "{options}: {said}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
    let (status, list, _) = run("cuts --each dxf");
    assert!(
        status == 0
            && list.contains("link       1  60 x 10 x 3\n")
            && list.ends_with("wrote 2 files in cuts, for 2 pieces\n"),
        "{list}"
    );
    assert_eq!((run("cuts --each dxf --kerf 0.1").0, files()), (0, 2));

    write("cuts/link.dxf", "mine");
    fs::remove_file(folder.path().join("cuts/plate.dxf")).unwrap();
    assert_eq!((run("cuts --each dxf").0, files()), (1, 1));
    assert_eq!(fs::read_to_string(folder.path().join("cuts/link.dxf")).unwrap(), "mine");
    assert_eq!((run("cuts --each dxf --force").0, files()), (0, 2));

    write("kit.ini", "[OBJECT plate]\nBox = 9,9,1");
    assert!(run("cuts --each dxf").2.contains("also holds `link.dxf` from before"));
    assert_eq!(run("cuts --each stl").0, 0);
    write("kit.ini", "[OBJECT plate]\nMesh = cuts/plate.stl");
    assert!(run("cuts --each stl --force").2.contains("model's own files"));
}

#[test]
fn the_walker_is_seven_shapes_of_sheet() {
    let folder = tempfile::tempdir().unwrap();
    let options = PartOptions { format: PartFormat::Svg, kerf: 0.2, force: false };
    let all = write_parts(&Loader::default().load("walker"), folder.path(), &options).unwrap().parts;
    let cut = Vec::from_iter(
        all.iter().filter(|part| part.file.is_ok()).map(|part| (part.name.as_str(), part.objects.len())),
    );
    assert_eq!(cut, [("side", 2), ("crank", 2), ("upper", 4), ("lower", 4), ("hip", 4), ("thigh", 8), ("shin", 4)]);
}

//! The step `cut`, from the file to each export.

use crate::cases::closed_volume;
use crate::{armini, assert_fault, assert_near, outcome};
use std::{fs, path::Path};

fn convert(folder: &Path, from: &str, to: &str) {
    let (status, _, said) = outcome(armini(folder).args(["convert", from, to]));
    assert_eq!(status, 0, "{said}");
}

/// The volume of all the faces of a model, which must be closed.
fn volume(folder: &Path, model: &str) -> f64 {
    convert(folder, model, "all.stl");
    closed_volume(&fs::read(folder.join("all.stl")).unwrap()).unwrap_or_else(|| panic!("{model} is not closed"))
}

#[test]
fn every_export_carries_a_cut_solid_of_two_colours() {
    let folder = tempfile::tempdir().unwrap();
    let text =
        "[OBJECT o]\nBox = 4,4,1 | color red\nBox = 2,2,3 | color blue\nBox = 1,1,3 | cut\nBox = 1,1,1 | move 9,0,0";
    fs::write(folder.path().join("a.ini"), text).unwrap();
    let expected = 16.0 + 8.0 - 3.0 + 1.0;
    for file in ["a.urdf", "a.glb", "a.obj"] {
        convert(folder.path(), "a.ini", file);
        assert_near(volume(folder.path(), file), expected, 1e-5);
    }
    convert(folder.path(), "a.urdf", "again.ini");
    assert_near(volume(folder.path(), "again.ini"), expected, 1e-5);
    let materials = fs::read_to_string(folder.path().join("a.mtl")).unwrap();
    assert!(materials.contains("Kd 1.0000 0.0000 0.0000") && materials.contains("Kd 0.0000 0.0000 1.0000"));

    // The file's colours are open pieces, which close only together.
    fs::write(folder.path().join("b.ini"), "[OBJECT o]\nMesh = a.obj\nBox = 30,30,2 | move 0,0,1 | cut").unwrap();
    assert_near(volume(folder.path(), "b.ini"), expected / 2.0, 1e-5);
    fs::write(folder.path().join("c.ini"), "[OBJECT o]\nInclude = b.ini | scale -2, 2, 2").unwrap();
    assert_near(volume(folder.path(), "c.ini"), expected * 4.0, 1e-4);
}

#[test]
fn each_flat_shape_is_halved_by_a_flush_cut() {
    let folder = tempfile::tempdir().unwrap();
    for shape in [
        "Bar = 2, 0.3, -5,0, 5,0, 0,7, -5,0",
        "Belt = 1, 0.3, -4,0,2, 4,0,2",
        "Rack = 1, 5, 0.3",
        "Gear = 1, 12, 0.3",
        "Curve = 0.3, cos, sin",
    ] {
        fs::write(folder.path().join("whole.ini"), format!("[OBJECT o]\n{shape}")).unwrap();
        let half = format!("[OBJECT o]\n{shape} | turn 10,20,30\nBox = 20,40,0.3 | move 10,0,0 | turn 10,20,30 | cut");
        fs::write(folder.path().join("half.ini"), half).unwrap();
        assert_near(volume(folder.path(), "half.ini") / volume(folder.path(), "whole.ini"), 0.5, 1e-3);
    }
}

#[test]
fn a_cut_that_cannot_be_made_says_why() {
    let faults = [
        ("Box = 1,1,1 | cut\nBox = 2,2,2", 2, "nothing to cut"),
        ("Box = 2,2,2\nBox = 1,1,1 | cut | move 1,0,0", 3, "last step"),
        ("Box = 2,2,2\nBox = 1,1,1 | cut 2", 3, "no value"),
        ("Box = 2,2,2\nRope = 1, 0,0,0, o, 1,1,1 | cut", 3, "rope"),
        ("Box = 2,2\nBox = 1,1,1 | cut", 2, "3 sizes"),
        (
            "Box = 2,2,2\nSphere = 0.5 | cut\nBox = 1,2,2 | move 0.5,0,0 | mirror X | cut\nSphere = 1 | cut",
            4,
            "leaves nothing",
        ),
        ("Box = 2,2,2\nBox = 1,1,1 | move 5,0,0 | cut", 3, "misses"),
        ("Box = 2,2,2\nBox = 1,1,1e9 | cut", 3, "100,000 times"),
        ("Box = 2,2,2\nBox = 1,1,1 | along 1,0,0,5000 | cut", 3, "5,000 shapes"),
        ("Box = 2,2,2\nSphere = 1 | along 1,0,0,2000 | cut", 3, "3 million"),
        ("Box = 0.5,3000,1 | along 1,0,0,2000\nBox = 5000,0.5,2 | along 0,0.7,0,2000 | cut", 3, "3 million"),
    ];
    for (shapes, line, words) in faults {
        assert_fault(&format!("[OBJECT o]\n{shapes}"), line, words);
    }
}

#[test]
fn an_open_mesh_cannot_be_cut() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3").unwrap();
    fs::write(folder.path().join("a.ini"), "[OBJECT o]\nMesh = a.obj\nSphere = 0.1 | cut").unwrap();
    let (status, _, said) = outcome(armini(folder.path()).args(["check", "a.ini"]));
    assert!(status == 1 && said.contains("a.ini:2") && said.contains("not a closed solid"), "{said}");
}

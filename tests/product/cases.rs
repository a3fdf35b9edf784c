//! Each folder below `tests/cases` holds a model, and in `expect.json` answers that were worked out independently.

use crate::armini;
use nalgebra::Vector3;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Output;

fn folders(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

fn numbers(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .map_or_else(|| value.as_f64().into_iter().collect(), |items| items.iter().flat_map(numbers).collect())
}

fn agree(found: &Value, expected: &Value, tolerance: f64) -> bool {
    let (mut found, expected) = (numbers(found), numbers(expected));
    // A frame may be given by its position alone.
    if (found.len(), expected.len()) == (16, 3) {
        found = vec![found[3], found[7], found[11]];
    }
    found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance)
}

/// Whether all that is expected is found. Numbers may differ by a fraction of themselves, or of 1 if that is more.
fn holds(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found, expected) {
        (_, Value::Object(entries)) => entries.iter().all(|(key, expected)| holds(&found[key], expected, tolerance)),
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(found, item)| holds(found, item, tolerance))
        }
        (_, Value::Number(_)) => agree(found, expected, tolerance * numbers(expected)[0].abs().max(1.0)),
        _ => found == expected,
    }
}

/// The volume of a binary STL file, if it is closed.
pub fn closed_volume(stl: &[u8]) -> Option<f64> {
    let corner =
        |bytes: &[u8]| Vector3::from_iterator(bytes.as_chunks().0.iter().map(|&x| f64::from(f32::from_le_bytes(x))));
    let faces: Vec<_> = stl[84..].chunks(50).map(|face| [12, 24, 36].map(|at| corner(&face[at..at + 12]))).collect();
    let places = faces.iter().map(|face| face.map(|at| at.map(|x| (x + 0.0).to_bits())));
    let edges: std::collections::HashSet<_> = places.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let is_closed = edges.len() == 3 * faces.len() && edges.iter().all(|&(a, b)| edges.contains(&(b, a)));
    is_closed.then(|| faces.iter().map(|[a, b, c]| a.dot(&b.cross(c)) / 6.0).sum())
}

fn check_pose(case: &Path, expect: &Value, pose: &Value) {
    const SIDE: usize = 200;
    const UNLIT: &str = "-o - --frames 1 --size 200x200 --style flat --shading 0 --aa off --background black";
    let entries = |key: &str| pose[key].as_object().into_iter().flatten();
    let words = |key: &str| pose[key].as_array().into_iter().flatten().map(|word| word.as_str().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let (model, stl) = (expect["model"].as_str().unwrap_or("model.ini"), scratch.path().join("out.stl"));
    let mut command = armini(case);
    match pose["command"].as_str() {
        Some("clash") => command.args(["clash", model, "--json"]),
        Some(other) => command.args([other, model]),
        None if pose["volume"].is_number() => command.args(["convert", model]).arg(&stl),
        None if pose["pixels"].is_array() => command.args(["render", model]).args(UNLIT.split(' ')),
        None if pose["columns"].is_object() => command.args(["pose", model]),
        None => command.args(["pose", model, "--json"]),
    };
    command
        .args(words("args"))
        .args(entries("joints").map(|(name, value)| format!("--set={name}={}", value.to_string().trim_matches('"'))));
    let Output { status, stdout, stderr } = command.output().unwrap();
    let said = String::from_utf8_lossy(&stderr);
    let context = format!("{}: {said}", case.display());
    let is_quoted_source =
        |line: &&str| line.split_once('|').is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
    let said = said.lines().filter(|line| !is_quoted_source(line)).collect::<Vec<_>>().join("\n").to_lowercase();
    assert_eq!(
        status.code(),
        Some(pose["status"].as_i64().unwrap_or(pose["error"].is_array().into()) as i32),
        "{context}"
    );
    assert!(words("error").chain(words("warning")).all(|word| said.contains(&word.to_lowercase())), "{context}");
    assert!(pose["warning"].as_array().is_none_or(|words| words.is_empty() != said.contains("warning")), "{context}");
    assert!(pose["line"].as_u64().is_none_or(|line| said.contains(&format!(":{line}:"))), "{context}");
    if let Some(volume) = pose["volume"].as_f64() {
        let found = closed_volume(&std::fs::read(stl).unwrap());
        assert!(found.is_some_and(|found| (found / volume - 1.0).abs() < 0.015), "{context}the volume is {found:?}");
    }
    for pixel in pose["pixels"].as_array().into_iter().flatten().map(numbers) {
        let [across, down] = [0, 1].map(|axis| (pixel[axis] * SIDE as f64) as usize);
        let found = &stdout[(down * SIDE + across) * 4..][..3];
        let is_near =
            found.iter().rev().zip(&pixel[2..]).all(|(&found, expected)| (f64::from(found) - expected).abs() <= 8.0);
        assert!(is_near, "{context}blue, green and red are {found:?}, not as in {pixel:?}");
    }
    if pose["json"].is_null() && ["error", "command", "volume", "pixels"].iter().any(|key| !pose[key].is_null()) {
        return;
    }
    let tolerance = pose["tolerance"].as_f64().unwrap_or(1e-5);
    let assert_close = |name: &str, found: &Value, expected: &Value| {
        let scale = numbers(expected).into_iter().map(f64::abs).fold(1.0, f64::max);
        assert!(agree(found, expected, tolerance * scale), "{context}{name} is {found}, not {expected}");
    };
    if pose["columns"].is_object() {
        let rows: Vec<Vec<_>> =
            str::from_utf8(&stdout).unwrap().lines().map(|line| line.split(',').collect()).collect();
        return entries("columns").for_each(|(name, expected)| {
            let column = rows[0].iter().position(|heading| heading == name).unwrap();
            assert_close(name, &rows[1..].iter().map(|row| row[column].parse::<f64>().unwrap()).collect(), expected);
        });
    }
    let printed: Value = serde_json::from_slice(&stdout).unwrap();
    entries("measures").for_each(|(name, expected)| assert_close(name, &printed["measures"][name], expected));
    assert!(pose["json"].is_null() || holds(&printed, &pose["json"], tolerance), "{context}{printed}");
    for (key, section) in [("values", "joints"), ("frames", "frames"), ("points", "points")] {
        for (name, expected) in entries(key) {
            let found = &printed[section][name];
            assert!(agree(found, expected, tolerance), "{context}{name} is {found}, not {expected}");
        }
    }
    if let [x0, y0, z0, x1, y1, z1] = numbers(&pose["bounds"])[..] {
        let faceting = (x1 - x0).max(y1 - y0).max(z1 - z0) * 0.005;
        assert!(agree(&printed["bounds"], &pose["bounds"], faceting), "{context}the bounds are {}", printed["bounds"]);
    }
    assert!(expect["triangles"].is_null() || expect["triangles"] == printed["triangles"], "{context}");
}

#[test]
fn every_case_gives_its_answers() {
    let cases: Vec<_> = folders(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"))
        .iter()
        .flat_map(|group| folders(group))
        .collect();
    assert!(!cases.is_empty());
    for case in cases {
        let expect: Value = serde_json::from_slice(&std::fs::read(case.join("expect.json")).unwrap()).unwrap();
        expect["poses"].as_array().unwrap().iter().for_each(|pose| check_pose(&case, &expect, pose));
    }
}

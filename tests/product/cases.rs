//! Each folder below `tests/cases` holds a model, and in `expect.json` answers that were worked out independently.

use crate::{armini, outcome};
use serde_json::Value;
use std::path::{Path, PathBuf};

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

fn check_pose(case: &Path, expect: &Value, pose: &Value) {
    let entries = |key: &str| pose[key].as_object().into_iter().flatten();
    let words = |key: &str| pose[key].as_array().into_iter().flatten().map(|word| word.as_str().unwrap());
    let mut command = armini(case);
    command.args(["pose", expect["model"].as_str().unwrap_or("model.ini"), "--json"]).args(words("args"));
    let (status, printed, said) =
        outcome(command.args(entries("joints").map(|(name, value)| format!("--set={name}={value}"))));
    let context = format!("{}: {said}", case.display());
    if pose["error"].is_array() {
        let is_quoted_source =
            |line: &&str| line.split_once('|').is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
        let said = said.lines().filter(|line| !is_quoted_source(line)).collect::<Vec<_>>().join("\n").to_lowercase();
        assert_eq!(status, 1, "{context}");
        assert!(words("error").all(|word| said.contains(&word.to_lowercase())), "{context}");
        assert!(pose["line"].as_u64().is_none_or(|line| said.contains(&format!(":{line}:"))), "{context}");
        return;
    }
    assert_eq!(status, 0, "{context}");
    let printed: Value = serde_json::from_str(&printed).unwrap();
    for (key, section) in [("values", "joints"), ("frames", "frames"), ("points", "points")] {
        for (name, expected) in entries(key) {
            let found = &printed[section][name];
            assert!(
                agree(found, expected, pose["tolerance"].as_f64().unwrap_or(1e-5)),
                "{context}{name} is {found}, not {expected}"
            );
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

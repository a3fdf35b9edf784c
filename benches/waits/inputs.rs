//! The models that are timed. Each has a hinge first that can go from 0 to 60.

use std::{fmt::Write, fs, path::Path, process::Command};

/// A name, and what writes the model to a path.
type Input = (&'static str, fn(&Path));

pub const ALL: &[Input] = &[
    ("arm", |path| sample("robot-arm", path)),
    ("excavator", |path| sample("excavator", path)),
    ("1 leg", |path| legs(1, path)),
    ("100 legs", |path| legs(100, path)),
    ("1,000 legs", |path| legs(1000, path)),
    ("chain of 9,000", |path| chain(9000, path)),
    ("chain of 90,000", |path| chain(90_000, path)),
    ("300,000 lines", |path| terrain(317, path)),
    ("3 million lines", |path| terrain(1001, path)),
];

fn sample(name: &str, path: &Path) {
    assert!(Command::new(crate::ARMINI).arg("new").arg(path).args(["--from", name]).output().unwrap().status.success());
}

/// Jansen legs, each with loops of its own, on one crank.
fn legs(count: usize, path: &Path) {
    let leg = concat!(env!("CARGO_MANIFEST_DIR"), "/models/parts/jansen-leg.ini");
    let (mut text, mut links) = ("[MODEL]\nUnit = cm\n[OBJECT crank]\nAxis = Z\n".to_owned(), "[LINKS]\n".to_owned());
    for index in 0..count {
        writeln!(text, "[OBJECT leg{index}]\nAt = {}, 0, {}\nInclude = \"{leg}\"", index / 100 * 150, index % 100 * 12)
            .unwrap();
        writeln!(links, "leg{index}.crank = crank + {}", index * 37 % 360).unwrap();
    }
    fs::write(path, text + &links).unwrap();
}

/// A coil of boxes, each hanging from the one before and linked to it.
fn chain(count: usize, path: &Path) {
    let (mut text, mut links) = ("[OBJECT o0]\nAxis = Y\nStart = 2\n".to_owned(), "[LINKS]\n".to_owned());
    for index in 1..count {
        let before = index - 1;
        writeln!(
            text,
            "[OBJECT o{index}]\nParent = o{before}\nAt = 1, {}, 0\nAxis = Y\nBox = 0.9, 0.3, 0.3",
            60.0 / count as f64
        )
        .unwrap();
        writeln!(links, "o{index} = o{before} * {}", 1.0 - 1.0 / count as f64).unwrap();
    }
    fs::write(path, text + &links).unwrap();
}

/// A classic file of rolling ground: `side²` points, and twice as many planes.
fn terrain(side: usize, path: &Path) {
    let mut text = "[POINTS]\n".to_owned();
    for point in 0..side * side {
        let [x, z] = [point / side, point % side].map(|along| along as f64 / side as f64);
        writeln!(text, "{point}={x:.6},{:.6},{z:.6}", 0.1 * (x * 17.0).sin() * (z * 11.0).cos()).unwrap();
    }
    text.push_str("[PLANES]\n");
    let corners = (0..side * (side - 1)).filter(|point| point % side != side - 1);
    for (square, a) in corners.enumerate() {
        let (b, c, d) = (a + side, a + 1, a + side + 1);
        writeln!(text, "{}={a},{b},{c}\n{}={c},{b},{d}", 2 * square, 2 * square + 1).unwrap();
    }
    writeln!(text, "[OBJECT0]\nAxis=1\nPlanes=0-{}", 2 * (side - 1).pow(2) - 1).unwrap();
    fs::write(path, text).unwrap();
}

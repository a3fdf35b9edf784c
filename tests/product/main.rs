//! The product as its users meet it: the commands, the library and the real window.

mod balls;
mod cams;
mod cases;
mod clashes;
mod commands;
mod convert;
mod cuts;
mod drawings;
mod format;
mod formulas;
mod holders;
mod limits;
mod loops;
mod masses;
mod materials;
mod measures;
mod mistakes;
mod outputs;
mod parts;
mod playing;
mod plots;
mod reach;
mod recordings;
mod robots;
mod simulators;
mod singular;
mod srdf;
mod video;
mod window;

use armini::{Loader, Mechanism};
use proptest::test_runner::{Config, RngSeed};
use std::{path::Path, process::Command, sync::Arc};

/// Settings for a property test that runs the same cases every time.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The binary, to be run in a folder.
fn armini(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_armini"));
    command.current_dir(folder);
    command
}

/// The exit status, standard output and standard error of a command.
fn outcome(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap_or(-1), text(&output.stdout), text(&output.stderr))
}

fn model(text: &str) -> Arc<Mechanism> {
    Loader::default().load_text("model.ini", text).into_result().unwrap_or_else(|report| panic!("{report}"))
}

/// The errors and warnings that a model loads with.
fn said(text: &str) -> String {
    Loader::default().load_text("model.ini", text).report.to_string()
}

/// Asserts that a model has one fault, with these words, on this line.
#[track_caller]
fn assert_fault(text: &str, line: usize, words: &str) {
    let report = Loader::default().load_text("model.ini", text).report;
    let [fault] = report.diagnostics()[..] else { panic!("{text}\n{report}") };
    assert!(fault.summary().contains(words) && fault.location().unwrap().line() == line, "{text}\n{report}");
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

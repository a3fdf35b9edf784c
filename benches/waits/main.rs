//! Times everything that a user waits for, through the library, the commands and the window, and prints a table.
//! Each generated input comes in two sizes, ten times apart, to show how the cost grows.
//!
//! `cargo bench` runs it all; `cargo bench -- chain` runs the inputs with that in their names, and
//! `cargo bench -- frames` only the frame times of the samples in the window.

mod inputs;
mod window;

use armini::{Loader, Picture, PictureOptions, Style, View};
use std::{
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const ARMINI: &str = env!("CARGO_BIN_EXE_armini");

/// What was timed, and its seconds if it could be.
type Timings = Vec<(String, Option<f64>)>;

/// The median of at least three runs, and of more if they are quick.
fn median(mut run: impl FnMut() -> Option<Duration>) -> Option<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || (start.elapsed().as_secs_f64() < 0.3 && times.len() < 5000) {
        times.push(run()?);
    }
    times.sort();
    Some(times[times.len() / 2].as_secs_f64())
}

fn time<T>(mut task: impl FnMut() -> Option<T>) -> Option<f64> {
    median(|| {
        let start = Instant::now();
        task().map(|_result| start.elapsed())
    })
}

fn library(model: &Path) -> Timings {
    let mechanism = armini::load(model).unwrap_or_else(|report| panic!("{report}"));
    let mut timings = vec![("library: load".into(), time(|| Loader::default().load(model).mechanism))];
    let (mut state, mut value) = (mechanism.start(), 0.0);
    let joint = mechanism.joints().next().expect("each input has a joint");
    let step = || {
        value = (value + 1.0) % 120.0;
        // There and back, a degree at a time, within any limits.
        mechanism.set(&mut state, joint, f64::abs(value - 60.0)).ok()
    };
    timings.push(("library: move a joint 1°".into(), time(step)));
    for style in [Style::Studio, Style::Flat, Style::Wire, Style::Xray, Style::Lines] {
        let options = PictureOptions {
            size: [1920, 1080],
            view: View { style: Some(style), ..View::default() },
            ..Default::default()
        };
        let state = mechanism.start();
        let mut picture = Picture::new(&mechanism, &state, &options).expect("the options are sound");
        timings.push((
            format!("library: draw {style:?}, 1080p").to_lowercase(),
            time(|| Some(picture.draw(&state).width)),
        ));
    }
    timings
}

fn commands(model: &Path) -> Timings {
    let lines = [
        "check",
        "pose --json",
        "render -o out.png",
        "render -o out.gif --frames 10",
        "convert out.urdf --lossy",
        "convert out.glb",
        "convert out.stl",
        "convert out.obj",
    ];
    let run = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(ARMINI);
        command.args(words.next()).arg(model).args(words).current_dir(model.parent()?);
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().ok().filter(|status| status.success())
    };
    lines.into_iter().map(|line| (format!("`{line}`"), time(|| run(line)))).collect()
}

fn cell(seconds: Option<f64>) -> String {
    seconds.map_or("–".into(), |seconds| {
        let milliseconds = seconds * 1e3;
        format!("{milliseconds:.*}", (1.0 - milliseconds.log10().floor()).clamp(0.0, 5.0) as usize)
    })
}

/// Prints how long the window takes for each frame of each sample, at three sizes.
fn frame_times() {
    let screens: Vec<_> =
        [[1920, 1080], [2560, 1440], [3840, 2160]].into_iter().filter_map(window::Screen::start).collect();
    println!("| milliseconds a frame | 1080p | 1440p | 4K |\n|---|---:|---:|---:|");
    for sample in armini::samples::names() {
        let time = |screen: &window::Screen| {
            screen.frame_time(sample).map_or("–".into(), |time| format!("{:.1}", time * 1e3))
        };
        println!("| {sample} | {} |", screens.iter().map(time).collect::<Vec<String>>().join(" | "));
    }
    println!();
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if wanted.is_empty() || wanted.iter().any(|word| word == "frames") {
        frame_times();
    }
    let screen = window::Screen::start(window::SIZE);
    let mut columns = Vec::new();
    for (name, write) in
        inputs::ALL.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| name.contains(word)))
    {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let model = folder.path().join("model.ini");
        write(&model);
        eprintln!("timing {name}");
        let in_window = screen.as_ref().map(|screen| screen.timings(&model)).unwrap_or_default();
        columns.push((*name, [library(&model), commands(&model), in_window].concat()));
    }
    let Some((_, first)) = columns.first() else { return };
    println!("| milliseconds | {} |", columns.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" | "));
    println!("|---|{}", "---:|".repeat(columns.len()));
    for (row, (task, _)) in first.iter().enumerate() {
        println!(
            "| {task} | {} |",
            columns.iter().map(|(_, timings)| cell(timings[row].1)).collect::<Vec<_>>().join(" | ")
        );
    }
    match screen {
        Some(screen) => println!("\nIdle, the window takes {:.1}% of a core.", screen.idle_share() * 100.0),
        None => eprintln!("the window was not timed: that needs Xvfb"),
    }
}

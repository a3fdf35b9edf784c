//! A viewer for articulated models, which draws on the CPU.
//!
//! Load a model, pose it and take its picture:
//!
//! ```
//! let arm = armini::load("robot-arm")?; // An INI, URDF or mesh file, or a built-in sample.
//! let mut state = arm.start();
//! arm.set(&mut state, "elbow", -40.0)?;
//! println!("the wrist is at {}", arm.frame(&state, "wrist")?.translation);
//! let options = armini::PictureOptions { size: [640, 480], ..Default::default() };
//! let mut picture = armini::Picture::new(&arm, &state, &options)?;
//! let mut png = Vec::new();
//! armini::write_png(picture.draw(&state), &mut png)?;
//! # assert!(png.starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | load | [`load`], or a [`Loader`] for options and warnings |
//! | list objects, joints, limits, poses and motions | [`Mechanism`] |
//! | pose, reach and sweep | [`Mechanism::pose`], [`Mechanism::set`], [`Mechanism::reach`], [`Mechanism::sweep`] |
//! | play a log, a batch or a stream | [`RecordingReader`], [`Posing::recording`], [`Mechanism::play_rows`] |
//! | find where things are | [`Mechanism::frames`], [`Mechanism::bounds`] |
//! | measure distances, rates and forces, and plot them | [`Meter`], [`Mechanism::play`], [`Plot`] |
//! | find clashes and the least gap | [`Checker`] |
//! | draw, pick and move the camera | [`Picture`], [`Camera`] |
//! | write a line drawing, to scale or with ghosts | [`Picture::write_svg`], [`Picture::set_scale`], [`Ghost`] |
//! | film and convert | [`Film`], [`convert`] |
//! | write each part for a printer or a cutter | [`write_parts`] |
//!
//! The default features are `window` and `cli`. Without them there is no minifb, notify or clap.
//!
//! The names on this page are the library. `docs/architecture.md` describes what is behind them.

#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

// In the order that imports run: each module uses only those below it.
#[cfg(feature = "window")]
pub mod viewer;

pub mod samples;

mod film;

mod plot;

mod export;

#[doc(hidden)]
pub mod image_files;

mod import;

mod output;

mod scene;

mod drawing;

mod canvas;

mod analysis;

mod kinematics;

#[doc(hidden)]
pub mod render;

mod model;

#[doc(hidden)]
pub mod geometry;

#[doc(hidden)]
pub mod texture;

mod expression;

mod diagnostic;

mod appearance;
mod limits;
mod once;
mod paths;
mod union_find;

pub use analysis::clash::{Checker, Clash, Closest, Findings, Skip, SkipReason};
pub use analysis::{Meter, Undefined};
pub use appearance::{Background, Color, Keyword, Projection, Style};
pub use diagnostic::{Diagnostic, Location, Report, Severity};
pub use export::{ConvertOptions, Converted, ListedPart, PartFormat, PartOptions, PartsList, convert, write_parts};
pub use film::{Film, FilmOptions};
pub use geometry::{Bounds, Frame, Point, Vector};
pub use image_files::{MOST_GIF_FPS, VideoFormat, write_png};
pub use import::{AngleUnit, ColladaUp, LoadOptions, Loaded, Loader, ModelFormat, RecordedStates, RecordingReader};
pub use kinematics::{JointInfo, Mechanism, ObjectInfo, Posing, Recording, State, evenly};
pub use model::{Dynamics, Range, Unit, Up, View};
pub use nalgebra;
pub use output::{abandon_and_exit, save};
pub use plot::{Plot, Series};
pub use render::{Camera, Image, Lens, Ray};
pub use scene::{Ghost, Marks, Picked, Picture, PictureOptions};

/// Another name for [`Location`].
pub type Place = Location;

/// Numbers, names and lists, as armini's files and messages write them.
pub mod text {
    pub use crate::diagnostic::{count, list, lookalike, nearest, number, number_between};
    pub use crate::expression::{quote, quoted_length, unquote};
    pub use crate::import::ini::{
        is_in_radians, parse_axis, parse_background, parse_ground, parse_number, parse_numbers,
    };
}

/// Loads a file or, where no file has that name, a built-in sample. [`Loader`] takes options and keeps warnings.
pub fn load(path: impl AsRef<std::path::Path>) -> Result<std::sync::Arc<Mechanism>, Report> {
    Loader::default().load(path).into_result()
}

/// Settings for a property test that runs the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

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
//! The names on this page are the library. `docs/architecture.md` describes what is behind them.

// In the order that imports run: each module uses only those below it.
#[doc(hidden)]
pub mod cli;

mod viewer;

mod film;

#[doc(hidden)]
pub mod formats;

mod scene;

mod canvas;

mod kinematics;

#[doc(hidden)]
pub mod render;

mod model;

#[doc(hidden)]
pub mod geometry;

mod expression;

mod diagnostic;

#[doc(hidden)]
pub mod appearance;

pub use appearance::{Background, Color, Projection, Style};
pub use diagnostic::{Diagnostic, Place, Report, Severity};
pub use formats::picture::write_png;
pub use formats::{ColladaUp, LoadOptions, Loaded, Loader};
pub use kinematics::{Mechanism, Posing, State};
pub use model::{Up, View};
pub use render::Image;
pub use scene::{Marks, Picture, PictureOptions};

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

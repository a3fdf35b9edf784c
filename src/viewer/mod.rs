//! The window: events → actions → state → picture.
//!
//! Three threads keep input from being lost. The first only polls the window and stamps each event with its time,
//! the second loads files, and the third runs the [`Workbench`], which knows of neither and is tested without them.

mod editor;
mod event;
mod keep;
mod keys;
mod system;
mod trials;
mod ui;
mod viewport;
mod workbench;

pub use system::{prepare, run};

use crate::formats::LoadOptions;
use crate::kinematics::Posing;
use crate::scene::PictureOptions;
use std::path::PathBuf;

/// What the window opens with.
#[derive(Clone, Default)]
pub struct Settings {
    pub model: PathBuf,
    pub loading: LoadOptions,
    pub posing: Posing,
    pub picture: PictureOptions,
    /// The size of text and controls. By default it follows the window's height.
    pub ui_scale: Option<f64>,
}

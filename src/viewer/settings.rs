//! What the command line gives the window.

use crate::import::LoadOptions;
use crate::kinematics::Posing;
use crate::scene::PictureOptions;
use std::path::PathBuf;

/// What the window opens with.
#[derive(Clone, Default)]
pub struct Settings {
    /// The file or sample to open.
    pub model: PathBuf,
    /// How to load it.
    pub loading: LoadOptions,
    /// The pose that it opens in.
    pub posing: Posing,
    /// The window's size, and how the model looks.
    pub picture: PictureOptions,
    /// The size of text and controls. By default it follows the window's height.
    pub ui_scale: Option<f64>,
}

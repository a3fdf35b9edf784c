//! What the command line gives the window.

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

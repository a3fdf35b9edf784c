//! What the command line gives the window.

use crate::import::{AngleUnit, LoadOptions};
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
    /// A recording to read and play.
    pub play: Option<RecordingSource>,
    /// Whether the camera goes along with the root, or with a free or planar base.
    pub follow: bool,
    /// The objects whose workspaces are shown.
    pub workspaces: Vec<String>,
    /// The window's size, and how the model looks.
    pub picture: PictureOptions,
    /// The size of text and controls. By default it follows the window's height.
    pub ui_scale: Option<f64>,
}

/// A CSV file, which is read again at each save, or a stream, whose newest row is shown.
#[derive(Clone)]
pub struct RecordingSource {
    /// `-` is standard input.
    pub path: PathBuf,
    /// That of its angles, if it is known.
    pub unit: Option<AngleUnit>,
}

//! The controls' own state.

use super::problems::Problems;
use crate::viewer::Settings;

/// How the user has arranged the controls, and the messages that they show.
pub struct Controls {
    pub file_name: String,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub is_measuring: bool,
    /// How many rows of the panel are above its top.
    pub scroll: f64,
    /// The user's own change to the scale.
    pub zoom: f64,
    pub fixed_scale: Option<f64>,
    pub notice: Option<String>,
    pub problems: Problems,
}

impl Controls {
    pub fn new(settings: &Settings) -> Self {
        Self {
            file_name: settings.model.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            shows_panel: true,
            shows_help: false,
            is_measuring: false,
            scroll: 0.0,
            zoom: 1.0,
            fixed_scale: settings.ui_scale,
            notice: None,
            problems: Default::default(),
        }
    }
}

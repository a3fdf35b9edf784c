//! The controls' own state.

use super::problems::Problems;
use crate::viewer::Settings;

/// How the user has arranged the controls, and the messages that they show.
pub struct Controls {
    pub file_name: String,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub shows_menu: bool,
    pub is_measuring: bool,
    /// Whether axes, and names, are shown only for the chosen object.
    pub only_chosen: [bool; 2],
    /// While there is one, it takes all the keys.
    pub field: Option<TextField>,
    /// How many rows of the panel are above its top.
    pub scroll: f64,
    /// The user's own change to the scale.
    pub zoom: f64,
    pub fixed_scale: Option<f64>,
    pub notice: Option<String>,
    pub problems: Problems,
}

pub struct TextField {
    pub text: String,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The value of the chosen joint or param.
    Value,
    /// A name. Enter takes the match in this row.
    Search(usize),
}

impl Controls {
    pub fn new(settings: &Settings) -> Self {
        Self {
            file_name: settings.model.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            shows_panel: true,
            shows_help: false,
            shows_menu: false,
            is_measuring: false,
            only_chosen: [false; 2],
            field: None,
            scroll: 0.0,
            zoom: 1.0,
            fixed_scale: settings.ui_scale,
            notice: None,
            problems: Default::default(),
        }
    }
}

//! The window: events → actions → state → picture.
//!
//! Three threads keep input from being lost. The first only polls the window and stamps each event with its time,
//! the second loads files, and the third runs the [`Workbench`], which knows of neither and is tested without them.

mod editor;
mod event;
mod keep;
mod keys;
mod settings;
mod system;
mod trials;
mod ui;
mod viewport;
mod workbench;

pub use settings::Settings;
pub use system::{prepare, run};

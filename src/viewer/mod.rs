//! The window: events → actions → state → picture. Call [`prepare`] before any thread starts, and then [`run`].
//!
//! Slow work has threads of its own, so that no input is lost. The main thread only polls the window and stamps each
//! event with its time. Others load files, save pictures, and run the workbench, which is tested without any of them.

mod capture;
mod editor;
mod event;
mod inspection;
mod keys;
mod sections;
mod settings;
mod slider;
mod system;
mod trials;
mod ui;
mod viewport;
mod workbench;

pub use settings::{RecordingSource, Settings};
pub use system::{prepare, run};

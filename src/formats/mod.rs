//! Bytes to and from models and pictures.

mod files;
pub mod ini;
mod loader;
pub mod output;
pub mod picture;
pub mod samples;

pub use files::Stamp;
pub use loader::{LoadOptions, Loaded, Loader};

//! Bytes to and from models and pictures.

pub mod export;
mod files;
pub mod ini;
mod loader;
mod locate;
mod mesh;
pub mod output;
pub mod picture;
pub mod samples;
#[cfg(test)]
mod testing;
mod urdf;
mod xacro;
mod xml;

pub use files::Stamp;
pub use loader::{LoadOptions, Loaded, Loader};

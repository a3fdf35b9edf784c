//! Bytes to and from models and pictures.

mod address;
pub mod export;
mod files;
pub mod ini;
mod inputs;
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
pub use inputs::Inputs;
pub use loader::{LoadOptions, Loaded, Loader};
pub use mesh::ColladaUp;

//! Meshes and lines, seen through a camera, become pixels.

mod camera;

pub use camera::{Camera, Lens, Ray};

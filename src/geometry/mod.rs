//! Meshes and the shapes that make them. Knows nothing of joints, files or pixels.

mod bounds;
mod mesh;

pub use bounds::Bounds;
pub use mesh::Mesh;

pub type Point = nalgebra::Point3<f64>;
pub type Vector = nalgebra::Vector3<f64>;
/// An affine map: it may scale unevenly, and mirror.
pub type Transform = nalgebra::Matrix4<f64>;

//! Meshes and the shapes that make them. Knows nothing of joints, files or pixels.

mod bounds;
mod gear;
mod mesh;
mod region;
pub mod shapes;
mod triangulate;

pub use bounds::Bounds;
pub use mesh::Mesh;
pub use triangulate::CrossesItself;

pub type Point = nalgebra::Point3<f64>;
pub type Vector = nalgebra::Vector3<f64>;
/// An affine map: it may scale unevenly, and mirror.
pub type Transform = nalgebra::Matrix4<f64>;
/// A turn and a shift.
pub type Frame = nalgebra::Isometry3<f64>;
pub type Rotation = nalgebra::UnitQuaternion<f64>;

/// The turn about the fixed X, then Y, then Z, in degrees.
pub fn turn(degrees: Vector) -> Rotation {
    Rotation::from_euler_angles(degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
}

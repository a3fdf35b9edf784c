//! Meshes, the shapes that make them, and mesh queries. Knows nothing of joints, files or pixels.

mod bar;
mod belt;
mod bounds;
pub mod bvh;
mod clipper;
pub mod csg;
mod curve;
mod edges;
pub mod fabrication;
mod gear;
mod mesh;
mod moments;
mod normals;
pub mod polyline;
pub mod proximity;
mod region;
pub mod shapes;
pub mod shells;
mod solid;
mod triangulate;
pub mod unwrap;

pub use bar::{BarFault, bar};
pub use belt::{Circle, belt};
pub use bounds::Bounds;
pub use curve::{CURVE_TOLERANCE, Curve, CurveFault};
pub use edges::{BentEdge, bent_edges, first_alike, pair_straightest};
pub use gear::{TRIANGLES_PER_RACK_TOOTH, TRIANGLES_PER_TOOTH, gear, rack};
pub use mesh::{Mesh, Uv};
pub use moments::Moments;
pub use normals::{CREASE, corner_normals, smooth_neighbours};
pub use solid::{is_closed, is_solid, volume};
pub use triangulate::CrossesItself;

/// A position in space.
pub type Point = nalgebra::Point3<f64>;
/// A direction or a displacement.
pub type Vector = nalgebra::Vector3<f64>;
/// An affine map: it may scale unevenly, and mirror.
pub type Transform = nalgebra::Matrix4<f64>;
/// A rigid transform: a rotation and a translation.
pub type Frame = nalgebra::Isometry3<f64>;
pub type Rotation = nalgebra::UnitQuaternion<f64>;

/// The rotation about the fixed X, then Y, then Z, in degrees.
pub fn turn(degrees: Vector) -> Rotation {
    Rotation::from_euler_angles(degrees.x.to_radians(), degrees.y.to_radians(), degrees.z.to_radians())
}

/// Whether a transform turns counter-clockwise corners clockwise.
pub fn is_mirroring(transform: &Transform) -> bool {
    transform.fixed_view::<3, 3>(0, 0).determinant() < 0.0
}

/// Roll, pitch and yaw, in radians. Unlike the usual formulas, these stay exact as the pitch nears a right angle.
pub fn angles(rotation: Rotation) -> Vector {
    let turned = rotation * Vector::x();
    let yaw = if turned.xy().norm() < 1e-12 { 0.0 } else { turned.y.atan2(turned.x) };
    let rest = (Rotation::from_axis_angle(&Vector::z_axis(), -yaw) * rotation).to_rotation_matrix();
    let (roll, pitch) = ((-rest[(1, 2)]).atan2(rest[(1, 1)]), (-rest[(2, 0)]).atan2(rest[(0, 0)]));
    Vector::new(roll, pitch, yaw).map(|angle| if angle.abs() < 1e-12 { 0.0 } else { angle })
}

/// `X`, `-Y` and so on, for a direction that lies along an axis.
pub fn axis_name(direction: Vector) -> Option<String> {
    let longest = direction.iamax();
    let is_along = direction.iter().filter(|&&part| part != 0.0).count() == 1;
    is_along.then(|| format!("{}{}", if direction[longest] < 0.0 { "-" } else { "" }, ["X", "Y", "Z"][longest]))
}

/// The greatest of 1, 2 or 5 times a power of ten that is no more than `most`.
pub fn round_step(most: f64) -> f64 {
    let power = 10_f64.powf(most.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&step| step <= most * (1.0 + 1e-9)).unwrap_or(power)
}

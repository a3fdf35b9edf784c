//! Texture coordinates for shapes that have none.
//!
//! Each rule is given a triangle's corners with Z up, in units that make the mesh's bounds run from -1 to 1.

use super::{Bounds, Mesh, Point, Rotation, Uv, Vector};
use std::f64::consts::{PI, TAU};

/// A copy of a mesh, with the coordinates that a rule gives. `upright` turns the mesh so that Z is up.
pub fn unwrap(mesh: &Mesh, upright: Rotation, rule: impl Fn([Vector; 3]) -> [Uv; 3]) -> Mesh {
    let mut turned: Vec<Point> = mesh.positions.iter().map(|position| upright * position).collect();
    let bounds = Bounds::of(turned.iter().copied());
    let half = bounds.extent().map(|side| (side / 2.0).max(bounds.size() * 1e-9).max(f64::MIN_POSITIVE));
    turned.iter_mut().for_each(|point| *point = (*point - bounds.centre()).component_div(&half).into());
    let uvs = mesh.triangles.iter().map(|corners| rule(corners.map(|corner| turned[corner as usize].coords)));
    Mesh { uvs: uvs.collect(), ..mesh.clone() }
}

pub fn facing([a, b, c]: [Vector; 3]) -> Vector {
    (b - a).cross(&(c - a))
}

/// From -1 to 1, to the right and up.
pub fn planar(right: f64, up: f64) -> Uv {
    [(0.5 + 0.5 * right) as f32, (0.5 - 0.5 * up) as f32]
}

/// The whole image on each side of the bounds, upright and not mirrored.
pub fn on_box(corners: [Vector; 3]) -> [Uv; 3] {
    let (axis, side) = (facing(corners).iamax(), facing(corners).map(f64::signum));
    corners.map(|at| match axis {
        0 => planar(at.y * side.x, at.z),
        1 => planar(-at.x * side.y, at.z),
        _ => planar(at.x, at.y * side.z),
    })
}

/// Once round the side, with the image's middle toward -Y, and again on each flat end.
pub fn on_cylinder(corners: [Vector; 3]) -> [Uv; 3] {
    if is_level(corners) { on_box(corners) } else { round(corners, |at| 0.5 - 0.5 * at.z) }
}

/// By longitude and latitude, as on a map of the world.
pub fn on_sphere(corners: [Vector; 3]) -> [Uv; 3] {
    round(corners, |at| at.xy().norm().atan2(at.z) / PI)
}

fn is_level(corners: [Vector; 3]) -> bool {
    facing(corners).xy().norm() <= 1e-6 * facing(corners).z.abs()
}

fn round(corners: [Vector; 3], down: impl Fn(Vector) -> f64) -> [Uv; 3] {
    // Each corner is measured from the triangle's middle, so that none lies across the seam.
    let middle = corners.iter().sum::<Vector>().xy();
    corners.map(|at| {
        let is_pole = at.xy().norm() < 1e-9;
        let turn = if is_pole { 0.0 } else { middle.perp(&at.xy()).atan2(middle.dot(&at.xy())) };
        [(0.5 + (middle.x.atan2(-middle.y) + turn) / TAU) as f32, down(at) as f32]
    })
}

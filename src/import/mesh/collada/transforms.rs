//! The elements that place a node.

use super::numbers::reals;
use crate::diagnostic::{Checked, Span};
use crate::geometry::{Frame, Rotation, Transform, Vector};
use crate::import::xml::Element;

/// What one child of a node does to the node's frame.
pub fn step(file: Span, element: &Element) -> Checked<Transform> {
    let name = element.name.trim_start_matches("bind_shape_");
    if !matches!(name, "matrix" | "translate" | "scale" | "rotate" | "lookat" | "skew") {
        return Ok(Transform::identity());
    }
    let numbers = reals(file, element)?;
    let vector = |at: usize| Vector::from_column_slice(&numbers[at..at + 3]);
    let transform = match (name, numbers.len()) {
        ("matrix", 16) => Some(Transform::from_row_slice(&numbers)),
        ("translate", 3) => Some(Transform::new_translation(&vector(0))),
        ("scale", 3) => Some(Transform::new_nonuniform_scaling(&vector(0))),
        ("rotate", 4) => {
            let axis = vector(0).try_normalize(0.0).unwrap_or_default();
            Some(Rotation::new(axis * numbers[3].to_radians()).to_homogeneous())
        }
        ("lookat", 9) => look_at(vector(0), vector(3), vector(6)),
        ("skew", 7) => skew(numbers[0].to_radians(), vector(1), vector(4)),
        (_, found) => return Err(element.location.error(format!("a <{name}> cannot have {found} numbers"))),
    };
    transform.ok_or_else(|| element.location.error(format!("the directions of this <{name}> give no transform")))
}

/// The node stands at `eye`, with its -Z toward `interest`.
fn look_at(eye: Vector, interest: Vector, up: Vector) -> Option<Transform> {
    let back = eye - interest;
    let frame = || Frame::from_parts(eye.into(), Rotation::face_towards(&back, &up)).to_homogeneous();
    (back.cross(&up).norm() > 0.0).then(frame)
}

/// RenderMan's skew: points shift parallel to `along`, so far that `tilted` turns by `angle`.
fn skew(angle: f64, tilted: Vector, along: Vector) -> Option<Transform> {
    if angle == 0.0 {
        return Some(Transform::identity());
    }
    let along = along.try_normalize(0.0)?;
    let across = (tilted - along * tilted.dot(&along)).try_normalize(0.0)?;
    let before = tilted.dot(&along).atan2(tilted.dot(&across));
    let shear = along * across.transpose() * ((before + angle).tan() - before.tan());
    ((before + angle).cos() > 1e-9).then(|| (nalgebra::Matrix3::identity() + shear).to_homogeneous())
}

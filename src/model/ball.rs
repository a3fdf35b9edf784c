//! A ball's three values: the angles that it turns about the fixed X, then Y, then Z, in degrees. Many sets of angles
//! give one rotation, so each function here that gives angles is told which to be near.

use super::dof::Quantity;
use crate::geometry::{Rotation, Vector, turn};
use nalgebra::Matrix3;

/// Of all the angles that give a rotation, the nearest to `near`.
pub fn angles_near(rotation: Rotation, near: Vector) -> Vector {
    let matrix = rotation.to_rotation_matrix().into_inner();
    let is_locked = matrix.m32.hypot(matrix.m33) < 1e-13;
    let roll = if is_locked { near.x.to_radians() } else { matrix.m32.atan2(matrix.m33) };
    // With the first turn undone, the other two are exact even at gimbal lock.
    let with_roll = |roll: f64| {
        let rest = (rotation * Rotation::from_euler_angles(-roll, 0.0, 0.0)).to_rotation_matrix().into_inner();
        let angles = Vector::new(roll, (-rest.m31).atan2(rest.m33), (-rest.m12).atan2(rest.m22)).map(f64::to_degrees);
        angles + (near - angles).map(|apart| Quantity::Angle.whole_turns(apart))
    };
    let [one, other] = [roll, roll + std::f64::consts::PI].map(with_roll);
    if (one - near).norm() <= (other - near).norm() { one } else { other }
}

/// The angles at a fraction of the shortest turn from one set to another.
pub fn shortest_turn(from: Vector, to: Vector, fraction: f64) -> Vector {
    if fraction == 0.0 || from == to {
        return from;
    } else if fraction == 1.0 {
        return to;
    }
    // Half a turn is as short either way, so it goes the way that is written.
    let apart = (turn(from).inverse() * turn(to)).into_inner();
    let apart = if apart.w < -1e-12 { -apart } else { apart };
    let angle = 2.0 * apart.imag().norm().atan2(apart.w);
    let part = Rotation::new(apart.imag().try_normalize(0.0).unwrap_or_default() * angle * fraction);
    angles_near(turn(from) * part, from.lerp(&to, fraction))
}

/// The axis that each angle turns about, as a column, in the frame that they lead to.
pub fn axes(angles: Vector) -> Matrix3<f64> {
    let ((sin_x, cos_x), (sin_y, cos_y)) = (angles.x.to_radians().sin_cos(), angles.y.to_radians().sin_cos());
    Matrix3::new(1.0, 0.0, -sin_y, 0.0, cos_x, sin_x * cos_y, 0.0, -sin_x, cos_x * cos_y)
}

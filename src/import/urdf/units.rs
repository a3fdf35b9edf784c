//! URDF's own units, for reading it and for writing it.

use crate::model::{Quantity, Unit};

/// A limit this far out stands for none, as it does in Gazebo.
pub const UNBOUNDED: f64 = 1e16;

/// A joint's value, in degrees or a model's unit, for each radian or metre.
pub fn per_urdf_unit(quantity: Quantity, unit: Unit) -> f64 {
    quantity.per_radian_or(unit.metres().recip())
}

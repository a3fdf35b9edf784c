//! URDF's own units, for reading it and for writing it.

use crate::diagnostic::{Diagnostic, Location, significant};
use crate::model::{Quantity, Range, Unit};
use std::f64::consts::{PI, TAU};

/// A limit this far out stands for none, as it does in Gazebo.
pub const UNBOUNDED: f64 = 1e16;

/// A joint's value, in degrees or a model's unit, for each radian or metre.
pub fn per_urdf_unit(quantity: Quantity, unit: Unit) -> f64 {
    quantity.per_radian_or(unit.metres().recip())
}

/// A warning, if a hinge's limits in radians would make more sense as degrees. Two turns either way are common, and so
/// are a whole number of half turns, and a great number that stands for none.
pub fn look_like_degrees(limits: Range, location: &Location) -> Option<Diagnostic> {
    let most = limits.low.abs().max(limits.high.abs());
    let is_half_turns = most.fract() != 0.0 && (most / PI / (most / PI).round() - 1.0).abs() < 1e-3;
    ((15.0..=720.0).contains(&most) && !is_half_turns).then(|| {
        let turns = significant((limits.high - limits.low) / TAU, 3, 1e-4);
        location.error(format!("these limits look like degrees, since they allow {turns} turns")).warning()
    })
}

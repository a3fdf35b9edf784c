//! Numbers and angles as a person would have typed them.

use crate::appearance::Color;
use crate::diagnostic::significant;
use crate::geometry::Vector;

/// Twelve significant digits: enough to keep a limit, and few enough to hide rounding.
pub fn tidy(value: f64) -> String {
    significant(value, 12, 1e-9)
}

/// Up to fifteen, where twelve would lose more than rounding. Whatever lies far from the origin needs them.
fn precise(value: f64) -> String {
    let short = tidy(value);
    let is_enough = short.parse().is_ok_and(|rounded: f64| (rounded - value).abs() <= value.abs() * 1e-14);
    if is_enough { short } else { significant(value, 15, 1e-9) }
}

/// Three numbers. Any that is negligible beside the largest is written as zero.
pub fn triple(vector: Vector, separator: &str) -> String {
    three(vector, tidy).join(separator)
}

pub fn precise_triple(vector: Vector, separator: &str) -> String {
    three(vector, precise).join(separator)
}

fn three(vector: Vector, spell: fn(f64) -> String) -> [String; 3] {
    let noise = vector.amax() * 1e-13;
    [vector.x, vector.y, vector.z].map(|value| spell(if value.abs() < noise { 0.0 } else { value }))
}

pub fn rgba(color: Color, opacity: f32) -> String {
    let [red, green, blue] = color.fractions();
    format!("{red:.4} {green:.4} {blue:.4} {opacity}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Rotation, angles};
    use proptest::prelude::*;
    use std::f64::consts::FRAC_PI_2;

    #[test]
    fn rounding_does_not_show() {
        assert_eq!([tidy(0.1 + 0.2), tidy(-0.0), tidy(1e16), tidy(FRAC_PI_2.to_degrees())], ["0.3", "0", "1e16", "90"]);
        assert_eq!(triple(Vector::new(1e-17, 0.5, -2.0), " "), "0 0.5 -2");
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn angles_give_the_turn_back(roll in -4.0..4.0, yaw in -4.0..4.0, digits in 0..18, down: bool) {
            let pitch = (FRAC_PI_2 - 0.1_f64.powi(digits)) * if down { -1.0 } else { 1.0 };
            let turn = Rotation::from_euler_angles(roll, pitch, yaw);
            let found = angles(turn);
            let error = Rotation::from_euler_angles(found.x, found.y, found.z).to_homogeneous() - turn.to_homogeneous();
            prop_assert!(error.amax() < 1e-11);
        }
    }
}

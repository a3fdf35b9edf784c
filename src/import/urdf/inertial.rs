//! A link's `<inertial>`. Nothing in it stops a robot from opening: a part that is missing or unreadable counts as 0.

use super::values;
use crate::diagnostic::{Checked, Report};
use crate::import::xml::Element;
use crate::model::Inertia;
use nalgebra::Matrix3;

/// The attributes of `<inertia>`, and where each is in the tensor.
pub const TENSOR_PARTS: [(&str, (usize, usize)); 6] =
    [("ixx", (0, 0)), ("ixy", (0, 1)), ("ixz", (0, 2)), ("iyy", (1, 1)), ("iyz", (1, 2)), ("izz", (2, 2))];

pub fn read(inertial: &Element, report: &mut Report) -> Inertia {
    let frame = or_zero(values::origin(inertial), report);
    let mut number = |child: &str, name: &str| {
        let written = inertial.child(child).map_or(Ok(None), |child| values::optional::<1>(child, name));
        or_zero(written, report).map_or(0.0, |[number]| number)
    };
    let mut tensor = Matrix3::zeros();
    for (name, (row, column)) in TENSOR_PARTS {
        [tensor[(row, column)], tensor[(column, row)]] = [number("inertia", name); 2];
    }
    Inertia { mass: number("mass", "value"), tensor, ..Inertia::default() }.moved(&frame)
}

fn or_zero<T: Default>(read: Checked<T>, report: &mut Report) -> T {
    report.take(read.map_err(|fault| fault.warning().hint("it counts as 0"))).unwrap_or_default()
}

//! A link's `<inertial>`. Nothing in it stops a robot from opening: a part that is missing or unreadable counts as 0.

use super::values;
use crate::diagnostic::{Checked, Report};
use crate::import::xml::Element;
use crate::model::{Inertia, Object, TENSOR_PARTS, tensor_of_parts};

pub fn read(inertial: &Element, object: &mut Object, report: &mut Report) {
    let frame = or_zero(values::origin(inertial), report);
    let mut number = |child: &str, name: &str| {
        let written = inertial.child(child).map_or(Ok(None), |child| values::optional::<1>(child, name));
        or_zero(written, report).map_or(0.0, |[number]| number)
    };
    let tensor = tensor_of_parts(TENSOR_PARTS.map(|(name, _)| number("inertia", name)));
    let inertia = Inertia { mass: number("mass", "value"), tensor, ..Inertia::default() }.moved(&frame);
    let locations = ["mass", "origin", "inertia"].map(|tag| inertial.child(tag).unwrap_or(inertial).location.clone());
    object.set_inertia(inertia, locations);
}

fn or_zero<T: Default>(read: Checked<T>, report: &mut Report) -> T {
    report.take(read.map_err(|fault| fault.warning().hint("it counts as 0"))).unwrap_or_default()
}

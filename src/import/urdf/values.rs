//! Names, numbers and origins.

use super::units::UNBOUNDED;
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Rotation, Vector};
use crate::import::xml::{Attribute, Element};

pub fn name(element: &Element) -> Checked<&str> {
    let name = element.required("name")?;
    if name.value.is_empty() {
        Err(name.location.error(format!("this <{}> has an empty name", element.name)))
    } else if name.value.contains(char::REPLACEMENT_CHARACTER) {
        Err(name.location.error("this name is not valid UTF-8").hint("save the file as UTF-8"))
    } else {
        Ok(&name.value)
    }
}

/// Exactly `N` numbers, unless the attribute is left out or blank.
pub fn optional<const N: usize>(element: &Element, name: &str) -> Checked<Option<[f64; N]>> {
    element.attribute(name).filter(|attribute| !attribute.value.trim().is_empty()).map(Attribute::numbers).transpose()
}

/// One number, which is infinite if it stands for no limit.
pub fn bound(element: &Element, name: &str) -> Checked<Option<f64>> {
    match element.get(name).and_then(|written| written.trim().parse::<f64>().ok()) {
        Some(far) if far.abs() >= UNBOUNDED => Ok(Some(f64::INFINITY.copysign(far))),
        _ => optional(element, name).map(|bound| bound.map(|[bound]| bound)),
    }
}

/// Where a joint or a visual lies. Of several origins, the first counts.
pub fn origin(owner: &Element) -> Checked<Frame> {
    let Some(origin) = owner.child("origin") else { return Ok(Frame::identity()) };
    let shift = optional::<3>(origin, "xyz")?.map(Vector::from).unwrap_or_default();
    let turn = match (optional(origin, "rpy")?, optional::<4>(origin, "quat_xyzw")?) {
        (None, None) => Rotation::identity(),
        (Some([roll, pitch, yaw]), None) => Rotation::from_euler_angles(roll, pitch, yaw),
        (None, Some(xyzw)) => {
            let scaled = nalgebra::Vector4::from(xyzw) / nalgebra::Vector4::from(xyzw).amax();
            Rotation::try_new(scaled.into(), 0.0).ok_or_else(|| origin.location.error("`quat_xyzw` cannot be zero"))?
        }
        (Some(_), Some(_)) => return Err(origin.location.error("an origin takes `rpy` or `quat_xyzw`, not both")),
    };
    Ok(Frame::from_parts(shift.into(), turn))
}

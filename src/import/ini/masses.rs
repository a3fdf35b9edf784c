//! An object's `Mass` or `Density`, and its `CenterOfMass` and `Inertia`.

use super::document::Fields;
use super::params::Params;
use super::text;
use crate::diagnostic::Report;
use crate::model::{Inertial, Mass, Object, tensor_of_parts};

const MOST: f64 = 1e15;

pub fn read(object: &mut Object, fields: &mut Fields, params: &Params, report: &mut Report) {
    let centre = fields.read("CenterOfMass", report, |value| params.vector(value, "CenterOfMass"));
    let tensor = fields.read("Inertia", report, |value| {
        let form = "Inertia takes 3 numbers (ixx, iyy, izz), or 6 (and ixy, ixz, iyz)";
        match text::items(value).len() {
            3 => params.numbers(value, form).map(|[xx, yy, zz]| [xx, yy, zz, 0.0, 0.0, 0.0]),
            _ => params.numbers(value, form),
        }
    });
    // What is stated in full may have come from a robot, which opens whatever its masses are.
    let least = if centre.is_some() && tensor.is_some() { -MOST } else { 0.0 };
    let [mass, density] = [("Mass", least), ("Density", 0.0)]
        .map(|(key, least)| fields.read(key, report, |value| params.number_within(value, key, least..=MOST)));
    object.mass = mass.map(Mass::Total).or(density.map(Mass::Density)).unwrap_or_default();
    if centre.is_some() || tensor.is_some() {
        let locations = ["Mass", "CenterOfMass", "Inertia"]
            .map(|key| fields.get(key).map_or_else(|| object.location.clone(), |value| value.location()));
        let (centre, tensor) = (centre.map(Into::into), tensor.map(tensor_of_parts));
        object.inertial = Some(Box::new(Inertial { centre, tensor, locations: locations.into() }));
    }
}

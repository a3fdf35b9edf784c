//! Frames, in each of the five ways that their orientation may be spelt.

use super::document::MjcfDocument;
use super::styled::Styled;
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Rotation, Vector};
use crate::import::xml::Attribute;
use nalgebra::{Quaternion, Unit};
use std::f64::consts::PI;

const SPELLINGS: [&str; 5] = ["quat", "axisangle", "euler", "xyaxes", "zaxis"];

impl MjcfDocument {
    /// The degrees in its unit of angle.
    pub fn degrees(&self) -> Checked<f64> {
        let unit = Styled::plain(&self.compiler).word("angle", &["degree", "radian"])?;
        Ok(if unit == "degree" { 1.0 } else { 1.0_f64.to_degrees() })
    }

    pub fn frame(&self, element: &Styled) -> Checked<Frame> {
        let mut own = element.own().attributes.iter().filter(|own| SPELLINGS.contains(&own.name.as_str()));
        if let (Some(first), Some(second)) = (own.next(), own.next()) {
            return Err(second.location.error(format!("give `{}` or `{}`, not both", first.name, second.name)));
        }
        let rotation = element.any_of(&SPELLINGS).map(|written| self.rotation(written)).transpose()?;
        Ok(Frame::from_parts(element.numbers("pos")?.unwrap_or([0.0; 3]).into(), rotation.unwrap_or_default()))
    }

    fn rotation(&self, written: &Attribute) -> Checked<Rotation> {
        match written.name.as_str() {
            "quat" => quaternion(written.numbers()?, written),
            "euler" => self.euler(written.numbers()?),
            "axisangle" => {
                let [x, y, z, angle] = written.numbers()?;
                Ok(Rotation::from_axis_angle(
                    &direction([x, y, z].into(), written)?,
                    (angle * self.degrees()?).to_radians(),
                ))
            }
            "xyaxes" => {
                let both: [f64; 6] = written.numbers()?;
                let [x, y] = [&both[..3], &both[3..]].map(Vector::from_column_slice);
                let (x, z) = (*direction(x, written)?, *direction(x.cross(&y), written)?);
                Ok(Rotation::from_basis_unchecked(&[x, z.cross(&x), z]))
            }
            _ => Ok(z_to(direction(written.numbers()?.into(), written)?)),
        }
    }

    /// A small letter in `eulerseq` turns about an axis that has moved, and a capital about a fixed one.
    pub fn euler(&self, angles: [f64; 3]) -> Checked<Rotation> {
        let sequence = self.compiler.attribute("eulerseq");
        let letters = sequence.map_or("xyz", |written| &written.value);
        if let Some(written) =
            sequence.filter(|_| letters.len() != 3 || !letters.chars().all(|own| "xyzXYZ".contains(own)))
        {
            return Err(written.location.error("`eulerseq` takes three of the letters x, y, z, X, Y and Z"));
        }
        let radians = self.degrees()?.to_radians();
        Ok(letters.bytes().zip(angles).fold(Rotation::identity(), |all, (letter, angle)| {
            let turn = Rotation::new(Vector::ith(usize::from(letter.to_ascii_lowercase() - b'x'), angle * radians));
            if letter.is_ascii_lowercase() { all * turn } else { turn * all }
        }))
    }
}

pub fn quaternion([w, x, y, z]: [f64; 4], written: &Attribute) -> Checked<Rotation> {
    let zero = || written.location.error(format!("the quaternion in this `{}` is zero", written.name));
    Rotation::try_new(Quaternion::new(w, x, y, z), 0.0).ok_or_else(zero)
}

pub fn direction(vector: Vector, written: &Attribute) -> Checked<Unit<Vector>> {
    Unit::try_new(vector, 0.0)
        .ok_or_else(|| written.location.error(format!("this `{}` gives no direction", written.name)))
}

/// The least turn that takes Z to a direction.
pub fn z_to(direction: Unit<Vector>) -> Rotation {
    Rotation::rotation_between_axis(&Vector::z_axis(), &direction).unwrap_or_else(|| Rotation::new(Vector::x() * PI))
}

//! The colours of visuals.

use super::{UrdfReader, values};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::import::mesh::texture;
use crate::import::xml::{self, Attribute, Element};
use foldhash::HashMap;

/// The materials that have names, wherever they are defined. The first definition counts, and those of the robot
/// come before those in visuals.
pub struct Materials<'a> {
    named: HashMap<&'a str, &'a Element>,
    textures: HashMap<&'a str, Option<Color>>,
}

impl<'a> Materials<'a> {
    pub fn of(robot: &'a Element) -> Self {
        let inline = robot.all("link").flat_map(|link| link.all("visual")).flat_map(|visual| visual.all("material"));
        let mut named = HashMap::default();
        for material in robot.all("material").chain(inline).filter(|material| is_definition(material)) {
            if let Ok(name) = values::name(material) {
                named.entry(name).or_insert(material);
            }
        }
        Self { named, textures: HashMap::default() }
    }
}

fn is_definition(material: &Element) -> bool {
    material.child("color").is_some() || image(material).is_some()
}

/// Exporters write an empty name for no texture.
fn image(material: &Element) -> Option<&Attribute> {
    material.child("texture")?.attribute("filename").filter(|image| !image.value.trim().is_empty())
}

impl<'a> UrdfReader<'a, '_> {
    /// The colour of a visual's material, if it has one. A name that is defined wins over what is written inline.
    pub(super) fn color(&mut self, mut material: &'a Element, materials: &mut Materials<'a>) -> Checked<Option<Color>> {
        if let Ok(name) = values::name(material) {
            match materials.named.get(name) {
                Some(definition) => material = definition,
                None => self.warn(material.location.error(format!("there is no material `{name}`"))),
            }
        }
        let mut color = material.child("color").map(|color| self.rgba(color)).transpose()?.flatten();
        if let Some(image) = image(material) {
            let average = materials.textures.entry(&image.value).or_insert_with(|| {
                let average = self.load.locate(&image.value, self.path, &image.location).and_then(|path| {
                    texture::average_of_file(&path, &mut self.load.files).map_err(|cause| image.location.error(cause))
                });
                average.map_err(|fault| self.warn(fault)).ok()
            });
            color = average.or(color);
            self.draft.not_carried.insert("textures".into());
        }
        Ok(color)
    }

    /// ROS draws a robot whatever is wrong with its colours, so real ones have such faults.
    fn rgba(&mut self, color: &Element) -> Checked<Option<Color>> {
        let Some(written) = color.attribute("rgba") else {
            self.warn(color.location.error("this <color> has no `rgba`"));
            return Ok(None);
        };
        let channels = xml::numbers(&written.value, &written.location)?;
        if channels.len() != 4 || channels.iter().any(|channel| !(0.0..=1.0).contains(channel)) {
            self.warn(written.location.error("`rgba` takes 4 numbers, from 0 to 1"));
        }
        if channels.get(3).is_some_and(|&alpha| alpha < 1.0) {
            self.draft.not_carried.insert("transparency".into());
        }
        Ok(channels.first_chunk().copied().map(Color::from_fractions))
    }
}

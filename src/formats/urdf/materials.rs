//! The colours of visuals.

use super::{Reader, values};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::formats::mesh::texture;
use crate::formats::xml::{self, Element};
use foldhash::HashMap;

/// The materials that have names, wherever they are defined.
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
    material.child("color").or(material.child("texture")).is_some()
}

impl<'a> Reader<'a, '_> {
    /// A visual's colour, if it is given one.
    pub(super) fn color(&mut self, visual: &'a Element, materials: &mut Materials<'a>) -> Checked<Option<Color>> {
        let Some(mut material) = visual.child("material") else { return Ok(None) };
        if let Some(name) = values::name(material).ok().filter(|_| !is_definition(material)) {
            let Some(definition) = materials.named.get(name) else {
                self.warn(material.place.error(format!("there is no material `{name}`")));
                return Ok(None);
            };
            material = definition;
        }
        let mut color = material.child("color").map(|color| self.rgba(color)).transpose()?.flatten();
        if let Some(image) = material.child("texture").and_then(|texture| texture.attribute("filename")) {
            let average = materials.textures.entry(&image.value).or_insert_with(|| {
                let average = self.load.locate(&image.value, self.path, &image.place).and_then(|path| {
                    texture::average_of_file(&path, &mut self.load.files).map_err(|cause| image.place.error(cause))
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
            self.warn(color.place.error("this <color> has no `rgba`"));
            return Ok(None);
        };
        let channels = xml::numbers(&written.value, &written.place)?;
        if channels.len() != 4 || channels.iter().any(|channel| !(0.0..=1.0).contains(channel)) {
            self.warn(written.place.error("`rgba` takes 4 numbers, from 0 to 1"));
        }
        if channels.get(3).is_some_and(|&alpha| alpha < 1.0) {
            self.draft.not_carried.insert("transparency".into());
        }
        Ok(channels.first_chunk().copied().map(Color::from_fractions))
    }
}

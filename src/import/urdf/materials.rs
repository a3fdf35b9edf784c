//! The materials of visuals.

use super::{UrdfReader, values};
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::import::load::Load;
use crate::import::xml::{self, Attribute, Element};
use crate::model::{Geom, Part, Primitive, Up};
use crate::texture::TextureImage;
use foldhash::HashMap;
use std::sync::Arc;

/// What a `<material>` says.
#[derive(Clone, Default)]
pub struct UrdfMaterial {
    pub color: Option<Color>,
    alpha: Option<f32>,
    pub image: Option<Arc<TextureImage>>,
}

impl UrdfMaterial {
    /// Gives the geoms of one visual their opacity and texture. A mesh's own colours win over the texture.
    pub fn finish(&self, geoms: &mut [Geom], load: &mut Load) {
        let has_own = geoms.iter().any(has_own_color);
        // RViz never applies the alpha to such a mesh, so robots have a 0 there that is not meant.
        let alpha = self.alpha.filter(|&alpha| alpha > 0.0 || !has_own).unwrap_or(1.0);
        for geom in geoms {
            geom.material.opacity *= alpha;
            match &self.image {
                Some(image) if !has_own => load.fitter.lay(geom, image, Up::Z),
                Some(image) if !has_own_color(geom) => geom.material.color = image.mipmaps().mean_color(),
                _ => {}
            }
        }
    }
}

pub fn has_own_color(geom: &Geom) -> bool {
    let is_colored = |part: &Part| matches!(part.primitive, Primitive::File { own_color: Some(_), .. });
    geom.shape.rigid().is_some_and(is_colored) || !geom.shape.mesh().colors.is_empty()
}

/// The materials that have names, wherever they are defined. The first definition counts, and those of the robot
/// come before those in visuals.
pub struct Materials<'a> {
    named: HashMap<&'a str, &'a Element>,
    textures: HashMap<&'a str, Option<Arc<TextureImage>>>,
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
    /// A visual's material. A name that is defined wins over what is written inline.
    pub(super) fn material(
        &mut self,
        mut material: &'a Element,
        materials: &mut Materials<'a>,
    ) -> Checked<UrdfMaterial> {
        if let Ok(name) = values::name(material) {
            match materials.named.get(name) {
                Some(definition) => material = definition,
                None => self.warn(material.location.error(format!("there is no material `{name}`"))),
            }
        }
        let channels = material.child("color").map(|color| self.rgba(color)).transpose()?.unwrap_or_default();
        let image = image(material).and_then(|Attribute { value, location, .. }| {
            let read = || {
                let path = self.load.locate(value, self.path, location).map_err(|fault| self.warn(fault)).ok()?;
                self.load.image(&path, location, true)
            };
            materials.textures.entry(value).or_insert_with(read).clone()
        });
        // A texture replaces the colour, as in RViz.
        let color =
            image.is_some().then_some(Color::WHITE).or(channels.first_chunk().copied().map(Color::from_fractions));
        Ok(UrdfMaterial { color, alpha: channels.get(3).map(|alpha| alpha.clamp(0.0, 1.0) as f32), image })
    }

    /// ROS draws a robot whatever is wrong with its colours, so real ones have such faults.
    fn rgba(&mut self, color: &Element) -> Checked<Vec<f64>> {
        let Some(written) = color.attribute("rgba") else {
            self.warn(color.location.error("this <color> has no `rgba`"));
            return Ok(Vec::new());
        };
        let channels = xml::numbers(&written.value, &written.location)?;
        if channels.len() != 4 || channels.iter().any(|channel| !(0.0..=1.0).contains(channel)) {
            self.warn(written.location.error("`rgba` takes 4 numbers, from 0 to 1"));
        }
        Ok(channels)
    }
}

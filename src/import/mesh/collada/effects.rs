//! Materials: an effect's diffuse colour or texture, and its opacity.

use super::{ColladaDocument, numbers};
use crate::appearance::Color;
use crate::import::mesh::{MeshReading, OwnMaterial};
use crate::import::xml::Element;
use crate::texture::{Texture, TextureMapping, Wrap};

/// An effect, and the use that a material makes of it.
struct Effect<'a> {
    effect: &'a Element,
    instance: &'a Element,
}

impl<'a> Effect<'a> {
    /// A material may set what its effect declares.
    fn param(&self, name: &str) -> Option<&'a Element> {
        let is_declared = |param: &&Element| param.name == "newparam" && param.get("sid") == Some(name);
        let set = self.instance.all("setparam").find(|param| param.get("ref") == Some(name));
        set.or_else(|| self.effect.descendants().find(is_declared))
    }

    /// The numbers of a colour or a float, whether written in place or as a param.
    fn numbers(&self, holder: &'a Element) -> Vec<f64> {
        let holder = holder.child("param").and_then(|named| self.param(named.get("ref")?)).unwrap_or(holder);
        let written = ["color", "float4", "float3", "float"].into_iter().find_map(|tag| holder.child(tag));
        let words = written.into_iter().flat_map(|written| written.text.split_whitespace());
        words.map_while(|word| numbers::real(word).ok()).collect()
    }

    /// Exporters disagree on which end is opaque, so what would be wholly transparent is taken to be opaque.
    fn opacity(&self) -> Option<f64> {
        let (transparent, amount) = (self.effect.find("transparent"), self.effect.find("transparency"));
        let amount = amount.and_then(|amount| self.numbers(amount).first().copied()).unwrap_or(1.0);
        let mut rgba = [1.0; 4];
        rgba.iter_mut().zip(transparent.into_iter().flat_map(|own| self.numbers(own))).for_each(|(to, own)| *to = own);
        let luminance = rgba[0] * 0.212_671 + rgba[1] * 0.715_16 + rgba[2] * 0.072_169;
        let opacity = match transparent?.get("opaque") {
            Some("RGB_ZERO") => 1.0 - luminance * amount,
            Some("RGB_ONE") => luminance * amount,
            Some("A_ZERO") => 1.0 - rgba[3] * amount,
            _ => rgba[3] * amount,
        };
        Some(opacity).filter(|opacity| (1e-3..0.999).contains(opacity))
    }
}

impl ColladaDocument<'_> {
    pub(super) fn material(&self, name: &str, reading: &mut MeshReading) -> Option<OwnMaterial> {
        let instance = self.get("material", name)?.child("instance_effect")?;
        let effect = Effect { effect: self.get("effect", instance.get("url")?)?, instance };
        let shade = effect.effect.find("diffuse").or_else(|| effect.effect.find("constant")?.child("emission"));
        let channels = shade.map(|shade| effect.numbers(shade)).unwrap_or_default();
        let opacity = effect.opacity().or(channels.get(3).copied().filter(|&alpha| alpha > 0.0));
        let texture = shade.filter(|_| channels.is_empty()).and_then(|shade| self.texture(&effect, shade, reading));
        let color = channels.first_chunk().copied().map(Color::from_fractions);
        Some(OwnMaterial::new(color, opacity.unwrap_or(1.0), texture))
    }

    fn texture(&self, effect: &Effect, shade: &Element, reading: &mut MeshReading) -> Option<Texture> {
        let file = self.image_file(effect, shade)?;
        let alpha_file = effect.effect.find("transparent").and_then(|holder| self.image_file(effect, holder));
        let image = reading.image(file, alpha_file == Some(file))?;
        let sampler = effect.param(shade.child("texture")?.get("texture")?);
        let wrap = ["wrap_s", "wrap_t"].map(|tag| match sampler.and_then(|own| Some(own.find(tag)?.text.trim())) {
            Some("MIRROR") => Wrap::Mirror,
            Some("CLAMP" | "BORDER") => Wrap::Clamp,
            _ => Wrap::Repeat,
        });
        Some(Texture { wrap, ..Texture::new(image, TextureMapping::Own) })
    }

    /// A texture names a sampler, which names a surface, which names an image; any of these may be left out.
    fn image_file(&self, effect: &Effect, holder: &Element) -> Option<&str> {
        let mut name = holder.child("texture")?.get("texture")?;
        for tag in ["source", "instance_image", "init_from"] {
            if let Some(next) = effect.param(name).and_then(|param| param.find(tag)) {
                name = next.get("url").unwrap_or(next.text.trim());
            }
        }
        let file = self.get("image", name)?.child("init_from")?;
        Some(&file.child("ref").unwrap_or(file).text)
    }
}

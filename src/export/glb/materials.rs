//! Materials, with their images embedded.

use super::container::{Container, MaterialKey};
use crate::export::materials::encoded;
use crate::model::Material;
use crate::texture::{ImageFormat, Texture, Wrap};
use gltf_json::material::{AlphaCutoff, AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Index, image::MimeType};
use std::{io, sync::Arc};

pub fn key(Material { color, two_sided, opacity, texture }: &Material) -> MaterialKey {
    let texture = texture.as_deref().map(|Texture { image, wrap, is_pixelated, cutoff, .. }| {
        let cutoff = cutoff.map_or(u32::MAX, f32::to_bits);
        (Arc::as_ptr(image) as usize, [wrap[0] as u32, wrap[1] as u32, u32::from(*is_pixelated), cutoff])
    });
    (color.0, *two_sided, opacity.to_bits(), texture)
}

impl Container {
    pub(super) fn material(&mut self, material: &Material) -> io::Result<Index<json::Material>> {
        if let Some(&known) = self.materials.get(&key(material)) {
            return Ok(known);
        }
        let ([red, green, blue], texture) =
            (material.color.linear().map(|light| light as f32), material.texture.as_deref());
        let has_holes = texture.is_some_and(|texture| texture.image.is_translucent());
        let cutoff = texture.and_then(|texture| texture.cutoff).filter(|_| has_holes);
        let alpha_mode = match cutoff {
            Some(_) => AlphaMode::Mask,
            None if has_holes || material.opacity < 1.0 => AlphaMode::Blend,
            None => AlphaMode::Opaque,
        };
        let written = json::Material {
            name: Some(material.color.to_string()),
            double_sided: material.two_sided,
            alpha_mode: Valid(alpha_mode),
            alpha_cutoff: cutoff.map(AlphaCutoff),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor([red, green, blue, material.opacity]),
                base_color_texture: texture.map(|texture| self.texture(texture)).transpose()?,
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(0.6),
                ..Default::default()
            },
            ..Default::default()
        };
        Ok(*self.materials.entry(key(material)).or_insert(self.root.push(written)))
    }

    fn texture(&mut self, texture: &Texture) -> io::Result<Info> {
        let address = Arc::as_ptr(&texture.image) as usize;
        if !self.images.contains_key(&address) {
            let (format, bytes) = encoded(&texture.image, false)?;
            let image = json::Image {
                buffer_view: Some(self.view(None, |binary| binary.extend_from_slice(&bytes))),
                mime_type: Some(MimeType(if format == ImageFormat::Png { "image/png" } else { "image/jpeg" }.into())),
                name: None,
                uri: None,
                extensions: None,
                extras: Default::default(),
            };
            self.images.insert(address, self.root.push(image));
        }
        let [wrap_s, wrap_t] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Valid(WrappingMode::Repeat),
            Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
            Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        });
        let mag_filter = Some(Valid(if texture.is_pixelated { MagFilter::Nearest } else { MagFilter::Linear }));
        let min_filter = Some(Valid(MinFilter::LinearMipmapLinear));
        let sampler = Some(self.root.push(Sampler { mag_filter, min_filter, wrap_s, wrap_t, ..Sampler::default() }));
        let (source, extras) = (self.images[&address], Default::default());
        let index = self.root.push(json::Texture { sampler, source, name: None, extensions: None, extras });
        Ok(Info { index, tex_coord: 0, extensions: None, extras: Default::default() })
    }
}

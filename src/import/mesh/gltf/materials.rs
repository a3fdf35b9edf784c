//! A material's base colour, texture and opacity.

use super::buffers::{self, GltfDocument};
use super::numbers;
use crate::appearance::Color;
use crate::geometry::Uv;
use crate::import::mesh::{MeshReading, OwnMaterial};
use crate::texture::{Texture, TextureImage, TextureMapping, Wrap};
use foldhash::HashMap;
use serde_json::Value;
use std::sync::Arc;

/// By their index, and whether their alpha counts.
type Images = HashMap<(u64, bool), Option<Arc<TextureImage>>>;

#[derive(Default)]
pub struct GltfMaterial {
    pub own: OwnMaterial,
    /// In linear light.
    pub tint: Option<[f64; 3]>,
    /// Which of a primitive's texture coordinates it uses.
    pub uv_set: u64,
    /// `KHR_texture_transform`: a scale, a turn and an offset.
    uv_transform: Option<([f64; 2], f64, [f64; 2])>,
}

impl GltfMaterial {
    /// Where texture coordinates fall on its image.
    pub fn place(&self, [u, v]: [f64; 2]) -> Uv {
        let Some((scale, turn, offset)) = self.uv_transform else { return [u as f32, v as f32] };
        let ((sin, cos), u, v) = (turn.sin_cos(), u * scale[0], v * scale[1]);
        [cos * u + sin * v + offset[0], cos * v - sin * u + offset[1]].map(|part| part as f32)
    }
}

pub fn read(document: &GltfDocument, material: &Value, images: &mut Images, reading: &mut MeshReading) -> GltfMaterial {
    let (factor, usage) = match material["extensions"].get("KHR_materials_pbrSpecularGlossiness") {
        Some(glossy) => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
        None => {
            let metallic = &material["pbrMetallicRoughness"];
            (&metallic["baseColorFactor"], &metallic["baseColorTexture"])
        }
    };
    let cutoff = (material["alphaMode"] == "MASK").then(|| material["alphaCutoff"].as_f64().unwrap_or(0.5));
    let uses_alpha = cutoff.is_some() || material["alphaMode"] == "BLEND";
    let written = document.item("textures", &usage["index"]).ok();
    let texture = written.and_then(|texture| {
        // An image in another format, such as WebP, is named by an extension.
        let mut extensions = texture["extensions"].as_object().into_iter().flat_map(|all| all.values());
        let source = texture.get("source").or_else(|| extensions.find_map(|extension| extension.get("source")))?;
        let read = || image(document, document.item("images", source).ok()?, uses_alpha, reading);
        let image = images.entry((source.as_u64()?, uses_alpha)).or_insert_with(read).clone()?;
        let sampler = document.item("samplers", &texture["sampler"]).unwrap_or(&Value::Null);
        let wrap = ["wrapS", "wrapT"].map(|key| match sampler[key].as_u64() {
            Some(33071) => Wrap::Clamp,
            Some(33648) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let (is_pixelated, cutoff) = (sampler["magFilter"] == 9728, cutoff.map(|own| own as f32));
        Some(Texture { image, wrap, is_pixelated, cutoff, mapping: TextureMapping::Own })
    });
    // A material whose only colour is a texture that cannot be read has none.
    let tint = numbers(factor).ok().map(|own| own.unwrap_or([1.0; 3]));
    let tint = tint.filter(|&own| own != [1.0; 3] || written.is_some() == texture.is_some());
    let alpha = factor[3].as_f64().filter(|_| uses_alpha).unwrap_or(1.0);
    let is_blended = texture.as_ref().is_some_and(|own| own.image.uses_alpha);
    let opacity = cutoff.filter(|_| !is_blended).map_or(alpha, |cutoff| f64::from(alpha >= cutoff));

    let transform = &usage["extensions"]["KHR_texture_transform"];
    let pair = |key: &str, usual: f64| numbers(&transform[key]).ok().flatten().unwrap_or([usual; 2]);
    let turn = transform["rotation"].as_f64().unwrap_or_default();
    GltfMaterial {
        own: OwnMaterial::new(tint.map(Color::from_linear), opacity, texture),
        tint,
        uv_set: transform["texCoord"].as_u64().or(usage["texCoord"].as_u64()).unwrap_or_default(),
        uv_transform: transform.is_object().then(|| (pair("scale", 1.0), turn, pair("offset", 0.0))),
    }
}

fn image(
    document: &GltfDocument,
    image: &Value,
    uses_alpha: bool,
    reading: &mut MeshReading,
) -> Option<Arc<TextureImage>> {
    let bytes = match image["uri"].as_str() {
        Some(uri) if !uri.starts_with("data:") => return reading.image(uri, uses_alpha),
        Some(uri) => buffers::embedded(uri),
        None => document.view(&image["bufferView"]).map(<[u8]>::to_vec),
    };
    let bytes = bytes.map_err(|fault| fault.summary().to_string());
    let image = bytes.and_then(|bytes| TextureImage::encoded(bytes, None, uses_alpha));
    let warning = |cause| format!("cannot read a texture in {}: {cause}", reading.path.display());
    image.map(Arc::new).map_err(warning).map_err(|warning| reading.warn_once(warning)).ok()
}

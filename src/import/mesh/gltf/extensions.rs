//! Which extensions a file may require.

use super::{corrupt, items};
use crate::diagnostic::Checked;
use crate::import::xml::excerpt;
use serde_json::Value;

/// It puts copies of a mesh where the node alone does not.
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";

const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Those that are read, or that change neither a shape at rest nor its base colour.
const HARMLESS: &[&str] = &[
    "EXT_lights_ies",
    "EXT_lights_image_based",
    "EXT_mesh_manifold",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "MSFT_lod",
    "MSFT_packing_normalRoughnessMetallic",
    "MSFT_packing_occlusionRoughnessMetallic",
    "MSFT_texture_dds",
];

pub fn check_required(json: &Value) -> Checked<()> {
    let mut required = items(&json["extensionsRequired"]).iter().filter_map(Value::as_str);
    match required.find(|name| !HARMLESS.contains(name)) {
        Some(name) if COMPRESSIONS.contains(&name) => {
            Err(corrupt(format!("it is compressed with {name}")).hint("export it again without compression"))
        }
        Some(name) => Err(corrupt(format!("it requires the extension {}, which is not read", excerpt(name)))
            .hint("export it again without that")),
        None => Ok(()),
    }
}

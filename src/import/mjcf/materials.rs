//! A geom's colour and opacity, and how its material's texture lies on it.

use super::cube_map;
use super::document::MjcfDocument;
use super::styled::Styled;
use super::textures::{self, TextureAsset};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::{Mesh, Transform, Uv, Vector, unwrap};
use crate::import::load::Load;
use crate::import::solids::SimpleSolid;
use crate::import::textures::unwrapped;
use crate::import::xml::Element;
use crate::model::{Geom, Part, Primitive, Shape, Up};
use crate::texture::{Texture, TextureMapping};
use foldhash::HashMap;
use std::sync::Arc;

/// MuJoCo's, which stands for no colour at all.
const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

pub struct GeomMaterial<'a> {
    /// The geom's own, unless it has none and its material has.
    pub rgba: [f64; 4],
    texture: Option<TextureUse<'a>>,
}

struct TextureUse<'a> {
    document: &'a MjcfDocument,
    asset: &'a Element,
    uses_alpha: bool,
    repeat: [f64; 2],
    /// Whether it repeats so often to a metre, and not to a geom.
    is_uniform: bool,
}

impl<'a> GeomMaterial<'a> {
    pub const UNPAINTED: Color = Color::hex(0x808080);

    pub fn of(document: &'a MjcfDocument, geom: &Styled) -> Checked<Self> {
        let own = geom.leading("rgba", GREY)?;
        let Some(name) = geom.attribute("material").filter(|name| !name.value.is_empty()) else {
            return Ok(Self { rgba: own, texture: None });
        };
        let material = document.asset(name)?;
        let layer = material.own().all("layer").find(|layer| matches!(layer.get("role"), Some("rgb" | "rgba")));
        let texture = match material.attribute("texture").or(layer.and_then(|layer| layer.attribute("texture"))) {
            Some(name) if !name.value.is_empty() => Some(TextureUse {
                document,
                asset: document.asset(name)?.own(),
                uses_alpha: layer.is_some_and(|layer| layer.get("role") == Some("rgba")),
                repeat: material.leading("texrepeat", [1.0; 2])?,
                is_uniform: material.word("texuniform", &["false", "true"])? == "true",
            }),
            _ => None,
        };
        Ok(Self { rgba: if own == GREY { material.leading("rgba", [1.0; 4])? } else { own }, texture })
    }

    pub fn has_texture(&self) -> bool {
        self.texture.is_some()
    }

    pub fn is_painted(&self) -> bool {
        self.rgba != GREY || self.has_texture()
    }
}

/// Gives geoms their materials. It reads each texture once, and maps each mesh once for each way that one lies on it.
#[derive(Default)]
pub struct GeomPainter {
    assets: HashMap<(*const Element, bool), Option<TextureAsset>>,
    /// Each mesh is kept beside its copy, so that no other takes its address.
    mapped: HashMap<MappingKey, [Arc<Mesh>; 2]>,
}

/// A mesh, a texture, and the bits of a scale.
type MappingKey = (*const Mesh, *const Element, [u64; 3]);

impl GeomPainter {
    /// Paints the geoms that one `<geom>` has become. It is a mesh unless it is a `solid`.
    pub fn paint(
        &mut self,
        load: &mut Load,
        GeomMaterial { rgba: [red, green, blue, alpha], texture }: &GeomMaterial,
        solid: Option<SimpleSolid>,
        geoms: &mut [Geom],
    ) {
        for Geom { material, .. } in &mut *geoms {
            (material.color, material.opacity) = (Color::from_fractions([*red, *green, *blue]), alpha.min(1.0) as f32);
        }
        let Some(used) = texture else { return };
        let key = (std::ptr::from_ref(used.asset), used.uses_alpha);
        // The robot is of use without a texture that cannot be read.
        let read = || {
            let asset = textures::read(load, used.document, used.asset, used.uses_alpha);
            load.report.take(asset.map_err(Diagnostic::warning)).flatten()
        };
        let Some(asset) = self.assets.entry(key).or_insert_with(read) else { return };
        for Geom { shape, material, .. } in geoms {
            let Shape::Rigid(part) = shape else { continue };
            let size = if used.is_uniform { half_size(part, solid) } else { Vector::repeat(1.0) };
            let scale = match asset.cube {
                Some(_) if solid.is_none() => half_size(part, solid),
                Some(_) => size,
                None => Vector::new(used.repeat[0] * size.x, used.repeat[1] * size.y, 1.0),
            };
            let is_as_written = asset.cube.is_none() && asset.flips == [false; 2] && scale == Vector::repeat(1.0);
            let mapping = if is_as_written && !part.mesh.uvs.is_empty() {
                TextureMapping::ByMesh
            } else {
                TextureMapping::Projected
            };
            if mapping == TextureMapping::Projected {
                let key = (Arc::as_ptr(&part.mesh), key.0, scale.map(f64::to_bits).into());
                let copy = || [part.mesh.clone(), mapped(part, asset, scale)];
                part.mesh = self.mapped.entry(key).or_insert_with(copy)[1].clone();
            }
            material.texture =
                Some(Arc::new(Texture { wrap: asset.wrap(), ..Texture::new(asset.image.clone(), mapping) }));
        }
    }
}

fn half_size(part: &Part, solid: Option<SimpleSolid>) -> Vector {
    match solid {
        Some(SimpleSolid::Box(sides)) => sides / 2.0,
        Some(SimpleSolid::Ellipsoid(radii)) => radii,
        Some(SimpleSolid::Cylinder { radius, length } | SimpleSolid::Capsule { radius, length }) => {
            Vector::new(radius, radius, length / 2.0)
        }
        None => {
            let stretch = Vector::from_fn(|axis, _| part.transform.column(axis).norm());
            part.mesh.bounds(&Transform::new_nonuniform_scaling(&stretch)).extent() / 2.0
        }
    }
}

/// A part's mesh with the texture coordinates that MuJoCo gives it.
fn mapped(part: &Part, asset: &TextureAsset, scale: Vector) -> Arc<Mesh> {
    let mut mesh = match (&asset.cube, &part.primitive) {
        (Some(cube), Primitive::Cylinder) => cube_map::project(&part.mesh, Up::Y.turn_to(Up::Z), scale, cube),
        (Some(cube), _) => cube_map::project(&part.mesh, Default::default(), scale, cube),
        (None, _) if !part.mesh.uvs.is_empty() => Mesh::clone(&part.mesh),
        (None, primitive) => Arc::unwrap_or_clone(unwrapped(part, Up::Z, |corners| flat_uvs(primitive, corners))),
    };
    for uv in mesh.uvs.as_flattened_mut() {
        for axis in 0..2 {
            uv[axis] *= if asset.cube.is_none() { scale[axis] as f32 } else { 1.0 };
            uv[axis] = if asset.flips[axis] { 1.0 - uv[axis] } else { uv[axis] };
        }
    }
    Arc::new(mesh)
}

/// Where a `2d` texture lies on a shape with no coordinates of its own.
fn flat_uvs(primitive: &Primitive, corners: [Vector; 3]) -> [Uv; 3] {
    let from_x = |uvs: [Uv; 3]| uvs.map(|[u, v]| [u + 0.25, v]);
    match (primitive, unwrap::facing(corners).iamax()) {
        (Primitive::Sphere, _) => from_x(unwrap::on_sphere(corners)),
        (Primitive::Cylinder, 2) => corners.map(|at| unwrap::planar(at.x, -at.y)),
        (Primitive::Cylinder, _) => from_x(unwrap::on_cylinder(corners)),
        (Primitive::Cube, 0) => corners.map(|at| unwrap::planar(at.y, at.z)),
        (Primitive::Cube, 1) => corners.map(|at| unwrap::planar(at.x, at.z)),
        _ => corners.map(|at| unwrap::planar(at.x, at.y)),
    }
}

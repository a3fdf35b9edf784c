//! Lays a texture that a model names on its shapes.

use crate::diagnostic::{Location, Report};
use crate::geometry::{Mesh, Rotation, Uv, Vector, shapes, unwrap};
use crate::limits::TEXELS;
use crate::model::{Geom, Part, Primitive, Shape, Up};
use crate::texture::{Texture, TextureImage, TextureMapping, Wrap};
use foldhash::HashMap;
use std::sync::Arc;

type UnwrapRule = fn([Vector; 3]) -> [Uv; 3];

/// Gives shapes texture coordinates. Those that share a mesh share its mapped copy.
#[derive(Default)]
pub struct TextureFitter {
    /// Each mesh is kept beside its copy, so that no other takes its address.
    fitted: HashMap<(usize, Up), [Arc<Mesh>; 2]>,
}

impl TextureFitter {
    /// Lays an image on a rigid geom: by the coordinates in its mesh file, or else fitted round it.
    pub fn lay(&mut self, geom: &mut Geom, image: &Arc<TextureImage>, up: Up) {
        let Shape::Rigid(part) = &mut geom.shape else { return };
        let mut texture = Texture::new(image.clone(), TextureMapping::ByMesh);
        if part.mesh.uvs.is_empty() {
            let (rule, across): (UnwrapRule, _) = match part.primitive {
                Primitive::Sphere => (unwrap::on_sphere, Wrap::Repeat),
                Primitive::Cylinder | Primitive::Revolved => (unwrap::on_cylinder, Wrap::Repeat),
                _ => (unwrap::on_box, Wrap::Clamp),
            };
            let key = (Arc::as_ptr(&part.mesh) as usize, up);
            part.mesh =
                self.fitted.entry(key).or_insert_with(|| [part.mesh.clone(), unwrapped(part, up, rule)])[1].clone();
            (texture.mapping, texture.wrap) = (TextureMapping::Fitted, [across, Wrap::Clamp]);
        }
        geom.material.texture = Some(Arc::new(texture));
    }
}

/// A part's mesh with the coordinates that a rule gives. A round shape's own axis counts as up.
pub fn unwrapped(part: &Part, up: Up, rule: impl Fn([Vector; 3]) -> [Uv; 3]) -> Arc<Mesh> {
    let (mesh, upright): (&Mesh, Rotation) = match part.primitive {
        // Its facets must meet at the poles.
        Primitive::Sphere => (if up == Up::Z { &shapes::CAPSULE_END } else { &shapes::SPHERE }, up.turn_to(Up::Z)),
        Primitive::Cylinder | Primitive::Revolved => (&part.mesh, Up::Y.turn_to(Up::Z)),
        _ => (&part.mesh, up.turn_to(Up::Z)),
    };
    Arc::new(unwrap::unwrap(mesh, upright, rule))
}

/// Keeps a model's images within their limit. A small file can hold a huge image, so each is counted before it is decoded.
#[derive(Default)]
pub struct TexelBudget {
    /// By address. Each is kept, so that no other takes its address.
    admitted: HashMap<usize, Arc<TextureImage>>,
    texels: usize,
    is_reported: bool,
}

impl TexelBudget {
    /// Whether there is room for an image. The first that is left out is warned of.
    pub fn admits(&mut self, image: &Arc<TextureImage>, from: &Location, report: &mut Report) -> bool {
        let texels = self.texels + image.size[0] * image.size[1];
        if self.admitted.contains_key(&(Arc::as_ptr(image) as usize)) {
            return true;
        }
        if texels <= TEXELS.most {
            self.texels = texels;
            self.admitted.insert(Arc::as_ptr(image) as usize, image.clone());
        } else if !std::mem::replace(&mut self.is_reported, true) {
            report.add(from.error(format!("textures are left out from here on: they pass {TEXELS}")).warning());
        }
        texels <= TEXELS.most
    }

    /// Takes off the textures that there is no room for.
    pub fn trim(&mut self, geoms: &mut [Geom], report: &mut Report) {
        for Geom { material, location, .. } in geoms {
            material.texture.take_if(|texture| !self.admits(&texture.image, location, report));
        }
    }
}

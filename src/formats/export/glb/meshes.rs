//! Meshes, with the same smooth curves and crisp creases as the window shows.

use super::body;
use super::container::{Container, INDICES, VERTICES};
use crate::appearance::Color;
use crate::geometry::{Frame, Mesh, Transform};
use crate::model::{Part, Rope, Skin};
use crate::render::corner_normals;
use foldhash::HashMap;
use serde_json::{Value, json};
use std::{collections::BTreeMap, io};

/// Triangles of one material.
#[derive(Default)]
struct Primitive {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    colors: Vec<[f32; 3]>,
    indices: Vec<u32>,
}

impl Primitive {
    /// Adds a mesh, splitting its positions along creases. Returns the position that each new vertex came from.
    fn add(&mut self, mesh: &Mesh) -> Vec<u32> {
        let normals_of = corner_normals(mesh, mesh.bounds(&Transform::identity()).size());
        let (mut known, mut origins) = (HashMap::default(), Vec::new());
        for (triangle, corners) in mesh.triangles.iter().enumerate() {
            for (&corner, normal) in corners.iter().zip(normals_of(triangle)) {
                // A triangle with no area has no normal, but glTF wants one.
                let normal = normal.try_normalize(1e-3).unwrap_or(nalgebra::Vector3::y());
                let key = (corner, normal.map(|share| (share * 1000.0).round() as i16));
                self.indices.push(*known.entry(key).or_insert_with(|| {
                    origins.push(corner);
                    self.positions.push(mesh.positions[corner as usize].coords.cast().into());
                    self.normals.push(normal.into());
                    self.colors
                        .extend(mesh.colors.get(corner as usize).map(|color| color.linear().map(|light| light as f32)));
                    self.positions.len() as u32 - 1
                }));
            }
        }
        origins
    }
}

impl Container {
    /// One mesh of all the parts of an object.
    pub(super) fn rigid_mesh(&mut self, name: &Value, parts: &[&Part], to_metres: &Transform) -> usize {
        let mut primitives = BTreeMap::<_, Primitive>::new();
        for part in parts {
            let material = (part.color.0, part.two_sided, part.mesh.colors.is_empty());
            primitives.entry(material).or_default().add(&body::moved(&part.mesh, &(to_metres * part.transform)));
        }
        let store = |((rgb, two_sided, _), primitive)| self.primitive(&primitive, Color(rgb), two_sided);
        let primitives: Vec<_> = primitives.into_iter().map(store).collect();
        self.add("meshes", json!({"name": name, "primitives": primitives}))
    }

    /// A unit cylinder.
    pub(super) fn rope_mesh(&mut self, color: Color) -> usize {
        if !self.rope_meshes.contains_key(&color) {
            let mut primitive = Primitive::default();
            primitive.add(Rope::mesh());
            let primitives = [self.primitive(&primitive, color, false)];
            let mesh = self.add("meshes", json!({"name": "rope", "primitives": primitives}));
            self.rope_meshes.insert(color, mesh);
        }
        self.rope_meshes[&color]
    }

    /// A mesh as it stands in the world, and the skin that ties each vertex wholly to one node.
    pub(super) fn skinned_mesh(
        &mut self,
        skin: &Skin,
        frames: &[Frame],
        to_world: &Transform,
        root: usize,
        metres: f64,
    ) -> io::Result<(usize, usize)> {
        let mut primitive = Primitive::default();
        let origins = primitive.add(&body::moved(&skin.to_world(frames), to_world));
        let owners: Vec<_> =
            origins.iter().map(|&origin| skin.corners[origin as usize].object.unwrap_or(root)).collect();
        let mut joints = owners.clone();
        joints.sort_unstable();
        joints.dedup();
        if joints.len() > usize::from(u16::MAX) {
            return Err(io::Error::other("glTF cannot stretch one mesh between more than 65,535 objects"));
        }
        let places: Vec<_> =
            owners.iter().flat_map(|owner| [joints.partition_point(|joint| joint < owner) as u16, 0, 0, 0]).collect();
        let mut stored = self.primitive(&primitive, skin.color, skin.two_sided);
        stored["attributes"]["JOINTS_0"] = self.accessor(&places, 4, VERTICES).into();
        stored["attributes"]["WEIGHTS_0"] =
            self.accessor(&[1.0_f32, 0.0, 0.0, 0.0].repeat(owners.len()), 4, VERTICES).into();
        let from_world = to_world.try_inverse().unwrap_or_default();
        let unbind = |&joint: &usize| {
            let into_node = frames.get(joint).copied().unwrap_or_default().inverse().to_homogeneous();
            let mut matrix = (into_node * from_world).append_scaling(metres).cast::<f32>();
            matrix.set_row(3, &nalgebra::Vector4::w().transpose());
            matrix.data.0.into_iter().flatten()
        };
        let matrices = self.accessor(&joints.iter().flat_map(unbind).collect::<Vec<_>>(), 16, None);
        let mesh = self.add("meshes", json!({"primitives": [stored]}));
        Ok((mesh, self.add("skins", json!({"joints": joints, "inverseBindMatrices": matrices}))))
    }

    fn primitive(&mut self, primitive: &Primitive, color: Color, two_sided: bool) -> Value {
        let mut attributes = json!({});
        let lists =
            [("POSITION", &primitive.positions), ("NORMAL", &primitive.normals), ("COLOR_0", &primitive.colors)];
        for (name, list) in lists.into_iter().filter(|(_, list)| !list.is_empty()) {
            attributes[name] = self.accessor(list.as_flattened(), 3, VERTICES).into();
        }
        // The colours of vertices are multiplied by the material's.
        let material = self.material(if primitive.colors.is_empty() { color } else { Color::hex(0xffffff) }, two_sided);
        json!({"attributes": attributes, "indices": self.accessor(&primitive.indices, 1, INDICES), "material": material})
    }

    fn material(&mut self, color: Color, two_sided: bool) -> usize {
        if !self.materials.contains_key(&(color, two_sided)) {
            let [red, green, blue] = color.linear();
            let surface =
                json!({"baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.6});
            let material =
                json!({"name": color.to_string(), "pbrMetallicRoughness": surface, "doubleSided": two_sided});
            let index = self.add("materials", material);
            self.materials.insert((color, two_sided), index);
        }
        self.materials[&(color, two_sided)]
    }
}

//! Meshes, with the same smooth curves and crisp creases as the window shows.

use super::container::{Container, INDICES, VERTICES};
use super::materials::key;
use crate::appearance::Color;
use crate::export::precision;
use crate::export::rigid::Rigid;
use crate::geometry::{Mesh, Transform, Uv, Vector, corner_normals};
use crate::model::{Material, ObjectId, PosedGeom};
use foldhash::HashMap;
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as json, Index, accessor::Type};
use indexmap::IndexMap;
use std::{collections::BTreeMap, io};

/// Triangles of one material.
#[derive(Default)]
struct VertexData {
    positions: Vec<[f32; 3]>,
    normals: Vec<[f32; 3]>,
    colors: Vec<[f32; 3]>,
    uvs: Vec<Uv>,
    indices: Vec<u32>,
}

impl VertexData {
    /// Adds a mesh, splitting its positions along creases and seams. Returns the position that each new vertex came from.
    fn add(&mut self, mesh: &Mesh, material: &Material) -> Vec<u32> {
        let normals_of = corner_normals(mesh, mesh.bounds(&Transform::identity()).size());
        let (mut known, mut origins) = (HashMap::default(), Vec::new());
        for (triangle, corners) in mesh.triangles.iter().enumerate() {
            for (nth, (&corner, normal)) in corners.iter().zip(normals_of(triangle)).enumerate() {
                let uv = material.texture.as_ref().map(|_| mesh.uvs[triangle][nth]);
                // A triangle with no area has no normal, but glTF wants one.
                let normal = normal.try_normalize(1e-3).unwrap_or(nalgebra::Vector3::y());
                let key =
                    (corner, normal.map(|part| (part * 1000.0).round() as i16), uv.map(|uv| uv.map(f32::to_bits)));
                self.indices.push(*known.entry(key).or_insert_with(|| {
                    origins.push(corner);
                    self.uvs.extend(uv);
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
    /// The parts of an object as one mesh, or as one for each offset that they need.
    pub(super) fn rigid_meshes(
        &mut self,
        name: Option<String>,
        parts: &[&Rigid],
        to_metres: &Transform,
    ) -> io::Result<Vec<(Vector, Index<json::Mesh>)>> {
        let mut meshes = BTreeMap::<[u64; 3], IndexMap<_, _>>::new();
        for part in parts {
            let mut mesh = part.mesh.transformed(&(to_metres * part.transform));
            let offset = precision::recentre(&mut mesh).map(f64::to_bits).into();
            precision::check(&mesh, f64::INFINITY)?;
            let primitives = meshes.entry(offset).or_default();
            let fresh = || (&part.material, VertexData::default());
            primitives
                .entry((key(&part.material), mesh.colors.is_empty()))
                .or_insert_with(fresh)
                .1
                .add(&mesh, &part.material);
        }
        let store = |(offset, primitives): ([u64; 3], IndexMap<_, _>)| {
            let store = |(material, primitive)| self.primitive(&primitive, material);
            let primitives = primitives.into_values().map(store).collect::<io::Result<_>>()?;
            Ok((offset.map(f64::from_bits).into(), self.mesh(name.clone(), primitives)))
        };
        meshes.into_iter().map(store).collect()
    }

    /// A unit cylinder.
    pub(super) fn rope_mesh(&mut self, material: &Material, mesh: &Mesh) -> io::Result<Index<json::Mesh>> {
        if !self.rope_meshes.contains_key(&key(material)) {
            let mut primitive = VertexData::default();
            primitive.add(mesh, material);
            let primitives = vec![self.primitive(&primitive, material)?];
            let mesh = self.mesh(Some("rope".into()), primitives);
            self.rope_meshes.insert(key(material), mesh);
        }
        Ok(self.rope_meshes[&key(material)])
    }

    /// A posed mesh in world space, and the skin that binds each vertex wholly to one node.
    pub(super) fn skinned_mesh(
        &mut self,
        skin: PosedGeom,
        to_world: &Transform,
        root: usize,
        metres: f64,
    ) -> io::Result<(Index<json::Mesh>, Index<json::Skin>)> {
        let mut primitive = VertexData::default();
        let mut mesh = skin.mesh().transformed(to_world);
        let offset = precision::recentre(&mut mesh);
        precision::check(&mesh, f64::INFINITY)?;
        let origins = primitive.add(&mesh, &skin.geom.material);
        let owners: Vec<_> = origins
            .iter()
            .map(|&origin| skin.geom.shape.anchors()[origin as usize].object.map_or(root, ObjectId::index))
            .collect();
        let mut joints = owners.clone();
        joints.sort_unstable();
        joints.dedup();
        if joints.len() > usize::from(u16::MAX) {
            return Err(io::Error::other("glTF cannot stretch one mesh between more than 65,535 objects"));
        }
        let places: Vec<_> =
            owners.iter().flat_map(|owner| [joints.partition_point(|joint| joint < owner) as u16, 0, 0, 0]).collect();
        let mut stored = self.primitive(&primitive, &skin.geom.material)?;
        let weights = [1.0_f32, 0.0, 0.0, 0.0].repeat(owners.len());
        stored.attributes.insert(Valid(Semantic::Joints(0)), self.accessor(&places, Type::Vec4, VERTICES));
        stored.attributes.insert(Valid(Semantic::Weights(0)), self.accessor(&weights, Type::Vec4, VERTICES));
        let from_world = to_world.try_inverse().unwrap_or_default().prepend_translation(&offset);
        let unbind = |&joint: &usize| {
            let into_node = skin.frames.raw.get(joint).copied().unwrap_or_default().inverse().to_homogeneous();
            let mut matrix = (into_node * from_world).append_scaling(metres).cast::<f32>();
            matrix.set_row(3, &nalgebra::Vector4::w().transpose());
            matrix.data.0.into_iter().flatten()
        };
        let matrices = self.accessor(&joints.iter().flat_map(unbind).collect::<Vec<_>>(), Type::Mat4, None);
        let skin = json::Skin {
            joints: joints.into_iter().map(|joint| Index::new(joint as u32)).collect(),
            inverse_bind_matrices: Some(matrices),
            skeleton: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        Ok((self.mesh(None, vec![stored]), self.root.push(skin)))
    }

    fn mesh(&mut self, name: Option<String>, primitives: Vec<json::mesh::Primitive>) -> Index<json::Mesh> {
        self.root.push(json::Mesh { name, primitives, weights: None, extensions: None, extras: Default::default() })
    }

    fn primitive(&mut self, primitive: &VertexData, material: &Material) -> io::Result<json::mesh::Primitive> {
        let VertexData { positions, normals, colors, uvs, indices } = primitive;
        let lists = [
            (Semantic::Positions, positions.as_flattened(), Type::Vec3),
            (Semantic::Normals, normals.as_flattened(), Type::Vec3),
            (Semantic::Colors(0), colors.as_flattened(), Type::Vec3),
            (Semantic::TexCoords(0), uvs.as_flattened(), Type::Vec2),
        ];
        let lists = lists.into_iter().filter(|(_, list, _)| !list.is_empty());
        // The colours of vertices are multiplied by the material's.
        let color = if colors.is_empty() { material.color } else { Color::WHITE };
        Ok(json::mesh::Primitive {
            attributes: lists.map(|(name, list, kind)| (Valid(name), self.accessor(list, kind, VERTICES))).collect(),
            indices: Some(self.accessor(indices, Type::Scalar, INDICES)),
            material: Some(self.material(&Material { color, ..material.clone() })?),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        })
    }
}

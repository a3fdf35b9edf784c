//! `<mesh>` assets.

use super::MjcfReader;
use super::document::MjcfDocument;
use super::orientation::quaternion;
use crate::diagnostic::{Checked, Location};
use crate::geometry::{Mesh, Point, Transform, Vector};
use crate::import::load::Load;
use crate::import::xml::{self, Attribute};
use crate::model::{Geom, ObjectId, Part};
use std::path::{Path, PathBuf};

/// A mesh that is read when it is first needed.
#[derive(Clone)]
pub struct MeshUse {
    pub source: MeshSource,
    /// From the mesh as it is written to its geom's frame.
    pub transform: Transform,
    /// What its mass is spread through, in MuJoCo's word.
    pub inertia: &'static str,
    pub location: Location,
}

#[derive(Clone)]
pub enum MeshSource {
    File(PathBuf),
    Written(Part),
}

impl MjcfReader<'_, '_> {
    /// The asset of this name, unless it is of a kind that is left out.
    pub(super) fn mesh_use(&mut self, document: &MjcfDocument, name: &Attribute) -> Checked<Option<MeshUse>> {
        let asset = document.asset(name)?;
        let own = asset.own();
        let source = match (document.file_of(self.load, own), own.attribute("vertex").zip(own.attribute("face"))) {
            (Some(path), _) if crate::paths::extension(&path) == "msh" => {
                self.leave_out(own, "a mesh in the MSH format");
                return Ok(None);
            }
            (Some(path), _) => MeshSource::File(path),
            (None, Some((vertices, faces))) => {
                MeshSource::Written(written(vertices, faces, own.attribute("texcoord"))?.into())
            }
            (None, None) => {
                self.leave_out(own, "a mesh with neither a `file` nor `face`s");
                return Ok(None);
            }
        };
        let turn = asset.attribute("refquat").map(|written| quaternion(written.numbers()?, written)).transpose()?;
        let [shift, scale] = [("refpos", 0.0), ("scale", 1.0)]
            .map(|(name, usual)| asset.numbers(name).map(|own| Vector::from(own.unwrap_or([usual; 3]))));
        let transform = Transform::new_nonuniform_scaling(&scale?)
            * turn.unwrap_or_default().inverse().to_homogeneous()
            * Transform::new_translation(&-shift?);
        if transform.determinant() == 0.0 {
            return Err(own.location.error("this mesh's `scale` leaves it flat"));
        }
        let inertia = asset.word("inertia", &["legacy", "exact", "convex", "shell"])?;
        let location = own.attribute("file").map_or(&own.location, |file| &file.location).clone();
        Ok(Some(MeshUse { source, transform, inertia, location }))
    }

    /// Meshes that only collide are read when they are first needed. Each is in its object's frame.
    pub(super) fn defer_collisions(&mut self, meshes: Vec<(ObjectId, MeshUse)>) {
        self.load.defer_collisions(&mut self.draft, meshes.iter().map(|mesh| mesh.0).collect(), move |load| {
            load.preload_meshes(meshes.iter().filter_map(|(_, mesh)| mesh.path()));
            let of_mesh = |(object, mesh): &(ObjectId, MeshUse)| {
                let parts = mesh.parts(load);
                let geom = |part| Geom::hidden(*object, part, &mesh.location);
                Vec::from_iter(load.report.take(parts).into_iter().flatten().map(geom))
            };
            meshes.iter().flat_map(of_mesh).collect()
        });
    }
}

impl MeshUse {
    pub fn path(&self) -> Option<&Path> {
        match &self.source {
            MeshSource::File(path) => Some(path),
            MeshSource::Written(_) => None,
        }
    }

    /// In its geom's frame.
    pub fn parts(&self, load: &mut Load) -> Checked<Vec<Part>> {
        Ok(match &self.source {
            MeshSource::File(path) => load.mesh_faces(path, &self.location)?.parts(self.transform).collect(),
            MeshSource::Written(part) => vec![Part { transform: self.transform, ..part.clone() }],
        })
    }
}

fn written(vertices: &Attribute, faces: &Attribute, uvs: Option<&Attribute>) -> Checked<Mesh> {
    let triples = |written: &Attribute| {
        let all = xml::numbers(&written.value, &written.location)?;
        let (triples, []) = all.as_chunks::<3>() else {
            return Err(written.location.error(format!("`{}` takes its numbers in threes", written.name)));
        };
        Ok(triples.to_vec())
    };
    let (positions, triangles) = (Vec::from_iter(triples(vertices)?.into_iter().map(Point::from)), triples(faces)?);
    if let Some(index) = triangles.iter().flatten().find(|&index| !(0.0..positions.len() as f64).contains(index)) {
        return Err(faces.location.error(format!("there is no vertex {index}")));
    }
    let triangles: Vec<_> = triangles.into_iter().map(|corners| corners.map(|index| index as u32)).collect();
    let uvs = uvs.map(|written| xml::numbers(&written.value, &written.location)).transpose()?.unwrap_or_default();
    let uv =
        |corner: u32| uvs.as_chunks::<2>().0.get(corner as usize).map_or([0.0; 2], |own| own.map(|part| part as f32));
    let uvs = triangles.iter().filter(|_| !uvs.is_empty()).map(|corners| corners.map(uv)).collect();
    Ok(Mesh { positions, triangles, uvs, ..Mesh::default() })
}

//! The meshes beside a robot's description: STL, or OBJ for those with a texture. Each is written once, however often it is used.

use super::job::Job;
use super::materials::ImageFiles;
use super::names::{Unique, file_name, side_file_stem};
use super::numbers::triple;
use super::obj::{ObjCounts, mtl_entry};
use super::rigid::{Placement, Rigid};
use super::{baked, precision, stamp};
use crate::geometry::{Mesh, Vector};
use crate::model::{Material, Primitive};
use crate::paths;
use foldhash::HashMap;
use std::{
    io::{self, Write},
    sync::Arc,
};

#[derive(Default)]
pub struct MeshFiles {
    pub images: ImageFiles,
    names: Unique,
    /// Each mesh's file and offset, keyed by the mesh's address and the stretch that is baked into it, and its MTL entry.
    files: HashMap<(*const Mesh, String, Option<String>), (String, Vector)>,
}

impl MeshFiles {
    /// The path of a part's mesh from the output, and the offset that it needs. `owner` names one that has no name.
    pub fn file(
        &mut self,
        job: &mut Job,
        owner: &str,
        part: &Rigid,
        Placement { stretch, .. }: &Placement,
    ) -> io::Result<(String, Vector)> {
        let shape = stretch.column_iter().map(|column| triple(Vector::from(column), " ") + " ").collect();
        // The description gives the opacity.
        let opaque = Material { opacity: 1.0, ..part.material.clone() };
        let entry = self.images.file(job, &opaque)?.map(|image| mtl_entry(&opaque, Some(format!("../{image}"))));
        let key = (Arc::as_ptr(&part.mesh), shape, entry);
        if !self.files.contains_key(&key) {
            let wanted =
                if let Primitive::File { path, .. } = &part.primitive { paths::stem(path) } else { owner.to_owned() };
            let name = self.names.name(&file_name(&wanted));
            let stem = format!("{}_meshes/{name}", side_file_stem(job.path));
            let path = format!("{stem}.{}", if key.2.is_some() { "obj" } else { "stl" });
            let mut mesh = part.mesh.transformed(&stretch.to_homogeneous());
            let offset = precision::recentre(&mut mesh);
            if let Some(entry) = &key.2 {
                job.side_file(&format!("{stem}.mtl"), |out| {
                    write!(out, "# {}\n\nnewmtl {name}\n{entry}", stamp::BLANK)
                })?;
                job.side_file(&path, |out| {
                    writeln!(out, "# {}\nmtllib {name}.mtl\nusemtl {name}", stamp::BLANK)?;
                    ObjCounts::default().write_mesh(&mesh, true, out)
                })?;
            } else {
                job.side_file(&path, |out| baked::stl(stamp::BLANK, mesh.triangles.len(), f64::INFINITY, [mesh], out))?;
            }
            self.files.insert(key.clone(), (path, offset));
        }
        Ok(self.files[&key].clone())
    }
}

/// A relative path, after what `--mesh-prefix` gives.
pub fn with_prefix(prefix: &str, path: &str) -> String {
    let slash = if prefix.is_empty() || prefix.ends_with('/') { "" } else { "/" };
    format!("{prefix}{slash}{path}")
}

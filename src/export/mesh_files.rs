//! The STL files beside a robot's description. Each is written once, however often it is used.

use super::job::Job;
use super::names::{Unique, file_name, side_file_stem};
use super::numbers::triple;
use super::rigid::{Placement, Rigid};
use super::{baked, precision, stamp};
use crate::geometry::{Mesh, Vector};
use crate::model::Primitive;
use crate::paths;
use foldhash::HashMap;
use std::{io, sync::Arc};

#[derive(Default)]
pub struct MeshFiles {
    names: Unique,
    /// Each mesh's file and offset, keyed by the mesh's address and the stretch that is baked into it.
    files: HashMap<(*const Mesh, String), (String, Vector)>,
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
        let key = (Arc::as_ptr(&part.mesh), shape);
        if !self.files.contains_key(&key) {
            let wanted =
                if let Primitive::File { path, .. } = &part.primitive { paths::stem(path) } else { owner.to_owned() };
            let path = format!("{}_meshes/{}.stl", side_file_stem(job.path), self.names.name(&file_name(&wanted)));
            let mut mesh = part.mesh.transformed(&stretch.to_homogeneous());
            let offset = precision::recentre(&mut mesh);
            job.side_file(&path, |out| baked::stl(stamp::BLANK, mesh.triangles.len(), f64::INFINITY, [mesh], out))?;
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

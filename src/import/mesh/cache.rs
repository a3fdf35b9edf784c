//! Reads each mesh file once, and again only when it, or a file that it names, has changed.

use super::images::ImageCache;
use super::{ColladaUp, MeshFile, no_faces, read};
use crate::diagnostic::{Checked, Diagnostic, Location, Report};
use crate::import::files::Files;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone, Default)]
pub struct MeshCache {
    /// By the file's identity.
    entries: HashMap<PathBuf, CachedMesh>,
    /// The identity of each path that this load has asked for.
    used: HashMap<PathBuf, PathBuf>,
    /// How the entries were read.
    collada_up: ColladaUp,
    /// The identities of those that this load lays a texture of its own on.
    textured: HashSet<PathBuf>,
    pub images: ImageCache,
}

#[derive(Clone)]
struct CachedMesh {
    files: Files,
    outcome: Checked<Arc<MeshFile>>,
    keeps_uvs: bool,
}

impl MeshCache {
    /// Forgets what has changed since the last load, and what could not be read then.
    pub fn begin(&mut self, collada_up: ColladaUp) {
        if std::mem::replace(&mut self.collada_up, collada_up) != collada_up {
            self.entries.clear();
        }
        self.used.clear();
        self.textured.clear();
        self.entries.retain(|_, entry| entry.outcome.is_ok() && entry.files.are_fresh());
    }

    /// Forgets what this load has not used.
    pub fn trim(&mut self) {
        let used: HashSet<_> = self.used.values().collect();
        self.entries.retain(|identity, _| used.contains(identity));
    }

    /// Takes in the meshes of another cache of the same load.
    pub fn absorb(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.used.extend(other.used);
    }

    /// Has a mesh keep its texture coordinates, which are otherwise read only for its own textures.
    pub fn keep_uvs(&mut self, files: &Files, path: &Path) {
        let identity = files.world.identity(path);
        if self.entries.get(&identity).is_some_and(|entry| !entry.keeps_uvs) {
            self.entries.remove(&identity);
            self.used.retain(|_, used| *used != identity);
        }
        self.textured.insert(identity);
    }

    /// Reads meshes on all threads, ahead of their use.
    pub fn preload<'a>(&mut self, files: &mut Files, paths: impl IntoIterator<Item = &'a Path>) {
        let mut wanted = HashMap::default();
        for path in paths {
            files.note(path);
            let identity = self.used.entry(path.to_owned()).or_insert_with(|| files.world.identity(path));
            if !self.entries.contains_key(identity) {
                wanted.entry(identity.clone()).or_insert(path);
            }
        }
        let (collada_up, world) = (self.collada_up, files.world);
        let read = |(identity, path)| {
            let mut files = Files::new(world);
            let keeps_uvs = self.textured.contains(&identity);
            let outcome = read(path, &mut files, &self.images, collada_up, keeps_uvs).map(Arc::new);
            (identity, CachedMesh { files, outcome, keeps_uvs })
        };
        self.entries.extend(Vec::from_iter(wanted).into_par_iter().with_max_len(1).map(read).collect::<Vec<_>>());
    }

    /// The mesh that the line `from` asks for, or that is a model by itself.
    pub fn get(
        &mut self,
        files: &mut Files,
        report: &mut Report,
        path: &Path,
        from: Option<&Location>,
    ) -> Checked<Arc<MeshFile>> {
        if !self.used.contains_key(path) {
            self.preload(files, [path]);
        }
        let entry = &self.entries[&self.used[path]];
        files.seen.extend(entry.files.seen.iter().map(|(path, stamp)| (path.clone(), *stamp)));
        // A mesh with no faces may mark a frame in a model, but is not a model by itself.
        let is_nothing = |mesh: &MeshFile| from.is_none() && mesh.pieces.is_empty();
        let outcome = entry.outcome.clone().and_then(|mesh| if is_nothing(&mesh) { Err(no_faces()) } else { Ok(mesh) });
        let mesh = outcome.map_err(|fault| {
            let whole = Diagnostic::error(format!("cannot read the mesh {}: {}", path.display(), fault.summary()));
            match (from, fault.location()) {
                (Some(from), Some(inner)) => whole.at(from).also(inner, "here"),
                (from, inner) => from.or(inner).into_iter().fold(whole, Diagnostic::at),
            }
        })?;
        for warning in mesh.warnings.iter().take(5) {
            report.add(from.into_iter().fold(Diagnostic::error(warning).warning(), Diagnostic::at));
        }
        Ok(mesh)
    }
}

//! Reads each mesh file once, and again only when it, or a file that it names, has changed.

use super::{ColladaUp, MeshFile, MeshFormat, no_faces, read};
use crate::diagnostic::{Checked, Diagnostic, Place, Severity, Source};
use crate::formats::files::{self, Files, Stamp};
use crate::formats::loader::Load;
use crate::model::{Draft, Object, Pose, Unit, Up, palette};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Default)]
pub struct MeshCache {
    /// By the file's identity.
    entries: HashMap<PathBuf, Entry>,
    /// The identity of each path that this load has asked for.
    used: HashMap<PathBuf, PathBuf>,
    /// How the entries were read.
    collada_up: ColladaUp,
}

struct Entry {
    files: Files,
    outcome: Checked<Arc<MeshFile>>,
}

impl MeshCache {
    /// Forgets what has changed since the last load, and what could not be read then.
    pub fn begin(&mut self, collada_up: ColladaUp) {
        if std::mem::replace(&mut self.collada_up, collada_up) != collada_up {
            self.entries.clear();
        }
        self.used.clear();
        let is_fresh = |files: &Files| files.seen.iter().all(|(path, stamp)| Stamp::of(path) == *stamp);
        self.entries.retain(|_, entry| entry.outcome.is_ok() && is_fresh(&entry.files));
    }

    /// Forgets what this load has not used.
    pub fn trim(&mut self) {
        let used: HashSet<_> = self.used.values().collect();
        self.entries.retain(|identity, _| used.contains(identity));
    }
}

impl Load<'_> {
    /// Reads meshes on all threads, ahead of their use.
    pub(in crate::formats) fn preload_meshes<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        let cache = &mut self.loader.meshes;
        let mut wanted = HashMap::default();
        for path in paths {
            self.files.note(path);
            let identity = cache.used.entry(path.to_owned()).or_insert_with(|| files::identity(path));
            if !cache.entries.contains_key(identity) {
                wanted.entry(identity.clone()).or_insert(path);
            }
        }
        let collada_up = cache.collada_up;
        let read = |(identity, path)| {
            let mut files = Files::default();
            let outcome = read(path, &mut files, collada_up).map(Arc::new);
            (identity, Entry { files, outcome })
        };
        cache.entries.extend(Vec::from_iter(wanted).into_par_iter().with_max_len(1).map(read).collect::<Vec<_>>());
    }

    /// The mesh that the line `from` asks for. Without it the rest of the model can still be drawn.
    pub(in crate::formats) fn mesh(&mut self, path: &Path, from: &Place) -> Checked<Arc<MeshFile>> {
        self.checked_mesh(path, Some(from)).map_err(|fault| fault.with_severity(Severity::Omission))
    }

    fn checked_mesh(&mut self, path: &Path, from: Option<&Place>) -> Checked<Arc<MeshFile>> {
        if !self.loader.meshes.used.contains_key(path) {
            self.preload_meshes([path]);
        }
        let entry = &self.loader.meshes.entries[&self.loader.meshes.used[path]];
        self.files.seen.extend(entry.files.seen.iter().map(|(path, stamp)| (path.clone(), *stamp)));
        // A mesh of no faces may stand for a frame in a model, but is no model itself.
        let is_nothing = |mesh: &MeshFile| from.is_none() && mesh.pieces.is_empty();
        let outcome = entry.outcome.clone().and_then(|mesh| if is_nothing(&mesh) { Err(no_faces()) } else { Ok(mesh) });
        let mesh = outcome.map_err(|fault| {
            let whole = Diagnostic::error(format!("cannot read the mesh {}: {}", path.display(), fault.summary()));
            match (from, fault.place()) {
                (Some(from), Some(inner)) => whole.at(from).also(inner, "here"),
                (from, inner) => from.or(inner).into_iter().fold(whole, Diagnostic::at),
            }
        })?;
        for warning in mesh.warnings.iter().take(5) {
            self.report.add(from.into_iter().fold(Diagnostic::error(warning).warning(), Diagnostic::at));
        }
        Ok(mesh)
    }

    /// A mesh file as a model of one object, and the place that stands for the file.
    pub(in crate::formats) fn lone_mesh(&mut self, path: &Path, from: Option<&Place>) -> Checked<(Draft, Place)> {
        let mesh = self.checked_mesh(path, from)?;
        let place = Source::new(path, String::new(), from.cloned()).span().place();
        let up = match mesh.format {
            MeshFormat::Stl | MeshFormat::Collada(_) => Up::Z,
            MeshFormat::Obj => Up::Y,
            MeshFormat::Gltf => self.loader.options.gltf_up,
        };
        let name = files::stem(path);
        let objects = vec![Object::new(name.clone(), place.clone())];
        let fit = mesh.format.fit(up, up, Unit::Metre);
        let parts = mesh.parts(0, fit, palette(self.colors_taken)).collect();
        self.colors_taken += 1;
        Ok((Draft { name, up, objects, parts, poses: vec![Pose::start()], ..Draft::default() }, place))
    }
}

//! What the readers of one load share.

use super::address::Addresses;
use super::budget::{Allowance, Spent};
use super::cut_cache::CutCache;
use super::files::{Files, Stamps};
use super::locate::Locator;
use super::mesh::{MeshCache, MeshFile, MeshFormat};
use super::options::{Argument, LoadOptions};
use super::textures::{TexelBudget, TextureFitter};
use super::world::World;
use crate::appearance::Color;
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Severity};
use crate::geometry::Transform;
use crate::model::{CollisionShapes, CollisionSource, Draft, Geom, ObjectId, PerObject, palette};
use crate::texture::TextureImage;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

pub struct Load<'a> {
    pub options: &'a LoadOptions,
    pub meshes: &'a mut MeshCache,
    pub cuts: &'a mut CutCache,
    pub files: Files,
    pub report: Report,
    pub spent: Spent,
    /// The terms that calls to functions have added.
    pub called: Arc<Allowance>,
    /// The terms worked out to draw curves.
    pub plotted: Allowance,
    pub cut_work: Allowance,
    pub addresses: Addresses,
    pub deferred: Arc<Mutex<DeferredReads>>,
    pub fitter: TextureFitter,
    pub texels: TexelBudget,
    locator: Locator,
    /// How many palette colours have been used.
    colors_taken: usize,
}

/// What has been read for a model's collision shapes, after its load.
#[derive(Default)]
pub struct DeferredReads {
    pub meshes: MeshCache,
    pub files: Stamps,
}

pub fn lock(reads: &Mutex<DeferredReads>) -> MutexGuard<'_, DeferredReads> {
    reads.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Load<'a> {
    pub fn new(
        world: &'static dyn World,
        options: &'a LoadOptions,
        meshes: &'a mut MeshCache,
        cuts: &'a mut CutCache,
    ) -> Self {
        Self {
            options,
            meshes,
            files: Files::new(world),
            report: Report::default(),
            spent: Spent::default(),
            called: Arc::default(),
            plotted: Allowance::default(),
            cut_work: Allowance::default(),
            texels: TexelBudget::default(),
            cuts,
            addresses: Addresses::new(),
            deferred: Arc::default(),
            locator: Locator::new(world, options.packages.clone()),
            fitter: TextureFitter::default(),
            colors_taken: 0,
        }
    }

    /// The palette's colour for an object. One that has nothing to draw does not use it up.
    pub fn next_color(&mut self, is_drawn: bool) -> Color {
        let color = palette(self.colors_taken);
        self.colors_taken += usize::from(is_drawn);
        color
    }

    /// The file that `address` means in the file `from`. `location` is where it is written.
    pub fn locate(&mut self, address: &str, from: &Path, location: &Location) -> Checked<PathBuf> {
        self.addresses.insert((from.to_owned(), address.to_owned()));
        self.locator.locate(&mut self.files, &mut self.report, address, from, location)
    }

    /// The folder of a package, as the file `from` sees it.
    pub fn package(&mut self, name: &str, from: &Path) -> Option<PathBuf> {
        self.locator.package(name, from)
    }

    /// Reads meshes on all threads, ahead of their use.
    pub fn preload_meshes<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) {
        self.meshes.preload(&mut self.files, paths);
    }

    /// The mesh that the line `from` asks for. Without it the rest of the model can still be drawn.
    pub fn mesh(&mut self, path: &Path, from: &Location) -> Checked<Arc<MeshFile>> {
        let mesh = self.meshes.get(&mut self.files, &mut self.report, path, Some(from));
        mesh.map_err(|fault| fault.with_severity(Severity::Omission))
    }

    /// The same for a model that has no use for a mesh's colours, which are all that OBJ and COLLADA are warned of.
    pub fn mesh_faces(&mut self, path: &Path, from: &Location) -> Checked<Arc<MeshFile>> {
        let mut warnings = Report::default();
        let mesh = self.meshes.get(&mut self.files, &mut warnings, path, Some(from));
        if mesh.as_ref().is_ok_and(|mesh| {
            !matches!(mesh.format, MeshFormat::Obj | MeshFormat::Collada(_)) || mesh.triangle_count() == 0
        }) {
            self.report.absorb(warnings);
        }
        mesh.map_err(|fault| fault.with_severity(Severity::Omission))
    }

    /// Has `read` find the collision shapes of these links when they are first needed, in a load of its own.
    pub fn defer_collisions(
        &self,
        draft: &mut Draft,
        links: BTreeSet<ObjectId>,
        read: impl Fn(&mut Load) -> Vec<Geom> + Send + Sync + 'static,
    ) {
        if links.is_empty() {
            return;
        }
        // A mesh that is drawn too is not read twice.
        lock(&self.deferred).meshes.absorb(self.meshes.clone());
        let (world, count, reads) = (self.files.world, draft.objects.len(), self.deferred.clone());
        let options = LoadOptions { params: Vec::new(), measures: Vec::new(), ..self.options.clone() };
        let source = CollisionSource::new(move || {
            // A copy, since a lock must not be held while the thread pool works.
            let (mut meshes, mut cuts) = (lock(&reads).meshes.clone(), CutCache::default());
            let (mut load, mut geoms) =
                (Load::new(world, &options, &mut meshes, &mut cuts), PerObject::from(vec![Vec::new(); count]));
            for geom in read(&mut load) {
                geom.object.into_iter().for_each(|link| geoms[link].push(geom.clone()));
            }
            let (Load { files, report, .. }, mut reads) = (load, lock(&reads));
            reads.files.extend(files.seen);
            reads.meshes.absorb(meshes);
            (geoms, report)
        });
        let shapes =
            |link| CollisionShapes { object: link, source: source.clone(), link, transform: Transform::identity() };
        draft.collisions.extend(links.into_iter().map(shapes));
    }

    /// The image that the line `from` asks for, or `None` and a warning.
    pub fn image(&mut self, path: &Path, from: &Location, uses_alpha: bool) -> Option<Arc<TextureImage>> {
        let image = self.meshes.images.get(&mut self.files, path, uses_alpha);
        let image = self.report.take(image.map_err(|cause| from.error(cause).warning()))?;
        self.texels.admits(&image, from, &mut self.report).then_some(image)
    }

    /// Reports arguments that the file has no use for. `kind` is what it would call them.
    pub fn refuse_arguments<'b>(&mut self, unknown: impl IntoIterator<Item = &'b Argument>, kind: &str, draft: &Draft) {
        for Argument { name, location, .. } in unknown {
            let fault = if draft.dofs.iter().any(|dof| dof.name.eq_ignore_ascii_case(name)) {
                let how = if location.is_some() { "a link or a pose".into() } else { format!("`--set {name}=VALUE`") };
                Diagnostic::error(format!("`{name}` is a joint, not a param")).hint(format!("drive it with {how}"))
            } else {
                let known = draft.param_names.iter().map(String::as_str);
                Diagnostic::error(format!("there is no {kind} `{name}`")).once().suggest(name, known)
            };
            self.report.add(location.iter().fold(fault, Diagnostic::at));
        }
    }
}

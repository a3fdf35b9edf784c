//! From a path to a mechanism, whatever the format, through any includes.

use super::built_in::{self, BuiltIn};
use super::cut_cache::CutCache;
use super::files::{Stamps, plain_text};
use super::format::ModelFormat;
use super::inputs::Inputs;
use super::load::{DeferredReads, Load, lock};
use super::mesh::MeshCache;
use super::options::{Argument, LoadOptions};
use super::world::{Disk, World};
use super::xacro::XacroFile;
use super::{address, ini, lone_mesh, mjcf, urdf};
use crate::diagnostic::{Checked, Diagnostic, Location, Report, Source, Span};
use crate::kinematics::Mechanism;
use crate::limits::INCLUDE_DEPTH;
use crate::{model, paths};
use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

/// Loads models. Keep one to load a model again, and it reads only the meshes, and cuts only the objects, that have
/// changed.
#[derive(Default)]
pub struct Loader {
    /// They apply to each load.
    pub options: LoadOptions,
    meshes: MeshCache,
    cuts: CutCache,
    /// Those of the last load.
    deferred: Arc<Mutex<DeferredReads>>,
}

/// The outcome of a load.
pub struct Loaded {
    /// It is there unless the report holds an error, and may be there with only a mesh missing.
    pub mechanism: Option<Arc<Mechanism>>,
    /// Errors and warnings.
    pub report: Report,
    /// Of the outermost file, if that could be read.
    pub format: Option<ModelFormat>,
    /// Every file that was asked for, found or not.
    pub(crate) files: Stamps,
    /// Whether those are built-in files.
    pub(crate) built_in: bool,
    inputs: Inputs,
    deferred: Arc<Mutex<DeferredReads>>,
    /// The outermost file, if it is xacro.
    pub(crate) xacro: Option<XacroFile>,
    /// If its loops cannot be assembled, the model as near as they come.
    pub(crate) unassembled: Option<Arc<Mechanism>>,
}

impl Loaded {
    /// Fails if writing to `output` would replace a file that the model names, drawn or not.
    pub fn protect(&self, output: &Path) -> Checked<()> {
        let refusal = || {
            Diagnostic::error(format!("{} is one of the model's own files, and is never replaced", output.display()))
        };
        if self.inputs.contains(output) { Err(refusal()) } else { Ok(()) }
    }

    /// Adds warnings of what a simulator would take badly: a negative mass, an inertia that no body can have, a centre of
    /// mass or a collision shape far from its object, and a missing collision mesh. It reads the collision meshes.
    pub fn audit(&mut self) {
        self.mechanism.iter().for_each(|mechanism| mechanism.model.audit(&mut self.report));
        for (path, stamp) in std::mem::take(&mut lock(&self.deferred).files) {
            self.files.entry(path).or_insert(stamp);
        }
    }

    /// Whether converting it to `output` only expands xacro, which needs no mesh.
    pub fn expands_to(&self, output: &Path) -> bool {
        self.xacro.is_some() && self.mechanism.is_some() && paths::extension(output) == "urdf"
    }

    /// The mechanism, if it is whole.
    pub fn whole(&self) -> Result<&Arc<Mechanism>, Report> {
        self.mechanism.as_ref().filter(|_| !self.report.has_errors()).ok_or_else(|| self.report.clone())
    }

    /// The same, with nothing else kept.
    pub fn into_result(self) -> Result<Arc<Mechanism>, Report> {
        self.whole().cloned()
    }
}

impl Loader {
    /// A loader with these options.
    pub fn new(options: LoadOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// Loads a file or, where no file has that name, a built-in sample.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Loaded {
        self.load_all(&[path]).next().expect("each path gives an outcome")
    }

    /// Loads several in turn. A given package that none of them uses is a warning in the last one's report.
    pub fn load_all(&mut self, paths: &[impl AsRef<Path>]) -> impl Iterator<Item = Loaded> {
        let (mut named, mut is_whole) = (BTreeSet::new(), true);
        paths.iter().enumerate().map(move |(at, path)| {
            let mut loaded = self.load_one(path.as_ref());
            let targets = loaded.inputs.addresses.iter().flat_map(|(_, written)| address::targets(written));
            named.extend(targets.filter_map(|target| target.package().map(str::to_owned)));
            // A load that stops early may not have reached all of its packages.
            is_whole &= loaded.mechanism.is_some();
            let unused = self.options.packages.iter().filter(|(name, _)| !named.contains(name));
            for (name, _) in unused.filter(|_| is_whole && at + 1 == paths.len()) {
                let fault = Diagnostic::error(format!("`--package` gives `{name}`, but no such package is used"));
                loaded.report.add(fault.suggest(name, named.iter().map(String::as_str)).warning());
            }
            loaded
        })
    }

    fn load_one(&mut self, path: &Path) -> Loaded {
        let name = path.to_string_lossy();
        match built_in::find(&name).filter(|_| !Disk.is_file(path)) {
            Some(sample) => self.load_built_in(&sample),
            None if path.extension().is_none() && Disk.stamp(path).is_none() => self.run(false, |_, load, _| {
                load.files.note(path);
                Err(Diagnostic::error(format!("there is no file or sample `{name}`")).suggest(&name, built_in::names()))
            }),
            None => self.run(false, |tree, load, arguments| tree.file(load, path, arguments, None)),
        }
    }

    pub(crate) fn load_built_in(&mut self, path: &Path) -> Loaded {
        self.run(true, |tree, load, arguments| tree.file(load, path, arguments, None))
    }

    /// Loads INI text as if it were the file at `path`.
    pub fn load_text(&mut self, path: impl AsRef<Path>, text: &str) -> Loaded {
        let source = Source::new(path.as_ref(), plain_text(text.into()), None);
        self.run(false, |tree, load, arguments| tree.read(load, ModelFormat::Ini, source.span(), arguments, None))
    }

    fn run(
        &mut self,
        built_in: bool,
        read: impl FnOnce(&mut IncludeTree, &mut Load, &[Argument]) -> Checked<Arc<Mechanism>>,
    ) -> Loaded {
        let arguments = self.options.arguments();
        self.meshes.begin(self.options.collada_up);
        self.cuts.begin();
        let world: &dyn World = if built_in { &BuiltIn } else { &Disk };
        let (mut tree, mut load) =
            (IncludeTree::default(), Load::new(world, &self.options, &mut self.meshes, &mut self.cuts));
        let mut meshes = std::mem::take(&mut lock(&self.deferred).meshes);
        meshes.trim();
        meshes.begin(self.options.collada_up);
        lock(&load.deferred).meshes = meshes;
        self.deferred = load.deferred.clone();
        let mechanism = check_folders(&self.options.packages).and_then(|()| read(&mut tree, &mut load, &arguments));
        // A load that stops at a typo has not reached the meshes that the next will need, so keep them.
        if let Ok(mechanism) = &mechanism {
            load.meshes.trim();
            load.cuts.trim();
            mechanism.warn_of_locks(&mut load.report);
        }
        let mechanism = load.report.take(mechanism);
        let read = load.files.seen.keys().filter(|_| !built_in).cloned().collect();
        let (IncludeTree { format, xacro, unassembled, .. }, Load { report, files, addresses, deferred, .. }) =
            (tree, load);
        let inputs = Inputs::new(read, addresses, self.options.packages.clone());
        Loaded { mechanism, report, format, files: files.seen, built_in, inputs, deferred, xacro, unassembled }
    }
}

/// A mistyped folder would otherwise be skipped, and some other copy of the package used.
fn check_folders(packages: &[(String, PathBuf)]) -> Checked<()> {
    let Some((name, folder)) = packages.iter().find(|(_, folder)| !Disk.is_folder(&Path::new(".").join(folder))) else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("there is no folder {}, which `--package` gives for `{name}`", folder.display())))
}

/// A file, and the names and values of its arguments.
type Inclusion = (PathBuf, Vec<(String, String)>);

/// The files of one model: the outermost, and those that it includes.
#[derive(Default)]
struct IncludeTree {
    /// The format of the outermost.
    format: Option<ModelFormat>,
    xacro: Option<XacroFile>,
    unassembled: Option<Arc<Mechanism>>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    /// A leg that is included six times is read once.
    included: HashMap<Inclusion, Option<Arc<Mechanism>>>,
}

impl IncludeTree {
    /// Loads the model that the line `from` includes, and counts it against the limits.
    fn include(
        &mut self,
        load: &mut Load,
        path: &Path,
        arguments: &[Argument],
        from: &Location,
    ) -> Checked<Arc<Mechanism>> {
        load.spent.add(0, 0.0, from)?;
        let identity = load.files.world.identity(path);
        if self.open.contains(&identity) {
            return Err(from.error(format!("{} includes itself", path.display())));
        }
        if self.open.len() > INCLUDE_DEPTH.most {
            return Err(from.error(format!("includes are nested deeper than {INCLUDE_DEPTH}")));
        }
        let key =
            (identity, arguments.iter().map(|argument| (argument.name.clone(), argument.value.clone())).collect());
        if !self.included.contains_key(&key) {
            let before = load.spent;
            let loaded = self.file(load, path, arguments, Some(from));
            load.spent.rewind(before);
            self.included.insert(key.clone(), load.report.take(loaded));
        }
        let inner = self.included[&key].clone().ok_or_else(Diagnostic::echo)?;
        load.spent.add_copy(&inner.model, from)?;
        Ok(inner)
    }

    fn file(
        &mut self,
        load: &mut Load,
        path: &Path,
        arguments: &[Argument],
        from: Option<&Location>,
    ) -> Checked<Arc<Mechanism>> {
        let named = ModelFormat::of_name(path);
        let source = match named {
            Some(ModelFormat::Mesh) => Source::new(path, String::new(), from.cloned()),
            _ => load.files.source(path, from)?,
        };
        self.open.push(load.files.world.identity(path));
        let loaded = self.read(
            load,
            named.unwrap_or_else(|| ModelFormat::of_text(&source.text)),
            source.span(),
            arguments,
            from,
        );
        self.open.pop();
        loaded
    }

    fn read(
        &mut self,
        load: &mut Load,
        format: ModelFormat,
        text: Span,
        arguments: &[Argument],
        from: Option<&Location>,
    ) -> Checked<Arc<Mechanism>> {
        self.format.get_or_insert(format);
        let (errors, file) = (load.report.error_count(), text.slice(..0).location());
        let srdf = load.options.srdf.as_ref().filter(|_| from.is_none());
        if srdf.is_some() && format != ModelFormat::Urdf {
            return Err(Diagnostic::error(format!(
                "`--srdf` goes with a URDF file, and {} is not one",
                file.path().display()
            )));
        }
        let mut draft = match format {
            ModelFormat::Ini => ini::read(load, text, arguments, from.is_none(), &mut |load, path, given, from| {
                self.include(load, path, given, from)
            })?,
            ModelFormat::Urdf => {
                let (draft, is_xacro) = urdf::read(load, text, arguments, srdf.map(PathBuf::as_path))?;
                if is_xacro && from.is_none() {
                    self.xacro = Some(XacroFile::new(text, load.options));
                }
                draft
            }
            ModelFormat::Mjcf => mjcf::read(load, text, arguments)?,
            ModelFormat::Mesh => {
                lone_mesh::read(load, &file, from).inspect(|draft| load.refuse_arguments(arguments, "param", draft))?
            }
        };
        if from.is_none() && format != ModelFormat::Ini {
            ini::add_measures(load, &mut draft);
        }
        load.texels.trim(&mut draft.geoms, &mut load.report);
        // A draft is checked even if reading it has failed, so that one run reports all faults.
        let model = model::build(draft, &file, &mut load.report).filter(|_| load.report.error_count() == errors);
        Mechanism::assemble(model.ok_or_else(Diagnostic::echo)?, &mut load.report).map(Arc::new).map_err(|model| {
            self.unassembled = from.is_none().then(|| Mechanism::left_open(*model)).flatten().map(Arc::new);
            Diagnostic::echo()
        })
    }
}

//! From a path to a mechanism, whatever the format, through any includes.

use super::files::{self, Files, Stamp, identity, plain_text};
use super::inputs::Addresses;
use super::locate::Locator;
use super::mesh::{ColladaUp, MeshCache, MeshFormat};
use super::{address, ini, samples, urdf};
use crate::diagnostic::{Checked, Diagnostic, Place, Report, Source};
use crate::kinematics::Mechanism;
use crate::model::{Draft, Object, Up, check_object_count, check_triangle_count};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

const MAX_INCLUDE_DEPTH: usize = 16;

/// What a model's own files do not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// Names and values that replace those of `[PARAMS]`, or of a xacro file's arguments.
    pub params: Vec<(String, String)>,
    /// The folder of each ROS package that is not to be searched for.
    pub packages: Vec<(String, PathBuf)>,
    /// Which way is up in glTF meshes.
    pub gltf_up: Up,
    /// Whether COLLADA meshes are turned by their `<up_axis>`.
    pub collada_up: ColladaUp,
    /// A file with up to this many planes is checked for planes wound against their neighbours, which is slow.
    pub checked_planes: usize,
}

/// Loads models. Keep one to load a model again, and it reads only the meshes that have changed.
#[derive(Default)]
pub struct Loader {
    /// They apply to each load.
    pub options: LoadOptions,
    pub(super) meshes: MeshCache,
}

/// The outcome of a load.
pub struct Loaded {
    /// It is there unless the report holds an error, and may be there with only a mesh missing.
    pub mechanism: Option<Arc<Mechanism>>,
    /// Errors and warnings.
    pub report: Report,
    /// Every file that was asked for, found or not.
    pub(crate) files: BTreeMap<PathBuf, Stamp>,
    /// Whether those are built-in files.
    pub(crate) built_in: bool,
    /// What its robots name, needed or not.
    pub(super) addresses: Addresses,
}

impl Loaded {
    /// The mechanism, if it is whole.
    pub fn into_result(self) -> Result<Arc<Mechanism>, Report> {
        self.mechanism.filter(|_| !self.report.has_errors()).ok_or(self.report)
    }
}

impl Loader {
    /// A loader with these options.
    pub fn new(options: LoadOptions) -> Self {
        Self { options, meshes: MeshCache::default() }
    }

    /// Loads a file or, where no file has that name, a built-in sample.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Loaded {
        self.load_all(&[path]).next().expect("each path gives an outcome")
    }

    /// Loads several in turn. A package that is given, and that none of them names, is a warning with the last.
    pub(crate) fn load_all(&mut self, paths: &[impl AsRef<Path>]) -> impl Iterator<Item = Loaded> {
        let (mut named, mut is_whole) = (BTreeSet::new(), true);
        paths.iter().enumerate().map(move |(at, path)| {
            let mut loaded = self.load_one(path.as_ref());
            let targets = loaded.addresses.iter().flat_map(|(_, written)| address::targets(written));
            named.extend(targets.filter_map(|target| target.package().map(str::to_owned)));
            // A load that stops early has not come to all of its packages.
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
        match samples::find(&name).filter(|_| !path.is_file()) {
            Some(sample) => self.load_built_in(&sample),
            None if path.extension().is_none() && !path.exists() => self.run(false, |load, _| {
                load.files.note(path);
                Err(Diagnostic::error(format!("there is no file or sample `{name}`")).suggest(&name, samples::names()))
            }),
            None => self.run(false, |load, arguments| load.file(path, arguments, None)),
        }
    }

    pub(crate) fn load_built_in(&mut self, path: &Path) -> Loaded {
        self.run(true, |load, arguments| load.file(path, arguments, None))
    }

    /// Loads INI text as if it were the file at `path`.
    pub fn load_text(&mut self, path: impl AsRef<Path>, text: &str) -> Loaded {
        let source = Source::new(path.as_ref(), plain_text(text.into()), None);
        self.run(false, |load, arguments| load.ini(&source, arguments))
    }

    fn run(&mut self, built_in: bool, read: impl FnOnce(&mut Load, &[Argument]) -> Checked<Arc<Mechanism>>) -> Loaded {
        let argument =
            |(name, value): &(String, String)| Argument { name: name.clone(), value: value.clone(), place: None };
        let arguments: Vec<_> = self.options.params.iter().map(argument).collect();
        self.meshes.begin(self.options.collada_up);
        let (packages, locator) = (check_folders(&self.options.packages), Locator::new(self.options.packages.clone()));
        let mut load = Load {
            loader: self,
            files: Files { built_in, ..Files::default() },
            report: Report::default(),
            spent: Spent::default(),
            colors_taken: 0,
            locator,
            addresses: Addresses::new(),
            open: Vec::new(),
            included: HashMap::new(),
        };
        let mechanism = packages.and_then(|()| read(&mut load, &arguments));
        // A load that stops at a typing mistake has not come to the meshes that the next will need.
        if let Ok(mechanism) = &mechanism {
            load.loader.meshes.trim();
            mechanism.warn_of_locks(&mut load.report);
        }
        let mechanism = load.report.take(mechanism);
        Loaded { mechanism, report: load.report, files: load.files.seen, built_in, addresses: load.addresses }
    }
}

/// A mistyped folder would be passed over, and some other copy of the package used.
fn check_folders(packages: &[(String, PathBuf)]) -> Checked<()> {
    let Some((name, folder)) = packages.iter().find(|(_, folder)| !Path::new(".").join(folder).is_dir()) else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("there is no folder {}, which `--package` gives for `{name}`", folder.display())))
}

/// A value for one of a file's params, from the command line or from the line that includes it.
pub struct Argument {
    pub name: String,
    pub value: String,
    pub place: Option<Place>,
}

/// How much of the limits the model has used so far, so that it is refused before the excess is built.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    objects: usize,
    triangles: f64,
    /// Of included models, whose files' own size no longer bounds them.
    loops: usize,
    terms: usize,
    is_over: bool,
}

impl Spent {
    /// Fails on the line that first passes a limit, and quietly from then on.
    pub fn add(&mut self, objects: usize, triangles: f64, place: &Place) -> Checked<()> {
        if self.is_over {
            return Err(Diagnostic::echo());
        }
        self.objects += objects;
        self.triangles += triangles;
        let within = check_object_count(self.objects, place).and(check_triangle_count(self.triangles, place));
        self.is_over = within.is_err();
        within
    }

    /// The same for the loops and formulas of an included model.
    fn add_copies(&mut self, inner: &Draft, place: &Place) -> Checked<()> {
        self.loops += inner.loops.len();
        self.terms += inner.links.iter().map(|link| link.formula.term_count()).sum::<usize>();
        self.terms += inner.loops.iter().map(|closed| closed.free.len()).sum::<usize>();
        let limit = match (self.loops, self.terms) {
            (1_000_001.., _) => "a million included loops",
            (_, 50_000_001..) => "50 million terms in included links",
            _ => return Ok(()),
        };
        self.is_over = true;
        Err(place.error(format!("this takes the model past the limit of {limit}")))
    }
}

/// A file, and the names and values of its arguments.
type Inclusion = (PathBuf, Vec<(String, String)>);

/// One load in progress.
pub struct Load<'a> {
    pub loader: &'a mut Loader,
    pub files: Files,
    pub report: Report,
    pub spent: Spent,
    /// How far through the palette it has got.
    pub colors_taken: usize,
    pub(super) locator: Locator,
    pub(super) addresses: Addresses,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    /// A leg that is included six times is read once.
    included: HashMap<Inclusion, Option<Arc<Mechanism>>>,
}

impl Load<'_> {
    /// Loads the model that the line `from` includes, and counts it against the limits.
    pub fn include(&mut self, path: &Path, arguments: &[Argument], from: &Place) -> Checked<Arc<Mechanism>> {
        self.spent.add(0, 0.0, from)?;
        let identity = identity(path);
        if self.open.contains(&identity) {
            return Err(from.error(format!("{} includes itself", path.display())));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(from.error(format!("includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}")));
        }
        let key =
            (identity, arguments.iter().map(|argument| (argument.name.clone(), argument.value.clone())).collect());
        if !self.included.contains_key(&key) {
            let before = self.spent;
            let loaded = self.file(path, arguments, Some(from));
            self.spent = Spent { is_over: self.spent.is_over, ..before };
            self.included.insert(key.clone(), self.report.take(loaded));
        }
        let inner = self.included[&key].clone().ok_or_else(Diagnostic::echo)?;
        let points: usize = inner.model.drawings.iter().map(|drawing| drawing.points.len()).sum();
        self.spent.add(inner.model.objects.len(), inner.model.triangle_count().max(points / 3) as f64, from)?;
        self.spent.add_copies(&inner.model, from)?;
        Ok(inner)
    }

    fn file(&mut self, path: &Path, arguments: &[Argument], from: Option<&Place>) -> Checked<Arc<Mechanism>> {
        self.open.push(identity(path));
        let loaded = self.any_format(path, arguments, from);
        self.open.pop();
        loaded
    }

    fn any_format(&mut self, path: &Path, arguments: &[Argument], from: Option<&Place>) -> Checked<Arc<Mechanism>> {
        let errors = self.report.error_count();
        if MeshFormat::of(path).is_some() {
            let (draft, file) = self.lone_mesh(path, from)?;
            self.refuse_arguments(arguments, "param", &draft);
            return self.finish(draft, &file, errors);
        }
        let source = self.files.source(path, from)?;
        if !is_robot(path) && (files::extension(path) == "ini" || !source.text.trim_start().starts_with('<')) {
            return self.ini(&source, arguments);
        }
        let draft = urdf::read(self, source.span(), arguments)?;
        let unknown = arguments.iter().filter(|argument| !draft.param_names.contains(&argument.name));
        self.refuse_arguments(unknown, "param or xacro argument", &draft);
        self.finish(draft, &source.span().slice(..0).place(), errors)
    }

    /// Reports arguments that the file has no use for. `kind` is what it would call them.
    pub(super) fn refuse_arguments<'a>(
        &mut self,
        unknown: impl IntoIterator<Item = &'a Argument>,
        kind: &str,
        draft: &Draft,
    ) {
        for Argument { name, place, .. } in unknown {
            let is_joint = |object: &Object| object.joint.moves() && object.joint.name.eq_ignore_ascii_case(name);
            let fault = if draft.objects.iter().any(is_joint) {
                let how = if place.is_some() { "a link or a pose".into() } else { format!("`--set {name}=VALUE`") };
                Diagnostic::error(format!("`{name}` is a joint, not a param")).hint(format!("drive it with {how}"))
            } else {
                let known = draft.param_names.iter().map(String::as_str);
                Diagnostic::error(format!("there is no {kind} `{name}`")).once().suggest(name, known)
            };
            self.report.add(place.iter().fold(fault, Diagnostic::at));
        }
    }

    fn ini(&mut self, source: &Arc<Source>, arguments: &[Argument]) -> Checked<Arc<Mechanism>> {
        let errors = self.report.error_count();
        let draft = ini::read(self, source.span(), arguments)?;
        self.finish(draft, &source.span().slice(..0).place(), errors)
    }

    /// Checks a draft even if reading it has added to `errors`, so that one run reports all faults.
    fn finish(&mut self, draft: Draft, file: &Place, errors: usize) -> Checked<Arc<Mechanism>> {
        let model = draft.build(file, &mut self.report).filter(|_| self.report.error_count() == errors);
        model.and_then(|model| Mechanism::assemble(model, &mut self.report)).map(Arc::new).ok_or_else(Diagnostic::echo)
    }
}

/// Whether a file is named as URDF or xacro.
pub fn is_robot(path: &Path) -> bool {
    matches!(&*files::extension(path), "urdf" | "xacro")
}

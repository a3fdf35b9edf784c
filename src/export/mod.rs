//! Writes a model in another format, and reports what is lost. No file appears until all are written.

mod baked;
mod expanded;
mod format;
mod glb;
mod ini;
mod ini_materials;
mod job;
mod losses;
mod materials;
mod mesh_files;
mod mjcf;
mod names;
mod numbers;
mod obj;
mod parts;
mod precision;
mod rigid;
mod roles;
mod stamp;
mod urdf;
mod urdf_joints;
mod xml;

pub use parts::{ListedPart, PartFormat, PartOptions, PartsList, write_parts};

use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Diagnostic, Report, list};
use crate::import::{Loaded, ModelFormat};
use crate::kinematics::Posing;
use crate::model::Feature;
use format::{ExportFormat, Support};
use job::Job;
use std::{
    io,
    path::{Path, PathBuf},
};

/// How to convert a model.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConvertOptions {
    /// The pose to write, in any format but URDF.
    pub posing: Posing,
    /// Whether to write URDF or MJCF even if it cannot move as the model does.
    pub lossy: bool,
    /// Whether to replace a model or a side file that armini did not write, or that has been edited since.
    pub force: bool,
    /// What goes before the path of each mesh in URDF.
    pub mesh_prefix: String,
}

impl ConvertOptions {
    /// Fails if these options could never write `path`, from any model or from one in the format `from`.
    pub fn check(&self, from: Option<ModelFormat>, path: &Path) -> Checked<()> {
        self.format(from, path).map(drop)
    }

    fn format(&self, from: Option<ModelFormat>, path: &Path) -> Checked<ExportFormat> {
        Err(Diagnostic::error(match ExportFormat::of(path) {
            Some(ExportFormat::Urdf | ExportFormat::Mjcf | ExportFormat::Ini) if self.posing.recording.is_some() => {
                "a recording becomes an animation in .glb, or one pose in .stl or .obj; no other format holds it".into()
            }
            None => format!(
                "{} must end in one of {}; for a folder of parts, give `--each`",
                path.display(),
                list(ExportFormat::words())
            ),
            Some(ExportFormat::Urdf) if self.posing != Posing::default() => {
                "URDF holds no pose; to keep one, write .ini, .glb, .stl or .obj".into()
            }
            Some(ExportFormat::Ini) if from == Some(ModelFormat::Ini) => {
                "this model is INI already: copy the file or, for a sample, use `armini new FILE --from SAMPLE`".into()
            }
            Some(format) => return Ok(format),
        }))
    }
}

/// What a conversion has done.
#[derive(Debug)]
pub struct Converted {
    /// The files that go with the main one.
    pub side_files: Vec<PathBuf>,
    /// Warnings of what the output does not hold.
    pub report: Report,
}

/// Writes a model as URDF, MJCF, INI, GLB, STL or OBJ, as the extension of `path` says. It never replaces a file that the
/// model names.
pub fn convert(loaded: &Loaded, path: &Path, options: &ConvertOptions) -> Result<Converted, Report> {
    let xacro = loaded.xacro.as_ref().filter(|_| loaded.expands_to(path));
    let mechanism = loaded.mechanism.as_ref().filter(|_| xacro.is_some()).map_or_else(|| loaded.whole(), Ok)?;
    let (model, format) = (&*mechanism.model, options.format(loaded.format, path)?);
    loaded.protect(path)?;
    let mut report = Report::default();
    for feature in format.features(model, Support::Refused) {
        report.add(Diagnostic::error(format!("{} cannot hold {}", format.name(), feature.name())));
    }
    for loss in format.features(model, Support::Lossy).flat_map(|feature| losses::losses(model, format, feature)) {
        report.add(if options.lossy { loss.warning() } else { loss });
    }
    if report.has_errors() {
        return Err(report);
    }
    let mut job = Job {
        mechanism,
        model,
        state: &mechanism.pose(&options.posing)?,
        path,
        mesh_prefix: &options.mesh_prefix,
        force: options.force,
        protect: &|path| loaded.protect(path).map_err(|fault| io::Error::other(fault.summary())),
        staged: Default::default(),
        side_files: Vec::new(),
    };
    if let Some(xacro) = xacro {
        let (robot, report) = xacro.expand()?;
        let written = expanded::write(&mut job, &robot);
        return finish(job, written, report);
    }
    if format.support(Feature::CollisionShapes) == Support::Held {
        let mut faults = Report::default();
        model.hidden_geoms(&mut faults);
        report.absorb_as_warnings(faults);
    }
    let written = match format {
        ExportFormat::Urdf => urdf::write(&mut job),
        ExportFormat::Mjcf => mjcf::write(&mut job),
        ExportFormat::Ini => ini::write(&mut job),
        ExportFormat::Glb => glb::write(&mut job),
        ExportFormat::Stl => baked::write_stl(&mut job),
        ExportFormat::Obj => baked::write_obj(&mut job),
    };
    let mut dropped = model.not_carried.clone();
    dropped.extend(format.features(model, Support::Dropped).map(Feature::name).map(String::from));
    let mut warnings = Report::default();
    if !dropped.is_empty() {
        // It goes first, since a report keeps only so many warnings.
        warnings.add(Diagnostic::error(format!("not carried over: {}", Vec::from_iter(dropped).join(", "))).warning());
    }
    warnings.absorb(report);
    finish(job, written, warnings)
}

fn finish(job: Job, written: io::Result<()>, report: Report) -> Result<Converted, Report> {
    written.and_then(|()| job.staged.replace()).map_err(|error| Diagnostic::error(error.to_string()))?;
    Ok(Converted { side_files: job.side_files, report })
}

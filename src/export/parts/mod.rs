//! Writes each distinct part of a model to a file of its own, for a printer or a cutter.

mod catalogue;
mod cutting;
mod gather;

use super::names::{Unique, file_name};
use super::{baked, stamp};
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Diagnostic, Report, list, number};
use crate::geometry::fabrication::{is_manifold, part_shared_edges, round_apart};
use crate::geometry::{Bounds, Vector};
use crate::import::Loaded;
use crate::model::Model;
use crate::output::Staged;
use crate::paths;
use catalogue::{DistinctPart, PartUse, Workpiece, distinct_parts};
use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

/// What each part is written as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PartFormat {
    /// A closed solid, laid flat.
    #[default]
    Stl,
    /// The outline and the holes of a flat part.
    Svg,
    /// The same.
    Dxf,
}

impl Keyword for PartFormat {
    const WORDS: &[(&str, Self)] = &[("stl", Self::Stl), ("svg", Self::Svg), ("dxf", Self::Dxf)];
}

/// How to write a model's parts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PartOptions {
    /// The kind of file.
    pub format: PartFormat,
    /// The width that the cutter takes away, in millimetres. Each cut moves away from the part by half of it.
    pub kerf: f64,
    /// Whether to replace a file that armini did not write, or that has been edited since.
    pub force: bool,
}

impl PartOptions {
    /// Fails if these options could write no part of any model.
    pub fn check(&self) -> Checked<()> {
        Err(Diagnostic::error(match self.format {
            _ if !(0.0..=100.0).contains(&self.kerf) => "a kerf runs from 0 to 100 mm",
            PartFormat::Stl if self.kerf > 0.0 => "a kerf is for the cuts of an SVG or a DXF file, and an STL has none",
            _ => return Ok(()),
        }))
    }
}

/// One line of a parts list.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedPart {
    /// It is its file's stem, and is the same in every format.
    pub name: String,
    /// The object that each copy belongs to, so there are as many as are to be made.
    pub objects: Vec<String>,
    /// Its width, length and height as it is laid, in millimetres. It has none unless it is a solid.
    pub size: Option<Vector>,
    /// That of one copy, in kg, where it is known and the copies agree.
    pub mass: Option<f64>,
    /// Its file, or why it was skipped.
    pub file: Result<PathBuf, String>,
}

/// What [`write_parts`] has done.
#[derive(Debug)]
pub struct PartsList {
    /// Every distinct part, written or skipped.
    pub parts: Vec<ListedPart>,
    /// Warnings.
    pub report: Report,
}

/// Writes a file for each distinct part of a model into a folder, which is made if it is missing. The files appear
/// together or not at all. If every part is skipped, nothing is made.
pub fn write_parts(loaded: &Loaded, folder: &Path, options: &PartOptions) -> Result<PartsList, Report> {
    options.check()?;
    let (model, failed) = (&*loaded.whole()?.model, |error: io::Error| Diagnostic::error(error.to_string()));
    let (mut staged, mut names) = (Staged::default(), Unique::default());
    let mut all = PartsList { parts: Vec::new(), report: Report::default() };
    let mut parts: Vec<_> =
        distinct_parts(model).into_iter().map(|part| (common_name(model, &part.uses), part)).collect();
    // Solids have the first choice of names, and of those the ones whose names need no change.
    let mut choosers = Vec::from_iter(&mut parts);
    choosers.sort_by_key(|(name, part)| (part.workpiece.is_err(), file_name(name) != *name));
    choosers.into_iter().for_each(|(name, _)| *name = names.name(&file_name(name)));
    for (name, DistinctPart { workpiece, uses }) in parts {
        let size = workpiece.as_ref().ok().map(size);
        let file = match workpiece {
            Ok(Workpiece { profile: None, .. }) if options.format != PartFormat::Stl => Err("not flat".into()),
            Ok(workpiece) => {
                let path = folder.join(format!("{name}.{}", options.format.word()));
                let bytes = contents(&name, workpiece, options, &mut all.report)?;
                loaded.protect(&path)?;
                make_folder(&mut staged, folder).map_err(failed)?;
                stamp::stage(&mut staged, &path, options.force, |out| {
                    *out = bytes;
                    Ok(())
                })
                .map_err(failed)?;
                Ok(path)
            }
            Err(why) => Err(why),
        };
        let is_shared = |mass: &f64| uses.iter().all(|own| own.mass.is_some_and(|own| (own / mass - 1.0).abs() < 0.01));
        let mass = uses[0].mass.filter(is_shared);
        let objects = uses.iter().map(|own| object_name(model, own).to_owned()).collect();
        all.parts.push(ListedPart { name, objects, size, mass, file });
    }
    staged.replace().map_err(failed)?;
    leftovers(folder, options.format, &all.parts).into_iter().for_each(|warning| all.report.add(warning));
    Ok(all)
}

fn size(Workpiece { mesh, profile, .. }: &Workpiece) -> Vector {
    let faceted = Bounds::of(mesh.positions.iter().copied()).extent();
    profile.as_ref().map_or(faceted, |profile| cutting::bounds(&profile.paths()).extent().xy().push(faceted.z))
}

/// A part's file, with a blank stamp.
fn contents(name: &str, workpiece: Workpiece, options: &PartOptions, report: &mut Report) -> Checked<Vec<u8>> {
    let (Workpiece { mut mesh, profile, .. }, mut bytes) = (workpiece, Vec::new());
    let written = match profile.filter(|_| options.format != PartFormat::Stl) {
        Some(profile) => {
            let too_narrow = |what: &str| {
                let kerf = number(options.kerf);
                Diagnostic::error(format!("`{name}` has a {what} that is no wider than the kerf of {kerf} mm"))
            };
            let (paths, closes_slit) = profile.offset_paths(options.kerf / 2.0).ok_or_else(|| too_narrow("hole"))?;
            if closes_slit {
                report.add(too_narrow("slit").hint("it is left uncut; widen it, or leave out `--kerf`").warning());
            }
            if options.format == PartFormat::Svg {
                cutting::svg(&paths, &mut bytes)
            } else {
                cutting::dxf(&paths, &mut bytes)
            }
        }
        None => {
            part_shared_edges(&mut mesh);
            if !is_manifold(&mesh) {
                report.add(
                    Diagnostic::error(format!(
                        "`{name}` has more than two faces at an edge, which a slicer may ask to repair"
                    ))
                    .warning(),
                );
            }
            round_apart(&mut mesh);
            baked::stl(stamp::BLANK, mesh.triangles.len(), 0.0, [mesh], &mut bytes)
        }
    };
    written.map(|()| bytes).map_err(|error| Diagnostic::error(format!("cannot write `{name}`: {error}")))
}

/// The folders round it are not made, since their names may be mistyped.
fn make_folder(staged: &mut Staged, folder: &Path) -> io::Result<()> {
    match folder.parent().filter(|outer| !outer.as_os_str().is_empty() && !outer.is_dir()) {
        Some(outer) => {
            Err(io::Error::other(format!("cannot write {}: there is no folder {}", folder.display(), outer.display())))
        }
        None => staged.add_folder(folder),
    }
}

fn object_name<'a>(model: &'a Model, own: &PartUse) -> &'a str {
    own.object.map_or(&model.name, |id| &model.objects[id].name)
}

/// The first one's name, less as much of its path through includes as the copies do not share: `left.shin` and
/// `right.shin` are a `shin`.
fn common_name(model: &Model, uses: &[PartUse]) -> String {
    if let Some(file) = &uses[0].file {
        return file.clone();
    }
    let first: Vec<_> = object_name(model, &uses[0]).split('.').collect();
    let shared = |own| {
        object_name(model, own).rsplit('.').zip(first.iter().rev()).take_while(|(one, other)| one == *other).count()
    };
    let steps = uses.iter().map(shared).min().unwrap_or(1).max(1);
    first[first.len() - steps..].join(".")
}

/// A warning of the files that an earlier run wrote and this one did not, lest they be made by mistake.
fn leftovers(folder: &Path, format: PartFormat, parts: &[ListedPart]) -> Option<Diagnostic> {
    let written: BTreeSet<_> = parts.iter().filter_map(|part| part.file.as_ref().ok()).collect();
    let is_left = |path: &PathBuf| {
        paths::extension(path) == format.word()
            && !written.contains(path)
            && path.is_file()
            && stamp::is_intact(path).unwrap_or(false)
    };
    let left = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).filter(is_left);
    let names: BTreeSet<_> = left.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect();
    let message = format!(
        "{} also holds {} from before, which this list does not have",
        folder.display(),
        list(names.iter().map(String::as_str))
    );
    (!names.is_empty()).then(|| Diagnostic::error(message).warning())
}

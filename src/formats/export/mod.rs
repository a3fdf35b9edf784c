//! Writes a model in another format. Each writer says what it leaves out, and nothing appears until all is written.

mod baked;
mod body;
mod glb;
mod ini;
mod numbers;
mod precision;
mod stamp;
mod urdf;

pub use ini::{is_ini, names_another_format};
pub use urdf::losses as lost_in_urdf;

use super::{files, output::Staged};
use crate::appearance::Keyword;
use crate::kinematics::{Mechanism, State};
use crate::model::{Model, View};
use foldhash::HashSet;
use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Urdf,
    Ini,
    Glb,
    Stl,
    Obj,
}

impl Keyword for Format {
    const WORDS: &[(&str, Self)] =
        &[("urdf", Self::Urdf), ("ini", Self::Ini), ("glb", Self::Glb), ("stl", Self::Stl), ("obj", Self::Obj)];
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_word(&files::extension(path))
    }
}

/// What to write, and where.
pub struct Export<'a> {
    pub mechanism: &'a Mechanism,
    pub state: &'a State,
    pub format: Format,
    pub path: &'a Path,
    /// What goes before the path of each mesh in a URDF file.
    pub mesh_prefix: &'a str,
    /// Whether to replace a model or a side file that is not as armini wrote it.
    pub force: bool,
    /// Fails for a file that must not be replaced.
    pub protect: &'a dyn Fn(&Path) -> io::Result<()>,
}

/// What a conversion has done.
#[derive(Default)]
pub struct Summary {
    /// The files that go with the main one.
    pub companions: Vec<PathBuf>,
    pub not_carried: BTreeSet<String>,
}

/// An export in progress.
struct Job<'a> {
    export: &'a Export<'a>,
    model: &'a Model,
    staged: Staged,
    summary: Summary,
}

impl Export<'_> {
    pub fn write(&self) -> io::Result<Summary> {
        let model = &self.mechanism.model;
        let summary = Summary { not_carried: model.not_carried.clone(), ..Summary::default() };
        let mut job = Job { export: self, model, staged: Staged::default(), summary };
        (self.protect)(self.path)?;
        match self.format {
            Format::Urdf => urdf::write(&mut job),
            Format::Ini => ini::write(&mut job),
            Format::Glb => glb::write(&mut job),
            Format::Stl => baked::write_stl(&mut job),
            Format::Obj => baked::write_obj(&mut job),
        }?;
        job.leave_out("traces", !model.traces.is_empty());
        job.leave_out("params", !model.params.is_empty());
        job.leave_out("the view", model.view != View::default());
        job.staged.replace()?;
        Ok(job.summary)
    }
}

impl Job<'_> {
    fn leave_out(&mut self, what: &str, model_has_it: bool) {
        self.summary.not_carried.extend(model_has_it.then(|| what.to_owned()));
    }

    /// Writes the file that was asked for. It comes last, so that it never names a file that is not there yet.
    fn plain_file(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        self.staged.add(self.export.path, write)
    }

    /// Writes a file that starts with a blank stamp, unless that would lose someone's work.
    fn stamped_file(&mut self, path: &Path, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        (self.export.protect)(path)?;
        let force = self.export.force;
        self.staged.add(path, |out| {
            if !force && fs::metadata(path).is_ok_and(|old| old.len() > 0) && !stamp::is_intact(path)? {
                return Err(io::Error::other(
                    "it has been edited, or armini did not write it; choose another name, or replace it with --force",
                ));
            }
            let mut bytes = Vec::new();
            write(&mut bytes)?;
            stamp::fill_in(&mut bytes);
            out.write_all(&bytes)
        })
    }

    /// Writes a stamped file beside the output, or in a folder beside it.
    fn companion(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        let path = files::beside(self.export.path, name);
        // The output's own folder is not made, since its name may be mistyped.
        if let Some((folder, _)) = name.split_once('/').filter(|_| files::beside(self.export.path, ".").is_dir()) {
            self.staged.add_folder(&files::beside(self.export.path, folder))?;
        }
        self.stamped_file(&path, write)?;
        self.summary.companions.push(path);
        Ok(())
    }
}

/// What the names of an output's companions start with: its own stem, and a checksum if that had to be changed.
fn companion_stem(output: &Path) -> String {
    let (name, stem) = (output.file_name().unwrap_or_default(), file_name(&files::stem(output)));
    if *name == *format!("{stem}.{}", files::extension(output)) {
        stem
    } else {
        format!("{stem}-{:08x}", crc32fast::hash(name.as_encoded_bytes()))
    }
}

/// A name that is one plain file name on any system, whatever the user's text holds.
fn file_name(text: &str) -> String {
    const LONGEST: usize = 100;
    let plain = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = text[..text.floor_char_boundary(LONGEST)].chars().map(plain).collect();
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    let is_windows_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&word.as_str());
    if name.is_empty() || is_windows_device { name + "_" } else { name }
}

/// Hands out names that differ from one another.
#[derive(Default)]
struct Unique {
    /// In lower case, as some file systems see them.
    taken: HashSet<String>,
    last_numbers: foldhash::HashMap<String, usize>,
}

impl Unique {
    fn besides<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: names.into_iter().map(str::to_lowercase).collect(), ..Self::default() }
    }

    fn name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.to_lowercase()) {
            let number = self.last_numbers.entry(wanted.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}

//! Finds the files that includes and `load_yaml` name. A relative path starts from the file that is being expanded,
//! which for a macro is that of its caller.

use crate::diagnostic::{Checked, Place};
use crate::formats::files;
use crate::formats::loader::Load;
use crate::formats::xml::{self, Element};
use foldhash::HashMap;
use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

/// How often a file may be open at once. Files may include each other, if a condition ends the ring.
const MAX_REENTRY: usize = 100;

/// The files that are being expanded.
pub struct FileStack {
    /// Each as it was named and its identity, outermost first.
    open: Vec<(PathBuf, PathBuf)>,
    documents: HashMap<PathBuf, Rc<Element>>,
}

impl FileStack {
    pub fn new(root: &Path) -> Self {
        Self { open: vec![(root.to_owned(), files::identity(root))], documents: HashMap::default() }
    }

    pub fn current(&self) -> &Path {
        &self.open[self.open.len() - 1].0
    }

    /// Reads the file that the line `from` includes. Each success is to be followed by `pop`.
    pub fn push(&mut self, load: &mut Load, path: PathBuf, from: &Place) -> Checked<Rc<Element>> {
        let identity = files::identity(&path);
        let mut earlier = self.open.iter().filter(|(_, open)| *open == identity);
        // Its first name, or a ring through `..` would make the path ever longer.
        let path = earlier.next().map_or(path, |(first, _)| first.clone());
        if earlier.count() + 1 == MAX_REENTRY {
            return Err(
                from.error(format!("{} includes itself, past the limit of {MAX_REENTRY} times", path.display()))
            );
        }
        if !self.documents.contains_key(&identity) {
            let root = xml::parse(load.files.source(&path, Some(from))?.span())?;
            self.documents.insert(identity.clone(), Rc::new(root));
        }
        let document = self.documents[&identity].clone();
        self.open.push((path, identity));
        Ok(document)
    }

    pub fn pop(&mut self) {
        self.open.pop();
    }
}

/// The file that `address` means in the file `current`, or failing that in the file where it is written.
pub fn locate(load: &mut Load, address: &str, current: &Path, place: &Place) -> Checked<PathBuf> {
    if address.contains("://") || current == place.path() {
        return load.locate(address, place.path(), place);
    }
    load.locate(address, current, place).or_else(|fault| load.locate(address, place.path(), place).or(Err(fault)))
}

pub fn is_pattern(address: &str) -> bool {
    address.contains(['*', '?', '['])
}

/// The files that fit a shell pattern, looked for in the same two places as by `locate`.
pub fn matching(load: &mut Load, address: &str, current: &Path, place: &Place) -> Checked<Vec<PathBuf>> {
    let paths = matching_from(load, address, current, place)?;
    if paths.is_empty() && current != place.path() {
        matching_from(load, address, place.path(), place)
    } else {
        Ok(paths)
    }
}

/// In order of name.
fn matching_from(load: &mut Load, address: &str, from: &Path, place: &Place) -> Checked<Vec<PathBuf>> {
    let (folder, pattern) = match address.strip_prefix("package://").and_then(|rest| rest.split_once('/')) {
        Some((package, rest)) => (package_folder(load, package, place)?, rest.trim_start_matches('/')),
        None => (files::beside(from, ""), address),
    };
    let mut pattern: Vec<_> = pattern.replace('\\', "/").chars().collect();
    // To xacro, `**` is no more than `*`.
    pattern.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(String::from_iter(pattern));
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&pattern.to_string_lossy(), options)
        .map_err(|error| place.error(format!("`{}` is not a pattern: {}", xml::excerpt(address), error.msg)))?;
    let mut paths: Vec<_> = found.flatten().filter(|path| path.is_file()).collect();
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}

/// The folder that is given for a package, or holds its manifest, or has its name and lies near.
fn package_folder(load: &mut Load, package: &str, place: &Place) -> Checked<PathBuf> {
    if let Some((_, folder)) = load.loader.options.packages.iter().rfind(|(name, _)| name == package) {
        return Ok(folder.clone());
    }
    let manifest = load.locate(&format!("package://{package}/package.xml"), place.path(), place);
    manifest.map(|manifest| files::beside(&manifest, "")).or_else(|fault| {
        let home = files::identity(place.path());
        home.ancestors().map(|folder| folder.join(package)).find(|folder| folder.is_dir()).ok_or(fault)
    })
}

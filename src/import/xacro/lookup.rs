//! Finds the files that includes and `load_yaml` name. A relative path starts from the file that is being expanded,
//! which for a macro is that of its caller.

use crate::diagnostic::{Checked, Location};
use crate::import::load::Load;
use crate::import::xml::{self, Element};
use crate::limits::XACRO_REENTRY;
use crate::paths;
use foldhash::HashMap;
use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

/// The files that are being expanded.
pub struct FileStack {
    /// Each as it was named and its identity, outermost first.
    open: Vec<(PathBuf, PathBuf)>,
    documents: HashMap<PathBuf, Rc<Element>>,
}

impl FileStack {
    pub fn new(load: &Load, root: &Path) -> Self {
        Self { open: vec![(root.to_owned(), load.files.world.identity(root))], documents: HashMap::default() }
    }

    pub fn current(&self) -> &Path {
        &self.open[self.open.len() - 1].0
    }

    /// Reads the file that the line `from` includes. Each success is to be followed by `pop`.
    pub fn push(&mut self, load: &mut Load, path: PathBuf, from: &Location) -> Checked<Rc<Element>> {
        let identity = load.files.world.identity(&path);
        let mut earlier = self.open.iter().filter(|(_, open)| *open == identity);
        // Its first name, or a ring through `..` would make the path ever longer.
        let path = earlier.next().map_or(path, |(first, _)| first.clone());
        if earlier.count() + 1 == XACRO_REENTRY.most {
            return Err(from.error(format!("{} includes itself, past {XACRO_REENTRY}", path.display())));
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
pub fn locate(load: &mut Load, address: &str, current: &Path, location: &Location) -> Checked<PathBuf> {
    if address.contains("://") || current == location.path() {
        return load.locate(address, location.path(), location);
    }
    load.locate(address, current, location)
        .or_else(|fault| load.locate(address, location.path(), location).or(Err(fault)))
}

pub fn is_pattern(address: &str) -> bool {
    address.contains(['*', '?', '['])
}

/// The files that fit a shell pattern, looked for in the same two places as by `locate`.
pub fn matching(load: &mut Load, address: &str, current: &Path, location: &Location) -> Checked<Vec<PathBuf>> {
    let paths = matching_from(load, address, current, location)?;
    if paths.is_empty() && current != location.path() {
        matching_from(load, address, location.path(), location)
    } else {
        Ok(paths)
    }
}

/// In order of name.
fn matching_from(load: &mut Load, address: &str, from: &Path, location: &Location) -> Checked<Vec<PathBuf>> {
    let (folder, pattern) = match address.strip_prefix("package://").and_then(|rest| rest.split_once('/')) {
        Some((package, rest)) => (package_folder(load, package, location)?, rest.trim_start_matches('/')),
        None => (paths::beside(from, ""), address),
    };
    let mut pattern: Vec<_> = pattern.replace('\\', "/").chars().collect();
    // To xacro, `**` is no more than `*`.
    pattern.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    let (world, options) =
        (load.files.world, glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() });
    let mut found = vec![folder];
    for step in Path::new(&String::from_iter(pattern)).components().map(|step| step.as_os_str().to_string_lossy()) {
        if !is_pattern(&step) {
            found.iter_mut().for_each(|path| path.push(&*step));
            continue;
        }
        let step = glob::Pattern::new(&step)
            .map_err(|error| location.error(format!("`{}` is not a pattern: {}", xml::excerpt(address), error.msg)))?;
        let matches_in = |folder: &PathBuf| {
            let names = world
                .list(&Path::new(".").join(folder))
                .into_iter()
                .filter_map(|entry| Some(entry.file_name()?.to_owned()));
            Vec::from_iter(
                names.filter(|name| step.matches_with(&name.to_string_lossy(), options)).map(|name| folder.join(name)),
            )
        };
        found = found.iter().flat_map(matches_in).collect();
    }
    found.retain(|path| world.is_file(path));
    found.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(found)
}

/// The folder that is given for a package, or holds its manifest, or has its name and lies near.
fn package_folder(load: &mut Load, package: &str, location: &Location) -> Checked<PathBuf> {
    if let Some((_, folder)) = load.options.packages.iter().rfind(|(name, _)| name == package) {
        return Ok(folder.clone());
    }
    let manifest = load.locate(&format!("package://{package}/package.xml"), location.path(), location);
    manifest.map(|manifest| paths::beside(&manifest, "")).or_else(|fault| {
        let home = load.files.world.identity(location.path());
        home.ancestors()
            .map(|folder| folder.join(package))
            .find(|folder| load.files.world.is_folder(folder))
            .ok_or(fault)
    })
}

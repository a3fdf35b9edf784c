//! Every file that a model names, drawn or not, so that no command writes over one.
//!
//! A load only notes the addresses that it passes. They are followed when an output would replace some file.

use super::files::{self, Files};
use super::locate::Locator;
use super::{Loaded, address, mesh, xml};
use rayon::prelude::*;
use std::{
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
    sync::OnceLock,
};

/// Addresses, each with the file that holds it.
pub type Addresses = BTreeSet<(PathBuf, String)>;

/// The files of one model.
pub struct Inputs {
    read: Vec<PathBuf>,
    addresses: Addresses,
    packages: Vec<(String, PathBuf)>,
    /// By their canonical paths.
    all: OnceLock<HashSet<PathBuf>>,
}

impl Inputs {
    /// `packages` are the folders that the load was given.
    pub fn of(loaded: &Loaded, packages: &[(String, PathBuf)]) -> Self {
        let read = loaded.files.keys().filter(|_| !loaded.built_in).cloned().collect();
        Self { read, addresses: loaded.addresses.clone(), packages: packages.to_vec(), all: OnceLock::new() }
    }

    /// Whether there is a file at `path`, and it is one of them.
    pub fn contains(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|file| self.all.get_or_init(|| self.find_all()).contains(&file))
    }

    fn find_all(&self) -> HashSet<PathBuf> {
        let mut locator = Locator::new(self.packages.clone());
        let (mut paths, mut addresses) = (self.read.clone(), self.addresses.clone());
        let (mut all, mut visited) = (HashSet::new(), HashSet::new());
        while !(paths.is_empty() && addresses.is_empty()) {
            paths.extend(addresses.iter().filter_map(|(from, address)| locator.find(address, from)));
            // Through a symlink, one file's relative paths start from another folder.
            paths.retain(|path| {
                let Ok(file) = path.canonicalize() else { return false };
                all.insert(file.clone());
                visited.insert((file, files::identity(&files::beside(path, "."))))
            });
            addresses = paths.par_iter().flat_map_iter(|path| addresses_in(path)).collect();
            paths = paths.par_iter().flat_map_iter(|path| mesh::companions(path)).collect();
        }
        all
    }
}

/// Those of a description as it is written, which takes in the branches that xacro left out.
fn addresses_in(path: &Path) -> Vec<(PathBuf, String)> {
    let is_description = matches!(&*files::extension(path), "urdf" | "xacro" | "gazebo" | "sdf" | "xml");
    let bytes = is_description.then(|| Files::default().bytes(path).ok()).flatten();
    let root = bytes.and_then(|bytes| xml::parse(files::decode(path, &bytes, None).span()).ok());
    root.iter().flat_map(address::all_in).map(|address| (path.to_owned(), address)).collect()
}

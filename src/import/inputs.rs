//! Every file that a model names, drawn or not, so that no command writes over one.
//!
//! A load only notes the addresses that it passes. They are followed when an output would replace some file.

use super::address::{self, Addresses};
use super::files::{self, Files};
use super::locate::Locator;
use super::world::{Disk, World};
use super::{mesh, xml};
use crate::paths;
use rayon::prelude::*;
use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::OnceLock,
};

/// The files of one model.
pub struct Inputs {
    read: Vec<PathBuf>,
    /// What its robots name, needed or not.
    pub addresses: Addresses,
    packages: Vec<(String, PathBuf)>,
    /// By their canonical paths.
    all: OnceLock<HashSet<PathBuf>>,
}

impl Inputs {
    /// `packages` are the folders that the load was given.
    pub fn new(read: Vec<PathBuf>, addresses: Addresses, packages: Vec<(String, PathBuf)>) -> Self {
        Self { read, addresses, packages, all: OnceLock::new() }
    }

    /// Whether there is a file at `path`, and it is one of them.
    pub fn contains(&self, path: &Path) -> bool {
        Disk.stamp(path).is_some() && self.all.get_or_init(|| self.find_all()).contains(&Disk.identity(path))
    }

    fn find_all(&self) -> HashSet<PathBuf> {
        let mut locator = Locator::new(&Disk, self.packages.clone());
        let (mut paths, mut addresses) = (self.read.clone(), self.addresses.clone());
        let (mut all, mut visited) = (HashSet::new(), HashSet::new());
        while !(paths.is_empty() && addresses.is_empty()) {
            paths.extend(addresses.iter().filter_map(|(from, address)| locator.find(address, from)));
            // Through a symlink, one file's relative paths start from another folder.
            paths.retain(|path| {
                let Some(file) = Disk.stamp(path).map(|_| Disk.identity(path)) else { return false };
                all.insert(file.clone());
                visited.insert((file, Disk.identity(&paths::beside(path, "."))))
            });
            addresses = paths.par_iter().flat_map_iter(|path| addresses_in(path)).collect();
            paths = paths.par_iter().flat_map_iter(|path| mesh::companions(&Disk, path)).collect();
        }
        all
    }
}

/// The addresses in a description as it is written, including branches that xacro left out.
fn addresses_in(path: &Path) -> Vec<(PathBuf, String)> {
    let is_description = matches!(&*paths::extension(path), "urdf" | "xacro" | "gazebo" | "sdf" | "xml");
    let bytes = is_description.then(|| Files::new(&Disk).bytes(path).ok()).flatten();
    let root = bytes.and_then(|bytes| xml::parse(files::decode(path, &bytes, None).span()).ok());
    root.iter().flat_map(address::all_in).map(|address| (path.to_owned(), address)).collect()
}

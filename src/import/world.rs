//! All that a reader may ask of the outside world.

use crate::limits::FILE_MIB;
use std::{
    ffi::OsString,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub trait World: Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What is at a path, if anything.
    fn stamp(&self, path: &Path) -> Option<Stamp>;

    /// What is in a folder, in order of name.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The same for every path to one file.
    fn identity(&self, path: &Path) -> PathBuf;

    /// An environment variable.
    fn variable(&self, name: &str) -> Option<OsString>;

    fn is_file(&self, path: &Path) -> bool {
        self.stamp(path).is_some_and(|stamp| stamp.is_file)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.stamp(path).is_some_and(|stamp| stamp.is_folder)
    }
}

/// Enough of a file's metadata to tell that it has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// A pipe or a device is neither.
    pub is_file: bool,
    pub is_folder: bool,
    pub length: u64,
    /// When it was modified, and created.
    pub times: [Option<SystemTime>; 2],
}

/// The real file system and environment.
pub struct Disk;

impl World for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        const MOST_BYTES: u64 = (FILE_MIB.most as u64) << 20;
        let file = fs::File::open(path)?;
        let length = file.metadata()?.len();
        let mut bytes = Vec::new();
        if length <= MOST_BYTES {
            bytes.reserve_exact(length as usize);
            // A pipe or a device has no length to go by.
            file.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        }
        if length.max(bytes.len() as u64) > MOST_BYTES {
            Err(io::Error::other(format!("it is larger than {FILE_MIB}")))
        } else {
            Ok(bytes)
        }
    }

    fn stamp(&self, path: &Path) -> Option<Stamp> {
        let found = fs::metadata(path).ok()?;
        let times = [found.modified().ok(), found.created().ok()];
        Some(Stamp { is_file: found.is_file(), is_folder: found.is_dir(), length: found.len(), times })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        entries.sort();
        entries
    }

    fn identity(&self, path: &Path) -> PathBuf {
        crate::paths::canonical(path)
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        std::env::var_os(name)
    }
}

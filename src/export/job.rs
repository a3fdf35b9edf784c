//! An export in progress, and the files that it writes.

use super::stamp;
use crate::kinematics::{Mechanism, State};
use crate::model::Model;
use crate::output::Staged;
use crate::paths;
use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub struct Job<'a> {
    pub mechanism: &'a Mechanism,
    pub model: &'a Model,
    pub state: &'a State,
    pub path: &'a Path,
    /// What goes before the path of each mesh in a URDF file.
    pub mesh_prefix: &'a str,
    /// Whether to replace a model or a side file that is not as armini wrote it.
    pub force: bool,
    /// Fails for a file that must not be replaced.
    pub protect: &'a dyn Fn(&Path) -> io::Result<()>,
    pub staged: Staged,
    pub side_files: Vec<PathBuf>,
}

impl Job<'_> {
    /// Writes the file that was asked for. It comes last, so that it never names a file that is not there yet.
    pub fn plain_file(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        self.staged.add(self.path, write)
    }

    /// Writes a file that starts with a blank stamp, unless that would lose someone's work.
    pub fn stamped_file(&mut self, path: &Path, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        (self.protect)(path)?;
        stamp::stage(&mut self.staged, path, self.force, write)
    }

    /// Writes a stamped file beside the output, or in a folder beside it.
    pub fn side_file(&mut self, name: &str, write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        let path = self.side_path(name)?;
        self.stamped_file(&path, write)?;
        self.side_files.push(path);
        Ok(())
    }

    /// The same for bytes that cannot take a stamp. A file that already holds them is left as it is.
    pub fn copied_file(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.side_path(name)?;
        if self.side_files.contains(&path) {
            return Ok(());
        }
        let has_length = fs::metadata(&path).is_ok_and(|old| old.len() == bytes.len() as u64);
        if !(has_length && fs::read(&path)? == bytes) {
            (self.protect)(&path)?;
            let is_free = self.force || !path.exists();
            self.staged.add(&path, |out| if is_free { out.write_all(bytes) } else { Err(stamp::not_ours()) })?;
        }
        self.side_files.push(path);
        Ok(())
    }

    fn side_path(&mut self, name: &str) -> io::Result<PathBuf> {
        // The output's own folder is not made, since its name may be mistyped.
        if let Some((folder, _)) = name.split_once('/').filter(|_| paths::beside(self.path, ".").is_dir()) {
            self.staged.add_folder(&paths::beside(self.path, folder))?;
        }
        Ok(paths::beside(self.path, name))
    }
}

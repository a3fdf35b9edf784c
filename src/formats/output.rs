//! Writes files so that they appear whole or not at all.

use super::files;
use std::{
    collections::BTreeSet,
    fs, io,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};
use tempfile::TempPath;

/// The temporary files that exist now, for an interrupt to remove.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every half-written file, and ends the process before another can be made.
pub fn abandon_and_exit(status: i32) -> ! {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    std::process::exit(status)
}

/// Files that are written under temporary names, and take their own together. Dropping it removes them.
#[derive(Default)]
pub struct Staged {
    files: Vec<(TempPath, PathBuf)>,
}

impl Staged {
    /// Writes what is to become `path`.
    pub fn add(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        // Through a symlink, it is the target that is replaced.
        let path = files::identity(path);
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut unfinished = unfinished();
        // The default would be readable by its owner alone.
        let create = |temporary: &Path| fs::File::create_new(temporary);
        let (file, temporary) = tempfile::Builder::new().prefix(".armini-").make_in(folder, create)?.into_parts();
        unfinished.insert(temporary.to_path_buf());
        drop(unfinished);
        self.files.push((temporary, path));
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.flush()
    }

    /// Gives the files their names, in the order that they were added, replacing any that are there.
    pub fn replace(self) -> io::Result<()> {
        self.finish(|temporary, path| temporary.persist(path))
    }

    /// The same, but it fails rather than replace a file.
    pub fn create(self) -> io::Result<()> {
        self.finish(|temporary, path| temporary.persist_noclobber(path))
    }

    fn finish(mut self, name: fn(TempPath, &Path) -> Result<(), tempfile::PathPersistError>) -> io::Result<()> {
        let mut unfinished = unfinished();
        self.files.iter().for_each(|(temporary, _)| _ = unfinished.remove(&**temporary));
        self.files.drain(..).try_for_each(|(temporary, path)| Ok(name(temporary, &path)?))
    }
}

//! Writes files so that they appear whole or not at all.

use crate::paths;
use std::{
    collections::BTreeSet,
    fs, io,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};
use tempfile::{PathPersistError, TempPath};

/// The temporary files and new folders that exist now, for an interrupt to remove.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every half-written file, and ends the process before another can be made.
pub fn abandon_and_exit(status: i32) -> ! {
    let unfinished = unfinished();
    unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
    unfinished.iter().rev().for_each(|path| drop(fs::remove_dir(path)));
    std::process::exit(status)
}

/// Writes one file, in place of any that has its name.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut staged = Staged::default();
    staged.add(path, write)?;
    staged.replace()
}

/// The same for a file that another program writes. `write` is given its temporary name.
pub fn save_by_name(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let mut staged = Staged::default();
    staged.add(path, |_| Ok(()))?;
    write(&staged.files[0].0).map_err(cannot_write(path))?;
    staged.replace()
}

/// Writes one file as `name(1)`, or under the next number that is free once it is written. Returns that name.
pub fn save_numbered(
    name: impl Fn(u64) -> PathBuf,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let mut number = 1;
    let mut temporary = write_beside(&name(number), None, write).map_err(cannot_write(&name(number)))?;
    let mut unfinished = unfinished();
    unfinished.remove(&*temporary);
    while let Err(PathPersistError { error, path }) = temporary.persist_noclobber(name(number)) {
        if error.kind() != io::ErrorKind::AlreadyExists {
            return Err(cannot_write(&name(number))(error));
        }
        (temporary, number) = (path, number + 1);
    }
    Ok(name(number))
}

/// Files that are written under temporary names, and take their own together. Dropping it removes them.
#[derive(Default)]
pub struct Staged {
    files: Vec<(TempPath, PathBuf)>,
    /// The folders that were made for them, outermost first.
    folders: Vec<PathBuf>,
}

impl Staged {
    /// Makes a folder, and those around it, where they are missing.
    pub fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists());
        let missing: Vec<_> = missing.map(Path::to_owned).collect();
        let mut unfinished = unfinished();
        unfinished.extend(missing.clone());
        self.folders.extend(missing.into_iter().rev());
        fs::create_dir_all(folder).map_err(cannot_write(folder))
    }

    /// Writes what is to become `path`.
    pub fn add(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        // Through a symlink, it is the target that is replaced.
        let target = paths::canonical(path);
        let written = mode_to_keep(&target).and_then(|mode| write_beside(&target, mode, write));
        self.files.push((written.map_err(cannot_write(path))?, target));
        Ok(())
    }

    /// Gives the files their names, in the order that they were added, replacing any that are there.
    pub fn replace(self) -> io::Result<()> {
        self.finish(|temporary, path| temporary.persist(path))
    }

    /// The same, but it fails rather than replace a file.
    pub fn create(self) -> io::Result<()> {
        self.finish(|temporary, path| temporary.persist_noclobber(path))
    }

    fn finish(mut self, name: fn(TempPath, &Path) -> Result<(), PathPersistError>) -> io::Result<()> {
        let mut unfinished = unfinished();
        for (temporary, path) in self.files.drain(..) {
            unfinished.remove(&*temporary);
            name(temporary, &path).map_err(|failure| cannot_write(&path)(failure.error))?;
        }
        self.folders.drain(..).for_each(|folder| _ = unfinished.remove(&folder));
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.files.clear();
        self.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// The permissions of the file that is to be replaced, if there is one. It fails if that file may not be written.
fn mode_to_keep(path: &Path) -> io::Result<Option<fs::Permissions>> {
    let Ok(old) = fs::metadata(path) else { return Ok(None) };
    if !old.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    // A rename asks only the folder's permission, and root may open any file.
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if old.permissions().readonly() || fs::File::options().write(true).open(path).is_err_and(is_denied) {
        return Err(io::Error::other("it is write-protected"));
    }
    Ok(Some(old.permissions()))
}

/// Writes a temporary file in the folder of `path`.
fn write_beside(
    path: &Path,
    mode: Option<fs::Permissions>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut unfinished = unfinished();
    // The default would be readable by its owner alone.
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let (file, temporary) = tempfile::Builder::new().prefix(".armini-").make_in(folder, create)?.into_parts();
    unfinished.insert(temporary.to_path_buf());
    drop(unfinished);
    mode.map_or(Ok(()), |mode| file.set_permissions(mode))?;
    let mut buffered = BufWriter::new(file);
    write(&mut buffered)?;
    buffered.flush()?;
    Ok(temporary)
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write {}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_saves_at_once_take_two_names() {
        let folder = tempfile::tempdir().unwrap();
        let name = |number| folder.path().join(format!("arm-{number}.gif"));
        let slow = save_numbered(name, |out| {
            assert_eq!(save_numbered(name, |out| out.write_all(b"quick"))?, name(1));
            out.write_all(b"slow")
        });
        assert_eq!(slow.unwrap(), name(2));
        assert_eq!([1, 2].map(|number| fs::read_to_string(name(number)).unwrap()), ["quick", "slow"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}

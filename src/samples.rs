//! The models that are built in. [`load`](crate::load) opens one by its name.

pub use crate::import::built_in::{DEFAULT, names};

use crate::diagnostic::{Checked, Diagnostic};
use crate::import::{Loader, built_in};
use crate::output::Staged;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// The text of a sample's own file.
pub fn text(name: &str) -> Option<&'static str> {
    built_in::file(&built_in::find(name)?)
}

/// Writes a sample, or else a starter, to `path`, with the files that it includes beside it. It never replaces a file.
/// Returns the files that it wrote.
pub fn copy(sample: Option<&str>, path: &Path) -> Checked<Vec<PathBuf>> {
    let original = match sample {
        Some(name) => built_in::find(name.trim_end_matches(".ini"))
            .ok_or_else(|| Diagnostic::error(format!("there is no sample `{name}`")).suggest(name, names()))?,
        None => built_in::STARTER.into(),
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    let included = Loader::default().load_built_in(&original).files.into_keys().filter(|piece| *piece != original);
    let mut copies: Vec<_> =
        included.filter_map(|piece| Some((folder.join(&piece), built_in::file(&piece)?))).collect();
    // An earlier copy of the same sample may have brought a piece already.
    copies.retain(|(path, text)| !fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()));
    copies.extend(built_in::file(&original).map(|text| (path.to_owned(), text)));
    if let Some((taken, _)) = copies.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(Diagnostic::error(format!("{} already exists, and `new` never replaces a file", taken.display())));
    }
    write_all(&copies).map_err(|error| Diagnostic::error(error.to_string()))?;
    Ok(copies.into_iter().map(|(path, _)| path).collect())
}

fn write_all(files: &[(PathBuf, &str)]) -> io::Result<()> {
    let mut staged = Staged::default();
    for (path, text) in files {
        path.parent().into_iter().try_for_each(|folder| staged.add_folder(folder))?;
        staged.add(path, |out| out.write_all(text.as_bytes()))?;
    }
    staged.create()
}

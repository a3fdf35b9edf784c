//! Small helps for file names.

use std::path::{Path, PathBuf};

/// The path that `written` means in the file `from`. Either slash separates folders.
pub fn beside(from: &Path, written: &str) -> PathBuf {
    from.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"))
}

/// The same for every path to one file on the disk.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The canonical folder of a file, which need not be there.
pub fn folder_of(file: &Path) -> PathBuf {
    canonical(&beside(file, "."))
}

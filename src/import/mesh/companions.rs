//! Where to look for a file that a mesh file names.

use crate::paths;
use std::path::{Path, PathBuf};

/// Where a file that `from` names may be. Exporters often write the path that it had on their own machine.
pub(super) fn candidates(from: &Path, written: &str) -> [PathBuf; 3] {
    let written = written.trim().trim_start_matches("file://");
    let decoded = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    let name = decoded.rsplit(['/', '\\']).next().unwrap_or_default();
    [written, &decoded, name].map(|path| paths::beside(from, path))
}

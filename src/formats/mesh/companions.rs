//! The files that a mesh file names: materials, images and buffers.

use super::{MeshFormat, collada, gltf, mtl, obj};
use crate::formats::files::{self, Files};
use std::path::{Path, PathBuf};

/// Where a file that `from` names may be. Exporters often write the path that it had on their own machine.
pub(super) fn candidates(from: &Path, written: &str) -> [PathBuf; 3] {
    let written = written.trim().trim_start_matches("file://");
    let decoded = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
    let name = decoded.rsplit(['/', '\\']).next().unwrap_or_default();
    [written, &decoded, name].map(|path| files::beside(from, path))
}

/// Every file that a mesh names and that exists, whether or not it is needed to draw the mesh.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let bytes = |path: &Path| Files::default().bytes(path).unwrap_or_default();
    let text = |path: &Path| files::decode(path, &bytes(path), None);
    let find = |from: &Path, names: &[String]| -> Vec<_> {
        names.iter().filter_map(|name| candidates(from, name).into_iter().find(|path| path.is_file())).collect()
    };
    match MeshFormat::of(path) {
        None | Some(MeshFormat::Stl) => Vec::new(),
        Some(MeshFormat::Collada(_)) => find(path, &collada::named_files(text(path).span())),
        Some(MeshFormat::Gltf) => find(path, &gltf::named_files(&bytes(path))),
        Some(MeshFormat::Obj) => {
            let mut found = find(path, &obj::libraries(path, text(path).span()));
            for library in found.clone() {
                let images = mtl::images(text(&library).span());
                found.extend([library.as_path(), path].into_iter().flat_map(|from| find(from, &images)));
            }
            found
        }
    }
}

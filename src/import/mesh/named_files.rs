//! The files that a mesh file names: materials, images and buffers.

use super::companions::candidates;
use super::{MeshFormat, collada, gltf, mtl, obj};
use crate::import::files::{self, Files};
use crate::import::world::World;
use std::path::{Path, PathBuf};

/// Every file that a mesh names and that exists, whether or not it is needed to draw the mesh.
pub fn companions(world: &'static dyn World, path: &Path) -> Vec<PathBuf> {
    let bytes = |path: &Path| Files::new(world).bytes(path).unwrap_or_default();
    let text = |path: &Path| files::decode(path, &bytes(path), None);
    let find = |from: &Path, names: &[String]| -> Vec<_> {
        names.iter().filter_map(|name| candidates(from, name).into_iter().find(|path| world.is_file(path))).collect()
    };
    match MeshFormat::of(path) {
        None | Some(MeshFormat::Stl) => Vec::new(),
        Some(MeshFormat::Collada(_)) => find(path, &collada::named_files(text(path).span())),
        Some(MeshFormat::Gltf) => find(path, &gltf::named_files(&bytes(path))),
        Some(MeshFormat::Obj) => {
            let mut found = find(path, &obj::libraries(world, path, text(path).span()));
            for library in found.clone() {
                let images = mtl::images(text(&library).span());
                found.extend([library.as_path(), path].into_iter().flat_map(|from| find(from, &images)));
            }
            found
        }
    }
}

//! Mesh files, as welded meshes of one colour each.
//!
//! The readers are our own, because those on crates.io each fail on files that robots ship with, or panic on corrupt
//! ones. Each hands its faces to a [`Welder`], and none trusts a count or an index that it has not checked.

mod cache;
mod collada;
mod companions;
mod gltf;
mod holes;
mod images;
mod mtl;
mod named_files;
mod obj;
mod statements;
mod stl;
mod weld;

pub use cache::MeshCache;
pub use named_files::companions;

use super::files::{self, Files};
use crate::appearance::{Color, Keyword};
use crate::diagnostic::{Checked, Diagnostic, Location, list};
use crate::geometry::{Mesh, Point, Rotation, Transform, Vector};
use crate::model::{Geom, Material, ObjectId, Part, Primitive, Role, Shape, Unit, Up};
use crate::paths;
use crate::texture::{Texture, TextureImage};
use images::ImageCache;
use std::{
    hash::BuildHasher,
    path::{Path, PathBuf},
    sync::Arc,
};
use weld::Welder;

/// What becomes of a COLLADA file's `<up_axis>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColladaUp {
    /// The coordinates are taken as they are, as in RViz.
    #[default]
    Ignore,
    /// The file's up is turned to the model's.
    File,
}

impl Keyword for ColladaUp {
    const WORDS: &[(&str, Self)] = &[("ignore", Self::Ignore), ("file", Self::File)];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeshFormat {
    Stl,
    Obj,
    /// With the direction that is up in it, if that is heeded.
    Collada(Option<Vector>),
    Gltf,
}

impl Keyword for MeshFormat {
    const WORDS: &[(&str, Self)] = &[
        ("stl", Self::Stl),
        ("obj", Self::Obj),
        ("dae", Self::Collada(None)),
        ("gltf", Self::Gltf),
        ("glb", Self::Gltf),
    ];
}

impl MeshFormat {
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_word(&paths::extension(path))
    }

    /// From the file's coordinates to those of a model. STL and OBJ have no unit and no up.
    pub fn fit(self, gltf_up: Up, up: Up, unit: Unit) -> Transform {
        let from_metres = Transform::new_scaling(1.0 / unit.metres());
        match self {
            Self::Stl | Self::Obj => Transform::identity(),
            Self::Collada(None) => from_metres,
            Self::Collada(Some(own_up)) => {
                let to_y = Rotation::rotation_between(&own_up, &Vector::y()).unwrap_or_default();
                (Up::Y.turn_to(up) * to_y).to_homogeneous() * from_metres
            }
            Self::Gltf => gltf_up.turn_to(up).to_homogeneous() * from_metres,
        }
    }
}

/// What a mesh file holds.
pub struct MeshFile {
    path: Arc<Path>,
    pub format: MeshFormat,
    pieces: Vec<Piece>,
    /// Nearly always true, since real meshes are often open or inconsistently wound.
    two_sided: bool,
    warnings: Vec<String>,
}

/// The faces of one material.
struct Piece {
    mesh: Arc<Mesh>,
    material: OwnMaterial,
}

/// What a mesh file says of how some faces look.
#[derive(Clone)]
struct OwnMaterial {
    color: Option<Color>,
    opacity: f32,
    texture: Option<Arc<Texture>>,
}

impl Default for OwnMaterial {
    fn default() -> Self {
        Self { color: None, opacity: 1.0, texture: None }
    }
}

impl OwnMaterial {
    fn new(color: Option<Color>, opacity: f64, texture: Option<Texture>) -> Self {
        let color = color.or(texture.is_some().then_some(Color::WHITE));
        Self { color, opacity: opacity.clamp(0.0, 1.0) as f32, texture: texture.map(Arc::new) }
    }
}

impl MeshFile {
    pub fn triangle_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.mesh.triangles.len()).sum()
    }

    /// Its pieces on an object. Those with no colour of their own take `color`.
    pub fn geoms(
        &self,
        object: ObjectId,
        transform: Transform,
        color: Color,
        role: Role,
        location: &Location,
    ) -> impl Iterator<Item = Geom> {
        self.parts(transform).zip(&self.pieces).map(move |(part, Piece { material: own, .. })| Geom {
            object: Some(object),
            shape: Shape::Rigid(part),
            role,
            material: Material {
                color: own.color.unwrap_or(color),
                two_sided: self.two_sided,
                opacity: own.opacity,
                texture: own.texture.clone(),
            },
            location: location.clone(),
        })
    }

    pub fn parts(&self, transform: Transform) -> impl Iterator<Item = Part> {
        self.pieces.iter().enumerate().map(move |(index, piece)| {
            let OwnMaterial { color: own_color, opacity: own_opacity, .. } = piece.material;
            let primitive = Primitive::File { path: self.path.clone(), piece: index, own_color, own_opacity };
            Part { mesh: piece.mesh.clone(), transform, primitive }
        })
    }
}

/// What the readers share.
struct MeshReading<'a> {
    path: &'a Path,
    files: &'a mut Files,
    welder: Welder,
    warnings: Vec<String>,
    images: &'a ImageCache,
}

/// With `keeps_uvs`, faces keep their texture coordinates even if they have no texture of their own.
fn read(
    path: &Path,
    files: &mut Files,
    images: &ImageCache,
    collada_up: ColladaUp,
    keeps_uvs: bool,
) -> Checked<MeshFile> {
    let bytes = files.bytes(path).map_err(|error| corrupt(error.to_string()))?;
    let mut format = MeshFormat::of(path)
        .ok_or_else(|| corrupt(format!("its name must end in one of {}", list(MeshFormat::words()))))?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(corrupt("it is only a Git LFS pointer").hint("fetch the mesh with `git lfs pull`"));
    }
    if bytes.is_empty() {
        return Err(corrupt("it is empty"));
    }
    let mut reading = MeshReading { path, files, welder: Welder::new(keeps_uvs), warnings: Vec::new(), images };
    let text = || files::decode(path, &bytes, None);
    match format {
        MeshFormat::Stl => stl::read(&mut reading, &bytes),
        MeshFormat::Obj => obj::read(&mut reading, text().span()),
        MeshFormat::Collada(_) => collada::read(&mut reading, text().span())
            .map(|up| format = MeshFormat::Collada((collada_up == ColladaUp::File).then_some(up))),
        MeshFormat::Gltf => gltf::read(&mut reading, &bytes),
    }?;
    let pieces = reading.welder.finish();
    if pieces.is_empty() {
        if format != MeshFormat::Stl || !stl::is_blank(&bytes) {
            return Err(no_faces());
        }
        reading.warnings.push(format!("{} has no faces, so nothing is drawn", path.display()));
    }
    let two_sided = pieces.len() == 1 || !has_own_backs(&pieces);
    Ok(MeshFile { path: path.into(), format, pieces, two_sided, warnings: reading.warnings })
}

/// Whether each triangle has a twin that faces the other way. SketchUp paints the backs of faces so, and the two
/// colours would fight if both were drawn from both sides.
fn has_own_backs(pieces: &[Piece]) -> bool {
    let hasher = foldhash::quality::FixedState::default();
    let balance = |corners: [Point; 3]| {
        let [a, b, c] = corners.map(|corner| hasher.hash_one(corner.coords.map(|x| (x + 0.0).to_bits()).data.0));
        // It changes sign with the winding, and stays the same whichever corner comes first.
        a.wrapping_sub(b).wrapping_mul(b.wrapping_sub(c)).wrapping_mul(c.wrapping_sub(a))
    };
    // Cubed, because the plain products cancel over any closed surface.
    let cubed = |triangle| balance(triangle).wrapping_pow(3);
    pieces.iter().flat_map(|piece| piece.mesh.corners()).map(cubed).fold(0, u64::wrapping_add) == 0
}

/// Why a mesh cannot be read. The cache adds which mesh it is.
fn corrupt(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(cause)
}

fn no_faces() -> Diagnostic {
    corrupt("it is empty: it has no faces")
}

/// Multiplies two colours.
fn product(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    std::array::from_fn(|channel| a[channel] * b[channel])
}

impl MeshReading<'_> {
    /// A file that this one names.
    fn companion(&mut self, written: &str) -> PathBuf {
        let world = self.files.world;
        let paths = companions::candidates(self.path, written);
        let found = paths.iter().inspect(|path| _ = self.files.note(path)).find(|path| world.is_file(path));
        found.unwrap_or(&paths[0]).clone()
    }

    /// An image file that this one names, or `None` and a warning.
    fn image(&mut self, written: &str, uses_alpha: bool) -> Option<Arc<TextureImage>> {
        let path = self.companion(written);
        self.images.get(self.files, &path, uses_alpha).map_err(|warning| self.warn_once(warning)).ok()
    }

    fn warn_once(&mut self, warning: String) {
        // Only the first few are shown.
        if !self.warnings.iter().take(10).any(|earlier| *earlier == warning) {
            self.warnings.push(warning);
        }
    }
}

#[cfg(test)]
mod tests;

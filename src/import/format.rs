//! Which reader a file goes to.

use super::mesh::MeshFormat;
use super::xml;
use crate::paths;
use std::path::Path;

/// The kinds of file that a model is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelFormat {
    /// armini's own.
    Ini,
    /// URDF or xacro.
    Urdf,
    /// MuJoCo's XML.
    Mjcf,
    /// STL, OBJ, COLLADA or glTF.
    Mesh,
}

impl ModelFormat {
    /// The format of any file that has this name, unless that depends on what it holds.
    pub fn of_name(path: &Path) -> Option<Self> {
        match &*paths::extension(path) {
            "ini" => Some(Self::Ini),
            "urdf" | "xacro" => Some(Self::Urdf),
            _ => MeshFormat::of(path).map(|_| Self::Mesh),
        }
    }

    pub(super) fn of_text(text: &str) -> Self {
        match text.trim_start().starts_with('<').then(|| xml::root_name(text)) {
            Some(Some("mujoco" | "mujocoinclude")) => Self::Mjcf,
            Some(_) => Self::Urdf,
            None => Self::Ini,
        }
    }
}

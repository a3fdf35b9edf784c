//! What is given to a load from outside its files.

use super::mesh::ColladaUp;
use crate::diagnostic::Location;
use crate::model::Up;
use std::path::PathBuf;

/// What a model's own files do not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// Names and values that replace those of `[PARAMS]`, or of a xacro file's arguments.
    pub params: Vec<(String, String)>,
    /// Names and formulas of measures, which are added to those of `[MEASURES]` or replace them.
    pub measures: Vec<(String, String)>,
    /// The folder of each ROS package that is not to be searched for.
    pub packages: Vec<(String, PathBuf)>,
    /// The SRDF of a URDF file, in place of one that would be found.
    pub srdf: Option<PathBuf>,
    /// Which way is up in glTF meshes.
    pub gltf_up: Up,
    /// Whether COLLADA meshes are turned by their `<up_axis>`.
    pub collada_up: ColladaUp,
    /// A file with up to this many planes is checked for planes wound against their neighbours, which is slow.
    pub checked_planes: usize,
}

impl LoadOptions {
    /// Those of the outermost file.
    pub(super) fn arguments(&self) -> Vec<Argument> {
        let argument =
            |(name, value): &(String, String)| Argument { name: name.clone(), value: value.clone(), location: None };
        self.params.iter().map(argument).collect()
    }
}

/// A value for one of a file's params, from the command line or from the line that includes it.
pub struct Argument {
    pub name: String,
    pub value: String,
    pub location: Option<Location>,
}

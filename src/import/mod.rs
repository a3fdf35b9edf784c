//! From files to a model. `loader` chooses a reader; each reader fills in a draft, and sees the outside only through a
//! `World`.

mod address;
mod budget;
pub mod built_in;
mod cut_cache;
mod files;
mod format;
mod fresh_names;
pub mod ini;
mod inputs;
mod load;
mod loader;
mod locate;
mod lone_mesh;
mod mesh;
mod mjcf;
mod options;
mod recording;
mod robot_poses;
mod solids;
#[cfg(test)]
mod testing;
mod textures;
pub mod urdf;
mod world;
mod xacro;
pub mod xml;

pub use files::Stamps;
pub use format::ModelFormat;
pub use loader::{Loaded, Loader};
pub use mesh::{ColladaUp, MeshFormat};
pub use options::LoadOptions;
pub use recording::{AngleUnit, RecordedStates, RecordingReader};
pub use world::{Disk, World};

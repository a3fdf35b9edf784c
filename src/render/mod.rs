//! Meshes and lines, seen through a camera, become pixels.
//!
//! A frame goes through a folder a stage:
//!
//! | | |
//! |---|---|
//! | `prepared` | once a mesh: its triangles are sorted into packets of 16, with boxes around them |
//! | `binned` | once a frame: what the camera may see is listed for each tile of the picture, near to far |
//! | `raster` | once a tile: the nearest triangle is found for each sample |
//! | `shade` | once a tile: samples become pixels |
//! | `studio` | the same for the default style, after a look at the items from each light |
//! | `line_buffer` | once a tile: edges and traces are drawn over them |
//!
//! No tile depends on another, and the kernels use only arithmetic that IEEE 754 defines exactly, so a picture
//! depends on neither the number of threads nor the instruction set. `docs/rendering.md` explains the maths.

mod binning;
mod camera;
mod flush;
mod image;
mod lanes;
mod lines;
mod list;
mod orbit;
mod pick;
mod prepared_mesh;
mod raster;
mod renderer;
mod rgba;
mod settings;
mod shade;
mod studio;
mod tiles;
mod worker_pool;

pub use camera::{Camera, Lens, Ray};
pub use flush::depth_biases;
pub use image::Image;
pub use list::{DrawList, Item, Line, Stage};
pub use pick::Hit;
pub use prepared_mesh::PreparedMesh;
pub use renderer::Renderer;
pub use settings::{RenderSettings, backdrop};

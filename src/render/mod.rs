//! A tiled software rasteriser: draws meshes and lines, seen through a camera, into pixels.
//!
//! Each stage has a folder:
//!
//! | | |
//! |---|---|
//! | `prepared_mesh` | once a mesh: groups its triangles into packets of 16 and meshlets of 256, with bounds |
//! | `binning` | once a frame: culls meshlets, and lists the rest for each tile, near to far |
//! | `raster` | once a tile: finds the nearest triangle at each sample |
//! | `shade` | once a tile: turns samples into pixels |
//! | `studio` | the same for the default style, with a G-buffer and shadow maps |
//! | `translucent` | once a tile: runs those stages again for each layer of translucent faces |
//! | `lines` | once a tile: draws edges and traces over the pixels |
//!
//! No tile depends on another, and the kernels use only arithmetic that IEEE 754 defines exactly. So a picture does not
//! depend on the number of threads, and depends on the instruction set only where that has no fused multiply-add.
//! `docs/rendering.md` explains the maths.

mod binning;
mod camera;
mod flush;
mod image;
mod instruction_set;
mod lanes;
mod lines;
mod list;
mod orbit;
mod pick;
mod prepared_mesh;
mod raster;
mod renderer;
mod rgba;
mod samples;
mod settings;
mod shade;
mod sparse;
mod studio;
mod tiles;
mod translucent;
mod worker_pool;

pub use camera::{Camera, Lens, Ray};
pub use flush::depth_biases;
pub use image::Image;
pub use instruction_set::chosen_level;
pub use list::{DrawList, Item, Line, Stage};
pub use pick::Hit;
pub use prepared_mesh::PreparedMesh;
pub use renderer::Renderer;
pub use settings::{RenderSettings, WARNING, backdrop, mix};

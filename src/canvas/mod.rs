//! 2D drawing: panels, lines, discs and text. They are recorded in a display list, which `raster` draws over a
//! picture and `svg` writes as vectors.

mod display_list;
mod font;
mod raster;
mod rect;
mod svg;

pub use display_list::{DisplayList, Paint, Stroke};
pub use font::Font;
pub use raster::{Rasterizer, lay_over};
pub use rect::Rect;
pub use svg::{SvgWriter, write_svg};

/// A position in pixels. Pixel centres are at halves.
pub type Pixel = nalgebra::Point2<f64>;

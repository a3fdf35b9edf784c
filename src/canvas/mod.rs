//! 2D drawing: panels, lines, discs and text. They are recorded in a display list, so that another back end, such as
//! SVG, could read it too. `raster` draws a display list over a picture.

mod display_list;
mod font;
mod raster;
mod rect;

pub use display_list::{DisplayList, Paint};
pub use font::Font;
pub use raster::Rasterizer;
pub use rect::Rect;

/// A position in pixels. Pixel centres are at halves.
pub type Pixel = nalgebra::Point2<f64>;

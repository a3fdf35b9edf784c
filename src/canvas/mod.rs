//! Flat drawing: panels, lines, discs and text. It is recorded as a display list, which says what is drawn but not how,
//! so that another back end, such as SVG, can read it too. `raster` draws one over a picture.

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

//! Pictures as files.

mod gif;
mod palette;
mod png;

pub use self::gif::{MOST_GIF_FPS, write_gif};
pub use self::png::write_png;

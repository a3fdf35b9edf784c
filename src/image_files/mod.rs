//! Pictures as files.

mod changes;
mod gif;
mod lzw;
mod palette;
mod png;
mod quantize;

pub use self::gif::{MOST_GIF_FPS, write_gif};
pub use self::png::write_png;

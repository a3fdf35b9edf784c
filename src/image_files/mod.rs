//! Pictures as files.

mod changes;
mod gif;
mod lzw;
mod palette;
mod png;
mod quantize;
mod video;

pub use self::gif::{MOST_GIF_FPS, write_gif};
pub use self::png::write_png;
pub use video::{VideoFormat, write_video};

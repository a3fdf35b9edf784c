//! Pictures as files.

mod png;

pub use self::png::write_png;

//! Recordings, from CSV as spreadsheets and loggers save it: bytes → lines → records → rows.
//!
//! It is read a line at a time, so that a pipe is answered as it goes and a long file takes no more memory than a short.

mod angle_unit;
mod cells;
mod header;
mod headings;
mod layout;
mod lines;
mod reader;
mod records;
mod row;
mod stream;
mod wrapping;

pub use angle_unit::AngleUnit;
pub use reader::RecordingReader;
pub use stream::RecordedStates;

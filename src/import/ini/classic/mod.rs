//! The classic format: numbered points and planes, and objects that list them.

pub mod faces;
pub mod hierarchy;
mod runs;
pub mod table;
mod winding;

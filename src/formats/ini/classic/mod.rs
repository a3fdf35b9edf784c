//! The classic format: numbered points and planes, and objects that list them.

mod faces;
mod hierarchy;
mod runs;
mod table;
mod winding;

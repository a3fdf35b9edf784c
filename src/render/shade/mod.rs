//! Turns a tile's samples into pixels.

mod facets;
pub mod flat;
mod marker;

pub use facets::{Facets, Spots};
pub use marker::{Marker, Marking};

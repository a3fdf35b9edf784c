//! Proximity queries between rigid solids: how far apart they are, and whether they stay so as they move.
//!
//! A solid is a tree of oriented boxes over convex pieces, which are triangles and whole primitives.

mod convex;
mod gjk;
mod inset;
mod obb_tree;
mod passage;
mod query;
mod solid;
#[cfg(test)]
mod tests;

pub use convex::{Convex, UnitSolid};
pub use gjk::Nearest;
pub use inset::inset;
pub use passage::{Passage, SAMPLES};
pub use query::{is_within, nearest, stays_beyond, stays_within};
pub use solid::Solid;

//! Clashes and gaps between a model's objects, in one pose or over a whole movement.

mod broad_phase;
mod checker;
mod closest;
mod colliders;
mod course;
mod facets;
mod findings;
mod meetings;
mod pairs;
mod skips;

pub use checker::Checker;
pub use colliders::Colliders;
pub use course::Course;
pub use findings::{Clash, Closest, Findings};
pub use skips::{Skip, SkipReason};

/// The indices of two colliders, the lesser first.
type Pair = [usize; 2];

//! What making a solid calls for: which way up it lies, the outline to cut, and whether two are the same.

mod congruence;
mod cut_path;
mod profile;
mod resting;
mod watertight;

pub use congruence::Landmarks;
pub use cut_path::{Bend, CutPath};
pub use profile::Profile;
pub use resting::lay_flat;
pub use watertight::{is_manifold, part_shared_edges, round_apart};

/// Lengths that differ by less than this fraction of a solid's size are equal. Cuts and 32-bit files round by less.
const ROUNDING: f64 = 2e-6;

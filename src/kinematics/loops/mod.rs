//! The loop solver. Loops are constraints beside the tree: `group` sorts them into systems, `descend` closes them from
//! afar, and `track` keeps them closed along a move.

mod arclength;
mod balls;
mod branch;
mod descend;
mod forces;
mod group;
mod nearby;
mod newton;
mod parallelogram;
mod path;
mod springs;
mod system;
mod track;
mod unspin;

pub use descend::{LeastSquares, close, close_with, descend, nudge};
pub use forces::loop_forces;
pub use group::group;
pub use nearby::close_nearby;
pub use system::{Goal, System};
pub use track::{Tracked, track};
pub use unspin::start_spins;

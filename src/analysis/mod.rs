//! What a posed model measures: distances, rates and forces. It knows nothing of files or pixels.

pub mod clash;
mod derivative;
mod estimate;
mod joint_rates;
mod loads;
mod meter;
mod observation;
mod units;

pub use estimate::Undefined;
pub use meter::Meter;

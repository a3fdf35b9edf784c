//! Turns a tile's samples into pixels.

pub mod flat;
mod id_encoder;
mod interpolator;
mod sampler;
pub mod surface;
mod texturing;

pub use id_encoder::{IdEncoder, IdEncoding};
pub use interpolator::{Fragments, Interpolator};

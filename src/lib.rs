//! A viewer for articulated models.

pub mod appearance;
pub mod formats;
pub mod geometry;
pub mod render;

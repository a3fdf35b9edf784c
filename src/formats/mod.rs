//! Bytes to and from models and pictures.

pub mod picture;

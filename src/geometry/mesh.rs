use super::Point;
use crate::appearance::Color;

/// Triangles over shared corners. Every position is used by some triangle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<Point>,
    /// Counter-clockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// One entry a triangle, or none at all. Bit `i` says that the edge from corner `i` to the next only cuts a
    /// larger face into triangles, and so is never drawn.
    pub diagonals: Vec<u8>,
    /// One colour a position, blended across the triangles, or none at all.
    pub colors: Vec<Color>,
}

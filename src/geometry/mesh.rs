use super::{Bounds, Point, Transform, Vector};
use crate::appearance::Color;

/// An indexed triangle mesh. Every position is used by some triangle.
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
    /// The texture coordinates of each triangle's corners, or none at all.
    pub uvs: Vec<[Uv; 3]>,
}

/// A place on a texture: from 0 to 1 across it, and down it.
pub type Uv = [f32; 2];

impl Mesh {
    /// The three corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [Point; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.positions[corner as usize]))
    }

    /// The tight bounds of the transformed mesh.
    pub fn bounds(&self, transform: &Transform) -> Bounds {
        let (linear, shift) = (transform.fixed_view::<3, 3>(0, 0).into_owned(), transform.fixed_view::<3, 1>(0, 3));
        Bounds::of(self.positions.iter().map(|position| linear * position + shift))
    }

    /// The mean of its vertex colours, if it has any.
    pub fn mean_color(&self) -> Option<Color> {
        let sum: Vector = self.colors.iter().map(|color| Vector::from(color.fractions())).sum();
        (!self.colors.is_empty()).then(|| Color::from_fractions((sum / self.colors.len() as f64).into()))
    }

    /// A copy, which still faces outward if the transform mirrors it.
    pub fn transformed(&self, transform: &Transform) -> Self {
        let positions = self.positions.iter().map(|position| transform.transform_point(position));
        self.with_positions(positions.collect(), super::is_mirroring(transform))
    }

    /// The same faces on other positions, which may be `mirrored`.
    pub fn with_positions(&self, positions: Vec<Point>, mirrored: bool) -> Self {
        let (triangles, diagonals, colors) = (self.triangles.clone(), self.diagonals.clone(), self.colors.clone());
        let mut mesh = Self { positions, triangles, diagonals, colors, uvs: self.uvs.clone() };
        if mirrored {
            mesh.turn_inside_out();
        }
        mesh
    }

    /// Adds another's faces, for a mesh that is only measured: their colours and diagonals are left out.
    pub fn append(&mut self, other: &Self, transform: &Transform) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().map(|at| transform.transform_point(at)));
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }

    /// Winds every triangle the other way.
    pub fn turn_inside_out(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.uvs.iter_mut().for_each(|corners| corners.swap(1, 2));
        self.diagonals.iter_mut().for_each(|bits| *bits = bits.reverse_bits() >> 5);
    }
}

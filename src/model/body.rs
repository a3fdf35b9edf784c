//! What there is to see of a model.

use super::ObjectId;
use crate::appearance::Color;
use crate::geometry::{Frame, Mesh, Point, Transform, shapes};
use std::{path::Path, sync::Arc};

/// The colour of the `index`th object that has none of its own.
pub fn palette(index: usize) -> Color {
    const COLORS: [u32; 12] = [
        0xe8833a, 0x4a90c9, 0x62b07a, 0xd9594c, 0xe6c14f, 0x8f78c6, 0x45b5b0, 0xd47fa6, 0xa3bd55, 0xb08560, 0x5f6fc4,
        0x8fa6b8,
    ];
    Color::hex(COLORS[index % COLORS.len()])
}

/// A point that moves with an object, given in that object's frame. With no object it stays put.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    pub object: Option<ObjectId>,
    pub point: Point,
}

impl Attachment {
    pub fn to_world(self, frames: &[Frame]) -> Point {
        self.object.map_or(self.point, |object| frames[object] * self.point)
    }
}

/// A rigid mesh, placed on an object.
#[derive(Clone)]
pub struct Part {
    pub object: Option<ObjectId>,
    pub mesh: Arc<Mesh>,
    /// From the mesh to the object's frame.
    pub transform: Transform,
    pub form: Form,
    pub color: Color,
    pub two_sided: bool,
}

/// What a part's mesh is, for formats that have words for it.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Sides of 1, centred.
    Cube,
    /// A radius and a height of 1, centred, along Y.
    Cylinder,
    /// A radius of 1.
    Sphere,
    /// One of the pieces that a mesh file is split into by colour. A file's pieces follow one another, from 0.
    File {
        path: Arc<Path>,
        piece: usize,
        own_color: Option<Color>,
    },
    Other,
}

impl Part {
    pub fn to_world(&self, frames: &[Frame]) -> Transform {
        self.object.map_or(self.transform, |object| frames[object].to_homogeneous() * self.transform)
    }
}

/// A rod that stretches between two points.
#[derive(Clone)]
pub struct Rope {
    pub radius: f64,
    pub ends: [Attachment; 2],
    pub color: Color,
}

impl Rope {
    pub fn mesh() -> &'static Arc<Mesh> {
        shapes::rod_mesh(0.0, 1.0)
    }

    pub fn to_world(&self, frames: &[Frame]) -> Transform {
        shapes::rod_transform(self.radius, self.ends[0].to_world(frames), self.ends[1].to_world(frames))
    }
}

/// Faces whose corners move with different objects, so that they stretch.
#[derive(Clone)]
pub struct Skin {
    /// The object whose colour it has.
    pub object: Option<ObjectId>,
    /// Its positions are replaced by `corners`.
    pub mesh: Arc<Mesh>,
    pub corners: Vec<Attachment>,
    /// Whether the corners have been mirrored, so that the triangles must be wound the other way.
    pub mirrored: bool,
    pub color: Color,
    pub two_sided: bool,
}

impl Skin {
    /// The stretched mesh, in the world.
    pub fn to_world(&self, frames: &[Frame]) -> Mesh {
        let mut mesh = Mesh::clone(&self.mesh);
        mesh.positions = self.corners.iter().map(|corner| corner.to_world(frames)).collect();
        if self.mirrored {
            mesh.turn_inside_out();
        }
        mesh
    }
}

/// A point whose path is drawn.
#[derive(Clone)]
pub struct Trace {
    pub object: ObjectId,
    pub point: Point,
}

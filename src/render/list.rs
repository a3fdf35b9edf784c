//! What to draw.

use super::PreparedMesh;
use crate::appearance::Color;
use crate::geometry::{Bounds, Point, Transform, Vector, round_step};
use crate::texture::Texture;
use std::sync::Arc;

/// Everything in one frame.
#[derive(Clone, Debug)]
pub struct DrawList {
    pub items: Vec<Item>,
    pub lines: Vec<Line>,
    pub stage: Stage,
}

/// A mesh at a place in the world.
#[derive(Clone, Debug)]
pub struct Item {
    pub prepared: Arc<PreparedMesh>,
    /// Mesh to world. It may scale unevenly; if it mirrors, the outside stays the outside.
    pub transform: Transform,
    /// Its colour, unless the mesh has one for each position.
    pub color: Color,
    /// From 0, which is unseen, to 1. It casts a shadow only above a half. `wire` and `xray` ignore it.
    pub opacity: f32,
    /// It multiplies the colour and the opacity. If the mesh has no texture coordinates, its mean colour is used.
    pub texture: Option<Arc<Texture>>,
    /// Whether it is drawn, and lit, from behind too.
    pub two_sided: bool,
    /// Whether `wire` and `xray` draw only its creases and silhouettes, rather than every edge.
    pub creases_only: bool,
    /// The strength of its highlight, from 0 to 1.
    pub highlight: f32,
    /// Of two flush faces, the one with the smaller bias shows. See [`depth_biases`](super::depth_biases).
    pub depth_bias: u8,
}

impl Item {
    /// Its opacity, from 0 to 255.
    pub(super) fn alpha(&self) -> u8 {
        (self.opacity * 255.0 + 0.5) as u8
    }

    /// Its texture, if it can be laid on the mesh.
    pub(super) fn mapped_texture(&self) -> Option<&Texture> {
        self.texture.as_deref().filter(|_| !self.prepared.mesh().uvs.is_empty())
    }

    /// Whether anything shows through it.
    pub(super) fn is_translucent(&self) -> bool {
        self.alpha() < u8::MAX || self.has_holes()
    }

    /// Whether anything shows through its texture.
    pub(super) fn has_holes(&self) -> bool {
        self.mapped_texture().is_some_and(|texture| texture.image.is_translucent())
    }
}

/// A polyline in world space, hidden by faces in front of it.
#[derive(Clone, Debug)]
pub struct Line {
    pub points: Vec<Point>,
    pub color: Color,
    /// In pixels.
    pub width: f32,
}

/// The space that a model moves in. The ground, its grid and the near plane follow it.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// The box around the model's whole movement, with the ground at its bottom. Items may stray outside it.
    pub bounds: Bounds,
    /// +Y or +Z.
    pub up: Vector,
}

impl Stage {
    /// The distance between the lines on the ground: 1, 2 or 5 times a power of ten.
    /// Lines are a pixel wide in any picture, so a small one has fewer, or they would outweigh the model.
    pub fn grid_spacing(&self, picture_height: usize) -> f64 {
        round_step(self.bounds.size() / if picture_height < 540 { 2.0 } else { 4.0 })
    }
}

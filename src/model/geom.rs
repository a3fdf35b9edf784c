//! Geoms: the shapes on a model's objects.

use super::frames::Frames;
use super::ids::ObjectId;
use super::object::Attachment;
use crate::appearance::Color;
use crate::diagnostic::Location;
use crate::geometry::{Bounds, Curve, Mesh, Point, Transform, shapes};
use crate::texture::Texture;
use nalgebra::Point2;
use std::{borrow::Cow, path::Path, sync::Arc};

#[derive(Clone)]
pub struct Geom {
    /// The object that it moves with. A shape that stretches follows its anchors instead, and only belongs to this.
    pub object: Option<ObjectId>,
    pub shape: Shape,
    pub role: Role,
    pub material: Material,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    pub is_seen: bool,
    pub collides: bool,
    /// Whether it is checked for clashes only because its link has no collision shape.
    pub stands_in: bool,
}

impl Role {
    pub const BOTH: Self = Self { is_seen: true, collides: true, stands_in: false };
    pub const VISUAL: Self = Self { collides: false, ..Self::BOTH };
    pub const COLLISION: Self = Self { is_seen: false, ..Self::BOTH };

    /// Whether it is checked for clashes.
    pub fn is_checked(self) -> bool {
        self.collides || self.stands_in
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Ignored if the mesh has vertex colours.
    pub color: Color,
    pub two_sided: bool,
    /// From 0, which is unseen, to 1.
    pub opacity: f32,
    /// It multiplies the colour and the opacity. If the mesh has no texture coordinates, its mean colour is used.
    pub texture: Option<Arc<Texture>>,
}

impl Material {
    /// Opaque, and of one colour.
    pub fn plain(color: Color, two_sided: bool) -> Self {
        Self { color, two_sided, opacity: 1.0, texture: None }
    }

    /// With its mean colour in place of any texture.
    pub fn untextured(&self) -> Self {
        Self { color: self.mean_color(), texture: None, ..*self }
    }

    /// The one colour that stands for it where a texture cannot go.
    pub fn mean_color(&self) -> Color {
        self.texture.as_ref().map_or(self.color, |texture| texture.mean_under(self.color))
    }
}

/// The colour of the `index`th object that has none of its own.
pub fn palette(index: usize) -> Color {
    const COLORS: [u32; 12] = [
        0xe8833a, 0x4a90c9, 0x62b07a, 0xd9594c, 0xe6c14f, 0x8f78c6, 0x45b5b0, 0xd47fa6, 0xa3bd55, 0xb08560, 0x5f6fc4,
        0x8fa6b8,
    ];
    Color::hex(COLORS[index % COLORS.len()])
}

#[derive(Clone)]
pub enum Shape {
    Rigid(Part),
    Rope(Rope),
    Skin(Skin),
}

/// A rigid mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub mesh: Arc<Mesh>,
    /// From the mesh to the object's frame.
    pub transform: Transform,
    pub primitive: Primitive,
}

impl From<Mesh> for Part {
    fn from(mesh: Mesh) -> Self {
        Self { mesh: Arc::new(mesh), transform: Transform::identity(), primitive: Primitive::Other }
    }
}

impl Part {
    /// The `Curve` or `Prism` that it is, or those that it was cut from or by.
    pub fn outlines(&self) -> Vec<PlacedOutline> {
        match &self.primitive {
            Primitive::Extrusion(outline) => {
                vec![PlacedOutline { outline: outline.clone(), placement: self.transform, is_hole: false }]
            }
            Primitive::Cut { solid, piece: 0 } => {
                let placed = |step: &CutStep, own: PlacedOutline| PlacedOutline {
                    placement: self.transform * own.placement,
                    is_hole: step.is_cut,
                    ..own
                };
                solid
                    .steps
                    .iter()
                    .flat_map(|step| step.part.outlines().into_iter().map(|own| placed(step, own)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A solid that cuts have made, and what it was made from. All of it is in the frame of its pieces' meshes.
#[derive(Debug, PartialEq)]
pub struct CutSolid {
    /// All of its faces, as one closed mesh.
    pub closed: Arc<Mesh>,
    /// In the file's order, one for each copy.
    pub steps: Vec<CutStep>,
}

/// A shape that is added to those before it, or cut from them.
#[derive(Debug, PartialEq)]
pub struct CutStep {
    pub part: Part,
    pub is_cut: bool,
}

/// The exact outline of a `Curve` or a `Prism`. It may run either way round.
#[derive(Debug, PartialEq)]
pub struct Outline {
    /// A prism's corners as they are written, or those that draw a curve.
    pub corners: Vec<Point2<f64>>,
    /// A curve's formulas, and the angle of each corner.
    pub curve: Option<(Curve, Vec<f64>)>,
}

#[derive(Clone)]
pub struct PlacedOutline {
    pub outline: Arc<Outline>,
    /// From the outline's XY to its object's frame.
    pub placement: Transform,
    /// Whether it is a cut.
    pub is_hole: bool,
}

/// What kind of shape a part's mesh is, for whatever needs more than its facets.
#[derive(Clone, Debug, PartialEq)]
pub enum Primitive {
    /// Sides of 1, centred.
    Cube,
    /// A radius and a height of 1, centred, along Y.
    Cylinder,
    /// A radius of 1.
    Sphere,
    /// A profile that is swept round Y.
    Revolved,
    /// An outline in XY, made thick along Z.
    Extrusion(Arc<Outline>),
    /// A flat link in XY, whose ends have this radius.
    Bar {
        radius: f64,
    },
    /// A band in XY round circles, of which this is the greatest radius.
    Belt {
        radius: f64,
    },
    /// The faces of one colour of a cut solid. Its pieces follow one another, from 0.
    Cut {
        solid: Arc<CutSolid>,
        piece: usize,
    },
    /// One of the pieces that a mesh file is split into by colour. A file's pieces follow one another, from 0.
    File {
        path: Arc<Path>,
        piece: usize,
        own_color: Option<Color>,
        own_opacity: f32,
    },
    Other,
}

/// A rod that stretches between two points.
#[derive(Clone)]
pub struct Rope {
    pub radius: f64,
    pub ends: [Attachment; 2],
}

/// Faces whose corners move with different objects, so that they stretch.
#[derive(Clone)]
pub struct Skin {
    /// Its positions are replaced by `corners`.
    pub mesh: Arc<Mesh>,
    pub corners: Vec<Attachment>,
    /// Whether the corners have been mirrored, so that the triangles must be wound the other way.
    pub mirrored: bool,
}

impl Shape {
    /// Its mesh before it is placed or stretched.
    pub fn mesh(&self) -> &Arc<Mesh> {
        match self {
            Self::Rigid(Part { mesh, .. }) | Self::Skin(Skin { mesh, .. }) => mesh,
            Self::Rope(_) => shapes::rod_mesh(0.0, 1.0),
        }
    }

    /// The points that it stretches between.
    pub fn anchors(&self) -> &[Attachment] {
        match self {
            Self::Rigid(_) => &[],
            Self::Rope(rope) => &rope.ends,
            Self::Skin(skin) => &skin.corners,
        }
    }

    pub fn rigid(&self) -> Option<&Part> {
        match self {
            Self::Rigid(part) => Some(part),
            Self::Rope(_) | Self::Skin(_) => None,
        }
    }

    /// Its drawing order. Of flush faces the later shows, so shapes that stretch over others come last.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Rigid(_) => 0,
            Self::Rope(_) => 1,
            Self::Skin(_) => 2,
        }
    }
}

/// A geom in one pose of the model.
#[derive(Clone, Copy)]
pub struct PosedGeom<'a> {
    pub geom: &'a Geom,
    pub frames: &'a Frames,
}

impl<'a> PosedGeom<'a> {
    /// Its mesh. A skin's is built for this pose; any other is shared.
    pub fn mesh(self) -> Cow<'a, Arc<Mesh>> {
        match &self.geom.shape {
            shape @ (Shape::Rigid(_) | Shape::Rope(_)) => Cow::Borrowed(shape.mesh()),
            Shape::Skin(skin) => {
                Cow::Owned(Arc::new(skin.mesh.with_positions(self.anchors().collect(), skin.mirrored)))
            }
        }
    }

    /// From that mesh to the world.
    pub fn transform(self) -> Transform {
        match &self.geom.shape {
            Shape::Rigid(Part { transform, .. }) => self.frames.of(self.geom.object).to_homogeneous() * transform,
            Shape::Rope(Rope { radius, ends: [from, to] }) => {
                shapes::rod_transform(*radius, from.to_world(self.frames), to.to_world(self.frames))
            }
            Shape::Skin(_) => Transform::identity(),
        }
    }

    /// The points that it stretches between, in the world.
    pub fn anchors(self) -> impl Iterator<Item = Point> {
        self.geom.shape.anchors().iter().map(move |anchor| anchor.to_world(self.frames))
    }

    pub fn bounds(self) -> Bounds {
        match &self.geom.shape {
            Shape::Rigid(_) | Shape::Rope(_) => self.mesh().bounds(&self.transform()),
            Shape::Skin(_) => Bounds::of(self.anchors()),
        }
    }
}

/// How many triangles are drawn.
pub fn triangle_count(geoms: &[Geom]) -> usize {
    seen(geoms).map(|geom| geom.shape.mesh().triangles.len()).sum()
}

pub fn seen(geoms: &[Geom]) -> impl Iterator<Item = &Geom> {
    geoms.iter().filter(|geom| geom.role.is_seen)
}

/// A point whose path is drawn.
#[derive(Clone)]
pub struct Trace {
    pub object: ObjectId,
    pub point: Point,
}

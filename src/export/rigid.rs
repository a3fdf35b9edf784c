//! A model's faces as other formats want them: rigid, and placed by a frame alone.

use crate::appearance::Color;
use crate::geometry::{Frame, Mesh, Moments, Rotation, Transform, Vector};
use crate::model::{Frames, Material, Model, ObjectId, PerObject, PosedGeom, Primitive, Role, Shape};
use nalgebra::{Matrix3, Rotation3};
use std::sync::Arc;

/// A geom that is fixed to one object, or to the ground.
#[derive(Clone)]
pub struct Rigid {
    pub object: Option<ObjectId>,
    pub mesh: Arc<Mesh>,
    /// From the mesh to the object's frame.
    pub transform: Transform,
    pub primitive: Primitive,
    /// It has a texture only if the mesh has coordinates for one.
    pub material: Material,
    pub role: Role,
}

impl Rigid {
    /// A geom that stretches is frozen as it is posed, and fixed to an object that it touches.
    pub fn of(posed: PosedGeom) -> Self {
        let PosedGeom { geom, frames } = posed;
        let object = geom.object.or(geom.shape.anchors().first().and_then(|anchor| anchor.object));
        let frozen =
            || object.map_or(posed.transform(), |id| frames[id].inverse().to_homogeneous() * posed.transform());
        let (transform, primitive) = match &geom.shape {
            Shape::Rigid(part) => (part.transform, part.primitive.clone()),
            Shape::Rope(_) => (frozen(), Primitive::Cylinder),
            Shape::Skin(_) => (frozen(), Primitive::Other),
        };
        let (mesh, own) = (posed.mesh().into_owned(), &geom.material);
        let material = if mesh.uvs.is_empty() { own.untextured() } else { own.clone() };
        Self { object, mesh, transform, primitive, material, role: geom.role }
    }

    /// Its colour where that cannot blend across a face. A texture multiplies it.
    pub fn color(&self) -> Color {
        self.mesh.mean_color().unwrap_or(self.material.color)
    }

    pub fn to_world(&self, frames: &Frames) -> Transform {
        self.object.map_or(self.transform, |object| frames[object].to_homogeneous() * self.transform)
    }
}

/// Rigid geoms, sorted by what they are fixed to.
pub struct ByObject<'a> {
    pub objects: PerObject<Vec<&'a Rigid>>,
    pub ground: Vec<&'a Rigid>,
}

impl<'a> ByObject<'a> {
    pub fn new(model: &Model, parts: &'a [Rigid]) -> Self {
        let mut all = Self { objects: vec![Vec::new(); model.objects.len()].into(), ground: Vec::new() };
        for part in parts {
            part.object.map_or(&mut all.ground, |id| &mut all.objects[id]).push(part);
        }
        all
    }

    /// Each object's, and last the ground's.
    pub fn iter(&self) -> impl Iterator<Item = (Option<ObjectId>, &[&'a Rigid])> {
        self.objects.iter_enumerated().map(|(id, parts)| (Some(id), &parts[..])).chain([(None, &self.ground[..])])
    }
}

/// A transform split into a stretch, which may shear and mirror, followed by a rigid frame.
pub struct Placement {
    pub stretch: Matrix3<f64>,
    pub frame: Frame,
}

impl Placement {
    pub fn of(transform: &Transform) -> Self {
        let (mut turn, mut stretch) = transform.fixed_view::<3, 3>(0, 0).into_owned().qr().unpack();
        if turn.determinant() < 0.0 {
            // Mirror along the axis that leaves the least turning to do.
            let axis = turn.diagonal().imin();
            turn.column_mut(axis).neg_mut();
            stretch.row_mut(axis).neg_mut();
        }
        let turn = Rotation::from_rotation_matrix(&Rotation3::from_matrix_unchecked(turn));
        Self { stretch, frame: Frame::from_parts(transform.column(3).xyz().into(), turn) }
    }

    /// The factors along its own axes, unless it shears.
    pub fn factors(&self) -> Option<Vector> {
        let factors = self.stretch.diagonal();
        ((self.stretch - Matrix3::from_diagonal(&factors)).amax() <= factors.amax() * 1e-9).then_some(factors)
    }

    /// Whether a mesh that it places lies in one plane, and so has no hull for a simulator to collide.
    pub fn flattens(&self, mesh: &Mesh) -> bool {
        let spread = self.stretch * Moments::of_surface(mesh).covariance * self.stretch.transpose();
        let modes = spread.try_symmetric_eigen(f64::EPSILON, 100);
        modes.is_none_or(|modes| modes.eigenvalues.min() < 1e-10 * modes.eigenvalues.max())
    }

    /// The sized primitive that a unit one becomes, unless the stretch distorts it.
    pub fn solid(&self, primitive: &Primitive) -> Option<SizedPrimitive> {
        let size = self.factors()?.abs();
        let is_round = |other: f64| (other - size.x).abs() <= size.x * 1e-9;
        match primitive {
            Primitive::Cube => Some(SizedPrimitive::Box(size)),
            Primitive::Cylinder if is_round(size.z) => {
                Some(SizedPrimitive::Cylinder { radius: size.x, length: size.y })
            }
            Primitive::Sphere if is_round(size.y) && is_round(size.z) => Some(SizedPrimitive::Sphere(size.x)),
            _ => None,
        }
    }
}

pub enum SizedPrimitive {
    Box(Vector),
    /// Along Y.
    Cylinder {
        radius: f64,
        length: f64,
    },
    Sphere(f64),
}

//! A model's faces as other formats want them: rigid, and placed by a frame alone.

use crate::geometry::{Frame, Mesh, Rotation, Transform, Vector};
use crate::model::{Form, Model, Part, Rope};
use nalgebra::{Matrix3, Rotation3};
use std::sync::Arc;

/// Ropes and stretching planes as they are at `frames`, each fixed to an object that it touches.
pub fn frozen(model: &Model, frames: &[Frame]) -> Vec<Part> {
    let part = |object: Option<usize>, mesh, in_world: Transform, form, color, two_sided| {
        let transform = object.map_or(in_world, |object| frames[object].inverse().to_homogeneous() * in_world);
        Part { object, mesh, transform, form, color, two_sided }
    };
    let ropes = model.ropes.iter().map(|rope| {
        part(rope.ends[0].object, Rope::mesh().clone(), rope.to_world(frames), Form::Cylinder, rope.color, false)
    });
    let skins = model.skins.iter().map(|skin| {
        let (object, mesh) = (skin.object.or(skin.corners[0].object), Arc::new(skin.to_world(frames)));
        part(object, mesh, Transform::identity(), Form::Other, skin.color, skin.two_sided)
    });
    ropes.chain(skins).collect()
}

/// The parts on each object, in order, and last those on none.
pub fn by_object<'a>(model: &Model, parts: impl IntoIterator<Item = &'a Part>) -> Vec<Vec<&'a Part>> {
    let mut lists = vec![Vec::new(); model.objects.len() + 1];
    parts.into_iter().for_each(|part| lists[part.object.unwrap_or(model.objects.len())].push(part));
    lists
}

/// A copy of a mesh, which still faces outward if it is mirrored.
pub fn moved(mesh: &Mesh, transform: &Transform) -> Mesh {
    let mut mesh = mesh.clone();
    mesh.positions.iter_mut().for_each(|position| *position = transform.transform_point(position));
    if transform.determinant() < 0.0 {
        mesh.turn_inside_out();
    }
    mesh
}

/// A transform as a stretch, which may shear and mirror, and then a frame.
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

    /// The solid that a unit one becomes, if that is still one that has a name.
    pub fn solid(&self, form: &Form) -> Option<Solid> {
        let size = self.factors()?.abs();
        let is_round = |other: f64| (other - size.x).abs() <= size.x * 1e-9;
        match form {
            Form::Cube => Some(Solid::Box(size)),
            Form::Cylinder if is_round(size.z) => Some(Solid::Cylinder { radius: size.x, length: size.y }),
            Form::Sphere if is_round(size.y) && is_round(size.z) => Some(Solid::Sphere(size.x)),
            _ => None,
        }
    }
}

pub enum Solid {
    Box(Vector),
    /// Along Y.
    Cylinder {
        radius: f64,
        length: f64,
    },
    Sphere(f64),
}

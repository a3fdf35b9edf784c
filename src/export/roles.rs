//! A model's shapes as a robot's file has them: those that are seen, and those that only collide.

use super::rigid::Rigid;
use crate::diagnostic::Report;
use crate::geometry::{Mesh, Transform};
use crate::model::{Frames, Material, Model, PosedGeom, Primitive};
use foldhash::HashMap;
use std::sync::Arc;

/// In a robot with no collision shapes at all, they collide. What stretches never does.
pub fn seen<'a>(model: &'a Model, frames: &'a Frames) -> impl Iterator<Item = (PosedGeom<'a>, Rigid)> {
    let has_own = model.has_collision_shapes();
    model.posed_geoms(frames).map(move |posed| {
        let mut part = Rigid::of(posed);
        part.role.collides =
            posed.geom.shape.rigid().is_some() && (part.role.collides || (part.role.stands_in && !has_own));
        (posed, part)
    })
}

/// What is wrong with their files has been reported before any writer runs.
pub fn hidden(model: &Model, frames: &Frames) -> Vec<Rigid> {
    model.hidden_geoms(&mut Report::default()).iter().map(|geom| Rigid::of(PosedGeom { geom, frames })).collect()
}

/// The parts, in runs that are each one shape: a mesh file and a cut solid have a piece for each colour.
pub fn shapes<'a, 'p>(parts: &'a [&'p Rigid]) -> impl Iterator<Item = &'a [&'p Rigid]> {
    parts.chunk_by(|_, next| {
        matches!(next.primitive, Primitive::File { piece: 1.., .. } | Primitive::Cut { piece: 1.., .. })
    })
}

/// Each shape that collides as one part, since a simulator takes the hull of each.
pub fn colliding<'a>(parts: impl IntoIterator<Item = &'a Rigid>) -> Vec<Rigid> {
    let (parts, mut joined) = (Vec::from_iter(parts.into_iter().filter(|part| part.role.collides)), HashMap::default());
    let whole = |pieces: &[&Rigid]| {
        let join = || {
            let mut all = Mesh::default();
            pieces.iter().for_each(|piece| all.append(&piece.mesh, &Transform::identity()));
            Arc::new(all)
        };
        let mesh = match (pieces, &pieces[0].primitive) {
            ([only], _) => only.mesh.clone(),
            (_, Primitive::Cut { solid, .. }) => solid.closed.clone(),
            _ => joined.entry(Arc::as_ptr(&pieces[0].mesh)).or_insert_with(join).clone(),
        };
        Rigid { mesh, material: Material { texture: None, ..pieces[0].material }, ..pieces[0].clone() }
    };
    shapes(&parts).map(whole).collect()
}

//! The step `collision`. Its meshes are read when they are first needed.

use super::keys::Step;
use super::objects::Written;
use super::steps::{Steps, TOO_LARGE};
use super::text;
use crate::appearance::Keyword;
use crate::diagnostic::{Checked, Location, Span};
use crate::geometry::Transform;
use crate::import::load::Load;
use crate::model::{Draft, Geom, ObjectId, PerObject, Unit, Up};
use std::path::PathBuf;

/// Whether a shape's line has the step.
pub fn is_marked(value: Span) -> bool {
    text::pieces(value)[1..].iter().any(|step| Step::from_word(step) == Some(Step::Collision))
}

pub struct CollisionMesh {
    object: ObjectId,
    path: PathBuf,
    placements: Vec<Transform>,
    location: Location,
}

impl CollisionMesh {
    pub fn new(object: ObjectId, path: PathBuf, steps: &Steps, value: Span, load: &mut Load) -> Checked<Self> {
        let location = value.location();
        load.spent.add(0, steps.copies(), &location)?;
        load.files.note(&path);
        let placements = steps.placements();
        if !placements.iter().flatten().all(|entry| entry.is_finite()) {
            return Err(value.error(TOO_LARGE));
        }
        Ok(Self { object, path, placements, location })
    }

    fn geoms(&self, load: &mut Load, up: Up, unit: Unit) -> Checked<Vec<Geom>> {
        let mesh = load.mesh_faces(&self.path, &self.location)?;
        load.spent.add(0, (mesh.triangle_count() * self.placements.len()) as f64, &self.location)?;
        let fit = mesh.format.fit(load.options.gltf_up, up, unit);
        let parts = self.placements.iter().flat_map(|placement| mesh.parts(placement * fit));
        Ok(parts.map(|part| Geom::hidden(self.object, part, &self.location)).collect())
    }
}

pub fn defer(meshes: Vec<CollisionMesh>, draft: &mut Draft, load: &Load) {
    let (up, unit) = (draft.up, draft.unit);
    load.defer_collisions(draft, meshes.iter().map(|mesh| mesh.object).collect(), move |load| {
        load.preload_meshes(meshes.iter().map(|mesh| mesh.path.as_path()));
        let read = |mesh: &CollisionMesh| {
            let geoms = mesh.geoms(load, up, unit);
            load.report.take(geoms)
        };
        meshes.iter().filter_map(read).flatten().collect()
    });
}

/// An object that has collision shapes collides by those alone.
pub fn take_over(objects: &PerObject<Written>, draft: &mut Draft) {
    let has_own: PerObject<_> =
        objects.iter().map(|object| object.fields.shapes.iter().any(|&(_, value)| is_marked(value))).collect();
    let seen = draft.geoms.iter_mut().filter(|geom| geom.role.is_seen);
    seen.filter(|geom| geom.object.is_some_and(|id| has_own.get(id) == Some(&true)))
        .for_each(|geom| geom.role.collides = false);
}

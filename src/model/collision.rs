//! The shapes that objects collide by. Those that are not drawn are read when they are first asked for, since most uses
//! of a model only draw it.

use super::Model;
use super::geom::{Geom, Material, Part, Role, Shape, palette};
use super::ids::{ObjectId, PerObject};
use crate::diagnostic::{Location, Report};
use crate::geometry::Transform;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// The collision shapes of each link of a robot, and what is wrong with them.
type LinkShapes = (PerObject<Vec<Geom>>, Report);

pub struct CollisionSource {
    read: Box<dyn Fn() -> LinkShapes + Send + Sync>,
    shapes: OnceLock<LinkShapes>,
}

impl CollisionSource {
    pub fn new(read: impl Fn() -> LinkShapes + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { read: Box::new(read), shapes: OnceLock::new() })
    }
}

/// One link's collision shapes.
#[derive(Clone)]
pub struct CollisionShapes {
    pub object: ObjectId,
    pub source: Arc<CollisionSource>,
    /// The link, as its own robot numbers it.
    pub link: ObjectId,
    /// From the link's frame there to the object's here, which an include may scale.
    pub transform: Transform,
}

impl Geom {
    /// A collision shape that is not drawn.
    pub fn hidden(object: ObjectId, part: Part, location: &Location) -> Self {
        let material = Material::plain(palette(0), true);
        Self {
            object: Some(object),
            shape: Shape::Rigid(part),
            role: Role::COLLISION,
            material,
            location: location.clone(),
        }
    }
}

impl Model {
    /// The collision shapes that are not drawn. What is wrong with their files goes in the report.
    pub fn hidden_geoms(&self, report: &mut Report) -> Vec<Geom> {
        let mut geoms: Vec<_> = self.geoms.iter().filter(|geom| !geom.role.is_seen).cloned().collect();
        let mut reported = foldhash::HashSet::default();
        for CollisionShapes { object, source, link, transform } in &self.collisions {
            let (links, faults) = crate::once::get_or_build(&source.shapes, &source.read);
            if reported.insert(Arc::as_ptr(source)) {
                report.absorb(faults.clone());
            }
            geoms.extend(links[*link].iter().filter_map(|geom| {
                let part = geom.shape.rigid()?;
                let shape = Shape::Rigid(Part { transform: transform * part.transform, ..part.clone() });
                Some(Geom { object: Some(*object), shape, ..geom.clone() })
            }));
        }
        geoms
    }

    /// Whether a simulator would find anything to collide.
    pub fn has_collision_shapes(&self) -> bool {
        !self.collisions.is_empty() || self.geoms.iter().any(|geom| geom.role.collides)
    }

    /// The rigid shapes that are checked for clashes, for each object that has any. Planes that no object lists have no
    /// object.
    pub fn colliding_parts(&self, report: &mut Report) -> BTreeMap<Option<ObjectId>, Vec<Part>> {
        let (hidden, mut by_object) = (self.hidden_geoms(report), BTreeMap::<_, Vec<_>>::new());
        for geom in self.seen_geoms().filter(|geom| geom.role.is_checked()).chain(&hidden) {
            if let Some(part) = geom.shape.rigid().filter(|part| !part.mesh.triangles.is_empty()) {
                by_object.entry(geom.object).or_default().push(part.clone());
            }
        }
        by_object
    }
}

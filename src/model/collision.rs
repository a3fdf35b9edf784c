//! The shapes that objects collide by. A robot's own are read when they are first asked for, since most uses of a robot
//! only draw it.

use super::Model;
use super::geom::Part;
use super::ids::{ObjectId, PerObject};
use crate::diagnostic::Report;
use crate::geometry::Transform;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// The collision shapes of each link of a robot, and what is wrong with them.
type LinkShapes = (PerObject<Vec<Part>>, Report);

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

impl Model {
    /// The rigid shapes that collide, for each object that has any. Planes that no object lists have no object.
    pub fn colliding_parts(&self, report: &mut Report) -> BTreeMap<Option<ObjectId>, Vec<Part>> {
        let geoms = self.geoms.iter().filter(|geom| geom.role.collides);
        let mut parts: Vec<_> = geoms.filter_map(|geom| Some((geom.object, geom.shape.rigid()?.clone()))).collect();
        let mut reported = foldhash::HashSet::default();
        for CollisionShapes { object, source, link, transform } in &self.collisions {
            let (links, faults) = crate::once::get_or_build(&source.shapes, &source.read);
            if reported.insert(Arc::as_ptr(source)) {
                report.absorb(faults.clone());
            }
            let placed = |part: &Part| (Some(*object), Part { transform: transform * part.transform, ..part.clone() });
            parts.extend(links[*link].iter().map(placed));
        }
        let mut by_object = BTreeMap::<_, Vec<_>>::new();
        for (object, part) in parts.into_iter().filter(|(_, part)| !part.mesh.triangles.is_empty()) {
            by_object.entry(object).or_default().push(part);
        }
        by_object
    }
}

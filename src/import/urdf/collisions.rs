//! Each link's `<collision>` elements. They are kept as they are written, and read when they are first needed.

use super::UrdfReader;
use crate::geometry::Transform;
use crate::import::load::Load;
use crate::import::options::LoadOptions;
use crate::import::xml::Element;
use crate::model::{CollisionShapes, CollisionSource, Draft, ObjectId, PerObject};
use std::collections::BTreeSet;

impl UrdfReader<'_, '_> {
    pub(super) fn defer_collisions(&mut self, links: &[&Element]) {
        let own = |(link, element): (usize, &&Element)| {
            Vec::from_iter(element.all("collision").map(|collision| (ObjectId::from(link), collision.clone())))
        };
        let written: Vec<_> = links.iter().enumerate().flat_map(own).collect();
        let owners = BTreeSet::from_iter(written.iter().map(|&(link, _)| link));
        let (world, path, count) = (self.load.files.world, self.path.to_owned(), links.len());
        let options = LoadOptions { params: Vec::new(), measures: Vec::new(), ..self.load.options.clone() };
        let source = CollisionSource::new(move || {
            let (mut meshes, mut cuts): (crate::import::mesh::MeshCache, _) = Default::default();
            meshes.begin(options.collada_up);
            let mut load = Load::new(world, &options, &mut meshes, &mut cuts);
            let mut reader =
                UrdfReader { load: &mut load, path: &path, draft: Draft::default(), links: Default::default() };
            reader.read_collisions(&written);
            let mut parts = PerObject::from(vec![Vec::new(); count]);
            for geom in &reader.draft.geoms {
                geom.object.into_iter().for_each(|link| parts[link].extend(geom.shape.rigid().cloned()));
            }
            (parts, load.report)
        });
        let shapes =
            |link| CollisionShapes { object: link, source: source.clone(), link, transform: Transform::identity() };
        self.draft.collisions.extend(owners.into_iter().map(shapes));
    }
}

//! Each link's `<collision>` elements. They are kept as they are written, and read when they are first needed.

use super::UrdfReader;
use crate::import::xml::Element;
use crate::model::{Draft, ObjectId};
use std::collections::BTreeSet;

impl UrdfReader<'_, '_> {
    pub(super) fn defer_collisions(&mut self, links: &[&Element]) {
        let own = |(link, element): (usize, &&Element)| {
            Vec::from_iter(element.all("collision").map(|collision| (ObjectId::from(link), collision.clone())))
        };
        let written: Vec<_> = links.iter().enumerate().flat_map(own).collect();
        let owners = BTreeSet::from_iter(written.iter().map(|&(link, _)| link));
        let path = self.path.to_owned();
        self.load.defer_collisions(&mut self.draft, owners, move |load| {
            let mut reader = UrdfReader { load, path: &path, draft: Draft::default(), links: Default::default() };
            reader.read_collisions(&written);
            reader.draft.geoms
        });
    }
}

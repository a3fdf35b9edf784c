//! What the user has clicked on the model.

use crate::model::{Attachment, Model, ObjectId};

#[derive(Default)]
pub struct Selection {
    /// The object that was last clicked.
    pub inspected: Option<ObjectId>,
    /// The ends of a measurement.
    pub measured: Vec<Attachment>,
}

impl Selection {
    /// Finds the same objects by name in a new version of the model, and drops those that have gone.
    pub fn renumber(&mut self, old: &Model, new: &Model) {
        let same_object = |id: ObjectId| new.directory().object(&old.objects[id].name).ok();
        let same_end = |end: &Attachment| match end.object {
            Some(id) => Some(Attachment { object: Some(same_object(id)?), ..*end }),
            None => Some(*end),
        };
        self.inspected = self.inspected.and_then(same_object);
        self.measured = self.measured.iter().filter_map(same_end).collect();
    }
}

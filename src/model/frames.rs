//! Where a posed model's objects are.

use super::ids::{ObjectId, PerObject};
use crate::geometry::Frame;

/// Each object's frame in the world. It reads as a list of them.
#[derive(Clone, Default)]
pub struct Frames {
    objects: PerObject<Frame>,
    /// The frame of what belongs to no object. Only a recording moves it.
    root: Frame,
}

impl Frames {
    /// An object's frame, or else the root's.
    pub fn of(&self, object: Option<ObjectId>) -> Frame {
        object.map_or(self.root, |id| self.objects[id])
    }

    /// The same pose, with the whole model moved.
    pub fn moved_by(mut self, shift: Frame) -> Self {
        if shift != Frame::identity() {
            self.objects.iter_mut().chain([&mut self.root]).for_each(|frame| *frame = shift * *frame);
        }
        self
    }
}

impl From<Vec<Frame>> for Frames {
    fn from(objects: Vec<Frame>) -> Self {
        Self { objects: objects.into(), root: Frame::identity() }
    }
}

impl std::ops::Deref for Frames {
    type Target = PerObject<Frame>;

    fn deref(&self) -> &Self::Target {
        &self.objects
    }
}

impl std::ops::DerefMut for Frames {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.objects
    }
}

impl<'a> IntoIterator for &'a Frames {
    type Item = &'a Frame;
    type IntoIter = std::slice::Iter<'a, Frame>;

    fn into_iter(self) -> Self::IntoIter {
        self.objects.iter()
    }
}

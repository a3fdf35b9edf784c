//! The numbered points and planes of a classic file, kept so that they can be printed and labelled.

use super::object::Attachment;
use std::sync::Arc;

/// One file's points and planes.
#[derive(Clone)]
pub struct PointTable {
    /// What goes before each id: nothing, or `object.` for an included file.
    pub prefix: String,
    pub points: Vec<Attachment>,
    pub table: Arc<SharedTable>,
}

/// The part of a point table that stays the same wherever it is included. Its lists are in order of id.
pub struct SharedTable {
    pub point_ids: Vec<u64>,
    pub plane_ids: Vec<u64>,
    pub planes: Planes,
}

/// Each plane's corners as written, as indices into the points. There may be millions, so they share one list.
#[derive(Default)]
pub struct Planes {
    corners: Vec<u32>,
    /// Where each plane's corners end.
    ends: Vec<u32>,
}

impl Planes {
    pub fn push(&mut self, corners: &[u32]) {
        self.corners.extend(corners);
        self.ends.push(self.corners.len() as u32);
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn triangle_count(&self) -> usize {
        self.corners.len().saturating_sub(2 * self.count())
    }

    pub fn corners(&self, plane: usize) -> &[u32] {
        let start = plane.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.corners[start as usize..self.ends[plane] as usize]
    }
}

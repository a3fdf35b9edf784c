//! The numbered points and planes of a classic file, kept so that they can be printed, labelled and checked.

use super::Attachment;
use crate::diagnostic::{Diagnostic, Source, Span};
use rayon::prelude::*;
use std::{ops::Range, sync::Arc};

/// One file's points and planes.
#[derive(Clone)]
pub struct Drawing {
    /// What goes before each id: nothing, or `object.` for an included file.
    pub prefix: String,
    pub points: Vec<Attachment>,
    pub table: Arc<Table>,
}

/// The part of a drawing that stays the same wherever it is included. Its lists are in order of id.
pub struct Table {
    pub source: Arc<Source>,
    pub point_ids: Vec<u64>,
    pub plane_ids: Vec<u64>,
    pub planes: Planes,
    pub two_sided: Vec<bool>,
}

/// The points of each plane, as written, by their place among the points. There may be millions, so they share one list.
#[derive(Default)]
pub struct Planes {
    corners: Vec<u32>,
    /// For each plane, where its corners end, and the bytes of the source that list them.
    entries: Vec<(u32, Range<u32>)>,
}

impl Planes {
    pub fn push(&mut self, corners: &[u32], written: Range<usize>) {
        self.corners.extend(corners);
        self.entries.push((self.corners.len() as u32, written.start as u32..written.end as u32));
    }

    pub fn append(&mut self, more: Self) {
        let before = self.corners.len() as u32;
        self.entries.extend(more.entries.into_iter().map(|(end, written)| (before + end, written)));
        self.corners.extend(more.corners);
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn triangle_count(&self) -> usize {
        self.corners.len().saturating_sub(2 * self.count())
    }

    pub fn corners(&self, plane: usize) -> &[u32] {
        let start = plane.checked_sub(1).map_or(0, |before| self.entries[before].0);
        &self.corners[start as usize..self.entries[plane].0 as usize]
    }

    pub fn written<'a>(&self, plane: usize, file: Span<'a>) -> Span<'a> {
        let bytes = &self.entries[plane].1;
        file.slice(bytes.start as usize..bytes.end as usize)
    }
}

impl Table {
    /// A warning for each plane that is wound against most of the planes that it is joined to.
    pub fn miswound(&self) -> impl Iterator<Item = Diagnostic> + '_ {
        self.minority().into_iter().map(|plane| {
            let (id, corners) = (self.plane_ids[plane], self.planes.corners(plane));
            let reversed = corners[..1].iter().chain(corners[1..].iter().rev());
            let ids: Vec<_> = reversed.map(|&corner| self.point_ids[corner as usize].to_string()).collect();
            let written = self.planes.written(plane, self.source.span());
            let message = format!("plane {id} is wound against its neighbours, so it shows from the wrong side");
            written.error(message).warning().hint(format!("write {id}={}", ids.join(",")))
        })
    }

    /// Splits each joined patch into the planes wound one way and the other, and returns the smaller halves.
    fn minority(&self) -> Vec<usize> {
        let joins = self.joins();
        let mut flipped = vec![None; self.planes.count()];
        let mut minority = Vec::new();
        for seed in 0..self.planes.count() {
            if flipped[seed].is_some() {
                continue;
            }
            flipped[seed] = Some(false);
            let mut halves = [Vec::new(), Vec::new()];
            let mut pending = vec![(seed, false)];
            while let Some((plane, is_flipped)) = pending.pop() {
                halves[usize::from(is_flipped)].push(plane);
                let first = joins.partition_point(|join| (join.0 as usize) < plane);
                for &(_, other, against) in joins[first..].iter().take_while(|join| join.0 as usize == plane) {
                    if flipped[other as usize].is_none() {
                        flipped[other as usize] = Some(is_flipped != against);
                        pending.push((other as usize, is_flipped != against));
                    }
                }
            }
            minority.extend(&halves[usize::from(halves[1].len() <= halves[0].len())]);
        }
        minority.sort_unstable();
        minority
    }

    /// Each plane with each neighbour that alone shares an edge with it, and whether both run that edge the same way.
    fn joins(&self) -> Vec<(u32, u32, bool)> {
        let mut edges = Vec::with_capacity(self.planes.corners.len());
        for index in (0..self.planes.count()).filter(|&plane| !self.two_sided[plane]) {
            let corners = self.planes.corners(index);
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            edges.extend(sides.map(|(&from, &to)| ([from.min(to), from.max(to)], index as u32, from < to)));
        }
        edges.par_sort_unstable();
        let mut joins = Vec::with_capacity(edges.len());
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            if let &[(_, a, a_rises), (_, b, b_rises)] = shared {
                joins.extend([(a, b, a_rises == b_rises), (b, a, a_rises == b_rises)]);
            }
        }
        joins.par_sort_unstable();
        joins
    }
}

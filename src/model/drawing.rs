//! The numbered points and planes of a classic file, kept so that they can be printed, labelled and checked.

use super::Attachment;
use crate::diagnostic::{Diagnostic, Source};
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

/// The part of a drawing that stays the same wherever it is included. Both lists are in order of id.
pub struct Table {
    pub source: Arc<Source>,
    pub point_ids: Vec<u64>,
    pub planes: Vec<Plane>,
    /// The points of every plane, as written, by their place in `point_ids`.
    pub corners: Vec<u32>,
}

pub struct Plane {
    pub id: u64,
    /// Its share of [`Table::corners`].
    pub corners: Range<u32>,
    /// The bytes of the source that list them.
    pub written: Range<u32>,
    pub two_sided: bool,
}

impl Table {
    pub fn corners_of(&self, plane: &Plane) -> &[u32] {
        &self.corners[plane.corners.start as usize..plane.corners.end as usize]
    }

    /// A warning for each plane that is wound against most of the planes that it is joined to.
    pub fn miswound(&self) -> impl Iterator<Item = Diagnostic> + '_ {
        self.minority().into_iter().map(|plane| {
            let plane = &self.planes[plane];
            let corners = self.corners_of(plane);
            let reversed = corners[..1].iter().chain(corners[1..].iter().rev());
            let ids: Vec<_> = reversed.map(|&corner| self.point_ids[corner as usize].to_string()).collect();
            let written = self.source.span().slice(plane.written.start as usize..plane.written.end as usize);
            let message =
                format!("plane {} is wound against its neighbours, so it shows from the wrong side", plane.id);
            written.error(message).warning().hint(format!("write {}={}", plane.id, ids.join(",")))
        })
    }

    /// Splits each joined patch into the planes wound one way and the other, and returns the smaller halves.
    fn minority(&self) -> Vec<usize> {
        let joins = self.joins();
        let mut flipped = vec![None; self.planes.len()];
        let mut minority = Vec::new();
        for seed in 0..self.planes.len() {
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
        let mut edges = Vec::with_capacity(self.corners.len());
        for (index, plane) in self.planes.iter().enumerate().filter(|(_, plane)| !plane.two_sided) {
            let corners = self.corners_of(plane);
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

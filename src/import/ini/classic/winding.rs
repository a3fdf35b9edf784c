//! Finds planes whose points run the wrong way round.

use super::table::Classic;
use crate::diagnostic::Diagnostic;
use rayon::prelude::*;

impl Classic<'_> {
    /// A warning for each plane that is wound against most of the planes that it is joined to.
    pub fn miswound(&self, two_sided: &[bool]) -> impl Iterator<Item = Diagnostic> {
        self.minority(two_sided).into_iter().map(|plane| {
            let (id, corners) = (self.plane_ids.sorted[plane], self.planes.corners(plane));
            let reversed = corners[..1].iter().chain(corners[1..].iter().rev());
            let ids: Vec<_> = reversed.map(|&corner| self.point_ids.sorted[corner as usize].to_string()).collect();
            let written = self.written[plane].within(self.file);
            let message = format!("plane {id} is wound against its neighbours, so it shows from the wrong side");
            written.error(message).warning().hint(format!("write {id}={}", ids.join(",")))
        })
    }

    /// Splits each joined patch into the planes wound one way and the other, and returns the smaller halves.
    fn minority(&self, two_sided: &[bool]) -> Vec<usize> {
        let joins = self.joins(two_sided);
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

    /// Pairs of planes that are the only two on an edge, and whether both run along it in the same direction.
    fn joins(&self, two_sided: &[bool]) -> Vec<(u32, u32, bool)> {
        let mut edges = Vec::new();
        for index in (0..self.planes.count()).filter(|&plane| !two_sided[plane]) {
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

//! Sets of points or planes, stored as runs so that `Points=0-999999` is cheap.

use std::{collections::BTreeMap, ops::Range};

/// A set of indices: runs that are sorted and do not touch.
#[derive(Default)]
pub struct Runs(Vec<Range<usize>>);

impl FromIterator<Range<usize>> for Runs {
    fn from_iter<I: IntoIterator<Item = Range<usize>>>(runs: I) -> Self {
        let (mut set, mut tidy_at) = (Self::default(), 4096);
        for run in runs {
            set.0.push(run);
            // The corners of a million planes soon merge into a few runs.
            if set.0.len() == tidy_at {
                set.tidy();
                tidy_at = tidy_at.max(set.0.len() * 2);
            }
        }
        set.tidy();
        set.0.shrink_to_fit();
        set
    }
}

impl Runs {
    fn tidy(&mut self) {
        self.0.sort_unstable_by_key(|run| run.start);
        self.0.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(ExactSizeIterator::len).sum()
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().cloned().flatten()
    }

    pub fn contains(&self, other: &Self) -> bool {
        other.0.iter().all(|run| {
            let after = self.0.partition_point(|own| own.start <= run.start);
            after > 0 && self.0[after - 1].end >= run.end
        })
    }
}

/// Which object claimed each index last.
#[derive(Default)]
pub struct Claims {
    /// The owner from each index up to the next one here.
    changes: BTreeMap<usize, Option<usize>>,
}

impl Claims {
    fn owner(&self, index: usize) -> Option<usize> {
        self.changes.range(..=index).next_back().and_then(|(_, &owner)| owner)
    }

    /// Claims a set for an object. Returns the previous owners, each with one index that it held.
    pub fn claim(&mut self, set: &Runs, object: usize) -> Vec<(usize, Option<usize>)> {
        let mut former = Vec::new();
        for run in &set.0 {
            former.push((run.start, self.owner(run.start)));
            self.changes.insert(run.end, self.owner(run.end));
            former.extend(self.changes.extract_if(run.start + 1..run.end, |_, _| true));
            self.changes.insert(run.start, Some(object));
        }
        former
    }

    /// The owner of each index below `count`.
    pub fn owners(&self, count: usize) -> Vec<Option<u32>> {
        let mut owners = Vec::with_capacity(count);
        let mut current = None;
        for (&index, &owner) in &self.changes {
            owners.resize(index, current);
            current = owner.map(|owner| owner as u32);
        }
        owners.resize(count, None);
        owners
    }
}

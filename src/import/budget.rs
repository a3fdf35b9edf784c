//! How much of the limits a model has used so far, so that it is refused before the excess is built.

use crate::diagnostic::{Checked, Diagnostic, Location};
use crate::limits::{INCLUDED_LOOPS, INCLUDED_TERMS, Limit, OBJECTS, TRIANGLES};
use crate::model::{Model, check_count};
use std::sync::atomic::{AtomicUsize, Ordering};

/// The work of one kind that a load has done, on any thread and in any file.
#[derive(Default)]
pub struct Allowance(AtomicUsize);

impl Allowance {
    /// Fails where the limit is first passed, and quietly from then on.
    pub fn spend(&self, limit: Limit, amount: f64) -> Checked<()> {
        if amount == 0.0 {
            return Ok(());
        }
        let amount = (amount as usize).min(limit.most + 1);
        match self.0.fetch_add(amount, Ordering::Relaxed) {
            before if before > limit.most => Err(Diagnostic::echo()),
            before if before + amount > limit.most => {
                Err(Diagnostic::error(format!("this takes the model past {limit}")))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Spent {
    objects: usize,
    triangles: f64,
    /// Counted only for included models, since the size of the files does not bound their copies.
    loops: usize,
    terms: usize,
    is_over: bool,
}

impl Spent {
    /// Fails on the line that first passes a limit, and quietly from then on.
    pub fn add(&mut self, objects: usize, triangles: f64, location: &Location) -> Checked<()> {
        if self.is_over {
            return Err(Diagnostic::echo());
        }
        self.objects += objects;
        self.triangles += triangles;
        let counts = [
            (OBJECTS, self.objects as f64),
            (TRIANGLES, self.triangles),
            (INCLUDED_LOOPS, self.loops as f64),
            (INCLUDED_TERMS, self.terms as f64),
        ];
        let within = counts.into_iter().try_for_each(|(limit, count)| check_count(limit, count, location));
        self.is_over = within.is_err();
        within
    }

    /// The same for a copy of an included model.
    pub fn add_copy(&mut self, inner: &Model, location: &Location) -> Checked<()> {
        self.loops += inner.loops.len();
        self.terms += inner.couplings.iter().map(|coupling| coupling.formula.term_count()).sum::<usize>();
        self.terms += inner.loops.iter().map(|closed| closed.free.len()).sum::<usize>();
        let points: usize = inner.point_tables.iter().map(|table| table.points.len()).sum();
        self.add(inner.objects.len(), inner.triangle_count().max(points / 3) as f64, location)
    }

    /// Goes back to the counts of `before`, since an included model is counted again as a whole.
    pub fn rewind(&mut self, before: Self) {
        *self = Self { is_over: self.is_over, ..before };
    }
}

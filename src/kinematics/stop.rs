//! Why a move ended early, and how to say so.

use crate::diagnostic::{Diagnostic, number_between};
use crate::limits::{LOOP_TURNS, PLAYED_MOVES};
use crate::model::{DofId, Drive, Model};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// This joint is at its limit, or its formula has no value beyond.
    Limit(DofId),
    /// The loop with this index is at the end of its reach.
    Jam(usize),
    /// No free joint of the loop with this index can take up the move.
    Locked(usize),
    /// The move would take the loop with this index through too many turns.
    TooFar(usize),
    /// So much time is to pass that playing it would take too many moves.
    TooLong,
}

/// A move that ended early.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub(super) cause: Cause,
    /// How much of the move was made.
    pub(super) fraction: f64,
    /// The joints that were moving, with where each began and how far it got.
    pub(super) moved: Vec<(DofId, [f64; 2])>,
}

impl Stop {
    pub fn explain(&self, model: &Model) -> Diagnostic {
        let at = |&(id, [from, to]): &(DofId, [f64; 2])| {
            let (value, way) = (if to.abs() < 1e-6 { 0.0 } else { to }, (to - from).signum());
            // Rounded back along the move, it is a value that can be set.
            format!("`{}` = {}", model.dofs[id].name, number_between(value, [value, value - way * value.abs()]))
        };
        let at = self.moved.iter().take(6).map(at).collect::<Vec<_>>().join(", ");
        match self.cause {
            Cause::Jam(index) | Cause::Locked(index) => {
                let closed = &model.loops[index];
                let fault = closed.location.error(format!("the loop `{}` cannot follow past {at}", closed.name));
                let is_held = |id: &DofId| {
                    model.dofs[*id].drive == Drive::Direct && self.moved.iter().all(|(moved, _)| moved != id)
                };
                let held = model.list(model.dofs_between(&closed.ends).filter(is_held));
                let is_stuck = self.fraction < 1e-6 || self.cause == Cause::Locked(index);
                let hint = format!("if it should move from here, {held} may need to be `Free`");
                if is_stuck && !held.is_empty() { fault.hint(hint) } else { fault }
            }
            Cause::TooFar(index) => model.loops[index]
                .location
                .error(format!("this move takes the loop `{}` past {LOOP_TURNS} at once", model.loops[index].name)),
            Cause::TooLong => Diagnostic::error(format!("playing for so long takes more than {PLAYED_MOVES}"))
                .hint("this movement does not come back to where it began, so all of it must be played"),
            Cause::Limit(id) => {
                let (joint, location) = (&model.dofs[id], &model.objects[model.dofs[id].object].location);
                if joint.limits.is_bounded() {
                    location.error(format!("the limits of `{}`, {}, stop the move at {at}", joint.name, joint.limits))
                } else {
                    location.error(format!("`{}` has no finite value past {at}", joint.name))
                }
            }
        }
    }
}

//! A coupling sets one degree of freedom from others. Files and messages call it a link, but in URDF a link is a body.

use super::ids::{DofId, PerDof};
use crate::diagnostic::Location;
use crate::expression::{Affine, Formula};

#[derive(Clone)]
pub struct Coupling {
    pub follower: DofId,
    /// Its variables are the indices of degrees of freedom.
    pub formula: Formula,
    /// Whether the follower can be driven too, because the two were written in a ring.
    pub reversible: bool,
    /// Whether it came with an included model.
    pub included: bool,
    pub location: Location,
}

impl Coupling {
    pub fn new(follower: DofId, formula: Formula, location: Location) -> Self {
        Self { follower, formula, reversible: false, included: false, location }
    }

    pub fn leaders(&self) -> impl DoubleEndedIterator<Item = DofId> + use<> {
        self.formula.variables().into_iter().map(DofId::from)
    }

    /// The formula, if it is an affine function of one leader.
    pub fn affine(&self) -> Option<Affine<DofId>> {
        self.formula.affine().map(|line| line.of(line.variable.into()))
    }

    pub fn evaluate(&self, values: &PerDof<f64>) -> f64 {
        self.formula.evaluate(&values.raw)
    }

    /// The follower as a function of its ring's leader.
    pub(super) fn ring_line(&self) -> Option<Affine<DofId>> {
        self.reversible.then(|| self.affine()).flatten()
    }
}

//! A measured number with its rounding error, or why there is none.

use crate::kinematics::State;
use crate::kinematics::statics::Indeterminacy;
use crate::model::Model;

/// The rounding error of a position, in model sizes.
pub fn precision(model: &Model, state: &State) -> f64 {
    let angles = model.dofs.iter_enumerated().map(|(id, dof)| dof.quantity.choose(state.value(id).abs(), 0.0));
    (1.0 + angles.fold(0.0, f64::max) / 720.0) * if model.loops.is_empty() { 1e-14 } else { 4e-14 }
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    /// A generous bound on its rounding error.
    pub noise: f64,
}

impl Estimate {
    /// Of a number that is read straight from the pose, whose noise is known closely.
    pub fn direct(value: f64, noise: f64) -> Result<Self, Undefined> {
        Self::new(if value.abs() < noise / 10.0 { 0.0 } else { value }, noise)
    }

    /// What is lost in the noise is 0.
    pub fn new(value: f64, noise: f64) -> Result<Self, Undefined> {
        let value = if value.abs() < noise / 100.0 { 0.0 } else { value + 0.0 };
        if value.is_finite() { Ok(Self { value, noise }) } else { Err(Undefined::NoValue) }
    }
}

/// Why a measure has no value in some state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Undefined {
    /// A force or a rate is infinite there, or has no one value.
    DeadCentre,
    /// Loops repeat one another or the tree, so they could share a load in any way.
    Redundant,
    /// A link passes a load to or from the object, and does not say by what teeth, belt or rod.
    ThroughLink,
    /// The formula gives no finite number, as `1 / 0` does not.
    NoValue,
}

impl From<Indeterminacy> for Undefined {
    fn from(cause: Indeterminacy) -> Self {
        match cause {
            Indeterminacy::DeadCentre => Self::DeadCentre,
            Indeterminacy::Redundant => Self::Redundant,
            Indeterminacy::ThroughLink => Self::ThroughLink,
        }
    }
}

impl std::fmt::Display for Undefined {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::DeadCentre => "not finite (a dead centre)",
            Self::Redundant => "not determined (redundant loops, or a load square to a flat linkage)",
            Self::ThroughLink => "not determined (a link carries a load)",
            Self::NoValue => "not finite",
        })
    }
}

impl std::error::Error for Undefined {}

//! Degrees of freedom: the values of joints, and what sets each.

use super::ids::{DofId, JointId, ObjectId};
use super::range::Range;
use crate::expression::Affine;

/// What a value measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// In degrees.
    Angle,
    /// In the model's unit.
    Length,
}

impl Quantity {
    /// Returns `angle` or `length`, whichever this is.
    pub fn choose<T>(self, angle: T, length: T) -> T {
        match self {
            Self::Angle => angle,
            Self::Length => length,
        }
    }

    /// The change that brings things back to where they were.
    pub fn period(self) -> Option<f64> {
        self.choose(Some(360.0), None)
    }

    /// The multiple of the period that is nearest to `change`, or 0 if there is no period.
    pub fn whole_turns(self, change: f64) -> f64 {
        self.period().map_or(0.0, |period| period * (change / period).round())
    }

    /// Degrees per radian for an angle, or else `length`.
    pub fn per_radian_or(self, length: f64) -> f64 {
        self.choose(1.0_f64.to_degrees(), length)
    }
}

/// A degree of freedom of a built model.
#[derive(Clone)]
pub struct Dof {
    pub name: String,
    pub joint: JointId,
    pub object: ObjectId,
    pub quantity: Quantity,
    /// As they are written.
    pub limits: Range,
    /// The limits, narrowed by those of its affine followers.
    pub range: Range,
    pub drive: Drive,
    /// The index of the coupling that it follows.
    pub coupling: Option<usize>,
    pub start: Option<f64>,
    /// Units a second.
    pub speed: Option<f64>,
    /// In an included model, the value that it had when that model was assembled alone.
    pub assembled: Option<f64>,
}

impl Dof {
    /// The value that it is given to start from, if any.
    pub fn first_value(&self) -> Option<f64> {
        self.start.or(self.assembled)
    }

    /// Whether the user may set it.
    pub fn is_drivable(&self) -> bool {
        matches!(self.drive, Drive::Direct | Drive::Ring(_))
    }

    /// Whether a loop moves it.
    pub fn is_free(&self) -> bool {
        matches!(self.drive, Drive::Loop(_))
    }
}

/// What sets a degree of freedom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    /// The user, a pose or its own `Speed`.
    Direct,
    /// It is in a ring of couplings: setting it sets the ring's leader, of which it is this function.
    Ring(Affine<DofId>),
    /// The coupling with this index.
    Coupling(usize),
    /// The solver, for the loop with this index and any others that free it.
    Loop(usize),
}

//! Tells a log that may be in radians, which would play as a twitch if it were taken for degrees.

use super::layout::ColumnUse;
use crate::model::Model;

/// A little more than a turn, in radians.
pub const MOST_RADIANS: f64 = 7.0;

/// What a recording's angles are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AngleUnit {
    /// 360 to a turn.
    Degrees,
    /// 2π to a turn.
    Radians,
}

/// The greatest angle so far in the columns that tell the unit.
pub struct UnitEvidence {
    is_witness: Vec<bool>,
    greatest: f64,
}

impl UnitEvidence {
    /// A wheel passes 7 radians too, so hinges with limits are trusted first, then any hinge, and then the root.
    pub fn new(model: &Model, columns: &[ColumnUse], given: Option<AngleUnit>) -> Self {
        let trust = |column: &ColumnUse| match *column {
            ColumnUse::Value { joint, is_angle: true, .. } if given.is_none() => {
                Some(joint.map(|id| model.dofs[id].limits.is_bounded()))
            }
            _ => None,
        };
        let best = columns.iter().filter_map(trust).max();
        let is_witness = columns.iter().map(|column| best.is_some() && trust(column) == best).collect();
        Self { is_witness, greatest: if best.is_some() { 0.0 } else { f64::INFINITY } }
    }

    pub fn note(&mut self, column: usize, value: f64) {
        if self.is_witness[column] {
            self.greatest = self.greatest.max(value.abs());
        }
    }

    /// Whether no further row could bring doubt.
    pub fn is_settled(&self) -> bool {
        self.greatest > MOST_RADIANS
    }

    pub fn is_in_doubt(&self) -> bool {
        self.greatest > 0.0 && !self.is_settled()
    }
}

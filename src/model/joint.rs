//! Joints and their degrees of freedom. Everything that depends on a joint's kind is an exhaustive `match`, so the
//! compiler lists what a new kind must handle.

use super::ids::{DofId, JointId, ObjectId};
use super::range::Range;
use crate::appearance::Keyword;
use crate::expression::Affine;
use crate::geometry::{Frame, Rotation, Vector};
use nalgebra::Unit;

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub object: ObjectId,
    pub kind: JointKind,
    /// In the object's own frame.
    pub axis: Unit<Vector>,
    pub(super) first_dof: DofId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    Hinge,
    Slide,
    /// It has no degree of freedom, but a file may name it.
    Fixed,
}

impl Keyword for JointKind {
    const WORDS: &[(&str, Self)] = &[("hinge", Self::Hinge), ("slide", Self::Slide), ("fixed", Self::Fixed)];
}

impl JointKind {
    /// What each of its degrees of freedom measures.
    #[inline]
    pub fn quantities(self) -> &'static [Quantity] {
        match self {
            Self::Hinge => &[Quantity::Angle],
            Self::Slide => &[Quantity::Length],
            Self::Fixed => &[],
        }
    }
}

impl Joint {
    pub fn dofs(&self) -> impl DoubleEndedIterator<Item = DofId> + use<> {
        let first = self.first_dof;
        (0..self.kind.quantities().len()).map(move |nth| first.shifted(nth))
    }

    /// A frame after the joint has moved it. `value(n)` is the value of the joint's nth degree of freedom.
    #[inline]
    pub fn apply(&self, frame: Frame, value: impl Fn(usize) -> f64) -> Frame {
        let Frame { translation, rotation } = frame;
        match self.kind {
            JointKind::Hinge => {
                Frame::from_parts(translation, rotation * Rotation::from_axis_angle(&self.axis, value(0).to_radians()))
            }
            JointKind::Slide => {
                Frame::from_parts((translation.vector + rotation * self.axis.scale(value(0))).into(), rotation)
            }
            JointKind::Fixed => frame,
        }
    }

    /// How its nth degree of freedom moves things, given the joint's own rotation in some frame.
    #[inline]
    pub fn twist(&self, rotation: Rotation, _nth: usize) -> Twist {
        match self.kind {
            JointKind::Hinge => Twist::Turn(rotation * *self.axis),
            JointKind::Slide => Twist::Shift(rotation * *self.axis),
            JointKind::Fixed => Twist::Shift(Vector::zeros()),
        }
    }

    /// Its axis in a model whose coordinates are multiplied by these signs.
    pub(super) fn mirrored_axis(&self, signs: Vector) -> Unit<Vector> {
        let mirrored = self.axis.component_mul(&signs);
        Unit::new_unchecked(match self.kind {
            // A mirror also reverses the sense of a turn.
            JointKind::Hinge | JointKind::Fixed => mirrored * signs.product(),
            JointKind::Slide => mirrored,
        })
    }
}

/// The movement for each radian or unit of length.
#[derive(Clone, Copy)]
pub enum Twist {
    /// About this axis, through the pivot.
    Turn(Vector),
    Shift(Vector),
}

impl Twist {
    /// The velocity of the point at `lever` from the pivot.
    #[inline]
    pub fn velocity(self, lever: Vector) -> Vector {
        match self {
            Self::Turn(axis) => axis.cross(&lever),
            Self::Shift(direction) => direction,
        }
    }
}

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

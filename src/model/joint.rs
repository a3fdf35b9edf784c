//! Objects, and the joints that they hang by.

use super::ObjectId;
use crate::appearance::Keyword;
use crate::diagnostic::{Place, number_between};
use crate::expression::Straight;
use crate::geometry::{Frame, Rotation, Vector};
use nalgebra::Unit;

#[derive(Clone)]
pub struct Object {
    pub name: String,
    /// A label for people; it need not be unique.
    pub desc: Option<String>,
    pub parent: Option<ObjectId>,
    /// Its frame in its parent's, with the joint at 0.
    pub mount: Frame,
    pub joint: Joint,
    pub place: Place,
}

impl Object {
    /// An object fixed at the world's origin.
    pub fn new(name: String, place: Place) -> Self {
        let joint = Joint {
            name: name.clone(),
            kind: JointKind::Fixed,
            axis: Vector::x_axis(),
            limits: Range::ALL,
            start: None,
            speed: None,
            assembled: None,
        };
        Self { name, desc: None, parent: None, mount: Frame::identity(), joint, place }
    }

    /// What to call it on screen.
    pub fn label(&self) -> &str {
        self.desc.as_deref().unwrap_or(&self.name)
    }

    /// What to call its joint on screen.
    pub fn joint_label(&self) -> &str {
        if self.joint.name == self.name { self.label() } else { &self.joint.name }
    }

    /// Its frame in its parent's, with the joint at `value`.
    pub fn local_frame(&self, value: f64) -> Frame {
        let Frame { translation, rotation } = self.mount;
        match self.joint.kind {
            JointKind::Fixed => self.mount,
            JointKind::Hinge => Frame::from_parts(
                translation,
                rotation * Rotation::from_axis_angle(&self.joint.axis, value.to_radians()),
            ),
            JointKind::Slide => {
                Frame::from_parts((translation.vector + rotation * self.joint.axis.scale(value)).into(), rotation)
            }
        }
    }
}

/// Values are degrees for a hinge, and the model's unit for a slide.
#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub kind: JointKind,
    /// In the object's own frame.
    pub axis: Unit<Vector>,
    pub limits: Range,
    /// The first value, and where it is written.
    pub start: Option<(f64, Place)>,
    /// Units a second, and where it is written.
    pub speed: Option<(f64, Place)>,
    /// In an included model, the value that it had when that model was assembled alone.
    pub assembled: Option<f64>,
}

impl Joint {
    /// The value that it is given to start from, if any.
    pub fn first_value(&self) -> Option<f64> {
        self.start.as_ref().map(|start| start.0).or(self.assembled)
    }

    pub fn moves(&self) -> bool {
        self.kind != JointKind::Fixed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    Hinge,
    Slide,
    Fixed,
}

impl Keyword for JointKind {
    const WORDS: &[(&str, Self)] = &[("hinge", Self::Hinge), ("slide", Self::Slide), ("fixed", Self::Fixed)];
}

/// What sets a joint's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drive {
    Fixed,
    /// The user, a pose or its own `Speed`.
    Direct,
    /// It is in a ring of links: setting it sets the ring's leader, of which it is this function.
    Ring(Straight),
    /// The link with this index.
    Link(usize),
    /// The solver, for the loop with this index and any others that free it.
    Loop(usize),
}

/// The values from `low` to `high`. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    pub fn is_bounded(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// Whether it holds a value, allowing for rounding. It holds nothing that is not finite.
    pub fn holds(self, value: f64) -> bool {
        let slack = 1e-11 * value.abs().max(1.0);
        value.is_finite() && self.low - slack <= value && value <= self.high + slack
    }

    pub fn clamp(self, value: f64) -> f64 {
        value.max(self.low).min(self.high)
    }

    /// Where its values go under a function that only rises or only falls.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (a, b) = (function(self.low), function(self.high));
        Self { low: a.min(b), high: a.max(b) }
    }
}

/// Both ends are rounded inward, so that either can be typed back.
impl std::fmt::Display for Range {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let ends = [self.low, self.high];
        write!(f, "{} to {}", number_between(self.low, ends), number_between(self.high, ends))
    }
}

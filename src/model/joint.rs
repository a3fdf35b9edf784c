//! Joints, and how they move a frame. Everything that depends on a joint's kind is an exhaustive `match`, so the
//! compiler lists what a new kind must handle.

use super::ball;
use super::dof::Quantity;
use super::ids::{DofId, ObjectId};
use crate::appearance::Keyword;
use crate::geometry::{Frame, Rotation, Vector, turn};
use nalgebra::Unit;

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub object: ObjectId,
    pub kind: JointKind,
    /// In the object's own frame. A planar joint's is the normal of its plane.
    pub axis: Unit<Vector>,
    /// What it turns about, if that is not the object's pivot.
    pub anchor: Vector,
    /// The value at which a hinge or a slide leaves its object where it is mounted.
    pub zero: f64,
    pub dynamics: Dynamics,
    /// 1 or -1 for each coordinate: how a joint of several values has been mirrored.
    pub(super) mirror: Vector,
    pub(super) first_dof: DofId,
}

/// What a simulator needs to know of a joint. armini shows these and passes them on, but they change no answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Dynamics {
    /// The most that its motor gives, in N·m or N.
    pub max_effort: Option<f64>,
    /// In degrees or the model's unit, a second.
    pub max_speed: Option<f64>,
    /// In N·m for each radian a second, or N for each metre a second.
    pub damping: Option<f64>,
    /// In N·m or N.
    pub friction: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    Hinge,
    Slide,
    Ball,
    /// It moves, and then turns as a ball does.
    Free,
    /// It moves in a plane, and then turns in it.
    Planar,
    /// It has no degree of freedom, but a file may name it.
    Fixed,
}

impl Keyword for JointKind {
    const WORDS: &[(&str, Self)] = &[
        ("hinge", Self::Hinge),
        ("slide", Self::Slide),
        ("ball", Self::Ball),
        ("free", Self::Free),
        ("planar", Self::Planar),
        ("fixed", Self::Fixed),
    ];
}

impl JointKind {
    /// For each degree of freedom: what follows the joint's name in its own, and what it measures.
    #[inline]
    pub fn values(self) -> &'static [(&'static str, Quantity)] {
        use Quantity::{Angle, Length};
        match self {
            Self::Hinge => &[("", Angle)],
            Self::Slide => &[("", Length)],
            Self::Ball => &[(".rx", Angle), (".ry", Angle), (".rz", Angle)],
            Self::Free => {
                &[(".x", Length), (".y", Length), (".z", Length), (".rx", Angle), (".ry", Angle), (".rz", Angle)]
            }
            Self::Planar => &[(".x", Length), (".y", Length), (".rz", Angle)],
            Self::Fixed => &[],
        }
    }

    /// The numbers of its degrees of freedom, in the order of the chain of slides and hinges that moves as it does.
    pub fn chain(self) -> &'static [usize] {
        match self {
            Self::Hinge | Self::Slide => &[0],
            Self::Ball => &[2, 1, 0],
            Self::Free => &[0, 1, 2, 5, 4, 3],
            Self::Planar => &[0, 1, 2],
            Self::Fixed => &[],
        }
    }

    /// Whether a file must give its axis.
    pub fn needs_axis(self) -> bool {
        match self {
            Self::Hinge | Self::Slide | Self::Planar => true,
            Self::Ball | Self::Free | Self::Fixed => false,
        }
    }

    /// If it can turn any way, the number of the first of its three angles.
    fn first_ball_angle(self) -> Option<usize> {
        match self {
            Self::Ball => Some(0),
            Self::Free => Some(3),
            Self::Hinge | Self::Slide | Self::Planar | Self::Fixed => None,
        }
    }
}

impl Joint {
    pub fn dofs(&self) -> impl DoubleEndedIterator<Item = DofId> + ExactSizeIterator + use<> {
        let first = self.first_dof;
        (0..self.kind.values().len()).map(move |nth| first.shifted(nth))
    }

    pub fn dof(&self, nth: usize) -> DofId {
        self.first_dof.shifted(nth)
    }

    /// The three angles of a ball or a free joint.
    pub fn ball_angles(&self) -> Option<[DofId; 3]> {
        self.kind.first_ball_angle().map(|first| [0, 1, 2].map(|nth| self.dof(first + nth)))
    }

    pub fn is_mirrored(&self) -> bool {
        self.mirror != Vector::repeat(1.0)
    }

    /// A frame after the joint has moved it. `value(n)` is the value of the joint's nth degree of freedom.
    #[inline]
    pub fn apply(&self, frame: Frame, value: impl Fn(usize) -> f64) -> Frame {
        let Frame { translation, rotation } = frame;
        let moved = match self.kind {
            JointKind::Hinge => {
                let angle = (value(0) - self.zero).to_radians();
                Frame::from_parts(translation, rotation * Rotation::from_axis_angle(&self.axis, angle))
            }
            JointKind::Slide => Frame::from_parts(
                (translation.vector + rotation * self.axis.scale(value(0) - self.zero)).into(),
                rotation,
            ),
            JointKind::Ball | JointKind::Free | JointKind::Planar => frame * self.several(value),
            JointKind::Fixed => frame,
        };
        if !self.has_anchor() {
            return moved;
        }
        let slip = rotation * self.anchor - moved.rotation * self.anchor;
        Frame::from_parts((moved.translation.vector + slip).into(), moved.rotation)
    }

    #[inline]
    pub fn has_anchor(&self) -> bool {
        self.anchor != Vector::zeros()
    }

    /// The frame that it leads to, with its origin moved to the anchor.
    #[inline]
    pub fn at_anchor(&self, frame: Frame) -> Frame {
        if self.has_anchor() { frame * Frame::from(self.anchor) } else { frame }
    }

    /// The movement of a joint of several values.
    fn several(&self, value: impl Fn(usize) -> f64) -> Frame {
        let three = |first: usize| Vector::from_fn(|nth, _| value(first + nth));
        let ball = |first| turn(self.mirrored_turn(three(first)));
        let (shift, rotation) = match self.kind {
            JointKind::Ball => (Vector::zeros(), ball(0)),
            JointKind::Free => (three(0), ball(3)),
            JointKind::Planar => {
                let [x, y] = self.plane();
                (x * value(0) + y * value(1), Rotation::new(self.mirrored_turn(*self.axis) * value(2).to_radians()))
            }
            JointKind::Hinge | JointKind::Slide | JointKind::Fixed => Default::default(),
        };
        Frame::from_parts(shift.component_mul(&self.mirror).into(), rotation)
    }

    /// How its nth degree of freedom moves things, given its values and the rotation of the frame that it leads to.
    #[inline]
    pub fn twist(&self, rotation: Rotation, nth: usize, value: impl Fn(usize) -> f64) -> Twist {
        let ball = |first: usize| {
            let axes = ball::axes(Vector::from_fn(|nth, _| value(first + nth)));
            Twist::Turn(rotation * self.mirrored_turn(axes.column(nth - first).into()))
        };
        let shift = |way: Vector| {
            Twist::Shift(rotation * self.several(&value).rotation.inverse() * way.component_mul(&self.mirror))
        };
        match (self.kind, nth) {
            (JointKind::Hinge, _) => Twist::Turn(rotation * *self.axis),
            (JointKind::Slide, _) => Twist::Shift(rotation * *self.axis),
            (JointKind::Ball, _) => ball(0),
            (JointKind::Free, 0..3) => shift(Vector::ith(nth, 1.0)),
            (JointKind::Free, _) => ball(3),
            (JointKind::Planar, 0..2) => shift(self.plane()[nth]),
            (JointKind::Planar, _) => Twist::Turn(rotation * self.mirrored_turn(*self.axis)),
            (JointKind::Fixed, _) => Twist::Shift(Vector::zeros()),
        }
    }

    /// What a planar joint slides along: for the normals X, Y and Z, the next two axes in turn.
    fn plane(&self) -> [Vector; 2] {
        let next = Vector::ith((self.axis.iamax() + 1) % 3, 1.0);
        let x = (next - self.axis.scale(next.dot(&self.axis))).normalize();
        [x, self.axis.cross(&x)]
    }

    /// A mirror also reverses the sense of a turn.
    pub fn mirrored_turn(&self, axis: Vector) -> Vector {
        axis.component_mul(&self.mirror) * self.mirror.product()
    }

    /// The same joint in a model whose coordinates are multiplied by these signs.
    pub(super) fn mirrored(&self, signs: Vector) -> Self {
        let axis = self.axis.component_mul(&signs);
        match self.kind {
            JointKind::Hinge | JointKind::Fixed => {
                Self { axis: Unit::new_unchecked(axis * signs.product()), ..self.clone() }
            }
            JointKind::Slide => Self { axis: Unit::new_unchecked(axis), ..self.clone() },
            JointKind::Ball | JointKind::Free | JointKind::Planar => {
                Self { mirror: self.mirror.component_mul(&signs), ..self.clone() }
            }
        }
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
    /// What it turns about, or shifts along.
    pub fn axis(self) -> Vector {
        match self {
            Self::Turn(axis) | Self::Shift(axis) => axis,
        }
    }

    /// The angular velocity.
    pub fn spin(self) -> Vector {
        match self {
            Self::Turn(axis) => axis,
            Self::Shift(_) => Vector::zeros(),
        }
    }

    /// The velocity of the point at `lever` from the pivot.
    #[inline]
    pub fn velocity(self, lever: Vector) -> Vector {
        match self {
            Self::Turn(axis) => axis.cross(&lever),
            Self::Shift(direction) => direction,
        }
    }
}

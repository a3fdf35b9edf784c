//! Settings of a model as a whole: its up axis, unit, view and params.

use crate::appearance::{Background, Keyword, Projection, Style};
use crate::geometry::{Point, Rotation, Vector};

/// Which axis points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Up {
    /// As in INI and glTF files.
    #[default]
    Y,
    /// As in URDF files.
    Z,
}

impl Keyword for Up {
    const WORDS: &[(&str, Self)] = &[("Y", Self::Y), ("Z", Self::Z)];
}

impl Up {
    pub(crate) fn vector(self) -> Vector {
        if self == Self::Y { Vector::y() } else { Vector::z() }
    }

    /// The turn that stands a model with this up axis upright in a world with `other`.
    pub(crate) fn turn_to(self, other: Self) -> Rotation {
        Rotation::rotation_between(&self.vector(), &other.vector()).unwrap_or_default()
    }
}

/// The unit of length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    /// `m`.
    #[default]
    Metre,
    /// `cm`.
    Centimetre,
    /// `mm`.
    Millimetre,
    /// `in`.
    Inch,
}

impl Keyword for Unit {
    const WORDS: &[(&str, Self)] =
        &[("m", Self::Metre), ("cm", Self::Centimetre), ("mm", Self::Millimetre), ("in", Self::Inch)];
}

impl Unit {
    /// Its length in metres.
    pub fn metres(self) -> f64 {
        match self {
            Self::Metre => 1.0,
            Self::Centimetre => 0.01,
            Self::Millimetre => 0.001,
            Self::Inch => 0.0254,
        }
    }

    /// As it is written after a number.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Metre => " m",
            Self::Centimetre => " cm",
            Self::Millimetre => " mm",
            Self::Inch => " in",
        }
    }
}

/// How to look at a model. What is left out gets a default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// The camera's position. By default it frames the model.
    pub eye: Option<Point>,
    /// What the camera looks at.
    pub target: Option<Point>,
    /// With no eye, the direction that the camera frames the model from.
    pub from: Option<Vector>,
    /// The height of the ground. By default it is the lowest that the model goes.
    pub ground: Option<f64>,
    /// Whether the ground is drawn. By default it is.
    pub has_ground: Option<bool>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f64>,
    /// Perspective or orthographic.
    pub projection: Option<Projection>,
    /// How faces and edges are drawn.
    pub style: Option<Style>,
    /// What is behind the model.
    pub background: Option<Background>,
    /// From 0, flat silhouettes, to 1.
    pub shading: Option<f64>,
}

impl View {
    /// The fields of view that make a picture, in degrees.
    pub(crate) const FOV: std::ops::RangeInclusive<f64> = 0.01..=179.0;

    /// This view, with whatever it leaves out taken from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            // A side to look from would have no effect beside an eye.
            eye: self.eye.or(other.eye.filter(|_| self.from.is_none())),
            target: self.target.or(other.target),
            from: self.from.or(other.from),
            ground: self.ground.or(other.ground),
            has_ground: self.has_ground.or(other.has_ground),
            fov: self.fov.or(other.fov),
            projection: self.projection.or(other.projection),
            style: self.style.or(other.style),
            background: self.background.or(other.background),
            shading: self.shading.or(other.shading),
        }
    }
}

/// A param that the file gives as a plain number, and so may be tried at other values.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    /// Its value in the file.
    pub written: f64,
    /// The value that this model was built with.
    pub value: f64,
    /// Whether it goes into a count, and so must stay whole.
    pub is_count: bool,
}

impl Param {
    /// Whether both come from one line of the file, unedited.
    pub fn is_same(&self, other: &Self) -> bool {
        self.name == other.name && self.written == other.written
    }
}

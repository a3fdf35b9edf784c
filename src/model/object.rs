//! Rigid bodies, and points on them.

use super::frames::Frames;
use super::ids::{JointId, ObjectId};
use super::mass::{AppliedLoad, Inertia, Inertial, Mass};
use crate::diagnostic::Location;
use crate::geometry::{Frame, Point};

#[derive(Clone)]
pub struct Object {
    pub name: String,
    /// A label for people; it need not be unique.
    pub desc: Option<String>,
    pub parent: Option<ObjectId>,
    /// Its frame in its parent's, with its joints at 0.
    pub mount: Frame,
    pub(super) joints: std::ops::Range<usize>,
    pub mass: Mass,
    pub inertial: Option<Box<Inertial>>,
    pub load: AppliedLoad,
    /// Whether a pose gives it a holder, so that it may leave its parent.
    pub is_portable: bool,
    /// The objects that it is not checked against for clashes.
    pub touches: Vec<ObjectId>,
    pub location: Location,
}

impl Object {
    /// An object fixed at the world's origin.
    pub fn new(name: String, location: Location) -> Self {
        Self {
            name,
            desc: None,
            parent: None,
            mount: Frame::identity(),
            joints: 0..0,
            mass: Mass::Unstated,
            inertial: None,
            load: AppliedLoad::default(),
            is_portable: false,
            touches: Vec::new(),
            location,
        }
    }

    /// States all of its mass, as a robot's file does. The locations are those of the mass, the centre and the tensor.
    pub fn set_inertia(&mut self, Inertia { mass, centre, tensor }: Inertia, locations: [Location; 3]) {
        self.mass = Mass::Total(mass);
        self.inertial =
            Some(Box::new(Inertial { centre: Some(centre), tensor: Some(tensor), locations: locations.into() }));
    }

    /// What to call it on screen.
    pub fn label(&self) -> &str {
        self.desc.as_deref().unwrap_or(&self.name)
    }

    /// Its joints, in the order that they act.
    #[inline]
    pub fn joints(&self) -> impl DoubleEndedIterator<Item = JointId> + ExactSizeIterator + use<> {
        self.joints.clone().map(JointId::from)
    }
}

/// A point that moves with an object, given in that object's frame. With no object it stays put.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    pub object: Option<ObjectId>,
    pub point: Point,
}

impl Attachment {
    pub fn to_world(self, frames: &Frames) -> Point {
        frames.of(self.object) * self.point
    }

    /// The point of an object that is at this place in the world.
    pub fn at(object: Option<ObjectId>, place: Point, frames: &Frames) -> Self {
        Self { object, point: frames.of(object).inverse_transform_point(&place) }
    }
}

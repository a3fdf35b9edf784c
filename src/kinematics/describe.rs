//! What a mechanism holds and where it all is, by name.

use super::Mechanism;
use super::state::State;
use crate::appearance::Keyword;
use crate::diagnostic::Checked;
use crate::geometry::{Bounds, Frame, Point, Vector};
use crate::model::{DofId, Dynamics, Range, Unit, Up};

/// One of a mechanism's objects.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectInfo<'a> {
    /// What files and commands call it.
    pub name: &'a str,
    /// Its `Desc`, or else its name.
    pub label: &'a str,
    /// The name of the object that carries it.
    pub parent: Option<&'a str>,
}

/// One value of one of a mechanism's joints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointInfo<'a> {
    /// What files and commands call it.
    pub name: &'a str,
    /// What the window calls it.
    pub label: &'a str,
    /// The name of the object that it moves.
    pub object: &'a str,
    /// What is written after its value: `°`, or a space and the model's unit.
    pub unit: &'static str,
    /// Its own limits, which are infinite if it has none.
    pub limits: Range,
    /// What is left of those by the limits of the joints that are geared to it.
    pub range: Range,
    /// `hinge`, `slide`, `ball`, `free` or `planar`.
    pub kind: &'static str,
    /// What it turns about or slides along with every joint at 0: of unit length, in its object's frame.
    pub axis: Vector,
    /// Whether it can be set. If not, a link or a loop moves it.
    pub is_drivable: bool,
    /// The joints that it follows, or its loop, in words. It is empty if there are none.
    pub moved_by: String,
    /// How fast it runs by itself, in its unit a second.
    pub speed: Option<f64>,
    /// Its limits of effort and speed, its damping and its friction.
    pub dynamics: Dynamics,
}

impl Mechanism {
    /// Its `Name`, or that of its file.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// The unit of its lengths.
    pub fn unit(&self) -> Unit {
        self.model.unit
    }

    /// Which axis points up.
    pub fn up(&self) -> Up {
        self.model.up
    }

    /// The longest side of its bounds with every joint at 0, or 1 if it has no faces.
    pub fn size(&self) -> f64 {
        self.model.size
    }

    /// How many triangles are drawn.
    pub fn triangle_count(&self) -> usize {
        self.model.triangle_count()
    }

    /// Its objects, parents first.
    pub fn objects(&self) -> impl Iterator<Item = ObjectInfo<'_>> {
        self.model.tree.order.iter().map(|&id| &self.model.objects[id]).map(|object| ObjectInfo {
            name: &object.name,
            label: object.label(),
            parent: object.parent.map(|parent| self.model.objects[parent].name.as_str()),
        })
    }

    /// The name of each joint that moves, parents first.
    pub fn joints(&self) -> impl Iterator<Item = &str> {
        self.model.dofs_in_order().map(|id| self.model.dofs[id].name.as_str())
    }

    /// The limits and other facts of each, in the same order.
    pub fn joint_infos(&self) -> impl Iterator<Item = JointInfo<'_>> {
        self.model.dofs_in_order().map(|id| self.describe(id))
    }

    /// The limits and other facts of one joint.
    pub fn joint(&self, name: &str) -> Checked<JointInfo<'_>> {
        Ok(self.describe(self.model.find_dof(name)?))
    }

    /// The name of each param, or of each argument of a xacro file.
    pub fn params(&self) -> impl Iterator<Item = &str> {
        self.model.param_names.iter().map(String::as_str)
    }

    /// The name of each loop.
    pub fn loops(&self) -> impl Iterator<Item = &str> {
        self.model.loops.iter().map(|closed| closed.name.as_str())
    }

    /// The name of each pose: `start`, the file's own, and then those of included models.
    pub fn poses(&self) -> impl Iterator<Item = String> {
        self.model.pose_names()
    }

    /// The name of each motion, and how many seconds it lasts.
    pub fn motions(&self) -> impl Iterator<Item = (&str, f64)> {
        self.model.motions.iter().map(|motion| (motion.name.as_str(), motion.duration()))
    }

    /// A joint's value, in degrees or the model's unit. That of a fixed object is 0.
    pub fn value(&self, state: &State, joint: &str) -> Checked<f64> {
        let directory = self.model.directory();
        let is_fixed = || directory.object(joint).is_ok_and(|id| self.model.dofs_of(id).next().is_none());
        directory.dof(joint).map(|id| state.values[id]).or_else(|fault| if is_fixed() { Ok(0.0) } else { Err(fault) })
    }

    /// Every joint's name and value, parents first.
    pub fn values(&self, state: &State) -> impl Iterator<Item = (&str, f64)> {
        self.model.dofs_in_order().map(|id| (self.model.dofs[id].name.as_str(), state.values[id]))
    }

    /// An object's frame in the world. To get many, [`frames`](Self::frames) is quicker.
    pub fn frame(&self, state: &State, object: &str) -> Checked<Frame> {
        Ok(self.world_frames(state)[self.model.directory().object(object)?])
    }

    /// Every object's name and frame in the world, parents first.
    pub fn frames(&self, state: &State) -> impl Iterator<Item = (&str, Frame)> + use<'_> {
        let frames = self.world_frames(state);
        self.model.tree.order.iter().map(move |&id| (self.model.objects[id].name.as_str(), frames[id]))
    }

    /// The id of each of the classic `[POINTS]`, and where it is.
    pub fn points(&self, state: &State) -> impl Iterator<Item = (String, Point)> + use<'_> {
        let frames = self.world_frames(state);
        let points = self
            .model
            .point_tables
            .iter()
            .flat_map(|own| own.table.point_ids.iter().map(|id| format!("{}{id}", own.prefix)).zip(&own.points));
        points.map(move |(id, point)| (id, point.to_world(&frames)))
    }

    /// The name of each object that has a `Trace`, and where the traced point is.
    pub fn traces(&self, state: &State) -> Vec<(&str, Point)> {
        let frames = if self.model.traces.is_empty() { Default::default() } else { self.world_frames(state) };
        let names = self.model.traces.iter().map(|trace| self.model.objects[trace.object].name.as_str());
        names.zip(self.model.traced(&frames)).collect()
    }

    /// The whole mass in kg and, unless that is 0, its centre in the world. It fails if some shapes cannot be weighed.
    pub fn centre_of_mass(&self, state: &State) -> Checked<(f64, Option<Point>)> {
        self.model.centre_of_mass(&self.world_frames(state))
    }

    /// The tight box around all faces.
    pub fn bounds(&self, state: &State) -> Bounds {
        self.model.bounds(&self.world_frames(state))
    }

    fn describe(&self, id: DofId) -> JointInfo<'_> {
        let (model, dof) = (&self.model, &self.model.dofs[id]);
        JointInfo {
            name: &dof.name,
            label: model.label(id),
            object: &model.objects[dof.object].name,
            unit: model.unit_of(id),
            limits: dof.limits,
            range: model.allowed_range(id),
            kind: model.joints[dof.joint].kind.word(),
            axis: model.twist(id, |_| 0.0).axis(),
            is_drivable: dof.is_drivable(),
            moved_by: model.moved_by(id),
            speed: dof.speed,
            dynamics: model.joints[dof.joint].dynamics,
        }
    }
}

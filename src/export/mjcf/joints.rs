//! Joints, their actuators, and their values as a `qpos`.

use super::{Attributes, MjcfWriter, frame_in, quaternion};
use crate::export::numbers::{precise_triple, tidy, triple};
use crate::export::urdf_joints::is_unconstrained;
use crate::geometry::{Frame, Rotation};
use crate::import::urdf::{UNBOUNDED, per_urdf_unit};
use crate::kinematics::State;
use crate::model::{DofId, Drive, Frames, Joint, JointKind, ObjectId, Range, Twist};
use std::io;

/// What one of MuJoCo's joints stands for.
#[derive(Clone, Copy)]
pub enum Coordinate {
    Value(DofId),
    /// The only joint of this object.
    Ball(ObjectId),
    Free(ObjectId),
    /// The ball of the rod that stands for the loop with this index.
    Rod(usize),
}

/// Exporters of URDF write an effort of 0 for one that is not known.
fn effort_range(joint: &Joint) -> Option<String> {
    joint.dynamics.max_effort.filter(|&most| most > 0.0).map(tidy).map(|most| format!("-{most} {most}"))
}

impl MjcfWriter<'_, '_> {
    pub(super) fn joints(&mut self, object: ObjectId) -> io::Result<()> {
        let (model, state) = (self.model, self.job.state);
        for joint in model.objects[object].joints().map(|joint| &model.joints[joint]) {
            let Some(first) = joint.dofs().next() else { continue };
            let frame = self.frames[object].inv_mul(&model.joint_frame(self.frames, first, |id| state.value(id)));
            let anchor = Some(self.in_metres(frame).translation.vector)
                .filter(|at| at.amax() > 1e-13 * model.size * self.metres);
            let anchor = anchor.map(|at| ("pos", precise_triple(at, " ")));
            let losses = [("damping", joint.dynamics.damping), ("frictionloss", joint.dynamics.friction)];
            let losses = losses.into_iter().filter_map(|(name, amount)| Some((name, tidy(amount?))));
            if let Some((kind, whole)) = self.whole(joint) {
                let named = [("name", joint.name.clone()), ("type", kind.into())];
                let rest = anchor.into_iter().chain(losses).chain(self.armature(object, false));
                self.xml.empty("joint", &Vec::from_iter(named.into_iter().chain(rest)))?;
                self.coordinates.push(whole);
                continue;
            }
            for id in joint.kind.chain().iter().map(|&nth| joint.dof(nth)) {
                let (dof, twist) = (&model.dofs[id], model.twist(id, |id| state.value(id)));
                let mut attributes = vec![("name", dof.name.clone())];
                attributes.extend(if let Twist::Shift(_) = twist {
                    Some(("type", "slide".into()))
                } else {
                    anchor.clone()
                });
                let axis = (frame.rotation * twist.axis()).map(|part| if part.abs() < 1e-14 { 0.0 } else { part });
                attributes.push(("axis", triple(axis, " ")));
                attributes.extend((state.value(id) != 0.0).then(|| ("ref", tidy(state.value(id) / self.per_unit(id)))));
                let ends = [dof.range.low, dof.range.high]
                    .map(|end| tidy((end / self.per_unit(id)).clamp(-UNBOUNDED, UNBOUNDED)));
                attributes.extend((dof.range != Range::ALL && ends[0] != ends[1]).then(|| ("range", ends.join(" "))));
                attributes.extend(losses.clone().chain(effort_range(joint).map(|range| ("actuatorfrcrange", range))));
                attributes.extend(self.armature(object, matches!(twist, Twist::Shift(_))));
                self.xml.empty("joint", &attributes)?;
                self.coordinates.push(Coordinate::Value(id));
            }
        }
        Ok(())
    }

    /// MuJoCo's joints of several values have no limits and no links, and a free one stands in the world.
    fn whole(&self, joint: &Joint) -> Option<(&'static str, Coordinate)> {
        let (model, object) = (self.model, &self.model.objects[joint.object]);
        let whole = match joint.kind {
            JointKind::Ball => ("ball", Coordinate::Ball(joint.object)),
            JointKind::Free if object.parent.is_none() => ("free", Coordinate::Free(joint.object)),
            JointKind::Free | JointKind::Hinge | JointKind::Slide | JointKind::Planar | JointKind::Fixed => {
                return None;
            }
        };
        (is_unconstrained(model, joint) && object.joints().len() == 1).then_some(whole)
    }

    /// The degrees in a radian, or the model's units in a metre.
    pub(super) fn per_unit(&self, id: DofId) -> f64 {
        per_urdf_unit(self.model.dofs[id].quantity, self.model.unit)
    }

    pub(super) fn actuators(&mut self) -> io::Result<()> {
        let model = self.model;
        let is_driven =
            |&id: &DofId| model.dofs[id].drive == Drive::Direct && model.dofs[id].range.low < model.dofs[id].range.high;
        let motor = |id: DofId, joint: &str| vec![("name", model.dofs[id].name.clone()), ("joint", joint.to_owned())];
        let mut motors = Vec::new();
        for &coordinate in &self.coordinates {
            match coordinate {
                Coordinate::Value(id) => {
                    motors.extend(Some(id).filter(is_driven).map(|id| motor(id, &model.dofs[id].name)))
                }
                // The gear says which of the joint's values a motor drives.
                Coordinate::Ball(object) | Coordinate::Free(object) => {
                    for (nth, id) in model.dofs_of(object).enumerate().filter(|(_, id)| is_driven(id)) {
                        let joint = &model.joints[model.dofs[id].joint];
                        let gear = Vec::from_iter((0..6).map(|own| if own == nth { "1" } else { "0" })).join(" ");
                        let own: Attributes = motor(id, &joint.name);
                        let most = effort_range(joint).map(|range| ("forcerange", range));
                        motors.push(own.into_iter().chain([("gear", gear)]).chain(most).collect());
                    }
                }
                Coordinate::Rod(_) => {}
            }
        }
        self.section("actuator", motors.into_iter().map(|motor| ("motor", motor)).collect())
    }

    pub(super) fn qpos(&self, state: &State) -> String {
        let (model, frames) = (self.model, &self.job.mechanism.world_frames(state));
        let local = |frames: &Frames, id: ObjectId| -> Frame {
            frame_in(model, frames, model.objects[id].parent).inv_mul(&frames[id])
        };
        let numbers = |coordinate: &Coordinate| -> Vec<f64> {
            match *coordinate {
                Coordinate::Value(id) => vec![state.value(id) / self.per_unit(id)],
                Coordinate::Ball(id) => quaternion(local(self.frames, id).inv_mul(&local(frames, id)).rotation).into(),
                Coordinate::Free(id) => {
                    let world = self.in_metres(local(frames, id));
                    world.translation.vector.iter().copied().chain(quaternion(world.rotation)).collect()
                }
                Coordinate::Rod(index) => {
                    let [from, to] = [self.frames, frames].map(|frames| self.rod(index, frames));
                    let half_turn =
                        || Rotation::new(from.cross(&from.yzx().add_scalar(1.0)).normalize() * std::f64::consts::PI);
                    quaternion(Rotation::rotation_between(&from, &to).unwrap_or_else(half_turn)).into()
                }
            }
        };
        Vec::from_iter(self.coordinates.iter().flat_map(numbers).map(tidy)).join(" ")
    }
}

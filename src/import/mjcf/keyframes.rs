//! `<key>`s, which are poses.

use super::MjcfReader;
use super::orientation::quaternion;
use crate::diagnostic::{Checked, count};
use crate::geometry::{Frame, Vector};
use crate::import::robot_poses::RobotPoses;
use crate::import::xml::{self, Attribute};
use crate::model::{DofId, Joint, JointKind, ball};

impl MjcfReader<'_, '_> {
    pub(super) fn read_keyframes(&mut self) {
        let mut poses = RobotPoses::new(&self.draft);
        for (instance, key) in self.children_of("keyframe") {
            if key.attribute("mpos").or(key.attribute("mquat")).is_some() {
                self.leave_out(key, "where a key puts a mocap body");
            }
            let values = key.attribute("qpos").map_or(Ok(Vec::new()), |qpos| self.values(instance, qpos));
            let Some(values) = self.take(values) else { continue };
            let (own, name) =
                (&self.instances[instance], key.get("name").filter(|name| !name.is_empty()).unwrap_or("key"));
            poses.add(&mut self.draft, &format!("{}{name}{}", own.prefix, own.suffix), values, &key.location);
        }
    }

    /// A `qpos` that ends early leaves the other joints at their start.
    fn values(&self, instance: usize, qpos: &Attribute) -> Checked<Vec<(DofId, f64)>> {
        let numbers = xml::numbers(&qpos.value, &qpos.location)?;
        let joints = self.instances[instance].joints.iter().map(|&id| &self.draft.joints[id]);
        // A quaternion has one number more than a ball has angles.
        let width = |joint: &Joint| joint.dofs().len() + usize::from(joint.ball_angles().is_some());
        let needed: usize = joints.clone().map(width).sum();
        if numbers.len() != needed && (numbers.len() > needed || instance > 0) {
            let fault = format!(
                "this key is left out, since it has {} for the model's {needed}",
                count(numbers.len(), "number")
            );
            return Err(qpos.location.error(fault).warning());
        }
        let (mut rest, mut values) = (&numbers[..], Vec::new());
        let angles = |rotation| ball::angles_near(rotation, Vector::zeros());
        for joint in joints {
            let own: Vec<f64> = match (joint.kind, rest.split_off(..width(joint))) {
                (JointKind::Hinge, Some(&[angle])) => vec![angle.to_degrees()],
                (_, Some(&[length])) => vec![length],
                (_, Some(&[w, x, y, z])) => {
                    angles(quaternion([w, x, y, z], qpos).unwrap_or_default()).as_slice().into()
                }
                (_, Some(&[at_x, at_y, at_z, w, x, y, z])) => {
                    let world = Frame::from_parts(
                        [at_x, at_y, at_z].into(),
                        quaternion([w, x, y, z], qpos).unwrap_or_default(),
                    );
                    let moved = self.rest[joint.object].inv_mul(&world);
                    moved.translation.vector.iter().chain(&angles(moved.rotation)).copied().collect()
                }
                _ => break,
            };
            values.extend(joint.dofs().zip(own));
        }
        Ok(values)
    }
}

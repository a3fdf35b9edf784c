//! An object's joints as URDF's. What URDF has no type for, such as a ball, becomes a chain of hinges and slides.

use crate::expression::Affine;
use crate::geometry::{Frame, Vector};
use crate::model::{DofId, Dynamics, Joint, JointKind, Model, ObjectId, Range, Twist};

pub struct UrdfJoint<'a> {
    pub name: &'a str,
    pub kind: &'static str,
    pub axis: Option<Vector>,
    /// What it stands for, if it has just one value.
    pub dof: Option<DofId>,
    pub dynamics: Dynamics,
    /// From where the joint before it leads, or from the mount.
    pub origin: Frame,
}

/// At least one, in the order that they act.
pub fn of(model: &Model, object: ObjectId) -> Vec<UrdfJoint<'_>> {
    // URDF's joints turn about their link's origin, so one with an anchor needs a step there and a step back.
    let (mut chain, mut back) = (Vec::new(), Frame::identity());
    for joint in model.objects[object].joints().map(|joint| &model.joints[joint]) {
        let first = chain.len();
        match whole(model, joint) {
            Some(whole) => chain.push(whole),
            None => chain.extend(joint.kind.chain().iter().map(|&nth| single(model, joint.dof(nth)))),
        }
        if let Some(first) = chain.get_mut(first) {
            first.origin = joint.at_anchor(joint.apply(back, |_| 0.0));
            back = (-joint.anchor).into();
        }
    }
    if chain.is_empty() || back != Frame::identity() {
        chain.push(UrdfJoint {
            name: model.joint_name(object),
            kind: "fixed",
            axis: None,
            dof: None,
            dynamics: Dynamics::default(),
            origin: back,
        });
    }
    chain
}

/// URDF's joints of several values have no limits, and can neither mimic nor be mimicked.
fn whole<'a>(model: &Model, joint: &'a Joint) -> Option<UrdfJoint<'a>> {
    let (kind, axis) = match joint.kind {
        JointKind::Free => ("floating", None),
        JointKind::Planar => ("planar", Some(*joint.axis)),
        JointKind::Hinge | JointKind::Slide | JointKind::Ball | JointKind::Fixed => return None,
    };
    let is_plain = !joint.is_mirrored() && is_unconstrained(model, joint);
    is_plain.then_some(UrdfJoint {
        name: &joint.name,
        kind,
        axis,
        dof: None,
        dynamics: joint.dynamics,
        origin: Frame::identity(),
    })
}

/// Whether none of its values has a limit, follows another or leads one.
pub fn is_unconstrained(model: &Model, joint: &Joint) -> bool {
    let is_linked =
        |id| model.couplings.iter().any(|own| own.follower == id || own.leaders().any(|leader| leader == id));
    joint.dofs().all(|id| model.dofs[id].range == Range::ALL && !is_linked(id))
}

fn single(model: &Model, id: DofId) -> UrdfJoint<'_> {
    let twist = model.twist(id, |_| 0.0);
    let kind = match twist {
        Twist::Shift(_) => "prismatic",
        Twist::Turn(_) if range(model, id) == Range::ALL => "continuous",
        Twist::Turn(_) => "revolute",
    };
    UrdfJoint {
        name: &model.dofs[id].name,
        kind,
        axis: Some(twist.axis()),
        dof: Some(id),
        dynamics: model.joints[model.dofs[id].joint].dynamics,
        origin: Frame::identity(),
    }
}

pub fn mimic(model: &Model, id: DofId) -> Option<Affine<DofId>> {
    model.couplings[model.dofs[id].coupling?].affine()
}

/// ROS ignores a mimic's own limits, so they are those that its leader holds it to.
pub fn range(model: &Model, id: DofId) -> Range {
    let line = mimic(model, id).filter(|line| line.scale != 0.0 && model.dofs[line.variable].range.is_bounded());
    line.map_or(model.dofs[id].range, |line| model.dofs[line.variable].range.map(|value| line.apply(value)))
}

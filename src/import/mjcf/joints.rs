//! `<joint>` and `<freejoint>`.

use super::MjcfReader;
use super::orientation::direction;
use super::scope::Placed;
use super::styled::Styled;
use crate::diagnostic::Checked;
use crate::geometry::{Point, Vector};
use crate::import::urdf::{UNBOUNDED, look_like_degrees};
use crate::import::xml::Attribute;
use crate::model::{JointKind, ObjectId, Range};

impl<'a> MjcfReader<'a, '_> {
    pub(super) fn read_joint(&mut self, placed: &Placed<'a>, object: ObjectId) -> Checked<()> {
        let (element, scope) = placed;
        let is_free = element.name == "freejoint";
        let joint =
            if is_free { Styled::plain(element) } else { scope.document.styled(element, "joint", scope.class)? };
        let (kind, unit) = match joint.word("type", &["hinge", "slide", "ball", "free"])? {
            kind if is_free || kind == "free" => (JointKind::Free, 1.0),
            "ball" => (JointKind::Ball, 1.0),
            "slide" => (JointKind::Slide, 1.0),
            _ => (JointKind::Hinge, scope.document.degrees()?),
        };
        let aligns = joint.attribute("align").or(scope.document.compiler.attribute("alignfree"));
        if kind == JointKind::Free && aligns.is_some_and(|written| written.value == "true") {
            self.leave_out(element, "aligning a free body with its inertia");
        }
        let axis = joint.attribute("axis").filter(|_| kind.needs_axis());
        let axis = axis.map_or(Ok(Vector::z_axis()), |written| direction(written.numbers()?.into(), written))?;
        let anchor = scope.frame * Point::from(joint.numbers("pos")?.unwrap_or_default());
        let (zero, limits, stiffness) =
            (joint.number("ref", 0.0)? * unit, limits(&joint)?, joint.leading("stiffness", [0.0; 3])?[0]);

        let (id, name) = (self.draft.joints.next_key(), scope.name_of(element).unwrap_or_default());
        let first = self.draft.add_joint(object, name, kind, scope.frame * axis);
        self.draft.joints[id].dynamics = super::dynamics::of_joint(&joint);
        if let Some(range) = joint.attribute("range").filter(|_| kind == JointKind::Hinge && unit != 1.0) {
            let hint = "the compiler's `angle` is `radian`";
            look_like_degrees(limits, &range.location)
                .into_iter()
                .for_each(|fault| self.load.report.add(fault.hint(hint)));
        }
        if matches!(kind, JointKind::Hinge | JointKind::Ball) {
            self.draft.joints[id].anchor = anchor.coords;
        }
        if kind == JointKind::Ball && limits != Range::ALL {
            self.draft.not_carried.insert("the limits of balls".into());
        }
        // A ball's range is a cone, which limits on its three angles cannot hold.
        if let Some(dof) = first.filter(|_| kind.values().len() == 1).map(|first| &mut self.draft.dofs[first]) {
            self.draft.joints[id].zero = zero;
            dof.limits = limits.map(|limit| limit * unit);
            dof.start = Some((dof.limits.clamp(zero), element.location.clone()));
        }
        self.stiffnesses.push(stiffness);
        self.joints.add(placed, id);
        let mut instance = Some(scope.instance);
        while let Some(own) = instance.map(|index| &mut self.instances[index]) {
            own.joints.push(id);
            instance = own.host;
        }
        Ok(())
    }
}

/// MuJoCo refuses a range that neither `limited` nor `autolimits` speaks for, so here it counts either way.
fn limits(joint: &Styled) -> Checked<Range> {
    let (limited, written) = (joint.word("limited", &["auto", "true", "false"])?, joint.attribute("range"));
    let Some(written) = written.filter(|_| limited != "false") else { return Ok(Range::ALL) };
    let finite = Attribute { value: written.value.to_lowercase().replace("inf", "1e300"), ..written.clone() };
    match finite.numbers()?.map(|end| if end.abs() < UNBOUNDED { end } else { f64::INFINITY.copysign(end) }) {
        [low, high] if low < high => Ok(Range { low, high }),
        _ if limited == "auto" => Ok(Range::ALL),
        _ => Err(written.location.error("a `range` runs from the lower limit to the higher")),
    }
}

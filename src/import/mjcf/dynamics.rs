//! A joint's damping and friction, and the most that its actuators give. These change no answer, so one that cannot be
//! read is left out.

use super::MjcfReader;
use super::document::MAIN_CLASS;
use super::styled::Styled;
use crate::model::{Dynamics, PerJoint};

pub fn of_joint(joint: &Styled) -> Dynamics {
    let positive = |name| joint.leading(name, [0.0; 3]).ok().map(|[first, ..]| first).filter(|&first| first > 0.0);
    let (damping, friction) = (positive("damping"), positive("frictionloss"));
    Dynamics { max_effort: bound(joint, "actuatorfrc"), max_speed: None, damping, friction }
}

/// The greater end of `NAMErange`, unless `NAMElimited` turns it off.
fn bound(element: &Styled, name: &str) -> Option<f64> {
    let [low, high] = element.numbers(&format!("{name}range")).ok()??;
    let is_off = element.attribute(&format!("{name}limited")).is_some_and(|limited| limited.value.trim() == "false");
    (low < high && !is_off).then(|| low.abs().max(high.abs()))
}

impl MjcfReader<'_, '_> {
    /// A joint can give no more than all of its actuators together.
    pub(super) fn read_actuator_limits(&mut self) {
        let mut sums = PerJoint::from(vec![0.0; self.draft.joints.len()]);
        for (instance, element) in self.children_of("actuator") {
            let instance = &self.instances[instance];
            let Some(joints) = element.attribute("joint").and_then(|name| self.joints.find(instance, name).ok()) else {
                continue;
            };
            // All kinds of actuator share a class's defaults.
            let tags = [element.name.as_str(), "general", "motor", "position"];
            let styles =
                Vec::from_iter(tags.iter().filter_map(|tag| instance.document.styled(element, tag, MAIN_CLASS).ok()));
            let given = |name: &str| styles.iter().find(|style| style.attribute(name).is_some());
            let control = given("ctrlrange").filter(|_| element.name == "motor").and_then(|own| bound(own, "ctrl"));
            let force = given("forcerange").and_then(|own| bound(own, "force"));
            let gear = given("gear")
                .and_then(|own| own.leading("gear", [0.0; 6]).ok())
                .map_or(1.0, |gear| gear.into_iter().map(f64::abs).fold(0.0, f64::max));
            let most = control.into_iter().chain(force).fold(f64::INFINITY, f64::min) * gear;
            for (_, id) in joints {
                // Those of a ball or a free joint each drive another of its values.
                sums[id] = if self.draft.joints[id].dofs().len() == 1 { sums[id] + most } else { most.max(sums[id]) };
            }
        }
        for (joint, sum) in self.draft.joints.iter_mut().zip(sums).filter(|(_, sum)| sum.is_normal()) {
            joint.dynamics.max_effort = Some(joint.dynamics.max_effort.map_or(sum, |own| own.min(sum)));
        }
    }
}

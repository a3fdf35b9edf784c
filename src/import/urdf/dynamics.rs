//! A joint's limits of effort and velocity, and its damping and friction. None of them stops a robot from opening.

use super::{UNBOUNDED, values};
use crate::diagnostic::Report;
use crate::import::xml::Element;
use crate::model::Dynamics;

/// `per_unit` is the joint's value for each radian or metre.
pub fn read(joint: &Element, per_unit: f64, report: &mut Report) -> Dynamics {
    let mut number = |child: &str, name: &str| {
        let read = values::bound(joint.child(child)?, name);
        report.take(read.map_err(|fault| fault.warning().hint("it is left out")))?
    };
    // To Gazebo, a negative limit is none.
    let most = |limit: f64| if limit < 0.0 { UNBOUNDED } else { limit.min(UNBOUNDED) };
    let is_sound = |amount: &f64| (0.0..UNBOUNDED).contains(amount);
    Dynamics {
        max_effort: number("limit", "effort").map(most),
        max_speed: number("limit", "velocity").map(|limit| most(limit) * per_unit),
        damping: number("dynamics", "damping").filter(is_sound),
        friction: number("dynamics", "friction").filter(is_sound),
    }
}

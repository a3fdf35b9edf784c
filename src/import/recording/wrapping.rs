//! Undoes the wrap of an angle that a logger keeps within one turn, as a compass does.

use crate::kinematics::LONGEST_SAMPLE;

/// Between two samples, an angle that wraps has moved by less than this many degrees.
const LONGEST_STEP: f64 = 60.0;

#[derive(Clone, Default)]
pub struct AngleUnwrapper {
    /// The time, and the angle as it was written.
    last: Option<(f64, f64)>,
    /// Whether the last step was too short for a rotor that really turns that far between rows.
    is_slow: Option<bool>,
    turns: f64,
}

impl AngleUnwrapper {
    /// The next angle, in degrees, with the whole turns that it has lost.
    pub fn unwrap(&mut self, time: f64, angle: f64) -> f64 {
        if let Some((then, last)) = self.last.replace((time, angle)) {
            let (step, low, high) = (angle - last, angle.min(last), angle.max(last));
            let is_within_a_turn = [-180.0, 0.0].iter().any(|least| low >= least - 0.1 && high <= least + 360.1);
            // A rotor starts from 0 too, so a first step from there must be nearly a whole turn.
            let is_slow = self.is_slow.unwrap_or(last != 0.0 || (350.0..360.0).contains(&step.abs()));
            let is_sample = time > then && time - then <= LONGEST_SAMPLE;
            let wraps = step.abs() > 360.0 - LONGEST_STEP && is_within_a_turn && is_sample && is_slow;
            self.turns -= if wraps { step.signum() } else { 0.0 };
            self.is_slow = Some(wraps || step.abs() < LONGEST_STEP);
        }
        angle + 360.0 * self.turns
    }
}

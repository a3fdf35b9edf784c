//! Equations on the angles between the sides of a flat loop, which hold it in one of its assemblies.

use crate::model::Quantity;

/// The angle between two directions, which hinges with parallel axes turn.
#[derive(Clone)]
pub struct PlaneAngle {
    /// In radians.
    pub at_rest: f64,
    /// The column of each hinge, and 1 or -1 for the way that it changes the angle.
    pub hinges: Vec<(usize, f64)>,
}

impl PlaneAngle {
    fn degrees(&self, values: &[f64]) -> f64 {
        self.at_rest.to_degrees() + self.hinges.iter().map(|&(column, sign)| sign * values[column]).sum::<f64>()
    }

    /// In radians, within half a turn of 0.
    pub fn wrapped(&self, values: &[f64]) -> f64 {
        let angle = self.degrees(values);
        (angle - Quantity::Angle.whole_turns(angle)).to_radians()
    }
}

/// One row of a residual.
#[derive(Clone)]
pub enum AngleRule {
    /// The angle is 0.
    Parallel(PlaneAngle),
    /// The turns `α` and `β` at the ends of one side of a crossed parallelogram. If that side has the `share` `s` of
    /// half the perimeter, `s·cos((α - β) / 2) + (1 - s)·cos((α + β) / 2) = 0`.
    Crossed { turns: [PlaneAngle; 2], share: f64 },
}

impl AngleRule {
    /// Returns the residual, and gives `add` each part of its slope with the column that it belongs to.
    pub fn linearize(&self, values: &[f64], mut add: impl FnMut(usize, f64)) -> f64 {
        let mut spread = |angle: &PlaneAngle, slope: f64| {
            angle.hinges.iter().for_each(|&(column, sign)| add(column, sign * slope));
        };
        match self {
            Self::Parallel(angle) => {
                spread(angle, 1.0);
                angle.wrapped(values)
            }
            Self::Crossed { turns, share } => {
                let [alpha, beta] = turns.each_ref().map(|turn| turn.degrees(values).to_radians() / 2.0);
                let (apart, together) = ((alpha - beta).sin() * share, (alpha + beta).sin() * (1.0 - share));
                spread(&turns[0], (-apart - together) / 2.0);
                spread(&turns[1], (apart - together) / 2.0);
                (alpha - beta).cos() * share + (alpha + beta).cos() * (1.0 - share)
            }
        }
    }
}

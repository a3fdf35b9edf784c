//! An axis's range, and its round ticks.

use crate::diagnostic::significant;
use crate::geometry::round_step;

#[derive(Clone, Copy)]
pub struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// It ends at the least and the greatest value, and has at most about `most` ticks. Those of an angle divide a turn.
    pub fn within(values: impl Iterator<Item = f64> + Clone, most: f64, is_angle: bool) -> Self {
        let [low, high] = extremes(values);
        let least = (high - low) / most.max(2.0);
        let of_turn = [15.0, 30.0, 45.0, 90.0, 180.0, 360.0].into_iter().find(|&step| step >= least);
        let step = of_turn.filter(|_| is_angle && least > 10.0).unwrap_or(step_over(least));
        Self { low, high, step }
    }

    /// It ends at ticks, with room above and below the values for their labels.
    pub fn around(values: impl Iterator<Item = f64> + Clone, most: f64) -> Self {
        let [low, high] = extremes(values);
        let room = (high - low) * 0.13;
        let step = step_over((high - low + 2.0 * room) / most.max(2.0));
        Self { low: ((low - room) / step).floor() * step, high: ((high + room) / step).ceil() * step, step }
    }

    /// From 0 at its low end to 1 at its high end.
    pub fn fraction(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> + use<> {
        let (step, ends) = (self.step, [self.low / self.step - 1e-6, self.high / self.step + 1e-6]);
        let places = (-step.log10().floor()).max(0.0) as usize;
        (ends[0].ceil() as i64..=ends[1].floor() as i64).take(200).map(move |count| count as f64 * step).map(
            move |value| {
                (
                    value,
                    if (1e-5..1e7).contains(&step) { format!("{value:.places$}") } else { significant(value, 9, 1e-4) },
                )
            },
        )
    }

    /// A value to so many digits, or to more if the range is narrow beside it. What is tiny beside the range is 0.
    pub fn spell(self, value: f64, digits: i32) -> String {
        let [own, range] = [value.abs(), self.high - self.low].map(|size| size.log10().floor());
        let unit = 10_f64.powf((own + 1.0 - f64::from(digits)).clamp(range - 4.0, range - 2.0));
        significant((value / unit).round() * unit, 12, 1e-4)
    }
}

/// Values that differ only by rounding lie along the middle.
fn extremes(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    let [low, high] = [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap_or(0.0).clamp(-1e300, 1e300));
    let room = if low.abs() < 1e-300 { 1.0 } else { low.abs() / 10.0 };
    if high - low > 1e-6 * low.abs() + 1e-300 { [low, high] } else { [low - room, high + room] }
}

/// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
fn step_over(least: f64) -> f64 {
    [1.0, 2.0, 2.5]
        .map(|times| round_step(least * times))
        .into_iter()
        .find(|&step| step >= least * (1.0 - 1e-9))
        .unwrap_or(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_those_of_an_angle_divide_a_turn() {
        let labels = |axis: Axis| Vec::from_iter(axis.ticks().map(|(_, label)| label)).join(" ");
        assert_eq!(labels(Axis::within([0.0, 360.0].into_iter(), 9.0, true)), "0 45 90 135 180 225 270 315 360");
        assert_eq!(labels(Axis::within([0.03, 0.47].into_iter(), 5.0, false)), "0.1 0.2 0.3 0.4");
        assert_eq!(labels(Axis::around([-8.3, 8.3].into_iter(), 5.0)), "-15 -10 -5 0 5 10 15");
        assert_eq!(labels(Axis::around([50.0, 50.0 + 1e-9].into_iter(), 3.0)), "40 45 50 55 60");
    }
}

//! The speeds and accelerations of a recording, by finite differences.
//!
//! Straight lines between rows have no acceleration, so they would leave the inertia out of every effort. Rows that are
//! close together are samples of a smooth movement, and each takes the rates of the parabola through it and its
//! neighbours. Only between rows that are far apart are the rates those of the straight line.

use super::followers::lerp;
use super::knots::Knots;
use super::playback::Playback;
use super::recording::{Recording, rounding, three};
use super::state::State;
use crate::geometry::{Rotation, Vector, turn};
use crate::model::{Model, ball};
use nalgebra::DVector;

/// Each channel's rates at one time. Those of a quaternion are in radians, about the axes that it has turned to.
pub struct Trend {
    recording: Recording,
    speeds: DVector<f64>,
    accelerations: DVector<f64>,
}

/// How the root moves, in the world: in the model's unit, radians and seconds.
#[derive(Default)]
pub struct RootRates {
    pub acceleration: Vector,
    pub spin: Vector,
    pub spin_up: Vector,
}

impl Trend {
    /// There is none in a batch, or before or after the rows.
    pub fn of(playback: &Playback) -> Option<Self> {
        let (recording, time) = (playback.recording().filter(|recording| !recording.is_batch())?, playback.time);
        let (table, times) = (&recording.table, &recording.table.times);
        let (row, end) = (recording.row_at(time), times[times.len() - 1]);
        let from = row.min(times.partition_point(|&own| own < end).checked_sub(1)?);
        if !(times[from] - rounding(time)..=end + rounding(time)).contains(&time) {
            return None;
        }
        let now = recording.values_at(time);
        let rates = Vec::from_iter((0..now.len()).map(|channel| {
            let quaternion = table.channels.quaternions.iter().find(|&&first| (first..first + 3).contains(&channel));
            let value = |row: usize| match quaternion {
                Some(&first) => {
                    let apart = turn(three(&now, first)).inverse() * turn(three(table.row(row), first));
                    apart.scaled_axis()[channel - first]
                }
                None => table.row(row)[channel],
            };
            let slope = |from: usize, to: usize| (value(to) - value(from)) / (times[to] - times[from]);
            match Knots::at(table, channel, row, time) {
                Some(knots) => smooth_rates(&knots, times, time, slope),
                None => [slope(from, from + 1), 0.0],
            }
        }));
        let [speeds, accelerations] =
            [0, 1].map(|order| DVector::from_fn(rates.len(), |channel, _| rates[channel][order]));
        Some(Self { recording: recording.clone(), speeds, accelerations })
    }

    /// The seconds in which the quickest channel would move by a radian or the model's size, if any moves.
    pub fn time_scale(&self, model: &Model) -> Option<f64> {
        let (channels, degrees) = (&self.recording.table.channels, 1.0_f64.to_degrees());
        let mut units = vec![f64::INFINITY; channels.joints.len()];
        units.extend([model.size, degrees].into_iter().flat_map(|unit| [unit; 3]));
        for (&id, &channel) in self.recording.dofs.iter() {
            units[channel] = model.dofs[id].quantity.per_radian_or(model.size);
        }
        channels.quaternions.iter().for_each(|&first| units[first..first + 3].fill(1.0));
        let rates = self.speeds.iter().zip(&self.accelerations).zip(units);
        let paces =
            rates.map(|((speed, acceleration), unit)| (speed / unit).abs().max((acceleration / unit).abs().sqrt()));
        Some(paces.fold(0.0, f64::max).recip()).filter(|seconds| seconds.is_finite())
    }

    /// Moves a state on from one time to another, both counted from this one.
    pub fn carry_on(&self, state: &mut State, times: [f64; 2]) {
        let Recording { table, dofs } = &self.recording;
        let [before, after] = times.map(|time| &self.speeds * time + &self.accelerations * (time * time / 2.0));
        let mut old = vec![0.0; table.channels.joints.len()];
        old.extend(state.root);
        dofs.iter().for_each(|(&id, &channel)| old[channel] = state.values[id]);
        let mut new: Vec<_> = old.iter().zip(&(&after - &before)).map(|(value, change)| value + change).collect();
        for &first in &table.channels.quaternions {
            let [before, after] = [&before, &after].map(|change| Rotation::new(three(change.as_slice(), first)));
            let turned = ball::angles_near(turn(three(&old, first)) * before.inverse() * after, three(&old, first));
            new[first..first + 3].copy_from_slice(turned.as_slice());
        }
        let is_held = |id| state.playing.as_ref().is_some_and(|playback| playback.held.contains(id));
        dofs.iter().filter(|(id, _)| !is_held(*id)).for_each(|(&id, &channel)| state.values[id] = new[channel]);
        state.root = self.recording.root_of(&new);
    }

    pub fn root_rates(&self, state: &State) -> RootRates {
        let [speeds, accelerations] =
            [&self.speeds, &self.accelerations].map(|all| self.recording.root_of(all.as_slice()));
        let (channels, angles) = (&self.recording.table.channels, three(&state.root, 3));
        let mut rates = RootRates { acceleration: three(&accelerations, 0), ..RootRates::default() };
        if channels.quaternions.contains(&(channels.joints.len() + 3)) {
            [rates.spin, rates.spin_up] = [speeds, accelerations].map(|all| turn(angles) * three(&all, 3));
            return rates;
        }
        // The angles act as a chain of three hinges, with Z outermost.
        for nth in [2, 1, 0] {
            let axis = turn(angles) * ball::axes(angles).column(nth).into_owned() * 1.0_f64.to_radians();
            rates.spin_up += axis * accelerations[3 + nth] + rates.spin.cross(&axis) * speeds[3 + nth];
            rates.spin += axis * speeds[3 + nth];
        }
        rates
    }
}

/// A speed and an acceleration, blended from those of the parabolas through the knots on either side of the time.
fn smooth_rates(knots: &Knots, times: &[f64], time: f64, slope: impl Fn(usize, usize) -> f64) -> [f64; 2] {
    let [from, to] = knots.around;
    let middle = slope(from, to);
    let bend =
        |slopes: [f64; 2], first: usize, last: usize| 2.0 * (slopes[1] - slopes[0]) / (times[last] - times[first]);
    let early = knots.before.map(|before| bend([slope(before, from), middle], before, to));
    let late = knots.after.map(|after| bend([middle, slope(to, after)], from, after));
    // At the end of a run of knots, the parabola is that of the next one in.
    let [early, late] = [early.or(late), late.or(early)].map(Option::unwrap_or_default);
    let (half, fraction) = ((times[to] - times[from]) / 2.0, (time - times[from]) / (times[to] - times[from]));
    [lerp(middle - early * half, middle + late * half, fraction), lerp(early, late, fraction)]
}

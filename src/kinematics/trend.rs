//! The speeds and accelerations of a recording, by finite differences.
//!
//! Straight lines between rows have no acceleration, so they would leave the inertia out of every effort. Rows that are
//! close together are samples of a smooth movement, and each takes the rates of the parabola through it and its
//! neighbours. Only between rows that are far apart are the rates those of the straight line.

use super::playback::Playback;
use super::recording::{Recording, rounding, three};
use super::state::State;
use crate::geometry::{Rotation, Vector, turn};
use crate::model::{Model, ball};
use nalgebra::DVector;

/// Rows that are at most this many seconds apart are samples.
const LONGEST_SAMPLE: f64 = 0.25 + 1e-9;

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
    /// There is none in a batch, at a jump, or before or after the rows.
    pub fn of(playback: &Playback) -> Option<Self> {
        let (recording, time) = (playback.recording().filter(|recording| !recording.is_batch())?, playback.time);
        let (table, times) = (&recording.table, &recording.table.times);
        let before = recording.row_at(time).min(times.len().checked_sub(2)?);
        let length = |row: usize| Some(times.get(row.checked_add(1)?)? - times[row]).filter(|&length| length > 0.0);
        let (seconds, since) = (length(before)?, time - times[before]);
        if !(-rounding(time)..=seconds + rounding(time)).contains(&since) {
            return None;
        }
        let now = recording.values_at(time);
        let coordinates = |row: usize| {
            let mut values = DVector::from_column_slice(table.row(row));
            for &first in &table.channels.quaternions {
                let apart = turn(three(&now, first)).inverse() * turn(three(table.row(row), first));
                values.rows_mut(first, 3).copy_from(&apart.scaled_axis());
            }
            values
        };
        let slope = |row: usize| (coordinates(row + 1) - coordinates(row)) / (times[row + 1] - times[row]);
        let is_sample = |row: usize| length(row).is_some_and(|length| length <= LONGEST_SAMPLE);
        // At the end of a run of samples, the parabola is that of the next row in.
        let rates_at = |row: usize, other: usize| {
            let is_middle = |&middle: &usize| is_sample(middle.wrapping_sub(1)) && is_sample(middle);
            let Some(middle) = [row, other].into_iter().find(is_middle) else {
                return [slope(before), DVector::zeros(now.len())];
            };
            let first = slope(middle - 1);
            let acceleration = (slope(middle) - &first) * (2.0 / (times[middle + 1] - times[middle - 1]));
            [first + &acceleration * (times[row] - f64::midpoint(times[middle - 1], times[middle])), acceleration]
        };
        let (from, to) = (rates_at(before, before + 1), rates_at(before + 1, before));
        let [speeds, accelerations] = [0, 1].map(|order| from[order].lerp(&to[order], since / seconds));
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

//! A recording: rows of joint values, which play as a motion does.

use super::followers::lerp;
use crate::geometry::Vector;
use crate::model::{DofId, Drive, Model, ball};
use std::{collections::BTreeMap, sync::Arc};

/// How many values place the whole model: X, Y and Z, and then three angles as in `Turn`.
pub const ROOT_VALUES: usize = 6;

/// What each of a row's values drives. Joints go by name, so that another version of the model can play them.
pub struct Channels {
    /// What to call the recording.
    pub name: String,
    /// The directly driven joints, whose values come first.
    pub joints: Vec<String>,
    /// Whether the root's values follow those.
    pub has_root: bool,
    /// The first of each three angles that were recorded as a quaternion, and so turn the shortest way.
    pub quaternions: Vec<usize>,
    /// If not, the rows are a batch of poses.
    pub is_timed: bool,
}

impl Channels {
    pub fn count(&self) -> usize {
        self.joints.len() + if self.has_root { ROOT_VALUES } else { 0 }
    }
}

#[derive(Clone)]
pub struct RowTable {
    pub channels: Arc<Channels>,
    /// In seconds. They never fall.
    pub times: Vec<f64>,
    /// Row by row, in degrees or the model's unit.
    pub values: Vec<f64>,
    /// For each value, whether its row gives it, or else holds the last.
    pub is_written: Vec<bool>,
    /// Whether these are only a few rows of a stream, which has no length to play over.
    pub is_excerpt: bool,
}

impl RowTable {
    /// With no rows yet.
    pub fn excerpt(channels: Arc<Channels>) -> Self {
        Self { channels, times: Vec::new(), values: Vec::new(), is_written: Vec::new(), is_excerpt: true }
    }

    pub fn writes(&self, row: usize, channel: usize) -> bool {
        self.is_written[row * self.channels.count() + channel]
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.channels.count()..][..self.channels.count()]
    }

    /// Drops the rows before this one.
    pub fn start_at(&mut self, row: usize) {
        self.times.drain(..row);
        self.values.drain(..row * self.channels.count());
        self.is_written.drain(..row * self.channels.count());
    }
}

/// Joint values over time, or a batch of poses. Read one with a [`RecordingReader`](crate::RecordingReader), and play it
/// by way of [`Posing::recording`](crate::Posing::recording). A clone shares its rows.
#[derive(Clone)]
pub struct Recording {
    /// There is at least one row.
    pub(super) table: Arc<RowTable>,
    /// The channel of each joint that the model has, and can drive.
    pub(super) dofs: Arc<BTreeMap<DofId, usize>>,
}

impl Recording {
    /// How many rows of a batch play in a second.
    pub const BATCH_RATE: f64 = 25.0;

    pub(crate) fn new(table: impl Into<Arc<RowTable>>, model: &Model) -> Self {
        let table = table.into();
        let find = |name| model.directory().named_dof(name).filter(|&id| model.dofs[id].drive == Drive::Direct);
        let dofs = table.channels.joints.iter().zip(0..).filter_map(|(name, channel)| Some((find(name)?, channel)));
        Self { dofs: Arc::new(dofs.collect()), table }
    }

    /// The same rows, for another version of the model.
    pub(crate) fn for_model(&self, model: &Model) -> Self {
        Self::new(self.table.clone(), model)
    }

    /// Other rows of the same channels, for the same model.
    pub(crate) fn with_rows(&self, table: RowTable) -> Self {
        Self { table: Arc::new(table), dofs: self.dofs.clone() }
    }

    /// The name of its file, without the folder or the extension.
    pub fn name(&self) -> &str {
        &self.table.channels.name
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        self.table.times.len()
    }

    /// Whether it has no times, so that each row is a pose of its own.
    pub fn is_batch(&self) -> bool {
        !self.table.channels.is_timed
    }

    /// Whether it moves the whole model.
    pub fn has_root(&self) -> bool {
        self.table.channels.has_root
    }

    /// The seconds from its first row to its last. Each row of a batch, the last too, lasts for a frame.
    pub fn duration(&self) -> f64 {
        match (self.is_excerpt(), self.is_batch()) {
            (true, _) => 0.0,
            (false, true) => self.row_count() as f64 / Self::BATCH_RATE,
            (false, false) => self.time_of(self.row_count() - 1),
        }
    }

    /// The time of a row, which is counted from 0. In a batch it is the row's number instead, from 1.
    pub fn position_of(&self, row: usize) -> f64 {
        if self.is_batch() { (self.time_of(row) * Self::BATCH_RATE).round() + 1.0 } else { self.time_of(row) }
    }

    pub(crate) fn is_excerpt(&self) -> bool {
        self.table.is_excerpt
    }

    pub(crate) fn time_of(&self, row: usize) -> f64 {
        self.table.times[row]
    }

    /// The last row that a time has come to, or else the first.
    pub(crate) fn row_at(&self, time: f64) -> usize {
        self.table.times.partition_point(|&own| own <= time + rounding(time)).saturating_sub(1)
    }

    /// The time and index of each row that is passed from one time to another, forward or back.
    pub(super) fn rows_between(&self, from: f64, to: f64) -> impl Iterator<Item = (f64, usize)> + use<> {
        let (first, last, table) = (self.row_at(from) + 1, self.row_at(to) + 1, self.table.clone());
        (first..last).chain((last..first).rev()).map(move |row| (table.times[row], row))
    }

    /// Each channel's value at a time.
    pub(super) fn values_at(&self, time: f64) -> Vec<f64> {
        let (table, row) = (&self.table, self.row_at(time));
        let Some(&next) = table.times.get(row + 1).filter(|_| !self.is_batch() && time > table.times[row]) else {
            return table.row(row).to_vec();
        };
        let (from, to) = (table.row(row), table.row(row + 1));
        let fraction = (time - table.times[row]) / (next - table.times[row]);
        let mut values: Vec<_> = from.iter().zip(to).map(|(&from, &to)| lerp(from, to, fraction)).collect();
        for &first in &table.channels.quaternions {
            let turned = ball::shortest_turn(three(from, first), three(to, first), fraction);
            values[first..first + 3].copy_from_slice(turned.as_slice());
        }
        values
    }

    /// The root's among all the channels' values.
    pub(super) fn root_of(&self, values: &[f64]) -> [f64; ROOT_VALUES] {
        values[self.table.channels.joints.len()..].try_into().unwrap_or_default()
    }
}

/// How far a sum of steps may miss the time of a row by.
pub(super) fn rounding(time: f64) -> f64 {
    1e-10 + 1e-14 * time.abs()
}

pub(super) fn three(values: &[f64], first: usize) -> Vector {
    Vector::from_column_slice(&values[first..first + 3])
}

/// Only clones are equal, since comparing the rows would take as long as reading them.
impl PartialEq for Recording {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.table, &other.table)
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Recording({:?}, {} rows)", self.name(), self.row_count())
    }
}

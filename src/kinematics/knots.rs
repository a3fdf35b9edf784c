//! Knots: the rows that a channel's rates are worked out from.
//!
//! A logger may write its channels at different rates, or several rows with one time. Held and repeated values would
//! look like stops and starts, so of the rows that give a channel, only the last with each time is a knot.

use super::recording::{RowTable, rounding};

/// Rows that are at most this many seconds apart sample a smooth movement.
pub const LONGEST_SAMPLE: f64 = 0.25 + 1e-9;
/// The next knot is looked for within so many rows.
const MOST_APART: usize = 100;

/// The two knots of a channel on each side of a time, in order. The outer ones may be missing.
pub struct Knots {
    pub before: Option<usize>,
    pub around: [usize; 2],
    pub after: Option<usize>,
}

impl Knots {
    /// `row` is the last that `time` has come to. There are none if the rows that give the channel are far apart there.
    pub fn at(table: &RowTable, channel: usize, row: usize, time: f64) -> Option<Self> {
        let times = &table.times;
        let back_from =
            |end: usize| (end.saturating_sub(MOST_APART)..end).rev().filter(|&own| table.writes(own, channel));
        let is_near = |from: usize, to: usize| times[to] - times[from] <= LONGEST_SAMPLE;
        let previous =
            |row: usize| back_from(row).find(|&own| times[own] < times[row]).filter(|&own| is_near(own, row));
        let next = |row: usize| {
            let later = row + 1..times.len().min(row + 1 + MOST_APART);
            let first = later.clone().find(|&own| times[own] > times[row] && table.writes(own, channel))?;
            let with_its_time = (first..later.end).take_while(|&own| times[own] == times[first]);
            with_its_time.filter(|&own| table.writes(own, channel)).last().filter(|&own| is_near(row, own))
        };
        let last = back_from(row + 1).next()?;
        let around = match next(last) {
            Some(next) => [last, next],
            // At the end of the rows, the movement goes on until the next knot is due.
            None => {
                let due = |earlier: &usize| 2.0 * times[last] - times[*earlier] + rounding(time);
                [previous(last).filter(|earlier| times[times.len() - 1] <= due(earlier))?, last]
            }
        };
        Some(Self { before: previous(around[0]), around, after: next(around[1]) })
    }
}

/// How many rows apart the knots of a table have been, as it is read.
#[derive(Default)]
pub struct KnotSpacing {
    /// For each channel, the time of its last knot, and the rows since the first with that time.
    last: Vec<(f64, usize)>,
    most: usize,
}

impl KnotSpacing {
    /// Takes the table's newest row.
    pub fn note(&mut self, table: &RowTable) {
        let row = table.times.len() - 1;
        self.last.resize(table.channels.count(), (f64::NEG_INFINITY, 0));
        for (channel, (time, rows)) in self.last.iter_mut().enumerate().filter(|_| table.channels.is_timed) {
            *rows += 1;
            if table.writes(row, channel) && table.times[row] > *time {
                (*time, *rows) = (table.times[row], 0);
            }
            self.most = self.most.max(*rows).min(MOST_APART);
        }
    }

    /// How many rows on either side of one hold the knots that its rates need.
    pub fn neighbours(&self) -> usize {
        3 * (self.most + 1)
    }
}

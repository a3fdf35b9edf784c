//! Knots: the rows that a channel's rates are worked out from.
//!
//! A logger may write its channels at different rates, or several rows with one time. Held and repeated values would
//! look like stops and starts, so the rows that give a channel at one time are one knot, with the last of their values.

use super::recording::{RowTable, rounding};

/// Rows that are at most this many seconds apart sample a smooth movement.
pub const LONGEST_SAMPLE: f64 = 0.25 + 1e-9;
/// The next knot is looked for within so many rows.
const MOST_APART: usize = 1000;

/// The two knots of a channel on each side of a time, in order. The outer ones may be missing.
pub struct Knots {
    pub before: Option<usize>,
    pub around: [usize; 2],
    pub after: Option<usize>,
}

impl Knots {
    /// `row` is the last that `time` has come to. There are none if the rows that give the channel are far apart there.
    pub fn at(table: &RowTable, channel: usize, row: usize, time: f64) -> Option<Self> {
        let (times, own) = (&table.times, ChannelRows { table, channel });
        let last = own.written_from(row, (0..=row).rev()).next()?;
        let [from, to] = match own.next(last) {
            Some(next) => [last, next],
            // At the end of the rows, the movement goes on until the next knot is due.
            None => {
                let due = |earlier: &usize| 2.0 * times[last] - times[*earlier] + rounding(time);
                let goes_on = |earlier: &usize| times[times.len() - 1] <= due(earlier) && own.jump_to(last).is_none();
                [own.previous(last).filter(goes_on)?, last]
            }
        };
        // A jump ends one run of knots, and starts another.
        let arrival = |knot: usize| own.jump_to(knot).unwrap_or(knot);
        let before = own.previous(from).filter(|_| arrival(from) == from);
        let after = own.next(to).filter(|_| arrival(to) == to).map(arrival);
        Some(Self { before, around: [from, arrival(to)], after })
    }
}

struct ChannelRows<'a> {
    table: &'a RowTable,
    channel: usize,
}

impl ChannelRows<'_> {
    /// Those of some rows that give the channel, as far as they are near `start`.
    fn written_from(&self, start: usize, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
        let times = &self.table.times;
        let near = rows.take(MOST_APART).take_while(move |&row| (times[row] - times[start]).abs() <= LONGEST_SAMPLE);
        near.filter(|&row| self.table.writes(row, self.channel))
    }

    fn previous(&self, knot: usize) -> Option<usize> {
        self.written_from(knot, (0..knot).rev()).find(|&row| self.table.times[row] < self.table.times[knot])
    }

    fn next(&self, knot: usize) -> Option<usize> {
        let times = &self.table.times;
        let mut later = self.written_from(knot, knot + 1..times.len()).skip_while(|&row| times[row] == times[knot]);
        let first = later.next()?;
        Some(later.take_while(|&row| times[row] == times[first]).last().unwrap_or(first))
    }

    /// The row that a knot's value jumps from. Where its neighbours have several values too, it is only a coarse clock.
    fn jump_to(&self, knot: usize) -> Option<usize> {
        let other_value = |knot: usize| {
            let (times, value) = (&self.table.times, |row| self.table.row(row)[self.channel]);
            let with_its_time = self.written_from(knot, (0..knot).rev()).take_while(|&row| times[row] == times[knot]);
            with_its_time.last().filter(|&first| value(first) != value(knot))
        };
        let is_alone =
            || [self.previous(knot), self.next(knot)].into_iter().flatten().all(|own| other_value(own).is_none());
        other_value(knot).filter(|_| is_alone())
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
            *rows += usize::from(table.times[row] - *time <= LONGEST_SAMPLE);
            if table.writes(row, channel) && table.times[row] > *time {
                (*time, *rows) = (table.times[row], 0);
            }
            self.most = self.most.max(*rows).min(MOST_APART);
        }
    }

    /// How many rows on either side of one hold the knots that its rates need.
    pub fn neighbours(&self) -> usize {
        4 * (self.most + 1)
    }
}

//! Poses each row as it is read, and keeps only the few rows around it.

use super::lines::Arrival;
use super::reader::RecordingReader;
use crate::diagnostic::Checked;
use crate::kinematics::{Posing, Recording, Sampler, State};
use std::collections::VecDeque;

/// The state at each row of a recording, with its time or, in a batch, its number. It ends after an error.
pub struct RecordedStates<'a> {
    /// It has the warnings.
    pub reader: RecordingReader<'a>,
    posing: Posing,
    /// The line of each row that has been read and not yet posed. Those rows end the reader's table.
    lines: VecDeque<usize>,
    last: Option<(Recording, Sampler)>,
    /// How the reading has ended, if it has.
    end: Option<Checked<()>>,
}

impl<'a> RecordingReader<'a> {
    /// Plays the rows from a pose, in memory that does not grow. A stream's row is not kept waiting for the next, so its
    /// rates come from the rows before it alone.
    pub fn states(self, posing: &Posing) -> Checked<RecordedStates<'a>> {
        self.check_unit_ahead()?;
        let posing = Posing { time: None, ..posing.clone() };
        Ok(RecordedStates { reader: self, posing, lines: VecDeque::new(), last: None, end: None })
    }
}

impl RecordedStates<'_> {
    /// The next, unless a stream would have to be waited for.
    pub fn next_ready(&mut self) -> Option<Checked<(f64, State)>> {
        self.step(false)
    }

    fn step(&mut self, may_wait: bool) -> Option<Checked<(f64, State)>> {
        let ahead = |reader: &RecordingReader| if reader.is_stream() { 0 } else { reader.neighbours() };
        while self.end.is_none() && self.lines.len() <= ahead(&self.reader) {
            match self.reader.advance(may_wait) {
                Ok(Arrival::Ready) => self.lines.push_back(self.reader.record.line),
                Ok(Arrival::Pending) => return None,
                Ok(Arrival::Ended) => self.end = Some(self.reader.check_end()),
                Err(fault) => self.end = Some(Err(fault)),
            }
        }
        if self.lines.is_empty() {
            return self.end.replace(Ok(()))?.err().map(Err);
        }
        let posed = self.pose();
        let line = self.lines.pop_front()?;
        Some(posed.map_err(|fault| {
            (self.lines, self.end) = (VecDeque::new(), Some(Ok(())));
            fault.hint(format!("that is on the way to the row at {}:{line}", self.reader.path.display()))
        }))
    }

    /// Goes on to the first row that is not yet posed.
    fn pose(&mut self) -> Checked<(f64, State)> {
        let (mechanism, behind, table) = (self.reader.mechanism, self.reader.neighbours(), &mut self.reader.table);
        table.start_at((table.times.len() - self.lines.len()).saturating_sub(behind));
        let row = table.times.len() - self.lines.len();
        let (recording, mut sampler) = match self.last.take() {
            Some((last, sampler)) => (last.with_rows(table.clone()), sampler),
            None => {
                let recording = Recording::new(table.clone(), &mechanism.model);
                let posing = Posing { recording: Some(recording.clone()), ..self.posing.clone() };
                let (state, playback) = mechanism.pose_to_play(&posing, true)?;
                (recording, Sampler::in_time(state, playback))
            }
        };
        sampler.seek_row(mechanism, &recording, row).map_err(|stop| stop.explain(&mechanism.model))?;
        let posed = (recording.position_of(row), sampler.state.clone());
        self.last = Some((recording, sampler));
        Ok(posed)
    }
}

impl Iterator for RecordedStates<'_> {
    type Item = Checked<(f64, State)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step(true)
    }
}

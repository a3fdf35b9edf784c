//! Reads a recording's rows, all at once or a few at a time.

use super::angle_unit::{AngleUnit, MOST_RADIANS};
use super::header::Header;
use super::layout::RowLayout;
use super::lines::{Arrival, LineReader};
use super::records::{Record, cannot_read};
use super::row::RowParser;
use crate::diagnostic::{Checked, Diagnostic, Report};
use crate::kinematics::{KnotSpacing, Mechanism, Recording, RowTable};
use crate::limits::RECORDED_VALUES;
use std::path::{Path, PathBuf};
use std::{fs, io, sync::Arc};

/// Reads CSV whose header names a mechanism's joints.
///
/// ```
/// let arm = armini::load("robot-arm")?;
/// let log = "time,elbow\n0,0\n2,-40\n";
/// let recording = armini::RecordingReader::new(&arm, "log.csv", log.as_bytes(), None)?.read_all()?;
/// let posing = armini::Posing { recording: Some(recording), time: Some(0.5), ..Default::default() };
/// assert_eq!(arm.value(&arm.pose(&posing)?, "elbow")?, -10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RecordingReader<'a> {
    pub(super) mechanism: &'a Mechanism,
    pub(super) path: PathBuf,
    lines: LineReader<'a>,
    pub(super) record: Record,
    parser: RowParser<'a>,
    /// The rows that have been read and not yet dropped.
    pub(super) table: RowTable,
    spacing: KnotSpacing,
    is_stream: bool,
}

impl<'a> RecordingReader<'a> {
    /// Opens a file, or standard input for `-`, and reads up to its header. With no `unit`, angles are degrees, and
    /// those that could all be radians are an error.
    pub fn open(mechanism: &'a Mechanism, path: impl AsRef<Path>, unit: Option<AngleUnit>) -> Checked<Self> {
        let path = path.as_ref();
        if path.as_os_str() == "-" {
            return Self::new(mechanism, "stdin", io::stdin(), unit);
        }
        let file = fs::File::open(path).map_err(cannot_read(path))?;
        Self::start(mechanism, path, Box::new(file), unit, Self::is_stream_at(path))
    }

    /// The same for any stream, which messages call `name`.
    pub fn new(
        mechanism: &'a Mechanism,
        name: impl AsRef<Path>,
        input: impl io::Read + 'a,
        unit: Option<AngleUnit>,
    ) -> Checked<Self> {
        Self::start(mechanism, name.as_ref(), Box::new(input), unit, true)
    }

    /// Whether a path is `-`, a pipe or a device, whose rows come when they come.
    pub fn is_stream_at(path: &Path) -> bool {
        path.as_os_str() == "-" || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    fn start(
        mechanism: &'a Mechanism,
        path: &Path,
        input: Box<dyn io::Read + 'a>,
        unit: Option<AngleUnit>,
        is_stream: bool,
    ) -> Checked<Self> {
        let (mut lines, mut warnings) = (LineReader::new(input), Report::default());
        let header = Header::find(&mechanism.model, path, &mut lines, is_stream)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let RowLayout { channels, columns, start } = RowLayout::new(mechanism, name, &header, &mut warnings)?;
        let mut parser = RowParser::new(&mechanism.model, &channels, columns, start, unit);
        parser.warnings = warnings;
        let table = RowTable::excerpt(Arc::new(channels));
        Ok(Self {
            mechanism,
            path: path.into(),
            lines,
            record: header.record,
            parser,
            table,
            spacing: KnotSpacing::default(),
            is_stream,
        })
    }

    /// Whether it reads a stream rather than a file.
    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    /// Whether there is no `time`, so that each row is a pose of its own.
    pub fn is_batch(&self) -> bool {
        !self.table.channels.is_timed
    }

    /// Whether the rows move the whole model.
    pub fn has_root(&self) -> bool {
        self.table.channels.has_root
    }

    /// The warnings since this was last asked.
    pub fn take_warnings(&mut self) -> Report {
        std::mem::take(&mut self.parser.warnings)
    }

    /// The error that it will end with unless a larger angle comes, if the angles so far could all be radians.
    pub fn doubt(&self) -> Option<Diagnostic> {
        self.parser.evidence.is_in_doubt().then(|| {
            let name = self.path.display();
            Diagnostic::error(format!("the angles in {name} stay within ±{MOST_RADIANS}, so they may be radians"))
                .hint("give `--radians` if they are, or else `--degrees`")
        })
    }

    /// Reads all the rows into memory.
    pub fn read_all(&mut self) -> Checked<Recording> {
        while self.advance(true)? == Arrival::Ready {
            if self.table.times.len() + self.table.values.len() > RECORDED_VALUES.most {
                let fault = self.record.error(0, format!("this recording passes {RECORDED_VALUES}"));
                return Err(fault.hint("`armini pose --play`, without `--time`, takes any number"));
            }
        }
        self.check_end()?;
        let empty = RowTable::excerpt(self.table.channels.clone());
        let table = RowTable { is_excerpt: false, ..std::mem::replace(&mut self.table, empty) };
        Ok(Recording::new(table, &self.mechanism.model))
    }

    /// Waits for a row, and takes all that have come with it. Returns whether more may come. After a row that has a
    /// fault, it can go on.
    pub(crate) fn catch_up(&mut self) -> Checked<bool> {
        let mut arrival = self.advance(true)?;
        while arrival == Arrival::Ready {
            self.table.start_at(self.table.times.len().saturating_sub(self.neighbours()));
            arrival = self.advance(false)?;
        }
        Ok(arrival == Arrival::Pending)
    }

    /// The newest row that has been taken, with enough before it for its rates.
    pub(crate) fn latest(&self) -> Option<Recording> {
        (self.parser.count > 0).then(|| Recording::new(self.table.clone(), &self.mechanism.model))
    }

    /// How many rows on either side of one its rates are worked out from.
    pub(super) fn neighbours(&self) -> usize {
        self.spacing.neighbours()
    }

    /// Adds a row to the table.
    pub(super) fn advance(&mut self, may_wait: bool) -> Checked<Arrival> {
        let arrival = self.record.read(&mut self.lines, may_wait || !self.is_stream)?;
        if arrival == Arrival::Ready {
            self.parser.parse(&self.record, &self.table.channels)?;
            self.table.times.push(self.parser.row.time);
            self.table.values.extend(&self.parser.row.values);
            self.table.is_written.extend(&self.parser.row.is_written);
            self.spacing.note(&self.table);
        }
        Ok(arrival)
    }

    /// The faults that show only once all has been read.
    pub(crate) fn check_end(&self) -> Checked<()> {
        if self.parser.count == 0 {
            return Err(Diagnostic::error(format!("{} has a header, but no rows", self.path.display())));
        }
        self.doubt().map_or(Ok(()), Err)
    }

    /// Reads a file again, as far as it takes to tell its unit, so that no answer is given in the wrong one.
    pub(super) fn check_unit_ahead(&self) -> Checked<()> {
        if self.is_stream || self.parser.evidence.is_settled() {
            return Ok(());
        }
        let mut again = Self::open(self.mechanism, &self.path, None)?;
        while !again.parser.evidence.is_settled() && again.advance(true)? == Arrival::Ready {
            again.table.start_at(1);
        }
        again.check_end()
    }
}

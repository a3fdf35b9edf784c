//! From a record's cells to a row of values.

use super::angle_unit::{AngleUnit, UnitEvidence};
use super::cells::{may_be_grouped, number, whole_and_fraction};
use super::layout::ColumnUse;
use super::records::Record;
use super::wrapping::AngleUnwrapper;
use crate::diagnostic::{Checked, Report, count, significant};
use crate::geometry::{Rotation, Vector, turn};
use crate::kinematics::{Channels, Recording};
use crate::model::{DofId, Drive, Model, ball};
use nalgebra::Vector4;

/// As for any coordinate.
const GREATEST_VALUE: f64 = 1e15;
/// Seconds since 1970 stay below this for three thousand years. Milliseconds since then do not.
const GREATEST_SECONDS: f64 = 1e11;

/// The latest row. An empty cell leaves its value as it was.
#[derive(Clone, Default)]
pub struct RecordedRow {
    pub time: f64,
    pub values: Vec<f64>,
    /// For each value, whether this row gives it.
    pub is_written: Vec<bool>,
    quaternions: Vec<Vector4<f64>>,
    /// The first time that was written, as its whole part and the rest.
    epoch: Option<[f64; 2]>,
    /// The decimal mark, once a number has had one.
    mark: Option<u8>,
}

pub struct RowParser<'a> {
    model: &'a Model,
    columns: Vec<ColumnUse>,
    unit: Option<AngleUnit>,
    pub row: RecordedRow,
    pub count: usize,
    pub evidence: UnitEvidence,
    pub warnings: Report,
    /// For each channel.
    unwrappers: Vec<AngleUnwrapper>,
    /// For each channel, whether it has been warned of.
    is_past_limit: Vec<bool>,
    has_short_row: bool,
}

impl<'a> RowParser<'a> {
    pub fn new(
        model: &'a Model,
        channels: &Channels,
        columns: Vec<ColumnUse>,
        values: Vec<f64>,
        unit: Option<AngleUnit>,
    ) -> Self {
        let quaternion = |&first: &usize| turn(Vector::from_column_slice(&values[first..first + 3])).coords;
        Self {
            model,
            evidence: UnitEvidence::new(model, &columns, unit),
            columns,
            unit,
            unwrappers: vec![AngleUnwrapper::default(); values.len()],
            is_past_limit: vec![false; values.len()],
            row: RecordedRow {
                quaternions: channels.quaternions.iter().map(quaternion).collect(),
                values,
                ..RecordedRow::default()
            },
            count: 0,
            warnings: Report::default(),
            has_short_row: false,
        }
    }

    /// A record that has a fault leaves the values as they were.
    pub fn parse(&mut self, record: &Record, channels: &Channels) -> Checked<()> {
        let (mut row, mut cells) = (self.row.clone(), 0);
        row.is_written.clear();
        row.is_written.resize(row.values.len(), false);
        for (column, cell) in record.cells.iter().enumerate() {
            cells += 1;
            match self.columns.get(column) {
                _ if cell.is_empty() => {}
                None => {
                    let fault =
                        record.error(column, format!("the header has only {}", count(self.columns.len(), "column")));
                    return Err(fault.hint("with decimal commas, put semicolons or tabs between the columns"));
                }
                Some(ColumnUse::Skipped) => {}
                Some(&own) => {
                    self.fill(&mut row, (record, column), cell, own)?;
                    match own {
                        ColumnUse::Value { channel, .. } => row.is_written[channel] = true,
                        ColumnUse::Quaternion(index, _) => {
                            row.is_written[channels.quaternions[index]..][..3].fill(true)
                        }
                        ColumnUse::Time | ColumnUse::Skipped => {}
                    }
                }
            }
        }
        let lacks_some = self.columns.iter().skip(cells).any(|own| !matches!(own, ColumnUse::Skipped));
        if lacks_some && !std::mem::replace(&mut self.has_short_row, true) {
            let fault = "this row ends early, so its other columns hold their last values";
            self.warnings.add(record.error(cells - 1, fault.into()).warning());
        }
        for (index, (&quaternion, &first)) in row.quaternions.iter().zip(&channels.quaternions).enumerate() {
            let Some(rotation) = Rotation::try_new(quaternion.into(), 1e-9) else {
                let is_own = |own: &ColumnUse| matches!(own, ColumnUse::Quaternion(own, _) if *own == index);
                let column = self.columns.iter().position(is_own).unwrap_or_default();
                return Err(record.error(column, "a quaternion of zeros is no rotation".into()));
            };
            let angles = &mut row.values[first..first + 3];
            angles.copy_from_slice(ball::angles_near(rotation, Vector::from_column_slice(angles)).as_slice());
        }
        if channels.is_timed {
            self.unwrap_angles(&mut row);
        } else {
            row.time = self.count as f64 / Recording::BATCH_RATE;
        }
        (self.row, self.count) = (row, self.count + 1);
        Ok(())
    }

    /// Only an angle with no limits can wrap.
    fn unwrap_angles(&mut self, row: &mut RecordedRow) {
        let is_endless =
            |id: DofId| !self.model.allowed_range(id).is_bounded() && self.model.dofs[id].drive == Drive::Direct;
        for &own in &self.columns {
            if let ColumnUse::Value { channel, joint, is_angle: true } = own
                && row.is_written[channel]
                && joint.is_none_or(is_endless)
            {
                row.values[channel] = self.unwrappers[channel].unwrap(row.time, row.values[channel]);
            }
        }
    }

    fn fill(
        &mut self,
        row: &mut RecordedRow,
        at @ (record, column): (&Record, usize),
        cell: &str,
        own: ColumnUse,
    ) -> Checked<()> {
        let quoted = || if cell.len() > 60 || cell.contains('\n') { "this".into() } else { format!("`{cell}`") };
        let value = number(cell).ok_or_else(|| record.error(column, format!("{} is not a number", quoted())))?;
        if row.mark.is_none() && record.delimiter == b',' && may_be_grouped(cell) {
            let fault = record.error(column, format!("the comma in `{cell}` may be decimal, or may group thousands"));
            return Err(fault.hint("write numbers with a decimal point, and do not group the thousands"));
        }
        // Where both are written, one of them groups thousands.
        let mark = cell.bytes().find(|byte| matches!(byte, b'.' | b','));
        if mark.is_some_and(|mark| *row.mark.get_or_insert(mark) != mark) {
            let fault =
                record.error(column, format!("{} has another decimal mark than the numbers before it", quoted()));
            return Err(fault.hint("write all with a point or all with a comma, and do not group the thousands"));
        }
        if value.abs() > GREATEST_VALUE {
            let fault = record.error(column, format!("{} is past the limit of {GREATEST_VALUE:e}", quoted()));
            return Err(if matches!(own, ColumnUse::Time) { fault.hint("`time` is in seconds") } else { fault });
        }
        match own {
            ColumnUse::Time => self.set_time(row, at, whole_and_fraction(cell, value))?,
            ColumnUse::Quaternion(index, nth) => row.quaternions[index][nth] = value,
            ColumnUse::Value { channel, joint, is_angle } => {
                self.evidence.note(column, value);
                let value = if is_angle && self.unit == Some(AngleUnit::Radians) { value.to_degrees() } else { value };
                row.values[channel] = joint.map_or(Ok(value), |id| self.leader_value(at, channel, id, value))?;
            }
            ColumnUse::Skipped => {}
        }
        Ok(())
    }

    fn set_time(
        &mut self,
        row: &mut RecordedRow,
        (record, column): (&Record, usize),
        [whole, rest]: [f64; 2],
    ) -> Checked<()> {
        if row.epoch.is_none() && whole > GREATEST_SECONDS {
            let fault = "`time` is read as seconds, but this looks like a count of milliseconds or less";
            self.warnings.add(record.error(column, fault.into()).warning());
        }
        let epoch = *row.epoch.get_or_insert([whole, rest]);
        let time = (whole - epoch[0]) + (rest - epoch[1]);
        if time < row.time {
            // A live window goes on after a fault, and the logger's clock may have started again.
            self.row.epoch = Some([whole - row.time, rest]);
            let back = significant(row.time - time, 6, 1e-6);
            return Err(record.error(column, format!("the time goes back, by {back} s")));
        }
        row.time = time;
        Ok(())
    }

    /// The value for the joint that holds this one's. It warns of a limit the first time that it is passed.
    fn leader_value(
        &mut self,
        (record, column): (&Record, usize),
        channel: usize,
        id: DofId,
        value: f64,
    ) -> Checked<f64> {
        let (model, range) = (self.model, self.model.allowed_range(id));
        if !range.holds(value) && !std::mem::replace(&mut self.is_past_limit[channel], true) {
            let (name, value, unit) = (&model.dofs[id].name, significant(value, 9, 1e-6), model.unit_of(id));
            let fault = format!("`{name}` is {value}{unit}, past its limits of {range}, and is shown as recorded");
            self.warnings.add(record.error(column, fault).warning());
        }
        Ok(model.driver(id)?.solve(value))
    }
}

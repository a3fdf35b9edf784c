//! A pose as JSON, at full precision.

use anyhow::Result;
use armini::{Mechanism, Meter, Point, State};
use serde::{Serialize, Serializer, ser::SerializeStruct};
use serde_json::ser::Formatter;
use std::io::{self, Write};

/// A measure that has no value is `null`, with a warning that says why.
pub fn write(mechanism: &Mechanism, meter: &Meter, state: &State, out: &mut impl Write) -> Result<()> {
    let ((mass, centre), values) = (mechanism.centre_of_mass(state)?, meter.read(state));
    let measures = || meter.measures().map(|(name, _)| name).zip(&values);

    for (name, cause) in measures().filter_map(|(name, value)| Some((name, value.err()?))) {
        crate::cli::warn(format!("`{name}` is {cause}"));
    }

    let triple = |point: Point| [point.x, point.y, point.z];
    let rows = |frame: armini::Frame| frame.to_homogeneous().transpose().add_scalar(0.0).as_slice().to_vec();
    let bounds = mechanism.bounds(state);
    let corners = if bounds.is_empty() { [Point::origin(); 2] } else { [bounds.low, bounds.high] };

    // serde_json's own error would hide a closed pipe, which is no failure.
    let mut json = serde_json::Serializer::with_formatter(&mut *out, LineAnEntry::default());
    let mut write_all = || -> io::Result<()> {
        let mut pose = json.serialize_struct("pose", 8)?;
        pose.serialize_field("joints", &Streamed(|| mechanism.values(state).map(|(name, value)| (name, value + 0.0))))?;
        pose.serialize_field("frames", &Streamed(|| mechanism.frames(state).map(|(name, frame)| (name, rows(frame)))))?;
        pose.serialize_field("points", &Streamed(|| mechanism.points(state).map(|(id, point)| (id, triple(point)))))?;
        pose.serialize_field("bounds", &corners.map(triple))?;
        pose.serialize_field("triangles", &mechanism.triangle_count())?;
        pose.serialize_field("measures", &Streamed(|| measures().map(|(name, value)| (name, value.ok()))))?;
        pose.serialize_field("mass", &mass)?;
        pose.serialize_field("com", &centre.map(triple))?;
        Ok(pose.end()?)
    };
    write_all()?;
    Ok(writeln!(out)?)
}

/// A map whose entries are made as they are written, since a model may have millions of points.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

/// Gives each entry a line. The usual pretty form would give one to each number of a matrix.
#[derive(Default)]
struct LineAnEntry {
    depth: usize,
}

impl Formatter for LineAnEntry {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        match (is_first, self.depth) {
            (true, 1) => Ok(()),
            (_, depth) => write!(out, "{}\n{:depth$}", if is_first { "" } else { "," }, ""),
        }
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

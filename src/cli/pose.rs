use super::options::{Loading, named, number};
use super::posing::PosingOptions;
use crate::diagnostic::{self, Diagnostic};
use crate::geometry::{Bounds, Point};
use crate::kinematics::{Mechanism, State};
use crate::model::{Drive, Model};
use anyhow::Result;
use serde_json::{Value, json};
use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

/// Print the joints' values and where each object is
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini pose crane --set boom=40\n  armini pose six-axis --pose pick --json\n  \
                        armini pose strandbeest --sweep crank=0:360:72 > gait.csv")]
pub struct Pose {
    /// A file, or a built-in sample
    model: PathBuf,
    /// Print JSON, at full precision
    #[arg(long)]
    json: bool,
    /// Print CSV of the joints and traced points, with a row at FROM and after each step
    #[arg(long, value_name = "JOINT=FROM:TO:STEPS", value_parser = |text: &str| named(text, sweep), conflicts_with = "json")]
    sweep: Option<(String, Sweep)>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

#[derive(Clone, Copy)]
struct Sweep {
    from: f64,
    to: f64,
    steps: u32,
}

fn sweep(text: &str) -> Result<Sweep, String> {
    let [from, to, steps] = text.split(':').collect::<Vec<_>>()[..] else {
        return Err("expected FROM:TO:STEPS, such as 0:360:72".into());
    };
    let steps = steps.trim().parse().ok().filter(|&steps| steps > 0).ok_or("STEPS is a whole number from 1 up")?;
    Ok(Sweep { from: number(from)?, to: number(to)?, steps })
}

impl Pose {
    pub fn run(self) -> Result<()> {
        let mechanism = self.loading.open(&self.model)?.mechanism;
        let state = mechanism.pose(&self.posing.into())?;
        let mut out = BufWriter::new(io::stdout().lock());
        match self.sweep {
            Some((joint, sweep)) => write_sweep(&mechanism, state, &joint, sweep, &mut out)?,
            None if self.json => write_json(&mechanism, &state, &mut out)?,
            None => write_tables(&mechanism, &state, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

fn write_json(mechanism: &Mechanism, state: &State, out: &mut impl Write) -> io::Result<()> {
    /// Streamed, since a model may have millions of points.
    fn map(out: &mut impl Write, opening: &str, entries: impl Iterator<Item = (String, Value)>) -> io::Result<()> {
        write!(out, "{opening}: {{")?;
        for (index, (key, value)) in entries.enumerate() {
            out.write_all(if index == 0 { b"\n  " } else { b",\n  " })?;
            serde_json::to_writer(&mut *out, &key)?;
            out.write_all(b": ")?;
            serde_json::to_writer(&mut *out, &value)?;
        }
        writeln!(out, "}},")
    }
    let (model, frames) = (&mechanism.model, mechanism.frames(state));
    let triple = |point: Point| json!([point.x, point.y, point.z]);
    map(out, "{\"joints\"", model.movable().map(|id| (model.joint(id).name.clone(), json!(state.values[id] + 0.0))))?;
    let rows = |id: usize| json!(frames[id].to_homogeneous().transpose().add_scalar(0.0).as_slice());
    map(out, " \"frames\"", model.tree.order.iter().map(|&id| (model.objects[id].name.clone(), rows(id))))?;
    let points = model.drawings.iter().flat_map(|drawing| {
        let points = drawing.table.point_ids.iter().zip(&drawing.points);
        points.map(|(id, point)| (format!("{}{id}", drawing.prefix), triple(point.to_world(&frames))))
    });
    map(out, " \"points\"", points)?;
    let bounds =
        Some(model.bounds(&frames)).filter(|bounds| !bounds.is_empty()).unwrap_or(Bounds::of([Point::origin()]));
    writeln!(
        out,
        " \"bounds\": [{}, {}],\n \"triangles\": {}}}",
        triple(bounds.low),
        triple(bounds.high),
        model.triangle_count()
    )
}

fn write_tables(mechanism: &Mechanism, state: &State, out: &mut impl Write) -> io::Result<()> {
    let (model, frames) = (&mechanism.model, mechanism.frames(state));
    // Rounding first keeps 1e-16 from showing as such.
    let snapped = |value: f64, scale: f64| if value.abs() < scale * 1e-9 { 0.0 } else { value };
    let show = |value: f64, scale: f64| diagnostic::number(snapped(value, scale));
    let described = |name: &str, label: &str| if name == label { name.to_owned() } else { format!("{name} ({label})") };
    let joints = model.movable().map(|id| {
        let (object, joint) = (&model.objects[id], model.joint(id));
        let limits = if joint.limits.is_bounded() { joint.limits.to_string() } else { String::new() };
        vec![
            described(&joint.name, object.joint_label()),
            diagnostic::number_between(snapped(state.values[id], 1.0), [joint.limits.low, joint.limits.high])
                + model.joint_unit(id),
            limits,
            moved_by(model, id),
        ]
    });
    write_table(out, &["joint", "value", "limits", "moved by"], joints.collect(), 1..2)?;
    let objects = model.tree.order.iter().map(|&id| {
        let (object, (roll, pitch, yaw)) = (&model.objects[id], frames[id].rotation.euler_angles());
        let at = frames[id].translation.vector.iter().map(|&value| show(value, model.size));
        let turn = [roll, pitch, yaw].map(|angle| show(angle.to_degrees(), 100.0) + "°");
        [described(&object.name, object.label())].into_iter().chain(at).chain(turn).collect()
    });
    write_table(out, &["object", "x", "y", "z", "turn x", "turn y", "turn z"], objects.collect(), 1..7)
}

fn moved_by(model: &Model, id: usize) -> String {
    let speed = model
        .joint(id)
        .speed
        .as_ref()
        .map(|(speed, _)| format!("itself, at {}{} a second", diagnostic::number(*speed), model.joint_unit(id)));
    if model.drives[id] == Drive::Direct { speed.unwrap_or_default() } else { model.moved_by(id) }
}

fn write_table(
    out: &mut impl Write,
    heading: &[&str],
    mut rows: Vec<Vec<String>>,
    numeric: std::ops::Range<usize>,
) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.insert(0, heading.iter().map(|&word| word.to_owned()).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60);
    let widths: Vec<_> = (0..heading.len()).map(width).collect();
    for row in &rows {
        let pad = |(column, (cell, &width))| {
            if numeric.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
    }
    writeln!(out)
}

fn write_sweep(
    mechanism: &Mechanism,
    mut state: State,
    joint: &str,
    Sweep { from, to, steps }: Sweep,
    out: &mut impl Write,
) -> Result<()> {
    let model = &mechanism.model;
    let swept = model.find_joint(joint)?;
    [from, to].into_iter().try_for_each(|end| model.setting(swept, end).map(drop))?;
    let columns: Vec<_> = [swept].into_iter().chain(model.movable().filter(|&id| id != swept)).collect();
    let traced = model
        .traces
        .iter()
        .flat_map(|trace| ["x", "y", "z"].map(|axis| format!("{}.{axis}", model.objects[trace.object].name)));
    // A spreadsheet would take these for the start of a formula.
    let as_text =
        |name: String| if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name };
    let mut heading = csv::Writer::from_writer(Vec::new());
    heading.write_record(columns.iter().map(|&id| model.joint(id).name.clone()).chain(traced).map(as_text))?;
    out.write_all(&heading.into_inner()?)?;
    for step in 0..=steps {
        let value = if step == steps { to } else { from + (to - from) * f64::from(step) / f64::from(steps) };
        mechanism
            .travel(&mut state, &[model.setting(swept, value)?])
            .map_err(|stop| -> Diagnostic { stop.explain(model) })?;
        let frames = if model.traces.is_empty() { Vec::new() } else { mechanism.frames(&state) };
        let numbers = columns
            .iter()
            .map(|&id| state.values[id])
            .chain(model.traced(&frames).flat_map(|point| [point.x, point.y, point.z]));
        for (column, number) in numbers.enumerate() {
            write!(out, "{}{}", if column == 0 { "" } else { "," }, json!(number + 0.0))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

mod csv_table;
mod json;
mod recorded;
mod tables;

use super::options::Loading;
use super::posing::PosingOptions;
use super::sweep::{Run, Sweep};
use anyhow::Result;
use armini::{Meter, RecordingReader};
use csv_table::CsvTable;
use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

/// Print the joints' values, where each object is, and the measures
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini pose crane --set boom=40\n  armini pose six-axis --pose pick --json\n  \
                        armini pose strandbeest --sweep crank=0:360:72 > gait.csv\n  \
                        armini pose robot.urdf --play log.csv --radians --columns time,tool0.x,tool0.y,tool0.z")]
pub struct PoseCommand {
    /// A file, or a built-in sample
    model: PathBuf,
    /// Print JSON, at full precision
    #[arg(long)]
    json: bool,
    /// Print CSV over a joint, a param or `time`, with a row at FROM and after each step
    #[arg(long, value_name = Sweep::FORM, value_parser = Sweep::parse, conflicts_with = "json")]
    sweep: Option<Sweep>,
    /// Print only these columns of the sweep or recording; OBJECT.x to OBJECT.rz place any object [default: joints, traced points and measures]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

impl PoseCommand {
    pub fn run(self) -> Result<()> {
        let rows = self.posing.play.as_ref().filter(|_| self.posing.time.is_none() && self.sweep.is_none());
        if rows.is_some() && self.json {
            return Err(super::usage(
                "`--json` prints one pose: say which with `--time`, or leave it out for CSV of every row",
            ));
        }
        if rows.is_none() && self.sweep.is_none() && !self.columns.is_empty() {
            return Err(super::usage("`--columns` is for `--sweep`, or for `--play` without `--time`"));
        }
        let mechanism = self.loading.open(&self.model)?.whole()?;
        let mut out = BufWriter::new(io::stdout().lock());
        if let Some(sweep) = self.sweep {
            let (sweep, swept) = sweep.of(mechanism)?;
            let run = Run { sweep, swept, model: &self.model, mechanism, loading: &self.loading, posing: &self.posing };
            let columns = run.columns(&self.columns)?;
            let mut table = CsvTable::new(&columns, &mut out)?;
            run.rows(&columns, |rows| table.write(rows))?;
        } else if let Some(path) = rows {
            let posing = self.posing.without_recording(Some(mechanism))?;
            let reader = RecordingReader::open(mechanism, path, self.posing.angle_unit())?;
            recorded::write(mechanism, reader, &posing, &self.columns, &mut out)?;
        } else {
            let (state, meter) = (mechanism.pose(&self.posing.resolve(Some(mechanism))?)?, Meter::new(mechanism));
            if self.json {
                json::write(mechanism, &meter, &state, &mut out)
            } else {
                tables::write(mechanism, &meter, &state, &mut out)
            }?;
        }
        Ok(out.flush()?)
    }
}

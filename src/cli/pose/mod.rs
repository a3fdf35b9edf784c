mod csv_table;
mod json;
mod tables;

use super::columns::Columns;
use super::options::Loading;
use super::posing::PosingOptions;
use super::sweep::{Run, Sweep};
use anyhow::Result;
use armini::Meter;
use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

/// Print the joints' values, where each object is, and the measures
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini pose crane --set boom=40\n  armini pose six-axis --pose pick --json\n  \
                        armini pose strandbeest --sweep crank=0:360:72 > gait.csv")]
pub struct PoseCommand {
    /// A file, or a built-in sample
    model: PathBuf,
    /// Print JSON, at full precision
    #[arg(long)]
    json: bool,
    /// Print CSV over a joint, a param or `time`, with a row at FROM and after each step
    #[arg(long, value_name = Sweep::FORM, value_parser = Sweep::parse, conflicts_with = "json")]
    sweep: Option<Sweep>,
    /// Print only these columns of the sweep [default: joints, traced points and measures]
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "sweep")]
    columns: Vec<String>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

impl PoseCommand {
    pub fn run(self) -> Result<()> {
        let mechanism = self.loading.open(&self.model)?.whole()?;
        let mut out = BufWriter::new(io::stdout().lock());
        if let Some(sweep) = self.sweep {
            let (sweep, swept) = sweep.of(mechanism)?;
            let run = Run { sweep, swept, model: &self.model, mechanism, loading: &self.loading, posing: &self.posing };
            let all = Columns::all(mechanism, run.across());
            csv_table::write(&run, &if self.columns.is_empty() { all } else { all.choose(&self.columns)? }, &mut out)?;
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

mod json;
mod sweep;
mod tables;

use super::options::{Loading, named};
use super::posing::PosingOptions;
use anyhow::Result;
use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

/// Print the joints' values and where each object is
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini pose crane --set boom=40\n  armini pose six-axis --pose pick --json\n  \
                        armini pose strandbeest --sweep crank=0:360:72 > gait.csv")]
pub struct PoseCommand {
    /// A file, or a built-in sample
    model: PathBuf,
    /// Print JSON, at full precision
    #[arg(long)]
    json: bool,
    /// Print CSV of the joints and traced points, with a row at FROM and after each step
    #[arg(long, value_name = "JOINT=FROM:TO:STEPS", value_parser = |text: &str| named(text, sweep::parse), conflicts_with = "json")]
    sweep: Option<(String, sweep::Sweep)>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

impl PoseCommand {
    pub fn run(self) -> Result<()> {
        let mechanism = self.loading.open(&self.model)?.whole()?;
        let state = mechanism.pose(&self.posing.resolve(Some(mechanism))?)?;
        let mut out = BufWriter::new(io::stdout().lock());
        match self.sweep {
            Some((joint, sweep)) => sweep::write(mechanism, state, &joint, sweep, &mut out)?,
            None if self.json => json::write(mechanism, &state, &mut out)?,
            None => tables::write(mechanism, &state, &mut out)?,
        }
        Ok(out.flush()?)
    }
}

mod params;
mod report;

use super::options::{Loading, number_within};
use super::posing::PosingOptions;
use super::sweep::{Run, Sweep, Swept};
use anyhow::Result;
use armini::{Checker, Findings, Report};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

/// Find the parts that hit one another, and the least gap among the rest
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  armini clash steam-engine\n  armini clash crane --sweep boom=35:70:10 --clearance 0.1\n\n\
                        The exit status is 1 if anything clashes."
)]
pub struct ClashCommand {
    /// A file, or a built-in sample
    model: PathBuf,
    /// Check along a joint, a param or `time` [default: the model's cycle, or else, as with --time, the one pose]
    #[arg(long, value_name = Sweep::FORM, value_parser = Sweep::parse)]
    sweep: Option<Sweep>,
    /// Count a gap under this as a clash, in the model's unit
    #[arg(long, value_name = "D", default_value = "0", allow_hyphen_values = true,
          value_parser = |text: &str| number_within(text, 0.0..=1e15))]
    clearance: f64,
    /// Print JSON, at full precision
    #[arg(long)]
    json: bool,
    /// Say which pairs are skipped, and why
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

impl ClashCommand {
    pub fn run(self) -> Result<()> {
        let mechanism = self.loading.open(&self.model)?.whole()?;
        let posing = self.posing.resolve(Some(mechanism))?;
        let sweep = match self.sweep.clone() {
            Some(sweep) => Some(sweep.of(mechanism)?),
            None if posing.time.is_some() => None,
            None => match posing.recording.as_ref().filter(|recording| recording.is_batch()) {
                Some(batch) => Some(Sweep::of_rows(mechanism, batch)),
                None => mechanism.period(&posing)?.map(|seconds| Sweep::of_time(seconds, 1)),
            },
        };
        let (model, loading) = (&self.model, &self.loading);
        let run = sweep.map(|(sweep, swept)| Run { sweep, swept, model, mechanism, loading, posing: &self.posing });
        let checker = match run.as_ref().filter(|run| run.swept == Swept::Param) {
            Some(run) => params::first_checker(run, &posing, self.clearance)?,
            None => Checker::new(mechanism, self.clearance)?,
        };
        super::show(checker.warnings());
        let findings = match &run {
            Some(run) => self.along(run, &checker)?,
            None => {
                if posing.time.is_none() && mechanism.plays(&posing)? {
                    super::warn(
                        "this movement never comes round, so one pose is checked; give `--sweep time=…`".into(),
                    );
                }
                checker.at(&mechanism.pose(&posing)?)
            }
        };
        let mut out = BufWriter::new(io::stdout().lock());
        let written = if self.json {
            report::json(&checker, &findings, self.verbose, &mut out)
        } else {
            report::text(&checker, &findings, mechanism.unit(), run.as_ref(), self.verbose, &mut out)
        };
        let written = written.and_then(|()| out.flush());
        // A closed pipe must not turn a clash into success.
        if findings.clashes.is_empty() { Ok(written?) } else { Err(Report::default().into()) }
    }

    fn along(&self, run: &Run, checker: &Checker) -> Result<Findings> {
        let (Sweep { name, steps, .. }, mechanism) = (&run.sweep, run.mechanism);
        let (ends, posing) = (run.ends()?, self.posing.resolve(Some(mechanism))?);
        Ok(match run.swept {
            Swept::Joint => checker.sweep(mechanism.pose(&posing)?, name, ends, *steps)?,
            Swept::Time => checker.play(&posing, ends, *steps)?,
            Swept::Rows { .. } => checker.rows(&posing)?,
            Swept::Param => params::check(run, &posing, checker, self.clearance)?,
        })
    }
}

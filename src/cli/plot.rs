use super::options::{Loading, size};
use super::posing::PosingOptions;
use super::sweep::{Run, Sweep, Swept};
use anyhow::Result;
use armini::{Diagnostic, Mechanism, Meter, Plot, Recording, Series, write_png};
use std::path::PathBuf;

/// How many steps a cycle is drawn in.
const CYCLE_STEPS: usize = 720;
/// All the rows of a plot are held at once.
const MOST_STEPS: usize = 1_000_000;

/// Draw the measures over a sweep, or over the model's cycle
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  armini plot hooke -o ripple.svg\n  \
                        armini plot crane -o hook.png --sweep boom=35:70:100 --measure 'height=y(hook)'")]
pub struct PlotCommand {
    /// A file, or a built-in sample
    model: PathBuf,
    /// A .png or .svg file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Plot against a joint, a param or `time` [default: time, over one cycle or the recording]
    #[arg(long, value_name = Sweep::FORM, value_parser = Sweep::parse)]
    sweep: Option<Sweep>,
    /// Draw these measures, joints or traced coordinates [default: every measure]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Vec<String>,
    /// Plot against this measure or joint, rather than against what is swept
    #[arg(long, value_name = "COLUMN")]
    against: Option<String>,
    /// In pixels [default: 1280 wide, and as high as suits its panels]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[usize; 2]>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    posing: PosingOptions,
}

impl PlotCommand {
    pub fn run(self) -> Result<()> {
        let is_svg = match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if self.sweep.as_ref().is_some_and(|sweep| sweep.steps > MOST_STEPS) => {
                return Err(super::usage(format!("a plot takes at most {MOST_STEPS} steps")));
            }
            Some(extension @ ("png" | "svg")) => extension == "svg",
            _ => return Err(super::usage("the output must be a .png or .svg file")),
        };
        let loaded = self.loading.open(&self.model)?;
        loaded.protect(&self.output)?;
        let mechanism = loaded.whole()?;
        let meter = Meter::new(mechanism);
        let measures = meter.measures().map(|(name, _)| armini::text::quote(name).into_owned());
        let mut names: Vec<_> = if self.columns.is_empty() { measures.collect() } else { self.columns.clone() };
        let is_across = |name: &String| self.against.as_ref().is_some_and(|against| against.eq_ignore_ascii_case(name));
        names.retain(|name| !(self.columns.is_empty() && is_across(name)));
        if names.is_empty() {
            let hint = "write [MEASURES], give `--measure NAME=FORMULA`, or name joints with `--columns`";
            return Err(Diagnostic::error("there is nothing to plot").hint(hint).into());
        }
        let (sweep, swept) = match self.sweep.clone() {
            Some(sweep) => sweep.of(mechanism)?,
            None => self.usual_sweep(mechanism)?,
        };
        let run = Run { sweep, swept, model: &self.model, mechanism, loading: &self.loading, posing: &self.posing };
        names.insert(0, self.against.clone().unwrap_or_else(|| armini::text::quote(run.across().0).into_owned()));
        let columns = run.columns(&names)?;
        let empty = |(name, unit): &(String, Option<String>)| Series {
            name: name.clone(),
            unit: unit.clone(),
            values: Vec::new(),
        };
        let mut all: Vec<_> = columns.headings.iter().map(empty).collect();
        run.rows(&columns, |rows| {
            rows.iter()
                .for_each(|row| all.iter_mut().zip(row).for_each(|(series, cell)| series.values.push(cell.ok())));
            Ok(())
        })?;
        let plot = Plot::new(mechanism.name(), &all[0], &all[1..], self.size)?;
        super::signals::tidy_on_interrupt()?;
        Ok(armini::save(&self.output, |out| if is_svg { plot.write_svg(out) } else { write_png(&plot.draw(), out) })?)
    }

    /// One cycle, or a recording's own rows, unless they are too few to show the curves between them.
    fn usual_sweep(&self, mechanism: &Mechanism) -> Result<(Sweep, Swept)> {
        let has_enough = |own: &Recording| own.is_batch() || own.row_count() > CYCLE_STEPS / 4 || own.duration() == 0.0;
        match self.posing.resolve(Some(mechanism))?.recording.filter(has_enough) {
            Some(recording) if recording.row_count() > MOST_STEPS + 1 => {
                let fault =
                    Diagnostic::error(format!("a plot takes at most {MOST_STEPS} steps, and this recording has more"));
                Err(fault
                    .hint(format!("give `--sweep time=0:{}:10000`", armini::text::number(recording.duration())))
                    .into())
            }
            Some(recording) => Ok(Sweep::of_rows(mechanism, &recording)),
            None => Ok(Sweep::of_time(self.cycle(mechanism)?, CYCLE_STEPS)),
        }
    }

    fn cycle(&self, mechanism: &Mechanism) -> Result<f64> {
        let joint = mechanism.joint_infos().find(|joint| joint.is_drivable);
        let example = joint.map_or("NAME=FROM:TO:STEPS".into(), |joint| {
            let [from, to] = if joint.range.is_bounded() { [joint.range.low, joint.range.high] } else { [0.0, 360.0] };
            let [from, to] = [from, to].map(|end| armini::text::number_between(end, [from, to]));
            format!("{}={from}:{to}:100", joint.name)
        });
        let still = || {
            Diagnostic::error("nothing comes round by itself, so there is no cycle to plot")
                .hint(format!("give `--sweep {example}`"))
        };
        Ok(mechanism.period(&self.posing.resolve(Some(mechanism))?)?.ok_or_else(still)?)
    }
}

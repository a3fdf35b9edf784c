//! Steps through a joint, a param or time, and gives a row of numbers at each step.

use super::columns::{Cell, Columns};
use super::options::{Loading, TypedValue, named};
use super::posing::PosingOptions;
use super::tabulate::{self, SweptState, Tabulator};
use anyhow::{Context, Result, bail};
use armini::text::number;
use armini::{Diagnostic, Loader, Mechanism, Meter, Posing, Recording, State, evenly};
use std::{path::Path, sync::Arc};

#[derive(Clone)]
pub struct Sweep {
    pub name: String,
    ends: [TypedValue; 2],
    pub steps: usize,
}

/// What is swept.
#[derive(Clone, Copy, PartialEq)]
pub enum Swept {
    Joint,
    Param,
    Time,
    /// The rows of a recording, by their times or, in a batch, their numbers.
    Rows {
        is_batch: bool,
    },
}

impl Sweep {
    pub const FORM: &str = "NAME=FROM:TO:STEPS";

    pub fn parse(text: &str) -> Result<Self, String> {
        let range = |text: &str| {
            let [from, to, steps] = text.split(':').collect::<Vec<_>>()[..] else {
                return Err("expected FROM:TO:STEPS, such as 0:360:72".into());
            };
            let steps: u32 =
                steps.trim().parse().ok().filter(|&steps| steps > 0).ok_or("STEPS is a whole number from 1 up")?;
            Ok(([TypedValue::parse(from)?, TypedValue::parse(to)?], steps as usize))
        };
        named(text, range).map(|(name, (ends, steps))| Self { name, ends, steps })
    }

    /// The first so many seconds.
    pub fn of_time(seconds: f64, steps: usize) -> (Self, Swept) {
        (Self { name: "time".into(), ends: [0.0, seconds].map(TypedValue::from), steps }, Swept::Time)
    }

    /// Each row of a recording.
    pub fn of_rows(mechanism: &Mechanism, recording: &Recording) -> (Self, Swept) {
        let (is_batch, steps) = (recording.is_batch(), recording.row_count() - 1);
        let ends = [0, steps].map(|row| recording.position_of(row).into());
        (Self { name: Self::row_heading(mechanism, is_batch).0.into(), ends, steps }, Swept::Rows { is_batch })
    }

    /// The heading and unit of a row's position.
    pub fn row_heading(mechanism: &Mechanism, is_batch: bool) -> (&'static str, Option<&'static str>) {
        let is_taken = mechanism.joints().any(|joint| joint.eq_ignore_ascii_case("row"));
        if is_batch { (if is_taken { "row number" } else { "row" }, None) } else { ("time", Some("s")) }
    }

    /// A model's own names come before `time`.
    pub fn of(self, mechanism: &Mechanism) -> Result<(Self, Swept)> {
        let (name, swept) =
            match (mechanism.joint(&self.name), mechanism.params().find(|own| own.eq_ignore_ascii_case(&self.name))) {
                (Ok(joint), _) => (joint.name, Swept::Joint),
                (_, Some(param)) => (param, Swept::Param),
                _ if self.name.eq_ignore_ascii_case("time") => ("time", Swept::Time),
                (Err(fault), None) => {
                    let other =
                        armini::text::nearest(&self.name, mechanism.joints().chain(mechanism.params()).chain(["time"]));
                    let other = other.filter(|other| mechanism.joint(other).is_err());
                    let unknown = |other| {
                        Diagnostic::error(format!("there is no joint or param `{}`", self.name))
                            .hint(format!("did you mean `{other}`?"))
                    };
                    return Err(other.map_or(fault, unknown).into());
                }
            };
        Ok((Self { name: name.into(), ..self }, swept))
    }
}

/// A sweep of one model.
pub struct Run<'a> {
    pub sweep: Sweep,
    pub swept: Swept,
    pub model: &'a Path,
    pub mechanism: &'a Arc<Mechanism>,
    pub loading: &'a Loading,
    pub posing: &'a PosingOptions,
}

impl Run<'_> {
    /// The heading and unit of what is swept.
    pub fn across(&self) -> (&str, Option<&str>) {
        let unit = match self.swept {
            Swept::Joint => self.mechanism.joint(&self.sweep.name).ok().map(|joint| joint.unit.trim()),
            Swept::Param => None,
            Swept::Time => Some("s"),
            Swept::Rows { is_batch } => Sweep::row_heading(self.mechanism, is_batch).1,
        };
        (&self.sweep.name, unit)
    }

    /// All of its columns, or else those that are named.
    pub fn columns(&self, names: &[String]) -> Result<Columns> {
        let has_root = self.posing.resolve(Some(self.mechanism))?.recording.is_some_and(|own| own.has_root());
        Columns::all(self.mechanism, self.across(), has_root).choose(self.mechanism, names)
    }

    /// Gives `take` all the rows in turn, some at a time. Then it warns of each measure that lacked a value.
    pub fn rows(&self, columns: &Columns, mut take: impl FnMut(&[Vec<Cell>]) -> Result<()>) -> Result<()> {
        let mut table = Tabulator::new(columns);
        let outcome = self.states(&mut |mechanism, meter, steps| take(&table.rows(mechanism, meter, steps)));
        table.warn_of_gaps(&self.sweep.name);
        outcome
    }

    /// In degrees, the model's unit or seconds.
    pub fn ends(&self) -> Result<[f64; 2]> {
        let Sweep { name, ends, .. } = &self.sweep;
        if self.swept == Swept::Time && ends.iter().any(|end| end.was_radians) {
            bail!("`rad` is only for angles");
        }
        if matches!(self.swept, Swept::Time | Swept::Rows { .. }) && self.posing.time.is_some() {
            return Err(super::usage(
                "`--time` cannot go with a sweep over time; give `--sweep time=FROM:TO:STEPS` alone",
            ));
        }
        let [from, to] = ends.map(|end| end.for_joint(Some(self.mechanism), name));
        Ok([from?, to?])
    }

    /// A loader for a sweep of a param.
    pub fn loader(&self) -> Loader {
        let mut loader = Loader::new(self.loading.options());
        loader.options.params.retain(|(given, _)| !given.eq_ignore_ascii_case(&self.sweep.name));
        loader
    }

    /// The model with that param at a value, and its pose.
    pub fn load_at(&self, loader: &mut Loader, posing: &Posing, value: f64) -> Result<(Arc<Mechanism>, State)> {
        let name = &self.sweep.name;
        loader.options.params.push((name.clone(), value.to_string()));
        let loaded = loader.load(self.model).into_result();
        loader.options.params.pop();
        let posed = loaded.and_then(|mechanism| Ok((mechanism.clone(), mechanism.pose(posing)?)));
        posed.inspect_err(super::show).ok().with_context(|| format!("the sweep stops at {name} = {}", number(value)))
    }

    /// The states that come before a jam are still read.
    pub fn states(&self, read: &mut impl FnMut(&Arc<Mechanism>, &Meter, &[SweptState]) -> Result<()>) -> Result<()> {
        let (&Sweep { ref name, steps, .. }, mechanism) = (&self.sweep, self.mechanism);
        let (ends @ [from, to], posing) = (self.ends()?, self.posing.resolve(Some(mechanism))?);
        let places = evenly(from, to, steps);
        let placed = |(at, state): (f64, Result<State, Diagnostic>)| Ok((at, state?));
        let mut states: Box<dyn Iterator<Item = _>> = match self.swept {
            Swept::Joint => {
                Box::new(places.zip(mechanism.sweep(mechanism.pose(&posing)?, name, ends, steps)?).map(placed))
            }
            Swept::Time => Box::new(places.zip(mechanism.play(&posing, ends, steps)?).map(placed)),
            Swept::Rows { .. } => Box::new(mechanism.play_rows(&posing)?),
            Swept::Param => {
                let mut loader = self.loader();
                return places.into_iter().try_for_each(|value| {
                    let (own, state) = self.load_at(&mut loader, &posing, value)?;
                    if !own.joints().eq(mechanism.joints())
                        || own.traces(&state).len() != mechanism.traces(&mechanism.start()).len()
                    {
                        bail!("the model has other joints or traces at {name} = {}", number(value));
                    }
                    read(&own, &Meter::new(&own), &[(value, state)])
                });
            }
        };
        let (meter, mut batch) = (Meter::new(mechanism), Vec::new());
        loop {
            let filled = tabulate::fill(&mut batch, mechanism, &mut states);
            if batch.is_empty() {
                return filled;
            }
            read(mechanism, &meter, &batch)?;
            filled?;
        }
    }
}

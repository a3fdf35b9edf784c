//! Steps through a joint, a param or time, and gives a row of numbers at each step.

use super::columns::{Cell, Columns};
use super::options::{Loading, TypedValue, named};
use super::posing::PosingOptions;
use anyhow::{Context, Result, bail};
use armini::text::number;
use armini::{Diagnostic, Loader, Mechanism, Meter, Posing, State, Undefined, evenly};
use rayon::prelude::*;
use std::{collections::BTreeMap, path::Path, sync::Arc};

/// States follow one from another, but this many at a time are measured on all threads.
const BATCH: usize = 2048;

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
        };
        (&self.sweep.name, unit)
    }

    /// Gives `take` all the rows in turn, some at a time. Then it warns of each measure that lacked a value.
    pub fn rows(&self, columns: &Columns, mut take: impl FnMut(&[Vec<Cell>]) -> Result<()>) -> Result<()> {
        let mut gaps = BTreeMap::<(usize, Undefined), (f64, usize)>::new();
        let mut read = |mechanism: &Arc<Mechanism>, meter: &Meter, states: &[(f64, State)]| {
            let rows: Vec<_> =
                states.par_iter().map(|(at, state)| columns.read(mechanism, meter, *at, state)).collect();
            for ((at, _), row) in states.iter().zip(&rows) {
                let missing = row.iter().enumerate().filter_map(|(column, cell)| Some((column, cell.err()?)));
                missing.for_each(|gap| gaps.entry(gap).or_insert((*at, 0)).1 += 1);
            }
            take(&rows)
        };
        let outcome = self.states(&mut read);

        for ((column, cause), (first, times)) in gaps {
            let more = if times > 1 {
                format!(", and at {}", armini::text::count(times - 1, "later step"))
            } else {
                String::new()
            };
            let name = &columns.headings[column].0;
            super::warn(format!("`{name}` is {cause} at {} = {}{more}", self.sweep.name, number(first)));
        }

        outcome
    }

    /// In degrees, the model's unit or seconds.
    pub fn ends(&self) -> Result<[f64; 2]> {
        let Sweep { name, ends, .. } = &self.sweep;
        if self.swept == Swept::Time && ends.iter().any(|end| end.was_radians) {
            bail!("`rad` is only for angles");
        }
        if self.swept == Swept::Time && self.posing.resolve(Some(self.mechanism))?.time.is_some() {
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
    pub fn states(&self, read: &mut impl FnMut(&Arc<Mechanism>, &Meter, &[(f64, State)]) -> Result<()>) -> Result<()> {
        let (&Sweep { ref name, steps, .. }, mechanism) = (&self.sweep, self.mechanism);
        let (ends @ [from, to], posing) = (self.ends()?, self.posing.resolve(Some(mechanism))?);
        let places = evenly(from, to, steps);
        let states: Box<dyn Iterator<Item = _>> = match self.swept {
            Swept::Joint => Box::new(mechanism.sweep(mechanism.pose(&posing)?, name, ends, steps)?),
            Swept::Time => Box::new(mechanism.play(&posing, ends, steps)?),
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
        let (meter, mut states) = (Meter::new(mechanism), places.zip(states).peekable());
        // A large model has large states.
        let most = (BATCH * 64 / (1 + mechanism.joints().count())).clamp(8, BATCH);
        let mut batch = Vec::new();
        while states.peek().is_some() {
            batch.clear();
            let filled =
                states.by_ref().take(most).try_for_each(|(at, state)| state.map(|state| batch.push((at, state))));
            read(mechanism, &meter, &batch)?;
            filled?;
        }
        Ok(())
    }
}

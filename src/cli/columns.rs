//! The columns of a sweep: what is swept, joints, traced points and measures.

use anyhow::Result;
use armini::{Diagnostic, Mechanism, Meter, State, Undefined, text};
use std::sync::Arc;

pub type Cell = Result<f64, Undefined>;

/// Each has an index among its own kind.
#[derive(Clone, Copy)]
enum ColumnSource {
    Swept,
    Joint(usize),
    /// Three to a trace.
    Trace(usize),
    Measure(usize),
}

pub struct Columns {
    /// Each one's name and unit.
    pub headings: Vec<(String, Option<String>)>,
    sources: Vec<ColumnSource>,
}

impl Columns {
    /// All of them, with what is swept first.
    pub fn all(mechanism: &Arc<Mechanism>, (swept, unit): (&str, Option<&str>)) -> Self {
        let (meter, length) = (Meter::new(mechanism), Some(mechanism.unit().suffix().trim()));
        let joints = mechanism.joint_infos().enumerate().filter(|(_, joint)| joint.name != swept);
        let joints =
            joints.map(|(index, joint)| (joint.name.to_owned(), Some(joint.unit.trim()), ColumnSource::Joint(index)));
        let traces = mechanism
            .traces(&mechanism.start())
            .into_iter()
            .flat_map(|(name, _)| ["x", "y", "z"].map(|axis| format!("{name}.{axis}")));
        let traces = traces.enumerate().map(|(index, name)| {
            // A free joint's values have those names too.
            let name = if mechanism.joint(&name).is_ok() { format!("trace.{name}") } else { name };
            (name, length, ColumnSource::Trace(index))
        });
        let measures =
            meter.measures().enumerate().map(|(index, (name, unit))| (name.into(), unit, ColumnSource::Measure(index)));
        let all =
            [(swept.to_owned(), unit, ColumnSource::Swept)].into_iter().chain(joints).chain(traces).chain(measures);
        let (headings, sources) = all.map(|(name, unit, source)| ((name, unit.map(String::from)), source)).unzip();
        Self { headings, sources }
    }

    /// Just those with these names, in their order.
    pub fn choose(&self, names: &[impl AsRef<str>]) -> Result<Self> {
        let known = || self.headings.iter().map(|(name, _)| name.as_str());
        let find = |name: &str| {
            let name = text::unquote(name.trim());
            let found = known()
                .position(|own| own == name)
                .or_else(|| known().position(|own| own.to_lowercase() == name.to_lowercase()));
            let hint = || {
                text::nearest(&name, known())
                    .map_or(format!("choose from {}", text::list(known())), |near| format!("did you mean `{near}`?"))
            };
            found
                .map(|at| (self.headings[at].clone(), self.sources[at]))
                .ok_or_else(|| Diagnostic::error(format!("there is no column `{name}`")).hint(hint()))
        };
        let (headings, sources) = names.iter().map(|name| find(name.as_ref())).collect::<Result<_, _>>()?;
        Ok(Self { headings, sources })
    }

    /// The row for a state, in which what is swept is `at`.
    pub fn read(&self, mechanism: &Mechanism, meter: &Meter, at: f64, state: &State) -> Vec<Cell> {
        let (joints, traces): (Vec<_>, _) =
            (mechanism.values(state).map(|(_, value)| value).collect(), mechanism.traces(state));
        let wanted = self
            .sources
            .iter()
            .filter_map(|source| if let ColumnSource::Measure(index) = *source { Some(index) } else { None });
        let mut measures = meter.read_some(state, wanted).into_iter();
        let cell = |source: &ColumnSource| match *source {
            ColumnSource::Swept => Ok(at + 0.0),
            ColumnSource::Joint(index) => Ok(joints[index] + 0.0),
            ColumnSource::Trace(index) => Ok(traces[index / 3].1[index % 3] + 0.0),
            ColumnSource::Measure(_) => measures.next().unwrap_or(Err(Undefined::NoValue)),
        };
        self.sources.iter().map(cell).collect()
    }
}

//! The columns of a sweep: what is swept, the root, joints, traced points and measures, and objects by request.

use anyhow::Result;
use armini::{Diagnostic, Mechanism, Meter, State, Undefined, text};
use std::{cell::LazyCell, sync::Arc};

pub type Cell = Result<f64, Undefined>;

/// Each has an index among its own kind.
#[derive(Clone)]
enum ColumnSource {
    Swept,
    Root(usize),
    Joint(usize),
    /// Three to a trace.
    Trace(usize),
    Measure(usize),
    /// An object's name, where it is likely to be among the objects, and one of the six numbers that place it.
    Object(String, usize, usize),
}

const PLACE: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];

fn unit_of_place(mechanism: &Mechanism, nth: usize) -> Option<&'static str> {
    Some(if nth < 3 { mechanism.unit().suffix().trim() } else { "°" })
}

pub struct Columns {
    /// Each one's name and unit.
    pub headings: Vec<(String, Option<String>)>,
    sources: Vec<ColumnSource>,
}

impl Columns {
    /// All of them, with what is swept first.
    pub fn all(mechanism: &Arc<Mechanism>, (swept, unit): (&str, Option<&str>), has_root: bool) -> Self {
        let (meter, length) = (Meter::new(mechanism), Some(mechanism.unit().suffix().trim()));
        let root = (0..6)
            .filter(|_| has_root)
            .map(|nth| (format!("root.{}", PLACE[nth]), unit_of_place(mechanism, nth), ColumnSource::Root(nth)));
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
        let all = [(swept.to_owned(), unit, ColumnSource::Swept)]
            .into_iter()
            .chain(root)
            .chain(joints)
            .chain(traces)
            .chain(measures);
        let (headings, sources) = all.map(|(name, unit, source)| ((name, unit.map(String::from)), source)).unzip();
        Self { headings, sources }
    }

    /// Just those with these names, in their order, if there are any. `OBJECT.x` and the like may be among them.
    pub fn choose(self, mechanism: &Mechanism, names: &[String]) -> Result<Self> {
        if names.is_empty() {
            return Ok(self);
        }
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
                .map(|at| (self.headings[at].clone(), self.sources[at].clone()))
                .or_else(|| of_object(mechanism, &name))
                .ok_or_else(|| Diagnostic::error(format!("there is no column `{name}`")).hint(hint()))
        };
        let (headings, sources) = names.iter().map(|name| find(name)).collect::<Result<_, _>>()?;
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
        let frames = LazyCell::new(|| Vec::from_iter(mechanism.frames(state)));
        let cell = |source: &ColumnSource| match *source {
            ColumnSource::Swept => Ok(at + 0.0),
            ColumnSource::Root(nth) => Ok(state.root_values()[nth] + 0.0),
            ColumnSource::Object(ref name, index, nth) => {
                // Another value of a param may give other objects.
                let mut named = frames.get(index).into_iter().chain(frames.iter()).filter(|(own, _)| own == name);
                let frame = named.next().ok_or(Undefined::NoValue)?.1;
                let angle = || <[f64; 3]>::from(frame.rotation.euler_angles())[nth - 3].to_degrees();
                Ok(frame.translation.vector.get(nth).copied().unwrap_or_else(angle) + 0.0)
            }
            ColumnSource::Joint(index) => Ok(joints[index] + 0.0),
            ColumnSource::Trace(index) => Ok(traces[index / 3].1[index % 3] + 0.0),
            ColumnSource::Measure(_) => measures.next().unwrap_or(Err(Undefined::NoValue)),
        };
        self.sources.iter().map(cell).collect()
    }
}

/// The column that `OBJECT.x` or the like names.
fn of_object(mechanism: &Mechanism, name: &str) -> Option<((String, Option<String>), ColumnSource)> {
    let (object, part) = name.rsplit_once('.')?;
    let nth = PLACE.iter().position(|own| own.eq_ignore_ascii_case(part))?;
    let alike = mechanism.objects().enumerate().filter(|(_, own)| own.name.to_lowercase() == object.to_lowercase());
    let (index, own) = alike.min_by_key(|(_, own)| own.name != object)?;
    let heading = (format!("{}.{}", own.name, PLACE[nth]), unit_of_place(mechanism, nth).map(String::from));
    Some((heading, ColumnSource::Object(own.name.into(), index, nth)))
}

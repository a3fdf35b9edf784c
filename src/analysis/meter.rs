//! Reads a mechanism's measures.

use super::clash::Colliders;
use super::estimate::Undefined;
use super::observation::{Observation, Prepared};
use super::units;
use crate::kinematics::{Mechanism, State};
use crate::model::{DofId, Model, ObjectId, Reading};
use std::sync::Arc;

/// Works out a mechanism's measures, in any of its states.
///
/// ```
/// let options = armini::LoadOptions { measures: vec![("high".into(), "y(wrist)".into())], ..Default::default() };
/// let arm = armini::Loader::new(options).load("robot-arm").into_result()?;
/// let meter = armini::Meter::new(&arm);
/// let high = meter.read(&arm.start())[0]?;
/// assert_eq!(high, arm.frame(&arm.start(), "wrist")?.translation.y);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Meter {
    prepared: Prepared,
    units: Vec<Option<String>>,
}

impl Meter {
    /// A meter for the measures of `[MEASURES]`, and those that the mechanism was loaded with.
    pub fn new(mechanism: &Arc<Mechanism>) -> Self {
        let model = &mechanism.model;
        let readings = model.measures.readings.iter().map(|(reading, _)| reading);
        let is_rate = |reading: &Reading| matches!(reading, Reading::Rate(..));
        let rates = readings.clone().enumerate().filter(|(_, reading)| is_rate(reading));
        let prepared = Prepared {
            inputs: readings.map(|reading| if is_rate(reading) { Vec::new() } else { reading.inputs() }).collect(),
            watched: rates.map(|(index, _)| (index, dofs_behind(model, index))).collect(),
            colliders: Colliders::of_measures(model),
            mechanism: mechanism.clone(),
        };
        Self { prepared, units: units::of_measures(model) }
    }

    /// Each measure's name and unit, such as `N·m`. A ratio's is empty. There is none if a formula may have changed it.
    pub fn measures(&self) -> impl ExactSizeIterator<Item = (&str, Option<&str>)> {
        self.prepared
            .mechanism
            .model
            .measures
            .names
            .iter()
            .zip(&self.units)
            .map(|(name, unit)| (name.as_str(), unit.as_deref()))
    }

    /// Their values, in the same order. Rates are those of the `Speed`s, and of the motion that the state was played to.
    pub fn read(&self, state: &State) -> Vec<Result<f64, Undefined>> {
        self.read_some(state, 0..self.units.len())
    }

    /// The values of those with these indices alone.
    pub fn read_some(&self, state: &State, measures: impl IntoIterator<Item = usize>) -> Vec<Result<f64, Undefined>> {
        let mut observation = Observation::new(&self.prepared, state);
        measures.into_iter().map(|index| observation.read(index).map(|estimate| estimate.value)).collect()
    }
}

/// The degrees of freedom whose values a reading is made from.
fn dofs_behind(model: &Model, reading: usize) -> Vec<DofId> {
    let (mut seen, mut pending, mut dofs) = (foldhash::HashSet::default(), vec![reading], Vec::new());
    while let Some(next) = pending.pop() {
        let reading = &model.measures.readings[next].0;
        pending.extend(reading.inputs().into_iter().filter(|&input| seen.insert(input)));
        let objects: &[ObjectId] = match reading {
            Reading::Coordinate(id, _) => std::slice::from_ref(id),
            Reading::Distance(ids) | Reading::Gap(ids) => ids,
            Reading::Angle(ids) => ids,
            _ => &[],
        };
        // Anything may move what is picked up.
        let mut above = objects.iter().flat_map(|&id| model.ancestors(Some(id)));
        if reading.is_force() || above.any(|id| model.objects[id].is_portable) {
            return model.dofs.keys().collect();
        }
        dofs.extend(objects.iter().flat_map(|&id| model.dofs_above(Some(id))));
        if let Reading::Joint(id) = reading {
            dofs.push(*id);
        }
    }
    dofs
}

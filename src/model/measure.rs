//! Measures: formulas of what can be read from a posed model.

use super::Model;
use super::ids::{DofId, ObjectId};
use super::tree::dependency_order;
use crate::diagnostic::{Checked, Location, Report, list};
use crate::expression::Formula;
use crate::limits::RATE_ORDER;

#[derive(Default)]
pub struct Measures {
    /// In the order that they are written. The nth names the nth reading.
    pub names: Vec<String>,
    pub readings: Vec<(Reading, Location)>,
}

/// One number about a posed model.
pub enum Reading {
    /// Its variables are the indices of other readings.
    Formula(Formula),
    Joint(DofId),
    /// Of an object's pivot, along an axis of the world.
    Coordinate(ObjectId, usize),
    Distance([ObjectId; 2]),
    /// The least distance between two objects' shapes.
    Gap([ObjectId; 2]),
    /// At the second.
    Angle([ObjectId; 3]),
    /// The change of another reading with time, or with a joint.
    Rate(usize, Option<DofId>),
    Mass(ObjectId),
    Holding(DofId),
    Effort(DofId),
    Reaction(ObjectId),
    /// In the loop with this index.
    Tension(usize),
}

impl Reading {
    /// The readings that it is made from.
    pub fn inputs(&self) -> Vec<usize> {
        match self {
            Self::Formula(formula) => formula.variables(),
            Self::Rate(of, _) => vec![*of],
            _ => Vec::new(),
        }
    }

    /// Whether it depends on masses and loads.
    pub fn is_force(&self) -> bool {
        matches!(self, Self::Holding(_) | Self::Effort(_) | Self::Reaction(_) | Self::Tension(_))
    }
}

impl Measures {
    /// The objects of each `gap`, and where it is written.
    pub fn gaps(&self) -> impl Iterator<Item = ([ObjectId; 2], &Location)> {
        self.readings.iter().filter_map(|(own, at)| if let Reading::Gap(ids) = own { Some((*ids, at)) } else { None })
    }

    /// The indices of the readings, each after its inputs, and any rings among them.
    pub fn in_order(&self) -> (Vec<usize>, Vec<Vec<usize>>) {
        dependency_order(self.readings.len(), |index| self.readings[index].0.inputs())
    }
}

pub fn check(model: &Model, report: &mut Report) {
    let Measures { names, readings } = &model.measures;
    let (order, rings) = model.measures.in_order();
    for ring in &rings {
        let members: Vec<_> = ring.iter().copied().filter(|&index| index < names.len()).collect();
        let how = if members.len() == 1 { "is defined by itself" } else { "are defined by one another, in a ring" };
        let ringed = list(members.iter().map(|&index| names[index].as_str()));
        report.add(readings[ring[0]].1.error(format!("{ringed} {how}")));
    }
    // How many times over each is a derivative.
    let mut orders = vec![0; readings.len()];
    for index in order {
        let (reading, location) = &readings[index];
        let inner = reading.inputs().into_iter().map(|input| orders[input]).max().unwrap_or(0);
        orders[index] = match reading {
            Reading::Rate(..) => inner + 1,
            Reading::Effort(_) | Reading::Reaction(_) | Reading::Tension(_) => 2,
            _ => inner,
        };
        if (inner, orders[index]) == (RATE_ORDER.most, RATE_ORDER.most + 1) {
            let fault = location.error(format!("this is past {RATE_ORDER}"));
            report.add(fault.hint("`effort`, `reaction` and `tension` count as two, since they take an acceleration"));
        }
        if let Reading::Rate(_, Some(id)) | Reading::Holding(id) | Reading::Effort(id) = reading {
            report
                .take(model.driver(*id).map_err(|fault| fault.at(location).hint("this takes a joint that is driven")));
        }
    }
    report.take(check_weight(model));
    check_gaps(model, report);
}

fn check_gaps(model: &Model, report: &mut Report) {
    if model.measures.gaps().next().is_none() {
        return;
    }
    let parts = model.colliding_parts(report);
    for (ids, location) in model.measures.gaps() {
        if let Some(&bare) = ids.iter().find(|&&id| !parts.contains_key(&Some(id))) {
            let fault =
                location.error(format!("`{}` has no rigid shape to measure a gap from", model.objects[bare].name));
            report.add(fault.hint("name an object that has shapes of its own; `distance` measures between pivots"));
        }
    }
}

/// With nothing to hold, a force of 0 would only hide that a `Mass` was forgotten.
fn check_weight(model: &Model) -> Checked<()> {
    let mut readings = model.measures.readings.iter();
    if !readings.clone().any(|(reading, _)| reading.is_force() || matches!(reading, Reading::Mass(_))) {
        return model.check_densities();
    }
    let is_loaded = model.inertias()?.iter().any(|inertia| inertia.mass != 0.0) || model.has_loads();
    match readings.find(|(reading, _)| reading.is_force() && !is_loaded) {
        Some((_, location)) => Err(location
            .error("the model has no mass and no load, so there is no force to work out")
            .hint("give an object a `Mass`, `Force` or `Torque`, or [MODEL] a `Density`; a URDF's links need `<inertial>`")),
        None => Ok(()),
    }
}

//! The readings of one state. Each is worked out when it is first needed, and what they share is worked out once.

use super::clash::Colliders;
use super::derivative::{FIRST_REACH, derivatives};
use super::estimate::{Estimate, Undefined, precision};
use super::joint_rates::joint_rates;
use super::loads;
use crate::kinematics::statics::Balance;
use crate::kinematics::{Direction, Instant, Mechanism, State};
use crate::model::{DofId, Frames, Inertia, ObjectId, PerObject, Reading};
use nalgebra::DVector;
use std::{borrow::Cow, cell::OnceCell, sync::Arc};

type Estimated = Result<Estimate, Undefined>;

/// What is worked out once for a mechanism's measures.
pub struct Prepared {
    pub mechanism: Arc<Mechanism>,
    /// For each reading, those that must be known first in the same state.
    pub inputs: Vec<Vec<usize>>,
    /// For each rate, by its index, the joints whose speed sets its step.
    pub watched: foldhash::HashMap<usize, Vec<DofId>>,
    pub colliders: Colliders,
}

pub struct Observation<'a> {
    prepared: &'a Prepared,
    state: &'a State,
    instant: OnceCell<Cow<'a, Instant>>,
    frames: OnceCell<Frames>,
    /// Standing still, and moving. Each has the rounding error of its forces.
    balances: [OnceCell<Result<(Balance, f64), Undefined>>; 2],
    /// The rounding error of a position, in model sizes.
    precision: f64,
    known: foldhash::HashMap<usize, Estimated>,
}

impl<'a> Observation<'a> {
    pub fn new(prepared: &'a Prepared, state: &'a State) -> Self {
        let precision = precision(&prepared.mechanism.model, state);
        let (instant, frames, balances, known) = Default::default();
        Self { prepared, state, instant, frames, balances, precision, known }
    }

    fn at(prepared: &'a Prepared, instant: &'a Instant) -> Self {
        Self { instant: Cow::Borrowed(instant).into(), ..Self::new(prepared, &instant.state) }
    }

    /// Its inputs are worked out first, with a stack of our own, since measures may be chained to any length.
    pub fn read(&mut self, reading: usize) -> Estimated {
        let mut pending = vec![reading];
        while let Some(&next) = pending.last() {
            let waiting = pending.len();
            pending.extend(self.prepared.inputs[next].iter().filter(|input| !self.known.contains_key(input)));
            if pending.len() == waiting {
                pending.pop();
                if !self.known.contains_key(&next) {
                    self.known.insert(next, self.work_out(next));
                }
            }
        }
        self.known[&reading]
    }

    fn work_out(&self, index: usize) -> Estimated {
        let model = &self.prepared.mechanism.model;
        let pivot = |id: ObjectId| self.frames()[id].translation.vector;
        let reach =
            |ids: &[ObjectId]| ids.iter().map(|&id| pivot(id).amax()).fold(model.size, f64::max) * self.precision;
        let force = |is_moving: bool, read: &dyn Fn(&Balance) -> Result<f64, _>, lever: f64| {
            let (balance, noise) = self.balance(is_moving)?;
            let value = read(balance)?;
            let estimate = if is_moving { Estimate::new } else { Estimate::direct };
            estimate(value, noise * lever + value.abs() * self.precision)
        };
        let effort = |is_moving: bool, id: DofId| {
            let line = model.driver(id).map_err(|_| Undefined::NoValue)?;
            // A joint in a ring of links supplies its leader's work over its own movement.
            let per_si = |id: DofId| model.dofs[id].quantity.per_radian_or(model.unit.metres().recip());
            let own = model.dofs[line.variable].quantity.per_radian_or(1.0);
            let factor = model.unit.metres() * per_si(id) / own / line.scale;
            let lever = model.dofs[id].quantity.choose(model.size * model.unit.metres(), 1.0);
            force(is_moving, &|balance| Ok(balance.effort(model, line.variable)? * factor), lever)
        };
        match model.measures.readings[index].0 {
            Reading::Formula(ref formula) => self.formula(formula, &self.prepared.inputs[index]),
            Reading::Joint(id) => {
                let value = match self.instant.get() {
                    Some(Cow::Borrowed(instant)) => instant.value(id),
                    _ => self.state.value(id),
                };
                let unit = model.dofs[id].quantity.per_radian_or(model.size);
                Estimate::new(value, (value.abs() + unit) * self.precision)
            }
            Reading::Coordinate(id, axis) => Estimate::direct(pivot(id)[axis], reach(&[id])),
            Reading::Distance(ids @ [a, b]) => Estimate::direct((pivot(a) - pivot(b)).norm(), reach(&ids)),
            Reading::Gap(ids) => {
                let gap = self.prepared.colliders.gap(ids, self.frames()).ok_or(Undefined::NoValue)?;
                Estimate::new(gap, 1e3 * reach(&ids))
            }
            Reading::Angle(ids @ [a, b, c]) => {
                let (first, second) = (pivot(a) - pivot(b), pivot(c) - pivot(b));
                let error = Some(reach(&ids) / first.norm().min(second.norm()))
                    .filter(|&error| error < 1e-3)
                    .ok_or(Undefined::NoValue)?;
                Estimate::direct(first.cross(&second).norm().atan2(first.dot(&second)).to_degrees(), error.to_degrees())
            }
            Reading::Rate(of, joint) => self.rate(of, joint, &self.prepared.watched[&index]),
            Reading::Mass(id) => Estimate::new(self.inertias()?[id].mass, 0.0),
            Reading::Holding(id) => effort(false, id),
            Reading::Effort(id) => effort(true, id),
            Reading::Reaction(id) => force(true, &|balance| balance.reaction(model, id), 1.0),
            Reading::Tension(closed) => force(true, &|balance| balance.tension(closed), 1.0),
        }
    }

    /// An input that has no value matters only if the formula uses it, which an `if` may not.
    fn formula(&self, formula: &crate::expression::Formula, inputs: &[usize]) -> Estimated {
        if let Some(only) = formula.lone_variable() {
            return self.known[&only];
        }
        let variable = |input: usize| self.known[&input].map_or(f64::NAN, |estimate| estimate.value);
        let (value, slopes) = formula.with_gradient(variable);
        let spread =
            |(input, slope): (usize, f64)| self.known[&input].map_or(0.0, |estimate| estimate.noise * slope.abs());
        let noise: f64 = slopes.into_iter().map(spread).filter(|noise| noise.is_finite()).sum();
        let cause = || inputs.iter().find_map(|input| self.known[input].err()).unwrap_or(Undefined::NoValue);
        // A value that is huge, and of which no digit is known, is a pole that rounding has just missed.
        let is_pole =
            noise > 0.1 * value.abs() && inputs.iter().all(|&input| value.abs() > 1e6 * (1.0 + variable(input).abs()));
        Estimate::new(if is_pole { f64::NAN } else { value }, noise + 1e-15 * value.abs()).map_err(|_| cause())
    }

    fn rate(&self, of: usize, joint: Option<DofId>, watched: &[DofId]) -> Estimated {
        let (mechanism, instant) = (&*self.prepared.mechanism, self.instant());
        // One set of samples gives a rate of a rate too.
        let (of, order) = match *self.behind_names(of) {
            Reading::Rate(inner, along) if along == joint => (inner, 2),
            _ => (of, 1),
        };
        let direction = joint.map_or(Direction::Time, Direction::Joint);
        let at = |step: f64| {
            let found = Observation::at(self.prepared, &instant.moved(mechanism, direction, step)).read(of);
            found.map(|Estimate { value, noise }| (DVector::from_element(1, value), noise))
        };
        let Some(paces) = instant.paces(mechanism, direction) else {
            return at(0.0).and_then(|_| Estimate::new(0.0, 0.0));
        };
        let (slope, noise) = &derivatives(FIRST_REACH * paces.step(watched.iter().copied()), at)?[order - 1];
        Estimate::new(slope[0], *noise)
    }

    /// The reading that a formula only names.
    fn behind_names(&self, mut index: usize) -> &Reading {
        let readings = &self.prepared.mechanism.model.measures.readings;
        while let Reading::Formula(formula) = &readings[index].0
            && let Some(only) = formula.lone_variable()
        {
            index = only;
        }
        &readings[index].0
    }

    fn instant(&self) -> &Instant {
        self.instant.get_or_init(|| Cow::Owned(Instant::new(&self.prepared.mechanism, self.state)))
    }

    fn frames(&self) -> &Frames {
        self.frames.get_or_init(|| self.prepared.mechanism.world_frames(self.state))
    }

    fn inertias(&self) -> Result<&'a PerObject<Inertia>, Undefined> {
        // A model whose measures need them has been weighed on loading.
        self.prepared.mechanism.model.inertias().map_err(|_| Undefined::NoValue)
    }

    fn balance(&self, is_moving: bool) -> Result<&(Balance, f64), Undefined> {
        let mechanism = &*self.prepared.mechanism;
        let work_out = || {
            let (inertias, frames) = (self.inertias()?, self.frames());
            let (mut needed, mut noise) = (loads::at_rest(&mechanism.model, inertias, frames), 0.0);
            if is_moving && let Some(rates) = joint_rates(mechanism, self.instant()) {
                let rates = (&rates, self.instant().root_rates());
                noise = loads::add_inertia(&mechanism.model, inertias, (self.state, frames), rates, &mut needed);
            }
            let balance = Balance::new(mechanism, self.state, frames, needed);
            noise += balance.scale() * self.precision;
            Ok((balance, noise))
        };
        self.balances[usize::from(is_moving)].get_or_init(work_out).as_ref().map_err(|cause| *cause)
    }
}

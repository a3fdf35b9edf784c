//! What the joints and loops must supply to give each object the force and moment that it needs.
//!
//! Each joint bears what its branch of the tree needs. By virtual work, a coupling passes its follower's share to its
//! leaders, and the loops carry whatever leaves their free joints with none. Moments are in N times the model's unit.

use super::Mechanism;
use super::loops::{System, loop_forces};
use super::rotations::Rotations;
use super::state::State;
use crate::geometry::{Point, Vector};
use crate::model::{Coupling, Dof, DofId, Frames, Model, ObjectId, PerDof, PerObject};

/// Of forces of about 1, less than this is rounding.
const NEGLIGIBLE: f64 = 1e-4;

/// A force, and its moment about an object's pivot.
#[derive(Clone, Copy, Default)]
pub struct Wrench {
    pub force: Vector,
    pub moment: Vector,
}

impl Wrench {
    /// Adds another, whose moment is about the point at `lever` from this one's.
    fn add(&mut self, other: Self, lever: Vector) {
        self.force += other.force;
        self.moment += other.moment + lever.cross(&other.force);
    }
}

/// Why a force has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indeterminacy {
    DeadCentre,
    Redundant,
    ThroughLink,
}

pub struct Balance {
    least: Forces,
    /// What redundant loops could add to those, with no load at all.
    redundant: Option<Forces>,
    size: f64,
}

/// What is not a number here is on a dead centre.
struct Forces {
    /// What each object gets from what it hangs from.
    borne: PerObject<Wrench>,
    /// For each joint that no coupling sets: the work that it does for a change of 1 in its value.
    work: PerDof<f64>,
    tensions: Vec<f64>,
}

impl Balance {
    /// `needed` is for each object alone.
    pub fn new(mechanism: &Mechanism, state: &State, frames: &Frames, mut needed: PerObject<Wrench>) -> Self {
        let (model, pivot) = (&*mechanism.model, |id: ObjectId| frames[id].translation.vector);
        for (id, bearer) in state.bearers(model).into_iter().rev() {
            if let Some(bearer) = bearer {
                let own = needed[id];
                needed[bearer].add(own, pivot(id) - pivot(bearer));
            }
        }
        let posed = PosedMechanism { mechanism, values: &within_limits(mechanism, state), frames };
        let mut least = Forces { work: posed.work(&needed), borne: needed, tensions: vec![0.0; model.loops.len()] };
        let mut redundant = None;
        for system in &mechanism.solver.systems {
            posed.close(system, &mut least, &mut redundant);
        }
        for forces in redundant.iter_mut().chain((!model.loops.is_empty()).then_some(&mut least)) {
            forces.work = posed.work(&forces.borne);
        }
        Self { least, redundant, size: model.size }
    }

    /// What a directly driven joint supplies: for each radian of a hinge, or each unit of a slide.
    pub fn effort(&self, model: &Model, id: DofId) -> Result<f64, Indeterminacy> {
        let quantity = model.dofs[id].quantity;
        self.read(|forces| forces.work[id] * quantity.per_radian_or(1.0), quantity.choose(self.size, 1.0))
    }

    pub fn reaction(&self, model: &Model, id: ObjectId) -> Result<f64, Indeterminacy> {
        let force = self.read(|forces| forces.borne[id].force.norm(), 1.0)?;
        let (least, carries) = (1e-7 * self.scale(), |dof: DofId| model.tree.carries(id, model.dofs[dof].object));
        // What is within the object's own branch adds nothing to what its parent bears.
        let is_inside = |dof: DofId| carries(dof) && model.dofs[dof].object != id;
        let crosses = |coupling: &Coupling| {
            let dofs = || coupling.leaders().chain([coupling.follower]);
            let passed = self.least.work[coupling.follower]
                * model.dofs[coupling.follower].quantity.choose(1.0_f64.to_degrees() / self.size, 1.0);
            passed.abs() > least && dofs().any(carries) && !dofs().all(is_inside)
        };
        if model.couplings.iter().any(crosses) { Err(Indeterminacy::ThroughLink) } else { Ok(force) }
    }

    pub fn tension(&self, index: usize) -> Result<f64, Indeterminacy> {
        self.read(|forces| forces.tensions[index], 1.0)
    }

    /// The greatest force, counting a moment as a force at the model's size.
    pub fn scale(&self) -> f64 {
        self.least.borne.iter().map(|own| own.force.amax() + own.moment.amax() / self.size).fold(0.0, f64::max)
    }

    fn read(&self, value: impl Fn(&Forces) -> f64, lever: f64) -> Result<f64, Indeterminacy> {
        match value(&self.least) {
            least if !least.is_finite() => Err(Indeterminacy::DeadCentre),
            _ if self.redundant.as_ref().is_some_and(|more| value(more).abs() > NEGLIGIBLE * lever) => {
                Err(Indeterminacy::Redundant)
            }
            least => Ok(least),
        }
    }
}

/// The values, with any that is at its upper limit brought just inside, where a formula has the slope that counts.
fn within_limits(mechanism: &Mechanism, state: &State) -> PerDof<f64> {
    let inside = |(dof, &value): (&Dof, &f64)| {
        if value == dof.range.high { value - 1e-13 * (value.abs() + 1.0) } else { value }
    };
    mechanism.model.dofs.iter().zip(&state.values).map(inside).collect()
}

#[derive(Clone, Copy)]
struct PosedMechanism<'a> {
    mechanism: &'a Mechanism,
    values: &'a PerDof<f64>,
    frames: &'a Frames,
}

impl PosedMechanism<'_> {
    /// The work for a change of 1 in each value, with that of followers passed on to their leaders.
    fn work(self, borne: &PerObject<Wrench>) -> PerDof<f64> {
        let Self { mechanism: Mechanism { model, solver, .. }, values, frames } = self;
        let of_dof = |id: DofId| {
            let (dof, frame) = (&model.dofs[id], model.joint_frame(frames, id, |id| values[id]));
            let is_rotation = solver.rotations.contains(&id);
            let twist = model.twist(id, |id| if is_rotation { 0.0 } else { values[id] });
            let Wrench { force, moment } = borne[dof.object];
            let lever = frames[dof.object].translation.vector - frame.translation.vector;
            let [force, moment, lever] = [force, moment, lever].map(|own| frame.inverse_transform_vector(&own));
            (twist.spin().dot(&moment) + twist.velocity(lever).dot(&force)) / dof.quantity.per_radian_or(1.0)
        };
        let mut work: PerDof<f64> = model.dofs.keys().map(of_dof).collect();
        for coupling in model.couplings.iter().rev() {
            let own = work[coupling.follower];
            for (leader, slope) in coupling.formula.gradient(&values.raw).into_iter().filter(|_| own != 0.0) {
                let ball = model.ball_of(leader.into()).filter(|_| solver.rotations.contains(&leader.into()));
                for (index, rate) in
                    Rotations(Vec::from_iter(ball.map(|angles| angles.map(DofId::index)))).slopes(leader, &values.raw)
                {
                    work.raw[index] += own * slope * rate;
                }
            }
        }
        work
    }

    /// Adds the forces of a system's loops.
    fn close(self, system: &System, least: &mut Forces, redundant: &mut Option<Forces>) {
        let (model, loops) = (&*self.mechanism.model, &system.goal.loops);
        let work =
            Vec::from_iter((0..system.free_count()).map(|column| least.work[system.dof(column)] * system.unit(column)));
        let is_loaded = |index: usize, way: Vector| {
            let forces = model.chains(&model.loops[index].ends).concat().into_iter().map(|id| least.borne[id].force);
            forces.clone().any(|force| force.dot(&way).abs() > NEGLIGIBLE * force.norm())
        };
        let Some(found) = loop_forces(model, system, (&system.load(self.values), self.frames), &work, is_loaded) else {
            return loops.iter().for_each(|&index| self.pull(least, index, Vector::repeat(f64::NAN), None));
        };
        for (nth, &index) in loops.iter().enumerate() {
            self.pull(least, index, found.least[nth], found.pulls[nth]);
            if let Some(more) = &found.redundant {
                let none = || Forces {
                    borne: vec![Wrench::default(); model.objects.len()].into(),
                    work: PerDof::new(),
                    tensions: vec![0.0; model.loops.len()],
                };
                self.pull(redundant.get_or_insert_with(none), index, more[nth], found.pulls[nth]);
            }
        }
    }

    /// Has the objects that lead to a loop's two ends bear its force.
    fn pull(self, forces: &mut Forces, index: usize, force: Vector, along: Option<Vector>) {
        let (model, frames) = (&self.mechanism.model, self.frames);
        let closed = &model.loops[index];
        // The force lies along any line between the two ends, so both may take it at the pin.
        let pin: Point = closed.ends[0].to_world(frames);
        for (chain, force) in model.chains(&closed.ends).into_iter().zip([force, -force]) {
            for id in chain {
                forces.borne[id]
                    .add(Wrench { force, moment: Vector::zeros() }, pin.coords - frames[id].translation.vector);
            }
        }
        forces.tensions[index] = along.map_or(force.norm(), |along| along.dot(&force));
    }
}

//! Where everything is: joint values, the links and loops that tie them together, and how they change with time.

mod assemble;
mod cycle;
mod limits;
mod locks;
mod loops;
mod play;
mod playback;
mod posing;
mod reach;
mod stop;
mod travel;

pub use playback::Playback;
pub use posing::Posing;
pub use stop::Stop;

use crate::diagnostic::{Checked, Report};
use crate::geometry::{Frame, Point};
use crate::model::{Attachment, Model, ObjectId};
use std::sync::{Arc, OnceLock};
use travel::Solver;

/// A model whose loops are closed, ready to be posed. It never changes; a [`State`] holds what does.
pub struct Mechanism {
    pub(crate) model: Arc<Model>,
    solver: Solver,
    start: State,
    /// The cycle with no motion playing, and then with each.
    cycles: Vec<OnceLock<Option<f64>>>,
}

/// Where a mechanism's joints stand. It is only of use with the [`Mechanism`] that made it.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) values: Vec<f64>,
    /// As the last pose or motion set it.
    pub(crate) shading: Option<f64>,
    /// Which joints with `Speed` and `Limits` are on their way back.
    pub(crate) returning: Vec<bool>,
    /// For each group of loops that rests on a dead centre, its values just before, which tell how it goes on.
    approaches: Vec<Option<Vec<f64>>>,
}

impl Mechanism {
    /// Closes a model's loops from its `Start` values.
    pub(crate) fn assemble(model: Model, report: &mut Report) -> Option<Self> {
        let solver = report.take(Solver::new(&model, false))?;
        let start = assemble::first_state(&model, &solver, report)?;
        Some(Self { cycles: vec![Default::default(); model.motions.len() + 1], model: Arc::new(model), solver, start })
    }

    /// Warns of loops that lock their drivers. An included model may be freed by the one that includes it, so ask
    /// only of the outermost.
    pub(crate) fn warn_of_locks(&self, report: &mut Report) {
        locks::warnings(&self.model, &self.solver, &self.start).into_iter().for_each(|warning| report.add(warning));
    }

    /// Every joint at its `Start`.
    pub fn start(&self) -> State {
        self.start.clone()
    }

    /// The name of each joint that moves, parents first.
    pub fn joints(&self) -> impl Iterator<Item = &str> {
        self.model.movable().map(|id| self.model.joint(id).name.as_str())
    }

    /// A joint's value, in degrees or the model's unit.
    pub fn value(&self, state: &State, joint: &str) -> Checked<f64> {
        Ok(state.values[self.model.directory().joint(joint)?])
    }

    /// An object's frame in the world.
    pub fn frame(&self, state: &State, object: &str) -> Checked<Frame> {
        Ok(self.frames(state)[self.model.directory().object(object)?])
    }

    /// Drives a joint to a value; its followers and loops go with it. Where a loop jams, it stops there and fails.
    pub fn set(&self, state: &mut State, joint: &str, value: f64) -> Checked<()> {
        let setting = self.model.setting(self.model.find_joint(joint)?, value)?;
        self.travel(state, &[setting]).map_err(|stop| stop.explain(&self.model))
    }

    /// Drives the joints that move an object until its pivot is at `target`, or fails with how near it came.
    pub fn reach(&self, state: &mut State, object: &str, target: Point) -> Checked<()> {
        reach::reach(&self.model, &self.solver, state, &[(self.model.directory().object(object)?, target)])
    }

    /// Brings a point as near to `target` as it gets without first moving away.
    pub(crate) fn pull(&self, state: &mut State, point: Attachment, target: Point) {
        reach::pull(&self.model, &self.solver, state, point, target);
    }

    /// The directly driven joints that move an object, through links and loops too, the nearest first.
    pub(crate) fn drivers_of(&self, object: ObjectId) -> Vec<ObjectId> {
        self.solver.drivers(&self.model, self.model.ancestors(Some(object)))
    }

    /// Moves directly driven joints together, in a straight line, as far toward their targets as they can go.
    pub(crate) fn travel(&self, state: &mut State, targets: &[(ObjectId, f64)]) -> Result<(), Stop> {
        self.solver.travel(&self.model, state, targets)
    }

    /// For the joints of loops that rest on a dead centre, their values just before.
    pub(crate) fn approach(&self, state: &State) -> Vec<(ObjectId, f64)> {
        self.solver.approach(state)
    }

    /// Jumps to the driven joints' `values`, if the loops can be closed there from the rest of them.
    pub(crate) fn settle(&self, state: &mut State, values: Vec<f64>, approach: &[(ObjectId, f64)]) {
        if let Some(settled) = assemble::settle(&self.model, &self.solver, values, &mut Report::default()) {
            (state.values, state.approaches) = (settled.values, settled.approaches);
            self.solver.adopt_approach(&self.model, state, approach);
        }
    }

    /// Each object's frame in the world.
    pub(crate) fn frames(&self, state: &State) -> Vec<Frame> {
        self.model.tree.frames(&self.model.objects, &state.values)
    }
}

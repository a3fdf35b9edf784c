//! Where everything is: joint values, the couplings and loops that tie them together, and how they change with time.

mod aim;
mod angles;
mod assemble;
mod cam;
mod carry;
mod constraint;
mod cycle;
mod describe;
mod followers;
mod grips;
mod idle_spin;
mod instant;
mod jacobian;
mod knots;
mod locks;
mod loops;
mod play;
mod playback;
mod posing;
mod reach;
mod recording;
pub mod resume;
mod rotations;
mod sampler;
mod state;
pub mod statics;
mod stop;
mod time;
mod travel;
mod trend;
mod workspace;

pub use describe::{JointInfo, ObjectInfo};
pub use instant::{Direction, Instant};
pub use knots::{KnotSpacing, LONGEST_SAMPLE};
pub use playback::{Playback, Played};
pub use posing::Posing;
pub use recording::{Channels, Recording, RowTable};
pub use sampler::{Sampler, evenly};
pub use state::State;
pub use stop::Stop;
pub use trend::RootRates;

use crate::diagnostic::Report;
use crate::geometry::Point;
use crate::model::{Attachment, DofId, Frames, Model, ObjectId, Setting};
use std::sync::{Arc, OnceLock};
use travel::Solver;

/// A model whose loops are closed, ready to be posed. It never changes; a [`State`] holds what does.
pub struct Mechanism {
    pub(crate) model: Arc<Model>,
    solver: Solver,
    /// The same with no limits, since a recording is shown as it was recorded.
    unlimited: OnceLock<Solver>,
    start: State,
    /// The cycle with no motion playing, and then with each.
    cycles: Vec<OnceLock<Option<f64>>>,
}

impl Mechanism {
    /// Closes a model's loops from its `Start` values, or else gives the model back.
    pub(crate) fn assemble(model: Model, report: &mut Report) -> Result<Self, Box<Model>> {
        let solver = report.take(Solver::new(&model, false));
        let start = solver.as_ref().and_then(|solver| assemble::first_state(&model, solver, report));
        let (Some(mut solver), Some(start)) = (solver, start) else { return Err(model.into()) };
        for system in &mut solver.systems {
            let values = system.load(&start.values);
            loops::start_spins(&model, system, &values);
        }
        Ok(Self {
            cycles: vec![Default::default(); model.motions.len() + 1],
            model: Arc::new(model),
            solver,
            unlimited: OnceLock::new(),
            start,
        })
    }

    /// A model whose loops do not all close, held as near as they come, so that the gaps can be seen.
    pub(crate) fn left_open(mut model: Model) -> Option<Self> {
        let (values, open) = assemble::nearest(&model, &Solver::new(&model, false).ok()?);
        if open.is_empty() {
            return None;
        }
        model.leave_open(&values, &open);
        Self::assemble(model, &mut Report::default()).ok()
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

    pub(crate) fn world_frames(&self, state: &State) -> Frames {
        state.frames(&self.model)
    }

    /// Moves directly driven joints together, in a straight line, as far toward their targets as they can go.
    pub(crate) fn travel(&self, state: &mut State, targets: &[(DofId, f64)]) -> Result<(), Stop> {
        let solver =
            if state.is_recorded { self.unlimited.get_or_init(|| self.solver.without_limits()) } else { &self.solver };
        solver.travel(&self.model, state, targets)
    }

    /// Lets time pass, forward or back.
    pub(crate) fn advance(&self, state: &mut State, playback: &mut Playback, seconds: f64) -> Result<(), Stop> {
        time::advance(self, playback, state, seconds)
    }

    /// Goes back to the start of a recording. What repeats can be shown from anywhere, so it stays where it is.
    pub(crate) fn rewind(&self, state: &mut State, playback: &mut Playback) -> Result<(), Stop> {
        let has_start = playback.recording().is_some_and(|recording| !recording.is_excerpt());
        if has_start { self.advance(state, playback, -playback.time) } else { Ok(()) }
    }

    /// Goes straight to a row of a recording, which then plays.
    pub(crate) fn go_to_row(
        &self,
        state: &mut State,
        playback: &mut Playback,
        recording: &Recording,
        row: usize,
    ) -> Result<(), Stop> {
        playback.played = Some(Played::Recording(recording.clone()));
        time::go_to_row(self, playback, state, row)
    }

    /// The seconds after which a movement repeats: all of it, if that comes soon enough, or else its slowest driver.
    /// A recording does not repeat, but the window starts it again after so long.
    pub(crate) fn cycle(&self, playback: &Playback) -> Option<f64> {
        match playback.recording() {
            Some(recording) => Some(recording.duration()).filter(|&seconds| seconds > 0.0),
            None => cycle::of(self, playback.motion()),
        }
    }

    /// Brings a point as near to `target` as it gets without first moving away, by the drivers that `may_move`.
    pub(crate) fn pull(&self, state: &mut State, point: Attachment, target: Point, may_move: impl Fn(DofId) -> bool) {
        reach::pull(&self.model, &self.solver, state, point, target, may_move);
    }

    /// Picks up what a pose holds, as the model stands in that pose, or else what the motion has held by now.
    pub(crate) fn pick_up(&self, state: &mut State, pose: &Setting, playback: &Playback) {
        carry::take_hold(self, state, pose);
        carry::follow_motion(self, state, playback, &playback.runners(&self.model));
    }

    /// The directly driven joints that move an object, through couplings and loops too, the nearest first.
    pub(crate) fn drivers_of(&self, object: ObjectId) -> Vec<DofId> {
        self.solver.drivers(&self.model, self.model.dofs_above(Some(object)))
    }
}

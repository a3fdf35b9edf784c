//! The workspace of an object's pivot, found by growing it.
//!
//! Random poses crowd the middle of a workspace and miss its edges. So space is cut into cells, each of which keeps one
//! pose that reaches it, and small moves from every new cell look for more. They are ordinary moves, so limits hold and
//! loops keep their assembly.

use super::Mechanism;
use super::state::State;
use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::{Bounds, Point};
use crate::model::{Attachment, DofId, Drive, JointKind, ObjectId};
use indexmap::IndexMap;

/// How many cells lie along the workspace's longest side at first.
const FIRST_CELLS: f64 = 28.0;
/// A curve or a small surface is drawn with ever smaller cells, until it has this many.
const ENOUGH_CELLS: usize = 700;
const MOST_HALVINGS: usize = 4;
/// The moves that are tried from each cell.
const TRIES: usize = 24;
/// How many objects are posed in all, so that a large model takes no longer than a small one.
const BUDGET: usize = 6_000_000;

/// The pose that has been found for each cell, in the order that they were found.
type Reached = IndexMap<[i32; 3], (Point, State), foldhash::fast::FixedState>;

impl Mechanism {
    /// Points all over the edge of the space that an object's pivot can reach, in the world. A free or planar base, and
    /// slides with no limits, stay as they are in `state`. It fails if nothing else moves the pivot.
    pub fn workspace(&self, state: &State, object: &str) -> Checked<Vec<Point>> {
        let points = self.workspace_of(state, self.model.directory().object(object)?)?;
        Ok(points.into_iter().map(|point| state.root() * point).collect())
    }

    /// The same in the root's frame.
    pub(crate) fn workspace_of(&self, state: &State, object: ObjectId) -> Checked<Vec<Point>> {
        let model = &self.model;
        let mut drivers = state.mover(model, object).map(|mover| self.drivers_of(mover)).unwrap_or_default();
        drivers.retain(|&id| {
            let dof = &model.dofs[id];
            let is_base = matches!(model.joints[dof.joint].kind, JointKind::Free | JointKind::Planar);
            dof.range.is_bounded() || (dof.quantity.period().is_some() && !is_base)
        });
        // A recording may have taken the joints past their limits.
        let mut first = state.clone();
        let within = |id: DofId| (id, model.dofs[id].range.clamp(state.values[id]));
        let driven = model.dofs.keys().filter(|&id| model.dofs[id].drive == Drive::Direct);
        let _ = self.travel(&mut first, &Vec::from_iter(driven.map(within)));
        (first.is_recorded, first.playing) = (false, None);
        let pivot = first.grips.on_mover(
            model,
            |id| first.values[id],
            Attachment { object: Some(object), point: Point::origin() },
        );
        let moves = (BUDGET / (model.objects.len() + 25 * model.loops.len())).max(200);
        let mut search =
            WorkspaceSearch { mechanism: self, pivot, drivers, random: fastrand::Rng::with_seed(1), moves };
        search.run(first).ok_or_else(|| {
            Diagnostic::error(format!("no joint moves the pivot of `{}`", model.objects[object].name))
                .hint("choose an object that is farther out; a free base, and slides with no limits, are kept still")
        })
    }
}

struct WorkspaceSearch<'a> {
    mechanism: &'a Mechanism,
    pivot: Attachment,
    drivers: Vec<DofId>,
    random: fastrand::Rng,
    /// How many may still be made.
    moves: usize,
}

impl WorkspaceSearch<'_> {
    fn run(&mut self, first: State) -> Option<Vec<Point>> {
        let poses: Vec<_> = (0..(self.moves / 8).min(500)).map(|_| self.moved(&first, 1.0)).collect();
        let bounds = Bounds::of(poses.iter().map(|pose| pose.0));
        let size = Some(bounds.extent().max()).filter(|&size| size > 1e-7 * self.mechanism.model.size)?;
        // Cells that the budget could not fill would leave holes.
        let across = FIRST_CELLS.min((2.0 * self.moves as f64 / TRIES as f64).cbrt());
        let mut side = size / across;
        let mut reached = self.grow(poses, bounds.centre(), side, side / size);
        for _ in 0..MOST_HALVINGS {
            if reached.len() >= ENOUGH_CELLS || self.moves < 8 * TRIES * reached.len() {
                break;
            }
            side /= 2.0;
            reached = self.grow(reached.into_values().collect(), bounds.centre(), side, side / size);
        }
        Some(edge(&reached))
    }

    /// Fills cells of this `side` from some poses, with moves of about a `fraction` of each range.
    fn grow(&mut self, poses: Vec<(Point, State)>, centre: Point, side: f64, fraction: f64) -> Reached {
        let cell = |point: Point| <[i32; 3]>::from(((point - centre) / side).map(|at| at.round() as i32));
        let mut reached: Reached = poses.into_iter().map(|pose| (cell(pose.0), pose)).collect();
        let mut next = 0;
        while next < reached.len() && self.moves > 0 {
            for nth in 0..TRIES {
                let pose = self.moved(&reached[next].1, fraction * [0.5, 1.0, 3.0][nth % 3]);
                reached.entry(cell(pose.0)).or_insert(pose);
            }
            next += 1;
        }
        reached
    }

    /// A pose in which each driver has moved by up to a fraction of its range, and where the pivot is then.
    fn moved(&mut self, from: &State, fraction: f64) -> (Point, State) {
        let (model, mut state) = (&self.mechanism.model, from.clone());
        let target = |&id: &DofId| {
            let range = model.dofs[id].range;
            let width = if range.is_bounded() { range.high - range.low } else { 360.0 };
            (id, range.clamp(from.values[id] + width * fraction * (2.0 * self.random.f64() - 1.0)))
        };
        // A move that jams ends on the edge of the workspace.
        let _ = self.mechanism.travel(&mut state, &Vec::from_iter(self.drivers.iter().map(target)));
        self.moves = self.moves.saturating_sub(1);
        (self.pivot.to_world(&state.model_frames(model)), state)
    }
}

/// The points of the cells that are not surrounded.
fn edge(reached: &Reached) -> Vec<Point> {
    let is_open = |cell: &[i32; 3]| {
        (0..6).any(|side| {
            let mut beside = *cell;
            beside[side / 2] += [-1, 1][side % 2];
            !reached.contains_key(&beside)
        })
    };
    reached.iter().filter(|(cell, _)| is_open(cell)).map(|(_, (point, _))| *point).collect()
}

//! Inverse kinematics. It only ever drives joints as a user could, so limits and assemblies hold throughout.

use super::jacobian::Linearization;
use super::loops::{Goal, LeastSquares, System, descend, nudge};
use super::state::State;
use super::travel::Solver;
use crate::diagnostic::{Checked, Diagnostic, list, number, significant};
use crate::geometry::{Frame, Point, Rotation, Vector};
use crate::model::{Attachment, DofId, JointKind, Model, ObjectId, ball};
use nalgebra::DVector;

/// As a fraction of the model's size.
const NEAR_ENOUGH: f64 = 1e-6;
/// The first few starts stay near the pose, so that a small move stays small.
const NEAR_STARTS: usize = 4;

/// How far from a pivot the points that set its orientation are, as a fraction of the model's size.
const LEVER: f64 = 0.25;

/// Where in the world an object is to be.
#[derive(Clone, Copy)]
pub struct ReachGoal {
    pub object: ObjectId,
    point: Point,
    rotation: Option<Rotation>,
}

impl ReachGoal {
    pub fn point(object: ObjectId, point: Point) -> Self {
        Self { object, point, rotation: None }
    }

    pub fn frame(object: ObjectId, frame: Frame) -> Self {
        Self { object, point: frame * Point::origin(), rotation: Some(frame.rotation) }
    }

    /// Points of the object, and where each is to be. Six on its axes fix its orientation. They lie evenly around the
    /// pivot, so that an orientation which is out of reach does not pull it off its point.
    fn pins(self, size: f64) -> impl Iterator<Item = (Attachment, Point)> {
        let (count, length) = if self.rotation.is_some() { (6, LEVER * size) } else { (1, 0.0) };
        (0..count).map(move |nth| Vector::ith(nth / 2, [length, -length][nth % 2])).map(move |lever| {
            let point = Attachment { object: Some(self.object), point: lever.into() };
            (point, self.point + self.rotation.unwrap_or_default() * lever)
        })
    }
}

/// Brings each object to its target, all at once.
pub fn reach(model: &Model, solver: &Solver, state: &mut State, targets: &[ReachGoal]) -> Checked<()> {
    if search(model, solver, state, targets).map(|reached| *state = reached).is_ok() {
        return Ok(());
    }
    targets.iter().try_for_each(|&target| {
        let nearest = search(model, solver, state, &[target]).err();
        nearest.map_or(Ok(()), |nearest| Err(out_of_reach(model, solver, &nearest, target)))
    })?;
    let objects = list(targets.iter().map(|target| model.objects[target.object].name.as_str()));
    Err(Diagnostic::error(format!("{objects} can each reach their point, but not all at once")))
}

/// Brings a point as near to `target` as it gets without first moving away, by the drivers that `may_move`.
pub fn pull(
    model: &Model,
    solver: &Solver,
    state: &mut State,
    point: Attachment,
    target: Point,
    may_move: impl Fn(DofId) -> bool,
) {
    let mut arm = Arm::new(model, solver, state, [(point, target)]);
    arm.system.drivers.retain(|&column| may_move(arm.system.equations.dofs[column]));
    arm.hold_base();
    // The nudge bends an arm that is straight, and is too small to see.
    let start = arm.advance(state, &nudge(arm.system.drivers.len(), 1, 1e-4));
    *state = arm.approach(start, 1e-5 * model.size).0;
}

/// It fails with the nearest state that it found.
fn search(model: &Model, solver: &Solver, state: &State, targets: &[ReachGoal]) -> Result<State, Box<State>> {
    let arm = || Arm::new(model, solver, state, targets.iter().flat_map(|target| target.pins(model.size)));
    let mut standing = arm();
    let has_base = standing.hold_base();
    search_with(&standing, state).or_else(|nearest| if has_base { search_with(&arm(), state) } else { Err(nearest) })
}

/// Descends from the state, and then from starts all over the joints' ranges, since limits make dead ends.
fn search_with(arm: &Arm, state: &State) -> Result<State, Box<State>> {
    let (model, targets) = (arm.model, &arm.system.goal.reach);
    let (drivers, near_enough) = (arm.system.drivers.len(), 0.99 * NEAR_ENOUGH * model.size);
    let mut nearest = (state.clone(), arm.problem(state).residual.norm() * arm.system.equations.span);
    let cost =
        model.objects.len() + 200 * arm.system.goal.loops.len() + arm.system.equations.dofs.len() * targets.len();
    let attempts = if drivers > 1000 { 3 } else { (40_000 / cost).clamp(40, 1000) };
    for attempt in (0..attempts).take_while(|_| drivers > 0) {
        if nearest.1 <= near_enough {
            break;
        }
        let is_near = attempt < NEAR_STARTS;
        let step = if is_near { nudge(drivers, attempt, attempt as f64 * 0.1) } else { arm.scatter(state, attempt) };
        let (end, distance) = arm.approach(arm.advance(state, &step), 1e-9 * model.size);
        if distance < nearest.1 {
            nearest = (if is_near { end } else { arm.unwind(end, state) }, distance);
        }
    }
    if nearest.1 <= near_enough { Ok(nearest.0) } else { Err(Box::new(nearest.0)) }
}

fn out_of_reach(model: &Model, solver: &Solver, nearest: &State, target: ReachGoal) -> Diagnostic {
    // Enough digits that the nearest point can be typed back, and reached.
    let rounded = |value: f64, scale: f64| significant(if value.abs() < 1e-8 * scale { 0.0 } else { value }, 8, 1e-6);
    let written = |point: Point, rotation: Option<Rotation>| {
        let angles =
            rotation.into_iter().flat_map(|rotation| <[f64; 3]>::from(ball::angles_near(rotation, Vector::zeros())));
        Vec::from_iter(point.iter().map(|&at| rounded(at, model.size)).chain(angles.map(|angle| rounded(angle, 100.0))))
            .join(",")
    };
    let (ReachGoal { object, point, rotation }, came) = (target, nearest.frames(model)[target.object]);
    let mut missed = format!("{}{}", number((came * Point::origin() - point).norm()), model.unit.suffix());
    missed.extend(rotation.map(|rotation| format!(" and {}°", number(rotation.angle_to(&came.rotation).to_degrees()))));
    let name = &model.objects[object].name;
    let fault =
        Diagnostic::error(format!("`{name}` cannot reach {}: it came within {missed}", written(point, rotation)));
    if solver.drivers(model, model.dofs_above(nearest.mover(model, object))).is_empty() {
        fault.hint("no drivable joint moves it")
    } else {
        let (what, came) =
            (rotation.map_or("point", |_| "pose"), written(came * Point::origin(), rotation.and(Some(came.rotation))));
        fault.hint(format!("the nearest {what} is {came}"))
    }
}

/// Points to be brought to targets, and the loops that lie between them and the joints that drive them.
struct Arm<'a> {
    model: &'a Model,
    solver: &'a Solver,
    system: System,
}

impl<'a> Arm<'a> {
    fn new(
        model: &'a Model,
        solver: &'a Solver,
        state: &State,
        targets: impl IntoIterator<Item = (Attachment, Point)>,
    ) -> Self {
        let on_mover = |point| state.grips.on_mover(model, |id| state.values[id], point);
        let on_root = |target| Attachment { object: None, point: state.root().inverse_transform_point(&target) };
        let reach = targets.into_iter().map(|(point, target)| [on_mover(point), on_root(target)]);
        let mut goal = Goal { reach: reach.collect(), ..Goal::default() };
        for system in solver.sources(model, goal.reach.iter().flat_map(|[point, _]| model.dofs_above(point.object))).1 {
            goal.loops.extend(&system.goal.loops);
            goal.free.extend(&system.goal.free);
        }
        let coupling_of =
            |id: DofId| model.dofs[id].coupling.map(|coupling| (coupling, model.couplings[coupling].formula.clone()));
        let mut system = System::new(model, goal, coupling_of);
        system.equations.allow_for_gearing();
        Self { model, solver, system }
    }

    /// Leaves out a free or planar joint that carries all the other drivers, and tells whether there was one.
    fn hold_base(&mut self) -> bool {
        let (model, System { drivers, equations, .. }) = (self.model, &mut self.system);
        let is_base = |&column: &usize| {
            let dof = &model.dofs[equations.dofs[column]];
            matches!(model.joints[dof.joint].kind, JointKind::Free | JointKind::Planar)
                && model.dofs_above(model.objects[dof.object].parent).next().is_none()
        };
        let has_base = drivers.iter().any(is_base) && !drivers.iter().all(is_base);
        drivers.retain(|column| !(has_base && is_base(column)));
        has_base
    }

    /// Where it ends, and how far that is from the targets.
    fn approach(&self, start: State, tolerance: f64) -> (State, f64) {
        let span = self.system.equations.span;
        let (end, gap) =
            descend(start, tolerance / span, |state| self.problem(state), |state, step| self.advance(state, step));
        (end, gap * span)
    }

    /// How the points move with each driver, once the free joints have kept the loops closed.
    fn problem(&self, state: &State) -> LeastSquares {
        let (model, system) = (self.model, &self.system);
        let values = system.load(&state.values);
        let Linearization { residual, jacobian } = system.linearize(model, &values).eliminate_free(
            system.free_count(),
            &system.drivers,
            3 * system.goal.reach.len(),
        );
        let step_bounds = system.drivers.iter().map(|&column| system.step_bounds(model, &values, column)).collect();
        LeastSquares { residual, jacobian, step_bounds }
    }

    fn advance(&self, state: &State, step: &DVector<f64>) -> State {
        let target = |(&column, step): (&usize, &f64)| {
            let id = self.system.dof(column);
            (id, self.model.dofs[id].range.clamp(state.values[id] + step * self.system.unit(column)))
        };
        let mut moved = state.clone();
        let targets: Vec<_> = self.system.drivers.iter().zip(step).map(target).collect();
        // A move that jams ends on a sound state too, which is kept if it is nearer.
        let _ = self.solver.travel(self.model, &mut moved, &targets);
        moved
    }

    /// A step to anywhere in each driver's range or, for one with no limits, within half a turn of what it drives.
    fn scatter(&self, state: &State, attempt: usize) -> DVector<f64> {
        let (values, mut random) = (self.system.load(&state.values), fastrand::Rng::with_seed(attempt as u64));
        let step = |&column: &usize| {
            let step_bounds = self.system.step_bounds(self.model, &values, column);
            let [low, high] = if step_bounds.is_bounded() {
                [step_bounds.low, step_bounds.high]
            } else {
                [-1.0, 1.0].map(|way| way * std::f64::consts::PI)
            };
            low + (high - low) * random.f64()
        };
        DVector::from_vec(self.system.drivers.iter().map(step).collect())
    }

    /// Takes off each hinge the whole turns that it has made since `start`, where that moves none of the points.
    fn unwind(&self, mut state: State, start: &State) -> State {
        let residual = self.problem(&state).residual;
        for id in self.system.driver_dofs() {
            let dof = &self.model.dofs[id];
            let unwound = state.values[id] - dof.quantity.whole_turns(state.values[id] - start.values[id]);
            if unwound != state.values[id] && dof.range.holds(unwound) {
                let mut turned = state.clone();
                if self.solver.travel(self.model, &mut turned, &[(id, unwound)]).is_ok()
                    && (self.problem(&turned).residual - &residual).amax() < 1e-11
                {
                    state = turned;
                }
            }
        }
        state
    }
}

//! Loops that share free joints, and so are solved together. The free degrees of freedom come first among its values.

use super::balls;
use super::parallelogram::Parallelogram;
use super::springs::Springs;
use crate::expression::Formula;
use crate::kinematics::constraint::Tie;
use crate::kinematics::jacobian::{Equations, Linearization};
use crate::model::{Attachment, DofId, Model, PerDof, Range};
use nalgebra::DVector;

/// What a system is to hold.
#[derive(Clone, Default)]
pub struct Goal {
    pub loops: Vec<usize>,
    pub free: Vec<DofId>,
    /// The followers of the free ones.
    pub led: Vec<DofId>,
    /// More pairs of points to bring together. Their residuals take the last rows, three each.
    pub reach: Vec<[Attachment; 2]>,
}

#[derive(Clone)]
pub struct System {
    pub goal: Goal,
    pub equations: Equations,
    /// The columns that are neither free nor worked out from the others.
    pub drivers: Vec<usize>,
    /// The gap below which a loop is closed, in spans.
    pub tolerance: f64,
    /// The gap that rounded numbers may leave, where no joint can close it.
    pub loose_tolerance: f64,
    limits: Vec<Range>,
    parallelograms: Vec<Parallelogram>,
    /// They are found anew at each step if the equations have no rows for them.
    springs: Option<Springs>,
}

impl System {
    /// `coupling_of` gives the index and the formula of the coupling that a degree of freedom follows.
    pub fn new(model: &Model, goal: Goal, coupling_of: impl Fn(DofId) -> Option<(usize, Formula)>) -> Self {
        let loops = goal.loops.iter().map(|&index| (model.loops[index].ends, Tie::of(&model.loops[index])));
        let constraints = loops.chain(goal.reach.iter().map(|&ends| (ends, Tie::Pin)));
        let mut equations = Equations::new(model, goal.free.iter().chain(&goal.led).copied(), constraints, coupling_of);
        let mut is_follower = vec![false; equations.dofs.len()];
        equations.followers.list().iter().for_each(|follower| is_follower[follower.index] = true);
        let loose_tolerance = (1e-5 * model.size / equations.span).clamp(1e-9, 1e-3);
        // Reach does not need the loops to determine every free joint.
        balls::free(model, &mut equations, goal.free.len(), goal.reach.is_empty().then_some(loose_tolerance));
        let springs =
            goal.reach.is_empty().then(|| Springs::settle(model, &mut equations, &goal.loops, goal.free.len()));
        Self {
            drivers: (goal.free.len()..equations.dofs.len()).filter(|&column| !is_follower[column]).collect(),
            limits: equations.dofs.iter().map(|&id| model.dofs[id].limits).collect(),
            tolerance: (5e-10 * model.size / equations.span).clamp(1e-13, 5e-10),
            parallelograms: Parallelogram::find(model, &equations, goal.loops.len(), loose_tolerance.min(1e-4)),
            springs: springs.flatten(),
            loose_tolerance,
            goal,
            equations,
        }
    }

    pub fn free_count(&self) -> usize {
        self.goal.free.len()
    }

    pub fn dof(&self, column: usize) -> DofId {
        self.equations.dofs[column]
    }

    /// The change in a value that counts as a step of 1.
    pub fn unit(&self, column: usize) -> f64 {
        self.equations.units[column]
    }

    pub fn driver_dofs(&self) -> impl DoubleEndedIterator<Item = DofId> {
        self.drivers.iter().map(|&column| self.dof(column))
    }

    pub fn linearize(&self, model: &Model, values: &[f64]) -> Linearization {
        let at = self.equations.linearize(model, values);
        match &self.springs {
            Some(springs) if !self.has_spring_rows() => springs.hold(at),
            _ => at,
        }
    }

    pub fn has_spring_rows(&self) -> bool {
        !self.equations.spring_rows.is_empty()
    }

    /// The same system with its spare joints free to leave the shares that they had at the start.
    pub fn slackened(&self) -> Self {
        let mut slack = self.clone();
        slack.equations.spring_rows.clear();
        slack
    }

    /// The same system, which counts the gaps of rounded numbers as closed.
    pub fn loosened(&self) -> Self {
        Self { tolerance: self.loose_tolerance, ..self.clone() }
    }

    /// The same system with its parallelograms, if it has any, held parallel or crossed as they are at these values.
    pub fn held_as(&self, values: &[f64]) -> Option<Self> {
        let rules: Vec<_> = self.parallelograms.iter().flat_map(|parallelogram| parallelogram.rules(values)).collect();
        let mut held = (!rules.is_empty()).then(|| self.clone())?;
        held.equations.angle_rules = rules;
        Some(held)
    }

    /// The greatest play among the parallelograms that pass for parallel `after`, but did not `before`.
    pub fn newly_parallel(&self, before: &[f64], after: &[f64]) -> Option<f64> {
        let changed = self.parallelograms.iter().filter(|own| own.is_parallel(after) && !own.is_parallel(before));
        changed.map(|own| own.play).reduce(f64::max)
    }

    pub fn is_loose(&self) -> bool {
        self.tolerance == self.loose_tolerance
    }

    /// A smaller pivot in the Jacobian's factor means a dead centre: so near to one, a gap within the tolerance hides
    /// which side of it the joints are on.
    pub fn dead_pivot(&self) -> f64 {
        (1.3 * self.tolerance.sqrt()).max(3e-5)
    }

    /// The system's own out of all the model's values.
    pub fn load(&self, all: &PerDof<f64>) -> Vec<f64> {
        self.equations.dofs.iter().map(|&id| all[id]).collect()
    }

    /// Writes the values that the system solves for back among the model's.
    pub fn store(&self, values: &[f64], all: &mut PerDof<f64>) {
        let solved = self.free_count() + self.goal.led.len();
        self.equations.dofs[..solved].iter().zip(values).for_each(|(&id, &value)| all[id] = value);
    }

    pub fn follow(&self, values: &mut [f64]) {
        self.equations.followers.follow(values);
    }

    /// Moves the free values by a step, and their followers with them.
    pub fn advanced(&self, from: &[f64], step: &DVector<f64>) -> Vec<f64> {
        let mut values = from.to_vec();
        values.iter_mut().zip(step).zip(&self.equations.units).for_each(|((value, step), unit)| *value += step * unit);
        self.equations.rotations.advance(from, |column| step[column], &mut values);
        self.follow(&mut values);
        values
    }

    /// The step that a column takes from one set of values to another.
    pub fn step(&self, column: usize, from: &[f64], to: &[f64]) -> f64 {
        self.equations
            .rotations
            .step(column, from, to)
            .unwrap_or_else(|| (to[column] - from[column]) / self.unit(column))
    }

    /// The largest of those steps.
    pub fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let steps = (0..a.len()).map(|column| self.step(column, a, b).abs());
        steps.fold(0.0, |most, step| if step.is_nan() { f64::INFINITY } else { step.max(most) })
    }

    /// The steps that keep a value within its range. Those of a rotation are not known.
    pub fn step_bounds(&self, model: &Model, values: &[f64], column: usize) -> Range {
        let range = self.equations.rotations.of(column).map_or(model.dofs[self.dof(column)].range, |_| Range::ALL);
        range.map(|limit| (limit - values[column]) / self.unit(column))
    }

    /// A degree of freedom that is outside its limits.
    pub fn over_limit(&self, values: &[f64]) -> Option<DofId> {
        self.limits.iter().zip(values).position(|(limits, &value)| !limits.holds(value)).map(|column| self.dof(column))
    }

    /// A follower of the free ones that passes its limit, and comes back, between two sets of values.
    pub fn limit_between(&self, from: &[f64], to: &[f64]) -> Option<DofId> {
        let followers = Some(&self.equations.followers).filter(|all| !self.goal.led.is_empty() && !all.are_affine())?;
        followers.first_limit(from, to).map(|(_, column)| self.dof(column))
    }

    /// The same system, which no limit stops as it tracks.
    pub fn without_limits(&self) -> Self {
        let mut system = self.clone();
        system.equations.followers = self.equations.followers.without_limits();
        system.limits.fill(Range::ALL);
        system
    }

    /// The index of the loop with the widest gap, and that gap in spans.
    pub fn widest_gap(&self, at: &Linearization) -> (usize, f64) {
        let gaps = self.goal.loops.iter().copied().zip(self.equations.gaps(at));
        gaps.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
    }
}

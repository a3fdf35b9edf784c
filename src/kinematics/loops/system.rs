//! The gaps of some coupled loops, and how they change with each joint.
//!
//! A system numbers the joints that it needs afresh, free ones first, and walks only the objects between a loop's two
//! ends, so its cost does not depend on the rest of the model. Gaps are measured in the mechanism's own span and
//! steps in radians or spans, so that one set of tolerances serves every unit.

use crate::expression::{Formula, Straight};
use crate::geometry::{Bounds, Frame, Point, Vector};
use crate::kinematics::limits::{Follower, Followers};
use crate::model::{Attachment, JointKind, Model, ObjectId, Range};
use foldhash::HashMap;
use nalgebra::{DMatrix, DVector};

/// What a system is to hold.
#[derive(Clone, Default)]
pub struct Goal {
    pub loops: Vec<usize>,
    pub free: Vec<ObjectId>,
    /// The followers of the free joints.
    pub led: Vec<ObjectId>,
    /// More pairs of points to bring together. Their gaps take the last rows, three each.
    pub reach: Vec<[Attachment; 2]>,
}

#[derive(Clone)]
pub struct System {
    pub goal: Goal,
    /// The model's id for each of the system's joints.
    pub joints: Vec<ObjectId>,
    /// Those that are neither free nor worked out from the others.
    pub drivers: Vec<usize>,
    /// The change in each joint's value that counts as a step of 1.
    pub units: Vec<f64>,
    /// The length that counts as a gap of 1.
    pub span: f64,
    /// The gap below which a loop is closed.
    pub tolerance: f64,
    /// The gap that rounded numbers may leave, where no joint can close it.
    pub loose_tolerance: f64,
    limits: Vec<Range>,
    links: Followers,
    constraints: Vec<Constraint>,
}

/// The objects that lead to a point, with the numbers of their joints.
type Chain = Vec<(ObjectId, Option<usize>)>;

#[derive(Clone)]
struct Constraint {
    ends: [(Point, Chain); 2],
    length: f64,
    rows: std::ops::Range<usize>,
}

/// The gaps at some values, and their slopes: a column for each joint.
#[derive(Clone)]
pub struct Gaps {
    pub residual: DVector<f64>,
    pub jacobian: DMatrix<f64>,
}

impl System {
    /// `link_of` gives the index and the formula of the link that a joint follows.
    pub fn new(model: &Model, goal: Goal, link_of: impl Fn(ObjectId) -> Option<(usize, Formula)>) -> Self {
        let mut joints = Vec::new();
        let mut numbers = HashMap::default();
        let mut number = |joints: &mut Vec<ObjectId>, id: ObjectId| {
            *numbers.entry(id).or_insert_with(|| {
                joints.push(id);
                joints.len() - 1
            })
        };
        for &id in goal.free.iter().chain(&goal.led) {
            number(&mut joints, id);
        }
        let loops = goal.loops.iter().map(|&index| (model.loops[index].ends, model.loops[index].length));
        let mut constraints: Vec<Constraint> = Vec::new();
        for (ends, length) in loops.chain(goal.reach.iter().map(|&ends| (ends, 0.0))) {
            let [first, second] = model.chains(&ends).map(|chain| {
                chain.into_iter().map(|id| (id, model.joint(id).moves().then(|| number(&mut joints, id)))).collect()
            });
            let row = constraints.last().map_or(0, |last| last.rows.end);
            let rows = row..row + if length > 0.0 { 1 } else { 3 };
            constraints.push(Constraint { ends: [(ends[0].point, first), (ends[1].point, second)], length, rows });
        }
        let (mut links, mut drivers) = (Vec::new(), Vec::new());
        let mut joint = goal.free.len();
        while joint < joints.len() {
            if let Some((index, formula)) = link_of(joints[joint]) {
                formula.variables().into_iter().for_each(|id| _ = number(&mut joints, id));
                links.push((index, joint, formula));
            } else {
                drivers.push(joint);
            }
            joint += 1;
        }
        links.sort_unstable_by_key(|link| link.0);
        let follower = |(_, joint, formula): (usize, usize, Formula)| {
            let formula = formula.substitute(|id| Straight::identity(numbers[&id]));
            Follower { joint, formula, limits: model.joint(joints[joint]).limits }
        };
        let span =
            constraints.iter().filter_map(|constraint| constraint.span(model)).reduce(f64::max).unwrap_or(model.size);
        Self {
            units: joints.iter().map(|&id| step_unit(model, id, span)).collect(),
            limits: joints.iter().map(|&id| model.joint(id).limits).collect(),
            links: links.into_iter().map(follower).collect(),
            tolerance: (5e-10 * model.size / span).clamp(1e-13, 5e-10),
            loose_tolerance: (1e-5 * model.size / span).clamp(1e-9, 1e-3),
            goal,
            joints,
            drivers,
            span,
            constraints,
        }
    }

    pub fn free_count(&self) -> usize {
        self.goal.free.len()
    }

    /// The change in any joint's value that counts as a step of 1.
    pub fn unit_of(&self, model: &Model, id: ObjectId) -> f64 {
        step_unit(model, id, self.span)
    }

    /// The same system, which counts the gaps of rounded numbers as closed.
    pub fn loosened(&self) -> Self {
        Self { tolerance: self.loose_tolerance, ..self.clone() }
    }

    pub fn is_loose(&self) -> bool {
        self.tolerance == self.loose_tolerance
    }

    /// A smaller pivot in the Jacobian's factor means a dead centre: so near to one, a gap within the tolerance hides
    /// which side of it the joints are on.
    pub fn dead_pivot(&self) -> f64 {
        (1.3 * self.tolerance.sqrt()).max(3e-5)
    }

    pub fn is_closed(&self, gaps: &Gaps) -> bool {
        self.widest_gap(gaps).1 <= self.tolerance
    }

    /// The system's share of a model's values.
    pub fn load(&self, all: &[f64]) -> Vec<f64> {
        self.joints.iter().map(|&id| all[id]).collect()
    }

    /// Writes the values that the system solves for back among the model's.
    pub fn store(&self, values: &[f64], all: &mut [f64]) {
        let solved = self.free_count() + self.goal.led.len();
        self.joints[..solved].iter().zip(values).for_each(|(&id, &value)| all[id] = value);
    }

    pub fn follow(&self, values: &mut [f64]) {
        self.links.follow(values);
    }

    /// Moves the free joints by a step, and their followers with them.
    pub fn advanced(&self, values: &[f64], step: &DVector<f64>) -> Vec<f64> {
        let mut values = values.to_vec();
        values.iter_mut().zip(step).zip(&self.units).for_each(|((value, step), unit)| *value += step * unit);
        self.follow(&mut values);
        values
    }

    /// The largest step that any joint takes between two sets of values.
    pub fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let steps = a.iter().zip(b).zip(&self.units).map(|((a, b), unit)| (a - b).abs() / unit);
        steps.fold(0.0, |most, step| if step.is_nan() { f64::INFINITY } else { step.max(most) })
    }

    /// The steps that keep a joint within its range.
    pub fn room(&self, model: &Model, values: &[f64], joint: usize) -> Range {
        model.ranges[self.joints[joint]].map(|limit| (limit - values[joint]) / self.units[joint])
    }

    /// A joint that is outside its limits.
    pub fn over_limit(&self, values: &[f64]) -> Option<ObjectId> {
        self.limits.iter().zip(values).position(|(limits, &value)| !limits.holds(value)).map(|joint| self.joints[joint])
    }

    /// A follower of the free joints that passes its limit, and comes back, between two sets of values.
    pub fn limit_between(&self, from: &[f64], to: &[f64]) -> Option<ObjectId> {
        let may_come_back = !self.goal.led.is_empty() && !self.links.are_affine();
        may_come_back.then(|| self.links.first_limit(from, to)).flatten().map(|(_, joint)| self.joints[joint])
    }

    /// The same system, which no limit stops as it tracks.
    pub fn without_limits(&self) -> Self {
        let unlimited = |link: &Follower| Follower { limits: Range::ALL, ..link.clone() };
        let links = self.links.list().iter().map(unlimited).collect();
        Self { limits: vec![Range::ALL; self.limits.len()], links, ..self.clone() }
    }

    /// The values of a parallelogram whose drivers have gone from `now` to `driven`: down each chain, the hinges turn
    /// as far as the driven one, by turns with it and against it.
    pub fn parallel_guess(&self, model: &Model, now: &[f64], driven: &[f64]) -> Option<Vec<f64>> {
        let mut axes = vec![None; self.joints.len()];
        for constraint in &self.constraints {
            let mut signs = [-1.0; 2];
            constraint.walk(
                model,
                |joint| now[joint],
                |end, number, frame| {
                    let joint = model.joint(self.joints[number]);
                    if joint.kind == JointKind::Hinge {
                        signs[end] = -signs[end];
                        axes[number].get_or_insert(frame.rotation * joint.axis.scale(signs[end]));
                    }
                },
            );
        }
        let turns =
            axes.iter().zip(now.iter().zip(driven)).filter_map(|(axis, (from, to))| Some((*axis)? * (to - from)));
        let turn = turns.max_by(|a, b| a.norm().total_cmp(&b.norm())).filter(|turn| turn.norm() > 0.0)?;
        let step = |joint: usize, _| axes[joint].map_or(0.0, |axis: Vector| axis.dot(&turn).to_radians());
        Some(self.advanced(driven, &DVector::from_fn(self.free_count(), step)))
    }

    /// The index of the loop with the widest gap, and that gap in spans.
    pub fn widest_gap(&self, gaps: &Gaps) -> (usize, f64) {
        let widths = self.constraints.iter().map(|constraint| gaps.residual.rows_range(constraint.rows.clone()).norm());
        let widest = self.goal.loops.iter().zip(widths).max_by(|a, b| a.1.total_cmp(&b.1));
        widest.map_or((0, 0.0), |(&index, width)| (index, width))
    }

    pub fn gaps(&self, model: &Model, values: &[f64]) -> Gaps {
        let rows = self.constraints.last().map_or(0, |last| last.rows.end);
        let mut gaps = Gaps { residual: DVector::zeros(rows), jacobian: DMatrix::zeros(rows, self.joints.len()) };
        let mut pivots = Vec::with_capacity(16);
        for constraint in &self.constraints {
            pivots.clear();
            let tips =
                constraint.walk(model, |joint| values[joint], |end, joint, frame| pivots.push((end, joint, *frame)));
            let (gap, row) = (tips[0] - tips[1], constraint.rows.start);
            let along = (constraint.length > 0.0).then(|| gap.try_normalize(0.0).unwrap_or_else(Vector::x));
            match along {
                Some(_) => gaps.residual[row] = (gap.norm() - constraint.length) / self.span,
                None => gaps.residual.fixed_rows_mut::<3>(row).copy_from(&(gap / self.span)),
            }
            for &(end, number, frame) in &pivots {
                let joint = model.joint(self.joints[number]);
                let axis = frame.rotation * joint.axis.scale(if end == 0 { 1.0 } else { -1.0 });
                let lever = (tips[end].coords - frame.translation.vector) / self.span;
                let velocity = if joint.kind == JointKind::Slide { axis } else { axis.cross(&lever) };
                match along {
                    Some(along) => gaps.jacobian[(row, number)] = along.dot(&velocity),
                    None => gaps.jacobian.fixed_view_mut::<3, 1>(row, number).copy_from(&velocity),
                }
            }
        }
        // The chain rule: a leader also has the effect of each joint that follows it.
        for link in self.links.list().iter().rev() {
            for (leader, slope) in link.formula.gradient(values) {
                let slope = slope * self.units[leader] / self.units[link.joint];
                let (mut into, from) = gaps.jacobian.columns_range_pair_mut(leader, link.joint);
                into.axpy(if slope.is_finite() { slope } else { 0.0 }, &from, 1.0);
            }
        }
        gaps
    }
}

fn step_unit(model: &Model, id: ObjectId, span: f64) -> f64 {
    if model.joint(id).kind == JointKind::Slide { span } else { 1.0_f64.to_degrees() }
}

impl Constraint {
    /// Where the two ends are, in their common ancestor's frame. `visit` sees the frame of each joint on the way.
    fn walk(
        &self,
        model: &Model,
        value: impl Fn(usize) -> f64,
        mut visit: impl FnMut(usize, usize, &Frame),
    ) -> [Point; 2] {
        [0, 1].map(|end| {
            let (point, chain) = &self.ends[end];
            let mut frame = Frame::identity();
            for &(id, joint) in chain {
                frame *= model.objects[id].local_frame(joint.map_or(0.0, &value));
                joint.inspect(|&joint| visit(end, joint, &frame));
            }
            frame * point
        })
    }

    /// How far its pivots and ends are spread at rest, unless they all coincide.
    fn span(&self, model: &Model) -> Option<f64> {
        let mut points = Vec::new();
        let tips = self.walk(model, |_| 0.0, |_, _, frame| points.push(frame.translation.vector.into()));
        Some(Bounds::of(points.into_iter().chain(tips)).extent().max().max(self.length)).filter(|&span| span > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const SPATIAL: &str = "
        [OBJECT a]\nAt=1,2,0\nAxis=1,2,3
        [OBJECT b]\nParent=a\nAt=2,0,1\nTurn=10,20,30\nAxis=Y\nType=slide
        [OBJECT c]\nParent=b\nAt=0,3,0\nAxis=X
        [OBJECT d]\nAt=4,0,0\nAxis=Z
        [OBJECT e]\nParent=d\nAt=0,1,1\nAxis=0,1,1
        [LINKS]\nc = 20 * sin(a) + b * d\ne = c / 2 - a
        [LOOP rod]\nPin=c,1,1,1\nTo=e,0,2,0\nLength=3\nFree=a";

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn jacobians_match_finite_differences(start in prop::collection::vec(-9.0..9.0, 5)) {
            let model = &crate::Loader::default().load_text("spatial.ini", SPATIAL).into_result().unwrap().model;
            let goal = Goal { loops: vec![0], free: vec![0], led: vec![2, 4], reach: vec![model.loops[0].ends] };
            let system = System::new(model, goal, |id| model.link_of(id).map(|link| (link, model.links[link].formula.clone())));
            let gaps_at = |joint: usize, step: f64| {
                let mut values = start.clone();
                values[joint] += step * system.units[joint];
                system.follow(&mut values);
                system.gaps(model, &values)
            };
            prop_assert_eq!(system.drivers.len(), 2);
            for &joint in system.drivers.iter().chain(&[0]) {
                let expected = (gaps_at(joint, 1e-6).residual - gaps_at(joint, -1e-6).residual) / 2e-6;
                prop_assert!((gaps_at(joint, 0.0).jacobian.column(joint) - expected).amax() < 1e-6);
            }
        }
    }
}

//! The residual of some constraints, and its Jacobian.
//!
//! The equations number the degrees of freedom that they need afresh, and walk only the objects between a constraint's
//! two ends, so their cost does not depend on the rest of the model. Residuals are measured in the mechanism's own span
//! and steps in radians or spans, so that one set of tolerances serves every unit.

use super::angles::AngleRule;
use super::followers::{Follower, Followers};
use crate::expression::{Affine, Formula};
use crate::geometry::{Bounds, Frame, Point, Vector};
use crate::model::{Attachment, DofId, Model, ObjectId, Twist};
use foldhash::HashMap;
use nalgebra::{DMatrix, DVector};

/// Constraints on pairs of points, as functions of a list of values.
#[derive(Clone)]
pub struct Equations {
    /// The model's id for each value.
    pub dofs: Vec<DofId>,
    /// The change in each value that counts as a step of 1.
    pub units: Vec<f64>,
    /// The length that counts as a residual of 1.
    pub span: f64,
    /// The values that are worked out from others.
    pub followers: Followers,
    constraints: Vec<Constraint>,
    /// Each takes one more row, after those of the constraints.
    pub angle_rules: Vec<AngleRule>,
}

/// A constraint at rest, in the frame of its two ends' common ancestor.
pub struct Polygon {
    /// Down its first chain, and then down its second.
    pub pivots: Vec<Pivot>,
    pub tips: [Point; 2],
    pub length: f64,
}

/// Two points held together, which takes three rows, or a length apart, which takes one.
#[derive(Clone)]
struct Constraint {
    ends: [(Point, Chain); 2],
    length: f64,
    rows: std::ops::Range<usize>,
}

/// The objects that lead to a point, each with the columns of its degrees of freedom.
type Chain = Vec<(ObjectId, Vec<usize>)>;

/// The residual at some values, and its Jacobian: a column for each value.
#[derive(Clone)]
pub struct Linearization {
    pub residual: DVector<f64>,
    pub jacobian: DMatrix<f64>,
}

/// A degree of freedom as a walk down a chain meets it, in the frame of the two ends' common ancestor.
pub struct Pivot {
    /// Which of the constraint's two ends it moves.
    pub end: usize,
    pub column: usize,
    pub twist: Twist,
    pub origin: Vector,
}

impl Equations {
    /// The columns start with the `first` degrees of freedom. Each constraint is two ends and a length. `coupling_of`
    /// gives the index and the formula of the coupling that a degree of freedom follows.
    pub fn new(
        model: &Model,
        first: impl Iterator<Item = DofId>,
        ends_and_lengths: impl Iterator<Item = ([Attachment; 2], f64)>,
        coupling_of: impl Fn(DofId) -> Option<(usize, Formula)>,
    ) -> Self {
        let (mut dofs, mut columns) = (Vec::new(), HashMap::default());
        let mut column = |dofs: &mut Vec<DofId>, id: DofId| {
            *columns.entry(id).or_insert_with(|| {
                dofs.push(id);
                dofs.len() - 1
            })
        };
        first.for_each(|id| _ = column(&mut dofs, id));
        let mut constraints: Vec<Constraint> = Vec::new();
        for (ends, length) in ends_and_lengths {
            let [first, second] = model.chains(&ends).map(|chain| {
                let numbered = |object| (object, model.dofs_of(object).map(|id| column(&mut dofs, id)).collect());
                chain.into_iter().map(numbered).collect()
            });
            let row = constraints.last().map_or(0, |last| last.rows.end);
            let rows = row..row + if length > 0.0 { 1 } else { 3 };
            constraints.push(Constraint { ends: [(ends[0].point, first), (ends[1].point, second)], length, rows });
        }
        let (mut couplings, mut next) = (Vec::new(), 0);
        while next < dofs.len() {
            if let Some((index, formula)) = coupling_of(dofs[next]) {
                formula.variables().into_iter().for_each(|leader| _ = column(&mut dofs, leader.into()));
                couplings.push((index, next, formula));
            }
            next += 1;
        }
        couplings.sort_unstable_by_key(|coupling| coupling.0);
        let follower = |(_, index, formula): (usize, usize, Formula)| {
            let formula = formula.substitute(|leader| Affine::identity(columns[&DofId::from(leader)]));
            Follower { index, formula, limits: model.dofs[dofs[index]].limits }
        };
        let followers = couplings.into_iter().map(follower).collect();
        let span =
            constraints.iter().filter_map(|constraint| constraint.span(model)).reduce(f64::max).unwrap_or(model.size);
        let units = dofs.iter().map(|&id| model.dofs[id].quantity.per_radian_or(span)).collect();
        Self { dofs, units, span, followers, constraints, angle_rules: Vec::new() }
    }

    pub fn linearize(&self, model: &Model, values: &[f64]) -> Linearization {
        let first_rule = self.constraints.last().map_or(0, |last| last.rows.end);
        let rows = first_rule + self.angle_rules.len();
        let (mut residual, mut jacobian) = (DVector::zeros(rows), DMatrix::zeros(rows, self.dofs.len()));
        let mut pivots = Vec::with_capacity(16);
        for constraint in &self.constraints {
            pivots.clear();
            let tips = constraint.walk(model, |column| values[column], |pivot| pivots.push(pivot));
            let (gap, row) = (tips[0] - tips[1], constraint.rows.start);
            let along = (constraint.length > 0.0).then(|| gap.try_normalize(0.0).unwrap_or_else(Vector::x));
            match along {
                Some(_) => residual[row] = (gap.norm() - constraint.length) / self.span,
                None => residual.fixed_rows_mut::<3>(row).copy_from(&(gap / self.span)),
            }
            for &Pivot { end, column, twist, origin } in &pivots {
                let velocity = twist.velocity((tips[end].coords - origin) / self.span) * [1.0, -1.0][end];
                match along {
                    Some(along) => jacobian[(row, column)] = along.dot(&velocity),
                    None => jacobian.fixed_view_mut::<3, 1>(row, column).copy_from(&velocity),
                }
            }
        }
        for (rule, row) in self.angle_rules.iter().zip(first_rule..) {
            residual[row] = rule.linearize(values, |column, slope| jacobian[(row, column)] += slope);
        }
        // The chain rule: a leader also has the effect of each value that follows it.
        for Follower { index, formula, .. } in self.followers.list().iter().rev() {
            for (leader, slope) in formula.gradient(values) {
                let slope = slope * self.units[leader] / self.units[*index];
                let (mut into, from) = jacobian.columns_range_pair_mut(leader, *index);
                into.axpy(if slope.is_finite() { slope } else { 0.0 }, &from, 1.0);
            }
        }
        Linearization { residual, jacobian }
    }

    /// How far each constraint is from holding, in spans.
    pub fn gaps(&self, at: &Linearization) -> impl Iterator<Item = f64> {
        self.constraints.iter().map(|constraint| at.residual.rows_range(constraint.rows.clone()).norm())
    }

    pub fn polygons(&self, model: &Model) -> impl Iterator<Item = Polygon> {
        self.constraints.iter().map(|constraint| constraint.at_rest(model))
    }

    /// Lengthens the unit of each value that acts only through gearing, so that a step of 1 in it has a like effect.
    pub fn allow_for_gearing(&mut self) {
        let mut gains = vec![0.0_f64; self.dofs.len()];
        let chains = self.constraints.iter().flat_map(|constraint| &constraint.ends).flat_map(|(_, chain)| chain);
        chains.flat_map(|(_, columns)| columns).for_each(|&column| gains[column] = 1.0);
        // Only a slope that is the same everywhere is a gear ratio.
        let probes = [0.0, 37.0, -101.0].map(|value| vec![value; gains.len()]);
        for Follower { index, formula, .. } in self.followers.list().iter().rev() {
            let [slopes, others @ ..] = probes.each_ref().map(|values| Vec::from_iter(formula.gradient(values)));
            let is_linear = others.iter().all(|other| *other == slopes);
            for (leader, slope) in slopes {
                let ratio = if is_linear { slope.abs() * self.units[leader] / self.units[*index] } else { 1.0 };
                gains[leader] = gains[leader].max(gains[*index] * ratio);
            }
        }
        for (unit, gain) in self.units.iter_mut().zip(gains).filter(|&(_, gain)| gain > 0.0) {
            *unit /= gain.clamp(1e-9, 1.0);
        }
    }
}

impl Linearization {
    /// The last `kept` rows as functions of the `drivers`' columns alone, while the first `free` values keep the other
    /// rows at zero: `G_d - G_q·J_q⁺·J_d`.
    pub fn eliminate_free(&self, free: usize, drivers: &[usize], kept: usize) -> Self {
        let held = self.residual.len() - kept;
        let (by_drivers, by_free) = (self.jacobian.select_columns(drivers), self.jacobian.view((0, 0), (held, free)));
        let mut jacobian = by_drivers.rows(held, kept).into_owned();
        if let Some(factor) = (by_free.tr_mul(&by_free) + DMatrix::from_diagonal_element(free, free, 1e-12)).cholesky()
        {
            jacobian -=
                self.jacobian.view((held, 0), (kept, free)) * factor.solve(&by_free.tr_mul(&by_drivers.rows(0, held)));
        }
        Self { residual: self.residual.rows(held, kept).into_owned(), jacobian }
    }
}

impl Constraint {
    /// Where the two ends are, in their common ancestor's frame.
    #[inline]
    fn walk(&self, model: &Model, value: impl Fn(usize) -> f64, mut visit: impl FnMut(Pivot)) -> [Point; 2] {
        [0, 1].map(|end| {
            let (point, chain) = &self.ends[end];
            let mut parent = Frame::identity();
            for (object, columns) in chain {
                let (object, mut columns) = (&model.objects[*object], &columns[..]);
                let (mut local, mut frame) = (object.mount, None);
                for joint in object.joints().map(|joint| &model.joints[joint]) {
                    let own = columns.split_off(..joint.kind.quantities().len()).unwrap_or_default();
                    local = joint.apply(local, |nth| value(own[nth]));
                    let Frame { rotation, translation } = *frame.insert(parent * local);
                    for (nth, &column) in own.iter().enumerate() {
                        visit(Pivot { end, column, twist: joint.twist(rotation, nth), origin: translation.vector });
                    }
                }
                parent = frame.unwrap_or_else(|| parent * local);
            }
            parent * point
        })
    }

    fn at_rest(&self, model: &Model) -> Polygon {
        let mut pivots = Vec::new();
        let tips = self.walk(model, |_| 0.0, |pivot| pivots.push(pivot));
        Polygon { pivots, tips, length: self.length }
    }

    /// How far its pivots and ends are spread at rest, unless they all coincide.
    fn span(&self, model: &Model) -> Option<f64> {
        let Polygon { pivots, tips, length } = self.at_rest(model);
        let points = pivots.iter().map(|pivot| pivot.origin.into()).chain(tips);
        Some(Bounds::of(points).extent().max().max(length)).filter(|&span| span > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Report, Source};
    use crate::model::{Draft, JointKind, Object};
    use proptest::prelude::*;

    const SPATIAL: &str = "
        [OBJECT a]\nAt=1,2,0\nAxis=1,2,3
        [OBJECT b]\nParent=a\nAt=2,0,1\nTurn=10,20,30\nAxis=Y\nType=slide
        [OBJECT c]\nParent=b\nAt=0,3,0\nAxis=X
        [OBJECT d]\nAt=4,0,0\nAxis=Z
        [OBJECT e]\nParent=d\nAt=0,1,1\nAxis=0,1,1
        [LINKS]\nc = 20 * sin(a) + b * d\ne = c / 2 - a
        [LOOP rod]\nPin=c,1,1,1\nTo=e,0,2,0\nLength=3\nFree=a";

    /// One object at x = 1 that turns about Z, slides along X and then turns about Y.
    fn three_joints_on_one_object() -> Model {
        let (mut draft, location) = (Draft::default(), Source::new("test", String::new(), None).span().location());
        let mut object = Object::new("wrist".into(), location.clone());
        object.mount = Vector::x().into();
        let wrist = draft.objects.push_and_get_key(object);
        draft.add_joint(wrist, "swing".into(), JointKind::Hinge, Vector::z_axis());
        draft.add_joint(wrist, "extend".into(), JointKind::Slide, Vector::x_axis());
        draft.add_joint(wrist, "tip".into(), JointKind::Hinge, Vector::y_axis());
        crate::model::build(draft, &location, &mut Report::default()).unwrap()
    }

    /// The greatest difference between a column and its central difference, over those that follow no other.
    fn error(model: &Model, constraints: &[([Attachment; 2], f64)], start: &[f64]) -> f64 {
        let coupling_of =
            |id: DofId| model.dofs[id].coupling.map(|index| (index, model.couplings[index].formula.clone()));
        let equations = Equations::new(model, model.dofs.keys(), constraints.iter().copied(), coupling_of);
        let at = |column: usize, step: f64| {
            let mut values = start.to_vec();
            values[column] += step * equations.units[column];
            equations.followers.follow(&mut values);
            equations.linearize(model, &values)
        };
        let error = |column: usize| {
            let expected = (at(column, 1e-6).residual - at(column, -1e-6).residual) / 2e-6;
            (at(column, 0.0).jacobian.column(column) - expected).amax()
        };
        (0..start.len()).filter(|&column| model.dofs.raw[column].coupling.is_none()).map(error).fold(0.0, f64::max)
    }

    #[test]
    fn an_objects_joints_act_in_turn() {
        let frames = three_joints_on_one_object().frames(|id| [90.0, 2.0, 90.0][id.index()]);
        assert!((frames.raw[0] * Point::new(1.0, 0.0, 0.0) - Point::new(1.0, 2.0, -1.0)).norm() < 1e-12);
    }

    proptest! {
        #![proptest_config(crate::seeded(32))]

        #[test]
        fn jacobians_match_finite_differences(start in prop::collection::vec(-9.0..9.0, 5)) {
            let model = &crate::Loader::default().load_text("spatial.ini", SPATIAL).into_result().unwrap().model;
            prop_assert!(error(model, &[(model.loops[0].ends, 3.0), (model.loops[0].ends, 0.0)], &start) < 1e-6);
            let ends = [Some(0.into()), None].map(|object| Attachment { object, point: Point::new(1.0, 2.0, 3.0) });
            prop_assert!(error(&three_joints_on_one_object(), &[(ends, 0.0)], &start[..3]) < 1e-6);
        }
    }
}

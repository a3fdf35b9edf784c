//! The residual of some constraints, and its Jacobian.
//!
//! The equations number the degrees of freedom that they need afresh, and walk only the objects between a constraint's
//! two ends, so their cost does not depend on the rest of the model. Residuals are measured in the mechanism's own span
//! and steps in radians or spans, so that one set of tolerances serves every unit.

use super::angles::AngleRule;
use super::constraint::{Constraint, Tie, Walk};
use super::followers::{Follower, Followers};
use super::idle_spin::{IdleSpin, Posed};
use super::rotations::Rotations;
use crate::expression::{Affine, Formula};
use crate::model::{Attachment, DofId, Model};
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
    pub constraints: Vec<Constraint>,
    pub rotations: Rotations,
    /// Each takes one more row, after those of the constraints.
    pub idle_spins: Vec<IdleSpin>,
    /// Each takes one more row, after those.
    pub angle_rules: Vec<AngleRule>,
    /// These are the last.
    pub spring_rows: Vec<SpringRow>,
}

/// The sum of the first columns' steps from their start, each times its share, is 0.
#[derive(Clone)]
pub struct SpringRow {
    pub shares: DVector<f64>,
    pub start: Vec<f64>,
}

/// The residual at some values, and its Jacobian: a column for each value.
#[derive(Clone)]
pub struct Linearization {
    pub residual: DVector<f64>,
    pub jacobian: DMatrix<f64>,
}

impl Equations {
    /// The columns start with the `first` degrees of freedom. Each constraint is two ends and their tie. `coupling_of`
    /// gives the index and the formula of the coupling that a degree of freedom follows.
    pub fn new(
        model: &Model,
        first: impl Iterator<Item = DofId>,
        ties: impl Iterator<Item = ([Attachment; 2], Tie)>,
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
        for (ends, tie) in ties {
            let row = constraints.last().map_or(0, |last| last.rows.end);
            constraints.push(Constraint::new(model, ends, tie, row, |id| column(&mut dofs, id)));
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
        Self {
            dofs,
            units,
            span,
            followers,
            constraints,
            rotations: Rotations::default(),
            idle_spins: Vec::new(),
            angle_rules: Vec::new(),
            spring_rows: Vec::new(),
        }
    }

    pub fn posed<'a>(&'a self, model: &'a Model, values: &'a [f64]) -> Posed<'a> {
        Posed { model, constraints: &self.constraints, rotations: &self.rotations, values }
    }

    /// The row of the first idle spin.
    pub fn first_spin(&self) -> usize {
        self.constraints.last().map_or(0, |last| last.rows.end)
    }

    pub fn linearize(&self, model: &Model, values: &[f64]) -> Linearization {
        let first_rule = self.first_spin() + self.idle_spins.len();
        let first_spring = first_rule + self.angle_rules.len();
        let rows = first_spring + self.spring_rows.len();
        let (mut residual, mut jacobian) = (DVector::zeros(rows), DMatrix::zeros(rows, self.dofs.len()));
        let mut walk = Walk { pivots: Vec::with_capacity(8), ..Walk::default() };
        for constraint in &self.constraints {
            constraint.walk(model, |column| values[column], &self.rotations, &mut walk);
            constraint.linearize(&walk, self.span, &mut residual, &mut jacobian);
        }
        for (spin, row) in self.idle_spins.iter().zip(self.first_spin()..) {
            spin.linearize(self.posed(model, values), |column, slope| jacobian[(row, column)] = slope);
        }
        for (rule, row) in self.angle_rules.iter().zip(first_rule..) {
            residual[row] = rule.linearize(values, |column, slope| jacobian[(row, column)] += slope);
        }
        for (SpringRow { shares, start }, row) in self.spring_rows.iter().zip(first_spring..) {
            for (own, (share, start)) in shares.iter().zip(start).enumerate() {
                residual[row] += share * (values[own] - start) / self.units[own];
                self.rotations.slopes(own, values).for_each(|(column, rate)| jacobian[(row, column)] += share * rate);
            }
        }
        // The chain rule: a leader also has the effect of each value that follows it.
        for Follower { index, formula, .. } in self.followers.list().iter().rev() {
            for (leader, slope) in formula.gradient(values) {
                let slope = slope * self.units[leader] / self.units[*index];
                for (column, slope) in
                    self.rotations.slopes(leader, values).map(|(column, rate)| (column, slope * rate))
                {
                    let (mut into, from) = jacobian.columns_range_pair_mut(column, *index);
                    into.axpy(if slope.is_finite() { slope } else { 0.0 }, &from, 1.0);
                }
            }
        }
        Linearization { residual, jacobian }
    }

    /// How far each constraint is from holding, in spans.
    pub fn gaps(&self, at: &Linearization) -> impl Iterator<Item = f64> {
        self.constraints.iter().map(|constraint| at.residual.rows_range(constraint.rows.clone()).norm())
    }

    /// Lengthens the unit of each value that acts only through gearing, so that a step of 1 in it has a like effect.
    pub fn allow_for_gearing(&mut self) {
        let mut gains = vec![0.0_f64; self.dofs.len()];
        self.constraints.iter().flat_map(Constraint::columns).for_each(|column| gains[column] = 1.0);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Report, Source};
    use crate::geometry::{Point, Vector};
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

    const SEVERAL: &str = "
        [OBJECT a]\nAt=1,2,0\nTurn=10,20,30\nType=ball
        [OBJECT b]\nParent=a\nAt=2,0,1\nType=free
        [OBJECT c]\nParent=b\nAt=0,3,0\nType=planar\nAxis=1,2,3
        [OBJECT d]\nAt=4,0,0\nAxis=Z
        [LINKS]\nd = a.rx + a.ry / 2 - a.rz / 3";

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
    fn error(model: &Model, constraints: &[([Attachment; 2], Tie)], start: &[f64], rotations: &[[usize; 3]]) -> f64 {
        let coupling_of =
            |id: DofId| model.dofs[id].coupling.map(|index| (index, model.couplings[index].formula.clone()));
        let mut equations = Equations::new(model, model.dofs.keys(), constraints.iter().cloned(), coupling_of);
        equations.rotations = Rotations(rotations.to_vec());
        let at = |column: usize, step: f64| {
            let mut values = start.to_vec();
            values[column] += step * equations.units[column];
            equations.rotations.advance(start, |own| if own == column { step } else { 0.0 }, &mut values);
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
            prop_assert!(error(model, &[(model.loops[0].ends, Tie::Rod(3.0)), (model.loops[0].ends, Tie::Pin)], &start, &[]) < 1e-6);
            let ends = [Some(0.into()), None].map(|object| Attachment { object, point: Point::new(1.0, 2.0, 3.0) });
            prop_assert!(error(&three_joints_on_one_object(), &[(ends, Tie::Pin)], &start[..3], &[]) < 1e-6);
        }

        #[test]
        fn those_of_balls_do_too_as_angles_and_as_rotations(
            mut start in prop::collection::vec(-170.0..170.0, 13), signs in prop::array::uniform3(prop::sample::select(&[1, -1][..])),
        ) {
            let folder = tempfile::tempdir().unwrap();
            let [x, y, z] = signs;
            std::fs::write(folder.path().join("inner.ini"), SEVERAL).unwrap();
            std::fs::write(folder.path().join("outer.ini"), format!("[OBJECT host]\nInclude=inner.ini | scale {x},{y},{z}")).unwrap();
            let model = &crate::load(folder.path().join("outer.ini")).unwrap().model;
            let ends = [3, 4].map(|object| Attachment { object: Some(object.into()), point: Point::new(1.0, 2.0, 3.0) });
            let ties = [(ends, Tie::Pin), (ends, Tie::Rod(2.0))];
            prop_assert!(error(model, &ties, &start, &[]) < 1e-5);
            // Only the ball that leads no link is put in gimbal lock.
            (start[1], start[7]) = (start[1] / 3.0, 90.0);
            prop_assert!(error(model, &ties, &start, &[[0, 1, 2], [6, 7, 8]]) < 1e-5);
        }
    }
}

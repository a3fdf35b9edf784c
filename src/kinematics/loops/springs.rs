//! Settles free joints that are more than their loops need, as springs would: they move as little as they can, and the
//! stiffest least. Each way in which they could move idly at the start gets one more row of the Jacobian, which forbids
//! it. Far from the start those rows may jam a chain that is still slack, and then the ways are found anew at each step.

use crate::kinematics::jacobian::{Equations, Linearization, SpringRow};
use crate::model::Model;
use foldhash::HashMap;
use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};

#[derive(Clone)]
pub struct Springs {
    /// For each free column.
    weights: Vec<f64>,
    /// In how many ways they could move idly.
    idle: usize,
}

impl Springs {
    /// Adds the rows of the start to the equations, of which `free` columns are free.
    pub fn settle(model: &Model, equations: &mut Equations, loops: &[usize], free: usize) -> Option<Self> {
        let loops = loops.iter().map(|&index| &model.loops[index]);
        let stiffnesses: HashMap<_, _> =
            loops.flat_map(|own| own.free.iter().map(|free| free.0).zip(&own.stiffnesses)).collect();
        if stiffnesses.is_empty() {
            return None;
        }
        let start: Vec<_> = equations.dofs.iter().map(|&id| model.dofs[id].first_value().unwrap_or(0.0)).collect();
        let at = |mut values: Vec<f64>| {
            equations.followers.follow(&mut values);
            equations.linearize(model, &values)
        };
        // The start may be a dead centre, so the ways are counted somewhere else.
        let mut random = fastrand::Rng::with_seed(1);
        let elsewhere = start.iter().zip(&equations.units).map(|(value, unit)| value + unit * (0.2 + random.f64()));
        let idle =
            modes(&at(elsewhere.collect()), free)?.eigenvalues.iter().filter(|&&stiffness| stiffness < 1e-9).count();
        let weight = |id| 1.0 + stiffnesses.get(id).map_or(0.0, |own| own.abs());
        let springs = Self { weights: equations.dofs[..free].iter().map(weight).collect(), idle };
        let rows = springs.rows(&at(start.clone())).into_iter();
        equations.spring_rows = rows.map(|shares| SpringRow { shares, start: start[..free].into() }).collect();
        (idle > 0).then_some(springs)
    }

    /// Adds rows that forbid an idle step from where the joints are now.
    pub fn hold(&self, at: Linearization) -> Linearization {
        let (first, free) = (at.residual.len(), self.weights.len());
        // As a projection, which does not depend on how the ways happen to be signed or mixed.
        let projection = self.rows(&at).iter().fold(DMatrix::zeros(free, free), |sum, row| sum + row * row.transpose());
        let mut jacobian = at.jacobian.resize_vertically(first + free, 0.0);
        jacobian.view_mut((first, 0), (free, free)).copy_from(&projection);
        Linearization { residual: at.residual.resize_vertically(first + free, 0.0), jacobian }
    }

    fn rows(&self, at: &Linearization) -> Vec<DVector<f64>> {
        let Some(modes) = modes(at, self.weights.len()) else { return Vec::new() };
        let mut slackest: Vec<_> = modes.eigenvalues.iter().zip(modes.eigenvectors.column_iter()).collect();
        slackest.sort_by(|a, b| a.0.total_cmp(b.0));
        let mut rows: Vec<DVector<f64>> = Vec::new();
        for (_, mode) in slackest.into_iter().take(self.idle) {
            // Stiff springs make the rows nearly alike, so each is made square to those before it.
            let row = mode.map_with_location(|column, _, part| part * self.weights[column]);
            rows.push(rows.iter().fold(row, |row, earlier| &row - earlier * row.dot(earlier)).normalize());
        }
        rows
    }
}

fn modes(at: &Linearization, free: usize) -> Option<SymmetricEigen<f64, Dyn>> {
    let jacobian = at.jacobian.columns(0, free).into_owned();
    jacobian.tr_mul(&jacobian).try_symmetric_eigen(f64::EPSILON, 1000 * free)
}

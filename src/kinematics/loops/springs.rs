//! Settles free joints that are more than their loops need, as springs would: they move as little as they can, and the
//! stiffest least. Each way in which they could move idly gets one more row of the Jacobian, which forbids it.

use crate::kinematics::jacobian::{Equations, SpringRow};
use crate::model::Model;
use foldhash::HashMap;

/// `free` is how many of the equations' columns are free.
pub fn settle(model: &Model, equations: &mut Equations, loops: &[usize], free: usize) {
    let loops = loops.iter().map(|&index| &model.loops[index]);
    let stiffnesses: HashMap<_, _> =
        loops.flat_map(|own| own.free.iter().map(|free| free.0).zip(&own.stiffnesses)).collect();
    if stiffnesses.is_empty() {
        return;
    }
    let start: Vec<_> = equations.dofs.iter().map(|&id| model.dofs[id].first_value().unwrap_or(0.0)).collect();
    let modes = |mut values: Vec<f64>| {
        equations.followers.follow(&mut values);
        let jacobian = equations.linearize(model, &values).jacobian.columns(0, free).into_owned();
        jacobian.tr_mul(&jacobian).try_symmetric_eigen(f64::EPSILON, 1000 * free)
    };
    // The start may be a dead centre, so the ways are counted somewhere else.
    let mut random = fastrand::Rng::with_seed(1);
    let elsewhere =
        start.iter().zip(&equations.units).map(|(value, unit)| value + unit * (0.2 + random.f64())).collect();
    let Some((general, own)) = modes(elsewhere).zip(modes(start.clone())) else { return };
    let mut slackest: Vec<_> = own.eigenvalues.iter().zip(own.eigenvectors.column_iter()).collect();
    slackest.sort_by(|a, b| a.0.total_cmp(b.0));
    slackest.truncate(general.eigenvalues.iter().filter(|&&stiffness| stiffness < 1e-9).count());
    let weight = |column: usize| 1.0 + stiffnesses.get(&equations.dofs[column]).map_or(0.0, |own| own.abs());
    let mut rows: Vec<nalgebra::DVector<f64>> = Vec::new();
    for (_, mode) in slackest {
        // Stiff springs make the rows nearly alike, so each is made square to those before it.
        let row = mode.map_with_location(|column, _, part| part * weight(column));
        rows.push(rows.iter().fold(row, |row, earlier| &row - earlier * row.dot(earlier)).normalize());
    }
    equations.spring_rows = rows.into_iter().map(|shares| SpringRow { shares, start: start[..free].into() }).collect();
}

//! Takes out the spin that rods on balls gather along a move, so that how they lie does not depend on the way there.

use super::newton::{Iterate, correct};
use super::system::System;
use crate::model::Model;
use nalgebra::DVector;

/// In radians.
const LONGEST_STEP: f64 = 0.5;

/// Makes these values the ones at which no rod has spun.
pub fn start_spins(model: &Model, system: &mut System, values: &[f64]) {
    let mut spins = std::mem::take(&mut system.equations.idle_spins);
    spins.iter_mut().for_each(|spin| spin.start_at(system.equations.posed(model, values)));
    system.equations.idle_spins = spins;
}

pub fn unspin(model: &Model, system: &System, mut values: Vec<f64>) -> Vec<f64> {
    let equations = &system.equations;
    for _ in 0..12 {
        let angles = equations.idle_spins.iter().map(|spin| spin.angle(equations.posed(model, &values)).unwrap_or(0.0));
        let angles: Vec<_> = angles.collect();
        if angles.iter().all(|angle| angle.abs() < 1e-10) {
            break;
        }
        let iterate = Iterate::new(model, system, values.clone());
        let gap = |row: usize, _| angles.get(row.wrapping_sub(equations.first_spin())).copied().unwrap_or(0.0);
        let gaps = DVector::from_fn(iterate.linearization.residual.len(), gap);
        let step =
            iterate.cancel(&gaps.map(|gap| gap.clamp(-LONGEST_STEP, LONGEST_STEP))).filter(|_| iterate.is_regular);
        match step.map(|step| correct(model, system, system.advanced(&values, &step))) {
            Some(Ok(next)) => values = next.values,
            _ => break,
        }
    }
    values
}

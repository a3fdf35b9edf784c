//! Closes loops to the last digit, a short way from where they are closed, for numerical derivatives.

use super::newton::Iterate;
use super::system::System;
use super::unspin::unspin;
use crate::model::Model;

/// In radians or spans.
const FARTHEST: f64 = 0.5;

/// Solves for the drivers in `to`, whose free values are those of `from`. Limits do not count. There is no answer on a
/// dead centre, from which the loops could go more than one way or none.
pub fn close_nearby(
    model: &Model,
    system: &System,
    from: &[f64],
    to: Vec<f64>,
    approach: Option<&[f64]>,
) -> Option<Vec<f64>> {
    let held = system.held_as(approach.unwrap_or(from));
    let system = held.as_ref().unwrap_or(system);
    if !Iterate::new(model, system, from.to_vec()).is_regular {
        return None;
    }
    let values = polish(model, system, to)?;
    if system.equations.idle_spins.is_empty() {
        Some(values)
    } else {
        polish(model, system, unspin(model, system, values))
    }
}

/// Newton's method, until its steps stop shrinking.
fn polish(model: &Model, system: &System, mut values: Vec<f64>) -> Option<Vec<f64>> {
    let mut last = f64::INFINITY;
    for _ in 0..20 {
        let iterate = Iterate::new(model, system, values);
        let step = iterate.cancel(&iterate.linearization.residual).filter(|step| step.amax() < FARTHEST)?;
        values = system.advanced(&iterate.values, &step);
        if step.amax() < 1e-12 || (step.amax() < 1e-9 && step.amax() > last / 2.0) {
            return (system.widest_gap(&iterate.linearization).1 <= system.loose_tolerance).then_some(values);
        }
        last = step.amax();
    }
    None
}

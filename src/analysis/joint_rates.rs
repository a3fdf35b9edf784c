//! Each joint's speed and acceleration. Those of a joint that goes steadily are exact. The others are numerical, and
//! joints of very different speeds are stepped apart, so that a fast one costs a slow one no digits.

use super::derivative::{FIRST_REACH, derivatives};
use super::estimate::precision;
use crate::geometry::turn;
use crate::kinematics::{Direction, Instant, Mechanism};
use crate::model::{DofId, Model, PerDof};
use nalgebra::DVector;
use std::collections::BTreeMap;

/// In radians or the model's unit, and seconds. On a dead centre they are not numbers.
#[derive(Clone, Copy, Default)]
pub struct JointRate {
    pub speed: f64,
    pub acceleration: f64,
    /// The acceleration's rounding error, in radians or model sizes.
    pub noise: f64,
    /// Whether it is about one of a ball's own axes, rather than of the ball's angle.
    pub is_rotation: bool,
}

/// It is `None` if nothing moves.
pub fn joint_rates(mechanism: &Mechanism, instant: &Instant) -> Option<PerDof<JointRate>> {
    let (model, paces) = (&*mechanism.model, instant.paces(mechanism, Direction::Time)?);
    let speeds = instant.steady_speeds(mechanism);
    let mut rates = PerDof::from(vec![JointRate::default(); model.dofs.len()]);
    let mut by_step = BTreeMap::<i32, Vec<DofId>>::new();
    for (id, dof) in model.dofs.iter_enumerated() {
        let together = model.ball_of(id).unwrap_or([id; 3]);
        match speeds[id].filter(|_| together.iter().all(|&id| speeds[id].is_some())) {
            Some(speed) => rates[id].speed = speed / dof.quantity.per_radian_or(1.0),
            None => by_step.entry(paces.step(together).log(8.0).floor() as i32).or_default().push(id),
        }
    }
    let mut pending: Vec<_> = by_step.values().map(Vec::as_slice).collect();
    while let Some(ids) = pending.pop() {
        let step = FIRST_REACH * paces.step(ids.iter().flat_map(|&id| model.ball_of(id).unwrap_or([id; 3])));
        let changes = |seconds: f64| {
            let later = instant.moved(mechanism, Direction::Time, seconds);
            let all = ids.iter().map(|&id| change(model, id, [instant, &later]));
            Ok((DVector::from_iterator(ids.len(), all), precision(model, &later.state)))
        };
        match derivatives(step, changes) {
            Ok([(speeds, _), (accelerations, noise)]) => {
                for (nth, &id) in ids.iter().enumerate() {
                    let [speed, acceleration] =
                        [&speeds, &accelerations].map(|all| all[nth] * model.dofs[id].quantity.choose(1.0, model.size));
                    rates[id] = JointRate { speed, acceleration, noise, is_rotation: model.ball_of(id).is_some() };
                }
            }
            // Halving finds those that are on a dead centre.
            Err(_) if ids.len() > 1 => pending.extend(ids.chunks(ids.len().div_ceil(2))),
            Err(_) => rates[ids[0]].acceleration = f64::NAN,
        }
    }
    Some(rates)
}

/// In radians or model sizes. A ball's is its turn about its own axis, which has no gimbal lock.
fn change(model: &Model, id: DofId, instants: [&Instant; 2]) -> f64 {
    let Some(angles) = model.ball_of(id) else {
        return (instants[1].state.value(id) - instants[0].state.value(id))
            / model.dofs[id].quantity.per_radian_or(model.size);
    };
    let [from, to] = instants.map(|instant| turn(angles.map(|id| instant.state.value(id)).into()));
    (from.inverse() * to).scaled_axis()[id.index() - angles[0].index()]
}

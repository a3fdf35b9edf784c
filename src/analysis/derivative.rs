//! Numerical derivatives, by Newton's forward differences.
//!
//! One-sided differences need no values from the far side of a corner or a jam. The highest difference tells whether
//! the function is smooth over the steps taken. If it is not, they are taken the other way, and then shorter.

use super::estimate::Undefined;
use nalgebra::DVector;

/// How far the fastest joint moves in the first step that is tried, in radians or spans.
pub const FIRST_REACH: f64 = 0.01;
/// What each difference, from the first on, adds to the first derivative and to the second.
const WEIGHTS: [[f64; 6]; 2] = [
    [1.0, -1.0 / 2.0, 1.0 / 3.0, -1.0 / 4.0, 1.0 / 5.0, -1.0 / 6.0],
    [0.0, 1.0, -1.0, 11.0 / 12.0, -5.0 / 6.0, 137.0 / 180.0],
];
/// The greatest sixth difference of a smooth function, beside its change over all the steps.
const ROUGHNESS: f64 = 2e-9;
const SHORTENINGS: i32 = 6;

/// Some numbers, and a bound on the rounding error of each.
pub type Sampled = (DVector<f64>, f64);

/// The first and second derivatives at 0. It fails if there is no smooth stretch on either side.
pub fn derivatives(step: f64, at: impl Fn(f64) -> Result<Sampled, Undefined>) -> Result<[Sampled; 2], Undefined> {
    let here = at(0.0)?;
    let mut steps = (0..=SHORTENINGS).flat_map(|times| [step, -step].map(|step| step / 4_f64.powi(times)));
    steps.find_map(|step| with_step(step, &here, &at)).ok_or(Undefined::DeadCentre)
}

fn with_step(step: f64, here: &Sampled, at: impl Fn(f64) -> Result<Sampled, Undefined>) -> Option<[Sampled; 2]> {
    let (mut rows, mut noise) = (vec![here.0.clone()], here.1);
    for count in 1..=6 {
        let (values, own) = at(step * f64::from(count)).ok().filter(|(values, _)| values.sum().is_finite())?;
        rows.push(values);
        noise = noise.max(own);
    }
    let change = rows.iter().map(|row| (row - &rows[0]).amax()).fold(0.0, f64::max);
    // In place, each row becomes the difference of its own order.
    for order in 1..rows.len() {
        for row in (order..rows.len()).rev() {
            rows[row] = &rows[row] - &rows[row - 1];
        }
    }
    let roughness = rows[6].amax();
    let of_order = |order: usize| {
        let (weights, scale) = (WEIGHTS[order - 1], step.powi(order as i32));
        let sum: DVector<f64> = rows[1..].iter().zip(weights).map(|(row, weight)| row * weight).sum();
        let gain: f64 = weights.into_iter().zip(1..).map(|(weight, power)| weight.abs() * 2_f64.powi(power)).sum();
        (sum / scale, (gain * noise + roughness) / scale.abs())
    };
    (roughness <= ROUGHNESS * change + 64.0 * noise).then(|| [1, 2].map(of_order))
}

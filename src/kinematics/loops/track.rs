//! Keeps loops closed along a move, on the same assembly: predict along the tangent, then correct by Newton's method.
//!
//! Two assemblies meet only at a dead centre, where the Jacobian loses rank, so a step that changes its orientation
//! has either flipped or passed through one. Such a step is halved until it is tiny. A flip then goes away, while a
//! true crossing, as of a parallelogram lying flat, is taken, straight on. A jam is a step that fails at any size.

use super::system::Gaps;
use super::{System, nudge};
use crate::kinematics::travel::{Cause, between};
use crate::model::{JointKind, Model};
use nalgebra::{Cholesky, DVector, Dyn};

/// In radians or spans, as are the next three.
const LONGEST_STEP: f64 = 0.15;
const CROSSING_STEP: f64 = 2e-4;
const SHORTEST_STEP: f64 = 1e-12;
/// The longest step where there is no tangent to go by.
const BLIND_STEP: f64 = 0.01;
/// A smaller pivot in the Jacobian's factor means a dead centre.
const DEAD_PIVOT: f64 = 3e-5;
const MOST_DEGREES: f64 = 1000.0 * 360.0;
const MOST_TRIES: usize = 1_000_000;

/// Where a move left a system.
pub struct Track {
    /// How much of the move was made.
    pub share: f64,
    pub cause: Option<Cause>,
    pub values: Vec<f64>,
    /// If it ends on a dead centre, the last values before that.
    pub approach: Option<Vec<f64>>,
}

/// Some values, and what is known of the gaps there.
struct Sample {
    values: Vec<f64>,
    gaps: Gaps,
    /// Of `JᵀJ`, over the free joints.
    factor: Option<Cholesky<f64, Dyn>>,
}

impl Sample {
    fn is_regular(&self) -> bool {
        self.has_pivots_over(DEAD_PIVOT)
    }

    fn has_pivots_over(&self, least: f64) -> bool {
        self.factor.as_ref().is_some_and(|factor| {
            let lower = factor.l_dirty();
            (0..lower.nrows()).all(|at| lower[(at, at)] > least)
        })
    }

    /// The step of the free joints that best cancels a gap.
    fn cancel(&self, gap: &DVector<f64>) -> Option<DVector<f64>> {
        let factor = self.factor.as_ref()?;
        let mut step = -self.gaps.jacobian.columns(0, factor.l_dirty().nrows()).tr_mul(gap);
        factor.solve_mut(&mut step);
        Some(step)
    }
}

impl System {
    /// Moves the drivers from their values in `from` toward those in `to`, for a share `until` of the way.
    pub fn track(&self, model: &Model, from: &[f64], to: &[f64], until: f64, approach: &Option<Vec<f64>>) -> Track {
        let start = self.load(from);
        if self.drivers.iter().all(|&joint| from[self.joints[joint]] == to[self.joints[joint]]) {
            return Track { share: until, cause: None, values: start, approach: approach.clone() };
        }
        let drive = |values: &[f64], share: f64| {
            let mut values = values.to_vec();
            self.drivers.iter().for_each(|&joint| values[joint] = between(start[joint], to[self.joints[joint]], share));
            self.follow(&mut values);
            values
        };
        let end = drive(&start, until);
        let mut track =
            Track { share: 0.0, cause: Some(Cause::TooFar(self.goal.loops[0])), values: start.clone(), approach: None };
        let is_hinge = |joint: usize| model.joint(self.joints[joint]).kind == JointKind::Hinge;
        if (0..end.len()).any(|joint| is_hinge(joint) && (end[joint] - start[joint]).abs() > MOST_DEGREES) {
            return Track { approach: approach.clone(), ..track };
        }
        let length = self.driven_distance(&start, &drive(&start, 1.0));
        let mut base =
            Some(self.sample(model, approach.clone().unwrap_or_else(|| start.clone()))).filter(Sample::is_regular);
        // Going back the way that it came onto a dead centre, it steps straight to where it was.
        let back = base.as_ref().map(|base| self.share_at(&start, &drive(&start, 1.0), &base.values));
        let mut step = back.filter(|&back| back > 0.0).unwrap_or(LONGEST_STEP / length).min(1.0);
        for _ in 0..MOST_TRIES {
            let share = (track.share + step).min(until);
            step = share - track.share;
            let landed = match &base {
                Some(base) => self.step_from(model, base, &track.values, drive(&base.values, share)),
                None => self.step_blindly(model, drive(&track.values, share), step * length),
            };
            match landed {
                Ok(sample) => {
                    (track.share, step) = (share, step * 2.0);
                    track.values.clone_from(&sample.values);
                    let is_near = |base: &Sample| self.distance(&base.values, &track.values) < LONGEST_STEP;
                    base = if sample.is_regular() { Some(sample) } else { base.filter(is_near) };
                    if share == until {
                        track.cause = None;
                        break;
                    }
                }
                Err(cause) if step * length < SHORTEST_STEP || track.share + step / 4.0 == track.share => {
                    track.cause = Some(cause.unwrap_or(Cause::Jam(self.goal.loops[0])));
                    break;
                }
                Err(_) => step /= 2.0,
            }
        }
        if let Some(Cause::Jam(jammed)) = &mut track.cause {
            *jammed = self.jammed_loop(model, drive(&track.values, track.share + 1e-3 / length));
        }
        track.approach = base.map(|base| base.values).filter(|values| *values != track.values);
        track
    }

    /// The step of each driver between two sets of values.
    fn driven_steps<'a>(&'a self, from: &'a [f64], to: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        self.drivers.iter().map(|&joint| (to[joint] - from[joint]) / self.units[joint])
    }

    fn driven_distance(&self, from: &[f64], to: &[f64]) -> f64 {
        self.driven_steps(from, to).fold(0.0, |most, step| step.abs().max(most))
    }

    /// The share of a move at which its drivers pass nearest to those of `point`.
    fn share_at(&self, from: &[f64], to: &[f64], point: &[f64]) -> f64 {
        let along =
            |other| self.driven_steps(from, to).zip(self.driven_steps(from, other)).map(|(a, b)| a * b).sum::<f64>();
        along(point) / along(to)
    }

    /// Solves for the drivers in `values`, which otherwise are those of `base`. Unless the mechanism is on a dead
    /// centre, `base` is also where it is `now`.
    fn step_from(&self, model: &Model, base: &Sample, now: &[f64], values: Vec<f64>) -> Result<Sample, Option<Cause>> {
        let step = self.driven_distance(now, &values).min(self.driven_distance(&base.values, &values));
        let mut opened = DVector::zeros(base.gaps.residual.len());
        for (&joint, step) in self.drivers.iter().zip(self.driven_steps(&base.values, &values)) {
            opened.axpy(step, &base.gaps.jacobian.column(joint), 1.0);
        }
        let values = self.advanced(&values, &base.cancel(&opened).ok_or(None)?);
        let predicted = self.distance(&base.values, &values);
        // A step so short that it cannot be halved is taken whatever a link makes of it, such as a `floor`.
        if predicted > LONGEST_STEP * 1.001 && step > SHORTEST_STEP * 4.0 {
            return Err(None);
        }
        let sample = self.correct(model, values.clone())?;
        let corrected = self.distance(&values, &sample.values);
        let is_tiny = step <= CROSSING_STEP && (predicted <= 5.0 * CROSSING_STEP || base.values != now);
        let is_sound = if sample.is_regular() {
            let free = self.free_count();
            let kept = base.gaps.jacobian.columns(0, free).tr_mul(&sample.gaps.jacobian.columns(0, free));
            corrected <= predicted / 2.0 + 1e-7 && (is_tiny || kept.determinant().is_sign_positive())
        } else {
            is_tiny && corrected < BLIND_STEP.max(predicted * 2.0)
        };
        if is_sound { Ok(sample) } else { Err(None) }
    }

    /// Leaves a dead centre that the mechanism was assembled on, where nothing tells which way to go.
    fn step_blindly(&self, model: &Model, values: Vec<f64>, step: f64) -> Result<Sample, Option<Cause>> {
        let mut found = Err(None);
        for attempt in (0..5).filter(|_| step <= BLIND_STEP) {
            let guess = self
                .advanced(&values, &nudge(self.free_count(), attempt, if attempt == 0 { 0.0 } else { step.sqrt() }));
            found = self.correct(model, self.close(model, guess).0).and_then(|sample| {
                if self.distance(&values, &sample.values) <= LONGEST_STEP { Ok(sample) } else { Err(None) }
            });
            if found.is_ok() {
                break;
            }
        }
        found
    }

    /// Newton's method, for as long as the gaps shrink quickly.
    fn newton(&self, model: &Model, values: Vec<f64>) -> Sample {
        let mut sample = self.sample(model, values);
        loop {
            let gap = sample.gaps.residual.norm();
            // On a dead centre the values are only as good as the square root of the gap.
            let enough = if sample.has_pivots_over(0.02) { 1e-11 } else { 1e-14 };
            let step = (gap > self.tolerance.min(enough)).then(|| sample.cancel(&sample.gaps.residual)).flatten();
            let Some(step) = step else { return sample };
            let next = self.sample(model, self.advanced(&sample.values, &step));
            if next.gaps.residual.norm() < gap * 0.7 { sample = next } else { return sample }
        }
    }

    fn correct(&self, model: &Model, values: Vec<f64>) -> Result<Sample, Option<Cause>> {
        let sample = self.newton(model, values);
        match self.over_limit(&sample.values) {
            Some(id) => Err(Some(Cause::Limit(id))),
            None if sample.gaps.residual.norm() <= self.tolerance => Ok(sample),
            None => Err(None),
        }
    }

    fn sample(&self, model: &Model, values: Vec<f64>) -> Sample {
        let gaps = self.gaps(model, &values);
        let free = gaps.jacobian.columns(0, self.free_count());
        let mut square = nalgebra::DMatrix::from_diagonal_element(free.ncols(), free.ncols(), 1e-14);
        // Most of the Jacobian is zero, and Cholesky reads only the lower half.
        let mut filled = Vec::with_capacity(8);
        for row in free.row_iter() {
            filled.clear();
            for (column, &slope) in row.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
                filled.push((column, slope));
                filled.iter().for_each(|&(earlier, other)| square[(column, earlier)] += slope * other);
            }
        }
        Sample { values, factor: square.cholesky(), gaps }
    }

    /// The loop that gives way when the drivers are forced a little past a jam.
    fn jammed_loop(&self, model: &Model, forced: Vec<f64>) -> usize {
        self.widest_gap(&self.gaps(model, &self.close(model, forced).0)).0
    }
}

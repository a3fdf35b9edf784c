//! A movement, cut into steps that are short enough for a few samples to tell all that happens in them.

use crate::diagnostic::{Checked, Diagnostic};
use crate::expression::Enclosure;
use crate::geometry::proximity::SAMPLES;
use crate::kinematics::{Mechanism, Playback, Posing, Sampler, State};
use crate::limits::{CLASH_POSES, CLASH_STEPS, Limit};
use crate::model::{Coupling, DofId, Frames};
use std::{cell::Cell, rc::Rc};

/// The most degrees that a joint turns in a step.
const MOST_TURN: f64 = 12.0;
/// However many steps are asked for, the first cut is into this many.
const FIRST_STEPS: std::ops::RangeInclusive<usize> = 16..=4096;
/// A link may stray from its samples by this many radians, or model sizes, before a step is cut for it.
const STRAY: f64 = 1e-3;
/// The least fraction of the way between two samples that such a link is bounded over.
const SHORTEST_STRETCH: f64 = 1.0 / 64.0;
/// As a fraction of the course. What changes within so short a step is a jump.
const SHORTEST: f64 = 1e-8;

/// A pose on the way.
pub struct Waypoint {
    /// The time, or the swept joint's value.
    pub at: f64,
    pub frames: Frames,
    sampler: Sampler,
}

impl Waypoint {
    pub fn state(&self) -> &State {
        &self.sampler.state
    }
}

/// Evenly spaced samples.
pub struct CourseStep(pub [Rc<Waypoint>; SAMPLES]);

impl CourseStep {
    pub fn first(&self) -> &Waypoint {
        &self.0[0]
    }

    pub fn middle(&self) -> &Waypoint {
        &self.0[SAMPLES / 2]
    }

    pub fn last(&self) -> &Waypoint {
        &self.0[SAMPLES - 1]
    }

    pub fn length(&self) -> f64 {
        (self.last().at - self.first().at).abs()
    }

    fn values(&self, id: DofId) -> [f64; SAMPLES] {
        self.0.each_ref().map(|sample| sample.state().value(id))
    }
}

enum CourseKind {
    Joint(DofId),
    Time(Playback),
}

pub struct Course<'a> {
    mechanism: &'a Mechanism,
    start: Sampler,
    along: CourseKind,
    pub ends: [f64; 2],
    steps: usize,
    /// It is asked at each pose, and may end the check.
    pub is_wanted: &'a dyn Fn() -> bool,
    poses: Cell<usize>,
    curved_links: Vec<&'a Coupling>,
}

impl<'a> Course<'a> {
    pub fn of_joint(
        mechanism: &'a Mechanism,
        mut state: State,
        swept: DofId,
        ends: [f64; 2],
        steps: usize,
    ) -> Checked<Self> {
        let (leader, _) = mechanism.model.setting(swept, ends[0]).and(mechanism.model.setting(swept, ends[1]))?;
        state.hold(leader);
        Ok(Self::new(mechanism, Sampler::along_dof(state, leader), CourseKind::Joint(swept), ends, steps))
    }

    pub fn posed(mechanism: &'a Mechanism, posing: &Posing, ends: [f64; 2], steps: usize) -> Checked<Self> {
        let (state, playback) = mechanism.pose_to_play(posing, true)?;
        Ok(Self::of_time(mechanism, state, playback, ends, steps))
    }

    pub fn of_time(mechanism: &'a Mechanism, state: State, playback: Playback, ends: [f64; 2], steps: usize) -> Self {
        Self::new(mechanism, Sampler::in_time(state, playback.clone()), CourseKind::Time(playback), ends, steps)
    }

    fn new(mechanism: &'a Mechanism, start: Sampler, along: CourseKind, ends: [f64; 2], steps: usize) -> Self {
        let curved_links = mechanism.model.couplings.iter().filter(|link| link.affine().is_none()).collect();
        let steps = steps.clamp(*FIRST_STEPS.start(), *FIRST_STEPS.end());
        Self { mechanism, start, along, ends, steps, is_wanted: &|| true, poses: Cell::new(0), curved_links }
    }

    /// A fraction of its length, but no less than its positions can tell apart.
    pub fn fraction(&self, fraction: f64) -> f64 {
        let [from, to] = self.ends;
        (fraction * (to - from).abs()).max(1e-14 * from.abs().max(to.abs()))
    }

    /// The nearest position that is on the course.
    pub fn clamp(&self, at: f64) -> f64 {
        at.clamp(self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]))
    }

    pub fn first(&self) -> Checked<Rc<Waypoint>> {
        self.go(self.start.clone(), self.ends[0])
    }

    /// The pose at a position. It is come to from one nearby, so that loops keep their assembly.
    pub fn sample(&self, from: &Waypoint, at: f64) -> Checked<Rc<Waypoint>> {
        self.go(from.sampler.clone(), at)
    }

    fn go(&self, mut sampler: Sampler, at: f64) -> Checked<Rc<Waypoint>> {
        self.poses.update(|poses| poses + 1);
        within(CLASH_POSES, self.poses.get() as f64)?;
        if !(self.is_wanted)() {
            return Err(Diagnostic::echo());
        }
        let model = &self.mechanism.model;
        let position = if let CourseKind::Joint(id) = self.along { model.setting(id, at)?.1 } else { at };
        sampler.seek(self.mechanism, position).map_err(|stop| stop.explain(model))?;
        Ok(Rc::new(Waypoint { at, frames: self.mechanism.world_frames(&sampler.state), sampler }))
    }

    /// Shows `visit` each step in turn.
    pub fn for_each_step(&self, mut visit: impl FnMut(&CourseStep) -> Checked<()>) -> Checked<()> {
        let (mut last, mut count) = (self.first()?, 0.0);
        for end in self.breaks()? {
            let from = last.at;
            let mut samples = [(); SAMPLES].map(|()| last.clone());
            for (nth, sample) in samples.iter_mut().enumerate().skip(1) {
                let at = if nth == SAMPLES - 1 { end } else { from + (end - from) * nth as f64 / (SAMPLES - 1) as f64 };
                last = self.sample(&last, at)?;
                *sample = last.clone();
            }
            let mut pending = vec![CourseStep(samples)];
            while let Some(step) = pending.pop() {
                let turn = self.greatest_turn(&step);
                within(CLASH_STEPS, count + turn / MOST_TURN)?;
                if (turn > MOST_TURN || self.may_hide_a_bump(&step)) && step.length() > self.fraction(SHORTEST) {
                    pending.extend(self.halves(&step)?.into_iter().rev());
                } else {
                    count += 1.0;
                    visit(&step)?;
                }
            }
        }
        Ok(())
    }

    pub fn halves(&self, CourseStep([a, b, c, d, e]): &CourseStep) -> Checked<[CourseStep; 2]> {
        let half = |[a, b, c]: [&Rc<Waypoint>; 3]| {
            let between = |from: &Waypoint, to: &Waypoint| self.sample(from, f64::midpoint(from.at, to.at));
            Ok(CourseStep([a.clone(), between(a, b)?, b.clone(), between(b, c)?, c.clone()]))
        };
        Ok([half([a, b, c])?, half([c, d, e])?])
    }

    /// Where the first steps end: at each key of a motion, and so often that no joint runs there and back unseen.
    fn breaks(&self) -> Checked<Vec<f64>> {
        let (model, [from, to]) = (&self.mechanism.model, self.ends);
        let (mut steps, mut keys) = (self.steps as f64, Vec::new());
        match &self.along {
            &CourseKind::Joint(id) => {
                steps = steps.max(model.dofs[id].quantity.choose((to - from).abs() / MOST_TURN, 0.0))
            }
            CourseKind::Time(playback) => {
                for (id, speed) in playback.runners(model) {
                    let dof = &model.dofs[id];
                    let stride = (dof.range.high - dof.range.low).min(dof.quantity.choose(MOST_TURN, f64::INFINITY));
                    steps = steps.max(((to - from) * speed / stride).abs());
                }
                keys.extend(playback.keys_between(model, from, to).take(CLASH_STEPS.most).map(|(time, _)| time));
            }
        }
        within(CLASH_STEPS, steps + keys.len() as f64)?;
        let steps = steps.ceil();
        keys.extend((1..steps as usize).map(|step| from + (to - from) * step as f64 / steps).chain([to]));
        keys.sort_by(|a, b| (a - from).abs().total_cmp(&(b - from).abs()));
        keys.dedup();
        Ok(keys)
    }

    fn greatest_turn(&self, step: &CourseStep) -> f64 {
        let turn = |(id, dof): (DofId, &crate::model::Dof)| {
            let values = nalgebra::SVector::from(step.values(id));
            dof.quantity.choose(values.max() - values.min(), 0.0)
        };
        let root = |nth: usize| nalgebra::SVector::from(step.0.each_ref().map(|at| at.state().root_values()[nth]));
        let of_root = (3..6).map(root).map(|angles| angles.max() - angles.min());
        self.mechanism.model.dofs.iter_enumerated().map(turn).chain(of_root).fold(0.0, f64::max)
    }

    /// Whether a link's formula might take values beyond those of two neighbouring samples, by interval arithmetic.
    fn may_hide_a_bump(&self, step: &CourseStep) -> bool {
        let model = &self.mechanism.model;
        let mut values =
            vec![Enclosure::moving(0.0, 0.0); if self.curved_links.is_empty() { 0 } else { model.dofs.len() }];
        self.curved_links.iter().any(|link| {
            let (own, leaders) = (step.values(link.follower), Vec::from_iter(link.leaders()));
            let allowed = STRAY * model.dofs[link.follower].quantity.per_radian_or(model.size);
            // The bounds are loose over a long stretch, and halving it for the formula alone costs little.
            let mut pending = Vec::from_iter((0..SAMPLES - 1).map(|nth| (nth, [0.0, 1.0])));
            while let Some((nth, [from, to])) = pending.pop() {
                for &id in &leaders {
                    let [first, second] = [nth, nth + 1].map(|nth| step.0[nth].state().value(id));
                    values[id.index()] =
                        Enclosure::moving(first + (second - first) * from, first + (second - first) * to);
                }
                let [least, most] = link.formula.enclose(&values).bounds();
                if (own[nth].min(own[nth + 1]) - least).max(most - own[nth].max(own[nth + 1])) > allowed {
                    if to - from < SHORTEST_STRETCH {
                        return true;
                    }
                    pending.extend([(nth, [from, f64::midpoint(from, to)]), (nth, [f64::midpoint(from, to), to])]);
                }
            }
            false
        })
    }
}

fn within(limit: Limit, count: f64) -> Checked<()> {
    let fault = || Diagnostic::error(format!("checking this movement would pass {limit}"));
    if limit.is_passed_by(count) { Err(fault().hint("check a shorter stretch of it with `--sweep`")) } else { Ok(()) }
}

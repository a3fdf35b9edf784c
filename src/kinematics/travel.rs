//! Moving driven joints along a straight line, with links and loops following, until something stops them.

use super::State;
use super::loops::{self, System, Track};
use crate::diagnostic::{Checked, Diagnostic, list, number};
use crate::model::{Drive, Link, Model, ObjectId};

/// Why a move ended early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// This joint is at its limit, or its formula has no value beyond.
    Limit(ObjectId),
    /// The loop with this index cannot follow.
    Jam(usize),
    /// The move would take the loop with this index through too many turns.
    TooFar(usize),
}

/// A move that ended early.
#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    cause: Cause,
    /// How much of the move was made.
    share: f64,
    /// The joints that were moving, and how far they got.
    reached: Vec<(ObjectId, f64)>,
}

impl Stop {
    pub fn explain(&self, model: &Model) -> Diagnostic {
        let at = |&(id, value): &(ObjectId, f64)| {
            format!("`{}` = {}", model.joint(id).name, number(if value.abs() < 1e-6 { 0.0 } else { value }))
        };
        let at = self.reached.iter().take(6).map(at).collect::<Vec<_>>().join(", ");
        match self.cause {
            Cause::Jam(index) => {
                let closed = &model.loops[index];
                let fault = closed.place.error(format!("the loop `{}` cannot follow past {at}", closed.name));
                let is_held = |id: &ObjectId| {
                    model.drives[*id] == Drive::Direct && self.reached.iter().all(|(moved, _)| moved != id)
                };
                let held = list(
                    loops::chains(model, &closed.ends)
                        .concat()
                        .into_iter()
                        .filter(is_held)
                        .map(|id| &*model.joint(id).name),
                );
                let hint = format!("if it should move from here, {held} may need to be `Free`");
                if self.share < 1e-6 && !held.is_empty() { fault.hint(hint) } else { fault }
            }
            Cause::TooFar(index) => model.loops[index].place.error(format!(
                "this move takes the loop `{}` past the limit of 1,000 turns at once",
                model.loops[index].name
            )),
            Cause::Limit(id) => {
                let (joint, place) = (model.joint(id), &model.objects[id].place);
                if joint.limits.is_bounded() {
                    place.error(format!("the limits of `{}`, {}, stop the move at {at}", joint.name, joint.limits))
                } else {
                    place.error(format!("`{}` has no finite value past {at}", joint.name))
                }
            }
        }
    }
}

/// A model's links and loops, arranged for moving it.
pub struct Solver {
    /// Groups of loops that share no free joint, so that each is solved alone.
    pub systems: Vec<System>,
    /// The links that no loop's free joint leads, by index and in order.
    open_links: Vec<usize>,
    /// Whether a follower could leave its limits and come back within one move.
    has_bent_links: bool,
}

impl Solver {
    /// With `included_only`, it heeds just the links and loops that came with included models.
    pub fn new(model: &Model, included_only: bool) -> Checked<Self> {
        let (systems, open_links) = loops::group(model, included_only)?;
        let has_bent_links = open_links.iter().any(|&link| model.links[link].formula.straight().is_none());
        Ok(Self { systems, open_links, has_bent_links })
    }

    /// Sets the followers that loops do not move. Returns the first link that puts one outside its limits.
    pub fn follow<'a>(&self, model: &'a Model, values: &mut [f64]) -> Option<&'a Link> {
        let mut broken = None;
        for link in self.open_links.iter().map(|&link| &model.links[link]) {
            values[link.follower] = link.formula.evaluate(values);
            if !model.joint(link.follower).limits.holds(values[link.follower]) {
                broken = broken.or(Some(link));
            }
        }
        broken
    }

    pub fn travel(&self, model: &Model, state: &mut State, targets: &[(ObjectId, f64)]) -> Result<(), Stop> {
        if let Some(&(id, _)) = targets.iter().find(|(id, value)| !(value - state.values[*id]).is_finite()) {
            return Err(Stop { cause: Cause::Limit(id), share: 0.0, reached: vec![(id, state.values[id])] });
        }
        let from = state.values.clone();
        let mut to = from.clone();
        targets.iter().for_each(|&(id, value)| to[id] = value);
        if !self.systems.is_empty() {
            self.follow(model, &mut to);
        }
        let go = |values: &mut [f64], share: f64| {
            targets.iter().for_each(|&(id, _)| values[id] = between(from[id], to[id], share));
            self.follow(model, values).map(|link| Cause::Limit(link.follower))
        };
        let looks = self.looks(targets.iter().map(|&(id, value)| (value - from[id]).abs()).fold(0.0, f64::max));
        let (mut share, mut cause) = first_limit(looks, |share| go(&mut state.values, share));
        let track =
            |index: usize, until: f64| self.systems[index].track(model, &from, &to, until, &state.approaches[index]);
        let mut tracks: Vec<Track> = Vec::with_capacity(self.systems.len());
        for index in 0..self.systems.len() {
            let track = track(index, share);
            if track.cause.is_some() {
                (share, cause) = (track.share, track.cause);
            }
            tracks.push(track);
        }
        // Loops that ran ahead of the one that jammed go only as far as it did.
        for (index, ahead) in tracks.iter_mut().enumerate().filter(|(_, ahead)| ahead.share > share) {
            *ahead = track(index, share);
        }
        go(&mut state.values, share);
        for ((system, track), approach) in self.systems.iter().zip(tracks).zip(&mut state.approaches) {
            system.store(&track.values, &mut state.values);
            *approach = track.approach;
        }
        let Some(cause) = cause else { return Ok(()) };
        let mut moving: Vec<_> = targets.iter().map(|&(id, _)| id).filter(|&id| from[id] != to[id]).collect();
        moving.sort_unstable();
        moving.dedup();
        Err(Stop { cause, share, reached: moving.into_iter().map(|id| (id, state.values[id])).collect() })
    }

    /// How often the limits must be looked at along a move of this many degrees or units.
    fn looks(&self, length: f64) -> u32 {
        const DEGREES_APART: f64 = 2.3;
        let affordable = 2e6 / self.open_links.len() as f64;
        if self.has_bent_links { (length / DEGREES_APART).min(affordable).max(8.0).ceil() as u32 } else { 1 }
    }

    /// For the joints of loops that rest on a dead centre, their values just before.
    pub fn approach(&self, state: &State) -> Vec<(ObjectId, f64)> {
        let systems = self.systems.iter().zip(&state.approaches);
        systems
            .flat_map(|(system, approach)| system.joints.iter().copied().zip(approach.iter().flatten().copied()))
            .collect()
    }

    /// Takes over such values, from another arrangement of the same loops.
    pub fn adopt_approach(&self, model: &Model, state: &mut State, before: &[(ObjectId, f64)]) {
        let mut earlier = state.values.clone();
        before.iter().for_each(|&(id, value)| earlier[id] = value);
        for (system, approach) in self.systems.iter().zip(&mut state.approaches) {
            let (now, mut guess) = (system.load(&state.values), system.load(&earlier));
            if guess != now {
                system.follow(&mut guess);
                let (closed, gap) = system.close(model, guess);
                *approach = (gap <= system.tolerance && system.distance(&closed, &now) < 0.15).then_some(closed);
            }
        }
    }
}

/// The greatest share of a move before which `fault_at` finds nothing wrong.
fn first_limit(looks: u32, mut fault_at: impl FnMut(f64) -> Option<Cause>) -> (f64, Option<Cause>) {
    let share = |look: u32| f64::from(look) / f64::from(looks);
    let Some((look, mut cause)) = (1..=looks).find_map(|look| Some((look, fault_at(share(look))?))) else {
        return (1.0, None);
    };
    let (mut good, mut bad) = (share(look - 1), share(look));
    for _ in 0..48 {
        let middle = f64::midpoint(good, bad);
        match fault_at(middle) {
            Some(found) => (bad, cause) = (middle, found),
            None => good = middle,
        }
    }
    (good, Some(cause))
}

/// Exactly `to` at a share of 1.
pub fn between(from: f64, to: f64, share: f64) -> f64 {
    if share == 1.0 { to } else { from + (to - from) * share }
}

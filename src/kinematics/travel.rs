//! Moving driven joints along a straight line, with couplings and loops following, until something stops them.

use super::followers::{Follower, Followers, lerp};
use super::loops::{self, System, Tracked};
use super::state::State;
use super::stop::{Cause, Stop};
use crate::diagnostic::Checked;
use crate::geometry::{Vector, turn};
use crate::model::{Coupling, DofId, Drive, Joint, Model, PerDof, ball};
use std::collections::BTreeMap;

/// A model's couplings and loops, arranged for moving it.
#[derive(Clone)]
pub struct Solver {
    /// Groups of loops that share no free joint, so that each is solved alone.
    pub systems: Vec<System>,
    /// The followers that no loop's free joint leads.
    pub followers: Followers,
    /// For each free joint, its system.
    system_of: foldhash::HashMap<DofId, usize>,
    /// For each joint, whether it leads a loop or a non-linear coupling, so that the way to a value matters too.
    pub is_path_dependent: PerDof<bool>,
    /// The angles of the balls that loops move as rotations.
    pub rotations: foldhash::HashSet<DofId>,
    /// The angles of the driven balls that lead loops, but no coupling.
    balls: Vec<[DofId; 3]>,
}

impl Solver {
    /// With `included_only`, it heeds just the couplings and loops that came with included models.
    pub fn new(model: &Model, included_only: bool) -> Checked<Self> {
        let (systems, open_couplings) = loops::group(model, included_only)?;
        let followers =
            open_couplings.into_iter().map(|coupling| &model.couplings[coupling]).map(|coupling| Follower {
                index: coupling.follower.index(),
                formula: coupling.formula.clone(),
                limits: model.dofs[coupling.follower].limits,
            });
        let numbered = systems.iter().zip(0..);
        let system_of = numbered.flat_map(|(system, index)| system.goal.free.iter().map(move |&id| (id, index)));
        let mut is_path_dependent = PerDof::from(vec![false; model.dofs.len()]);
        systems.iter().flat_map(|system| &system.equations.dofs).for_each(|&id| is_path_dependent[id] = true);
        for coupling in model.couplings.iter().rev() {
            if is_path_dependent[coupling.follower] || coupling.affine().is_none() {
                coupling.leaders().for_each(|leader| is_path_dependent[leader] = true);
            }
        }
        let mut balls: Vec<_> = model.joints.iter().filter_map(Joint::ball_angles).collect();
        balls.retain(|angles| angles.iter().all(|&id| is_path_dependent[id] && model.dofs[id].drive == Drive::Direct));
        if !balls.is_empty() {
            let leaders: foldhash::HashSet<_> = model.couplings.iter().flat_map(Coupling::leaders).collect();
            balls.retain(|angles| !angles.iter().any(|id| leaders.contains(id)));
        }
        let rotations = systems
            .iter()
            .flat_map(|system| system.equations.rotations.0.as_flattened().iter().map(|&column| system.dof(column)));
        Ok(Self {
            rotations: rotations.collect(),
            balls,
            followers: followers.collect(),
            system_of: system_of.collect(),
            is_path_dependent,
            systems,
        })
    }

    /// The same, which no limit stops.
    pub fn without_limits(&self) -> Self {
        let systems = self.systems.iter().map(System::without_limits).collect();
        Self { systems, followers: self.followers.without_limits(), ..self.clone() }
    }

    /// Some joints and all that set them, depth first, with the systems that are met on the way.
    pub fn sources(&self, model: &Model, joints: impl IntoIterator<Item = DofId>) -> (Vec<DofId>, Vec<&System>) {
        let (mut is_seen, mut is_met) = (PerDof::from(vec![false; model.dofs.len()]), vec![false; self.systems.len()]);
        let (mut found, mut met) = (Vec::new(), Vec::new());
        let mut pending = Vec::from_iter(joints);
        pending.reverse();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut is_seen[id], true) {
                continue;
            }
            found.push(id);
            pending
                .extend(model.dofs[id].coupling.into_iter().flat_map(|coupling| model.couplings[coupling].leaders()));
            if let Some(&index) = self.system_of.get(&id).filter(|&&index| !std::mem::replace(&mut is_met[index], true))
            {
                let system = &self.systems[index];
                met.push(system);
                pending.extend(system.driver_dofs().rev());
            }
        }
        (found, met)
    }

    /// The directly driven joints among those sources.
    pub fn drivers(&self, model: &Model, joints: impl IntoIterator<Item = DofId>) -> Vec<DofId> {
        let mut drivers = self.sources(model, joints).0;
        drivers.retain(|&id| model.dofs[id].drive == Drive::Direct);
        drivers
    }

    /// Gives each ball that leads a loop the angles nearest to its targets, for the rotation that it has. A straight
    /// move to them then goes the short way round.
    pub fn renumber_balls(&self, state: &mut State, targets: &BTreeMap<DofId, f64>) {
        for angles in self.balls.iter().filter(|angles| angles.iter().any(|id| targets.contains_key(id))) {
            let now = Vector::from(angles.map(|id| state.values[id]));
            let near =
                ball::angles_near(turn(now), angles.map(|id| *targets.get(&id).unwrap_or(&state.values[id])).into());
            let is_stray =
                |(id, &angle): (&DofId, &f64)| !targets.contains_key(id) && (angle - state.values[*id]).abs() > 1e-9;
            if (near - now).amax() > 1e-6 && !angles.iter().zip(&near).any(is_stray) {
                angles.iter().zip(&near).for_each(|(&id, &angle)| state.values[id] = angle);
            }
        }
    }

    pub fn travel(&self, model: &Model, state: &mut State, targets: &[(DofId, f64)]) -> Result<(), Stop> {
        if let Some(&(id, _)) = targets.iter().find(|(id, value)| !(value - state.values[*id]).is_finite()) {
            return Err(Stop { cause: Cause::Limit(id), fraction: 0.0, moved: vec![(id, [state.values[id]; 2])] });
        }
        let from = state.values.clone();
        let mut to = from.clone();
        targets.iter().for_each(|&(id, value)| to[id] = value);
        let limit = self.followers.first_limit(&from.raw, &to.raw);
        let (mut fraction, mut cause) =
            limit.map_or((1.0, None), |(fraction, id)| (fraction, Some(Cause::Limit(id.into()))));
        if !self.systems.is_empty() {
            self.followers.follow(&mut to.raw);
        }
        let track = |index: usize, until: f64| {
            loops::track(model, &self.systems[index], [&from, &to], until, state.approaches[index].as_deref())
        };
        let mut tracks: Vec<Tracked> = Vec::with_capacity(self.systems.len());
        for index in 0..self.systems.len() {
            let track = track(index, fraction);
            if track.cause.is_some() {
                (fraction, cause) = (track.fraction, track.cause);
            }
            tracks.push(track);
        }
        // Loops that ran ahead of the one that jammed go only as far as it did.
        for (index, ahead) in tracks.iter_mut().enumerate().filter(|(_, ahead)| ahead.fraction > fraction) {
            *ahead = track(index, fraction);
        }
        targets.iter().for_each(|&(id, _)| state.values[id] = lerp(from[id], to[id], fraction));
        self.followers.follow(&mut state.values.raw);
        for ((system, track), approach) in self.systems.iter().zip(tracks).zip(&mut state.approaches) {
            system.store(&track.values, &mut state.values);
            *approach = track.approach;
        }
        let Some(cause) = cause else { return Ok(()) };
        let mut moving: Vec<_> = targets.iter().map(|&(id, _)| id).filter(|&id| from[id] != to[id]).collect();
        moving.sort_unstable();
        moving.dedup();
        Err(Stop { cause, fraction, moved: moving.into_iter().map(|id| (id, [from[id], state.values[id]])).collect() })
    }

    /// For the joints of loops that rest on a dead centre, their values just before.
    pub fn approach(&self, state: &State) -> Vec<(DofId, f64)> {
        let systems = self.systems.iter().zip(&state.approaches);
        systems
            .flat_map(|(system, approach)| {
                system.equations.dofs.iter().copied().zip(approach.iter().flatten().copied())
            })
            .collect()
    }

    /// Takes over such values, from another arrangement of the same loops.
    pub fn adopt_approach(&self, model: &Model, state: &mut State, before: &[(DofId, f64)]) {
        let mut earlier = state.values.clone();
        before.iter().for_each(|&(id, value)| earlier[id] = value);
        for (system, approach) in self.systems.iter().zip(&mut state.approaches) {
            let (now, mut guess) = (system.load(&state.values), system.load(&earlier));
            if guess != now {
                system.follow(&mut guess);
                let (closed, gap) = loops::close(model, system, guess);
                *approach = (gap <= system.loose_tolerance && system.distance(&closed, &now) < 0.15).then_some(closed);
            }
        }
    }
}

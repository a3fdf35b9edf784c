//! Where a motion has its joints.

use super::Mechanism;
use super::followers::lerp;
use super::playback::{Playback, Played};
use super::recording::Recording;
use super::state::State;
use crate::geometry::Vector;
use crate::model::{Coupling, DofId, Model, Range, Setting, ball};
use std::collections::BTreeMap;

impl Playback {
    /// Writes where the motion has each of its joints now into `targets`, and sets the state's shading or root.
    pub fn aim(&self, mechanism: &Mechanism, state: &mut State, targets: &mut BTreeMap<DofId, f64>) {
        match &self.played {
            Some(Played::Motion(index)) => {
                self.aim_between(mechanism, state, mechanism.model.motions[*index].between(self.time), targets)
            }
            Some(Played::Recording(recording)) => {
                self.aim_at_values(recording, &recording.values_at(self.time), state, targets)
            }
            None => {}
        }
    }

    /// The same at a key or a row, which may share its time with another.
    pub(super) fn aim_at_key(
        &self,
        mechanism: &Mechanism,
        state: &mut State,
        key: usize,
        targets: &mut BTreeMap<DofId, f64>,
    ) {
        match self.recording() {
            Some(recording) => self.aim_at_values(recording, recording.table.row(key), state, targets),
            None => self.aim_between(mechanism, state, (key, key, 0.0), targets),
        }
    }

    fn aim_at_values(
        &self,
        recording: &Recording,
        values: &[f64],
        state: &mut State,
        targets: &mut BTreeMap<DofId, f64>,
    ) {
        let played = recording.dofs.iter().filter(|(id, _)| !self.held.contains(id));
        targets.extend(played.map(|(&id, &channel)| (id, values[channel])));
        (state.root, state.is_recorded) = (recording.root_of(values), true);
    }

    /// The same at a fraction of the way from one key to another.
    fn aim_between(
        &self,
        mechanism: &Mechanism,
        state: &mut State,
        (before, after, fraction): (usize, usize, f64),
        targets: &mut BTreeMap<DofId, f64>,
    ) {
        let model = &mechanism.model;
        let Some((motion, named)) = self.motion().map(|motion| (&model.motions[motion], model.set_by(motion))) else {
            return;
        };
        let [before, after] = [before, after].map(|key| model.overlay(motion.keys[key].poses.iter().copied()));
        // The shortest turn may graze the limits of a ball.
        let limited = |(id, value)| (id, model.ball_of(id).map_or(value, |_| model.dofs[id].range.clamp(value)));
        targets.extend(self.values_between(mechanism, [&before, &after], fraction).map(limited));
        if named.shading.is_some() {
            let shading = |key: &Setting| key.shading.or(model.view.shading).unwrap_or(1.0);
            state.shading = Some(lerp(shading(&before), shading(&after), fraction));
        }
    }

    /// The values that the motion gives its joints at a fraction of the way between two poses, or beyond them.
    pub(super) fn values_between<'a>(
        &'a self,
        mechanism: &'a Mechanism,
        poses: [&'a Setting; 2],
        fraction: f64,
    ) -> impl Iterator<Item = (DofId, f64)> + 'a {
        let model = &*mechanism.model;
        let value = |pose: &Setting, id: DofId| pose.values.get(&id).copied().unwrap_or(mechanism.start.values[id]);
        let is_set = move |id: &DofId| self.sets(model, *id) && !self.held.contains(id);
        self.dofs(model).filter(is_set).map(move |id| {
            let ball = model.ball_of(id).filter(|angles| angles.iter().all(is_set));
            let turned = ball.and_then(|angles| {
                let [from, to] = poses.map(|pose| angles.map(|id| value(pose, id)).into());
                let nth = id.index() - angles[0].index();
                may_turn_shortest(model, angles, from, to).then(|| ball::shortest_turn(from, to, fraction)[nth])
            });
            (id, turned.unwrap_or_else(|| lerp(value(poses[0], id), value(poses[1], id), fraction)))
        })
    }
}

/// Whether the shortest turn keeps within a ball's limits, and spares its followers a jump in its angles.
fn may_turn_shortest(model: &Model, angles: [DofId; 3], from: Vector, to: Vector) -> bool {
    const STEPS: usize = 24;
    let ranges = angles.map(|id| model.dofs[id].range);
    let leads = || model.couplings.iter().flat_map(Coupling::leaders).any(|leader| angles.contains(&leader));
    if ranges == [Range::ALL; 3] && !leads() {
        return true;
    }
    let path: [_; STEPS + 1] = std::array::from_fn(|step| ball::shortest_turn(from, to, step as f64 / STEPS as f64));
    path.iter().all(|angles| angles.iter().zip(ranges).all(|(&angle, range)| range.holds(angle)))
        && path.windows(2).all(|pair| (pair[1] - pair[0]).amax() < 90.0)
}

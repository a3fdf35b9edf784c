//! Inverse kinematics. It only ever drives joints as a user could, so limits and assemblies hold throughout.

use super::loops::{Goal, Slope, System, descend, nudge};
use super::{Mechanism, State};
use crate::diagnostic::{Checked, Diagnostic, number};
use crate::geometry::Point;
use crate::model::{Attachment, Drive, Model, ObjectId};
use nalgebra::DVector;

/// As a share of the model's size.
const NEAR_ENOUGH: f64 = 1e-6;

pub fn is_at(mechanism: &Mechanism, state: &State, object: ObjectId, target: Point) -> bool {
    (mechanism.frames(state)[object] * Point::origin() - target).norm() <= NEAR_ENOUGH * mechanism.model.size
}

/// Brings an object's pivot to `target`, from other starts too if this one leads nowhere.
pub fn reach(mechanism: &Mechanism, state: &mut State, object: ObjectId, target: Point) -> Checked<()> {
    let model = &mechanism.model;
    if is_at(mechanism, state, object, target) {
        return Ok(());
    }
    let arm = Arm::new(mechanism, Attachment { object: Some(object), point: Point::origin() }, target);
    let attempts = if arm.system.drivers.len() > 1000 { 3 } else { 40 };
    let mut nearest = (state.clone(), f64::INFINITY);
    for attempt in 0..attempts {
        let start = arm.advance(state, &nudge(arm.system.drivers.len(), attempt, (attempt as f64 * 0.15).min(3.0)));
        let (end, distance) = arm.approach(start, 1e-9 * model.size);
        if distance < nearest.1 {
            nearest = (end, distance);
        }
        if nearest.1 <= 0.99 * NEAR_ENOUGH * model.size {
            *state = nearest.0;
            return Ok(());
        }
    }
    let name = &model.objects[object].name;
    let written = |point: Point| point.iter().map(|&value| number(value)).collect::<Vec<_>>().join(",");
    let came = mechanism.frames(&nearest.0)[object] * Point::origin();
    let distance = number((came - target).norm());
    let message =
        format!("`{name}` cannot reach {}: it came within {distance}{}", written(target), model.unit.suffix());
    let hint = if arm.system.drivers.is_empty() {
        "no drivable joint moves it".into()
    } else {
        format!("the nearest point is {}", written(came))
    };
    Err(Diagnostic::error(message).hint(hint))
}

pub fn pull(mechanism: &Mechanism, state: &mut State, point: Attachment, target: Point) {
    let arm = Arm::new(mechanism, point, target);
    // The nudge bends an arm that is straight, and is too small to see.
    let start = arm.advance(state, &nudge(arm.system.drivers.len(), 1, 1e-4));
    *state = arm.approach(start, 1e-5 * mechanism.model.size).0;
}

pub fn drivers_of(mechanism: &Mechanism, object: ObjectId) -> Vec<ObjectId> {
    let model = &mechanism.model;
    let ancestors = std::iter::successors(Some(object), |&id| model.objects[id].parent);
    let mut drivers = sources(mechanism, ancestors).0;
    drivers.retain(|&id| model.drives[id] == Drive::Direct);
    drivers
}

/// Some joints and all that set them, depth first, with the systems that are met on the way.
fn sources(mechanism: &Mechanism, joints: impl Iterator<Item = ObjectId>) -> (Vec<ObjectId>, Vec<&System>) {
    let model = &mechanism.model;
    let systems = &mechanism.solver.systems;
    let system_of: foldhash::HashMap<ObjectId, usize> = systems
        .iter()
        .zip(0..)
        .flat_map(|(system, index)| system.goal.free.iter().map(move |&id| (id, index)))
        .collect();
    let link_of = links_by_follower(model);
    let (mut is_seen, mut is_met) = (vec![false; model.objects.len()], vec![false; systems.len()]);
    let (mut found, mut met) = (Vec::new(), Vec::new());
    let mut pending: Vec<_> = joints.collect();
    pending.reverse();
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_seen[id], true) {
            continue;
        }
        found.push(id);
        pending.extend(link_of[id].into_iter().flat_map(|link| model.links[link].formula.variables()));
        if let Some(&index) = system_of.get(&id).filter(|&&index| !std::mem::replace(&mut is_met[index], true)) {
            met.push(&systems[index]);
            pending.extend(systems[index].drivers.iter().rev().map(|&joint| systems[index].joints[joint]));
        }
    }
    (found, met)
}

fn links_by_follower(model: &Model) -> Vec<Option<usize>> {
    let mut link_of = vec![None; model.objects.len()];
    model.links.iter().enumerate().for_each(|(index, link)| link_of[link.follower] = Some(index));
    link_of
}

/// A point to be brought to a target, and the loops that lie between it and the joints that drive it.
struct Arm<'a> {
    mechanism: &'a Mechanism,
    system: System,
}

impl<'a> Arm<'a> {
    fn new(mechanism: &'a Mechanism, point: Attachment, target: Point) -> Self {
        let model = &mechanism.model;
        let mut goal = Goal { reach: Some([point, Attachment { object: None, point: target }]), ..Goal::default() };
        for system in sources(mechanism, std::iter::successors(point.object, |&id| model.objects[id].parent)).1 {
            goal.loops.extend(&system.goal.loops);
            goal.free.extend(&system.goal.free);
        }
        let link_of = links_by_follower(model);
        Self { mechanism, system: System::new(model, goal, |id| link_of[id]) }
    }

    /// Where it ends, and how far that is from the target.
    fn approach(&self, start: State, tolerance: f64) -> (State, f64) {
        let span = self.system.span;
        let (end, gap) =
            descend(start, tolerance / span, |state| self.slope(state), |state, step| self.advance(state, step));
        (end, gap * span)
    }

    /// How the point moves with each driver, once the free joints have kept the loops closed.
    fn slope(&self, state: &State) -> Slope {
        let (model, system) = (&self.mechanism.model, &self.system);
        let values = system.load(&state.values);
        let gaps = system.gaps(model, &values);
        let (loop_rows, free) = (gaps.residual.len() - 3, system.free_count());
        let by_drivers = gaps.jacobian.select_columns(&system.drivers);
        let mut jacobian = by_drivers.rows(loop_rows, 3).into_owned();
        let by_free = gaps.jacobian.view((0, 0), (loop_rows, free));
        if let Some(factor) =
            (by_free.tr_mul(&by_free) + nalgebra::DMatrix::from_diagonal_element(free, free, 1e-12)).cholesky()
        {
            jacobian -= gaps.jacobian.view((loop_rows, 0), (3, free))
                * factor.solve(&by_free.tr_mul(&by_drivers.rows(0, loop_rows)));
        }
        let room = system.drivers.iter().map(|&joint| system.room(model, &values, joint)).collect();
        Slope { residual: gaps.residual.rows(loop_rows, 3).into_owned(), jacobian, room }
    }

    fn advance(&self, state: &State, step: &DVector<f64>) -> State {
        let target = |(&joint, step): (&usize, &f64)| {
            let id = self.system.joints[joint];
            (id, self.mechanism.model.ranges[id].clamp(state.values[id] + step * self.system.units[joint]))
        };
        let mut moved = state.clone();
        // A move that jams ends on a sound state too, which is kept if it is nearer.
        let _ =
            self.mechanism.travel(&mut moved, &self.system.drivers.iter().zip(step).map(target).collect::<Vec<_>>());
        moved
    }
}

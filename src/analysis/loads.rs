//! What each object needs from its joints and loops: to bear its weight and its loads and, by d'Alembert's principle, to
//! accelerate as it does.

use super::joint_rates::JointRate;
use crate::geometry::Vector;
use crate::kinematics::statics::Wrench;
use crate::kinematics::{RootRates, State};
use crate::model::{Frames, Inertia, Joint, Model, ObjectId, PerDof, PerObject, Twist};

/// To stand still.
pub fn at_rest(model: &Model, inertias: &PerObject<Inertia>, frames: &Frames) -> PerObject<Wrench> {
    let (lift, per_metre) = (model.up.vector() * model.gravity, model.unit.metres().recip());
    let needed = |id: ObjectId| {
        let (weight, load) = (lift * inertias[id].mass, model.objects[id].load);
        let moment = (frames[id].rotation * inertias[id].centre.coords).cross(&weight) - load.torque * per_metre;
        Wrench { force: weight - load.force, moment }
    };
    model.objects.keys().map(needed).collect()
}

/// How a rigid body moves, in the world.
#[derive(Clone, Copy, Default)]
struct BodyMotion {
    spin: Vector,
    spin_up: Vector,
    /// A point of the body, and its acceleration.
    point: Vector,
    acceleration: Vector,
    /// The rounding error of its accelerations, in radians or model sizes.
    noise: f64,
}

impl BodyMotion {
    fn at(self, point: Vector) -> Self {
        let lever = point - self.point;
        let acceleration = self.acceleration + self.spin_up.cross(&lever) + self.spin.cross(&self.spin.cross(&lever));
        Self { point, acceleration, ..self }
    }

    /// That of what a joint leads to.
    fn through(
        self,
        model: &Model,
        joint: &Joint,
        (state, frames): (&State, &Frames),
        rates: &PerDof<JointRate>,
    ) -> Self {
        let Some(first) = joint.dofs().next() else { return self };
        let frame = model.joint_frame(frames, first, |id| state.value(id));
        let mut after = self.at(frame.translation.vector);
        for id in joint.kind.chain().iter().map(|&nth| joint.dof(nth)) {
            let JointRate { speed, acceleration, noise, is_rotation } = rates[id];
            let twist = model.twist(id, |id| if is_rotation { 0.0 } else { state.value(id) });
            let axis = frame.rotation * twist.axis();
            let carried = if is_rotation { self.spin } else { after.spin }.cross(&axis) * speed;
            match twist {
                Twist::Shift(_) => after.acceleration += axis * acceleration + 2.0 * carried,
                Twist::Turn(_) => {
                    after.spin += axis * speed;
                    after.spin_up += axis * acceleration + carried;
                }
            }
            after.noise += noise;
        }
        after
    }
}

/// Adds what the accelerations take, by Newton and Euler, and returns the rounding error of those forces.
pub fn add_inertia(
    model: &Model,
    inertias: &PerObject<Inertia>,
    (state, frames): (&State, &Frames),
    (rates, root): (&PerDof<JointRate>, RootRates),
    needed: &mut PerObject<Wrench>,
) -> f64 {
    let (metres, mut noise) = (model.unit.metres(), 0.0);
    let mut motions = PerObject::from(vec![BodyMotion::default(); model.objects.len()]);
    let (RootRates { acceleration, spin, spin_up }, point) = (root, frames.of(None).translation.vector);
    let root = BodyMotion { spin, spin_up, point, acceleration, noise: 0.0 };
    for (id, bearer) in state.bearers(model) {
        let bearer = bearer.map_or(root, |bearer| motions[bearer]);
        let through = |motion: BodyMotion, joint| motion.through(model, &model.joints[joint], (state, frames), rates);
        motions[id] = model.objects[id].joints().fold(bearer, through);
        if inertias[id].mass == 0.0 && inertias[id].tensor.amax() == 0.0 {
            continue;
        }
        let (Inertia { mass, centre, tensor }, turn) = (inertias[id], frames[id].rotation);
        let motion = motions[id].at((frames[id] * centre).coords);
        let force = motion.acceleration * (mass * metres);
        let [spin, spin_up] = [motion.spin, motion.spin_up].map(|rate| turn.inverse() * rate);
        let torque = turn * (tensor * spin_up + spin.cross(&(tensor * spin)));
        needed[id].force += force;
        needed[id].moment += (turn * centre.coords).cross(&force) + torque / metres;
        noise += motion.noise * mass.abs() * model.size * metres;
    }
    noise
}

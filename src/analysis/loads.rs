//! What each object needs from its joints and loops: to bear its weight and its loads and, by d'Alembert's principle, to
//! accelerate as it does.

use super::derivative::{FIRST_REACH, derivatives};
use super::estimate::Undefined;
use crate::geometry::Vector;
use crate::kinematics::statics::Wrench;
use crate::kinematics::{Direction, Instant, Mechanism, Watched};
use crate::model::{Frames, Inertia, Model, ObjectId, PerObject};
use nalgebra::DVector;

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

/// Adds what the accelerations take, and returns the rounding error of those forces. `precision` is that of a position,
/// in model sizes.
pub fn add_inertia(
    (mechanism, inertias, all): (&Mechanism, &PerObject<Inertia>, &Watched),
    (instant, frames): (&Instant, &Frames),
    precision: f64,
    needed: &mut PerObject<Wrench>,
) -> Result<f64, Undefined> {
    let model = &mechanism.model;
    let massive: Vec<_> = inertias.keys().filter(|&id| inertias[id] != Inertia::default()).collect();
    let step = instant.step_for(mechanism, Direction::Time, all, FIRST_REACH).filter(|_| !massive.is_empty());
    let Some(step) = step else { return Ok(0.0) };
    // Each body's centre, and the turn that it has made, whose derivatives at 0 are its angular velocity and acceleration.
    let places = |seconds: f64| {
        let later = mechanism.world_frames(&instant.moved(mechanism, Direction::Time, seconds).state);
        let place = |&id: &ObjectId| {
            let turn = later[id].rotation * frames[id].rotation.inverse();
            [(later[id] * inertias[id].centre).coords / model.size, turn.scaled_axis()].map(<[f64; 3]>::from)
        };
        let all = DVector::from_iterator(6 * massive.len(), massive.iter().flat_map(place).flatten());
        let noise = precision * (1.0 + all.amax());
        Ok((all, noise))
    };
    let [(velocities, _), (accelerations, noise)] = derivatives(step, places)?;
    let metres = model.unit.metres();
    for (nth, &id) in massive.iter().enumerate() {
        let (Inertia { mass, centre, tensor }, turn) = (inertias[id], frames[id].rotation);
        let part = |all: &DVector<f64>, part: usize| Vector::from(all.fixed_rows::<3>(6 * nth + 3 * part));
        let force = part(&accelerations, 0) * (mass * model.size * metres);
        let [spin, spin_up] = [&velocities, &accelerations].map(|all| turn.inverse() * part(all, 1));
        // Euler's equations.
        let torque = turn * (tensor * spin_up + spin.cross(&(tensor * spin)));
        needed[id].force += force;
        needed[id].moment += (turn * centre.coords).cross(&force) + torque / metres;
    }
    Ok(noise * model.size * metres * massive.iter().map(|&id| inertias[id].mass.abs()).fold(0.0, f64::max))
}

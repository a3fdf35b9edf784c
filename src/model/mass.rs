//! What objects weigh, and the loads on them. All is in SI units, but positions are in the model's.

use super::Model;
use super::ids::{Frames, PerObject};
use super::weigh::weigh;
use crate::diagnostic::Checked;
use crate::geometry::{Point, Vector};
use nalgebra::Matrix3;
use rayon::prelude::*;

/// What a file says of an object's mass.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Mass {
    #[default]
    Unstated,
    /// In kg, spread evenly through its shapes.
    Total(f64),
    /// In kg/m³.
    Density(f64),
    Given(Box<Inertia>),
}

/// In an object's own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertia {
    pub mass: f64,
    pub centre: Point,
    /// About the centre, in kg·m².
    pub tensor: Matrix3<f64>,
}

/// A force at an object's pivot and a torque on it, along the world's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AppliedLoad {
    pub force: Vector,
    pub torque: Vector,
}

/// In m/s².
pub const EARTH_GRAVITY: f64 = 9.81;

impl Model {
    /// Each object's own. Shapes are weighed when this is first asked for.
    pub fn inertias(&self) -> Checked<&PerObject<Inertia>> {
        let weigh_all = || {
            let mut parts = PerObject::from(vec![Vec::new(); self.objects.len()]);
            for geom in self.seen_geoms() {
                geom.object.zip(geom.shape.rigid()).into_iter().for_each(|(id, part)| parts[id].push(part));
            }
            let objects = self.objects.raw.par_iter().zip(&parts.raw).with_min_len(16);
            let weighed: Vec<_> = objects.map(|(object, parts)| weigh(object, parts, self.unit.metres())).collect();
            weighed.into_iter().collect()
        };
        // The lock is not held meanwhile, since a job on another thread may ask too.
        let known = self.lookups.inertias.get();
        let all = known.unwrap_or_else(|| {
            let weighed = weigh_all();
            self.lookups.inertias.get_or_init(|| weighed)
        });
        all.as_ref().map_err(Clone::clone)
    }

    /// The whole mass and, unless that is 0, its centre in the world.
    pub fn centre_of_mass(&self, frames: &Frames) -> Checked<(f64, Option<Point>)> {
        let inertias = self.inertias()?;
        let mass = inertias.iter().fold(0.0, |sum, inertia| sum + inertia.mass);
        let moment: Vector =
            inertias.iter().zip(frames).map(|(own, frame)| (frame * own.centre).coords * own.mass).sum();
        Ok((mass, (mass != 0.0).then(|| (moment / mass).into())))
    }

    pub fn has_loads(&self) -> bool {
        self.objects.iter().any(|object| object.load != AppliedLoad::default())
    }
}

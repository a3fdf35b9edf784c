//! Each object's shapes as solids. A solid is built when something first comes near it.

use super::facets::{self, Fit, OWN_TOLERANCE};
use crate::diagnostic::Report;
use crate::geometry::proximity::{self, Nearest, Solid};
use crate::geometry::{Bounds, Frame};
use crate::model::{Frames, Model, ObjectId, Part};
use crate::once::get_or_build;
use rayon::prelude::*;
use std::sync::OnceLock;

/// An object's tolerance is at least this fraction of the model's size.
const MODEL_TOLERANCE: f64 = 1e-8;
/// With room to spare round a pin, a long step of its turning is proved clear at once.
const CORE_RELIEF: f64 = 1.5;

pub struct Collider {
    /// There is none for the planes that no object lists.
    pub object: Option<ObjectId>,
    /// In its own frame.
    pub bounds: Bounds,
    pub tolerance: f64,
    least_tolerance: f64,
    parts: Vec<Part>,
    whole: OnceLock<Solid>,
    core: OnceLock<Solid>,
}

impl Collider {
    pub fn frame(&self, frames: &Frames) -> Frame {
        frames.of(self.object)
    }

    /// Gaps are measured to this.
    pub fn whole(&self) -> &Solid {
        get_or_build(&self.whole, || facets::solid(&self.parts, Fit { inset: 0.0, least_inset: 0.0, relief: 1.0 }))
    }

    /// The same less its tolerance. Objects clash if their cores meet.
    pub fn core(&self) -> &Solid {
        get_or_build(&self.core, || {
            facets::solid(
                &self.parts,
                Fit { inset: self.tolerance, least_inset: self.least_tolerance, relief: CORE_RELIEF },
            )
        })
    }
}

/// In the order of their objects.
#[derive(Default)]
pub struct Colliders(pub(super) Vec<Collider>);

impl Colliders {
    /// Those of the objects that have rigid shapes. What is wrong with a robot's collision shapes goes in the report.
    pub fn new(model: &Model, report: &mut Report) -> Self {
        let collider = |(object, parts): (_, Vec<Part>)| {
            let Bounds { low, high } = parts.iter().map(facets::bounds).fold(Bounds::EMPTY, Bounds::union);
            let least_tolerance = MODEL_TOLERANCE * model.size;
            let tolerance = (OWN_TOLERANCE * (high - low).max()).max(least_tolerance);
            let room = crate::geometry::Vector::repeat(tolerance);
            let bounds = Bounds { low: low - room, high: high + room };
            Collider {
                object,
                bounds,
                tolerance,
                least_tolerance,
                parts,
                whole: OnceLock::new(),
                core: OnceLock::new(),
            }
        };
        Self(model.colliding_parts(report).into_iter().map(collider).collect())
    }

    pub(super) fn index(&self, object: ObjectId) -> Option<usize> {
        self.0.binary_search_by_key(&Some(object), |collider| collider.object).ok()
    }

    /// Those that a model's measures need. Its collision shapes were checked on loading.
    pub fn of_measures(model: &Model) -> Self {
        if model.measures.gaps().next().is_none() {
            return Self::default();
        }
        let all = Self::new(model, &mut Report::default());
        // Built now, since threads that read measures together would each build them.
        let needed =
            foldhash::HashSet::from_iter(model.measures.gaps().flat_map(|(ids, _)| ids).filter_map(|id| all.index(id)));
        Vec::from_iter(needed).into_par_iter().for_each(|index| _ = all.0[index].whole());
        all
    }

    /// The least distance between two objects, if both have shapes.
    pub fn gap(&self, [a, b]: [ObjectId; 2], frames: &Frames) -> Option<f64> {
        // A loop that cannot be followed leaves frames that are not numbers, and no box would then rule anything out.
        [a, b].iter().all(|&id| frames[id].to_homogeneous().sum().is_finite()).then_some(())?;
        Some(self.nearest([self.index(a)?, self.index(b)?], frames, f64::INFINITY)?.distance)
    }

    /// The nearest points, in the world, unless they are more than `far` apart.
    pub(super) fn nearest(&self, pair: super::Pair, frames: &Frames, far: f64) -> Option<Nearest> {
        let [a, b] = pair.map(|index| &self.0[index]);
        let (frame, rounding) = (a.frame(frames), a.tolerance.min(b.tolerance) / 4.0);
        let found = proximity::nearest([a.whole(), b.whole()], &frame.inv_mul(&b.frame(frames)), rounding, far)?;
        let distance = if found.distance > rounding { found.distance } else { 0.0 };
        Some(Nearest { distance, points: found.points.map(|point| frame * point) })
    }
}

//! What a simulator would take badly, though the model opens: a mass that no body can have, or something that lies far
//! from its object. Each test leaves room to spare, so that a sound model draws no warning.

use super::Model;
use super::geom::Geom;
use super::ids::{ObjectId, PerObject};
use super::mass::{Inertia, Inertial, Mass};
use super::object::Object;
use crate::diagnostic::{Diagnostic, Report, significant};
use crate::geometry::{Bounds, Point};
use rayon::prelude::*;

/// A thin plate's greatest moment is the sum of the other two, so rounding them to two digits may pass it by this much.
const ROUNDING: f64 = 0.02;
/// Something is far from an object at this many times the object's size.
const FAR: f64 = 3.0;
/// The same in the model's sizes, where the object's own says nothing.
const VERY_FAR: f64 = 10.0;
/// An object counts as at least this fraction of the model's size, since many have only a marker to be seen.
const LEAST_SIZE: f64 = 0.02;

impl Model {
    /// Adds warnings. It reads the collision meshes.
    pub fn audit(&self, report: &mut Report) {
        let mut faults = Report::default();
        let hidden = self.hidden_geoms(&mut faults);
        report.absorb_as_warnings(faults);
        if hidden.is_empty() && self.objects.iter().all(|object| object.inertial.is_none()) {
            return;
        }
        let hidden = placed(hidden.iter().collect());
        let extents = Extents::new(self, &hidden);
        let masses = self.objects.iter_enumerated().filter_map(|(id, own)| Some((id, own, own.inertial.as_ref()?)));
        let masses = masses.flat_map(|(id, object, stated)| {
            [negative_mass(object, stated), impossible_tensor(object, stated), extents.far_centre(id, stated)]
        });
        let shapes = hidden.iter().map(|placed| extents.far_shape(placed));
        masses.chain(shapes).flatten().for_each(|fault| report.add(fault.warning()));
    }
}

fn negative_mass(object: &Object, stated: &Inertial) -> Option<Diagnostic> {
    let is_negative = matches!(object.mass, Mass::Total(mass) if mass < 0.0);
    is_negative.then(|| stated.locations.mass.error(format!("`{}` has a negative mass", object.name)))
}

fn impossible_tensor(object: &Object, stated: &Inertial) -> Option<Diagnostic> {
    let tensor = stated.tensor?;
    let (moments, _) = Inertia { tensor, ..Inertia::default() }.principal()?;
    let (most, slack) = (moments.max(), ROUNDING * moments.amax());
    // A slender rod's least moment is tiny, but no rounding of it is negative.
    let why = if moments.min() < -slack || tensor.diagonal().min() < 0.0 {
        "a principal moment is negative"
    } else if most > moments.sum() - most + slack {
        "one principal moment is more than the other two together"
    } else {
        return None;
    };
    let moments = Vec::from_iter(moments.iter().map(|&moment| significant(moment, 3, 1e-4))).join(", ");
    let fault = stated.locations.tensor.error(format!("no body can have the inertia of `{}`: {why}", object.name));
    Some(fault.hint(format!("its principal moments are {moments}")))
}

/// A rigid geom, its object, and its box in that one's frame.
type PlacedGeom<'a> = (&'a Geom, ObjectId, Bounds);

fn placed(geoms: Vec<&Geom>) -> Vec<PlacedGeom<'_>> {
    let all = geoms.into_par_iter().filter_map(|geom| {
        let part = geom.shape.rigid()?;
        Some((geom, geom.object?, part.mesh.bounds(&part.transform)))
    });
    all.filter(|(.., bounds)| !bounds.is_empty()).collect()
}

/// Where each object is, in its own frame.
struct Extents<'a> {
    model: &'a Model,
    /// Round its pivot and those of its children.
    pivots: PerObject<Bounds>,
    seen: PerObject<Bounds>,
    hidden: PerObject<Bounds>,
    /// The model's, which is 0 if it has no shapes to tell it.
    size: f64,
}

impl<'a> Extents<'a> {
    fn new(model: &'a Model, hidden: &[PlacedGeom]) -> Self {
        let by_object = |geoms: &[PlacedGeom]| {
            let mut all = PerObject::from(vec![Bounds::EMPTY; model.objects.len()]);
            geoms.iter().for_each(|&(_, id, bounds)| all[id] = all[id].union(bounds));
            all
        };
        let mut pivots = PerObject::from(vec![Bounds::of([Point::origin()]); model.objects.len()]);
        for (parent, mount) in model.objects.iter().filter_map(|object| Some((object.parent?, object.mount))) {
            pivots[parent] = pivots[parent].union(Bounds::of([mount * Point::origin()]));
        }
        let seen = placed(model.seen_geoms().collect());
        let of_shapes = match &seen[..] {
            [] => hidden.iter().map(|(.., bounds)| bounds.extent().max()).reduce(f64::max),
            _ => Some(model.size),
        };
        let spread = Bounds::of(model.frames(|_| 0.0).iter().map(|frame| frame * Point::origin())).extent().max();
        let size = of_shapes.map_or(0.0, |size| size.max(spread));
        Self { model, pivots, seen: by_object(&seen), hidden: by_object(hidden), size }
    }

    /// How far `other` lies from an object that has these shapes, if that is far.
    fn far(&self, id: ObjectId, shapes: Bounds, other: Bounds) -> Option<f64> {
        let own = shapes.union(self.pivots[id]);
        let size = own.extent().norm().max(LEAST_SIZE * self.size);
        let most = if shapes.is_empty() { VERY_FAR * self.size } else { FAR * size };
        let gap = (own.low - other.high).sup(&(other.low - own.high)).map(|side| side.max(0.0)).norm();
        (gap > most && most > 0.0).then_some(gap)
    }

    fn far_centre(&self, id: ObjectId, stated: &Inertial) -> Option<Diagnostic> {
        let object = Some(&self.model.objects[id]).filter(|object| object.mass != Mass::Total(0.0))?;
        let gap = self.far(id, self.seen[id].union(self.hidden[id]), Bounds::of([stated.centre?]))?;
        let fault = stated.locations.centre.error(format!(
            "the centre of mass of `{}` is {} away from it",
            object.name,
            self.length(gap)
        ));
        Some(fault.hint(self.unit_hint()))
    }

    fn far_shape(&self, &(geom, id, bounds): &PlacedGeom) -> Option<Diagnostic> {
        let (name, across) = (&self.model.objects[id].name, bounds.extent().max());
        let is_floor =
            self.model.body_of(Some(id)).is_none() && self.seen[id].is_empty() && bounds.extent().min() < across / 10.0;
        let problem = if across > VERY_FAR * self.size && !is_floor {
            format!("is {} across, and the whole model only {}", self.length(across), self.length(self.size))
        } else {
            format!("is {} away from it", self.length(self.far(id, self.seen[id], bounds)?))
        };
        Some(geom.location.error(format!("this collision shape of `{name}` {problem}")).hint(self.unit_hint()))
    }

    fn length(&self, length: f64) -> String {
        format!("{}{}", significant(length, 3, 1e-4), self.model.unit.suffix())
    }

    fn unit_hint(&self) -> String {
        format!("check that it is given in{}, and in the object's own frame", self.model.unit.suffix())
    }
}

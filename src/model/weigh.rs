//! Spreads an object's mass through its shapes. Overlaps count once, and round shapes as their exact forms.

use super::Model;
use super::frames::Frames;
use super::geom::{Geom, Part, Primitive};
use super::ids::PerObject;
use super::mass::{AppliedLoad, Inertia, Mass};
use super::object::Object;
use crate::diagnostic::Checked;
use crate::geometry::csg::{self, CutFault, Operand};
use crate::geometry::{Mesh, Moments, Point, Transform, Vector, is_closed, shapes, volume};
use crate::limits::OBJECT_CUT_WORK;
use rayon::prelude::*;
use std::f64::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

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
        let all = crate::once::get_or_build(&self.lookups.inertias, weigh_all);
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

    /// Weighs it now if a `Density` may have no volume to fill. Shapes that are solid by their kind need no look.
    pub(super) fn check_densities(&self) -> Checked<()> {
        let may_be_open = |geom: &Geom| {
            geom.object.is_some_and(|id| matches!(self.objects[id].mass, Mass::Density(density) if density > 0.0))
                && geom.shape.rigid().is_some_and(|part| {
                    matches!(part.primitive, Primitive::Other | Primitive::File { .. }) && !is_closed(&part.mesh)
                })
        };
        if self.seen_geoms().any(may_be_open) { self.inertias().map(drop) } else { Ok(()) }
    }

    pub fn has_loads(&self) -> bool {
        self.objects.iter().any(|object| object.load != AppliedLoad::default())
    }
}

/// `metres` is the length of the model's unit.
fn weigh(object: &Object, parts: &[&Part], metres: f64) -> Checked<Inertia> {
    let (centre, tensor) = object.inertial.as_ref().map_or((None, None), |stated| (stated.centre, stated.tensor));
    if let (Mass::Total(mass), Some(centre), Some(tensor)) = (object.mass, centre, tensor) {
        return Ok(Inertia { mass, centre, tensor });
    }
    let even = spread(object, parts, metres)?;
    Ok(Inertia { centre: centre.unwrap_or(even.centre), tensor: tensor.unwrap_or(even.tensor), ..even })
}

fn spread(object: &Object, parts: &[&Part], metres: f64) -> Checked<Inertia> {
    let (total, density) = match object.mass {
        Mass::Unstated | Mass::Total(0.0) | Mass::Density(0.0) => return Ok(Inertia::default()),
        Mass::Total(mass) => (mass, 0.0),
        Mass::Density(density) => (0.0, density),
    };
    let operands = operands(parts);
    let cannot = |why: String| object.location.error(format!("`{}` cannot be weighed: {why}", object.name));
    let moments = match solid(&operands) {
        _ if operands.is_empty() => return Ok(Inertia { mass: total, ..Inertia::default() }),
        Ok(moments) if moments.amount > 0.0 => moments,
        Err(CutFault::TooMuchWork | CutFault::TooFar) => {
            let fault = cannot(format!("joining its shapes would pass {OBJECT_CUT_WORK}, or they lie too far apart"));
            return Err(fault.hint("share them among several objects"));
        }
        _ if density > 0.0 => {
            let fault = cannot("its faces do not close, so it has no volume for a `Density`".into());
            return Err(fault.hint("give it a `Mass`, which is then spread over its faces"));
        }
        _ => Moments::of_surface(&whole(&operands)),
    };
    let mass = total + density * moments.amount * metres.powi(3);
    Ok(if moments.amount > 0.0 { Inertia::of(mass, &moments, metres) } else { Inertia { mass, ..Inertia::default() } })
}

fn solid(operands: &[Operand]) -> Result<Moments, CutFault> {
    match operands {
        [only] if only.pieces.iter().all(|(mesh, _)| is_closed(mesh)) => Ok(Moments::of_solid(&whole(operands))),
        _ => match csg::combine(operands, OBJECT_CUT_WORK.most as f64) {
            Ok(combined) => Ok(Moments::of_solid(&combined.closed)),
            Err((fault, _)) => Err(fault),
        },
    }
}

/// All their faces, in the object's frame.
fn whole(operands: &[Operand]) -> Mesh {
    let mut whole = Mesh::default();
    for Operand { pieces, transform, .. } in operands {
        pieces.iter().for_each(|(mesh, _)| whole.append(mesh, transform));
    }
    whole
}

/// The shapes as they were before any cut. Neighbours that are open may close one another, as a mesh's colours do.
fn operands(parts: &[&Part]) -> Vec<Operand> {
    let mut all: Vec<Operand> = Vec::new();
    let mut was_open = false;
    let mut add = |part: &Part, outer: &Transform, is_cut: bool| {
        let (mesh, stretch) = exact(part);
        let (transform, is_open) = (outer * part.transform * stretch, !is_closed(mesh));
        let piece = (mesh.clone(), None);
        match all.last_mut().filter(|last| was_open && is_open && (last.transform, last.is_cut) == (transform, is_cut))
        {
            Some(last) => last.pieces.push(piece),
            None => all.push(Operand { pieces: vec![piece], transform, is_cut }),
        }
        was_open = is_open;
    };
    for part in parts.iter().filter(|part| !part.mesh.triangles.is_empty()) {
        match &part.primitive {
            Primitive::Cut { solid, piece: 0 } => {
                solid.steps.iter().for_each(|step| add(&step.part, &part.transform, step.is_cut));
            }
            Primitive::Cut { .. } => {}
            _ => add(part, &Transform::identity(), false),
        }
    }
    all
}

/// A part's mesh, and the stretch that gives it the volume of the round shape that it stands for.
fn exact(part: &Part) -> (&Arc<Mesh>, Transform) {
    static SPHERE: LazyLock<f64> = LazyLock::new(|| (4.0 / 3.0 * PI / volume(&shapes::SPHERE)).cbrt());
    let side = TAU / shapes::SIDES as f64;
    let radius = (side / side.sin()).sqrt();
    let round = Transform::new_nonuniform_scaling(&Vector::new(radius, 1.0, radius));
    match part.primitive {
        Primitive::Cylinder => (&shapes::CYLINDER, round),
        Primitive::Revolved => (&part.mesh, round),
        Primitive::Sphere => (&part.mesh, Transform::new_scaling(*SPHERE)),
        _ => (&part.mesh, Transform::identity()),
    }
}

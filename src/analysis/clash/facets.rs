//! From an object's shapes to a solid that is free of the faults of their facets.
//!
//! Boxes, cylinders and spheres are taken whole. Elsewhere a round surface is facets with their corners on it. Those of a
//! boss lie inside it and do no harm, but those of a hole stand out into the hole, so they are moved back.

use crate::geometry::csg::{self, Operand};
use crate::geometry::proximity::{Convex, Solid, UnitSolid, inset};
use crate::geometry::{Bounds, CURVE_TOLERANCE, Mesh, Point, Transform, Vector, is_closed, shapes, volume};
use crate::limits::OBJECT_CUT_WORK;
use crate::model::{CutSolid, Part, Primitive};
use std::{f64::consts::PI, sync::Arc};

/// How deep a shape may be entered and still only be touched, as a fraction of its own size. It is more than cuts and
/// mesh files are rounded by.
pub const OWN_TOLERANCE: f64 = 2e-6;

/// How far a solid is drawn in from the shapes that it stands for.
#[derive(Clone, Copy)]
pub struct Fit {
    /// Of every face, in the model's unit.
    pub inset: f64,
    /// An exact shape is drawn in only by the tolerance of its own size, but at least by this.
    pub least_inset: f64,
    /// Of a hole's facets, in multiples of how far they stand out.
    pub relief: f64,
}

fn unit_solid(part: &Part) -> Option<UnitSolid> {
    match part.primitive {
        Primitive::Cube => Some(UnitSolid::Cube),
        Primitive::Cylinder => Some(UnitSolid::Cylinder),
        Primitive::Sphere => Some(UnitSolid::Sphere),
        _ => None,
    }
}

/// A box round a part's exact form, in its object's frame.
pub fn bounds(part: &Part) -> Bounds {
    let Some(unit) = unit_solid(part) else { return part.mesh.bounds(&part.transform) };
    let corners = Bounds { low: (-unit.half()).into(), high: unit.half().into() }.corners();
    Bounds::of(corners.map(|corner| part.transform.transform_point(&corner)))
}

/// There must be a part with a triangle.
pub fn solid(parts: &[Part], fit: Fit) -> Solid {
    let (mut wholes, mut closed, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        if let Some(unit) = unit_solid(part) {
            let own = (OWN_TOLERANCE * bounds(part).extent().max()).max(fit.least_inset);
            wholes.push(Convex::whole(unit, &part.transform, own.min(fit.inset)));
        } else if !matches!(part.primitive, Primitive::Cut { piece: 1.., .. }) {
            let mesh = relieved(part, false, fit.relief).transformed(&part.transform);
            if is_closed(&mesh) { closed.push(mesh) } else { open.push(mesh) }
        }
    }
    // The colours of a mesh file, or an object's planes, may close one another.
    let mut meshes = closed;
    if open.len() > 1 {
        open = vec![weld(&open)];
    }
    meshes.extend(open);
    for mesh in &mut meshes {
        let is_closed = is_closed(mesh);
        if is_closed && volume(mesh) < 0.0 {
            mesh.turn_inside_out();
        }
        if fit.inset > 0.0 {
            // A sheet may face either way, so it must not move as far as a solid that rests on it.
            inset(mesh, if is_closed { fit.inset } else { fit.inset / 64.0 }, Vector::repeat(1.0));
        }
    }
    Solid::new(wholes, &meshes)
}

/// A part's mesh, with the facets that stand out from the material moved back. A cutter's material is outside it.
fn relieved(part: &Part, is_cut: bool, relief: f64) -> Arc<Mesh> {
    let sag = relief * ((PI / shapes::SIDES as f64).cos().recip() - 1.0);
    let is_core = relief > 1.0;
    let sides = |depth: f64| {
        let mut mesh = Mesh::clone(&part.mesh);
        inset(&mut mesh, if is_cut { -depth } else { depth }, Vector::new(1.0, 1.0, 0.0));
        Arc::new(mesh)
    };
    match &part.primitive {
        Primitive::Cut { solid, .. } => recut(solid, relief).unwrap_or_else(|| solid.closed.clone()),
        Primitive::Cylinder => widened(&shapes::CYLINDER, is_cut, sag),
        Primitive::Revolved => widened(&part.mesh, is_cut, sag),
        // Its facets sag along the meridians too.
        Primitive::Sphere if is_cut => Arc::new(part.mesh.transformed(&Transform::new_scaling(1.0 + 2.0 * sag))),
        // Which of these facets stand out is not known, so all are moved, and only for telling touching from clashing.
        Primitive::Belt { radius } if is_core => sides(radius * sag),
        Primitive::Bar { radius } if is_core && is_cut => sides(radius * sag),
        Primitive::Extrusion(outline) if is_core && outline.curve.is_some() => {
            sides(relief * CURVE_TOLERANCE * part.mesh.bounds(&Transform::identity()).extent().xy().max())
        }
        _ => part.mesh.clone(),
    }
}

/// A mesh that is revolved about Y, with the faces that look toward the axis, or else `away`, at a greater radius.
fn widened(mesh: &Arc<Mesh>, away: bool, fraction: f64) -> Arc<Mesh> {
    let mut wider = mesh.clone();
    for (corners, [a, b, c]) in mesh.triangles.iter().zip(mesh.corners()) {
        let (normal, radial) = ((b - a).cross(&(c - a)), (a.coords + b.coords + c.coords).xz());
        if normal.xz().dot(&radial) * if away { 1.0 } else { -1.0 } > 1e-9 * normal.norm() * radial.norm() {
            for (&corner, at) in corners.iter().zip([a, b, c]) {
                let moved = Point::new(at.x * (1.0 + fraction), at.y, at.z * (1.0 + fraction));
                Arc::make_mut(&mut wider).positions[corner as usize] = moved;
            }
        }
    }
    wider
}

/// The solid cut again from relieved shapes, unless that changes none of them or leaves nothing.
fn recut(solid: &CutSolid, relief: f64) -> Option<Arc<Mesh>> {
    let (mut operands, mut is_changed) = (Vec::<Operand>::new(), false);
    for step in &solid.steps {
        let mesh = relieved(&step.part, step.is_cut, relief);
        is_changed |= !Arc::ptr_eq(&mesh, &step.part.mesh);
        match operands.last_mut().filter(|_| matches!(step.part.primitive, Primitive::File { piece: 1.., .. })) {
            Some(file) => file.pieces.push((mesh, None)),
            None => {
                operands.push(Operand {
                    pieces: vec![(mesh, None)],
                    transform: step.part.transform,
                    is_cut: step.is_cut,
                });
            }
        }
    }
    let combined = is_changed.then(|| csg::combine(&operands, 2.0 * OBJECT_CUT_WORK.most as f64))?;
    combined.ok().map(|combined| combined.closed)
}

/// One mesh, in which corners at the same place are the same corner.
fn weld(meshes: &[Mesh]) -> Mesh {
    let (mut whole, mut indices) = (Mesh::default(), foldhash::HashMap::default());
    for mesh in meshes {
        let index = |at: &Point| {
            *indices.entry(at.coords.map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
                whole.positions.push(*at);
                whole.positions.len() as u32 - 1
            })
        };
        let welded: Vec<_> = mesh.positions.iter().map(index).collect();
        whole.triangles.extend(mesh.triangles.iter().map(|corners| corners.map(|corner| welded[corner as usize])));
    }
    whole
}

//! Mounts one model on an object of another.
//!
//! A mirrored model keeps right-handed frames: each frame is mirrored together with everything given in it.

use super::Model;
use super::collision::CollisionShapes;
use super::coupling::Coupling;
use super::dof::Dof;
use super::draft::{Draft, DraftDof};
use super::geom::PlacedOutline;
use super::geom::{Geom, Part, Rope, Shape, Skin, Trace};
use super::ids::{DofId, ObjectId};
use super::joint::{Dynamics, Joint};
use super::mass::{AppliedLoad, Inertial};
use super::movement::Loop;
use super::object::{Attachment, Object};
use super::point_table::PointTable;
use crate::expression::Affine;
use crate::geometry::{Frame, Rotation, Transform, Vector};
use nalgebra::{Matrix3, Quaternion};
use std::sync::Arc;

/// How the included model's coordinates and ids become this model's.
struct Mapping {
    host: ObjectId,
    /// The prefix for its names.
    prefix: String,
    /// How many of each the including model already has.
    objects: usize,
    joints: usize,
    dofs: usize,
    /// Turns its up axis to the including model's.
    turn: Rotation,
    /// 1 or -1 along each of its own axes.
    signs: Vector,
    /// The scale factor for lengths.
    factor: f64,
    /// The same without the change of unit.
    growth: f64,
}

impl Mapping {
    fn object(&self, id: Option<ObjectId>) -> ObjectId {
        id.map_or(self.host, |id| id.shifted(self.objects))
    }

    /// For anything given in the frame of `id`.
    fn transform(&self, id: Option<ObjectId>) -> Transform {
        let scale = Transform::new_nonuniform_scaling(&(self.signs * self.factor));
        if id.is_some() { scale } else { self.turn.to_homogeneous() * scale }
    }

    fn attachment(&self, Attachment { object, point }: Attachment) -> Attachment {
        Attachment { object: Some(self.object(object)), point: self.transform(object).transform_point(&point) }
    }

    fn mount(&self, object: &Object) -> Frame {
        let Frame { translation, rotation } = object.mount;
        // An axis of rotation changes sign in a mirror.
        let axis = rotation.imag().component_mul(&self.signs) * self.signs.product();
        let rotation = Rotation::new_unchecked(Quaternion::from_parts(rotation.w, axis));
        let mount = Frame::from_parts((translation.vector.component_mul(&self.signs) * self.factor).into(), rotation);
        if object.parent.is_some() { mount } else { self.turn * mount }
    }

    fn inertial(&self, own: &Inertial) -> Inertial {
        let stretch = Matrix3::from_diagonal(&(self.signs * self.growth));
        Inertial {
            centre: own.centre.map(|centre| centre.coords.component_mul(&self.signs).scale(self.factor).into()),
            tensor: own.tensor.map(|tensor| stretch * tensor * stretch),
            locations: own.locations.clone(),
        }
    }

    fn load(&self, AppliedLoad { force, torque }: AppliedLoad) -> AppliedLoad {
        let [force, torque] =
            [force, torque * self.signs.product()].map(|own| self.turn * own.component_mul(&self.signs));
        AppliedLoad { force, torque }
    }

    /// The scale factor for a degree of freedom's value.
    fn value_factor(&self, dof: &Dof) -> f64 {
        dof.quantity.choose(1.0, self.factor)
    }

    fn name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }
}

/// Mounts `inner` on `host`. `value` gives its assembled values. The factors of `scale` may differ only in sign.
pub fn embed(draft: &mut Draft, host: ObjectId, inner: &Arc<Model>, value: impl Fn(DofId) -> f64, scale: Vector) {
    let map = Mapping {
        host,
        prefix: format!("{}.", draft.objects[host].name),
        objects: draft.objects.len(),
        joints: draft.joints.len(),
        dofs: draft.dofs.len(),
        turn: inner.up.turn_to(draft.up),
        signs: if inner.up == draft.up { scale } else { scale.xzy() }.map(f64::signum),
        factor: scale.x.abs() * inner.unit.metres() / draft.unit.metres(),
        growth: scale.x.abs(),
    };
    embed_objects(draft, inner, value, &map);
    embed_geoms(draft, inner, &map);
    embed_constraints(draft, inner, &map);
    draft.includes.add(host, map.prefix, [map.objects, map.dofs], map.factor, inner);
    draft.not_carried.extend(inner.not_carried.iter().cloned());
}

fn embed_objects(draft: &mut Draft, inner: &Model, value: impl Fn(DofId) -> f64, map: &Mapping) {
    draft.objects.extend(inner.objects.iter().map(|object| Object {
        name: map.name(&object.name),
        desc: object.desc.as_ref().map(|desc| map.name(desc)),
        parent: Some(map.object(object.parent)),
        mount: map.mount(object),
        joints: object.joints.start + map.joints..object.joints.end + map.joints,
        mass: object.mass,
        inertial: object.inertial.as_ref().map(|own| map.inertial(own).into()),
        load: map.load(object.load),
        is_portable: object.is_portable,
        touches: object.touches.iter().map(|id| id.shifted(map.objects)).collect(),
        location: object.location.clone(),
    }));
    draft.joints.extend(inner.joints.iter().map(|joint| {
        let factor = joint.dofs().next().map_or(1.0, |id| map.value_factor(&inner.dofs[id]));
        Joint {
            name: map.name(&joint.name),
            object: joint.object.shifted(map.objects),
            first_dof: joint.first_dof.shifted(map.dofs),
            anchor: joint.anchor.component_mul(&map.signs) * map.factor,
            zero: joint.zero * factor,
            dynamics: Dynamics { max_speed: joint.dynamics.max_speed.map(|speed| speed * factor), ..joint.dynamics },
            ..joint.mirrored(map.signs)
        }
    }));
    draft.dofs.extend(inner.dofs.iter_enumerated().map(|(id, dof)| {
        let factor = map.value_factor(dof);
        DraftDof {
            name: map.name(&dof.name),
            joint: dof.joint.shifted(map.joints),
            quantity: dof.quantity,
            limits: dof.limits.map(|limit| limit * factor),
            start: None,
            speed: dof.speed.map(|speed| (speed * factor, inner.objects[dof.object].location.clone())),
            assembled: Some(value(id) * factor),
        }
    }));
}

fn embed_geoms(draft: &mut Draft, inner: &Model, map: &Mapping) {
    let attach_all = |points: &[Attachment]| points.iter().map(|&point| map.attachment(point)).collect();
    draft.geoms.extend(inner.geoms.iter().map(|geom| {
        let shape = match &geom.shape {
            Shape::Rigid(part) => {
                Shape::Rigid(Part { transform: map.transform(geom.object) * part.transform, ..part.clone() })
            }
            Shape::Rope(Rope { radius, ends }) => {
                Shape::Rope(Rope { radius: radius * map.factor, ends: ends.map(|end| map.attachment(end)) })
            }
            Shape::Skin(Skin { mesh, corners, mirrored }) => Shape::Skin(Skin {
                mesh: mesh.clone(),
                corners: attach_all(corners),
                mirrored: *mirrored != (map.signs.product() < 0.0),
            }),
        };
        Geom { object: Some(map.object(geom.object)), shape, ..geom.clone() }
    }));
    draft.collisions.extend(inner.collisions.iter().map(|own| CollisionShapes {
        object: own.object.shifted(map.objects),
        transform: map.transform(Some(own.object)) * own.transform,
        ..own.clone()
    }));
    draft.traces.extend(inner.traces.iter().map(|trace| Trace {
        object: trace.object.shifted(map.objects),
        point: map.transform(Some(trace.object)).transform_point(&trace.point),
    }));
    draft.point_tables.extend(inner.point_tables.iter().map(|table| PointTable {
        prefix: map.name(&table.prefix),
        points: attach_all(&table.points),
        table: table.table.clone(),
    }));
}

fn embed_constraints(draft: &mut Draft, inner: &Model, map: &Mapping) {
    let factor = |id: DofId| map.value_factor(&inner.dofs[id]);
    let in_own_unit = |id: usize| Affine { variable: map.dofs + id, scale: 1.0 / factor(id.into()), offset: 0.0 };
    draft.couplings.extend(inner.couplings.iter().map(|coupling| Coupling {
        follower: coupling.follower.shifted(map.dofs),
        formula: coupling.formula.substitute(in_own_unit).scaled(factor(coupling.follower), 0.0),
        reversible: coupling.reversible,
        included: true,
        location: coupling.location.clone(),
    }));
    draft.loops.extend(inner.loops.iter().map(|closed| {
        Loop {
            name: map.name(&closed.name),
            ends: closed.ends.map(|end| map.attachment(end)),
            cam: closed
                .cam
                .iter()
                .cloned()
                .map(|copy| PlacedOutline { placement: map.transform(closed.ends[1].object) * copy.placement, ..copy })
                .collect(),
            length: closed.length * map.factor,
            free: closed.free.iter().map(|(id, location)| (id.shifted(map.dofs), location.clone())).collect(),
            stiffnesses: closed.stiffnesses.clone(),
            included: true,
            location: closed.location.clone(),
        }
    }));
}

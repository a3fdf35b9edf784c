//! Mounts one model on an object of another.
//!
//! A mirrored model keeps right-handed frames: each frame is mirrored together with everything given in it.

use super::*;
use crate::expression::Straight;
use crate::geometry::{Rotation, Transform, Vector};
use nalgebra::{Quaternion, Unit};
use std::sync::Arc;

/// How the included model's coordinates and ids become this model's.
struct Mapping {
    host: ObjectId,
    first: ObjectId,
    /// Stands it upright.
    turn: Rotation,
    /// 1 or -1 along each of its own axes.
    signs: Vector,
    /// The change in every length.
    factor: f64,
}

impl Mapping {
    fn object(&self, id: Option<ObjectId>) -> ObjectId {
        id.map_or(self.host, |id| self.first + id)
    }

    /// For anything given in the frame of `id`.
    fn transform(&self, id: Option<ObjectId>) -> Transform {
        let scale = Transform::new_nonuniform_scaling(&(self.signs * self.factor));
        if id.is_some() { scale } else { self.turn.to_homogeneous() * scale }
    }

    fn attachment(&self, Attachment { object, point }: Attachment) -> Attachment {
        Attachment { object: Some(self.object(object)), point: self.transform(object).transform_point(&point) }
    }

    /// An axis of rotation changes sign in a mirror.
    fn spin(&self, axis: Vector) -> Vector {
        axis.component_mul(&self.signs) * self.signs.product()
    }

    fn mount(&self, object: &Object) -> Frame {
        let Frame { translation, rotation } = object.mount;
        let rotation = Rotation::new_unchecked(Quaternion::from_parts(rotation.w, self.spin(rotation.imag())));
        let mount = Frame::from_parts((translation.vector.component_mul(&self.signs) * self.factor).into(), rotation);
        if object.parent.is_some() { mount } else { self.turn * mount }
    }

    /// The change in a joint's values.
    fn value_factor(&self, joint: &Joint) -> f64 {
        if joint.kind == JointKind::Slide { self.factor } else { 1.0 }
    }
}

impl Draft {
    /// Adds `inner`, whose joints stand at `values`, on `host`. The factors of `scale` differ only in sign.
    pub fn embed(&mut self, host: ObjectId, inner: &Arc<Model>, values: &[f64], scale: Vector) {
        let turn = inner.up.turn_to(self.up);
        let signs = if inner.up == self.up { scale } else { scale.xzy() }.map(f64::signum);
        let factor = scale.x.abs() * inner.unit.metres() / self.unit.metres();
        let map = Mapping { host, first: self.objects.len(), turn, signs, factor };
        let prefix = format!("{}.", self.objects[host].name);
        self.embed_objects(inner, values, &map, &prefix);
        self.embed_body(inner, &map, &prefix);
        self.embed_movement(inner, &map, &prefix);
        if inner.poses.iter().any(|pose| !pose.values.is_empty()) || !inner.includes.is_empty() {
            self.includes.push(Include { host, first: map.first, factor, model: inner.clone() });
        }
        self.not_carried.extend(inner.not_carried.iter().cloned());
    }

    fn embed_objects(&mut self, inner: &Model, values: &[f64], map: &Mapping, prefix: &str) {
        self.objects.extend(inner.objects.iter().zip(values).map(|(object, value)| {
            let (joint, factor) = (&object.joint, map.value_factor(&object.joint));
            let axis = if joint.kind == JointKind::Slide {
                joint.axis.component_mul(&map.signs)
            } else {
                map.spin(*joint.axis)
            };
            let joint = Joint {
                name: format!("{prefix}{}", joint.name),
                kind: joint.kind,
                axis: Unit::new_unchecked(axis),
                limits: joint.limits.map(|limit| limit * factor),
                start: None,
                speed: joint.speed.clone().map(|(speed, place)| (speed * factor, place)),
                assembled: Some(value * factor),
            };
            Object {
                name: format!("{prefix}{}", object.name),
                desc: object.desc.as_ref().map(|desc| format!("{prefix}{desc}")),
                parent: Some(map.object(object.parent)),
                mount: map.mount(object),
                joint,
                place: object.place.clone(),
            }
        }));
    }

    fn embed_body(&mut self, inner: &Model, map: &Mapping, prefix: &str) {
        let attach_all = |points: &[Attachment]| points.iter().map(|&point| map.attachment(point)).collect();
        self.parts.extend(inner.parts.iter().map(|part| Part {
            object: Some(map.object(part.object)),
            transform: map.transform(part.object) * part.transform,
            ..part.clone()
        }));
        self.ropes.extend(inner.ropes.iter().map(|rope| Rope {
            radius: rope.radius * map.factor,
            ends: rope.ends.map(|end| map.attachment(end)),
            color: rope.color,
        }));
        self.skins.extend(inner.skins.iter().map(|skin| Skin {
            object: Some(map.object(skin.object)),
            mesh: skin.mesh.clone(),
            corners: attach_all(&skin.corners),
            mirrored: skin.mirrored != (map.signs.product() < 0.0),
            ..*skin
        }));
        self.traces.extend(inner.traces.iter().map(|trace| Trace {
            object: map.first + trace.object,
            point: map.transform(Some(trace.object)).transform_point(&trace.point),
        }));
        self.drawings.extend(inner.drawings.iter().map(|drawing| Drawing {
            prefix: format!("{prefix}{}", drawing.prefix),
            points: attach_all(&drawing.points),
            table: drawing.table.clone(),
        }));
    }

    fn embed_movement(&mut self, inner: &Model, map: &Mapping, prefix: &str) {
        let factor = |id: ObjectId| map.value_factor(inner.joint(id));
        let in_own_unit = |id: ObjectId| Straight { variable: map.first + id, scale: 1.0 / factor(id), offset: 0.0 };
        self.links.extend(inner.links.iter().map(|link| Link {
            follower: map.first + link.follower,
            formula: link.formula.substitute(in_own_unit).scaled(factor(link.follower), 0.0),
            reversible: link.reversible,
            included: true,
            place: link.place.clone(),
        }));
        self.loops.extend(inner.loops.iter().map(|closed| Loop {
            name: format!("{prefix}{}", closed.name),
            ends: closed.ends.map(|end| map.attachment(end)),
            length: closed.length * map.factor,
            free: closed.free.iter().map(|(id, place)| (map.first + id, place.clone())).collect(),
            included: true,
            place: closed.place.clone(),
        }));
    }
}

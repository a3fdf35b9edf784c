//! Binary glTF, Y-up and in metres. Each object is a node, each rope is a node that is stretched, and planes that
//! stretch are skinned, so that animations move all of them.

mod animation;
mod container;
mod meshes;
mod sampling;
mod track;

use super::{Job, Unique, body, precision};
use crate::geometry::{Frame, Rotation, Transform, Vector};
use crate::model::{JointKind, Model, Rope, Up};
use container::Container;
use gltf_json::{Index, Scene};
use std::io;

/// Where a node is in its parent, in metres.
#[derive(Clone, Copy)]
struct Placing {
    frame: Frame,
    scale: Vector,
}

/// The nodes are the objects, then the ropes, then the root, then those that hold offsets, then the skins.
pub fn write(job: &mut Job) -> io::Result<()> {
    let (model, mechanism, state) = (job.model, job.export.mechanism, job.export.state);
    job.leave_out("joints and their limits", model.movable().next().is_some());
    job.leave_out("poses", model.has_poses());
    let (frames, metres) = (mechanism.frames(state), model.unit.metres());
    let objects = state.values.iter().enumerate().map(|(id, &value)| object_placing(model, id, value));
    let ropes = model.ropes.iter().map(|rope| rope_placing(rope, &frames, Rotation::identity(), metres));
    let rest: Vec<_> = objects.chain(ropes).collect();
    // An animated translation has 32 bits, so a far one is measured from a node of its own.
    let offset = |(node, placing): (usize, &Placing)| match model.objects.get(node) {
        Some(object) if object.joint.kind != JointKind::Slide => Vector::zeros(),
        _ => precision::offset(placing.frame.translation.vector.into(), model.size * metres),
    };
    let offsets: Vec<_> = rest.iter().enumerate().map(offset).collect();

    let mut glb = Container::default();
    let mut names = Unique::besides(model.objects.iter().map(|object| object.name.as_str()));
    for (node, (placing, &offset)) in rest.iter().zip(&offsets).enumerate() {
        let name = model.objects.get(node).map_or_else(|| names.name("rope"), |object| object.name.clone());
        glb.node(name, Frame::from(-offset) * placing.frame);
    }
    let upright = model.up.turn_to(Up::Y);
    let root = glb.node(names.name(&model.name), Frame::from_parts(Default::default(), upright));
    let mut offset_from = |glb: &mut Container, parent: usize, offset: Vector| {
        if offset == Vector::zeros() {
            return parent;
        }
        let node = glb.node(names.name("offset"), offset.into());
        glb.attach(node, parent);
        node
    };
    for (node, &offset) in offsets.iter().enumerate() {
        let parent =
            offset_from(&mut glb, model.objects.get(node).and_then(|object| object.parent).unwrap_or(root), offset);
        glb.attach(node, parent);
    }

    let to_metres = Transform::new_scaling(metres);
    for (id, parts) in body::by_object(model, &model.parts).iter().enumerate() {
        let owner = if id < model.objects.len() { id } else { root };
        for (offset, mesh) in glb.rigid_meshes(glb.root.nodes[owner].name.clone(), parts, &to_metres)? {
            let node = offset_from(&mut glb, owner, offset);
            glb.root.nodes[node].mesh = Some(mesh);
        }
    }
    for (rope, node) in model.ropes.iter().zip(model.objects.len()..) {
        glb.root.nodes[node].mesh = Some(glb.rope_mesh(rope.color));
        glb.root.nodes[node].scale = Some(rest[node].scale.cast().into());
    }
    let mut nodes = vec![Index::new(root as u32)];
    for skin in &model.skins {
        let (mesh, skin) = glb.skinned_mesh(skin, &frames, &(upright.to_homogeneous() * to_metres), root, metres)?;
        let node = glb.node(names.name("planes"), Frame::identity());
        (glb.root.nodes[node].mesh, glb.root.nodes[node].skin) = (Some(mesh), Some(skin));
        nodes.push(Index::new(node as u32));
    }
    let scene = Scene { name: Some(model.name.clone()), nodes, extensions: None, extras: Default::default() };
    glb.root.scene = Some(glb.root.push(scene));
    animation::add_all(&mut glb, mechanism, &rest, &offsets)?;
    job.plain_file(|out| glb.write(out))
}

fn object_placing(model: &Model, id: usize, value: f64) -> Placing {
    let mut frame = model.objects[id].local_frame(value);
    frame.translation.vector *= model.unit.metres();
    Placing { frame, scale: Vector::repeat(1.0) }
}

/// A rope turns as little as it can from where it was `before`.
fn rope_placing(Rope { radius, ends, .. }: &Rope, frames: &[Frame], before: Rotation, metres: f64) -> Placing {
    let [from, to] = ends.map(|end| end.to_world(frames));
    // A rod is the same from either end, so the half turn, which has no one axis, is never needed.
    let turn = Rotation::rotation_between(&(before * Vector::y()), &(to - from)).unwrap_or_default() * before;
    let size = Vector::new(*radius, (to - from).norm().max(radius * 1e-6), *radius);
    Placing { frame: Frame::from_parts((nalgebra::center(&from, &to) * metres).into(), turn), scale: size * metres }
}

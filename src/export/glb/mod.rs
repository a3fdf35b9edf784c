//! Binary glTF, Y-up and in metres. Each object is a node, each rope is a node that is stretched, and planes that
//! stretch are skinned, so that animations move all of them.

mod animation;
mod container;
mod materials;
mod meshes;
mod placing;
mod sampling;
mod track;

use super::job::Job;
use super::names::Unique;
use super::precision;
use super::rigid::{ByObject, Rigid};
use crate::geometry::{Frame, Rotation, Transform, Vector};
use crate::model::{ObjectId, Shape, Up};
use container::Container;
use gltf_json::{Index, Scene};
use placing::{Placing, ropes};
use std::io;

/// The nodes are the objects, then the ropes, then the root, then those that hold offsets, then the skins.
pub fn write(job: &mut Job) -> io::Result<()> {
    let (model, mechanism, state) = (job.model, job.mechanism, job.state);
    let (frames, metres) = (state.model_frames(model), model.unit.metres());
    let objects = model.objects.keys().map(|id| Placing::of_object(model, id, |dof| state.value(dof), &frames));
    let stretched = ropes(model).map(|(_, rope)| Placing::of_rope(rope, &frames, Rotation::identity(), metres));
    let rest: Vec<_> = objects.chain(stretched).collect();
    let object = |node: usize| model.objects.raw.get(node);
    // An animated translation has only 32 bits, so a large offset goes into a node of its own.
    let offset = |(node, placing): (usize, &Placing)| {
        let may_shift = object(node).is_none_or(|object| object.is_portable)
            || model.dofs_of(node.into()).any(|id| model.dofs[id].quantity.choose(false, true));
        let far = || precision::offset(placing.frame.translation.vector.into(), model.size * metres);
        may_shift.then(far).unwrap_or_default()
    };
    let offsets: Vec<_> = rest.iter().enumerate().map(offset).collect();

    let mut glb = Container::default();
    let mut names = Unique::besides(model.objects.iter().map(|object| object.name.as_str()));
    for (node, (placing, &offset)) in rest.iter().zip(&offsets).enumerate() {
        let name = object(node).map_or_else(|| names.name("rope"), |object| object.name.clone());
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
            offset_from(&mut glb, object(node).and_then(|object| object.parent).map_or(root, ObjectId::index), offset);
        glb.attach(node, parent);
    }

    let to_metres = Transform::new_scaling(metres);
    let parts: Vec<_> =
        model.posed_geoms(&frames).filter(|posed| posed.geom.shape.rigid().is_some()).map(Rigid::of).collect();
    for (id, parts) in ByObject::new(model, &parts).iter() {
        let owner = id.map_or(root, ObjectId::index);
        for (offset, mesh) in glb.rigid_meshes(glb.root.nodes[owner].name.clone(), parts, &to_metres)? {
            let node = offset_from(&mut glb, owner, offset);
            glb.root.nodes[node].mesh = Some(mesh);
        }
    }
    for ((geom, _), node) in ropes(model).zip(model.objects.len()..) {
        glb.root.nodes[node].mesh = Some(glb.rope_mesh(&geom.material, geom.shape.mesh())?);
        glb.root.nodes[node].scale = Some(rest[node].scale.cast().into());
    }
    let base =
        state.playing.as_ref().and_then(|playback| playback.recording()).filter(|recording| recording.has_root());
    let base = base.map(|_| glb.node(names.name("root"), Placing::of_root(model, state).frame));
    base.inspect(|&base| glb.attach(root, base));
    let mut nodes = vec![Index::new(base.unwrap_or(root) as u32)];
    for skin in model.posed_geoms(&frames).filter(|posed| matches!(posed.geom.shape, Shape::Skin(_))) {
        let (mesh, skin) = glb.skinned_mesh(skin, &(upright.to_homogeneous() * to_metres), root, metres)?;
        let node = glb.node(names.name("planes"), Frame::identity());
        (glb.root.nodes[node].mesh, glb.root.nodes[node].skin) = (Some(mesh), Some(skin));
        nodes.push(Index::new(node as u32));
    }
    let scene = Scene { name: Some(model.name.clone()), nodes, extensions: None, extras: Default::default() };
    glb.root.scene = Some(glb.root.push(scene));
    animation::add_all(&mut glb, (mechanism, state), &rest, &offsets, base)?;
    job.plain_file(|out| glb.write(out))
}

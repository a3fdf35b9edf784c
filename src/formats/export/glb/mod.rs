//! Binary glTF, Y-up and in metres. Each object is a node, each rope is a node that is stretched, and planes that
//! stretch are skinned, so that animations move all of them.

mod animation;
mod container;
mod meshes;

use super::{Job, Unique, body};
use crate::geometry::{Frame, Rotation, Transform, Vector};
use crate::model::{Model, Rope, Up};
use container::Container;
use serde_json::{Value, json};
use std::io;

/// The names of the three properties that place a node.
const PATHS: [&str; 3] = ["translation", "rotation", "scale"];

/// The values of those properties.
type Placing = [Vec<f64>; 3];

/// The nodes are the objects, then the ropes, then the root, then the skins.
pub fn write(job: &mut Job) -> io::Result<()> {
    let (model, mechanism, state) = (job.model, job.export.mechanism, job.export.state);
    job.leave_out("joints and their limits", model.movable().next().is_some());
    job.leave_out("poses", model.poses.len() > 1);
    let mut glb = Container::default();
    let frames = mechanism.frames(state);
    let placings = placings(model, &state.values, &frames, None);
    let root = placings.len();

    let mut names = Unique::besides(model.objects.iter().map(|object| object.name.as_str()));
    let mut nodes: Vec<Value> = model.objects.iter().map(|object| json!({"name": object.name})).collect();
    nodes.extend(model.ropes.iter().map(|_| json!({"name": names.name("rope")})));
    for (node, placing) in nodes.iter_mut().zip(&placings) {
        PATHS.iter().zip(placing).for_each(|(path, values)| node[path] = json!(values));
    }
    let upright = model.up.turn_to(Up::Y);
    nodes.push(json!({"name": names.name(&model.name), "rotation": upright.coords.as_slice()}));
    let mut children = vec![Vec::new(); nodes.len()];
    (0..root).for_each(|id| children[model.objects.get(id).and_then(|object| object.parent).unwrap_or(root)].push(id));
    for (node, children) in nodes.iter_mut().zip(children).filter(|(_, children)| !children.is_empty()) {
        node["children"] = json!(children);
    }

    let to_metres = Transform::new_scaling(model.unit.metres());
    for (id, parts) in body::by_object(model, &model.parts).iter().enumerate().filter(|(_, parts)| !parts.is_empty()) {
        let node = &mut nodes[if id < model.objects.len() { id } else { root }];
        node["mesh"] = glb.rigid_mesh(&node["name"], parts, &to_metres).into();
    }
    for (node, rope) in nodes[model.objects.len()..].iter_mut().zip(&model.ropes) {
        node["mesh"] = glb.rope_mesh(rope.color).into();
    }
    let to_world = upright.to_homogeneous() * to_metres;
    for skin in &model.skins {
        let (mesh, skin) = glb.skinned_mesh(skin, &frames, &to_world, root, model.unit.metres())?;
        nodes.push(json!({"name": names.name("planes"), "mesh": mesh, "skin": skin}));
    }
    glb.add("scenes", json!({"name": model.name, "nodes": Vec::from_iter(root..nodes.len())}));
    nodes.into_iter().for_each(|node| _ = glb.add("nodes", node));
    animation::add_all(&mut glb, mechanism, &placings)?;
    job.main_file(|out| glb.write(out))
}

/// Where each object and each rope is. A rope turns as little as it can from where it was `before`.
fn placings(model: &Model, values: &[f64], frames: &[Frame], before: Option<&[Placing]>) -> Vec<Placing> {
    let metres = model.unit.metres();
    let placing = |frame: Frame, scale: Vector| {
        [(frame.translation.vector * metres).as_slice(), frame.rotation.coords.as_slice(), scale.as_slice()]
            .map(Vec::from)
    };
    let objects = model
        .objects
        .iter()
        .zip(values)
        .map(|(object, &value)| placing(object.local_frame(value), Vector::repeat(1.0)));
    let ropes = model.ropes.iter().zip(model.objects.len()..).map(|(Rope { radius, ends, .. }, node)| {
        let [from, to] = ends.map(|end| end.to_world(frames));
        let earlier = before.map(|before| nalgebra::Vector4::from_column_slice(&before[node][1]));
        let earlier = earlier.map(|xyzw| Rotation::new_normalize(xyzw.into())).unwrap_or_default();
        // A rod is the same from either end, so the half turn, which has no one axis, is never needed.
        let turn = Rotation::rotation_between(&(earlier * Vector::y()), &(to - from)).unwrap_or_default() * earlier;
        let size = Vector::new(*radius, (to - from).norm().max(radius * 1e-6), *radius);
        placing(Frame::from_parts(nalgebra::center(&from, &to).into(), turn), size * metres)
    });
    objects.chain(ropes).collect()
}

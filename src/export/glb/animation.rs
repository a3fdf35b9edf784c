//! Motions as animations, in which each node has the samples that it needs.

use super::container::Container;
use super::placing::{Placing, moves_freely, ropes};
use super::sampling;
use super::track::Track;
use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::{Frame, Rotation, Vector};
use crate::kinematics::{Mechanism, Playback, Posing, State};
use crate::limits::ANIMATION_SAMPLES;
use crate::model::{DofId, Frames, ObjectId};
use gltf_json::accessor::Type;
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Index};
use std::io;

/// A sample is dropped if interpolation comes this near to it, in radians or as a fraction of the model's size.
const TOLERANCE: f64 = 1e-6;

/// Times, and where a node is at each.
type NodeSamples = Vec<(f64, Placing)>;

/// A recording's animation, if the state is part of one, with `base` as the node of its root. Otherwise there is one for
/// each motion or, if there is none, one of the joints that have a `Speed`.
pub fn add_all(
    glb: &mut Container,
    (mechanism, state): (&Mechanism, &State),
    rest: &[Placing],
    offsets: &[Vector],
    base: Option<usize>,
) -> io::Result<()> {
    let model = &mechanism.model;
    let mut add_one = |name: &str, start: Checked<(State, Playback)>| {
        let mut animation = Animation {
            name: Some(name.into()),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras: Default::default(),
        };
        let is_batch = start.as_ref().is_ok_and(|(_, playback)| playback.recording().is_some_and(|own| own.is_batch()));
        let add = |node: Option<usize>, path: NodeSamples| {
            let of_root = || Some((base?, Placing::of_root(model, state), Vector::zeros()));
            if let Some(node) = node.map(|node| (node, rest[node], offsets[node])).or_else(of_root) {
                add_channels(
                    glb,
                    &mut animation,
                    node,
                    &path,
                    if is_batch { Interpolation::Step } else { Interpolation::Linear },
                );
            }
        };
        start
            .and_then(|start| record(mechanism, start, rest, is_batch, add))
            .map_err(|fault| io::Error::other(format!("in the animation `{name}`, {}", fault.summary())))?;
        if !animation.channels.is_empty() {
            glb.root.push(animation);
        }
        Ok(())
    };
    if let Some((mut playback, recording)) =
        state.playing.as_ref().and_then(|own| Some((own.clone(), own.recording()?)))
    {
        let mut state = state.clone();
        let rewound = mechanism.rewind(&mut state, &mut playback).map_err(|stop| stop.explain(model));
        return add_one(recording.name(), rewound.map(|()| (state, playback)));
    }
    let names = model.motions.iter().map(|motion| Some(motion.name.clone()));
    names.chain(model.motions.is_empty().then_some(None)).try_for_each(|motion| {
        let start = mechanism.pose_to_play(&Posing { motion: motion.clone(), ..Posing::default() }, true);
        add_one(motion.as_deref().unwrap_or("run"), start)
    })
}

/// Plays a movement, if there is one, and gives `add` the path of each node that can move, and then that of the root.
fn record(
    mechanism: &Mechanism,
    (start, playback): (State, Playback),
    rest: &[Placing],
    is_batch: bool,
    mut add: impl FnMut(Option<usize>, NodeSamples),
) -> Checked<()> {
    let (model, metres) = (&mechanism.model, mechanism.model.unit.metres());
    if playback.played.is_none() && !playback.moves(model) {
        return Ok(());
    }
    // Nothing is interpolated in a batch, so only a sample that changes nothing can be dropped.
    let [longest_turn, longest] = if is_batch { [0.0; 2] } else { [sampling::LONGEST_TURN, f64::INFINITY] };
    let joint_track = |id: DofId| {
        let (hinge, slide) = ((TOLERANCE.to_degrees(), longest_turn), (TOLERANCE * model.size, longest));
        let (tolerance, longest_step) = model.dofs[id].quantity.choose(hinge, slide);
        (id, Track::new([tolerance], longest_step))
    };
    let mut joints: Vec<_> =
        model.dofs_in_order().filter(|&id| !moves_freely(model, model.dofs[id].object)).map(joint_track).collect();
    let tolerances = std::array::from_fn(|at| if at < 4 { TOLERANCE } else { TOLERANCE * model.size * metres });
    let rope_track =
        |((_, rope), node): (_, usize)| (node, rope, rest[node].frame.rotation, Track::new(tolerances, longest));
    let mut ropes: Vec<_> = ropes(model).zip(model.objects.len()..).map(rope_track).collect();
    let body_track = |id: Option<ObjectId>| {
        (id, id.map_or_else(Rotation::identity, |id| rest[id.index()].frame.rotation), Track::new(tolerances, longest))
    };
    let root = playback.recording().filter(|recording| recording.has_root()).map(|_| None);
    let mut bodies: Vec<_> =
        model.objects.keys().filter(|&id| moves_freely(model, id)).map(Some).chain(root).map(body_track).collect();
    sampling::play(mechanism, (start, playback), |time, state| {
        let mut stored = 0;
        for (id, track) in &mut joints {
            track.push(time, [state.value(*id)]);
            stored += track.samples.len();
        }
        let frames = if ropes.is_empty() && bodies.is_empty() { Default::default() } else { state.model_frames(model) };
        for (id, turn, track) in &mut bodies {
            let of_object = |id| Placing::of_object(model, id, |dof| state.value(dof), &frames);
            let mut placing = id.map_or_else(|| Placing::of_root(model, state), of_object);
            // A quaternion and its negative are one rotation, but only the nearer can be interpolated with the last.
            let found = placing.frame.rotation.into_inner();
            *turn = Rotation::new_unchecked(if found.dot(turn) < 0.0 { -found } else { found });
            placing.frame.rotation = *turn;
            track.push(time, flatten(&placing));
            stored += track.samples.len();
        }
        for (_, rope, turn, track) in &mut ropes {
            let placing = Placing::of_rope(rope, &frames, *turn, metres);
            *turn = placing.frame.rotation;
            track.push(time, flatten(&placing));
            stored += track.samples.len();
        }
        if stored > ANIMATION_SAMPLES.most {
            return Err(Diagnostic::error(format!("the nodes together pass {ANIMATION_SAMPLES}")));
        }
        Ok(())
    })?;
    for (id, track) in joints {
        let object = model.dofs[id].object;
        add(
            Some(object.index()),
            track
                .samples
                .iter()
                .map(|at| (at.time, Placing::of_object(model, object, |_| at.values[0], &Frames::default())))
                .collect(),
        );
    }
    let bodies = bodies.into_iter().map(|(id, _, track)| (id.map(ObjectId::index), track));
    for (node, track) in bodies.chain(ropes.into_iter().map(|(node, _, _, track)| (Some(node), track))) {
        add(node, track.samples.iter().map(|sample| (sample.time, unflatten(&sample.values))).collect());
    }
    Ok(())
}

/// The rotation, the translation and the scale.
fn flatten(Placing { frame, scale }: &Placing) -> [f64; 10] {
    let (turn, shift) = (frame.rotation, frame.translation);
    [turn.i, turn.j, turn.k, turn.w, shift.x, shift.y, shift.z, scale.x, scale.y, scale.z]
}

fn unflatten(&[i, j, k, w, x, y, z, scale @ ..]: &[f64; 10]) -> Placing {
    Placing {
        frame: Frame::from_parts([x, y, z].into(), Rotation::new_unchecked([i, j, k, w].into())),
        scale: scale.into(),
    }
}

/// A channel for each property of a node that is not always as it is at rest.
fn add_channels(
    glb: &mut Container,
    animation: &mut Animation,
    (node, rest, offset): (usize, Placing, Vector),
    path: &NodeSamples,
    interpolation: Interpolation,
) {
    let numbers = |placing: &Placing| flatten(&Placing { frame: Frame::from(-offset) * placing.frame, ..*placing });
    let (rest, rows) = (numbers(&rest), Vec::from_iter(path.iter().map(|(_, placing)| numbers(placing))));
    let times: Vec<_> = path.iter().map(|&(time, _)| time as f32).collect();
    let mut input = None;
    for (property, kind, columns) in [
        (Property::Rotation, Type::Vec4, 0..4),
        (Property::Translation, Type::Vec3, 4..7),
        (Property::Scale, Type::Vec3, 7..10),
    ] {
        if rows.iter().all(|row| row[columns.clone()] == rest[columns.clone()]) {
            continue;
        }
        let values: Vec<_> = rows.iter().flat_map(|row| &row[columns.clone()]).map(|&value| value as f32).collect();
        let sampler = Sampler {
            input: *input.get_or_insert_with(|| glb.accessor(&times, Type::Scalar, None)),
            output: glb.accessor(&values, kind, None),
            interpolation: Valid(interpolation),
            extensions: None,
            extras: Default::default(),
        };
        let (sampler, node) = (Index::push(&mut animation.samplers, sampler), Index::new(node as u32));
        let target = Target { node, path: Valid(property), extensions: None, extras: Default::default() };
        animation.channels.push(Channel { sampler, target, extensions: None, extras: Default::default() });
    }
}

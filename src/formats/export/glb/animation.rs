//! Motions as animations, in which each node has the samples that it needs.

use super::container::Container;
use super::track::Track;
use super::{Placing, object_placing, rope_placing, sampling};
use crate::diagnostic::{Checked, Diagnostic};
use crate::geometry::{Frame, Rotation, Vector};
use crate::kinematics::{Mechanism, Posing};
use crate::model::JointKind;
use gltf_json::accessor::Type;
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Index};
use std::io;

/// A sample is dropped if interpolation comes this near to it, in radians or as a share of the model's size.
const TOLERANCE: f64 = 1e-6;
const MOST_STORED: usize = 10_000_000;

/// Times, and where a node is at each.
type Path = Vec<(f64, Placing)>;

/// An animation for each motion or, if there is none, one of the joints that have a `Speed`.
pub fn add_all(glb: &mut Container, mechanism: &Mechanism, rest: &[Placing], offsets: &[Vector]) -> io::Result<()> {
    let model = &mechanism.model;
    let names = model.motions.iter().map(|motion| Some(motion.name.clone()));
    for motion in names.chain(model.motions.is_empty().then_some(None)) {
        let name = motion.clone().unwrap_or("run".into());
        let mut animation = Animation {
            name: Some(name.clone()),
            channels: Vec::new(),
            samplers: Vec::new(),
            extensions: None,
            extras: Default::default(),
        };
        let add = |node: usize, path: Path| add_channels(glb, &mut animation, node, &path, &rest[node], offsets[node]);
        record(mechanism, &Posing { motion, ..Posing::default() }, rest, add)
            .map_err(|fault| io::Error::other(format!("in the animation `{name}`, {}", fault.summary())))?;
        if !animation.channels.is_empty() {
            glb.root.push(animation);
        }
    }
    Ok(())
}

/// Plays a movement, if there is one, and gives `add` the path of each node that can move.
fn record(mechanism: &Mechanism, posing: &Posing, rest: &[Placing], mut add: impl FnMut(usize, Path)) -> Checked<()> {
    let (model, metres) = (&mechanism.model, mechanism.model.unit.metres());
    let (start, playback) = mechanism.pose_to_play(posing, true)?;
    if playback.motion.is_none() && !playback.moves(model) {
        return Ok(());
    }
    let joint_track = |id| match model.joint(id).kind {
        JointKind::Hinge => (id, Track::new([TOLERANCE.to_degrees()], sampling::LONGEST_TURN)),
        _ => (id, Track::new([TOLERANCE * model.size], f64::INFINITY)),
    };
    let mut joints: Vec<_> = model.movable().map(joint_track).collect();
    let tolerances = std::array::from_fn(|at| if at < 4 { TOLERANCE } else { TOLERANCE * model.size * metres });
    let rope_track = |node: usize| (node, rest[node].frame.rotation, Track::new(tolerances, f64::INFINITY));
    let mut ropes: Vec<_> = (model.objects.len()..rest.len()).map(rope_track).collect();
    sampling::play(mechanism, (start, playback), |time, state| {
        let mut stored = 0;
        for (id, track) in &mut joints {
            track.push(time, [state.values[*id]]);
            stored += track.samples.len();
        }
        let frames = if ropes.is_empty() { Vec::new() } else { mechanism.frames(state) };
        for ((_, turn, track), rope) in ropes.iter_mut().zip(&model.ropes) {
            let placing = rope_placing(rope, &frames, *turn, metres);
            *turn = placing.frame.rotation;
            track.push(time, flatten(&placing));
            stored += track.samples.len();
        }
        if stored > MOST_STORED {
            return Err(Diagnostic::error("the nodes together pass the limit of 10 million samples"));
        }
        Ok(())
    })?;
    for (id, track) in joints {
        add(
            id,
            track.samples.iter().map(|sample| (sample.time, object_placing(model, id, sample.values[0]))).collect(),
        );
    }
    for (node, _, track) in ropes {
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
    node: usize,
    path: &Path,
    rest: &Placing,
    offset: Vector,
) {
    let numbers = |placing: &Placing| flatten(&Placing { frame: Frame::from(-offset) * placing.frame, ..*placing });
    let (rest, rows) = (numbers(rest), Vec::from_iter(path.iter().map(|(_, placing)| numbers(placing))));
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
            interpolation: Valid(Interpolation::Linear),
            extensions: None,
            extras: Default::default(),
        };
        let (sampler, node) = (Index::push(&mut animation.samplers, sampler), Index::new(node as u32));
        let target = Target { node, path: Valid(property), extensions: None, extras: Default::default() };
        animation.channels.push(Channel { sampler, target, extensions: None, extras: Default::default() });
    }
}

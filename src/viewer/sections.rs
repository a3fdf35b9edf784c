//! The pose and view on screen, as INI sections to paste into the file.

use crate::appearance::{Background, Keyword};
use crate::diagnostic::number;
use crate::expression::quote;
use crate::geometry::Point;
use crate::kinematics::{Mechanism, State};
use crate::model::{Drive, Model};
use crate::render::{Camera, RenderSettings};

/// A name that neither the model nor an earlier print has. `printed` is the number in the last one.
pub fn pose_name(model: &Model, printed: &mut usize) -> String {
    *printed = (*printed + 1..).find(|number| model.pose(&format!("pose{number}")).is_err()).unwrap_or_default();
    format!("pose{printed}")
}

/// The params that differ from the file's, the pose and the camera. Each section has the name, so that it amends the
/// file's own and any that were pasted before.
pub fn pose_and_view(
    name: &str,
    mechanism: &Mechanism,
    state: &State,
    (camera, render_settings): (&Camera, &RenderSettings),
) -> String {
    let (model, state) = (&mechanism.model, &unwound(mechanism, state));
    let tried = model.params.iter().filter(|param| param.value != param.written);
    let tried: String = tried.map(|param| format!("{} = {}\n", quote(&param.name), param.value)).collect();
    let mut lines = Vec::from_iter((!tried.is_empty()).then(|| format!("[PARAMS {name}]\n{tried}")));
    lines.push(format!("[POSE {name}]"));
    for id in model.dofs_in_order().filter(|&id| model.dofs[id].drive == Drive::Direct) {
        let (value, short) = (state.value(id), number(state.value(id)));
        // Rounding must not take a joint past its limit, or a loop past its jam.
        let is_safe = |rounded| {
            mechanism.travel(&mut state.clone(), &[(id, rounded)]).is_ok() && model.dofs[id].range.holds(rounded)
        };
        let is_kept = short
            .parse()
            .is_ok_and(|rounded: f64| rounded == value || (model.objects.len() < 1000 && is_safe(rounded)));
        lines.push(format!("{} = {}", quote(&model.dofs[id].name), if is_kept { short } else { value.to_string() }));
    }
    let places = (5.0 - camera.distance().log10()).clamp(0.0, 20.0) as i32;
    let point = |point: Point| {
        let rounded =
            point.iter().map(|at| ((at * 10_f64.powi(places)).round() / 10_f64.powi(places) + 0.0).to_string());
        rounded.collect::<Vec<_>>().join(", ")
    };
    lines.push(format!(
        "\n[VIEW {name}]\nEye = {}\nTarget = {}\nFov = {}",
        point(camera.eye),
        point(camera.target),
        number(camera.fov)
    ));
    lines.push(format!("Projection = {}\nStyle = {}", camera.projection.word(), render_settings.style.word()));
    lines.push(format!("Background = {}\n", background_word(render_settings.background)));
    lines.join("\n")
}

/// The same pose with each endless joint in the first turn that gives it. Gears may need several.
fn unwound(mechanism: &Mechanism, state: &State) -> State {
    const MOST_TURNS: usize = 60;
    let (model, frames, mut state) = (&mechanism.model, mechanism.world_frames(state), state.clone());
    let is_same = |other: &State| {
        mechanism.world_frames(other).iter().zip(&frames).all(|(own, first)| {
            let apart = own.inv_mul(first);
            apart.translation.vector.norm() < 1e-7 * model.size && apart.rotation.imag().norm() < 1e-7
        })
    };
    for id in model.dofs_in_order().filter(|&id| model.dofs[id].drive == Drive::Direct && model.objects.len() < 1000) {
        let (value, mut other) = (state.value(id), state.clone());
        let is_endless = model.dofs[id].quantity.period().is_some() && !model.dofs[id].range.is_bounded();
        let turns = (0..MOST_TURNS).map(|turns| value % 360.0 + (360.0 * turns as f64).copysign(value));
        let mut nearer = turns.take_while(|other| is_endless && other.abs() < value.abs() - 1.0);
        if nearer.any(|value| mechanism.travel(&mut other, &[(id, value)]).is_ok() && is_same(&other)) {
            state = other;
        }
    }
    state
}

pub fn background_word(background: Background) -> String {
    if let Background::Solid(color) = background { color.to_string() } else { background.word().into() }
}

//! The pose and view on screen, as INI sections to paste into the file.

use crate::appearance::{Background, Keyword};
use crate::diagnostic::number;
use crate::expression::quote;
use crate::geometry::Point;
use crate::kinematics::{Mechanism, State};
use crate::model::Drive;
use crate::render::{Camera, RenderSettings};

/// The pose and the camera, as `[POSE]` and `[VIEW]`. Params that differ from the file's come first, as comments.
pub fn pose_and_view(
    mechanism: &Mechanism,
    state: &State,
    camera: &Camera,
    render_settings: &RenderSettings,
) -> String {
    let model = &mechanism.model;
    let name = (1..).map(|number| format!("pose{number}")).find(|name| model.pose(name).is_err()).unwrap_or_default();
    let tried = model.params.iter().filter(|param| param.value != param.written);
    let mut lines: Vec<_> =
        tried.map(|param| format!("; in [PARAMS]: {} = {}", quote(&param.name), param.value)).collect();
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
        "\n[VIEW]\nEye = {}\nTarget = {}\nFov = {}",
        point(camera.eye),
        point(camera.target),
        number(camera.fov)
    ));
    lines.push(format!("Projection = {}\nStyle = {}", camera.projection.word(), render_settings.style.word()));
    lines.push(format!("Background = {}\n", background_word(render_settings.background)));
    lines.join("\n")
}

pub fn background_word(background: Background) -> String {
    if let Background::Solid(color) = background { color.to_string() } else { background.word().into() }
}

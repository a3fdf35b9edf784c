//! What the panel says of one object, below its rows.

use super::painter::{Painter, Size};
use super::text::brief;
use crate::appearance::Keyword;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::significant;
use crate::geometry::{Vector, angles, axis_name};
use crate::model::{DofId, Dynamics, Mass, Model, ObjectId};
use crate::viewer::slider::JointSlider;
use crate::viewer::viewport::Viewport;

const LINE: f64 = 19.0;

/// Room for the longest that this model has, before it is scaled.
pub fn height(model: &Model) -> f64 {
    let has_dynamics = model.joints.iter().any(|joint| joint.dynamics != Dynamics::default());
    let has_mass = || model.objects.iter().any(|object| matches!(object.mass, Mass::Total(_)));
    123.0 + LINE * if has_dynamics { 2.0 } else { f64::from(has_mass()) }
}

pub fn paint(painter: &mut Painter, viewport: &Viewport, id: ObjectId, area: Rect) {
    let (model, Some(drawn)) = (viewport.editor.model(), viewport.picture.posed()) else { return };
    let object = &model.objects[id];
    let triple =
        |vector: Vector, scale: f64| vector.iter().map(|&value| brief(value, scale)).collect::<Vec<_>>().join(", ");
    let movement = |id: DofId| {
        let (limits, joint) = (model.dofs[id].limits, &model.joints[model.dofs[id].joint]);
        if !joint.kind.needs_axis() {
            return format!("{} joint", joint.kind.word());
        }
        let [low, high] = [limits.low, limits.high].map(|limit| brief(limit, JointSlider::of(model, id).stroke()));
        let limits = if limits.is_bounded() && joint.dofs().len() == 1 {
            format!(", {low} to {high}{}", model.unit_of(id))
        } else {
            String::new()
        };
        format!(
            "{} on {}{limits}",
            joint.kind.word(),
            axis_name(*joint.axis).unwrap_or_else(|| triple(*joint.axis, 1.0))
        )
    };
    let carried = || {
        model
            .mover_of(viewport.editor.state.mover(model, id))
            .map_or("fixed".into(), |mover| format!("moved by {}", model.label(mover)))
    };
    let kind = model.dofs_of(id).next().map_or_else(carried, movement);
    let file = object.location.path().file_name().unwrap_or_default().to_string_lossy();
    let position =
        format!("at {}{}", triple(drawn.frames[id].translation.vector, model.size / 10.0), model.unit.suffix());
    let turn = format!("turned {}°", triple(angles(drawn.frames[id].rotation).map(f64::to_degrees), 10.0));
    let title = if object.label() == object.name {
        object.name.clone()
    } else {
        format!("{} ({})", object.label(), object.name)
    };
    painter.text(
        Size::Body,
        Pixel::new(area.left, area.top + painter.px(21.0)),
        area.width(),
        &title,
        painter.theme.text,
    );
    for (index, line) in [kind, position, turn]
        .iter()
        .chain(&physical(model, id))
        .chain(&[format!("{file}:{}", object.location.line())])
        .enumerate()
    {
        painter.text(
            Size::Small,
            Pixel::new(area.left, area.top + painter.px(44.0 + LINE * index as f64)),
            area.width(),
            line,
            painter.theme.dim,
        );
    }
}

/// Its stated mass and its joint's dynamics, in up to two lines.
fn physical(model: &Model, id: ObjectId) -> Vec<String> {
    let short = |amount: f64| significant(amount, 3, 1e-4);
    let mut lines = [Vec::new(), Vec::new()];
    if let Mass::Total(mass) = model.objects[id].mass {
        lines[0].push(format!("{} kg", short(mass)));
    }
    if let Some(id) = model.dofs_of(id).next() {
        let Dynamics { max_effort, max_speed, damping, friction } = model.joints[model.dofs[id].joint].dynamics;
        let effort = max_effort.map(|most| format!("{} {}", short(most), model.dofs[id].quantity.choose("N·m", "N")));
        let most = Vec::from_iter(
            effort.into_iter().chain(max_speed.map(|most| format!("{}{}/s", short(most), model.unit_of(id)))),
        );
        lines[0].extend((!most.is_empty()).then(|| format!("max {}", most.join(", "))));
        let losses = [("damping", damping), ("friction", friction)].into_iter();
        lines[1].extend(losses.filter_map(|(name, amount)| Some(format!("{name} {}", short(amount?)))));
    }
    lines.iter().filter(|parts| !parts.is_empty()).map(|parts| parts.join(" · ")).collect()
}

//! What is drawn over the model itself: ids, the chosen joint, a measurement, a name, and the axis gizmo.

use super::hotspot::{Control, Hover};
use super::painter::{Painter, Size};
use super::status::Status;
use super::text::brief;
use crate::canvas::{Paint, Pixel, Rect};
use crate::geometry::{Frame, Point, Rotation, Vector};
use crate::model::{DofId, Frames, Loop, Model, Twist};
use crate::render::Lens;
use crate::scene::{AXIS_COLORS, PosedScene, label};
use crate::viewer::editor::Row;
use crate::viewer::keys::Action;
use crate::viewer::viewport::Viewport;
use nalgebra::Vector2;

const ACCENT: crate::Color = crate::Color::hex(0xffb44c);
const OPEN: crate::Color = crate::Color::hex(0xff7b72);
const SHADE: crate::Color = crate::Color::hex(0x101318);
const WHITE: crate::Color = crate::Color::hex(0xf2f4f7);

/// Clips the display list to the model's space. The functions below read that space from the clip.
pub fn paint(painter: &mut Painter, status: &Status, hover: Hover, viewport: &Viewport) {
    let (Some(drawn), lens, model) = (viewport.picture.posed(), viewport.lens(), viewport.editor.model()) else {
        return;
    };
    let whole = std::mem::replace(&mut painter.canvas.clip, status.layout.space);
    let moved = viewport.selection.inspected.and_then(|id| model.mover_of(Some(id)));
    let chosen = viewport.editor.chosen.filter(|&id| viewport.editor.chosen_row() == Some(Row::Joint(id)));
    let is_other = |&id: &DofId| chosen.is_none_or(|chosen| model.dofs[chosen].object != model.dofs[id].object);
    if let Some(id) = moved.filter(is_other).or(chosen).filter(|_| !status.controls.is_measuring) {
        joint(painter, viewport, id, model.joint_frame(&drawn.frames, id, |id| viewport.editor.state.value(id)), &lens);
    }
    hover.object.inspect(|&id| brackets(painter, viewport.scene.extremes_on(id, &drawn.frames), &lens));
    kept(painter, status, viewport, drawn, &lens);
    gizmo(painter, viewport, &lens);
    if let Some((id, at)) = hover.object.zip(hover.at).filter(|_| hover.control.is_none()) {
        tag(painter, at + Vector2::new(painter.px(14.0), painter.px(22.0)), model.objects[id].label(), WHITE);
    }
    painter.canvas.clip = whole;
}

/// What a saved picture has too.
pub fn kept(painter: &mut Painter, status: &Status, viewport: &Viewport, posed: &PosedScene, lens: &Lens) {
    let (model, font) = (viewport.editor.model(), &painter.fonts[Size::Small as usize]);
    let only = status.controls.only_chosen.map(|only| viewport.chosen_object().filter(|_| only));
    let sight = (lens, viewport.render_settings(status.options).style);
    status.options.marks.draw(&mut painter.canvas, font, model, posed, sight, only);
    model.open_loops.iter().for_each(|open| gap(painter, model, open, &posed.frames, lens));
    if status.controls.is_measuring {
        ruler(painter, viewport, &posed.frames, lens);
    }
}

/// The corners of the box round some points. Unlike a tint, they leave a part its colour.
fn brackets(painter: &mut Painter, points: impl Iterator<Item = Point>, lens: &Lens) {
    let pixels = points.filter_map(|point| lens.project(&point)).map(|pixel| [pixel; 2]);
    let Some([low, high]) = pixels.reduce(|all, own| [all[0].inf(&own[0]), all[1].sup(&own[1])]) else { return };
    let (room, arm) = (painter.px(5.0), ((high - low).min() / 4.0).clamp(painter.px(4.0), painter.px(14.0)));
    for (x, across) in [(low.x - room, arm), (high.x + room, -arm)] {
        for (y, down) in [(low.y - room, arm), (high.y + room, -arm)] {
            let corner = [Pixel::new(x + across, y), Pixel::new(x, y), Pixel::new(x, y + down)].map(Some);
            for (width, paint) in [(3.2, Paint(SHADE, 0.4)), (1.6, WHITE.into())] {
                painter.canvas.path(corner, width * painter.scale, paint);
            }
        }
    }
}

/// A line between the ends of a loop that does not close, and how far it is from closing.
fn gap(painter: &mut Painter, model: &Model, open: &Loop, frames: &Frames, lens: &Lens) {
    let ends = open.ends.map(|end| end.to_world(frames));
    let ends = &ends[..if open.cam.is_empty() { 2 } else { 1 }];
    stroke(painter, lens, ends, 2.2, OPEN);
    ends.iter().for_each(|&end| stroke(painter, lens, &[end; 2], 9.0, OPEN));
    let by = match ends {
        [from, to] => format!(
            " by {}{}",
            brief(((to - from).norm() - open.length).abs(), model.size / 100.0),
            model.unit.suffix()
        ),
        _ => String::new(),
    };
    if let Some(at) = lens.project(&nalgebra::center(&ends[0], &ends[ends.len() - 1])) {
        tag(
            painter,
            at + Vector2::new(painter.px(10.0), -painter.px(14.0)),
            &format!("{} is open{by}", open.name),
            OPEN,
        );
    }
}

/// A label, moved to stay in sight.
fn tag(painter: &mut Painter, at: Pixel, text: &str, color: crate::Color) {
    let (space, font) = (painter.canvas.clip, &painter.fonts[Size::Small as usize]);
    let text = font.shorten(text, space.width() - 2.0 * font.advance);
    let x = at.x.min(space.right - font.width(&text) - 2.0 * font.advance).max(space.left);
    label(
        &mut painter.canvas,
        font,
        Pixel::new(x, at.y.min(space.bottom - font.line_height).max(font.line_height)),
        &text,
        color,
    );
}

/// A line through points of the world, with a dark edge so that it shows on any part.
fn stroke(painter: &mut Painter, lens: &Lens, points: &[Point], width: f64, color: crate::Color) {
    let pixels: Vec<_> = points.iter().map(|point| lens.project(point)).collect();
    for (width, paint) in [(width + 1.6, Paint(SHADE, 0.4)), (width, color.into())] {
        for (from, to) in pixels.windows(2).filter_map(|pair| pair[0].zip(pair[1])) {
            painter.canvas.line(from, to, width * painter.scale, paint);
        }
    }
}

/// A joint's axis, the arc or line that its limits allow, and its present value.
fn joint(painter: &mut Painter, viewport: &Viewport, id: DofId, frame: Frame, lens: &Lens) {
    let (model, value) = (viewport.editor.model(), viewport.editor.state.value(id));
    let (twist, pivot, range) =
        (model.twist(id, |id| viewport.editor.state.value(id)), frame * Point::origin(), model.allowed_range(id));
    let Some(radius) =
        lens.scale_at(&pivot).map(|scale| painter.canvas.clip.height().min(painter.canvas.clip.width()) / 13.0 / scale)
    else {
        return;
    };
    let along = |distance: f64| frame * Point::from(twist.axis() * distance);
    let (here, path): (Point, Vec<Point>) = match twist {
        Twist::Shift(_) => {
            let ends = if range.is_bounded() { [range.low - value, range.high - value] } else { [-radius, radius] };
            (pivot, ends.map(along).into())
        }
        Twist::Turn(axis) => {
            let across = |way: Vector, least: f64| (way - axis * way.dot(&axis)).try_normalize(least);
            let arm = across(viewport.scene.heading(model.dofs[id].object), model.size * 0.01)
                .or(across(Vector::ith(axis.iamin(), 1.0), 0.0))
                .unwrap_or_default()
                * radius;
            let at = |angle: f64| frame * Point::from(Rotation::new(axis * (angle - value).to_radians()) * arm);
            let (low, sweep) =
                if range.high - range.low < 360.0 { (range.low, range.high - range.low) } else { (value, 360.0) };
            stroke(painter, lens, &[along(-0.7 * radius), along(0.7 * radius)], 1.3, WHITE);
            stroke(painter, lens, &[pivot, at(value)], 1.3, ACCENT);
            (at(value), (0..=64).map(|step| at(low + sweep * f64::from(step) / 64.0)).collect())
        }
    };
    stroke(painter, lens, &path, 1.8, ACCENT);
    let has_ends =
        range.is_bounded() && model.dofs[id].quantity.period().is_none_or(|turn| range.high - range.low < turn);
    [path[0], path[path.len() - 1]]
        .into_iter()
        .filter(|_| has_ends)
        .for_each(|end| stroke(painter, lens, &[end; 2], 5.0, ACCENT));
    stroke(painter, lens, &[here; 2], 8.0, WHITE);
}

fn ruler(painter: &mut Painter, viewport: &Viewport, frames: &Frames, lens: &Lens) {
    let ends: Vec<_> = viewport.selection.measured.iter().map(|end| end.to_world(frames)).collect();
    stroke(painter, lens, &ends, 1.6, ACCENT);
    ends.iter().for_each(|&end| stroke(painter, lens, &[end; 2], 7.0, ACCENT));
    let Some((text, at)) =
        measurement(viewport).zip(ends.last().and_then(|last| lens.project(&nalgebra::center(&ends[0], last))))
    else {
        return;
    };
    tag(painter, at + Vector2::new(painter.px(10.0), -painter.px(14.0)), &text, ACCENT);
}

/// The world's axes as the camera sees them. A click on one looks along it.
fn gizmo(painter: &mut Painter, viewport: &Viewport, lens: &Lens) {
    let (length, space) = (painter.px(28.0), painter.canvas.clip);
    let centre = Pixel::new(space.right - length * 1.7, space.bottom - length * 1.7);
    let mut axes = [0, 1, 2].map(|axis| (axis, lens.view.rotation * Vector::ith(axis, 1.0)));
    axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
    for (axis, seen) in axes {
        let (tip, radius) = (centre + Vector2::new(seen.x, -seen.y) * length, painter.px(8.0));
        painter.canvas.line(centre, tip, painter.px(2.0), AXIS_COLORS[axis]);
        painter.canvas.disc(tip, radius, AXIS_COLORS[axis]);
        painter.centred(Size::Small, tip, ["X", "Y", "Z"][axis], SHADE);
        let views =
            viewport.camera.current.standard_views().into_iter().zip([Action::Front, Action::Side, Action::Top]);
        let view = views.filter(|(direction, _)| direction[axis] > 0.9).map(|(_, action)| Control::Button(action));
        painter.hotspots.extend(view.map(|control| (Rect::new(tip.x, tip.y, 0.0, 0.0).grown(radius, radius), control)));
    }
}

/// The distance between the two measured points, or the position of the first.
pub fn measurement(viewport: &Viewport) -> Option<String> {
    let (model, frames) = (viewport.editor.model(), viewport.editor.frames());
    let round = |length: f64| brief(length, model.size / 100.0);
    let parts = |vector: Vector| format!("x {}  y {}  z {}", round(vector.x), round(vector.y), round(vector.z));
    match viewport.selection.measured[..] {
        [only] => Some(parts(only.to_world(&frames).coords)),
        [from, to] => {
            let apart = to.to_world(&frames) - from.to_world(&frames);
            Some(format!("{}{}  ({})", round(apart.norm()), model.unit.suffix(), parts(apart)))
        }
        _ => None,
    }
}

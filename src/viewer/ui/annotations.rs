//! What is drawn over the model itself: ids, the chosen joint, a measurement, a name, and the axis gizmo.

use super::{Control, Painter, Size};
use crate::canvas::{Paint, Pixel, Rect};
use crate::geometry::{Frame, Point, Rotation, Vector};
use crate::model::{JointKind, ObjectId};
use crate::render::Lens;
use crate::scene::{AXIS_COLORS, label};
use crate::viewer::keys::Action;
use crate::viewer::viewport::Viewport;
use nalgebra::Vector2;

const MARK: crate::Color = crate::Color::hex(0xffb44c);
const SHADE: crate::Color = crate::Color::hex(0x101318);
const WHITE: crate::Color = crate::Color::hex(0xf2f4f7);

impl Painter<'_> {
    pub(super) fn annotations(&mut self, viewport: &Viewport) {
        let (Some(drawn), lens, model) = (viewport.picture.posed(), viewport.lens(), viewport.editor.model()) else {
            return;
        };
        let whole = std::mem::replace(&mut self.canvas.clip, self.layout.space);
        if self.bench.controls.is_measuring {
            self.measurement(viewport, &drawn.frames, &lens);
        } else if let Some(id) =
            viewport.selection.inspected.and_then(|id| viewport.editor.outline.movers[id]).or(viewport.editor.chosen)
        {
            self.joint(viewport, id, drawn.frames[id], &lens);
        }
        let sight = (&drawn.list, &lens, viewport.look(&self.bench.options).style);
        self.bench.options.marks.draw(
            &mut self.canvas,
            &mut self.fonts[Size::Small as usize],
            model,
            &drawn.frames,
            sight,
        );
        self.gizmo(viewport, &lens);
        let pointer = &self.bench.pointer;
        if let Some((id, at)) = pointer.hovered.zip(pointer.at).filter(|_| pointer.control.is_none()) {
            self.tag(at + Vector2::new(self.px(14.0), self.px(22.0)), model.objects[id].label(), WHITE);
        }
        self.canvas.clip = whole;
    }

    /// A label, moved to stay in sight.
    fn tag(&mut self, at: Pixel, text: &str, color: crate::Color) {
        let (space, font) = (self.layout.space, &mut self.fonts[Size::Small as usize]);
        let text = font.shorten(text, space.width() - 2.0 * font.advance);
        let x = at.x.min(space.right - font.width(&text) - 2.0 * font.advance).max(space.left);
        label(
            &mut self.canvas,
            font,
            Pixel::new(x, at.y.min(space.bottom - font.line_height).max(font.line_height)),
            &text,
            color,
        );
    }

    /// A line through points of the world, with a dark edge so that it shows on any part.
    fn stroke(&mut self, lens: &Lens, points: &[Point], width: f64, color: crate::Color) {
        let pixels: Vec<_> = points.iter().map(|point| lens.project(point)).collect();
        for (width, paint) in [(width + 1.6, Paint(SHADE, 0.4)), (width, color.into())] {
            for (from, to) in pixels.windows(2).filter_map(|pair| pair[0].zip(pair[1])) {
                self.canvas.line(from, to, width * self.layout.scale, paint);
            }
        }
    }

    /// A joint's axis, the arc or the stretch that its limits allow, and where in that it stands.
    fn joint(&mut self, viewport: &Viewport, id: ObjectId, frame: Frame, lens: &Lens) {
        let (model, value) = (viewport.editor.model(), viewport.editor.state.values[id]);
        let (joint, pivot, range) = (model.joint(id), frame * Point::origin(), model.reach_of(id));
        let Some(radius) =
            lens.scale_at(&pivot).map(|scale| self.layout.space.height().min(self.layout.space.width()) / 13.0 / scale)
        else {
            return;
        };
        let along = |distance: f64| frame * Point::from(joint.axis.scale(distance));
        let (here, path): (Point, Vec<Point>) = if joint.kind == JointKind::Slide {
            let ends = if range.is_bounded() { [range.low - value, range.high - value] } else { [-radius, radius] };
            (pivot, ends.map(along).into())
        } else {
            let across = |way: Vector, least: f64| (way - joint.axis.scale(way.dot(&joint.axis))).try_normalize(least);
            let arm = across(viewport.scene.heading(id), model.size * 0.01)
                .or(across(Vector::ith(joint.axis.iamin(), 1.0), 0.0))
                .unwrap_or_default()
                * radius;
            let at = |angle: f64| {
                frame * Point::from(Rotation::from_axis_angle(&joint.axis, (angle - value).to_radians()) * arm)
            };
            let (low, sweep) =
                if range.high - range.low < 360.0 { (range.low, range.high - range.low) } else { (value, 360.0) };
            self.stroke(lens, &[along(-0.7 * radius), along(0.7 * radius)], 1.3, WHITE);
            self.stroke(lens, &[pivot, at(value)], 1.3, MARK);
            (at(value), (0..=64).map(|step| at(low + sweep * f64::from(step) / 64.0)).collect())
        };
        self.stroke(lens, &path, 1.8, MARK);
        let has_ends = range.is_bounded() && (joint.kind == JointKind::Slide || range.high - range.low < 360.0);
        [path[0], path[path.len() - 1]]
            .into_iter()
            .filter(|_| has_ends)
            .for_each(|end| self.stroke(lens, &[end; 2], 5.0, MARK));
        self.stroke(lens, &[here; 2], 8.0, WHITE);
    }

    fn measurement(&mut self, viewport: &Viewport, frames: &[Frame], lens: &Lens) {
        let ends: Vec<_> = viewport.selection.measured.iter().map(|end| end.to_world(frames)).collect();
        self.stroke(lens, &ends, 1.6, MARK);
        ends.iter().for_each(|&end| self.stroke(lens, &[end; 2], 7.0, MARK));
        let Some((text, at)) =
            viewport.measurement().zip(ends.last().and_then(|last| lens.project(&nalgebra::center(&ends[0], last))))
        else {
            return;
        };
        self.tag(at + Vector2::new(self.px(10.0), -self.px(14.0)), &text, MARK);
    }

    /// The world's axes as the camera sees them. A click on one looks along it.
    fn gizmo(&mut self, viewport: &Viewport, lens: &Lens) {
        let (length, space) = (self.px(28.0), self.layout.space);
        let centre = Pixel::new(space.right - length * 1.7, space.bottom - length * 1.7);
        let mut axes = [0, 1, 2].map(|axis| (axis, lens.view.rotation * Vector::ith(axis, 1.0)));
        axes.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
        for (axis, seen) in axes {
            let (tip, radius) = (centre + Vector2::new(seen.x, -seen.y) * length, self.px(8.0));
            self.canvas.line(centre, tip, self.px(2.0), AXIS_COLORS[axis]);
            self.canvas.disc(tip, radius, AXIS_COLORS[axis]);
            self.centred(Size::Small, tip, ["X", "Y", "Z"][axis], SHADE);
            let views =
                viewport.camera.current.standard_views().into_iter().zip([Action::Front, Action::Side, Action::Top]);
            let view = views.filter(|(direction, _)| direction[axis] > 0.9).map(|(_, action)| Control::Button(action));
            self.hotspots
                .extend(view.map(|control| (Rect::new(tip.x, tip.y, 0.0, 0.0).grown(radius, radius), control)));
        }
    }
}

impl Viewport {
    /// The distance between the two measured points, or the place of the first.
    pub(in crate::viewer) fn measurement(&self) -> Option<String> {
        let (model, frames) = (self.editor.model(), self.editor.frames());
        let round = |length: f64| super::panel::brief(length, model.size / 100.0);
        let parts = |vector: Vector| format!("x {}  y {}  z {}", round(vector.x), round(vector.y), round(vector.z));
        match self.selection.measured[..] {
            [only] => Some(parts(only.to_world(&frames).coords)),
            [from, to] => {
                let apart = to.to_world(&frames) - from.to_world(&frames);
                Some(format!("{}{}  ({})", round(apart.norm()), model.unit.suffix(), parts(apart)))
            }
            _ => None,
        }
    }
}

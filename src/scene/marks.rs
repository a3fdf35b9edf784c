//! Labels drawn over the picture: point and plane ids, object frames and names, and those of loads.

use super::{PosedScene, loads};
use crate::appearance::{Color, Style};
use crate::canvas::{DisplayList, Font, Paint, Pixel, Rect};
use crate::geometry::{Point, Vector};
use crate::model::{Frames, Model, ObjectId};
use crate::render::Lens;
use nalgebra::Vector2;

/// X, Y and Z.
pub const AXIS_COLORS: [Color; 3] = [Color::hex(0xef5f5f), Color::hex(0x6fc76a), Color::hex(0x5b9df5)];
/// In characters.
const AXIS_LENGTH: f64 = 4.5;
const POINT_COLOR: Color = Color::hex(0xffd666);
const PLANE_COLOR: Color = Color::hex(0x7fdcf0);
const NAME_COLOR: Color = Color::hex(0xf2f4f7);

/// Overlays that help to debug a model file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The id of each visible point.
    pub points: bool,
    /// The id of each visible plane.
    pub planes: bool,
    /// Each object's axes and name.
    pub frames: bool,
    /// Its axes alone.
    pub axes: bool,
    /// Its name alone.
    pub names: bool,
    /// The backs of faces, in a warning colour.
    pub back_faces: bool,
    /// Each object's centre of mass, and the whole model's with a plumb line.
    pub com: bool,
    /// The collision shapes, within the faint outside of the model.
    pub collisions: bool,
    /// For each object, the solid box that has its mass and its inertia.
    pub inertia: bool,
    /// An arrow for each `Force` and `Torque`, and for the weight.
    pub forces: bool,
    /// The parts that clash, in red, and the least gap among the rest.
    pub clashes: bool,
    /// The hidden lines of the `lines` style, dashed. It makes that the style, unless another is asked for.
    pub hidden: bool,
}

/// Draws text on a dark tag, which is legible on any background. `at` is the middle of its left side.
pub fn label(canvas: &mut DisplayList, font: &Font, at: Pixel, text: &str, color: Color) {
    canvas.rect(tag(font, at, text), font.advance / 2.0, Paint(Color::hex(0x101318), 0.82));
    canvas.text(font, at + Vector2::x() * font.advance / 2.0, text, color);
}

fn tag(font: &Font, at: Pixel, text: &str) -> Rect {
    Rect::new(at.x.round(), (at.y - font.line_height / 2.0).round(), font.width(text) + font.advance, font.line_height)
}

impl Marks {
    /// Whether any of them is written over the picture.
    pub(crate) fn has_labels(self) -> bool {
        self.points
            || self.planes
            || self.frames
            || self.axes
            || self.names
            || self.com
            || self.forces
            || self.clashes
            || self.collisions
    }

    /// `only` gives the one object whose axes, and the one whose name, is shown, if not every object's is.
    pub(crate) fn draw(
        self,
        canvas: &mut DisplayList,
        font: &Font,
        model: &Model,
        posed: &PosedScene,
        (lens, style): (&Lens, Style),
        only: [Option<ObjectId>; 2],
    ) {
        let PosedScene { frames, list, clashes, .. } = posed;
        let is_in_sight = |point: &Point, pixel: Pixel| {
            let is_nearer =
                |hit: crate::render::Hit| (point - hit.point).dot(&lens.ray(pixel).direction) > model.size * 1e-3;
            matches!(style, Style::Wire | Style::Xray) || !list.pick(&lens.ray(pixel)).is_some_and(is_nearer)
        };
        let mut labels = Vec::from_iter(clashes.as_ref().and_then(|own| own.draw(canvas, font, (model, frames), lens)));
        if self.collisions && !model.has_collision_shapes() {
            let corner = Pixel::new(canvas.clip.left + font.advance, canvas.clip.bottom - font.line_height);
            label(canvas, font, corner, "no collision shapes", NAME_COLOR);
        }
        if self.com {
            labels.extend(loads::centre_of_mass(canvas, font, model, posed, lens));
        }
        if self.forces {
            labels.extend(loads::arrows(canvas, font, model, frames, lens));
        }
        let mut tags = Tags { canvas, font, lens, taken: Vec::new() };
        labels
            .into_iter()
            .for_each(|(at, text, color)| tags.write(vec![(at, vec![0])], |_| text.clone(), color, false));
        if self.frames || self.axes {
            tags.axes(frames, only[0]);
        }
        if self.frames || self.names {
            tags.write(tags.pivots(frames, only[1]), |id| model.objects.raw[id].name.clone(), NAME_COLOR, false);
        }
        for point_table in &model.point_tables {
            let (table, prefix) = (&point_table.table, &point_table.prefix);
            let world = |point: usize| point_table.points[point].to_world(frames);
            if self.points {
                let sites = tags.sites((0..point_table.points.len()).map(world), is_in_sight);
                sites.iter().for_each(|(pixel, _)| tags.canvas.disc(*pixel, tags.font.advance * 0.35, POINT_COLOR));
                tags.write(sites, |point| format!("{prefix}{}", table.point_ids[point]), POINT_COLOR, false);
            }
            if self.planes {
                let centres = (0..table.planes.count()).map(|plane| {
                    let corners = table.planes.corners(plane);
                    Point::from(
                        corners.iter().map(|&corner| world(corner as usize).coords).sum::<Vector>()
                            / corners.len() as f64,
                    )
                });
                let sites = tags.sites(centres, is_in_sight);
                tags.write(sites, |plane| format!("{prefix}{}", table.plane_ids[plane]), PLANE_COLOR, true);
            }
        }
    }
}

/// Lays out labels that do not cover one another. Zooming in makes room for more.
struct Tags<'a> {
    canvas: &'a mut DisplayList,
    font: &'a Font,
    lens: &'a Lens,
    taken: Vec<Rect>,
}

/// A pixel to label, and the indices of the points that coincide there.
type LabelSite = (Pixel, Vec<usize>);

impl Tags<'_> {
    /// Projects points to label. Each small screen cell keeps only its nearest, so that millions are placed quickly.
    fn sites(
        &self,
        points: impl Iterator<Item = Point>,
        is_in_sight: impl Fn(&Point, Pixel) -> bool,
    ) -> Vec<LabelSite> {
        const MOST: usize = 1500;
        let mut cells = std::collections::BTreeMap::<_, (f64, Point, LabelSite)>::new();
        for (index, point) in points.enumerate() {
            let Some(pixel) = self.lens.project(&point).filter(|&pixel| self.canvas.clip.contains(pixel)) else {
                continue;
            };
            let depth = -(self.lens.view * point).z;
            let cell = (pixel / self.font.advance).map(|at| at as i32);
            let (nearest, other, site) =
                cells.entry((cell.y, cell.x)).or_insert((f64::INFINITY, point, (pixel, Vec::new())));
            if (depth - *nearest).abs() <= depth.abs() * 1e-9 && (point - *other).norm() <= depth.abs() * 1e-6 {
                site.1.push(index);
            } else if depth < *nearest {
                (*nearest, *other, *site) = (depth, point, (pixel, vec![index]));
            }
        }
        let stride = cells.len().div_ceil(MOST).max(1);
        cells
            .into_values()
            .step_by(stride)
            .filter(|(_, point, site)| is_in_sight(point, site.0))
            .map(|(_, _, site)| site)
            .collect()
    }

    fn write(&mut self, sites: Vec<LabelSite>, name: impl Fn(usize) -> String, color: Color, centred: bool) {
        for (pixel, indices) in sites {
            let more = (indices.len() > 3).then(|| "…".to_owned());
            let text = indices.iter().take(3).map(|&index| name(index)).chain(more).collect::<Vec<_>>().join(", ");
            let (width, gap, rise) =
                (self.font.width(&text) + self.font.advance, self.font.advance / 2.0, self.font.line_height * 0.6);
            let corners = [(gap, -rise), (gap, rise), (-gap - width, -rise), (-gap - width, rise)];
            let near = centred.then_some((-width / 2.0, 0.0)).into_iter().chain(corners);
            // Farther out, clear of an object's axes, with a line back to the point.
            let reach = AXIS_LENGTH * self.font.advance + rise;
            let far =
                [(reach, 0.0), (-reach - width, 0.0), (-width / 2.0, -reach - rise), (-width / 2.0, reach + rise)];
            let mut choices = near.map(|by| (by, false)).chain(far.map(|by| (by, true)));
            let is_free = |place: Rect| {
                let Rect { left, top, right, bottom } = self.canvas.clip;
                let is_inside =
                    place.left >= left && place.right <= right && place.top >= top && place.bottom <= bottom;
                is_inside && !self.taken.iter().any(|other| other.overlaps(place))
            };
            let at = |(x, y): (f64, f64)| pixel + Vector2::new(x, y);
            if let Some((by, is_far)) = choices.find(|&(by, _)| is_free(tag(self.font, at(by), &text))) {
                let place = tag(self.font, at(by), &text);
                if is_far {
                    let edge =
                        Pixel::new(pixel.x.clamp(place.left, place.right), pixel.y.clamp(place.top, place.bottom));
                    self.canvas.line(pixel, edge, self.font.advance / 8.0, Paint(color, 0.6));
                }
                self.taken.push(place);
                label(self.canvas, self.font, at(by), &text, color);
            }
        }
    }

    fn pivots(&self, frames: &Frames, only: Option<ObjectId>) -> Vec<LabelSite> {
        match only {
            Some(id) => {
                Vec::from_iter(self.lens.project(&(frames[id] * Point::origin())).map(|at| (at, vec![id.index()])))
            }
            None => self.sites(frames.iter().map(|frame| frame * Point::origin()), |_, _| true),
        }
    }

    /// No label may cover them.
    fn axes(&mut self, frames: &Frames, only: Option<ObjectId>) {
        for (origin, ids) in self.pivots(frames, only) {
            for (frame, axis) in ids.iter().take(3).flat_map(|&id| (0..3).map(move |axis| (frames.raw[id], axis))) {
                let scale = self.lens.scale_at(&(frame * Point::origin())).unwrap_or(f64::MAX);
                let tip = frame * Point::from(Vector::ith(axis, self.font.advance * AXIS_LENGTH / scale));
                if let Some(tip) = self.lens.project(&tip) {
                    self.canvas.line(origin, tip, self.font.advance / 3.5, AXIS_COLORS[axis]);
                    let (low, high) = (origin.inf(&tip), origin.sup(&tip));
                    self.taken.push(Rect { left: low.x, top: low.y, right: high.x, bottom: high.y });
                }
            }
        }
    }
}

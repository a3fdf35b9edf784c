//! From a posed mechanism to what is drawn, and from a pixel back to the object under it.

mod framing;
mod marks;
mod picture;
mod survey;

pub use framing::{DEFAULT_FOV, FILL, Framing, outermost};
pub use marks::{AXIS_COLORS, Marks, label};
pub use picture::{Picture, PictureOptions, look};
pub use survey::Survey;

use crate::appearance::Color;
use crate::canvas::Pixel;
use crate::geometry::{Bounds, Frame, Mesh, Point, Transform, Vector};
use crate::kinematics::Mechanism;
use crate::model::{Attachment, Model, ObjectId, Part, Rope};
use crate::render::{DrawList, Item, Lens, Line, Stage, Surface, depth_biases};
use foldhash::HashMap;
use nalgebra::{UnitComplex, Vector2};
use rayon::prelude::*;
use std::f64::consts::FRAC_PI_4;
use std::sync::{Arc, OnceLock};

const TRACE_COLORS: [Color; 4] =
    [Color::hex(0xff5d73), Color::hex(0x2fc4d6), Color::hex(0xf2b632), Color::hex(0xa586ff)];

/// A mechanism whose meshes are prepared for drawing.
pub struct Scene {
    pub mechanism: Arc<Mechanism>,
    /// By the mesh's address, which stays its own for as long as the mechanism holds it.
    prepared: HashMap<usize, Arc<Prepared>>,
    /// One for each item, found in the first pose that is drawn.
    depth_biases: OnceLock<Vec<u8>>,
}

struct Prepared {
    surface: Arc<Surface>,
    /// A few positions that stand for the mesh when it is framed.
    outline: Vec<Point>,
}

fn address(mesh: &Arc<Mesh>) -> usize {
    Arc::as_ptr(mesh) as usize
}

impl Scene {
    /// Prepares each mesh once, however often it is used, and not at all if an earlier scene has it.
    pub fn new(mechanism: Arc<Mechanism>, earlier: Option<&Self>) -> Self {
        let model = &mechanism.model;
        let meshes = model.parts.iter().map(|part| &part.mesh).chain(model.ropes.first().map(|_| Rope::mesh()));
        let meshes: Vec<_> = meshes.map(|mesh| (address(mesh), mesh)).collect::<HashMap<_, _>>().into_iter().collect();
        let prepare = |(address, mesh): (usize, &Arc<Mesh>)| {
            let fresh = || {
                Arc::new(Prepared {
                    surface: Arc::new(Surface::new(mesh.clone())),
                    outline: outermost(&mesh.positions),
                })
            };
            (address, earlier.and_then(|earlier| earlier.prepared.get(&address).cloned()).unwrap_or_else(fresh))
        };
        let prepared = meshes.into_par_iter().map(prepare).collect::<Vec<_>>().into_iter().collect();
        Self { mechanism, prepared, depth_biases: OnceLock::new() }
    }

    /// Parts, then ropes, then skins, with the path of each trace. `highlight` tells how much to tint an object.
    pub fn draw_list(
        &self,
        frames: &[Frame],
        stage: Stage,
        paths: &[Vec<Point>],
        highlight: impl Fn(ObjectId) -> f32,
    ) -> DrawList {
        let model = &self.mechanism.model;
        let surface = |mesh| self.prepared[&address(mesh)].surface.clone();
        let item = |surface, transform, object: Option<ObjectId>, color, two_sided| Item {
            surface,
            transform,
            color,
            two_sided,
            highlight: object.map_or(0.0, &highlight),
            depth_bias: 0,
        };
        let parts = model
            .parts
            .iter()
            .map(|part| item(surface(&part.mesh), part.to_world(frames), part.object, part.color, part.two_sided));
        let ropes = model
            .ropes
            .iter()
            .map(|rope| item(surface(Rope::mesh()), rope.to_world(frames), rope.ends[0].object, rope.color, false));
        let skins = model.skins.iter().map(|skin| {
            let stretched = Arc::new(Surface::new(Arc::new(skin.to_world(frames))));
            item(stretched, Transform::identity(), skin.object, skin.color, skin.two_sided)
        });
        let line = |(points, color): (&Vec<Point>, &Color)| Line { points: points.clone(), color: *color, width: 2.0 };
        let lines = paths.iter().zip(TRACE_COLORS.iter().cycle()).map(line).collect();
        let mut items: Vec<_> = parts.chain(ropes).chain(skins).collect();
        let biases = self.depth_biases.get_or_init(|| depth_biases(&items));
        items.iter_mut().zip(biases).for_each(|(item, &bias)| item.depth_bias = bias);
        DrawList { items, lines, stage }
    }

    /// The point under a pixel, on the object that it belongs to. A corner within `reach` pixels is taken instead.
    pub fn pick(&self, list: &DrawList, frames: &[Frame], lens: &Lens, pixel: Pixel, reach: f64) -> Option<Attachment> {
        let model = &self.mechanism.model;
        // A corner can be picked from just outside its part too.
        let around = (0..8)
            .filter(|_| reach > 0.0)
            .map(|eighth| UnitComplex::new(f64::from(eighth) * FRAC_PI_4) * Vector2::x() * reach / 2.0);
        let hit =
            [Vector2::zeros()].into_iter().chain(around).find_map(|offset| list.pick(&lens.ray(pixel + offset)))?;
        let (object, corners): (_, Box<dyn Iterator<Item = Point>>) = match hit.item.checked_sub(model.parts.len()) {
            None => {
                let (part, transform) = (&model.parts[hit.item], list.items[hit.item].transform);
                (part.object, Box::new(part.mesh.positions.iter().map(move |corner| transform.transform_point(corner))))
            }
            Some(rope) if rope < model.ropes.len() => (
                model.ropes[rope].ends[0].object,
                Box::new(model.ropes[rope].ends.iter().map(|end| end.to_world(frames))),
            ),
            Some(other) => {
                let skin = &model.skins[other - model.ropes.len()];
                (skin.object, Box::new(skin.corners.iter().map(|corner| corner.to_world(frames))))
            }
        };
        let is_near = |corner: &Point| lens.project(corner).is_some_and(|at| (at - pixel).norm() < reach);
        let nearest = (reach > 0.0)
            .then(|| corners.filter(is_near).min_by(|a, b| (a - hit.point).norm().total_cmp(&(b - hit.point).norm())));
        let point = nearest.flatten().unwrap_or(hit.point);
        Some(Attachment { object, point: object.map_or(point, |id| frames[id].inverse_transform_point(&point)) })
    }

    /// The middle of what a joint moves most directly, in its object's frame.
    pub fn heading(&self, id: ObjectId) -> Vector {
        let model = &self.mechanism.model;
        let own = model.parts.iter().filter(|part| part.object == Some(id)).take(64);
        let points = own.flat_map(|part| {
            self.prepared[&address(&part.mesh)].outline.iter().map(|point| part.transform.transform_point(point))
        });
        let children = model
            .objects
            .iter()
            .filter(|object| object.parent == Some(id))
            .map(|object| object.mount * Point::origin());
        Bounds::of(points.chain(children)).centre().coords
    }

    /// Points in the world whose hull is nearly the model's: some for each part, rope and skin.
    pub fn extremes<'a>(&'a self, frames: &'a [Frame]) -> impl Iterator<Item = Point> + 'a {
        let model = &self.mechanism.model;
        self.extremes_of(&model.parts, frames).chain(stretched_corners(model, frames))
    }

    /// The same hull, from only a few of the parts' points.
    fn outline(&self, frames: &[Frame]) -> Vec<Point> {
        let model = &self.mechanism.model;
        let of_parts = |parts| outermost(&self.extremes_of(parts, frames).collect::<Vec<_>>());
        let mut points: Vec<_> = model.parts.par_chunks(1024).flat_map_iter(of_parts).collect();
        points.extend(stretched_corners(model, frames));
        points
    }

    fn extremes_of<'a>(&'a self, parts: &'a [Part], frames: &'a [Frame]) -> impl Iterator<Item = Point> + 'a {
        parts.iter().flat_map(|part| {
            let transform = part.to_world(frames);
            self.prepared[&address(&part.mesh)].outline.iter().map(move |point| transform.transform_point(point))
        })
    }
}

/// The ends of the ropes and the corners of the skins, in the world.
fn stretched_corners<'a>(model: &'a Model, frames: &'a [Frame]) -> impl Iterator<Item = Point> + 'a {
    let ends = model.ropes.iter().flat_map(|rope| &rope.ends);
    ends.chain(model.skins.iter().flat_map(|skin| &skin.corners)).map(|corner| corner.to_world(frames))
}

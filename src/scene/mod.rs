//! From a posed mechanism to what is drawn, and from a pixel back to the object under it.

mod framing;
mod marks;
mod picture;
mod survey;

pub use framing::Framing;
pub use marks::{AXIS_COLORS, Marks, label};
pub use picture::{Picture, PictureOptions, look};
pub use survey::Survey;

use crate::appearance::Color;
use crate::geometry::{Frame, Mesh, Point, Transform};
use crate::kinematics::Mechanism;
use crate::model::{ObjectId, Rope};
use crate::render::{DrawList, Item, Line, Ray, Stage, Surface};
use foldhash::HashMap;
use rayon::prelude::*;
use std::sync::Arc;

const TRACE_COLORS: [Color; 4] =
    [Color::hex(0xff5d73), Color::hex(0x2fc4d6), Color::hex(0xf2b632), Color::hex(0xa586ff)];

/// A mechanism whose meshes are prepared for drawing.
pub struct Scene {
    pub mechanism: Arc<Mechanism>,
    /// By the mesh's address, which stays its own for as long as the mechanism holds it.
    prepared: HashMap<usize, Arc<Prepared>>,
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
                    outline: framing::outermost(&mesh.positions),
                })
            };
            (address, earlier.and_then(|earlier| earlier.prepared.get(&address).cloned()).unwrap_or_else(fresh))
        };
        let prepared = meshes.into_par_iter().map(prepare).collect::<Vec<_>>().into_iter().collect();
        Self { mechanism, prepared }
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
        DrawList { items: parts.chain(ropes).chain(skins).collect(), lines, stage }
    }

    /// The nearest point on a ray, and the object that it belongs to.
    pub fn pick(&self, list: &DrawList, ray: &Ray) -> Option<(Point, Option<ObjectId>)> {
        let (model, hit) = (&self.mechanism.model, list.pick(ray)?);
        let parts = model.parts.iter().map(|part| part.object);
        let mut owners = parts
            .chain(model.ropes.iter().map(|rope| rope.ends[0].object))
            .chain(model.skins.iter().map(|skin| skin.object));
        Some((hit.point, owners.nth(hit.item)?))
    }

    /// A few points in the world whose hull is nearly the model's.
    fn outline(&self, frames: &[Frame]) -> Vec<Point> {
        let model = &self.mechanism.model;
        let of_part = |part: &crate::model::Part| {
            let transform = part.to_world(frames);
            self.prepared[&address(&part.mesh)].outline.iter().map(move |point| transform.transform_point(point))
        };
        let parts = model
            .parts
            .par_chunks(1024)
            .flat_map_iter(|parts| framing::outermost(&parts.iter().flat_map(of_part).collect::<Vec<_>>()));
        let mut points: Vec<_> = parts.collect();
        let stretched =
            model.ropes.iter().flat_map(|rope| &rope.ends).chain(model.skins.iter().flat_map(|skin| &skin.corners));
        points.extend(stretched.map(|attachment| attachment.to_world(frames)));
        points
    }
}

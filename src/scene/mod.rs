//! From a posed mechanism to what is drawn, and from a pixel back to the object under it.

mod clashes;
mod envelope;
mod follow;
mod framing;
mod ghosts;
mod hull;
mod loads;
mod marks;
mod page;
mod paint;
mod picture;
mod proxies;
mod workspace;

pub use clashes::ClashMarks;
pub use envelope::MotionEnvelope;
pub use follow::Follow;
pub use framing::{DEFAULT_FOV, FILL, Framing};
pub use ghosts::Ghost;
pub use hull::outermost;
pub use marks::{AXIS_COLORS, Marks, label};
pub use paint::draw_model;
pub use picture::{Picked, Picture, PictureOptions, render_settings};

use crate::appearance::Color;
use crate::canvas::Pixel;
use crate::drawing::Drawing;
use crate::geometry::{Bounds, Mesh, Point, Vector};
use crate::kinematics::{Mechanism, State};
use crate::model::{Attachment, Frames, ObjectId, PosedGeom, Primitive, Shape};
use crate::render::{Camera, DrawList, Item, Lens, Line, PreparedMesh, RenderSettings, Stage, depth_biases};
use foldhash::HashMap;
use nalgebra::{UnitComplex, Vector2};
use rayon::prelude::*;
use std::f64::consts::FRAC_PI_4;
use std::sync::{Arc, OnceLock};

const TRACE_COLORS: [Color; 4] =
    [Color::hex(0xff5d73), Color::hex(0x2fc4d6), Color::hex(0xf2b632), Color::hex(0xa586ff)];

/// How much of its own colour a face keeps in a line drawing. Clashes need more, to be red.
const TINT: f32 = 0.24;
const CLASH_TINT: f32 = 0.6;

/// A mechanism whose meshes are prepared for drawing.
pub struct Scene {
    pub mechanism: Arc<Mechanism>,
    /// Keyed by the mesh's address, which is unique for as long as the mechanism holds the mesh.
    meshes: HashMap<usize, Arc<SceneMesh>>,
    /// One for each item, found in the first pose that is drawn.
    depth_biases: OnceLock<Vec<u8>>,
    proxies: proxies::Proxies,
}

struct SceneMesh {
    prepared: Arc<PreparedMesh>,
    /// Its outermost positions, which are all that framing needs.
    hull: Vec<Point>,
    /// Without its vertex colours, so that it can be shown to clash.
    uncolored: OnceLock<Arc<PreparedMesh>>,
}

/// A scene in one pose, ready to be drawn or picked from.
pub struct PosedScene {
    pub frames: Frames,
    /// An item for each of the model's posed geoms, in their order, and then any proxies.
    pub list: DrawList,
    /// The object that each item belongs to.
    pub owners: Vec<Option<ObjectId>>,
    pub clashes: Option<ClashMarks>,
}

impl PosedScene {
    /// It as a line drawing.
    fn drawing<'a>(&'a self, view: (&'a Camera, [usize; 2]), settings: &'a RenderSettings) -> Drawing<'a> {
        let objects = self.owners.iter().map(|owner| owner.map(|id| id.index()));
        Drawing::new(&self.list, objects, if self.clashes.is_some() { CLASH_TINT } else { TINT }, view, settings)
    }
}

fn address(mesh: &Arc<Mesh>) -> usize {
    Arc::as_ptr(mesh) as usize
}

impl Scene {
    /// Prepares each distinct mesh once, reusing those that an `earlier` scene has prepared.
    pub fn new(mechanism: Arc<Mechanism>, earlier: Option<&Self>) -> Self {
        let model = &mechanism.model;
        let is_shared = |shape: &&Shape| !matches!(shape, Shape::Skin(_));
        let meshes = model.seen_geoms().map(|geom| &geom.shape).filter(is_shared).map(Shape::mesh);
        let meshes: Vec<_> = meshes.map(|mesh| (address(mesh), mesh)).collect::<HashMap<_, _>>().into_iter().collect();
        let prepare = |(address, mesh): (usize, &Arc<Mesh>)| {
            let fresh = || {
                Arc::new(SceneMesh {
                    prepared: Arc::new(PreparedMesh::new(mesh.clone())),
                    hull: outermost(&mesh.positions),
                    uncolored: OnceLock::new(),
                })
            };
            (address, earlier.and_then(|earlier| earlier.meshes.get(&address).cloned()).unwrap_or_else(fresh))
        };
        let images = model.seen_geoms().filter_map(|geom| Some(&geom.material.texture.as_ref()?.image));
        let images: HashMap<_, _> = images.map(|image| (Arc::as_ptr(image) as usize, image)).collect();
        let (_, meshes) = rayon::join(
            || Vec::from_iter(images).into_par_iter().for_each(|(_, image)| _ = image.mipmaps()),
            || meshes.into_par_iter().map(prepare).collect::<Vec<_>>().into_iter().collect(),
        );
        Self { mechanism, meshes, depth_biases: OnceLock::new(), proxies: Default::default() }
    }

    /// The model in a state, with the path of each trace. `highlight` tells how much to tint an object.
    pub fn pose(
        &self,
        state: &State,
        stage: Stage,
        paths: &[Vec<Point>],
        highlight: impl Fn(ObjectId) -> f32,
    ) -> PosedScene {
        let frames = self.mechanism.world_frames(state);
        let item = |posed: PosedGeom| {
            let (mesh, geom) = (posed.mesh(), posed.geom);
            let shared = self.meshes.get(&address(&mesh)).map(|shared| shared.prepared.clone());
            Item {
                prepared: shared.unwrap_or_else(|| Arc::new(PreparedMesh::new(mesh.into_owned()))),
                transform: posed.transform(),
                color: geom.material.color,
                opacity: geom.material.opacity,
                texture: geom.material.texture.clone(),
                two_sided: geom.material.two_sided,
                creases_only: geom.shape.rigid().is_some_and(|part| matches!(part.primitive, Primitive::File { .. })),
                highlight: geom.object.map_or(0.0, &highlight),
                depth_bias: 0,
            }
        };
        let line = |(points, color): (&Vec<Point>, &Color)| Line { points: points.clone(), color: *color, width: 2.0 };
        let lines = paths.iter().zip(TRACE_COLORS.iter().cycle()).map(line).collect();
        let mut items: Vec<_> = self.mechanism.model.posed_geoms(&frames).map(item).collect();
        let biases = self.depth_biases.get_or_init(|| depth_biases(&items));
        items.iter_mut().zip(biases).for_each(|(item, &bias)| item.depth_bias = bias);
        let owners = self.mechanism.model.seen_geoms().map(|geom| geom.object).collect();
        PosedScene { frames, owners, list: DrawList { items, lines, stage }, clashes: None }
    }

    /// The point under a pixel, on the object that it belongs to. A corner within `reach` pixels is taken instead.
    pub fn pick(
        &self,
        PosedScene { frames, list, owners, .. }: &PosedScene,
        lens: &Lens,
        pixel: Pixel,
        reach: f64,
    ) -> Option<Attachment> {
        // A corner can be picked from just outside its part too.
        let around = (0..8)
            .filter(|_| reach > 0.0)
            .map(|eighth| UnitComplex::new(f64::from(eighth) * FRAC_PI_4) * Vector2::x() * reach / 2.0);
        let hit =
            [Vector2::zeros()].into_iter().chain(around).find_map(|offset| list.pick(&lens.ray(pixel + offset)))?;
        let Some(posed) = self.mechanism.model.posed_geoms(frames).nth(hit.item) else {
            return Some(Attachment::at(owners[hit.item], hit.point, frames));
        };
        let corners =
            corners(posed, posed.geom.shape.rigid().filter(|_| reach > 0.0).map_or(&[], |part| &part.mesh.positions));
        let is_near = |corner: &Point| lens.project(corner).is_some_and(|at| (at - pixel).norm() < reach);
        let nearest = corners.filter(is_near).min_by(|a, b| (a - hit.point).norm().total_cmp(&(b - hit.point).norm()));
        Some(Attachment::at(posed.geom.object, nearest.unwrap_or(hit.point), frames))
    }

    /// The middle of an object's own shapes and its children's pivots, in its frame.
    pub fn heading(&self, id: ObjectId) -> Vector {
        let model = &self.mechanism.model;
        let own = model.seen_geoms().filter(|geom| geom.object == Some(id));
        let points = own.filter_map(|geom| geom.shape.rigid()).take(64).flat_map(|part| {
            self.meshes[&address(&part.mesh)].hull.iter().map(|point| part.transform.transform_point(point))
        });
        let children = model.objects.iter().filter(|object| object.parent == Some(id));
        Bounds::of(points.chain(children.map(|object| object.mount * Point::origin()))).centre().coords
    }

    /// Points in the world whose hull is nearly the model's: some for each geom.
    pub fn extremes<'a>(&'a self, frames: &'a Frames) -> impl Iterator<Item = Point> {
        self.mechanism.model.posed_geoms(frames).flat_map(|posed| self.extremes_of(posed))
    }

    /// Those of one object's geoms.
    pub fn extremes_on<'a>(&'a self, id: ObjectId, frames: &'a Frames) -> impl Iterator<Item = Point> {
        let own = self.mechanism.model.posed_geoms(frames).filter(move |posed| posed.geom.object == Some(id));
        own.flat_map(|posed| self.extremes_of(posed))
    }

    /// Nearly the same hull as `extremes` gives, from fewer points.
    fn hull(&self, frames: &Frames) -> Vec<Point> {
        let (rigid, stretched): (Vec<_>, Vec<_>) =
            self.mechanism.model.posed_geoms(frames).partition(|posed| posed.geom.shape.rigid().is_some());
        let thin_out =
            |run: &[PosedGeom]| outermost(&Vec::from_iter(run.iter().flat_map(|&posed| self.extremes_of(posed))));
        let mut points: Vec<_> = rigid.par_chunks(1024).flat_map_iter(thin_out).collect();
        points.extend(stretched.into_iter().flat_map(PosedGeom::anchors));
        points
    }

    fn extremes_of<'a>(&'a self, posed: PosedGeom<'a>) -> impl Iterator<Item = Point> {
        corners(posed, posed.geom.shape.rigid().map_or(&[], |part| &self.meshes[&address(&part.mesh)].hull))
    }
}

/// Some `positions` of a geom's mesh, and the anchors that it stretches between, in world space.
fn corners<'a>(posed: PosedGeom<'a>, positions: &'a [Point]) -> impl Iterator<Item = Point> {
    let transform = posed.transform();
    positions.iter().map(move |position| transform.transform_point(position)).chain(posed.anchors())
}

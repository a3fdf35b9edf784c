//! What a simulator takes for each object: its collision shapes, and the box that has its inertia. They are drawn
//! solid, within the faint outside of the model.

use super::{Marks, PosedScene, Scene, address, outermost};
use crate::appearance::Color;
use crate::diagnostic::Report;
use crate::geometry::{Frame, Mesh, Point, Transform, Vector, shapes};
use crate::model::{Frames, Geom, Inertia, ObjectId, Primitive, palette};
use crate::once::get_or_build;
use crate::render::{Item, PreparedMesh};
use foldhash::HashMap;
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

const OUTSIDE: Color = Color::hex(0xc8ced6);
const INERTIA: Color = Color::hex(0xe5484d);
/// The opacity of the outside, and of collision shapes round inertia boxes.
const FAINT: f32 = 0.22;
const HALF_CLEAR: f32 = 0.4;

/// Each kind is made when it is first shown.
#[derive(Default)]
pub struct Proxies {
    collisions: OnceLock<Vec<Proxy>>,
    inertias: OnceLock<Vec<Proxy>>,
}

struct Proxy {
    object: Option<ObjectId>,
    /// In its object's frame.
    item: Item,
}

impl Proxy {
    fn new(object: Option<ObjectId>, prepared: Arc<PreparedMesh>, transform: Transform, color: Color) -> Self {
        let (opacity, texture, highlight, depth_bias) = (1.0, None, 0.0, 0);
        let item = Item {
            prepared,
            transform,
            color,
            opacity,
            texture,
            two_sided: true,
            creases_only: true,
            highlight,
            depth_bias,
        };
        Self { object, item }
    }

    fn posed(&self, frames: &Frames) -> Item {
        let frame = self.object.map_or(Transform::identity(), |id| frames[id].to_homogeneous());
        Item { transform: frame * self.item.transform, ..self.item.clone() }
    }
}

impl Scene {
    /// Adds those that the marks ask for to a pose. Each takes the tint of its object, and is red if that clashes.
    pub fn show_proxies(&self, posed: &mut PosedScene, marks: Marks) {
        let [collisions, inertias] = self.proxies(marks);
        if collisions.is_empty() && inertias.is_empty() {
            return;
        }
        let mut tints = HashMap::default();
        for (item, geom) in posed.list.items.iter_mut().zip(self.mechanism.model.seen_geoms()) {
            tints.insert(geom.object, item.highlight);
            let is_replaced = marks.collisions && geom.role.collides && geom.shape.rigid().is_some();
            (item.color, item.texture) = (OUTSIDE, None);
            item.opacity = if is_replaced { 0.0 } else { item.opacity.min(FAINT) };
        }
        let opacity = if inertias.is_empty() { 1.0 } else { HALF_CLEAR };
        for (proxy, opacity) in collisions.iter().map(|own| (own, opacity)).chain(inertias.iter().map(|own| (own, 1.0)))
        {
            let highlight = tints.get(&proxy.object).copied().unwrap_or(0.0);
            let color =
                posed.clashes.as_ref().map_or(proxy.item.color, |found| found.color(proxy.object, proxy.item.color));
            posed.list.items.push(Item { color, opacity, highlight, ..proxy.posed(&posed.frames) });
            posed.owners.push(proxy.object);
        }
    }

    /// Points in the world whose hull is nearly theirs.
    pub(super) fn proxy_extremes(&self, frames: &Frames, marks: Marks) -> Vec<Point> {
        let of_item = |Item { prepared, transform, .. }: Item| {
            outermost(&prepared.mesh().positions).into_iter().map(move |point| transform.transform_point(&point))
        };
        self.proxies(marks).into_iter().flatten().flat_map(|proxy| of_item(proxy.posed(frames))).collect()
    }

    fn proxies(&self, marks: Marks) -> [&[Proxy]; 2] {
        let Proxies { collisions, inertias } = &self.proxies;
        [
            if marks.collisions { get_or_build(collisions, || self.collision_proxies()).as_slice() } else { &[] },
            if marks.inertia { get_or_build(inertias, || self.inertia_proxies()).as_slice() } else { &[] },
        ]
    }

    /// Each object's have a colour of their own, so that neighbours can be told apart.
    fn collision_proxies(&self) -> Vec<Proxy> {
        let model = &self.mechanism.model;
        let hidden = model.hidden_geoms(&mut Report::default());
        let geoms = Vec::from_iter(model.seen_geoms().filter(|geom| geom.role.collides).chain(&hidden));
        let meshes: HashMap<_, _> = geoms.iter().map(|geom| (address(geom.shape.mesh()), geom.shape.mesh())).collect();
        let prepare = |(address, mesh): (usize, &Arc<Mesh>)| {
            let shared = self.meshes.get(&address).filter(|_| mesh.colors.is_empty());
            (address, shared.map_or_else(|| uncolored(mesh), |shared| shared.prepared.clone()))
        };
        let prepared: HashMap<_, _> =
            Vec::from_iter(meshes).into_par_iter().map(prepare).collect::<Vec<_>>().into_iter().collect();
        let mut colors = HashMap::default();
        let proxy = |geom: &Geom| {
            let (part, next) = (geom.shape.rigid()?, palette(colors.len()));
            let color = *colors.entry(geom.object).or_insert(next);
            let mut proxy = Proxy::new(geom.object, prepared[&address(&part.mesh)].clone(), part.transform, color);
            proxy.item.creases_only = matches!(part.primitive, Primitive::File { .. });
            Some(proxy)
        };
        geoms.into_iter().filter_map(proxy).collect()
    }

    fn inertia_proxies(&self) -> Vec<Proxy> {
        let (model, cube) = (&self.mechanism.model, uncolored(&shapes::CUBE));
        let inertias = model.inertias().into_iter().flat_map(|all| all.iter_enumerated());
        let proxy = |(id, inertia): (ObjectId, &Inertia)| {
            let (sides, frame) = equivalent_box(inertia)?;
            let sides = sides / model.unit.metres();
            // A plate or a rod is given a little depth, so that it can be seen.
            let sides =
                Some(sides.map(|side| side.max(0.01 * sides.max()))).filter(|sides| sides.max() < 1e6 * model.size)?;
            Some(Proxy::new(
                Some(id),
                cube.clone(),
                frame.to_homogeneous() * Transform::new_nonuniform_scaling(&sides),
                INERTIA,
            ))
        };
        inertias.filter_map(proxy).collect()
    }
}

/// The mesh, prepared to be drawn in one colour.
pub fn uncolored(mesh: &Arc<Mesh>) -> Arc<PreparedMesh> {
    let plain =
        if mesh.colors.is_empty() { mesh.clone() } else { Arc::new(Mesh { colors: Vec::new(), ..Mesh::clone(mesh) }) };
    Arc::new(PreparedMesh::new(plain))
}

/// The sides, in metres, and the frame of the even solid that has this inertia. A point has none.
fn equivalent_box(inertia: &Inertia) -> Option<(Vector, Frame)> {
    let (moments, turn) = inertia.principal().filter(|_| inertia.mass > 0.0)?;
    let sides = moments.map(|moment| (6.0 * (moments.sum() - 2.0 * moment) / inertia.mass).max(0.0).sqrt());
    (sides.max() > 0.0).then(|| (sides, Frame::from_parts(inertia.centre.coords.into(), turn)))
}

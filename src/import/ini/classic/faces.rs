//! Planes to meshes: a rigid one for each object, and a skin for planes whose points move with different objects.

use super::hierarchy::{Hierarchy, Lists, owners};
use super::table::Classic;
use crate::appearance::Color;
use crate::diagnostic::Report;
use crate::geometry::Mesh;
use crate::import::ini::lines::in_parallel;
use crate::import::ini::settings::Winding;
use crate::import::load::Load;
use crate::model::{Frames, Geom, Material, ObjectId, PointTable, Role, Shape, SharedTable, Skin};
use std::{collections::BTreeMap, sync::Arc};

/// The colour of a plane that no object lists.
const UNLISTED: Color = Color::hex(0xb4bac2);

/// Planes that make one mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PlaneGroup {
    /// The object whose colour they take.
    painter: Option<u32>,
    /// What all their points move with, unless they stretch.
    mover: Option<Option<u32>>,
}

/// The geoms of all the planes, and the points as the model keeps them. `rest` is where the objects are at rest.
pub fn build(
    mut classic: Classic,
    lists: &Lists,
    hierarchy: &Hierarchy,
    rest: &Frames,
    winding: Winding,
    load: &mut Load,
) -> (Vec<Geom>, PointTable) {
    let (objects, report) = (hierarchy.written, &mut load.report);
    let errors = report.error_count();
    let movers = owners("Points", &lists.points, &classic.point_ids, hierarchy, report);
    let planes = if report.error_count() == errors { &lists.planes[..] } else { &[] };
    let painters = owners("Planes", planes, &classic.plane_ids, hierarchy, report);
    let object = |index: u32| ObjectId::from(index as usize);
    for (point, mover) in classic.points.iter_mut().zip(&movers) {
        point.object = mover.map(object);
        point.point = point.object.map_or(point.point, |object| rest[object].inverse_transform_point(&point.point));
    }
    let material = |painter: Option<u32>| {
        painter.map_or(Material::plain(UNLISTED, false), |id| objects[id as usize].material.clone())
    };
    if classic.planes.count() <= load.options.checked_planes && report.error_count() == 0 {
        let two_sided: Vec<_> = painters.iter().map(|&painter| material(painter).two_sided).collect();
        classic.miswound(&two_sided).take(100).for_each(|warning| report.add(warning));
    }
    let groups = classic.group(painters, movers);
    let geom = |(group, planes): &(PlaneGroup, Vec<u32>), report: &mut Report| {
        let material = material(group.painter);
        let (mesh, used) = classic.mesh(planes, winding, group.mover.is_none().then_some(rest), material.color, report);
        let shape = if group.mover.is_some() {
            Shape::Rigid(mesh.into())
        } else {
            let corners = used.iter().map(|&point| classic.points[point as usize]).collect();
            Shape::Skin(Skin { mesh: Arc::new(mesh), corners, mirrored: false })
        };
        (group.mover.unwrap_or(group.painter).map(object), shape, material, classic.written[planes[0] as usize])
    };
    let mut geoms = Vec::new();
    in_parallel(&groups, report, geom, |(object, shape, material, first_plane), _| {
        geoms.push(Geom {
            object,
            shape,
            role: Role::BOTH,
            material,
            location: first_plane.within(classic.file).location(),
        });
    });
    let Classic { point_ids, points, plane_ids, planes, .. } = classic;
    let table = SharedTable { point_ids: point_ids.sorted, plane_ids: plane_ids.sorted, planes };
    (geoms, PointTable { prefix: String::new(), points, table: Arc::new(table) })
}

impl Classic<'_> {
    fn group(&self, painters: Vec<Option<u32>>, movers: Vec<Option<u32>>) -> Vec<(PlaneGroup, Vec<u32>)> {
        let mut groups: BTreeMap<PlaneGroup, Vec<u32>> = BTreeMap::new();
        for (plane, painter) in painters.into_iter().enumerate() {
            let mut moving = self.planes.corners(plane).iter().map(|&corner| movers[corner as usize]);
            if let Some(first) = moving.next() {
                let mover = moving.all(|mover| mover == first).then_some(first);
                groups.entry(PlaneGroup { painter, mover }).or_default().push(plane as u32);
            }
        }
        groups.into_iter().collect()
    }

    /// The mesh of some planes, and the point index of each of its positions. It is in the frame of the object that
    /// moves them or, if they stretch, in the world with the objects at `rest`.
    fn mesh(
        &self,
        planes: &[u32],
        winding: Winding,
        rest: Option<&Frames>,
        color: Color,
        report: &mut Report,
    ) -> (Mesh, Vec<u32>) {
        let (mut mesh, mut used) = (Mesh::default(), Vec::new());
        let mut places = foldhash::HashMap::default();
        let mut corners = Vec::new();
        mesh.triangles.reserve(planes.len());
        for plane in planes.iter().map(|&plane| plane as usize) {
            corners.clear();
            corners.extend(self.planes.corners(plane).iter().map(|&index| {
                *places.entry(index).or_insert_with(|| {
                    let point = self.points[index as usize];
                    used.push(index);
                    mesh.positions.push(rest.map_or(point.point, |rest| point.to_world(rest)));
                    used.len() as u32 - 1
                })
            }));
            // Some people close an outline by giving its first point again.
            if corners.len() > 3 && corners.first() == corners.last() {
                corners.pop();
            }
            if winding == Winding::Clockwise {
                corners[1..].reverse();
            }
            if corners.iter().any(|&corner| mesh.positions[corner as usize].x.is_nan())
                || mesh.add_face(&corners).is_ok()
            {
                continue;
            }
            if rest.is_some() {
                // At rest, a plane that stretches may have any shape.
                mesh.add_convex_face(&corners);
            } else if !report.is_full() {
                let written = self.written[plane].within(self.file);
                report.add(
                    written
                        .error(format!("the outline of plane {} crosses itself", self.plane_ids.sorted[plane]))
                        .hint("list its points in order, going round one way"),
                );
            }
        }
        if used.iter().any(|&point| self.colors[point as usize].is_some()) {
            mesh.colors = used.iter().map(|&point| self.colors[point as usize].unwrap_or(color)).collect();
        }
        (mesh, used)
    }
}

//! Planes to meshes: a rigid one for each object, and a skin for planes whose points move with different objects.

use super::hierarchy::Lists;
use super::table::Classic;
use crate::appearance::Color;
use crate::diagnostic::Report;
use crate::formats::ini::Reader;
use crate::formats::ini::lines::in_parallel;
use crate::formats::ini::objects::Written;
use crate::formats::ini::settings::Winding;
use crate::geometry::{Frame, Mesh, Transform};
use crate::model::{Drawing, Form, Part, Skin, Table, Tree};
use std::{collections::BTreeMap, sync::Arc};

/// The colour of a plane that no object lists.
const UNLISTED: Color = Color::hex(0xb4bac2);

/// Planes that make one mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    /// The object whose colour they take.
    painter: Option<u32>,
    /// What all their points move with, unless they stretch.
    mover: Option<Option<u32>>,
}

impl Reader<'_, '_> {
    pub(in crate::formats::ini) fn add_faces(
        &mut self,
        mut classic: Classic,
        lists: &Lists,
        objects: &[Written],
        tree: &Tree,
        rest: &[Frame],
    ) {
        if classic.points.is_empty() {
            return;
        }
        let errors = self.load.report.error_count();
        let movers = self.owners("Points", &lists.points, &classic.point_ids, objects, tree);
        let planes = if self.load.report.error_count() == errors { &lists.planes[..] } else { &[] };
        let painters = self.owners("Planes", planes, &classic.plane_ids, objects, tree);
        for (point, mover) in classic.points.iter_mut().zip(&movers) {
            point.object = mover.map(|mover| mover as usize);
            point.point = point.object.map_or(point.point, |object| rest[object].inverse_transform_point(&point.point));
        }
        let paint = |painter: Option<u32>| {
            painter.map_or((UNLISTED, false), |id| (objects[id as usize].color, objects[id as usize].two_sided))
        };
        if classic.planes.count() <= self.load.loader.options.checked_planes && self.load.report.error_count() == 0 {
            let two_sided: Vec<_> = painters.iter().map(|&painter| paint(painter).1).collect();
            classic.miswound(&two_sided).take(100).for_each(|warning| self.load.report.add(warning));
        }
        let (groups, winding) = (classic.group(painters, movers), self.winding);
        let build = |(group, planes): &(Group, Vec<u32>), report: &mut Report| {
            (
                *group,
                classic.mesh(planes, winding, group.mover.is_none().then_some(rest), paint(group.painter).0, report),
            )
        };
        in_parallel(&groups, &mut self.load.report, build, |(group, (mesh, used)), _| {
            let ((color, two_sided), mesh) = (paint(group.painter), Arc::new(mesh));
            let object = group.mover.unwrap_or(group.painter).map(|id| id as usize);
            if group.mover.is_some() {
                self.draft.parts.push(Part {
                    object,
                    mesh,
                    transform: Transform::identity(),
                    form: Form::Other,
                    color,
                    two_sided,
                });
            } else {
                let corners = used.iter().map(|&point| classic.points[point as usize]).collect();
                self.draft.skins.push(Skin { object, mesh, corners, mirrored: false, color, two_sided });
            }
        });
        let Classic { point_ids, points, plane_ids, planes, .. } = classic;
        let table = Table { point_ids: point_ids.sorted, plane_ids: plane_ids.sorted, planes };
        self.draft.drawings.insert(0, Drawing { prefix: String::new(), points, table: Arc::new(table) });
    }
}

impl Classic<'_> {
    fn group(&self, painters: Vec<Option<u32>>, movers: Vec<Option<u32>>) -> Vec<(Group, Vec<u32>)> {
        let mut groups: BTreeMap<Group, Vec<u32>> = BTreeMap::new();
        for (plane, painter) in painters.into_iter().enumerate() {
            let mut moving = self.planes.corners(plane).iter().map(|&corner| movers[corner as usize]);
            if let Some(first) = moving.next() {
                let mover = moving.all(|mover| mover == first).then_some(first);
                groups.entry(Group { painter, mover }).or_default().push(plane as u32);
            }
        }
        groups.into_iter().collect()
    }

    /// The mesh of some planes, and the point that each of its positions is. It is in the frame of the object that
    /// moves them or, if they stretch, in the world with the objects at `rest`.
    fn mesh(
        &self,
        planes: &[u32],
        winding: Winding,
        rest: Option<&[Frame]>,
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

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
use crate::model::{Attachment, Drawing, Form, Part, Plane, Skin, Table, Tree};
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
        let attach = |(&(point, _), mover): (&(_, _), &Option<u32>)| {
            let object = mover.map(|mover| mover as usize);
            Attachment { object, point: object.map_or(point, |object| rest[object].inverse_transform_point(&point)) }
        };
        let points: Vec<_> = classic.points.iter().zip(&movers).map(attach).collect();
        let paint = |painter: Option<u32>| {
            painter.map_or((UNLISTED, false), |id| (objects[id as usize].color, objects[id as usize].two_sided))
        };

        let mut groups: BTreeMap<Group, Vec<u32>> = BTreeMap::new();
        for (index, (plane, painter)) in classic.planes.iter_mut().zip(painters).enumerate() {
            plane.two_sided = paint(painter).1;
            let mut moving = corners_of(&classic.corners, plane).iter().map(|&corner| movers[corner as usize]);
            if let Some(first) = moving.next() {
                let mover = moving.all(|mover| mover == first).then_some(first);
                groups.entry(Group { painter, mover }).or_default().push(index as u32);
            }
        }
        let winding = self.winding;
        let meshes = in_parallel(groups.into_iter().collect(), &mut self.load.report, |(group, planes), report| {
            let (mut mesh, used) = classic.mesh(&planes, winding, group, paint(group.painter).0, report);
            let corners = used.iter().map(|&point| points[point as usize]);
            if group.mover.is_none() {
                return (group, mesh, corners.collect());
            }
            mesh.positions = corners.map(|corner| corner.point).collect();
            (group, mesh, Vec::new())
        });
        for (group, mesh, corners) in meshes {
            let ((color, two_sided), mesh) = (paint(group.painter), Arc::new(mesh));
            let object = group.mover.unwrap_or(group.painter).map(|id| id as usize);
            match group.mover {
                Some(_) => self.draft.parts.push(Part {
                    object,
                    mesh,
                    transform: Transform::identity(),
                    form: Form::Other,
                    color,
                    two_sided,
                }),
                None => self.draft.skins.push(Skin { object, mesh, corners, mirrored: false, color, two_sided }),
            }
        }
        let source = classic.file.place().source;
        let table =
            Table { source, point_ids: classic.point_ids.sorted, planes: classic.planes, corners: classic.corners };
        self.draft.drawings.insert(0, Drawing { prefix: String::new(), points, table: Arc::new(table) });
    }
}

fn corners_of<'a>(corners: &'a [u32], plane: &Plane) -> &'a [u32] {
    &corners[plane.corners.start as usize..plane.corners.end as usize]
}

impl Classic<'_> {
    /// The mesh of some planes at rest, and the point that each of its positions is.
    fn mesh(
        &self,
        planes: &[u32],
        winding: Winding,
        group: Group,
        color: Color,
        report: &mut Report,
    ) -> (Mesh, Vec<u32>) {
        let (mut mesh, mut used) = (Mesh::default(), Vec::new());
        let mut places = foldhash::HashMap::default();
        let mut corners = Vec::new();
        mesh.triangles.reserve(planes.len());
        for plane in planes.iter().map(|&plane| &self.planes[plane as usize]) {
            corners.clear();
            corners.extend(corners_of(&self.corners, plane).iter().map(|&point| {
                *places.entry(point).or_insert_with(|| {
                    used.push(point);
                    mesh.positions.push(self.points[point as usize].0);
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
            if group.mover.is_none() {
                // At rest, a plane that stretches may have any shape.
                mesh.add_convex_face(&corners);
            } else if !report.is_full() {
                let written = self.file.slice(plane.written.start as usize..plane.written.end as usize);
                report.add(
                    written
                        .error(format!("the outline of plane {} crosses itself", plane.id))
                        .hint("list its points in order, going round one way"),
                );
            }
        }
        if used.iter().any(|&point| self.points[point as usize].1.is_some()) {
            mesh.colors = used.iter().map(|&point| self.points[point as usize].1.unwrap_or(color)).collect();
        }
        (mesh, used)
    }
}

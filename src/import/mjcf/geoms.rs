//! `<geom>`: what is drawn, what collides, and its colour.

use super::MjcfReader;
use super::document::MjcfDocument;
use super::materials::{GeomMaterial, GeomPainter};
use super::meshes::MeshUse;
use super::orientation::{direction, z_to};
use super::scope::Placed;
use super::styled::Styled;
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Point, Vector};
use crate::import::solids::SimpleSolid;
use crate::model::{Geom, Material, ObjectId, Part, Role, Shape};
use foldhash::HashMap;

const TYPES: [&str; 9] = ["sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh", "plane", "hfield", "sdf"];

/// A geom whose mesh, if it has one, is still to be read.
pub struct GeomUse<'a> {
    pub element: Styled<'a>,
    pub document: &'a MjcfDocument,
    pub object: Option<ObjectId>,
    pub frame: Frame,
    pub form: Form,
    pub group: f64,
    role: Role,
}

pub enum Form {
    Solid(SimpleSolid),
    Mesh(Box<MeshUse>),
}

impl<'a> MjcfReader<'a, '_> {
    pub(super) fn read_geom(
        &mut self,
        (element, scope): &Placed<'a>,
        object: Option<ObjectId>,
    ) -> Checked<Option<GeomUse<'a>>> {
        let document = scope.document;
        let geom = document.styled(element, "geom", scope.class)?;
        let (kind, mut size, mut frame) =
            (geom.word("type", &TYPES)?, geom.leading("size", [0.0; 3])?, document.frame(&geom)?);
        if let Some(written) = geom.attribute("fromto") {
            let ends: [f64; 6] = written.numbers()?;
            let [from, to] = [&ends[..3], &ends[3..]].map(Point::from_slice);
            frame = Frame::from_parts(nalgebra::center(&from, &to).into(), z_to(direction(from - to, written)?));
            let half = (from - to).norm() / 2.0;
            size = if matches!(kind, "box" | "ellipsoid") { [size[0], size[0], half] } else { [size[0], half, 0.0] };
        }
        let frame = scope.frame * frame;
        let form = match (kind, geom.attribute("mesh").filter(|name| !name.value.is_empty())) {
            ("plane", _) => {
                let world = object.map_or(frame, |id| self.rest[id] * frame);
                if (world.rotation * Vector::z()).z > 1.0 - 1e-9 {
                    self.draft.view.ground.get_or_insert(world.translation.z);
                    self.draft.not_carried.insert("the floor".into());
                } else {
                    self.leave_out(element, "a plane that is not a floor");
                }
                return Ok(None);
            }
            ("hfield", _) | ("sdf", None) => {
                self.leave_out(element, &format!("a geom of type `{kind}`"));
                return Ok(None);
            }
            (_, Some(name)) => {
                if kind != "mesh" {
                    let fault =
                        name.location.error(format!("a {kind} is not fitted to a mesh: the mesh itself is used"));
                    self.load.report.add(fault.warning());
                }
                let Some(mesh) = self.mesh_use(document, name)? else { return Ok(None) };
                Form::Mesh(mesh.into())
            }
            ("mesh", None) => return Err(element.location.error("this geom has no `mesh`")),
            _ => Form::Solid(solid(kind, size).ok_or_else(|| {
                let written = geom.attribute("size").map_or(&element.location, |size| &size.location);
                written.error(format!("this {kind} needs a `size`, with each number more than 0"))
            })?),
        };
        let group = geom.number("group", 0.0)?;
        let collides = geom.number("contype", 1.0)? != 0.0 || geom.number("conaffinity", 1.0)? != 0.0;
        let role = Role {
            is_seen: group < 3.0 && GeomMaterial::of(document, &geom)?.rgba[3] > 0.0,
            collides,
            stands_in: false,
        };
        Ok(Some(GeomUse { element: geom, document, object, frame, form, group, role }))
    }

    pub(super) fn add_geoms(&mut self, geoms: &[GeomUse<'a>]) {
        let seen = || geoms.iter().filter(|geom| geom.role.is_seen);
        let material = |geom: &GeomUse<'a>| GeomMaterial::of(geom.document, &geom.element);
        for geom in seen().filter(|geom| material(geom).is_ok_and(|own| own.has_texture())) {
            geom.form.path().into_iter().for_each(|path| self.load.meshes.keep_uvs(&self.load.files, path));
        }
        self.load.preload_meshes(seen().filter_map(|geom| geom.form.path()));
        let is_painted = seen().any(|geom| material(geom).is_ok_and(|own| own.is_painted()));
        let (mut palette, mut painter) = (HashMap::default(), GeomPainter::default());
        let mut hidden = Vec::new();
        for geom in geoms.iter().filter(|geom| geom.role.is_seen || geom.role.collides) {
            if let (Form::Mesh(mesh), Some(object), false) = (&geom.form, geom.object, geom.role.is_seen) {
                hidden.push((
                    object,
                    MeshUse { transform: geom.frame.to_homogeneous() * mesh.transform, ..*mesh.clone() },
                ));
                continue;
            }
            let first = self.draft.geoms.len();
            let added = self.add_geom(geom).and_then(|()| {
                let (added, solid) = (&mut self.draft.geoms[first..], geom.form.solid());
                if is_painted && geom.role.is_seen {
                    painter.paint(self.load, &material(geom)?, solid, added);
                } else if geom.role.is_seen {
                    let color = *palette.entry(geom.object).or_insert_with(|| self.load.next_color(true));
                    added.iter_mut().for_each(|own| own.material.color = color);
                }
                Ok(())
            });
            self.take(added);
        }
        self.defer_collisions(hidden);
    }

    fn add_geom(&mut self, geom: &GeomUse) -> Checked<()> {
        let location = &geom.element.own().location;
        let (parts, two_sided) = match &geom.form {
            Form::Solid(solid) => (solid.parts(), false),
            Form::Mesh(mesh) => (mesh.parts(self.load)?, true),
        };
        for part in parts {
            self.load.spent.add(0, part.mesh.triangles.len() as f64, location)?;
            let shape = Shape::Rigid(Part { transform: geom.frame.to_homogeneous() * part.transform, ..part });
            let material = Material::plain(GeomMaterial::UNPAINTED, two_sided);
            self.draft.geoms.push(Geom {
                object: geom.object,
                shape,
                role: geom.role,
                material,
                location: location.clone(),
            });
        }
        Ok(())
    }
}

impl Form {
    fn solid(&self) -> Option<SimpleSolid> {
        if let Self::Solid(solid) = self { Some(*solid) } else { None }
    }

    pub fn path(&self) -> Option<&std::path::Path> {
        match self {
            Self::Solid(_) => None,
            Self::Mesh(mesh) => mesh.path(),
        }
    }
}

/// MuJoCo's sizes are radii and half lengths.
fn solid(kind: &str, size @ [radius, half, _]: [f64; 3]) -> Option<SimpleSolid> {
    let (solid, needed) = match kind {
        "box" => (SimpleSolid::Box(Vector::from(size) * 2.0), 3),
        "ellipsoid" => (SimpleSolid::Ellipsoid(size.into()), 3),
        "cylinder" => (SimpleSolid::Cylinder { radius, length: 2.0 * half }, 2),
        "capsule" => (SimpleSolid::Capsule { radius, length: 2.0 * half }, 2),
        _ => (SimpleSolid::Ellipsoid(Vector::repeat(radius)), 1),
    };
    size[..needed].iter().all(|&side| side > 0.0).then_some(solid)
}

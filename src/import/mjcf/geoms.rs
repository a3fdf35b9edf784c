//! `<geom>`: what is drawn, what collides, and its colour.

use super::MjcfReader;
use super::document::MjcfDocument;
use super::meshes::MeshUse;
use super::orientation::{direction, z_to};
use super::scope::Placed;
use super::styled::Styled;
use crate::appearance::Color;
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Point, Vector};
use crate::import::mesh::texture;
use crate::import::solids::SimpleSolid;
use crate::model::{Geom, Material, ObjectId, Part, Role, Shape};
use foldhash::HashMap;
use std::path::PathBuf;

/// MuJoCo's, which stands for no colour at all.
const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];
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
        let role = Role { is_seen: group < 3.0 && rgba(document, &geom)?.0[3] > 0.0, collides, stands_in: false };
        Ok(Some(GeomUse { element: geom, document, object, frame, form, group, role }))
    }

    pub(super) fn add_geoms(&mut self, geoms: &[GeomUse]) {
        let seen = || geoms.iter().filter(|geom| geom.role.is_seen);
        self.load.preload_meshes(seen().filter_map(|geom| geom.form.path()));
        let is_painted = seen()
            .any(|geom| rgba(geom.document, &geom.element).is_ok_and(|(rgba, image)| rgba != GREY || image.is_some()));
        let (mut palette, mut averages) = (HashMap::default(), HashMap::default());
        let mut hidden = Vec::new();
        for geom in geoms.iter().filter(|geom| geom.role.is_seen || geom.role.collides) {
            if let (Form::Mesh(mesh), Some(object), false) = (&geom.form, geom.object, geom.role.is_seen) {
                hidden.push((
                    object,
                    MeshUse { transform: geom.frame.to_homogeneous() * mesh.transform, ..*mesh.clone() },
                ));
                continue;
            }
            let color = match is_painted || !geom.role.is_seen {
                true => self.color(geom, &mut averages),
                false => Ok(*palette.entry(geom.object).or_insert_with(|| self.load.next_color(true))),
            };
            let added = color.and_then(|color| self.add_geom(geom, color));
            self.take(added);
        }
        self.defer_collisions(hidden);
    }

    fn add_geom(&mut self, geom: &GeomUse, color: Color) -> Checked<()> {
        let location = &geom.element.own().location;
        let (parts, two_sided) = match &geom.form {
            Form::Solid(solid) => (solid.parts(), false),
            Form::Mesh(mesh) => (mesh.parts(self.load)?, true),
        };
        for part in parts {
            self.load.spent.add(0, part.mesh.triangles.len() as f64, location)?;
            let shape = Shape::Rigid(Part { transform: geom.frame.to_homogeneous() * part.transform, ..part });
            let material = Material::plain(color, two_sided);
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

    /// A texture is drawn as its average colour, which `averages` keeps for each file.
    fn color(&mut self, geom: &GeomUse, averages: &mut HashMap<PathBuf, Option<Color>>) -> Checked<Color> {
        let ([red, green, blue, _], image) = rgba(geom.document, &geom.element)?;
        let Some(image) = image.filter(|_| geom.role.is_seen) else {
            return Ok(Color::from_fractions([red, green, blue]));
        };
        let tint = match geom.document.file_of(self.load, image.own()) {
            Some(path) => {
                let average = averages.entry(path).or_insert_with_key(|path| {
                    let average = texture::average_of_file(path, &mut self.load.files);
                    self.take(average.map_err(|warning| image.own().location.error(warning).warning()))
                });
                average.map_or([1.0; 3], Color::fractions)
            }
            None => image.numbers("rgb1")?.unwrap_or([0.8; 3]),
        };
        Ok(Color::from_fractions([red * tint[0], green * tint[1], blue * tint[2]]))
    }
}

impl Form {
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

/// A geom's own colour, unless it has none and its material has, and its material's texture.
fn rgba<'a>(document: &'a MjcfDocument, geom: &Styled) -> Checked<([f64; 4], Option<Styled<'a>>)> {
    let own = geom.leading("rgba", GREY)?;
    let Some(name) = geom.attribute("material").filter(|name| !name.value.is_empty()) else { return Ok((own, None)) };
    let material = document.asset(name)?;
    let layer = material.own().all("layer").find(|layer| matches!(layer.get("role"), Some("rgb" | "rgba")));
    let image = material.attribute("texture").or(layer.and_then(|layer| layer.attribute("texture")));
    let image = image.filter(|name| !name.value.is_empty()).map(|name| document.asset(name)).transpose()?;
    Ok((if own == GREY { material.leading("rgba", [1.0; 4])? } else { own }, image))
}

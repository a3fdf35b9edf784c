//! What there is to see of each link. Its collision shapes are written in the same way.

use super::materials::{Materials, UrdfMaterial, has_own_color};
use super::{UrdfReader, values};
use crate::appearance::Color;
use crate::diagnostic::{Checked, Severity};
use crate::geometry::{Transform, Vector};
use crate::import::load::Load;
use crate::import::solids::{SimpleSolid, scaling};
use crate::import::xml::{self, Element};
use crate::model::{Geom, Material, ObjectId, Part, Role, Shape, Up};
use foldhash::HashMap;
use std::path::PathBuf;

/// The colour of an uncoloured visual in a robot that has colours, where a palette colour would look deliberate.
pub(super) const NEUTRAL: Color = Color::hex(0xb0b0b0);

/// A visual whose geometry is still to be read.
struct Visual<'a> {
    object: ObjectId,
    shape: &'a Element,
    origin: Transform,
    color: Color,
    role: Role,
    material: UrdfMaterial,
}

impl<'a> UrdfReader<'a, '_> {
    pub(super) fn read_visuals(&mut self, robot: &'a Element, links: &[&'a Element]) {
        let mut materials = Materials::of(robot);
        let mut visuals = Vec::new();
        for (object, link) in links.iter().enumerate() {
            let (object, usual) = (ObjectId::from(object), self.load.next_color(link.child("visual").is_some()));
            let role = Role { stands_in: link.child("collision").is_none(), ..Role::VISUAL };
            let first_material = link.child("visual").and_then(|first| first.child("material"));
            for visual in link.all("visual") {
                let origin = self.take(values::origin(visual)).unwrap_or_default().to_homogeneous();
                let material = visual.child("material").or(first_material);
                let material = material.map(|material| self.material(material, &mut materials)).transpose();
                let material = self.take(material).flatten().unwrap_or_default();
                let color = material.color.unwrap_or(usual);
                match visual.child("geometry").and_then(|geometry| geometry.children.first()) {
                    Some(shape) => visuals.push(Visual { object, shape, origin, color, role, material }),
                    None => self.warn(visual.location.error("this visual has no geometry, so nothing is drawn")),
                }
            }
        }
        if let Some(collision) = links.iter().find_map(|link| link.child("collision")).filter(|_| visuals.is_empty()) {
            let fault = collision.location.error("this robot has no visuals, only collision shapes");
            self.warn(fault.hint("`--show collisions`, or T in the window, draws them"));
        }
        let paths = self.find_meshes(&visuals);
        let mut unpainted = Vec::new();
        for visual in &visuals {
            let first = self.draft.geoms.len();
            self.add_shape(visual, &paths);
            visual.material.finish(&mut self.draft.geoms[first..], self.load);
            let geoms = &self.draft.geoms;
            unpainted.extend(
                (first..geoms.len()).filter(|&at| visual.material.color.is_none() && !has_own_color(&geoms[at])),
            );
        }
        if unpainted.len() < self.draft.geoms.len() {
            unpainted.into_iter().for_each(|at| self.draft.geoms[at].material.color = NEUTRAL);
        }
    }

    /// Adds a geom for each `<collision>`, with its link.
    pub(super) fn read_collisions(&mut self, collisions: &'a [(ObjectId, Element)]) {
        let (role, mut shapes) = (Role::COLLISION, Vec::new());
        for &(object, ref collision) in collisions {
            let origin = self.take(values::origin(collision)).unwrap_or_default().to_homogeneous();
            match collision.child("geometry").and_then(|geometry| geometry.children.first()) {
                Some(shape) => shapes.push(Visual {
                    object,
                    shape,
                    origin,
                    color: NEUTRAL,
                    role,
                    material: UrdfMaterial::default(),
                }),
                None => self.warn(collision.location.error("this collision has no geometry, so it is not checked")),
            }
        }
        let paths = self.find_meshes(&shapes);
        shapes.iter().for_each(|shape| self.add_shape(shape, &paths));
    }

    fn add_shape(&mut self, visual: &Visual, paths: &HashMap<&str, Option<PathBuf>>) {
        let added = if visual.shape.name == "mesh" { self.add_mesh(visual, paths) } else { self.add_solid(visual) };
        self.take(added);
    }

    /// Reads every mesh that can be found, and returns the file of each address.
    fn find_meshes(&mut self, visuals: &[Visual<'a>]) -> HashMap<&'a str, Option<PathBuf>> {
        let mut paths = HashMap::default();
        for address in visuals.iter().filter_map(|visual| visual.shape.attribute("filename")) {
            if address.value.trim().is_empty() {
                self.warn(address.location.error("this `filename` is empty, so nothing is drawn"));
                paths.insert(address.value.as_str(), None);
            }
            paths.entry(address.value.as_str()).or_insert_with(|| {
                let path = self.load.locate(&address.value, self.path, &address.location);
                self.take(path.map_err(|fault| fault.with_severity(Severity::Omission)))
            });
        }
        let textured = visuals.iter().filter(|visual| visual.material.image.is_some());
        for path in textured.filter_map(|visual| paths.get(visual.shape.get("filename")?)?.as_ref()) {
            self.load.meshes.keep_uvs(&self.load.files, path);
        }
        self.load.preload_meshes(paths.values().filter_map(Option::as_deref));
        paths
    }

    fn add_mesh(&mut self, visual: &Visual, paths: &HashMap<&str, Option<PathBuf>>) -> Checked<()> {
        let address = visual.shape.required("filename")?;
        let scale = match visual.shape.attribute("scale") {
            Some(scale) => match xml::numbers(&scale.value, &scale.location)?[..] {
                [] => Vector::repeat(1.0),
                [factor] => Vector::repeat(factor),
                _ => scale.numbers::<3>()?.into(),
            },
            None => Vector::repeat(1.0),
        };
        let Some((path, scale)) = paths[address.value.as_str()].as_ref().zip(scaling(scale)) else { return Ok(()) };
        let read = if visual.role.is_seen { Load::mesh } else { Load::mesh_faces };
        let mesh = read(self.load, path, &address.location)?;
        self.load.spent.add(0, mesh.triangle_count() as f64, &address.location)?;
        let fit = mesh.format.fit(self.load.options.gltf_up, Up::Z, self.draft.unit);
        self.draft.geoms.extend(mesh.geoms(
            visual.object,
            visual.origin * scale * fit,
            visual.color,
            visual.role,
            &address.location,
        ));
        Ok(())
    }

    fn add_solid(&mut self, visual: &Visual) -> Checked<()> {
        let shape = visual.shape;
        let length = |name| shape.required(name)?.numbers().map(|[length]| length);
        let round = || Ok(Vector::new(length("radius")?, length("length")?, 0.0));
        let (sizes, solid): (Vector, fn(Vector) -> SimpleSolid) = match shape.name.trim_start_matches("drake:") {
            "box" => (shape.required("size")?.numbers()?.into(), SimpleSolid::Box),
            "sphere" => (Vector::repeat(length("radius")?), SimpleSolid::Ellipsoid),
            "ellipsoid" => ([length("a")?, length("b")?, length("c")?].into(), SimpleSolid::Ellipsoid),
            "cylinder" => (round()?, |size| SimpleSolid::Cylinder { radius: size.x, length: size.y }),
            "capsule" => (round()?, |size| SimpleSolid::Capsule { radius: size.x, length: size.y }),
            other => {
                let fault = shape.location.error(format!("there is no geometry <{other}>, so it is not drawn"));
                return Err(fault
                    .warning()
                    .suggest(other, ["box", "cylinder", "sphere", "capsule", "mesh"].into_iter()));
            }
        };
        if sizes.min() < 0.0 {
            self.warn(shape.location.error("a size cannot be negative; its sign is dropped"));
        }
        for part in solid(sizes.abs()).parts() {
            self.load.spent.add(0, part.mesh.triangles.len() as f64, &shape.location)?;
            self.draft.geoms.push(Geom {
                object: Some(visual.object),
                shape: Shape::Rigid(Part { transform: visual.origin * part.transform, ..part }),
                role: visual.role,
                material: Material::plain(visual.color, false),
                location: shape.location.clone(),
            });
        }
        Ok(())
    }
}

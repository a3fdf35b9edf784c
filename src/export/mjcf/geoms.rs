//! Geoms, and the mesh assets that they name.

use super::{MjcfWriter, placed};
use crate::export::numbers::{rgba, tidy, triple};
use crate::export::rigid::{Placement, Rigid, SizedPrimitive};
use crate::geometry::{Frame, Mesh, Point};
use crate::model::{Material, Up};
use crate::paths;
use std::{io, path::Path, sync::Arc};

/// The most that MuJoCo reads from one STL file.
const MOST_FACES: usize = 200_000;

/// The part as meshes that MuJoCo takes: of at least four corners, and not too many faces.
pub fn loadable(part: Rigid) -> Vec<Rigid> {
    let with = |positions, triangles, uvs| {
        let (mesh, primitive) =
            (Arc::new(Mesh { positions, triangles, uvs, ..Mesh::default() }), part.primitive.clone());
        Rigid { mesh, primitive, material: Material { color: part.color(), ..part.material.clone() }, ..part }
    };
    match part.mesh.triangles.len() {
        1 => {
            let uvs = part.mesh.uvs.iter().flat_map(|&[a, b, c]| {
                let middle = [0, 1].map(|axis| b[axis].midpoint(c[axis]));
                [[a, b, middle], [a, middle, c]]
            });
            let halved = |[a, b, c]: [_; 3]| {
                with(vec![a, b, c, nalgebra::center(&b, &c)], vec![[0, 1, 3], [0, 3, 2]], uvs.clone().collect())
            };
            part.mesh.corners().map(halved).collect()
        }
        count if (2..=MOST_FACES).contains(&count) || part.material.texture.is_some() => vec![part],
        all => {
            let each = all.div_ceil(all.div_ceil(MOST_FACES).max(1)).max(1);
            part.mesh
                .triangles
                .chunks(each)
                .map(|some| with(part.mesh.positions.clone(), some.into(), Vec::new()))
                .collect()
        }
    }
}

/// Whether these are a cylinder and the spheres that round its ends, as a capsule is read.
fn is_capsule([shaft, caps @ ..]: &[&Rigid; 3]) -> bool {
    let solid = |part: &Rigid| Placement::of(&part.transform).solid(&part.primitive);
    let Some(SizedPrimitive::Cylinder { radius, .. }) = solid(shaft).filter(|_| shaft.material.texture.is_none())
    else {
        return false;
    };
    caps.iter().zip([0.5, -0.5]).all(|(cap, end)| {
        let miss = cap.transform.transform_point(&Point::origin())
            - shaft.transform.transform_point(&Point::new(0.0, end, 0.0));
        matches!(solid(cap), Some(SizedPrimitive::Sphere(own)) if (own - radius).abs().max(miss.norm()) < 1e-9 * radius)
            && (cap.role, &cap.material) == (shaft.role, &shaft.material)
    })
}

impl MjcfWriter<'_, '_> {
    pub(super) fn geoms(&mut self, mut parts: &[&Rigid]) -> io::Result<()> {
        while let Some(first) = parts.first() {
            let is_capsule = parts.first_chunk().is_some_and(is_capsule);
            self.geom(first, is_capsule)?;
            parts = &parts[if is_capsule { 3 } else { 1 }..];
        }
        Ok(())
    }

    fn geom(&mut self, part: &Rigid, is_capsule: bool) -> io::Result<()> {
        let upright = part.object.map_or_else(|| self.frame_of(None).inverse(), |_| Frame::identity());
        let placement = Placement::of(&(upright.to_homogeneous() * part.transform).append_scaling(self.metres));
        let material = self.material(&part.material)?;
        let (mut frame, mut is_flat) = (placement.frame, false);
        let (kind, size) = match placement.solid(&part.primitive).filter(|_| part.material.texture.is_none()) {
            Some(SizedPrimitive::Box(size)) => ("box", ("size", triple(size / 2.0, " "))),
            Some(SizedPrimitive::Sphere(radius)) => ("sphere", ("size", tidy(radius))),
            Some(SizedPrimitive::Cylinder { radius, length }) => {
                frame *= Up::Z.turn_to(Up::Y);
                (
                    if is_capsule { "capsule" } else { "cylinder" },
                    ("size", format!("{} {}", tidy(radius), tidy(length / 2.0))),
                )
            }
            None => {
                let owner = part.object.map_or("ground", |id| &self.model.objects[id].name);
                let (path, offset) = self.meshes.file(self.job, owner, part, &placement)?;
                frame *= Frame::from(offset);
                let name = paths::stem(Path::new(&path));
                is_flat = *self.assets.entry(path).or_insert_with(|| placement.flattens(&part.mesh));
                ("mesh", ("mesh", name))
            }
        };
        let mut attributes = vec![("type", kind.into()), size];
        attributes.extend(placed(frame));
        attributes.push(match part.role.is_seen {
            true => ("rgba", rgba(part.color(), part.material.opacity)),
            false => ("group", "3".into()),
        });
        attributes.extend(material.map(|name| ("material", name)));
        // A flat mesh has no hull to collide by, and no volume.
        let is_inert = is_flat || !part.role.collides;
        attributes.extend([("contype", "0".into()), ("density", "0".into())].into_iter().filter(|_| is_inert));
        self.xml.empty("geom", &attributes)
    }

    pub(super) fn assets(&mut self) -> io::Result<()> {
        let asset = |(path, is_flat): (String, bool)| {
            ("mesh", Vec::from_iter([("file", path)].into_iter().chain(is_flat.then(|| ("inertia", "shell".into())))))
        };
        let all = std::mem::take(&mut self.assets).into_iter().map(asset).collect();
        self.section("asset", all)?;
        self.texture_assets()
    }
}

//! Geoms, and the mesh assets that they name.

use super::{MjcfWriter, placed};
use crate::export::numbers::{rgba, tidy, triple};
use crate::export::rigid::{Placement, Rigid, SizedPrimitive};
use crate::geometry::{Frame, Mesh};
use crate::model::Up;
use crate::paths;
use std::{io, path::Path, sync::Arc};

/// The most that MuJoCo reads from one STL file.
const MOST_FACES: usize = 200_000;

/// The part as meshes that MuJoCo takes: of at least four corners, and not too many faces.
pub fn loadable(part: Rigid) -> Vec<Rigid> {
    let with = |positions, triangles| {
        let (mesh, primitive) = (Arc::new(Mesh { positions, triangles, ..Mesh::default() }), part.primitive.clone());
        Rigid { mesh, primitive, color: part.mesh.mean_color().unwrap_or(part.color), ..part }
    };
    match part.mesh.triangles.len() {
        1 => {
            let halved = |[a, b, c]: [_; 3]| with(vec![a, b, c, nalgebra::center(&b, &c)], vec![[0, 1, 3], [0, 3, 2]]);
            part.mesh.corners().map(halved).collect()
        }
        2..=MOST_FACES => vec![part],
        all => {
            let each = all.div_ceil(all.div_ceil(MOST_FACES).max(1)).max(1);
            part.mesh.triangles.chunks(each).map(|some| with(part.mesh.positions.clone(), some.into())).collect()
        }
    }
}

impl MjcfWriter<'_, '_> {
    pub(super) fn geom(&mut self, part: &Rigid) -> io::Result<()> {
        let upright = part.object.map_or_else(|| self.frame_of(None).inverse(), |_| Frame::identity());
        let placement = Placement::of(&(upright.to_homogeneous() * part.transform).append_scaling(self.metres));
        let (mut frame, mut is_flat) = (placement.frame, false);
        let (kind, size) = match placement.solid(&part.primitive) {
            Some(SizedPrimitive::Box(size)) => ("box", ("size", triple(size / 2.0, " "))),
            Some(SizedPrimitive::Sphere(radius)) => ("sphere", ("size", tidy(radius))),
            Some(SizedPrimitive::Cylinder { radius, length }) => {
                frame *= Up::Z.turn_to(Up::Y);
                ("cylinder", ("size", format!("{} {}", tidy(radius), tidy(length / 2.0))))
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
            true => ("rgba", rgba(part.mesh.mean_color().unwrap_or(part.color))),
            false => ("group", "3".into()),
        });
        // A flat mesh has no hull to collide by, and no volume. A mass is spread through what is seen.
        attributes.extend((is_flat || !part.role.collides).then(|| ("contype", "0".into())));
        attributes.extend((is_flat || !part.role.is_seen).then(|| ("density", "0".into())));
        self.xml.empty("geom", &attributes)
    }

    pub(super) fn assets(&mut self) -> io::Result<()> {
        let asset = |(path, is_flat): (String, bool)| {
            ("mesh", Vec::from_iter([("file", path)].into_iter().chain(is_flat.then(|| ("inertia", "shell".into())))))
        };
        let all = std::mem::take(&mut self.assets).into_iter().map(asset).collect();
        self.section("asset", all)
    }
}

//! Geoms, and the mesh assets that they name.

use super::{MjcfWriter, placed};
use crate::appearance::Color;
use crate::export::numbers::{tidy, triple};
use crate::export::rigid::{Placement, Rigid, SizedPrimitive};
use crate::geometry::{Frame, Mesh, Moments};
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

pub fn rgba(color: Color) -> String {
    let [red, green, blue] = color.fractions();
    format!("{red:.4} {green:.4} {blue:.4} 1")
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
                is_flat = *self.assets.entry(path).or_insert_with(|| {
                    let spread =
                        placement.stretch * Moments::of_surface(&part.mesh).covariance * placement.stretch.transpose();
                    spread
                        .try_symmetric_eigen(f64::EPSILON, 100)
                        .is_none_or(|modes| modes.eigenvalues.min() < 1e-10 * modes.eigenvalues.max())
                });
                ("mesh", ("mesh", name))
            }
        };
        let mut attributes = vec![("type", kind.into()), size];
        attributes.extend(placed(frame));
        attributes.push(("rgba", rgba(part.mesh.mean_color().unwrap_or(part.color))));
        // It has no hull to collide by, and no volume.
        attributes.extend([("contype", "0".into()), ("density", "0".into())].into_iter().filter(|_| is_flat));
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

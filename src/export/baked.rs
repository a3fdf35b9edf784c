//! STL and OBJ: the posed faces, in the model's own axes and unit.

use super::job::Job;
use super::materials::{ImageFiles, material_name};
use super::names::{Unique, file_name, side_file_stem};
use super::obj::{ObjCounts, mtl_entry};
use super::rigid::{ByObject, Rigid};
use super::{precision, stamp};
use crate::geometry::{Bounds, Mesh, Point};
use crate::model::{Frames, Material};
use indexmap::IndexMap;
use std::io::{self, Write};

/// Everything that is drawn, and the frames that place it.
fn posed(job: &Job) -> io::Result<(Vec<Rigid>, Frames)> {
    let (model, frames) = (job.model, job.mechanism.world_frames(job.state));
    if model.triangle_count() == 0 {
        return Err(io::Error::other("the model has no faces"));
    }
    Ok((model.posed_geoms(&frames).map(Rigid::of).collect(), frames))
}

pub fn write_stl(job: &mut Job) -> io::Result<()> {
    let (parts, frames) = posed(job)?;
    let triangles = job.model.triangle_count();
    let bounds = parts.iter().map(|part| part.mesh.bounds(&part.to_world(&frames)));
    let size = bounds.fold(Bounds::EMPTY, Bounds::union).size();
    let meshes = parts.iter().map(|part| part.mesh.transformed(&part.to_world(&frames)));
    job.plain_file(|out| stl("Binary STL from armini", triangles, size, meshes, out))
}

/// Writes meshes as binary STL. `triangles` and `size` are those of all the meshes together.
pub fn stl(
    header: &str,
    triangles: usize,
    size: f64,
    meshes: impl IntoIterator<Item = Mesh>,
    out: &mut dyn Write,
) -> io::Result<()> {
    write!(out, "{header:80}")?;
    out.write_all(&(triangles as u32).to_le_bytes())?;
    for mesh in meshes {
        precision::check(&mesh, size)?;
        for [a, b, c] in mesh.corners() {
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default();
            let mut record = [0; 50];
            let numbers = [Point::from(normal), a, b, c].into_iter().flat_map(|point| [point.x, point.y, point.z]);
            record.as_chunks_mut().0.iter_mut().zip(numbers).for_each(|(slot, x)| *slot = (x as f32).to_le_bytes());
            out.write_all(&record)?;
        }
    }
    Ok(())
}

pub fn write_obj(job: &mut Job) -> io::Result<()> {
    let (model, library) = (job.model, side_file_stem(job.path) + ".mtl");
    let (parts, frames) = posed(job)?;
    let (mut images, mut taken, mut materials) =
        (ImageFiles::default(), Unique::default(), IndexMap::<_, _>::default());
    let mut entry = |job: &mut Job, own: &Material| images.file(job, own).map(|image| mtl_entry(own, image));
    let mut material_of = foldhash::HashMap::default();
    for part @ Rigid { material: own, .. } in &parts {
        let name = || taken.name(&material_name(own.color, own.opacity));
        material_of.insert(std::ptr::from_ref(part), materials.entry(entry(job, own)?).or_insert_with(name).clone());
    }
    job.side_file(&library, |out| {
        writeln!(out, "# {}\n", stamp::BLANK)?;
        materials.iter().try_for_each(|(entry, name)| writeln!(out, "newmtl {name}\n{entry}"))
    })?;
    job.plain_file(|out| {
        writeln!(out, "mtllib {library}")?;
        let (mut names, mut counts) = (Unique::default(), ObjCounts::default());
        for (id, parts) in ByObject::new(model, &parts).iter().filter(|(_, parts)| !parts.is_empty()) {
            // OBJ has no quoting, so a name is reduced to safe characters.
            let name = id.map_or(&model.name, |id| &model.objects[id].name);
            writeln!(out, "o {}", names.name(&name.split('.').map(file_name).collect::<Vec<_>>().join(".")))?;
            for part in parts {
                writeln!(out, "usemtl {}", material_of[&std::ptr::from_ref(*part)])?;
                counts.write_mesh(
                    &part.mesh.transformed(&part.to_world(&frames)),
                    part.material.texture.is_some(),
                    out,
                )?;
            }
        }
        Ok(())
    })
}

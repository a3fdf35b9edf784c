//! A mesh file as a model of one object.

use super::load::Load;
use super::mesh::MeshFormat;
use crate::diagnostic::{Checked, Location};
use crate::model::{Draft, DraftPose, Object, Role, Unit, Up};
use crate::paths;

/// `file` stands for the mesh file, and `from` is the line that includes it.
pub fn read(load: &mut Load, file: &Location, from: Option<&Location>) -> Checked<Draft> {
    let mesh = load.meshes.get(&mut load.files, &mut load.report, file.path(), from)?;
    let up = match mesh.format {
        MeshFormat::Stl | MeshFormat::Collada(_) => Up::Z,
        MeshFormat::Obj => Up::Y,
        MeshFormat::Gltf => load.options.gltf_up,
    };
    let name = paths::stem(file.path());
    let mut draft = Draft { name: name.clone(), up, poses: vec![DraftPose::start()], ..Draft::default() };
    let object = draft.objects.push_and_get_key(Object::new(name, file.clone()));
    draft.geoms.extend(mesh.geoms(
        object,
        mesh.format.fit(up, up, Unit::Metre),
        load.next_color(true),
        Role::BOTH,
        file,
    ));
    Ok(draft)
}

//! The statements of OBJ and MTL files.

use crate::geometry::Mesh;
use crate::model::Material;
use crate::texture::{TextureMapping, Wrap};
use std::io::{self, Write};

/// How many vertices and texture coordinates a file has so far.
#[derive(Default)]
pub struct ObjCounts {
    vertices: usize,
    uvs: usize,
}

impl ObjCounts {
    pub fn write_mesh(&mut self, mesh: &Mesh, is_textured: bool, out: &mut dyn Write) -> io::Result<()> {
        for (index, position) in mesh.positions.iter().enumerate() {
            write!(out, "v {} {} {}", position.x, position.y, position.z)?;
            if let Some([red, green, blue]) = mesh.colors.get(index).map(|color| color.fractions()) {
                write!(out, " {red:.4} {green:.4} {blue:.4}")?;
            }
            writeln!(out)?;
        }
        for (index, corners) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = corners.map(|corner| self.vertices + corner as usize + 1);
            if is_textured {
                // V runs up the image.
                mesh.uvs[index].iter().try_for_each(|[u, v]| writeln!(out, "vt {u} {}", 1.0 - v))?;
                writeln!(out, "f {a}/{} {b}/{} {c}/{}", self.uvs + 1, self.uvs + 2, self.uvs + 3)?;
                self.uvs += 3;
            } else {
                writeln!(out, "f {a} {b} {c}")?;
            }
        }
        self.vertices += mesh.positions.len();
        Ok(())
    }
}

/// What follows a material's name in an MTL file. `image` is the path of its texture from there.
pub fn mtl_entry(material: &Material, image: Option<String>) -> String {
    let [red, green, blue] = material.color.fractions();
    let mut text = format!("Kd {red:.4} {green:.4} {blue:.4}\n");
    if material.opacity < 1.0 {
        text += &format!("d {}\n", material.opacity);
    }
    if let Some((texture, image)) = material.texture.as_ref().zip(image) {
        // PyBullet takes an option for part of the name, so it is left out where coordinates stay within the image.
        let options =
            if texture.mapping == TextureMapping::Own && texture.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
        let maps = ["map_Kd"].into_iter().chain(texture.image.uses_alpha.then_some("map_d"));
        text.extend(maps.map(|map| format!("{map} {options}{image}\n")));
    }
    text
}

//! A texture asset and a material for each image.

use super::MjcfWriter;
use crate::export::xml::NO_ATTRIBUTES;
use crate::model::Material;
use crate::paths;
use std::{io, path::Path};

impl MjcfWriter<'_, '_> {
    /// The name of the material that holds a texture, if there is one.
    pub(super) fn material(&mut self, material: &Material) -> io::Result<Option<String>> {
        // MuJoCo reads no JPEG.
        self.meshes.images.only_png = true;
        let Some(path) = self.meshes.images.file(self.job, material)? else { return Ok(None) };
        let name = paths::stem(Path::new(&path));
        *self.textures.entry(path).or_default() |= material.texture.iter().any(|texture| texture.image.uses_alpha);
        Ok(Some(name))
    }

    pub(super) fn texture_assets(&mut self) -> io::Result<()> {
        if self.textures.is_empty() {
            return Ok(());
        }
        self.xml.open("asset", NO_ATTRIBUTES)?;
        for (path, uses_alpha) in &self.textures {
            let (name, (channels, role)) =
                (paths::stem(Path::new(path)), if *uses_alpha { ("4", "rgba") } else { ("3", "rgb") });
            self.xml.empty("texture", &[("name", &*name), ("type", "2d"), ("file", path), ("nchannel", channels)])?;
            self.xml.open("material", &[("name", &name)])?;
            self.xml.empty("layer", &[("texture", &*name), ("role", role)])?;
            self.xml.close("material")?;
        }
        self.xml.close("asset")
    }
}

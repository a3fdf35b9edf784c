//! Materials as text, and the image files of their textures.

use super::job::Job;
use super::names::{file_name, side_file_stem};
use crate::appearance::Color;
use crate::image_files::write_png;
use crate::model::Material;
use crate::paths;
use crate::render::Image;
use crate::texture::{ImageFormat, TextureImage};
use foldhash::HashMap;
use std::{borrow::Cow, io};

/// Such as `color_ff8800`, or `color_ff8800_0.5` for one that is half opaque.
pub fn material_name(color: Color, opacity: f32) -> String {
    let name = color.to_string().replace('#', "color_");
    if opacity < 1.0 { format!("{name}_{opacity}") } else { name }
}

/// An image's bytes as they were read, or else as a PNG.
pub fn encoded(image: &TextureImage, only_png: bool) -> io::Result<(ImageFormat, Cow<'_, [u8]>)> {
    if let Some((format, bytes)) = image.bytes().filter(|own| !only_png || own.0 == ImageFormat::Png) {
        return Ok((format, bytes.into()));
    }
    let (mut picture, mut bytes) = (Image::new(image.size), Vec::new());
    picture.pixels_mut().copy_from_slice(&image.decode());
    write_png(&picture, &mut bytes)?;
    Ok((ImageFormat::Png, bytes.into()))
}

/// The images beside an output. Each is written once.
#[derive(Default)]
pub struct ImageFiles {
    pub only_png: bool,
    /// By each image's address.
    paths: HashMap<usize, String>,
}

impl ImageFiles {
    /// The path from the output of a material's image, if it has one.
    pub fn file(&mut self, job: &mut Job, material: &Material) -> io::Result<Option<String>> {
        let Some(image) = material.texture.as_ref().map(|texture| &*texture.image) else { return Ok(None) };
        let address = std::ptr::from_ref(image) as usize;
        if !self.paths.contains_key(&address) {
            let (format, bytes) = encoded(image, self.only_png)?;
            let name = image.path.as_ref().map_or("texture".into(), |path| file_name(&paths::stem(path)));
            let extension = if format == ImageFormat::Png { "png" } else { "jpg" };
            // An image has no room for a stamp, so its name holds its checksum.
            let (stem, checksum) = (side_file_stem(job.path), crc32fast::hash(&bytes));
            let path = format!("{stem}_textures/{name}-{checksum:08x}.{extension}");
            job.copied_file(&path, &bytes)?;
            self.paths.insert(address, path);
        }
        Ok(Some(self.paths[&address].clone()))
    }
}

//! Textures: images that are laid on a mesh by its texture coordinates.
//!
//! An image is only checked when it is read. It is decoded when it is first drawn.

mod codec;
mod mipmaps;

pub use codec::ImageFormat;
pub use mipmaps::Mipmaps;

use crate::appearance::Color;
use std::{
    fmt,
    path::Path,
    sync::{Arc, OnceLock},
};

/// An image, and how it is read.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub image: Arc<TextureImage>,
    /// Across the image, and down it.
    pub wrap: [Wrap; 2],
    /// Whether enlarged texels keep their hard edges.
    pub is_pixelated: bool,
    /// If there is one, whatever is at least this opaque is wholly so, and the rest is cut out.
    pub cutoff: Option<f32>,
    pub mapping: TextureMapping,
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// How a texture came to lie on its mesh, which decides how an export can write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureMapping {
    /// The mesh's file names it.
    Own,
    /// The model names it, and the mesh's file has the coordinates.
    ByMesh,
    /// The model names it, and it is fitted round the shape.
    Fitted,
    /// It is projected on the shape, as MJCF has it.
    Projected,
}

impl Texture {
    /// One that repeats.
    pub fn new(image: Arc<TextureImage>, mapping: TextureMapping) -> Self {
        Self { image, wrap: [Wrap::Repeat; 2], is_pixelated: false, cutoff: None, mapping }
    }

    /// Its file, if a model that names only that gets this texture.
    pub fn named_file(&self) -> Option<&Path> {
        self.image.path.as_deref().filter(|_| matches!(self.mapping, TextureMapping::ByMesh | TextureMapping::Fitted))
    }

    /// Its mean colour, under a tint.
    pub fn mean_under(&self, tint: Color) -> Color {
        tint.times(self.image.mipmaps().mean_color())
    }
}

/// Two are equal only if they are the same one.
pub struct TextureImage {
    /// Its width and height.
    pub size: [usize; 2],
    /// The file that holds it and nothing else.
    pub path: Option<Arc<Path>>,
    /// Whether its alpha channel counts.
    pub uses_alpha: bool,
    source: ImageSource,
    mipmaps: OnceLock<Mipmaps>,
}

enum ImageSource {
    Encoded(ImageFormat, Vec<u8>),
    Painted(Box<dyn Fn(usize, usize) -> Color + Send + Sync>),
}

impl TextureImage {
    /// From the bytes of a PNG or a JPEG. The error says what is wrong with them.
    pub fn encoded(bytes: Vec<u8>, path: Option<Arc<Path>>, uses_alpha: bool) -> Result<Self, String> {
        let (format, size, has_alpha) = codec::inspect(&bytes)?;
        let source = ImageSource::Encoded(format, bytes);
        Ok(Self { size, path, uses_alpha: uses_alpha && has_alpha, source, mipmaps: OnceLock::new() })
    }

    /// From the colour at each column and row. Neither side may be 0.
    pub fn painted(size: [usize; 2], paint: impl Fn(usize, usize) -> Color + Send + Sync + 'static) -> Self {
        let source = ImageSource::Painted(Box::new(paint));
        Self { size, path: None, uses_alpha: false, source, mipmaps: OnceLock::new() }
    }

    /// The bytes that it was read from.
    pub fn bytes(&self) -> Option<(ImageFormat, &[u8])> {
        match &self.source {
            ImageSource::Encoded(format, bytes) => Some((*format, bytes)),
            ImageSource::Painted(_) => None,
        }
    }

    /// Its pixels row by row, as `0xAARRGGBB`, with room after them for mipmaps.
    pub fn decode(&self) -> Vec<u32> {
        let [width, height] = self.size;
        let mut pixels = Vec::with_capacity(Mipmaps::texel_count(self.size));
        match &self.source {
            ImageSource::Encoded(format, bytes) => _ = codec::decode(*format, bytes, self.uses_alpha, &mut pixels),
            ImageSource::Painted(paint) => {
                (0..height).for_each(|y| pixels.extend((0..width).map(|x| paint(x, y).pixel())));
            }
        }
        // Damage that the check on reading could not see leaves the rest grey.
        pixels.resize(width * height, Color::hex(0x808080).pixel());
        pixels
    }

    pub fn mipmaps(&self) -> &Mipmaps {
        self.mipmaps.get_or_init(|| Mipmaps::new(self.size, self.decode()))
    }

    /// Whether anything shows through it.
    pub fn is_translucent(&self) -> bool {
        self.uses_alpha && self.mipmaps().is_translucent
    }
}

impl PartialEq for TextureImage {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for TextureImage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "TextureImage({}×{})", self.size[0], self.size[1])
    }
}

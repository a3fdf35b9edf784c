//! The words for how things look, shared by model files, the command line and the renderer.

use std::fmt;

/// An sRGB colour: red, green, blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// An opaque pixel, `0xAARRGGBB`.
    pub const fn pixel(self) -> u32 {
        u32::from_be_bytes([0xff, self.0[0], self.0[1], self.0[2]])
    }

    /// Whether dark marks show up better on it than light ones.
    pub fn is_light(self) -> bool {
        let [red, green, blue] = self.0.map(u32::from);
        red * 299 + green * 587 + blue * 114 > 128_000
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:06x}", self.pixel() & 0xff_ffff)
    }
}

/// What is behind the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Background {
    /// The dark backdrop.
    #[default]
    Dark,
    /// The light backdrop.
    Light,
    /// Exactly this colour.
    Solid(Color),
    /// Nothing: the picture gets an alpha channel.
    Transparent,
}

/// How faces and edges are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Smooth light, outlines, shadows and a ground.
    #[default]
    Studio,
    /// Filled faces alone.
    Flat,
    /// The edges of the front faces.
    Wire,
    /// All edges, the hidden ones dimmed.
    Xray,
}

/// How depth changes size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Projection {
    /// Far things are smaller.
    #[default]
    Perspective,
    /// Parallel lines stay parallel.
    Orthographic,
}

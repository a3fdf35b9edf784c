//! The words for how things look, shared by model files, the command line and the renderer.

use std::fmt;

/// An sRGB colour: red, green, blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    /// As a tint, it changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// The colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// From channels that run from 0 to 1.
    pub fn from_fractions(channels: [f64; 3]) -> Self {
        Self(channels.map(|channel| (channel * 255.0).round() as u8))
    }

    /// Its channels, from 0 to 1.
    pub fn fractions(self) -> [f64; 3] {
        self.0.map(|channel| f64::from(channel) / 255.0)
    }

    /// From amounts of light, as glTF gives them.
    pub fn from_linear(light: [f64; 3]) -> Self {
        Self::from_fractions(
            light.map(|x| if x <= 0.003_130_8 { x * 12.92 } else { x.powf(1.0 / 2.4) * 1.055 - 0.055 }),
        )
    }

    /// Its amounts of light.
    pub fn linear(self) -> [f64; 3] {
        self.fractions().map(|x| if x <= 0.040_45 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) })
    }

    /// This colour, tinted by another.
    pub fn times(self, other: Self) -> Self {
        Self::from_fractions(std::array::from_fn(|channel| self.fractions()[channel] * other.fractions()[channel]))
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
    /// Dark silhouettes and creases on plain light faces, as in a textbook.
    Lines,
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

/// A choice among a few words, which files and the command line spell alike.
pub trait Keyword: Copy + PartialEq + 'static {
    /// Each word and its meaning.
    const WORDS: &[(&str, Self)];

    /// The meaning of a word, in any letter case.
    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
    }

    /// The word for it.
    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|&&(_, value)| value == self).map_or("", |&(word, _)| word)
    }

    /// Every word.
    fn words() -> impl Iterator<Item = &'static str> + Clone {
        Self::WORDS.iter().map(|&(word, _)| word)
    }

    /// The choice after this one, going round.
    fn next(self) -> Self {
        let at = Self::WORDS.iter().position(|&(_, value)| value == self).unwrap_or(0);
        Self::WORDS[(at + 1) % Self::WORDS.len()].1
    }
}

impl Keyword for Style {
    const WORDS: &[(&str, Self)] = &[
        ("studio", Self::Studio),
        ("flat", Self::Flat),
        ("wire", Self::Wire),
        ("xray", Self::Xray),
        ("lines", Self::Lines),
    ];
}

impl Keyword for Projection {
    const WORDS: &[(&str, Self)] = &[("perspective", Self::Perspective), ("orthographic", Self::Orthographic)];
}

impl Keyword for Background {
    const WORDS: &[(&str, Self)] = &[("dark", Self::Dark), ("light", Self::Light), ("transparent", Self::Transparent)];
}

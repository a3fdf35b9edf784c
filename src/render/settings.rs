//! Render settings, and the renderer's built-in colours.

use crate::appearance::{Background, Color, Style};

/// Highlights tint toward white, which keeps an item's hue. That would not show on pale items, which get amber.
const GLOW: Color = Color::hex(0xffffff);
const PALE_GLOW: Color = Color::hex(0xffc24d);
/// The backs of one-sided faces, when they are shown.
pub const WARNING: Color = Color::hex(0xff2d95);

/// The choices that change a picture without changing what is in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderSettings {
    pub style: Style,
    pub background: Background,
    /// The strength of the lighting, from 0 to 1.
    pub shading: f64,
    pub antialias: bool,
    /// Whether the backs of one-sided faces are drawn, in a warning colour.
    pub back_faces: bool,
    /// Whether `studio` draws its ground.
    pub ground: bool,
    /// Whether `lines` draws its hidden lines, dashed.
    pub hidden_lines: bool,
}

impl Default for RenderSettings {
    fn default() -> Self {
        Self {
            style: Style::default(),
            background: Background::default(),
            shading: 1.0,
            antialias: true,
            back_faces: false,
            ground: true,
            hidden_lines: false,
        }
    }
}

impl RenderSettings {
    /// The pixel where nothing is drawn.
    pub(super) fn empty_pixel(&self) -> u32 {
        backdrop(self.background).map_or(0, Color::pixel)
    }

    /// Whether faces are left out, and their edges drawn.
    pub(super) fn shows_edges(&self) -> bool {
        matches!(self.style, Style::Wire | Style::Xray)
    }

    /// [`RenderSettings::shading`], clamped to its range.
    pub(super) fn light(&self) -> f32 {
        if self.shading > 0.0 { self.shading.min(1.0) as f32 } else { 0.0 }
    }
}

/// The colour of a background, unless it is transparent.
pub fn backdrop(background: Background) -> Option<Color> {
    match background {
        Background::Dark => Some(Color::hex(0x1d2027)),
        Background::Light => Some(Color::hex(0xf3f4f6)),
        Background::Solid(color) => Some(color),
        Background::Transparent => None,
    }
}

/// The colour a fraction of the way from one to another.
pub fn mix(from: Color, to: Color, fraction: f32) -> Color {
    let channel = |index: usize| f32::from(from.0[index]) * (1.0 - fraction) + f32::from(to.0[index]) * fraction;
    Color(std::array::from_fn(|index| (channel(index) + 0.5) as u8))
}

/// A colour with a highlight applied. Even at full strength, parts can still be told apart by colour.
pub(super) fn highlighted(color: Color, highlight: f32) -> Color {
    let (glow, fraction) = glow(color, highlight);
    if highlight > 0.0 { mix(color, glow, fraction) } else { color }
}

/// What a highlight tints a colour toward, and how far.
pub(super) fn glow(color: Color, highlight: f32) -> (Color, f32) {
    (if color.0.iter().all(|&channel| channel > 170) { PALE_GLOW } else { GLOW }, 0.5 * highlight.min(1.0))
}

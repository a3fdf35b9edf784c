//! The one built-in, fixed-width face.

use ab_glyph::{Font as _, FontRef, ScaleFont};
use std::{borrow::Cow, sync::LazyLock};

pub static FACE: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is sound"));

/// The face at one size.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f32,
    /// The width of every character, in whole pixels.
    pub advance: f64,
    pub line_height: f64,
}

impl Font {
    /// The face at about this height in pixels.
    pub fn new(height: f64) -> Self {
        let width_per_height = FACE.as_scaled(1.0).h_advance(FACE.glyph_id('0'));
        let advance = (height * f64::from(width_per_height)).round().max(1.0);
        let size = advance as f32 / width_per_height;
        Self { size, advance, line_height: (f64::from(size) * 1.2).round() }
    }

    pub fn width(&self, text: &str) -> f64 {
        text.chars().count() as f64 * self.advance
    }

    /// How many characters fit in a width.
    pub fn columns(&self, width: f64) -> usize {
        (width / self.advance) as usize
    }

    /// The text, with its middle left out if it is too wide, since names may differ at either end.
    pub fn shorten<'a>(&self, text: &'a str, width: f64) -> Cow<'a, str> {
        let (columns, length) = (self.columns(width), text.chars().count());
        if length <= columns {
            return text.into();
        }
        let tail = columns / 2;
        let head = text.chars().take(columns.saturating_sub(tail + 1));
        head.chain(['…']).chain(text.chars().skip(length - tail)).collect::<String>().into()
    }
}

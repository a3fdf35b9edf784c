//! Text in one built-in, fixed-width face. Each glyph is drawn once, and set on whole pixels so that it stays crisp.

use super::{Canvas, Paint, Pixel};
use ab_glyph::{Font as _, FontRef, ScaleFont};
use std::borrow::Cow;

/// The face at one size.
pub struct Font {
    face: FontRef<'static>,
    size: f32,
    /// The width of every character, in whole pixels.
    pub advance: f64,
    pub line_height: f64,
    /// For each character, the pixels that it touches, from its origin, and by how much.
    glyphs: foldhash::HashMap<char, Vec<(i16, i16, f32)>>,
}

impl Font {
    /// The face at about this height in pixels.
    pub fn new(height: f64) -> Self {
        let face = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is sound");
        let width_per_height = face.as_scaled(1.0).h_advance(face.glyph_id('0'));
        let advance = (height * f64::from(width_per_height)).round().max(1.0);
        let size = advance as f32 / width_per_height;
        Self { face, size, advance, line_height: (f64::from(size) * 1.2).round(), glyphs: Default::default() }
    }

    pub fn width(&self, text: &str) -> f64 {
        text.chars().count() as f64 * self.advance
    }

    /// How many characters fit in a width.
    pub fn columns(&self, width: f64) -> usize {
        (width / self.advance) as usize
    }

    /// The text, with its middle left out if it is too wide: both ends of a name tell something.
    pub fn shorten<'a>(&self, text: &'a str, width: f64) -> Cow<'a, str> {
        let (room, length) = (self.columns(width), text.chars().count());
        if length <= room {
            return text.into();
        }
        let tail = room / 2;
        let head = text.chars().take(room.saturating_sub(tail + 1));
        head.chain(['…']).chain(text.chars().skip(length - tail)).collect::<String>().into()
    }

    fn glyph(&mut self, character: char) -> &[(i16, i16, f32)] {
        self.glyphs.entry(character).or_insert_with(|| {
            let mut dots = Vec::new();
            if let Some(outline) = self.face.outline_glyph(self.face.glyph_id(character).with_scale(self.size)) {
                let corner = outline.px_bounds().min;
                // Blending in sRGB thins light strokes; the power gives them their weight back.
                outline.draw(|x, y, coverage| {
                    dots.push((corner.x as i16 + x as i16, corner.y as i16 + y as i16, coverage.powf(0.8)))
                });
            }
            dots.retain(|dot| dot.2 > 0.01);
            dots
        })
    }
}

impl Canvas<'_> {
    /// Writes one line whose left end is at `at`, and whose middle is level with it. Returns where it ends.
    pub fn text(&mut self, font: &mut Font, at: Pixel, text: &str, paint: impl Into<Paint>) -> f64 {
        let paint = paint.into();
        let (columns, rows) = (self.span(0, 0.0, f64::MAX), self.span(1, 0.0, f64::MAX));
        let (mut left, baseline) = (at.x.round(), (at.y + f64::from(font.size) * 0.3).round());
        for character in text.chars().map(|character| if character.is_control() { ' ' } else { character }) {
            for &(x, y, coverage) in font.glyph(character) {
                let (x, y) = (left + f64::from(x), baseline + f64::from(y));
                if x >= 0.0 && y >= 0.0 && columns.contains(&(x as usize)) && rows.contains(&(y as usize)) {
                    self.plot(x as usize, y as usize, paint, coverage.into());
                }
            }
            left += font.advance;
        }
        left
    }
}

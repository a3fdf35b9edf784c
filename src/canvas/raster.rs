//! Draws a display list over a picture, anti-aliased.

use super::Pixel;
use super::display_list::{DisplayList, Figure, Paint};
use super::font::{FACE, Font};
use super::rect::Rect;
use crate::appearance::Color;
use crate::render::Image;
use ab_glyph::Font as _;
use nalgebra::Vector2;

/// The pixels that a character covers: X and Y from its origin, and coverage.
type Glyph = Vec<(i16, i16, f32)>;

/// Draws display lists. Keep it from frame to frame, for its glyph cache.
#[derive(Default)]
pub struct Rasterizer {
    /// By the bits of the font's size, and the character.
    glyphs: foldhash::HashMap<(u32, char), Glyph>,
    is_jagged: bool,
}

impl Rasterizer {
    /// The same, with or without anti-aliasing.
    pub fn smooth(self, antialias: bool) -> Self {
        Self { is_jagged: !antialias, ..self }
    }

    pub fn draw(&mut self, list: &DisplayList, image: &mut Image) {
        let size = image.size();
        for &(ref figure, paint, clip) in &list.figures {
            let mut canvas = Canvas { pixels: image.pixels_mut(), size, clip, is_jagged: self.is_jagged };
            match *figure {
                Figure::Rect { rect, radius } => canvas.rect(rect, radius, paint),
                Figure::Line { from, to, width } => canvas.line(from, to, width, paint),
                Figure::Path { ref points, width } => {
                    points.windows(2).for_each(|pair| canvas.line(pair[0], pair[1], width, paint))
                }
                Figure::Text { font, origin, ref text, runs_up } => {
                    let along = if runs_up { -Vector2::y() } else { Vector2::x() };
                    for (column, character) in text.chars().enumerate() {
                        let glyph = self
                            .glyphs
                            .entry((font.size.to_bits(), character))
                            .or_insert_with(|| glyph(font, character));
                        canvas.glyph(glyph, origin + along * column as f64 * font.advance, along, paint);
                    }
                }
            }
        }
    }
}

fn glyph(font: Font, character: char) -> Glyph {
    let mut dots = Vec::new();
    if let Some(outline) = FACE.outline_glyph(FACE.glyph_id(character).with_scale(font.size)) {
        let corner = outline.px_bounds().min;
        // Blending in sRGB thins light strokes; the power gives them their weight back.
        outline.draw(|x, y, coverage| {
            dots.push((corner.x as i16 + x as i16, corner.y as i16 + y as i16, coverage.powf(0.8)))
        });
    }
    dots.retain(|dot| dot.2 > 0.01);
    dots
}

/// A picture's pixels, and the part of them that may be drawn on.
struct Canvas<'a> {
    pixels: &'a mut [u32],
    size: [usize; 2],
    clip: Rect,
    is_jagged: bool,
}

impl Canvas<'_> {
    /// The columns (axis 0) or rows (axis 1) from `low` to `high` that may be drawn on.
    fn span(&self, axis: usize, low: f64, high: f64) -> std::ops::Range<usize> {
        let (least, most) = [(self.clip.left, self.clip.right), (self.clip.top, self.clip.bottom)][axis];
        let end = (high.min(most).ceil() as usize).min(self.size[axis]);
        (low.max(least) as usize).min(end)..end
    }

    fn plot(&mut self, x: usize, y: usize, Paint(color, alpha): Paint, coverage: f64) {
        let coverage = if self.is_jagged { coverage.round() } else { coverage };
        let pixel = &mut self.pixels[y * self.size[0] + x];
        *pixel = over(*pixel, color, (alpha * coverage.clamp(0.0, 1.0) as f32 * 256.0) as u32);
    }

    /// A rectangle with round corners.
    fn rect(&mut self, rect: Rect, radius: f64, paint: Paint) {
        let radius = radius.min(rect.width() / 2.0).min(rect.height() / 2.0).max(0.5);
        let core = rect.grown(-radius, -radius);
        let columns = self.span(0, rect.left, rect.right);
        let straight = self.span(0, core.left + 1.0, core.right - 1.0);
        let straight = if straight.is_empty() { columns.end..columns.end } else { straight };
        let beyond = |at: usize, low: f64, high: f64| (low - (at as f64 + 0.5)).max(at as f64 + 0.5 - high).max(0.0);
        for y in self.span(1, rect.top, rect.bottom) {
            let down = beyond(y, core.top, core.bottom);
            for x in (columns.start..straight.start).chain(straight.end..columns.end) {
                self.plot(x, y, paint, radius + 0.5 - (beyond(x, core.left, core.right).powi(2) + down * down).sqrt());
            }
            let weight = (f64::from(paint.1) * (radius + 0.5 - down).clamp(0.0, 1.0) * 256.0) as u32;
            let row = &mut self.pixels[y * self.size[0]..][straight.clone()];
            if weight == 256 {
                row.fill(paint.0.pixel());
            } else {
                row.iter_mut().for_each(|pixel| *pixel = over(*pixel, paint.0, weight));
            }
        }
    }

    /// `along` is the direction of its baseline.
    fn glyph(&mut self, glyph: &Glyph, origin: Pixel, along: Vector2<f64>, paint: Paint) {
        let (columns, rows) = (self.span(0, 0.0, f64::MAX), self.span(1, 0.0, f64::MAX));
        for &(x, y, coverage) in glyph {
            let (x, y) = (f64::from(x), f64::from(y));
            let (x, y) = (origin.x + x * along.x - y * along.y, origin.y + x * along.y + y * along.x);
            if x >= 0.0 && y >= 0.0 && columns.contains(&(x as usize)) && rows.contains(&(y as usize)) {
                self.plot(x as usize, y as usize, paint, coverage.into());
            }
        }
    }

    /// A line with round ends.
    fn line(&mut self, from: Pixel, to: Pixel, width: f64, paint: Paint) {
        let (reach, along) = (width / 2.0 + 0.5, to - from);
        for y in self.span(1, from.y.min(to.y) - reach, from.y.max(to.y) + reach) {
            let x_at = |y: f64| from.x + along.x * ((y - from.y) / along.y).clamp(0.0, 1.0);
            let [a, b] =
                if along.y == 0.0 { [from.x, to.x] } else { [x_at(y as f64 - reach), x_at(y as f64 + 1.0 + reach)] };
            for x in self.span(0, a.min(b) - reach, a.max(b) + reach) {
                let offset: Vector2<f64> = Pixel::new(x as f64 + 0.5, y as f64 + 0.5) - from;
                let fraction = (offset.dot(&along) / along.norm_squared().max(1e-12)).clamp(0.0, 1.0);
                self.plot(x, y, paint, reach - (offset - along * fraction).norm());
            }
        }
    }
}

/// Lays one picture over another of its size. `opacity` is given a pixel's index.
pub fn lay_over(image: &mut Image, layer: &Image, opacity: impl Fn(usize) -> f32) {
    for (index, (pixel, &new)) in
        image.pixels_mut().iter_mut().zip(layer.pixels()).enumerate().filter(|(_, (_, new))| **new != 0)
    {
        *pixel = over(*pixel, Color::hex(new), (opacity(index) * (new >> 24) as f32 * (256.0 / 255.0)).round() as u32);
    }
}

/// A colour laid over a pixel with a weight from 0 to 256.
fn over(pixel: u32, color: Color, weight: u32) -> u32 {
    let mix = |fraction: u32, mask: u32| {
        (((color.pixel() & mask) * fraction + (pixel & mask) * (256 - fraction)) >> 8) & mask
    };
    if pixel >= 0xff00_0000 {
        return 0xff00_0000 | mix(weight, 0xff_00ff) | mix(weight, 0xff00);
    }
    let alpha = (255 * weight + (pixel >> 24) * (256 - weight)) >> 8;
    let fraction = (255 * weight).checked_div(alpha).unwrap_or(0).min(256);
    alpha << 24 | mix(fraction, 0xff_00ff) | mix(fraction, 0xff00)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many pixels' worth of paint a drawing leaves on a transparent picture.
    fn coverage(draw: impl FnOnce(&mut DisplayList)) -> f64 {
        let (mut list, mut image) = (DisplayList::new([60, 40]), Image::new([60, 40]));
        draw(&mut list);
        Rasterizer::default().draw(&list, &mut image);
        image.pixels().iter().map(|pixel| f64::from(pixel >> 24) / 255.0).sum()
    }

    #[test]
    fn shapes_cover_their_areas() {
        let (white, pi) = (Color::hex(0xffffff), std::f64::consts::PI);
        let cases = [
            (coverage(|canvas| canvas.rect(Rect::new(5.0, 5.0, 30.0, 20.0), 0.0, white)), 600.0),
            (
                coverage(|canvas| canvas.rect(Rect::new(5.0, 5.0, 30.0, 20.0), 8.0, Paint(white, 0.5))),
                (600.0 - (4.0 - pi) * 64.0) / 2.0,
            ),
            (coverage(|canvas| canvas.rect(Rect::new(-50.0, -50.0, 500.0, 60.0), 3.0, white)), 600.0),
            (coverage(|canvas| canvas.disc(Pixel::new(20.3, 20.0), 10.0, white)), pi * 100.0),
            (
                coverage(|canvas| canvas.line(Pixel::new(5.0, 5.0), Pixel::new(45.0, 35.0), 4.0, white)),
                200.0 + pi * 4.0,
            ),
        ];
        for (found, expected) in cases {
            assert!((found - expected).abs() < expected * 0.02, "{found} is not {expected}");
        }
    }

    #[test]
    fn accented_greek_and_cyrillic_letters_each_have_a_glyph() {
        let font = Font::new(20.0);
        let covered =
            |text: &str| coverage(|canvas| _ = canvas.text(&font, Pixel::new(5.0, 20.0), text, Color::hex(0xffffff)));
        let missing = covered("\u{10ffff}");
        for letter in ["é", "ł", "λ", "Ж", "°", "←", "…"] {
            assert!(covered(letter) > 0.0 && covered(letter) != missing, "{letter}");
        }
    }
}

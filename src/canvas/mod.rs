//! Flat, anti-aliased drawing over a picture: panels, lines, discs and text.

mod text;

pub use text::Font;

use crate::appearance::Color;
use crate::render::Image;
use nalgebra::{Point2, Vector2};

/// A position in pixels. Pixel centres are at halves.
pub type Pixel = Point2<f64>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn of_size([width, height]: [usize; 2]) -> Self {
        Self::new(0.0, 0.0, width as f64, height as f64)
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Pixel {
        Pixel::new(f64::midpoint(self.left, self.right), f64::midpoint(self.top, self.bottom))
    }

    pub fn contains(self, pixel: Pixel) -> bool {
        (self.left..self.right).contains(&pixel.x) && (self.top..self.bottom).contains(&pixel.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    /// Larger by this much on each side.
    pub fn grown(self, x: f64, y: f64) -> Self {
        Self { left: self.left - x, top: self.top - y, right: self.right + x, bottom: self.bottom + y }
    }
}

/// A colour, and how much it covers what is below, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint(pub Color, pub f32);

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self(color, 1.0)
    }
}

pub struct Canvas<'a> {
    pixels: &'a mut [u32],
    size: [usize; 2],
    /// Nothing is drawn outside it.
    pub clip: Rect,
}

impl<'a> Canvas<'a> {
    pub fn new(image: &'a mut Image) -> Self {
        let size = image.size();
        Self { pixels: image.pixels_mut(), size, clip: Rect::of_size(size) }
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.size)
    }

    /// The columns (axis 0) or rows (axis 1) from `low` to `high` that may be drawn on.
    fn span(&self, axis: usize, low: f64, high: f64) -> std::ops::Range<usize> {
        let (least, most) = [(self.clip.left, self.clip.right), (self.clip.top, self.clip.bottom)][axis];
        let end = (high.min(most).ceil() as usize).min(self.size[axis]);
        (low.max(least) as usize).min(end)..end
    }

    fn plot(&mut self, x: usize, y: usize, Paint(color, alpha): Paint, coverage: f64) {
        let pixel = &mut self.pixels[y * self.size[0] + x];
        *pixel = over(*pixel, color, (alpha * coverage.clamp(0.0, 1.0) as f32 * 256.0) as u32);
    }

    /// A rectangle with round corners.
    pub fn rect(&mut self, rect: Rect, radius: f64, paint: impl Into<Paint>) {
        let paint = paint.into();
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
            self.pixels[y * self.size[0]..][straight.clone()]
                .iter_mut()
                .for_each(|pixel| *pixel = over(*pixel, paint.0, weight));
        }
    }

    pub fn disc(&mut self, centre: Pixel, radius: f64, paint: impl Into<Paint>) {
        self.line(centre, centre, radius * 2.0, paint);
    }

    /// A line with round ends.
    pub fn line(&mut self, from: Pixel, to: Pixel, width: f64, paint: impl Into<Paint>) {
        let (paint, reach, along) = (paint.into(), width / 2.0 + 0.5, to - from);
        for y in self.span(1, from.y.min(to.y) - reach, from.y.max(to.y) + reach) {
            let x_at = |y: f64| from.x + along.x * ((y - from.y) / along.y).clamp(0.0, 1.0);
            let [a, b] =
                if along.y == 0.0 { [from.x, to.x] } else { [x_at(y as f64 - reach), x_at(y as f64 + 1.0 + reach)] };
            for x in self.span(0, a.min(b) - reach, a.max(b) + reach) {
                let offset: Vector2<f64> = Pixel::new(x as f64 + 0.5, y as f64 + 0.5) - from;
                let share = (offset.dot(&along) / along.norm_squared().max(1e-12)).clamp(0.0, 1.0);
                self.plot(x, y, paint, reach - (offset - along * share).norm());
            }
        }
    }
}

/// A colour laid over a pixel with a weight from 0 to 256.
fn over(pixel: u32, color: Color, weight: u32) -> u32 {
    let mix = |share: u32, mask: u32| (((color.pixel() & mask) * share + (pixel & mask) * (256 - share)) >> 8) & mask;
    if pixel >= 0xff00_0000 {
        return 0xff00_0000 | mix(weight, 0xff_00ff) | mix(weight, 0xff00);
    }
    let alpha = (255 * weight + (pixel >> 24) * (256 - weight)) >> 8;
    let share = (255 * weight).checked_div(alpha).unwrap_or(0).min(256);
    alpha << 24 | mix(share, 0xff_00ff) | mix(share, 0xff00)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many pixels' worth of paint a drawing leaves on a transparent picture.
    fn inked(draw: impl FnOnce(&mut Canvas)) -> f64 {
        let mut image = Image::new([60, 40]);
        draw(&mut Canvas::new(&mut image));
        image.pixels().iter().map(|pixel| f64::from(pixel >> 24) / 255.0).sum()
    }

    #[test]
    fn shapes_cover_their_areas() {
        let (white, pi) = (Color::hex(0xffffff), std::f64::consts::PI);
        let cases = [
            (inked(|canvas| canvas.rect(Rect::new(5.0, 5.0, 30.0, 20.0), 0.0, white)), 600.0),
            (
                inked(|canvas| canvas.rect(Rect::new(5.0, 5.0, 30.0, 20.0), 8.0, Paint(white, 0.5))),
                (600.0 - (4.0 - pi) * 64.0) / 2.0,
            ),
            (inked(|canvas| canvas.rect(Rect::new(-50.0, -50.0, 500.0, 60.0), 3.0, white)), 600.0),
            (inked(|canvas| canvas.disc(Pixel::new(20.3, 20.0), 10.0, white)), pi * 100.0),
            (inked(|canvas| canvas.line(Pixel::new(5.0, 5.0), Pixel::new(45.0, 35.0), 4.0, white)), 200.0 + pi * 4.0),
        ];
        for (found, expected) in cases {
            assert!((found - expected).abs() < expected * 0.02, "{found} is not {expected}");
        }
    }

    #[test]
    fn accented_greek_and_cyrillic_letters_each_have_a_glyph() {
        let mut font = Font::new(20.0);
        let mut ink =
            |text: &str| inked(|canvas| _ = canvas.text(&mut font, Pixel::new(5.0, 20.0), text, Color::hex(0xffffff)));
        let missing = ink("\u{10ffff}");
        for letter in ["é", "ł", "λ", "Ж", "°", "←", "…"] {
            assert!(ink(letter) > 0.0 && ink(letter) != missing, "{letter}");
        }
    }
}

use super::Pixel;
use super::font::Font;
use super::rect::Rect;
use crate::appearance::Color;

/// A colour, and its opacity from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint(pub Color, pub f32);

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self(color, 1.0)
    }
}

pub enum Figure {
    /// With round corners.
    Rect { rect: Rect, radius: f64 },
    /// With round ends.
    Line { from: Pixel, to: Pixel, width: f64 },
    /// One line of text. `origin` is the left end of its baseline.
    Text { font: Font, origin: Pixel, text: String },
}

/// Figures in the order that they are drawn.
pub struct DisplayList {
    /// Each with its paint, and the clip that it was added under.
    pub figures: Vec<(Figure, Paint, Rect)>,
    size: [usize; 2],
    /// The clip rectangle for figures that are added from now on.
    pub clip: Rect,
}

impl DisplayList {
    pub fn new(size: [usize; 2]) -> Self {
        Self { figures: Vec::new(), size, clip: Rect::of_size(size) }
    }

    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.size)
    }

    pub fn rect(&mut self, rect: Rect, radius: f64, paint: impl Into<Paint>) {
        self.figures.push((Figure::Rect { rect, radius }, paint.into(), self.clip));
    }

    pub fn line(&mut self, from: Pixel, to: Pixel, width: f64, paint: impl Into<Paint>) {
        self.figures.push((Figure::Line { from, to, width }, paint.into(), self.clip));
    }

    pub fn disc(&mut self, centre: Pixel, radius: f64, paint: impl Into<Paint>) {
        self.line(centre, centre, radius * 2.0, paint);
    }

    /// Adds one line of text. `at` is the middle of its left side. Returns the X at which it ends.
    pub fn text(&mut self, font: &Font, at: Pixel, text: &str, paint: impl Into<Paint>) -> f64 {
        // Text that is set on whole pixels stays crisp.
        let origin = Pixel::new(at.x.round(), (at.y + f64::from(font.size) * 0.3).round());
        let text = text.replace(char::is_control, " ");
        let end = origin.x + font.width(&text);
        self.figures.push((Figure::Text { font: *font, origin, text }, paint.into(), self.clip));
        end
    }
}

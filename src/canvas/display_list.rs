use super::Pixel;
use super::font::Font;
use super::rect::Rect;
use crate::appearance::Color;
use crate::geometry::polyline::{Polyline, dashes};

/// A colour, and its opacity from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint(pub Color, pub f32);

impl From<Color> for Paint {
    fn from(color: Color) -> Self {
        Self(color, 1.0)
    }
}

/// How a path is drawn.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub color: Color,
    pub width: f64,
    /// The lengths of a dash and of a gap, unless it is solid.
    pub dashes: Option<[f64; 2]>,
}

pub enum Figure {
    /// With round corners.
    Rect { rect: Rect, radius: f64 },
    /// With round ends.
    Line { from: Pixel, to: Pixel, width: f64 },
    /// Lines from each point to the next.
    Path { points: Vec<Pixel>, width: f64 },
    /// One line of text. `origin` is the start of its baseline, which runs to the right unless it runs up.
    Text { font: Font, origin: Pixel, text: String, runs_up: bool },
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

    /// A line through points, which breaks at any that is missing. Those within a fraction of a pixel are left out.
    pub fn path(&mut self, points: impl IntoIterator<Item = Option<Pixel>>, width: f64, paint: impl Into<Paint>) {
        let (points, paint) = (Vec::from_iter(points), paint.into());
        for run in points.split(Option::is_none).filter(|run| !run.is_empty()) {
            let mut points: Vec<_> = run.iter().flatten().copied().collect();
            let last = points[points.len() - 1];
            points.dedup_by(|next, kept| (*next - *kept).norm() < 0.4);
            points.push(last);
            self.figures.push((Figure::Path { points, width }, paint, self.clip));
        }
    }

    pub fn strokes(&mut self, paths: &[Polyline], Stroke { color, width, dashes: pattern }: Stroke) {
        for path in paths {
            let pieces = pattern.map_or_else(|| vec![path.clone()], |pattern| dashes(path, pattern));
            pieces.into_iter().for_each(|piece| self.path(piece.into_iter().map(Some), width, color));
        }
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
        self.figures.push((Figure::Text { font: *font, origin, text, runs_up: false }, paint.into(), self.clip));
        end
    }

    /// Adds one line of text that runs up the picture, with its middle at `centre`.
    pub fn text_up(&mut self, font: &Font, centre: Pixel, text: &str, paint: impl Into<Paint>) {
        let origin =
            Pixel::new(centre.x + f64::from(font.size) * 0.3, centre.y + font.width(text) / 2.0).map(f64::round);
        let text = text.replace(char::is_control, " ");
        self.figures.push((Figure::Text { font: *font, origin, text, runs_up: true }, paint.into(), self.clip));
    }
}

//! Text, cards and slider tracks, in the theme's colours and at the controls' scale.

use super::hotspot::Control;
use super::theme::Theme;
use crate::appearance::Color;
use crate::canvas::{DisplayList, Font, Paint, Pixel, Rect};

#[derive(Clone, Copy)]
pub enum Size {
    Small,
    Body,
    Title,
}

pub struct Painter<'a> {
    pub canvas: DisplayList,
    pub fonts: [Font; 3],
    pub hotspots: &'a mut Vec<(Rect, Control)>,
    pub theme: &'static Theme,
    /// The size of text and controls, where 1 is the usual.
    pub scale: f64,
}

impl<'a> Painter<'a> {
    pub fn new(size: [usize; 2], scale: f64, theme: &'static Theme, hotspots: &'a mut Vec<(Rect, Control)>) -> Self {
        let fonts = [13.5, 15.5, 19.0].map(|height| Font::new(height * scale));
        Self { canvas: DisplayList::new(size), fonts, hotspots, theme, scale }
    }

    /// A box with the end of a text in it, and a caret. While the text is empty it shows a dim `hint`.
    pub fn field(&mut self, rect: Rect, text: &str, hint: &str) {
        self.card(rect, self.theme.accent, Control::Field);
        let (inner, font) = (rect.grown(-self.px(7.0), 0.0), self.font(Size::Body));
        let skipped = text.chars().count().saturating_sub(font.columns(inner.width()));
        let (at, end) = (Pixel::new(inner.left, rect.centre().y), String::from_iter(text.chars().skip(skipped)));
        let caret = Rect::new(
            (at.x + font.width(&end)).round(),
            rect.top + self.px(4.0),
            self.px(1.0),
            rect.height() - self.px(8.0),
        );
        let (shown, color) = if text.is_empty() { (hint, self.theme.dim) } else { (&*end, self.theme.text) };
        self.text(Size::Body, at, inner.width(), shown, color);
        self.canvas.rect(caret, 0.0, self.theme.accent);
    }

    /// A length at the scale of the controls.
    pub fn px(&self, length: f64) -> f64 {
        scaled(length, self.scale)
    }

    pub fn font(&self, size: Size) -> &Font {
        &self.fonts[size as usize]
    }

    /// Writes from `at`, in at most `width`. Returns where it ends.
    pub fn text(&mut self, size: Size, at: Pixel, width: f64, text: &str, paint: impl Into<Paint>) -> f64 {
        let font = &self.fonts[size as usize];
        let text = font.shorten(text, width);
        self.canvas.text(font, at, &text, paint)
    }

    /// Writes up to `at`. Returns where it starts.
    pub fn text_to(&mut self, size: Size, at: Pixel, text: &str, paint: impl Into<Paint>) -> f64 {
        let left = at.x - self.font(size).width(text);
        self.text(size, Pixel::new(left, at.y), f64::MAX, text, paint);
        left
    }

    pub fn centred(&mut self, size: Size, at: Pixel, text: &str, paint: impl Into<Paint>) {
        self.text_to(size, Pixel::new(at.x + self.font(size).width(text) / 2.0, at.y), text, paint);
    }

    /// A surface that floats over the model.
    pub fn card(&mut self, rect: Rect, edge: Color, control: Control) {
        let (radius, line) = (self.px(7.0), self.px(1.0));
        self.canvas.rect(rect, radius, edge);
        self.canvas.rect(rect.grown(-line, -line), radius - line, self.theme.surface);
        self.hotspots.push((rect, control));
    }

    /// A track along the middle of `rect`, filled from one fraction of it to another, with a knob at the second.
    pub fn track(&mut self, rect: Rect, [from, to]: [f64; 2], color: Color, knob: f64) {
        let y = rect.centre().y.round();
        let x =
            |fraction: f64| rect.left + rect.width() * if fraction.is_nan() { 0.5 } else { fraction.clamp(0.0, 1.0) };
        let half = self.px(3.0) / 2.0;
        let bar = |left: f64, right: f64| Rect { left, right, top: (y - half).floor(), bottom: (y + half).floor() };
        self.canvas.rect(bar(rect.left, rect.right), half, self.theme.line);
        self.canvas.rect(bar(x(from).min(x(to)), x(from).max(x(to))), half, color);
        self.canvas.disc(Pixel::new(x(to), bar(0.0, 0.0).centre().y), knob * self.scale, color);
    }
}

/// A length at the scale of the controls, in whole pixels.
pub fn scaled(length: f64, scale: f64) -> f64 {
    (length * scale).round().max(1.0)
}

//! Paints the controls over the model's picture, and notes where each one is for the pointer to find.

mod annotations;
mod footer;
mod help;
mod layout;
mod panel;
mod problems;
mod theme;

pub use layout::Layout;

use super::Settings;
use super::keys::Action;
use super::workbench::Workbench;
use crate::canvas::{Canvas, Font, Paint, Pixel, Rect};
use crate::model::ObjectId;
use crate::render::Image;
use theme::Theme;

/// Something that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    /// A joint's row.
    Joint(ObjectId),
    Slider(ObjectId),
    Param(usize),
    Timeline,
    Scrollbar,
    Button(Action),
    Problems,
    Help,
    /// A surface that does nothing, but hides the model.
    Blank,
}

/// How the user has arranged the controls, and what they have to say.
pub struct Controls {
    pub file_name: String,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub is_measuring: bool,
    /// How many rows of the panel are above its top.
    pub scroll: f64,
    /// The user's own change to the scale.
    pub zoom: f64,
    pub fixed_scale: Option<f64>,
    pub notice: Option<String>,
    pub problems: problems::Problems,
}

impl Controls {
    pub fn new(settings: &Settings) -> Self {
        Self {
            file_name: settings.model.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            shows_panel: true,
            shows_help: false,
            is_measuring: false,
            scroll: 0.0,
            zoom: 1.0,
            fixed_scale: settings.ui_scale,
            notice: None,
            problems: Default::default(),
        }
    }
}

/// What is kept from one painting to the next.
#[derive(Default)]
pub struct Ui {
    /// From the bottom up.
    pub hotspots: Vec<(Rect, Control)>,
    pub hidden_problem_lines: usize,
    /// The scale that they are for, and a font of each [`Size`].
    fonts: Option<(f64, [Font; 3])>,
}

#[derive(Clone, Copy)]
enum Size {
    Small,
    Body,
    Title,
}

struct Painter<'a> {
    canvas: Canvas<'a>,
    fonts: &'a mut [Font; 3],
    hotspots: &'a mut Vec<(Rect, Control)>,
    theme: &'static Theme,
    layout: &'a Layout,
    bench: &'a Workbench,
}

impl Ui {
    /// `image` already holds the model's picture, if there is a model.
    pub fn paint(&mut self, bench: &Workbench, layout: &Layout, image: &mut Image) {
        self.fonts.take_if(|(scale, _)| *scale != layout.scale);
        let fonts = &mut self
            .fonts
            .get_or_insert_with(|| (layout.scale, [13.5, 15.5, 19.0].map(|size| Font::new(size * layout.scale))))
            .1;
        let theme = Theme::on(
            bench.viewport.as_ref().map(|viewport| viewport.look(&bench.options).background).unwrap_or_default(),
        );
        if bench.viewport.is_none() {
            *image = Image::new(layout.size);
            image.pixels_mut().fill(theme.surface.pixel());
        }
        self.hotspots.clear();
        let mut painter =
            Painter { canvas: Canvas::new(image), fonts, hotspots: &mut self.hotspots, theme, layout, bench };
        match &bench.viewport {
            Some(viewport) => {
                painter.annotations(viewport);
                painter.footer(viewport);
                painter.panel(viewport);
            }
            None if bench.controls.problems.has_errors => {}
            None => painter.centred(
                Size::Body,
                layout.space.centre(),
                &format!("loading {}…", bench.controls.file_name),
                theme.dim,
            ),
        }
        self.hidden_problem_lines = painter.problems();
        painter.notice();
        if bench.controls.shows_help {
            painter.help();
        }
    }
}

impl Painter<'_> {
    /// A length at the scale of the controls.
    fn px(&self, length: f64) -> f64 {
        self.layout.px(length)
    }

    fn font(&self, size: Size) -> &Font {
        &self.fonts[size as usize]
    }

    /// Writes from `at`, in at most `width`. Returns where it ends.
    fn text(&mut self, size: Size, at: Pixel, width: f64, text: &str, paint: impl Into<Paint>) -> f64 {
        let font = &mut self.fonts[size as usize];
        let text = font.shorten(text, width);
        self.canvas.text(font, at, &text, paint)
    }

    /// Writes up to `at`. Returns where it starts.
    fn text_to(&mut self, size: Size, at: Pixel, text: &str, paint: impl Into<Paint>) -> f64 {
        let left = at.x - self.font(size).width(text);
        self.text(size, Pixel::new(left, at.y), f64::MAX, text, paint);
        left
    }

    fn centred(&mut self, size: Size, at: Pixel, text: &str, paint: impl Into<Paint>) {
        self.text_to(size, Pixel::new(at.x + self.font(size).width(text) / 2.0, at.y), text, paint);
    }

    /// A surface that floats over the model.
    fn card(&mut self, rect: Rect, edge: crate::Color, control: Control) {
        let (radius, line) = (self.px(7.0), self.px(1.0));
        self.canvas.rect(rect, radius, edge);
        self.canvas.rect(rect.grown(-line, -line), radius - line, self.theme.surface);
        self.hotspots.push((rect, control));
    }

    /// A track along the middle of `rect`, filled from one share of it to another, with a knob at the second.
    fn track(&mut self, rect: Rect, [from, to]: [f64; 2], color: crate::Color, knob: f64) {
        let y = rect.centre().y.round();
        let x = |share: f64| rect.left + rect.width() * if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) };
        let half = self.px(3.0) / 2.0;
        let bar = |left: f64, right: f64| Rect { left, right, top: (y - half).floor(), bottom: (y + half).floor() };
        self.canvas.rect(bar(rect.left, rect.right), half, self.theme.line);
        self.canvas.rect(bar(x(from).min(x(to)), x(from).max(x(to))), half, color);
        self.canvas.disc(Pixel::new(x(to), bar(0.0, 0.0).centre().y), knob * self.layout.scale, color);
    }

    fn notice(&mut self) {
        let Some(text) = &self.bench.controls.notice else { return };
        let (space, margin) = (self.layout.space, self.px(14.0));
        let lines = problems::wrap(text, self.font(Size::Body).columns(space.width() - 4.0 * margin));
        let (line_height, longest) = (
            self.font(Size::Body).line_height,
            lines.iter().map(|line| self.font(Size::Body).width(line)).fold(0.0, f64::max),
        );
        let (width, height) = (longest + 2.0 * margin, lines.len() as f64 * line_height + margin);
        let rect = Rect::new((space.centre().x - width / 2.0).round(), space.bottom - height - margin, width, height);
        self.card(rect, self.theme.line, Control::Blank);
        self.hotspots.pop();
        for (index, line) in lines.iter().enumerate() {
            let at = Pixel::new(rect.left + margin, rect.top + margin / 2.0 + (index as f64 + 0.5) * line_height);
            self.text(Size::Body, at, f64::MAX, line, self.theme.text);
        }
    }
}

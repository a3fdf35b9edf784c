//! Paints the controls over the model's picture, and notes where each one is for the pointer to find.

mod annotations;
mod controls;
mod footer;
mod help;
mod hotspot;
mod layout;
mod notice;
mod painter;
mod panel;
mod problems;
mod status;
mod text;
mod theme;

#[cfg(test)]
pub use annotations::measurement;
pub use controls::Controls;
pub use hotspot::{Control, Hover};
pub use layout::Layout;
pub use status::Status;

use crate::canvas::{Canvas, Font, Rect};
use crate::render::Image;
use painter::{Painter, Size};
use theme::Theme;

/// What is kept from one painting to the next.
#[derive(Default)]
pub struct Ui {
    /// Where each control is, in the order of painting, so the last is on top.
    pub hotspots: Vec<(Rect, Control)>,
    pub hidden_problem_lines: usize,
    /// A font of each [`Size`], and the scale that they were made for.
    fonts: Option<(f64, [Font; 3])>,
}

impl Ui {
    /// `image` already holds the model's picture, if there is a model.
    pub fn paint(&mut self, status: &Status, hover: Hover, image: &mut Image) {
        let &Status { viewport, options, controls, ref layout } = status;
        self.fonts.take_if(|(scale, _)| *scale != layout.scale);
        let fonts = &mut self
            .fonts
            .get_or_insert_with(|| (layout.scale, [13.5, 15.5, 19.0].map(|size| Font::new(size * layout.scale))))
            .1;
        let theme = Theme::on(viewport.map(|viewport| viewport.look(options).background).unwrap_or_default());
        if viewport.is_none() {
            *image = Image::new(layout.size);
            image.pixels_mut().fill(theme.surface.pixel());
        }
        self.hotspots.clear();
        let painter = &mut Painter {
            canvas: Canvas::new(image),
            fonts,
            hotspots: &mut self.hotspots,
            theme,
            scale: layout.scale,
        };
        let problems = &controls.problems;
        match viewport {
            Some(viewport) => {
                annotations::paint(painter, status, hover, viewport);
                footer::paint(painter, status, hover, viewport);
                panel::paint(painter, layout, controls.scroll, hover, viewport);
            }
            None if problems.has_errors => {}
            None => {
                let text = format!("loading {}…", controls.file_name);
                painter.centred(Size::Body, layout.space.centre(), &text, theme.dim);
            }
        }
        // With no model there is no footer to open a closed box from, so its one line stays.
        let has_box = problems.is_showing() || (viewport.is_none() && !problems.text.is_empty());
        self.hidden_problem_lines = if has_box { problems::paint(painter, layout.space, problems) } else { 0 };
        if let Some(text) = &controls.notice {
            notice::paint(painter, layout.space, text);
        }
        if controls.shows_help {
            help::paint(painter, |action| status.state_of(action));
        }
    }
}

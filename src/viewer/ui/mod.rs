//! Paints the controls over the model's picture, and notes where each one is for the pointer to find.

mod annotations;
mod controls;
mod facts;
mod footer;
mod help;
mod hotspot;
mod layout;
mod measures;
mod menu;
mod notice;
mod painter;
mod panel;
mod problems;
mod status;
mod text;
mod theme;

#[cfg(test)]
pub use annotations::measurement;
pub use controls::{Controls, Purpose, TextField};
pub use hotspot::{Control, Hover};
pub use layout::Layout;
pub use status::Status;

use crate::canvas::{Rasterizer, Rect};
use crate::render::Image;
use crate::viewer::viewport::{Shot, Viewport};
use painter::{Painter, Size};
use theme::Theme;

/// What the controls keep from one frame to the next.
#[derive(Default)]
pub struct Ui {
    /// Where each control is, in the order of painting, so the last is on top.
    pub hotspots: Vec<(Rect, Control)>,
    pub hidden_problem_lines: usize,
    rasterizer: Rasterizer,
}

impl Ui {
    /// `image` already holds the model's picture, if there is a model.
    pub fn paint(&mut self, status: &Status, hover: Hover, image: &mut Image) {
        let &Status { viewport, options, controls, ref layout } = status;
        let theme =
            Theme::on(viewport.map(|viewport| viewport.render_settings(options).background).unwrap_or_default());
        if viewport.is_none() {
            *image = Image::new(layout.size);
            image.pixels_mut().fill(theme.surface.pixel());
        }
        self.hotspots.clear();
        let painter = &mut Painter::new(image.size(), layout.scale, theme, &mut self.hotspots);
        let problems = &controls.problems;
        match viewport {
            Some(viewport) => {
                annotations::paint(painter, status, hover, viewport);
                footer::paint(painter, status, hover, viewport);
                measures::paint(painter, layout.gauges, viewport);
                panel::paint(painter, status, hover, viewport);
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
        if controls.shows_menu && viewport.is_some() {
            menu::paint(painter, status, hover);
        }
        if controls.shows_help {
            help::paint(painter, |action| status.state_of(action));
        }
        self.rasterizer.draw(&painter.canvas, image);
    }
}

/// Paints the labels, any measurement and the measures over a picture that is to be saved.
pub fn annotate(status: &Status, viewport: &Viewport, shot: &Shot, image: &mut Image) {
    let (theme, mut hotspots) = (Theme::on(viewport.render_settings(status.options).background), Vec::new());
    let painter = &mut Painter::new(image.size(), status.layout.scale * shot.enlargement, theme, &mut hotspots);
    let whole = std::mem::replace(&mut painter.canvas.clip, shot.space);
    annotations::kept(painter, status, viewport, &shot.posed, &shot.camera.lens(image.size()));
    painter.canvas.clip = whole;
    measures::paint(painter, Rect { left: shot.space.right, ..whole }, viewport);
    Rasterizer::default().draw(&painter.canvas, image);
}

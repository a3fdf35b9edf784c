//! Paints a posed scene in any style: its faces, the ghosts beneath them, its lines and its labels.

use super::PosedScene;
use super::ghosts::GhostLayer;
use super::marks::Marks;
use crate::appearance::Style;
use crate::canvas::{DisplayList, Font};
use crate::drawing::{Drawing, INK};
use crate::model::Model;
use crate::render::{Camera, Image, RenderSettings, Renderer};

impl PosedScene {
    /// Its labels, at a size that suits the picture.
    pub(super) fn labels(
        &self,
        model: &Model,
        (camera, size): (&Camera, [usize; 2]),
        style: Style,
        marks: Marks,
    ) -> DisplayList {
        let mut labels = DisplayList::new(size);
        if marks.has_labels() {
            marks.draw(&mut labels, &label_font(size), model, self, (&camera.lens(size), style), [None; 2]);
        }
        labels
    }
}

pub fn label_font([_, height]: [usize; 2]) -> Font {
    Font::new((height as f64 / 64.0).max(13.0))
}

/// Draws a posed scene without its labels. Any ghosts come with their picture.
pub fn draw_model(
    renderer: &mut Renderer,
    posed: &PosedScene,
    (camera, settings): (&Camera, &RenderSettings),
    ghosts: Option<(&GhostLayer, &Image)>,
    image: &mut Image,
) {
    let drawing = (settings.style == Style::Lines).then(|| posed.drawing((camera, image.size()), settings));
    let faces = drawing.as_ref().map_or(&posed.list, Drawing::faces);
    renderer.draw(faces, camera, settings, image);
    ghosts.inspect(|(layer, drawn)| layer.lay(renderer, drawn, (faces, camera), image));
    drawing.inspect(|drawing| drawing.draw_lines(renderer, INK, image));
}

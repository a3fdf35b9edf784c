//! Paints a posed scene in any style: its faces, the ghosts beneath them, its lines and its labels.

use super::PosedScene;
use super::ghosts::GhostLook;
use super::marks::Marks;
use crate::appearance::Style;
use crate::canvas::{DisplayList, Font, Rasterizer, lay_over};
use crate::drawing::{Drawing, INK};
use crate::model::Model;
use crate::render::{Camera, Image, RenderSettings, Renderer};

/// How much of its own colour a face keeps in a line drawing. Clashes need more, to be red.
const TINT: f32 = 0.24;
const CLASH_TINT: f32 = 0.6;

impl PosedScene {
    pub(super) fn drawing<'a>(&'a self, view: (&'a Camera, [usize; 2]), settings: &'a RenderSettings) -> Drawing<'a> {
        let objects = self.owners.iter().map(|owner| owner.map(|id| id.index()));
        Drawing::new(&self.list, objects, if self.clashes.is_some() { CLASH_TINT } else { TINT }, view, settings)
    }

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
            marks.draw(&mut labels, &label_font(size), model, self, (&camera.lens(size), style));
        }
        labels
    }
}

pub fn label_font([_, height]: [usize; 2]) -> Font {
    Font::new((height as f64 / 64.0).max(13.0))
}

/// Draws a posed scene without its labels. `ghosts` is what [`draw_ghosts`] gives.
pub fn draw_model(
    renderer: &mut Renderer,
    posed: &PosedScene,
    (camera, settings): (&Camera, &RenderSettings),
    ghosts: Option<&Image>,
    image: &mut Image,
) {
    let drawing = (settings.style == Style::Lines).then(|| posed.drawing((camera, image.size()), settings));
    let faces = drawing.as_ref().map_or(&posed.list, Drawing::faces);
    renderer.draw(faces, camera, settings, image);
    if let Some(ghosts) = ghosts {
        let mut alone = Image::new(image.size());
        renderer.draw(faces, camera, &GhostLook::new(settings, 1).settings, &mut alone);
        lay_over(image, ghosts, |pixel| 1.0 - (alone.pixels()[pixel] >> 24) as f32 / 255.0);
    }
    drawing.inspect(|drawing| drawing.draw_lines(renderer, INK, image));
}

/// All the ghosts, on nothing.
pub fn draw_ghosts(
    renderer: &mut Renderer,
    ghosts: &[PosedScene],
    view @ (camera, size): (&Camera, [usize; 2]),
    settings: &RenderSettings,
) -> Image {
    let (GhostLook { settings, ink, opacity }, mut all) = (GhostLook::new(settings, ghosts.len()), Image::new(size));
    for ghost in ghosts {
        let mut own = Image::new(size);
        match settings.style {
            Style::Lines => ghost.drawing(view, &settings).draw_lines(renderer, ink, &mut own),
            _ => renderer.draw(&ghost.list, camera, &settings, &mut own),
        }
        lay_over(&mut all, &own, |_| opacity);
    }
    all
}

/// Draws a posed scene, and then its labels.
pub fn draw(
    renderer: &mut Renderer,
    (model, posed): (&Model, &PosedScene),
    camera: &Camera,
    settings: &RenderSettings,
    marks: Marks,
    image: &mut Image,
) {
    draw_model(renderer, posed, (camera, settings), None, image);
    Rasterizer::default().draw(&posed.labels(model, (camera, image.size()), settings.style, marks), image);
}

//! Pictures of a mechanism with no window.

use super::{Framing, Marks, Scene, Survey};
use crate::canvas::Rect;
use crate::diagnostic::{Checked, Diagnostic};
use crate::kinematics::{Mechanism, Playback, State};
use crate::model::View;
use crate::render::{Camera, Image, Look, Renderer};
use std::sync::Arc;

const MAX_SIDE: usize = 16_384;

/// How a picture is to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureOptions {
    /// Width and height, in pixels.
    pub size: [usize; 2],
    /// Whatever it leaves out comes from the model's own `[VIEW]`.
    pub view: View,
    /// Whether edges are smoothed.
    pub antialias: bool,
    /// Ids, frames and the like.
    pub marks: Marks,
}

impl Default for PictureOptions {
    fn default() -> Self {
        Self { size: [1280, 960], view: View::default(), antialias: true, marks: Marks::default() }
    }
}

impl PictureOptions {
    /// Refuses what would make no picture. `own` is the model's view.
    pub(crate) fn check(&self, own: View) -> Checked<()> {
        let view = self.view.or(own);
        let is_far = |point: &crate::geometry::Point| !point.iter().all(|at| at.abs() <= 1e18);
        let problem = if self.size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            "each side of a picture runs from 1 to the limit of 16,384 pixels"
        } else if view.eye.is_some() && view.eye == view.target {
            "the eye and the target are the same point, so there is no direction to look in"
        } else if view.eye.iter().chain(&view.target).any(is_far) {
            "the eye and the target must be within 1e18 of the origin"
        } else if view.fov.is_some_and(|fov| !View::FOV.contains(&fov)) {
            "the field of view runs from 0.01 to 179 degrees"
        } else if view.shading.is_some_and(|shading| !(0.0..=1.0).contains(&shading)) {
            "shading runs from 0 to 1"
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(problem))
    }
}

/// How to draw a state. The options win over the pose's shading, and that over the model's own `[VIEW]`.
pub fn look(options: &PictureOptions, own: &View, state: &State) -> Look {
    let view = options.view.or(*own);
    Look {
        style: view.style.unwrap_or_default(),
        background: view.background.unwrap_or_default(),
        shading: options.view.shading.or(state.shading).or(own.shading).unwrap_or(1.0),
        antialias: options.antialias,
        back_faces: options.marks.back_faces,
    }
}

/// A camera set up before a mechanism. Keep it to draw many poses quickly, from the same place.
pub struct Picture {
    scene: Scene,
    survey: Survey,
    options: PictureOptions,
    pub(crate) camera: Camera,
    renderer: Renderer,
    image: Image,
}

impl Picture {
    /// Frames the mechanism as it stands in `state`.
    pub fn new(mechanism: &Arc<Mechanism>, state: &State, options: &PictureOptions) -> Checked<Self> {
        Self::of_movement(mechanism, state, &Playback::of(&mechanism.model), 0.0, false, options)
    }

    /// Frames all that the mechanism does in so many seconds.
    pub(crate) fn of_movement(
        mechanism: &Arc<Mechanism>,
        state: &State,
        playback: &Playback,
        seconds: f64,
        turntable: bool,
        options: &PictureOptions,
    ) -> Checked<Self> {
        options.check(mechanism.model.view)?;
        let scene = Scene::new(mechanism.clone(), None);
        let survey = scene.survey(state, playback, seconds, &options.view);
        let framing = Framing { survey: &survey, size: options.size, space: Rect::of_size(options.size), turntable };
        let camera = framing.camera(&options.view.or(mechanism.model.view));
        Ok(Self { scene, survey, options: *options, camera, renderer: Renderer::default(), image: Image::default() })
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.options.size
    }

    /// Draws the mechanism in a state.
    pub fn draw(&mut self, state: &State) -> &Image {
        let mut image = std::mem::take(&mut self.image);
        self.draw_into(state, &mut image);
        self.image = image;
        &self.image
    }

    pub(crate) fn draw_into(&mut self, state: &State, image: &mut Image) {
        let (mechanism, PictureOptions { size, marks, .. }) = (&self.scene.mechanism, self.options);
        if image.size() != size {
            *image = Image::new(size);
        }
        let frames = mechanism.frames(state);
        let list = self.scene.draw_list(&frames, self.survey.stage, &self.survey.paths, |_| 0.0);
        let look = look(&self.options, &mechanism.model.view, state);
        self.renderer.draw(&list, &self.camera, &look, image);
        marks.draw_on_picture(image, &mechanism.model, &frames, (&list, &self.camera.lens(size), look.style));
    }
}

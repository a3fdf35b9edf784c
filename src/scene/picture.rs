//! Pictures of a mechanism with no window.

use super::clashes::ClashMarks;
use super::envelope::MotionEnvelope;
use super::framing::Framing;
use super::marks::Marks;
use super::{PosedScene, Scene};
use crate::analysis::clash::Checker;
use crate::appearance::{Background, Color, Style};
use crate::canvas::{DisplayList, Font, Rasterizer, Rect};
use crate::diagnostic::{Checked, Diagnostic, Report};
use crate::geometry::Point;
use crate::kinematics::{Mechanism, Playback, Posing, State};
use crate::limits::PICTURE_SIDE;
use crate::model::{Model, View};
use crate::render::{Camera, Image, RenderSettings, Renderer, chosen_level};
use std::sync::Arc;

const PAPER: Background = Background::Solid(Color::hex(0xffffff));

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
    /// Rejects options that cannot give a picture. `own` is the model's view.
    pub(crate) fn check(&self, own: View) -> Checked<()> {
        chosen_level().map_err(Diagnostic::error)?;
        let view = self.view.or(own);
        let is_far = |point: &Point| !point.iter().all(|at| at.abs() <= 1e18);
        if self.size.iter().any(|side| !(1..=PICTURE_SIDE.most).contains(side)) {
            return Err(Diagnostic::error(format!("each side of a picture runs from 1 to {PICTURE_SIDE}")));
        }
        let problem = if view.eye.is_some() && view.eye == view.target {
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

/// How to draw a state. Shading comes from the options, or else the pose, or else the model's `[VIEW]`.
pub fn render_settings(options: &PictureOptions, own: &View, state: &State) -> RenderSettings {
    let view = options.view.or(*own);
    let style = options.view.style.or(options.marks.hidden.then_some(Style::Lines)).or(own.style).unwrap_or_default();
    RenderSettings {
        style,
        background: view.background.unwrap_or(if style == Style::Lines { PAPER } else { Background::default() }),
        shading: options.view.shading.or(state.shading).or(own.shading).unwrap_or(1.0),
        antialias: options.antialias,
        back_faces: options.marks.back_faces,
        ground: view.has_ground.unwrap_or(true),
        hidden_lines: options.marks.hidden,
    }
}

/// Draws a posed scene without its labels.
pub fn draw_model(
    renderer: &mut Renderer,
    posed: &PosedScene,
    camera: &Camera,
    settings: &RenderSettings,
    image: &mut Image,
) {
    renderer.draw(&posed.list, camera, settings, image);
}

/// Draws a posed scene, and then its labels at a size that suits the picture.
pub fn draw(
    renderer: &mut Renderer,
    (model, posed): (&Model, &PosedScene),
    camera: &Camera,
    settings: &RenderSettings,
    marks: Marks,
    image: &mut Image,
) {
    draw_model(renderer, posed, camera, settings, image);
    if marks.has_labels() {
        let (mut labels, font) = (DisplayList::new(image.size()), Font::new((image.height as f64 / 64.0).max(13.0)));
        marks.draw(&mut labels, &font, model, posed, (&camera.lens(image.size()), settings.style));
        Rasterizer::default().draw(&labels, image);
    }
}

/// What a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picked<'a> {
    /// The object's name, unless the face belongs to none.
    pub object: Option<&'a str>,
    /// In the world.
    pub point: Point,
}

/// A mechanism and a camera. Keep it to draw many poses quickly from the same viewpoint.
pub struct Picture {
    scene: Scene,
    envelope: MotionEnvelope,
    options: PictureOptions,
    /// It frames the model at first, and may be moved between pictures. With its eye on its target, it sees nothing.
    pub camera: Camera,
    checker: Option<Checker>,
    renderer: Renderer,
    image: Image,
}

impl Picture {
    /// Frames the mechanism in `state`.
    pub fn new(mechanism: &Arc<Mechanism>, state: &State, options: &PictureOptions) -> Checked<Self> {
        Self::of_movement(mechanism, state, &Playback::of(&mechanism.model), 0.0, false, options)
    }

    /// Poses the mechanism and frames it. Traces show the motion that is asked for, or else the model's own.
    pub fn posed(mechanism: &Arc<Mechanism>, posing: &Posing, options: &PictureOptions) -> Checked<(Self, State)> {
        let (state, playback) = mechanism.pose_to_play(posing, posing.time.is_some())?;
        let playback = if playback.motion.is_some() { playback } else { Playback::of(&mechanism.model) };
        Ok((Self::of_movement(mechanism, &state, &playback, 0.0, false, options)?, state))
    }

    /// Frames the mechanism's whole movement over `seconds`.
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
        let envelope = scene.envelope(state, playback, seconds, &options.view);
        let framing =
            Framing { envelope: &envelope, size: options.size, space: Rect::of_size(options.size), turntable };
        let camera = framing.camera(&options.view.or(mechanism.model.view));
        let checker = options.marks.clashes.then(|| Checker::new(mechanism, 0.0)).transpose().map_err(Report::first)?;
        Ok(Self {
            scene,
            envelope,
            options: *options,
            camera,
            checker,
            renderer: Renderer::default(),
            image: Image::default(),
        })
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
        image.resize(size);
        let (mut posed, settings) = (self.pose(state), render_settings(&self.options, &mechanism.model.view, state));
        if let Some(checker) = &self.checker {
            self.scene.show_clashes(&mut posed, ClashMarks::find(checker, mechanism, state));
        }
        draw(&mut self.renderer, (&mechanism.model, &posed), &self.camera, &settings, marks, image);
    }

    /// What is seen in a state at a place in the picture, in pixels from its top left corner.
    pub fn pick(&self, state: &State, pixel: [f64; 2]) -> Option<Picked<'_>> {
        let posed = self.pose(state);
        let point = self.scene.pick(&posed, &self.camera.lens(self.options.size), pixel.into(), 0.0)?;
        let object = point.object.map(|id| self.scene.mechanism.model.objects[id].name.as_str());
        Some(Picked { object, point: point.to_world(&posed.frames) })
    }

    fn pose(&self, state: &State) -> PosedScene {
        self.scene.pose(state, self.envelope.stage, &self.envelope.paths, |_| 0.0)
    }
}

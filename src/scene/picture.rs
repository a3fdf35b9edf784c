//! Pictures of a mechanism with no window.

use super::clashes::ClashMarks;
use super::envelope::MotionEnvelope;
use super::follow::Follow;
use super::framing::Framing;
use super::ghosts::{GHOST_INK, Ghost, GhostLayer};
use super::hull::outermost;
use super::marks::Marks;
use super::page::{PIXEL, page, ratio};
use super::paint::{draw_model, label_font};
use super::{PosedScene, Scene};
use crate::analysis::clash::Checker;
use crate::appearance::{Background, Color, Style};
use crate::canvas::{Pixel, Rasterizer, Rect};
use crate::diagnostic::{Checked, Diagnostic, Report};
use crate::drawing::{INK, Sheet};
use crate::geometry::{Point, Vector};
use crate::kinematics::{Mechanism, Playback, Posing, State};
use crate::limits::PICTURE_SIDE;
use crate::model::View;
use crate::render::{Camera, Image, RenderSettings, Renderer, backdrop, chosen_level};
use std::{io, sync::Arc};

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
        } else if view.from.is_some_and(|from| !from.norm().is_normal()) {
            "the side to look from must be a direction"
        } else if view.ground.is_some_and(|ground| !(-1e15..=1e15).contains(&ground)) {
            "the ground must be within 1e15 of the origin"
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

/// What a pixel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picked<'a> {
    /// The object's name, unless the face belongs to none.
    pub object: Option<&'a str>,
    /// In the world.
    pub point: Point,
}

/// What the ghosts' picture depends on: the camera, the settings, and which items stand still.
type GhostInputs = (Camera, RenderSettings, Vec<bool>);

/// A mechanism and a camera. Keep it to draw many poses quickly from the same viewpoint.
pub struct Picture {
    scene: Scene,
    envelope: MotionEnvelope,
    options: PictureOptions,
    /// It frames the model at first, and may be moved between pictures. With its eye on its target, it sees nothing.
    pub camera: Camera,
    /// Whether the camera is to go round the model.
    turntable: bool,
    /// The length on paper of what is 1 long, if it has one.
    scale: Option<f64>,
    ghosts: Vec<PosedScene>,
    /// The ghosts as they were last drawn, and how.
    drawn_ghosts: Option<(GhostInputs, Image)>,
    /// In the root's frame.
    workspace: Vec<Point>,
    /// The last pose that was drawn, which serves again while only the camera moves.
    last_pose: Option<(State, PosedScene)>,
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
        let playback = if playback.played.is_some() { playback } else { Playback::of(&mechanism.model) };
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
        let mut envelope = scene.envelope(state, playback, seconds, &options.view);
        let proxies = scene.proxy_extremes(&mechanism.world_frames(state), options.marks);
        envelope.hold(proxies, options.view.or(mechanism.model.view).ground);
        let camera = frame(&envelope, options, mechanism.model.view, turntable);
        let checker = options.marks.clashes.then(|| Checker::new(mechanism, 0.0)).transpose().map_err(Report::first)?;
        Ok(Self {
            scene,
            envelope,
            options: *options,
            camera,
            turntable,
            scale: None,
            ghosts: Vec::new(),
            drawn_ghosts: None,
            workspace: Vec::new(),
            last_pose: None,
            checker,
            renderer: Renderer::default(),
            image: Image::default(),
        })
    }

    /// Lays other poses faintly beneath whatever is drawn from now on, and frames the picture again to hold them.
    pub fn add_ghosts(&mut self, ghosts: &[Ghost]) -> Checked<()> {
        Ghost::check_count(self.ghosts.len() + ghosts.len())?;
        if ghosts.is_empty() {
            return Ok(());
        }
        let (own, mut hull) = (self.scene.mechanism.model.view, Vec::new());
        for (posed, points) in ghosts.iter().map(|ghost| ghost.posed(&self.scene, self.envelope.stage)) {
            self.ghosts.push(posed);
            hull.extend(points);
        }
        self.envelope.hold(hull, self.options.view.or(own).ground);
        self.frame_again()
    }

    /// Draws dots over the edge of an object's [workspace](Mechanism::workspace) from now on, and frames the picture again
    /// to hold them.
    pub fn show_workspace(&mut self, state: &State, object: &str) -> Checked<()> {
        let mechanism = &self.scene.mechanism;
        let points = mechanism.workspace_of(state, mechanism.model.directory().object(object)?)?;
        self.envelope.hull.extend(outermost(&points).iter().map(|point| state.root() * point));
        self.workspace.extend(points);
        self.frame_again()
    }

    /// Frames the model as a camera that goes along with its base would see it, over `seconds` from `state`.
    pub(crate) fn follow(&mut self, state: &State, playback: &Playback, seconds: f64) -> Checked<Follow> {
        let follow = Follow::new(&self.scene, state, playback, seconds, self.envelope.stage);
        follow.move_envelope(&mut self.envelope, follow.place(&self.scene.mechanism.world_frames(state)));
        self.frame_again().map(|()| follow)
    }

    /// Moves the ground's light and shadows to where a followed base is.
    pub(crate) fn move_stage(&mut self, follow: &Follow, place: Vector) {
        follow.move_envelope(&mut self.envelope, place);
        self.last_pose = None;
    }

    fn frame_again(&mut self) -> Checked<()> {
        self.camera = frame(&self.envelope, &self.options, self.scene.mechanism.model.view, self.turntable);
        (self.drawn_ghosts, self.last_pose) = (None, None);
        self.scale.map_or(Ok(()), |scale| self.set_scale(scale))
    }

    /// Makes the picture orthographic, and as large as the model is at a scale, such as 0.5 for 1:2, with 96 pixels to
    /// an inch. An SVG file then states that scale, and its size in millimetres.
    pub fn set_scale(&mut self, scale: f64) -> Checked<()> {
        let hull = self.envelope.hull.iter().copied();
        (self.camera, self.options.size) = page(&self.camera, hull, self.scene.mechanism.model.unit, scale)?;
        (self.scale, self.drawn_ghosts) = (Some(scale), None);
        Ok(())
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
        let (model, PictureOptions { size, marks, .. }) = (&self.scene.mechanism.model, self.options);
        image.resize(size);
        let kept = self.last_pose.take().filter(|(last, _)| last == state);
        let pose = kept.unwrap_or_else(|| (state.clone(), self.marked(state)));
        let ((_, posed), settings) =
            (&*self.last_pose.insert(pose), render_settings(&self.options, &model.view, state));
        let layer = (!self.ghosts.is_empty()).then(|| GhostLayer::new(&self.ghosts, posed, &settings));
        if let Some(layer) = &layer {
            let look = (self.camera, settings, layer.still.clone());
            if self.drawn_ghosts.as_ref().is_none_or(|(drawn, _)| *drawn != look) {
                self.drawn_ghosts = Some((look, layer.draw(&mut self.renderer, (&self.camera, size))));
            }
        }
        let ghosts = layer.as_ref().zip(self.drawn_ghosts.as_ref().map(|(_, image)| image));
        draw_model(&mut self.renderer, posed, (&self.camera, &settings), ghosts, image);
        Rasterizer::default().draw(&posed.labels(model, (&self.camera, size), settings.style, marks), image);
    }

    /// Writes the mechanism in a state as vectors, in the `lines` style whatever the options say.
    pub fn write_svg(&mut self, state: &State, mut out: impl io::Write) -> io::Result<()> {
        let (model, PictureOptions { size, view, marks, .. }) = (&self.scene.mechanism.model, self.options);
        let options = PictureOptions { view: View { style: Some(Style::Lines), ..view }, ..self.options };
        let (posed, settings) = (self.marked(state), render_settings(&options, &model.view, state));
        let (ghosts, view) = (GhostLayer::new(&self.ghosts, &posed, &settings), (&self.camera, size));
        let (mut labels, font) = (posed.labels(model, view, Style::Lines, marks), label_font(size));
        if let Some(caption) = self.scale.map(|scale| format!("Scale {}", ratio(scale))) {
            let corner =
                Pixel::new(size[0] as f64 - font.width(&caption) - font.line_height, size[1] as f64 - font.line_height);
            let is_dark = backdrop(settings.background).is_some_and(|color| !color.is_light());
            labels.text(&font, corner, &caption, if is_dark { Color::hex(0xffffff) } else { INK });
        }
        let sheet = Sheet {
            drawing: posed.drawing(view, &settings),
            ghosts: (ghosts.drawings(view).collect(), GHOST_INK, ghosts.opacity),
            still: &ghosts.still,
            labels,
            name_of: &|object| {
                object.and_then(|index| model.objects.raw.get(index)).map_or(&model.name, |object| &object.name)
            },
            millimetres: self.scale.map(|_| PIXEL),
        };
        sheet.write_svg(&mut self.renderer, &mut out)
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

    /// The same, with its workspaces, clashes and proxies if those are shown.
    fn marked(&self, state: &State) -> PosedScene {
        let mut posed = self.pose(state);
        posed.show_workspace(&self.workspace);
        if let Some(checker) = &self.checker {
            self.scene.show_clashes(&mut posed, ClashMarks::find(checker, &self.scene.mechanism, state));
        }
        self.scene.show_proxies(&mut posed, self.options.marks);
        posed
    }
}

/// The camera that the options ask for. `own` is the model's view.
fn frame(envelope: &MotionEnvelope, options: &PictureOptions, own: View, turntable: bool) -> Camera {
    Framing { envelope, size: options.size, space: Rect::of_size(options.size), turntable }
        .camera(&options.view.or(own))
}

//! The viewport: the model on show, with its pose, camera and cached picture.

mod camera;
mod clashes;
mod edits;
mod gauges;
mod picture;
mod selection;
mod shot;
mod workspaces;

pub use gauges::{Across, Gauges};
pub use shot::Shot;

use crate::appearance::Keyword;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::Checked;
use crate::geometry::{Point, Vector};
use crate::kinematics::{Playback, Posing, Recording, State};
use crate::model::{Attachment, ObjectId, View};
use crate::render::{Camera, Image, Lens, RenderSettings};
use crate::scene::{self, DEFAULT_FOV, Follow, MotionEnvelope, PictureOptions, PosedScene, Scene};
use crate::viewer::Settings;
use crate::viewer::editor::{PoseEditor, Row};
use camera::ViewCamera;
use clashes::ClashWatch;
use picture::{CachedPicture, PictureInputs};
use selection::Selection;
use std::sync::Arc;
use workspaces::Workspaces;

pub struct Viewport {
    pub scene: Arc<Scene>,
    pub editor: PoseEditor,
    /// Taken from the opening pose, so that the ground depends on the file and not on the pose at the last save.
    pub envelope: MotionEnvelope,
    /// The path of each trace over one cycle from the present pose.
    paths: Vec<Vec<Point>>,
    pub camera: ViewCamera,
    pub selection: Selection,
    pub gauges: Gauges,
    pub clashes: ClashWatch,
    pub workspaces: Workspaces,
    /// The base that the camera goes along with, and where that last was.
    base: Option<(Follow, Vector)>,
    /// What the window was opened with.
    posing: Posing,
    /// The height of the ground, if that was given too.
    ground: Option<f64>,
    /// The pose that the camera last followed.
    followed: Option<State>,
    pub picture: CachedPicture,
}

impl Viewport {
    pub fn new(scene: Arc<Scene>, settings: &Settings, options: &PictureOptions, now: f64) -> Checked<Self> {
        let posing = &settings.posing;
        let own = scene.mechanism.model.view;
        options.check(own)?;
        let editor = PoseEditor::new(scene.mechanism.clone(), posing)?;
        let envelope = envelope(&scene, &editor.state, &editor.playback, options.view.ground);
        let camera =
            ViewCamera::new(options.view.or(own), envelope.clone(), options.size, Rect::of_size(options.size), now);
        let mut viewport = Self {
            workspaces: Workspaces::default(),
            base: None,
            gauges: Gauges::new(&scene.mechanism),
            clashes: ClashWatch::new(&scene.mechanism),
            scene,
            editor,
            paths: envelope.paths.clone(),
            envelope,
            camera,
            selection: Selection::default(),
            posing: posing.clone(),
            ground: options.view.ground,
            followed: None,
            picture: CachedPicture::default(),
        };
        viewport.show_workspaces(settings.workspaces.clone())?;
        if settings.follow {
            viewport.survey(true);
        }
        if settings.follow || !settings.workspaces.is_empty() {
            viewport.camera.frame_afresh(viewport.envelope_with_pose());
        }
        Ok(viewport)
    }

    /// Takes a new version of the model. Returns whether its extent has changed.
    fn replace_scene(&mut self, scene: Arc<Scene>) -> bool {
        let new = &scene.mechanism.model;
        self.selection.renumber(&self.scene.mechanism.model, new);
        self.editor.reload(scene.mechanism.clone());
        self.gauges = Gauges::new(&scene.mechanism);
        self.clashes = ClashWatch::new(&scene.mechanism);
        (self.scene, self.followed) = (scene, None);
        let earlier = self.survey(self.is_following());
        self.workspaces =
            Workspaces::new(&self.editor, std::mem::take(&mut self.workspaces.objects)).unwrap_or_default();
        self.retrace();
        edits::has_new_extent(&earlier, &self.envelope)
    }

    /// Works out the envelope again from the opening pose, around the base if it `follows`. Returns the last one.
    fn survey(&mut self, follows: bool) -> MotionEnvelope {
        let (scene, mechanism) = (&self.scene, &self.scene.mechanism);
        // The file may have lost a joint or a pose that the command line names.
        let opening = mechanism.pose_to_play(&self.posing, true);
        let (state, playback) = opening.unwrap_or_else(|_| (mechanism.start(), Playback::of(&mechanism.model)));
        let mut envelope = envelope(scene, &state, &playback, self.ground);
        self.base = follows.then(|| {
            let (state, playback, seconds) = whole_movement(scene, &state, &playback);
            let follow = Follow::new(scene, &state, &playback, seconds, envelope.stage);
            let place = follow.place(&self.editor.frames());
            follow.move_envelope(&mut envelope, place);
            (follow, place)
        });
        self.picture.invalidate();
        std::mem::replace(&mut self.envelope, envelope)
    }

    pub fn is_following(&self) -> bool {
        self.base.is_some()
    }

    /// Has the camera go along with the model's base, or stay. One that the user has not placed frames the model again.
    pub fn set_following(&mut self, follows: bool) {
        self.survey(follows);
        self.camera.frame_afresh(self.envelope_with_pose());
    }

    /// Replaces the workspaces on show.
    pub fn show_workspaces(&mut self, objects: Vec<String>) -> Checked<()> {
        self.workspaces = Workspaces::new(&self.editor, objects)?;
        self.camera.make_room_for(self.workspaces.outermost(&self.editor).into_iter());
        self.picture.invalidate();
        Ok(())
    }

    /// See [`PoseEditor::take_recording`].
    pub fn take_recording(&mut self, recording: Recording) {
        self.editor.take_recording(&recording);
        if !recording.is_excerpt() {
            self.posing.recording = Some(recording);
        }
    }

    /// Takes the model with params at other values. The camera only backs away, so a slider does not make it pump.
    pub fn show_trial(&mut self, scene: Arc<Scene>) {
        self.editor.trials.accept();
        if self.replace_scene(scene) {
            self.camera.make_room_for(self.envelope.hull.iter().copied());
        }
    }

    /// Takes the model as saved. Whatever was edited in its `[VIEW]` wins over the user's choice in `chosen`.
    pub fn show_save(&mut self, scene: Arc<Scene>, chosen: &mut View) {
        let (old, new) = (&self.scene.mechanism.model, &scene.mechanism.model);
        edits::drop_edited(chosen, &old.view, &new.view);
        let (view, is_reframed) = (chosen.or(new.view), edits::has_new_viewpoint(old, new));
        self.ground = chosen.ground;
        self.editor.trials.follow_save(&new.params);
        let is_reshaped = self.replace_scene(scene);
        self.camera.set_lens(view.fov.unwrap_or(DEFAULT_FOV), view.projection.unwrap_or_default());
        if is_reframed {
            self.open_on(view);
        } else if is_reshaped && self.camera.is_automatic() {
            self.camera.reshape(self.envelope_with_pose());
        }
    }

    /// The motion envelope, extended to hold the present pose.
    fn envelope_with_pose(&self) -> MotionEnvelope {
        let points: Vec<_> = self
            .scene
            .extremes(&self.editor.frames())
            .chain(self.envelope.hull.clone())
            .chain(self.workspaces.outermost(&self.editor))
            .collect();
        MotionEnvelope { hull: scene::outermost(&points), ..self.envelope.clone() }
    }

    pub fn open_on(&mut self, view: View) {
        self.camera.open_on(view, self.envelope_with_pose());
    }

    /// Centres the model in `space`, the part of the window that the controls leave.
    pub fn lay_out(&mut self, size: [usize; 2], space: Rect) {
        if (size, space) != (self.camera.size, self.camera.space) {
            self.camera.resize(size, space);
            self.followed = None;
        }
    }

    pub fn next_projection(&mut self) {
        let Camera { fov, projection, .. } = self.camera.current;
        self.camera.set_lens(fov, projection.next());
        self.followed = None;
    }

    /// Has an automatic camera keep the pose in view. After a jump it eases there. While a joint `is_gliding`, as under
    /// a held key, it hurries so that no part leaves the view.
    pub fn follow_pose(&mut self, is_gliding: bool) {
        if let Some((follow, last)) = &mut self.base {
            let place = follow.place(&self.editor.frames());
            self.camera.go_along(place - std::mem::replace(last, place));
            follow.move_envelope(&mut self.envelope, place);
        }
        if self.camera.is_automatic()
            && !self.followed.as_ref().is_some_and(|followed| followed.stands_as(&self.editor.state))
        {
            let frames = self.editor.frames();
            self.camera.make_room_for(self.scene.extremes(&frames));
            if is_gliding {
                self.camera.catch_up_with(self.scene.extremes(&frames));
            }
            self.followed = Some(self.editor.state.clone());
        }
    }

    /// Frames the model as it is posed now, from the same side.
    pub fn fit(&mut self) {
        let (state, playback) = (&self.editor.state, &self.editor.playback);
        let mut envelope = if self.is_following() {
            self.envelope_with_pose()
        } else {
            envelope(&self.scene, state, playback, self.ground)
        };
        envelope.hull.extend(self.workspaces.outermost(&self.editor));
        self.camera.fit(&envelope);
    }

    /// Traces the model's cycle again, from the pose that it is in now.
    pub fn retrace(&mut self) {
        self.gauges.across = None;
        self.clashes.forget_cycle();
        let paths = self.scene.paths(&self.editor.state, &self.editor.playback);
        if paths != self.paths {
            self.paths = paths;
            self.picture.invalidate();
        }
    }

    /// The part that was last clicked, or else the chosen joint's.
    pub fn chosen_object(&self) -> Option<ObjectId> {
        self.selection.inspected.or(self.editor.chosen.map(|id| self.editor.model().dofs[id].object))
    }

    pub fn lens(&self) -> Lens {
        self.camera.lens()
    }

    pub fn render_settings(&self, options: &PictureOptions) -> RenderSettings {
        let render_settings = scene::render_settings(options, &self.editor.model().view, &self.editor.state);
        // A window has nothing behind it to show through.
        if render_settings.background == crate::Background::Transparent {
            RenderSettings { background: Default::default(), ..render_settings }
        } else {
            render_settings
        }
    }

    /// The point under a pixel, on the object that it belongs to. With a `reach` in pixels, a corner that near wins.
    pub fn pick(&self, pixel: Pixel, reach: f64) -> Option<Attachment> {
        let pick = |posed: &PosedScene| self.scene.pick(posed, &self.lens(), pixel, reach);
        self.picture.posed().map_or_else(|| pick(&self.untinted()), pick)
    }

    /// The point under a pixel: on the model, or else at the target's depth.
    pub fn anchor(&self, pixel: Pixel) -> Point {
        self.pick(pixel, 0.0)
            .map_or_else(|| self.lens().unproject(pixel, &self.camera.current.target), |point| self.to_world(point))
    }

    pub fn to_world(&self, point: Attachment) -> Point {
        point.to_world(&self.editor.frames())
    }

    fn untinted(&self) -> PosedScene {
        picture::pose(&self.scene, &self.editor, self.envelope.stage, &self.paths, None)
    }

    /// See [`CachedPicture::draw`].
    pub fn draw(&mut self, options: &PictureOptions, pace: (f64, bool), image: &mut Image) -> bool {
        let chosen = self.editor.chosen.filter(|&id| self.editor.chosen_row() == Some(Row::Joint(id)));
        let inputs = PictureInputs {
            state: self.editor.state.clone(),
            camera: self.camera.current,
            render_settings: self.render_settings(options),
            size: self.camera.size,
            chosen,
            proxies: [options.marks.collisions, options.marks.inertia],
            clashing: options.marks.clashes.then(|| self.clashes.marks.clashing.clone()),
        };
        let marks = options.marks.clashes.then(|| self.clashes.marks.clone());
        let pose = || {
            let mut posed = picture::pose(&self.scene, &self.editor, self.envelope.stage, &self.paths, chosen);
            posed.show_workspace(&self.workspaces.points);
            marks.iter().for_each(|marks| self.scene.show_clashes(&mut posed, marks.clone()));
            self.scene.show_proxies(&mut posed, options.marks);
            posed
        };
        let drawn = self.picture.draw(inputs, pose, pace, image);
        self.picture.relabel(marks);
        drawn
    }

    /// The options that give the picture in the model's space, with no controls around it.
    pub fn shot(&self, options: &PictureOptions) -> PictureOptions {
        shot::options(&self.camera, options)
    }

    /// That picture enlarged, with nothing tinted and no labels yet. It is wider by a `margin` on the right.
    pub fn still(&mut self, options: &PictureOptions, margin: f64) -> (Image, Shot) {
        let (model, mut posed) = (self.editor.model(), self.untinted());
        posed.show_workspace(&self.workspaces.points);
        if options.marks.clashes {
            self.scene.show_clashes(&mut posed, self.clashes.marks.clone());
        }
        self.scene.show_proxies(&mut posed, options.marks);
        let render_settings = scene::render_settings(options, &model.view, &self.editor.state);
        let (size, shot) = Shot::new(&self.camera, margin, posed);
        let mut image = Image::new(size);
        scene::draw_model(&mut self.picture.renderer, &shot.posed, (&shot.camera, &render_settings), None, &mut image);
        (image, shot)
    }
}

fn envelope(scene: &Scene, state: &State, playback: &Playback, ground: Option<f64>) -> MotionEnvelope {
    let (state, playback, seconds) = whole_movement(scene, state, playback);
    scene.envelope(&state, &playback, seconds, &View { ground, ..View::default() })
}

/// Where to play from, and for how many seconds, to see all of a movement.
fn whole_movement(scene: &Scene, state: &State, playback: &Playback) -> (State, Playback, f64) {
    let (mut state, mut playback) = (state.clone(), playback.clone());
    // A jam is reported when it is played.
    let _ = scene.mechanism.rewind(&mut state, &mut playback);
    let seconds = scene.mechanism.cycle(&playback).unwrap_or(0.0);
    (state, playback, seconds)
}

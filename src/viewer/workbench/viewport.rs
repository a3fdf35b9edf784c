//! The model on show: its pose, the camera before it, and its last picture.

use super::camera::ViewCamera;
use crate::appearance::Keyword;
use crate::canvas::{Pixel, Rect};
use crate::diagnostic::Checked;
use crate::geometry::{Bounds, Frame, Point};
use crate::kinematics::{Playback, Posing, State};
use crate::model::{Attachment, ObjectId, View};
use crate::render::{Camera, DrawList, Image, Lens, Look, Renderer};
use crate::scene::{self, DEFAULT_FOV, PictureOptions, Scene, Survey};
use crate::viewer::editor::PoseEditor;
use std::sync::Arc;

/// How much the chosen and the hovered parts are tinted.
const CHOSEN_TINT: f32 = 0.3;
const HOVER_TINT: f32 = 0.55;

pub struct Viewport {
    pub scene: Arc<Scene>,
    pub editor: PoseEditor,
    /// Of the model in its opening pose, so that the ground depends on the file and not on when it was saved.
    pub survey: Survey,
    /// The path of each trace over one cycle from the present pose.
    paths: Vec<Vec<Point>>,
    pub camera: ViewCamera,
    /// The object that was last clicked.
    pub inspected: Option<ObjectId>,
    /// The ends of a measurement.
    pub measured: Vec<Attachment>,
    /// What the window was opened with.
    posing: Posing,
    /// The joint values that the camera has last made room for.
    followed: Option<Vec<f64>>,
    renderer: Renderer,
    picture: Image,
    pub drawn: Option<Drawn>,
}

/// What the last picture shows. Pointing at the panel does not draw the model again.
pub struct Drawn {
    pub frames: Vec<Frame>,
    pub list: DrawList,
    inputs: (Vec<f64>, Camera, Look, [usize; 2], [Option<ObjectId>; 2]),
}

impl Viewport {
    pub fn new(scene: Arc<Scene>, posing: &Posing, options: &PictureOptions, now: f64) -> Checked<Self> {
        let own = scene.mechanism.model.view;
        options.check(own)?;
        let editor = PoseEditor::new(scene.mechanism.clone(), posing)?;
        let survey = survey(&scene, &editor.state, &editor.playback);
        let camera =
            ViewCamera::new(options.view.or(own), survey.clone(), options.size, Rect::of_size(options.size), now);
        let (renderer, picture) = Default::default();
        Ok(Self {
            scene,
            editor,
            paths: survey.paths.clone(),
            survey,
            camera,
            inspected: None,
            measured: Vec::new(),
            posing: posing.clone(),
            followed: None,
            renderer,
            picture,
            drawn: None,
        })
    }

    /// Takes a new version of the model. Returns whether it takes up other room than the last.
    fn replace_scene(&mut self, scene: Arc<Scene>) -> bool {
        let (old, new) = (&self.scene.mechanism.model, &scene.mechanism.model);
        let same_object = |id: ObjectId| new.directory().object(&old.objects[id].name).ok();
        self.inspected = self.inspected.and_then(same_object);
        let moved = |end: &Attachment| {
            Some(Attachment { object: end.object.map_or(Some(None), |id| same_object(id).map(Some))?, ..*end })
        };
        self.measured = self.measured.iter().filter_map(moved).collect();
        self.editor.reload(scene.mechanism.clone());
        // The file may have lost a joint or a pose that the command line names.
        let opening = scene.mechanism.pose_to_play(&self.posing, true);
        let (state, playback) = opening.unwrap_or_else(|_| (scene.mechanism.start(), Playback::of(new)));
        let earlier = std::mem::replace(&mut self.survey, survey(&scene, &state, &playback));
        (self.scene, self.drawn, self.followed) = (scene, None, None);
        self.retrace();
        let [was, is] = [&earlier, &self.survey].map(|survey| Bounds::of(survey.outline.iter().copied()));
        (was.low - is.low).amax().max((was.high - is.high).amax()) > 1e-5 * was.size()
    }

    /// Takes the model with params at other values. The camera only backs away, so a slider does not make it pump.
    pub fn show_trial(&mut self, scene: Arc<Scene>) {
        self.editor.trials.accept();
        if self.replace_scene(scene) {
            self.camera.make_room_for(self.survey.outline.iter().copied());
        }
    }

    /// Takes the model as saved. Whatever was edited in its `[VIEW]` wins over the user's choice in `chosen`.
    pub fn show_save(&mut self, scene: Arc<Scene>, chosen: &mut View) {
        let (old, new) = (&self.scene.mechanism.model, &scene.mechanism.model);
        let (was, is) = (old.view, new.view);
        let is_reframed = (was.eye, was.target, was.from, old.up) != (is.eye, is.target, is.from, new.up);
        fn yield_if_edited<T: PartialEq>(chosen: &mut Option<T>, was: Option<T>, is: Option<T>) {
            chosen.take_if(|_| was != is);
        }
        yield_if_edited(&mut chosen.eye, was.eye, is.eye);
        yield_if_edited(&mut chosen.target, was.target, is.target);
        yield_if_edited(&mut chosen.fov, was.fov, is.fov);
        yield_if_edited(&mut chosen.projection, was.projection, is.projection);
        yield_if_edited(&mut chosen.style, was.style, is.style);
        yield_if_edited(&mut chosen.background, was.background, is.background);
        yield_if_edited(&mut chosen.shading, was.shading, is.shading);
        self.editor.trials.follow_save(&new.params);
        let is_reshaped = self.replace_scene(scene);
        let view = chosen.or(is);
        self.camera.set_lens(view.fov.unwrap_or(DEFAULT_FOV), view.projection.unwrap_or_default());
        if is_reframed {
            self.open_on(view);
        } else if is_reshaped && self.camera.is_automatic() {
            self.camera.reshape(self.survey_with_pose());
        }
    }

    /// The survey, with room for the present pose too.
    fn survey_with_pose(&self) -> Survey {
        let points: Vec<_> = self.scene.extremes(&self.editor.frames()).chain(self.survey.outline.clone()).collect();
        Survey { outline: scene::outermost(&points), ..self.survey.clone() }
    }

    pub fn open_on(&mut self, view: View) {
        self.camera.open_on(view, self.survey_with_pose());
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

    /// Has an automatic camera make room for the pose. If the pose `is_gliding`, no part leaves the view meanwhile.
    pub fn follow_pose(&mut self, is_gliding: bool) {
        if self.camera.is_automatic() && self.followed.as_ref() != Some(&self.editor.state.values) {
            let frames = self.editor.frames();
            self.camera.make_room_for(self.scene.extremes(&frames));
            if is_gliding {
                self.camera.catch_up_with(self.scene.extremes(&frames));
            }
            self.followed = Some(self.editor.state.values.clone());
        }
    }

    /// The camera, for the user to move.
    pub fn steer(&mut self) -> &mut Camera {
        self.camera.steer()
    }

    /// Frames the model as it is posed now, from the same side.
    pub fn fit(&mut self) {
        self.camera.fit(&survey(&self.scene, &self.editor.state, &self.editor.playback));
    }

    /// Traces the model's cycle again, from the pose that it is in now.
    pub fn retrace(&mut self) {
        let paths = self.scene.paths(&self.editor.state, &self.editor.playback);
        if paths != self.paths {
            (self.paths, self.drawn) = (paths, None);
        }
    }

    pub fn lens(&self) -> Lens {
        self.camera.current.lens(self.camera.size)
    }

    pub fn look(&self, options: &PictureOptions) -> Look {
        let look = scene::look(options, &self.editor.model().view, &self.editor.state);
        // A window has nothing behind it to show through.
        if look.background == crate::Background::Transparent {
            Look { background: Default::default(), ..look }
        } else {
            look
        }
    }

    /// The point under a pixel, on the object that it belongs to. With a `reach` in pixels, a corner that near wins.
    pub fn pick(&self, pixel: Pixel, reach: f64) -> Option<Attachment> {
        let fresh = self.drawn.is_none().then(|| self.describe([None; 2]));
        let (frames, list) = fresh
            .as_ref()
            .map(|(frames, list)| (frames, list))
            .or(self.drawn.as_ref().map(|drawn| (&drawn.frames, &drawn.list)))?;
        self.scene.pick(list, frames, &self.lens(), pixel, reach)
    }

    /// The point under a pixel: on the model, or else as far away as the target.
    pub fn anchor(&self, pixel: Pixel) -> Point {
        self.pick(pixel, 0.0)
            .map_or_else(|| self.lens().unproject(pixel, &self.camera.current.target), |point| self.to_world(point))
    }

    pub fn to_world(&self, point: Attachment) -> Point {
        point.to_world(&self.editor.frames())
    }

    fn describe(&self, [chosen, hovered]: [Option<ObjectId>; 2]) -> (Vec<Frame>, DrawList) {
        let tint = |id: ObjectId| match Some(id) {
            object if object == hovered => HOVER_TINT,
            _ if chosen.is_some() && self.editor.outline.movers[id] == chosen => CHOSEN_TINT,
            _ => 0.0,
        };
        let has_cycle = self.paths.iter().any(|path| path.len() > 1);
        let frames = self.editor.frames();
        let list = self.scene.draw_list(
            &frames,
            self.survey.stage,
            if has_cycle { &self.paths } else { &self.editor.trails },
            tint,
        );
        (frames, list)
    }

    pub fn draw(&mut self, options: &PictureOptions, hovered: Option<ObjectId>, image: &mut Image) {
        let inputs = (
            self.editor.state.values.clone(),
            self.camera.current,
            self.look(options),
            self.camera.size,
            [self.editor.chosen, hovered],
        );
        if self.drawn.as_ref().is_none_or(|drawn| drawn.inputs != inputs) {
            if self.picture.size() != self.camera.size {
                self.picture = Image::new(self.camera.size);
            }
            let (frames, list) = self.describe(inputs.4);
            self.renderer.draw(&list, &self.camera.current, &inputs.2, &mut self.picture);
            self.drawn = Some(Drawn { frames, list, inputs });
        }
        if image.size() != self.camera.size {
            *image = Image::new(self.camera.size);
        }
        image.pixels_mut().copy_from_slice(self.picture.pixels());
    }

    /// The options that give the picture in the model's space, with no controls around it.
    pub fn shot(&self, options: &PictureOptions) -> PictureOptions {
        let Camera { eye, target, projection, .. } = self.camera.current;
        let fov = 2.0 * (self.camera.space.height() / 2.0 / self.lens().screen_distance).atan().to_degrees();
        let view =
            View { eye: Some(eye), target: Some(target), fov: Some(fov), projection: Some(projection), ..options.view };
        PictureOptions {
            size: [self.camera.space.width(), self.camera.space.height()].map(|side| (side as usize).max(1)),
            view,
            ..*options
        }
    }

    /// That picture, with nothing tinted.
    pub fn still(&mut self, options: &PictureOptions) -> Image {
        let (shot, model) = (self.shot(options), self.editor.model());
        let camera = Camera {
            fov: shot.view.fov.unwrap_or(self.camera.current.fov),
            shift: Default::default(),
            ..self.camera.current
        };
        let ((frames, list), look) = (self.describe([None; 2]), scene::look(options, &model.view, &self.editor.state));
        let mut image = Image::new(shot.size);
        self.renderer.draw(&list, &camera, &look, &mut image);
        options.marks.draw_on_picture(
            &mut image,
            &self.editor.mechanism.model,
            &frames,
            (&list, &camera.lens(shot.size), look.style),
        );
        image
    }
}

fn survey(scene: &Scene, state: &State, playback: &Playback) -> Survey {
    scene.survey(state, playback, playback.cycle(&scene.mechanism.model).unwrap_or(0.0), &View::default())
}

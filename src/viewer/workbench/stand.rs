//! The model on show: its pose, the camera before it, and its last picture.

use crate::canvas::{Pixel, Rect};
use crate::diagnostic::Checked;
use crate::geometry::{Frame, Point};
use crate::kinematics::Posing;
use crate::model::{Attachment, ObjectId, View};
use crate::render::{Camera, DrawList, Image, Lens, Look, Renderer};
use crate::scene::{self, Framing, PictureOptions, Scene, Survey};
use crate::viewer::rig::Rig;
use std::sync::Arc;

/// How much the chosen and the hovered parts are tinted.
const CHOSEN_TINT: f32 = 0.3;
const HOVER_TINT: f32 = 0.55;

pub struct Stand {
    pub scene: Arc<Scene>,
    pub rig: Rig,
    pub survey: Survey,
    pub camera: Camera,
    /// The object that was last clicked.
    pub inspected: Option<ObjectId>,
    /// The ends of a measurement.
    pub measured: Vec<Attachment>,
    /// The view that the camera keeps to as the window changes, until the user moves it.
    opening: Option<View>,
    size: [usize; 2],
    space: Rect,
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

impl Stand {
    pub fn new(scene: Arc<Scene>, posing: &Posing, options: &PictureOptions) -> Checked<Self> {
        let own = scene.mechanism.model.view;
        options.check(own)?;
        let rig = Rig::new(scene.mechanism.clone(), posing)?;
        let (survey, opening) = (survey(&scene, &rig), options.view.or(own));
        let (size, space) = (options.size, Rect::of_size(options.size));
        let camera = Framing { survey: &survey, size, space, turntable: false }.camera(&opening);
        let (renderer, picture) = Default::default();
        Ok(Self {
            scene,
            rig,
            survey,
            camera,
            inspected: None,
            measured: Vec::new(),
            opening: Some(opening),
            size,
            space,
            renderer,
            picture,
            drawn: None,
        })
    }

    /// Takes a new version of the model. Whatever was edited in its `[VIEW]` wins over the user's choice in `chosen`.
    pub fn reload(&mut self, scene: Arc<Scene>, chosen: &mut View) {
        let (old, new) = (&self.scene.mechanism.model, &scene.mechanism.model);
        let same_object = |id: ObjectId| new.directory().object(&old.objects[id].name).ok();
        self.inspected = self.inspected.and_then(same_object);
        let moved = |end: &Attachment| {
            Some(Attachment { object: end.object.map_or(Some(None), |id| same_object(id).map(Some))?, ..*end })
        };
        self.measured = self.measured.iter().filter_map(moved).collect();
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
        self.rig.reload(scene.mechanism.clone());
        (self.survey, self.drawn) = (survey(&scene, &self.rig), None);
        self.scene = scene;
        let view = chosen.or(is);
        let Camera { fov, projection, .. } = self.framing().camera(&view);
        self.camera = Camera { fov, projection, ..self.camera };
        self.opening = self.opening.map(|_| view);
        if is_reframed || (self.opening.is_some() && !self.is_well_framed()) {
            self.open_on(view);
        }
    }

    /// Whether the model is in view, and not a speck.
    fn is_well_framed(&self) -> bool {
        let pixels: Option<Vec<_>> = self.survey.outline.iter().map(|point| self.lens().project(point)).collect();
        let is_far_out =
            |pixel: &Pixel| (pixel - self.space.centre()).amax() > self.space.width().min(self.space.height()) / 8.0;
        pixels.is_some_and(|pixels| {
            pixels.iter().all(|&pixel| self.space.contains(pixel)) && pixels.iter().any(is_far_out)
        })
    }

    fn framing(&self) -> Framing<'_> {
        Framing { survey: &self.survey, size: self.size, space: self.space, turntable: false }
    }

    pub fn open_on(&mut self, view: View) {
        (self.camera, self.opening) = (self.framing().camera(&view), Some(view));
    }

    /// Centres the model in `space`, the part of the window that the controls leave.
    pub fn lay_out(&mut self, size: [usize; 2], space: Rect) {
        if (size, space) != (self.size, self.space) {
            (self.size, self.space) = (size, space);
            let framed = self
                .framing()
                .camera(&View { projection: Some(self.camera.projection), ..self.opening.unwrap_or_default() });
            self.camera = if self.opening.is_some() { framed } else { Camera { shift: framed.shift, ..self.camera } };
        }
    }

    /// The camera, for the user to move.
    pub fn steer(&mut self) -> &mut Camera {
        self.opening = None;
        &mut self.camera
    }

    /// Frames the model as it is posed now, from the same side.
    pub fn fit(&mut self) {
        let (posed, mut camera) = (survey(&self.scene, &self.rig), self.camera);
        Framing { survey: &posed, ..self.framing() }.fit(&mut camera, true);
        *self.steer() = camera;
    }

    /// Traces the model's cycle again, from the pose that it is in now.
    pub fn retrace(&mut self) {
        if !self.rig.model().traces.is_empty() {
            (self.survey.paths, self.drawn) = (self.scene.paths(&self.rig.state, &self.rig.playback), None);
        }
    }

    pub fn lens(&self) -> Lens {
        self.camera.lens(self.size)
    }

    pub fn look(&self, options: &PictureOptions) -> Look {
        let look = scene::look(options, &self.rig.model().view, &self.rig.state);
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
            .map_or_else(|| self.lens().unproject(pixel, &self.camera.target), |point| self.to_world(point))
    }

    pub fn to_world(&self, point: Attachment) -> Point {
        point.to_world(&self.rig.frames())
    }

    fn describe(&self, [chosen, hovered]: [Option<ObjectId>; 2]) -> (Vec<Frame>, DrawList) {
        let tint = |id: ObjectId| match Some(id) {
            object if object == hovered => HOVER_TINT,
            _ if chosen.is_some() && self.rig.outline.movers[id] == chosen => CHOSEN_TINT,
            _ => 0.0,
        };
        let has_cycle = self.survey.paths.iter().any(|path| path.len() > 1);
        let frames = self.rig.frames();
        let list = self.scene.draw_list(
            &frames,
            self.survey.stage,
            if has_cycle { &self.survey.paths } else { &self.rig.trails },
            tint,
        );
        (frames, list)
    }

    pub fn draw(&mut self, options: &PictureOptions, hovered: Option<ObjectId>, image: &mut Image) {
        let inputs =
            (self.rig.state.values.clone(), self.camera, self.look(options), self.size, [self.rig.chosen, hovered]);
        if self.drawn.as_ref().is_none_or(|drawn| drawn.inputs != inputs) {
            if self.picture.size() != self.size {
                self.picture = Image::new(self.size);
            }
            let (frames, list) = self.describe(inputs.4);
            self.renderer.draw(&list, &self.camera, &inputs.2, &mut self.picture);
            self.drawn = Some(Drawn { frames, list, inputs });
        }
        if image.size() != self.size {
            *image = Image::new(self.size);
        }
        image.pixels_mut().copy_from_slice(self.picture.pixels());
    }

    /// The options that give the picture in the model's space, with no controls around it.
    pub fn shot(&self, options: &PictureOptions) -> PictureOptions {
        let Camera { eye, target, projection, .. } = self.camera;
        let fov = 2.0 * (self.space.height() / 2.0 / self.lens().screen_distance).atan().to_degrees();
        let view =
            View { eye: Some(eye), target: Some(target), fov: Some(fov), projection: Some(projection), ..options.view };
        PictureOptions {
            size: [self.space.width(), self.space.height()].map(|side| (side as usize).max(1)),
            view,
            ..*options
        }
    }

    /// That picture, with nothing tinted.
    pub fn snapshot(&mut self, options: &PictureOptions) -> Image {
        let (shot, model) = (self.shot(options), self.rig.model());
        let camera = Camera { fov: shot.view.fov.unwrap_or(self.camera.fov), shift: Default::default(), ..self.camera };
        let ((frames, list), look) = (self.describe([None; 2]), scene::look(options, &model.view, &self.rig.state));
        let mut image = Image::new(shot.size);
        self.renderer.draw(&list, &camera, &look, &mut image);
        options.marks.draw_on_picture(
            &mut image,
            &self.rig.mechanism.model,
            &frames,
            (&list, &camera.lens(shot.size), look.style),
        );
        image
    }
}

fn survey(scene: &Scene, rig: &Rig) -> Survey {
    scene.survey(&rig.state, &rig.playback, rig.playback.cycle(rig.model()).unwrap_or(0.0), &View::default())
}

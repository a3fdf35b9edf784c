//! The model's picture. It is kept, so that pointing at the panel does not draw the model again.

use crate::geometry::{Frame, Point};
use crate::model::ObjectId;
use crate::render::{Camera, DrawList, Image, Look, Renderer, Stage};
use crate::scene::Scene;
use crate::viewer::editor::PoseEditor;

/// How much the chosen and the hovered parts are tinted.
const CHOSEN_TINT: f32 = 0.3;
const HOVER_TINT: f32 = 0.55;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Highlight {
    /// The joint whose parts are tinted.
    pub chosen: Option<ObjectId>,
    pub hovered: Option<ObjectId>,
}

/// The model in one pose, ready to be drawn or picked from.
pub struct Posed {
    pub frames: Vec<Frame>,
    pub list: DrawList,
}

impl Posed {
    /// Traces show their `paths` over a cycle or, if nothing moves by itself, where the user has moved them.
    pub fn new(scene: &Scene, editor: &PoseEditor, stage: Stage, paths: &[Vec<Point>], highlight: Highlight) -> Self {
        let tint = |id: ObjectId| match highlight {
            Highlight { hovered, .. } if hovered == Some(id) => HOVER_TINT,
            Highlight { chosen, .. } if chosen.is_some() && editor.outline.movers[id] == chosen => CHOSEN_TINT,
            _ => 0.0,
        };
        let has_cycle = paths.iter().any(|path| path.len() > 1);
        let frames = editor.frames();
        let list = scene.draw_list(&frames, stage, if has_cycle { paths } else { &editor.trails }, tint);
        Self { frames, list }
    }
}

/// All that a picture of one scene depends on.
#[derive(PartialEq)]
pub struct Inputs {
    pub values: Vec<f64>,
    pub camera: Camera,
    pub look: Look,
    pub size: [usize; 2],
    pub highlight: Highlight,
}

#[derive(Default)]
pub struct CachedPicture {
    pub renderer: Renderer,
    image: Image,
    drawn: Option<(Inputs, Posed)>,
}

impl CachedPicture {
    /// What the picture shows, unless it is out of date.
    pub fn posed(&self) -> Option<&Posed> {
        self.drawn.as_ref().map(|(_, posed)| posed)
    }

    pub fn invalidate(&mut self) {
        self.drawn = None;
    }

    /// Copies the picture into `image`, and first draws it if the inputs have changed.
    pub fn draw(&mut self, inputs: Inputs, pose: impl FnOnce() -> Posed, image: &mut Image) {
        for image in [&mut self.image, &mut *image].into_iter().filter(|image| image.size() != inputs.size) {
            *image = Image::new(inputs.size);
        }
        if self.drawn.as_ref().is_none_or(|(drawn, _)| *drawn != inputs) {
            let posed = pose();
            self.renderer.draw(&posed.list, &inputs.camera, &inputs.look, &mut self.image);
            self.drawn = Some((inputs, posed));
        }
        image.pixels_mut().copy_from_slice(self.image.pixels());
    }
}

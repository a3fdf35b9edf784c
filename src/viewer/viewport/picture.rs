//! The model's picture. It is cached, so that pointing at the panel does not draw the model again.

use crate::geometry::Point;
use crate::kinematics::State;
use crate::model::{DofId, ObjectId};
use crate::render::{Camera, Image, RenderSettings, Renderer, Stage};
use crate::scene::{PosedScene, Scene};
use crate::viewer::editor::PoseEditor;

/// How much the chosen and the hovered parts are tinted.
const CHOSEN_TINT: f32 = 0.3;
const HOVER_TINT: f32 = 0.55;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Highlight {
    /// The joint whose parts are tinted.
    pub chosen: Option<DofId>,
    pub hovered: Option<ObjectId>,
}

/// Poses the scene. Traces show their `paths` over a cycle or, if nothing moves by itself, the user's trails.
pub fn pose(
    scene: &Scene,
    editor: &PoseEditor,
    stage: Stage,
    paths: &[Vec<Point>],
    highlight: Highlight,
) -> PosedScene {
    let tint = |id: ObjectId| match highlight {
        Highlight { hovered, .. } if hovered == Some(id) => HOVER_TINT,
        Highlight { chosen: Some(chosen), .. }
            if editor.model().body_of(Some(id)) == Some(editor.model().dofs[chosen].object) =>
        {
            CHOSEN_TINT
        }
        _ => 0.0,
    };
    let has_cycle = paths.iter().any(|path| path.len() > 1);
    scene.pose(&editor.state, stage, if has_cycle { paths } else { &editor.trails }, tint)
}

/// All that a picture of one scene depends on.
#[derive(PartialEq)]
pub struct PictureInputs {
    pub state: State,
    pub camera: Camera,
    pub render_settings: RenderSettings,
    pub size: [usize; 2],
    pub highlight: Highlight,
}

#[derive(Default)]
pub struct CachedPicture {
    pub renderer: Renderer,
    image: Image,
    drawn: Option<(PictureInputs, PosedScene)>,
}

impl CachedPicture {
    /// What the picture shows, unless it is out of date.
    pub fn posed(&self) -> Option<&PosedScene> {
        self.drawn.as_ref().map(|(_, posed)| posed)
    }

    pub fn invalidate(&mut self) {
        self.drawn = None;
    }

    /// Copies the picture into `image`, and first draws it if the inputs have changed.
    pub fn draw(&mut self, inputs: PictureInputs, pose: impl FnOnce() -> PosedScene, image: &mut Image) {
        for image in [&mut self.image, &mut *image].into_iter().filter(|image| image.size() != inputs.size) {
            *image = Image::new(inputs.size);
        }
        if self.drawn.as_ref().is_none_or(|(drawn, _)| *drawn != inputs) {
            let posed = pose();
            self.renderer.draw(&posed.list, &inputs.camera, &inputs.render_settings, &mut self.image);
            self.drawn = Some((inputs, posed));
        }
        image.pixels_mut().copy_from_slice(self.image.pixels());
    }
}

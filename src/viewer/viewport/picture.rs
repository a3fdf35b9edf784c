//! The model's picture. It is cached, so that pointing at the panel does not draw the model again.

use crate::geometry::Point;
use crate::kinematics::State;
use crate::model::{DofId, ObjectId};
use crate::render::{Camera, Image, RenderSettings, Renderer, Stage};
use crate::scene::{ClashMarks, PosedScene, Scene, draw_model};
use crate::viewer::editor::PoseEditor;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// How much the chosen parts are tinted.
const CHOSEN_TINT: f32 = 0.3;

/// Only a picture higher than this is ever drawn coarse.
const FULL_HD: usize = 1080;
/// A picture that changes again within the first of these seconds is moving. It is at rest after the second.
const MOVING: f64 = 0.2;
const AT_REST: f64 = 0.03;

/// Poses the scene. Traces show their `paths` over a cycle or, if nothing moves by itself, the user's trails.
/// The parts of the `chosen` joint are tinted.
pub fn pose(
    scene: &Scene,
    editor: &PoseEditor,
    stage: Stage,
    paths: &[Vec<Point>],
    chosen: Option<DofId>,
) -> PosedScene {
    let body = chosen.map(|id| editor.model().dofs[id].object);
    let tint =
        |id: ObjectId| if body.is_some() && editor.model().body_of(Some(id)) == body { CHOSEN_TINT } else { 0.0 };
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
    pub chosen: Option<DofId>,
    /// Whether collision shapes and inertia boxes are shown.
    pub proxies: [bool; 2],
    /// The objects that are red, while clashes are shown.
    pub clashing: Option<BTreeSet<Option<ObjectId>>>,
}

impl PictureInputs {
    /// Whether at most a tint or a setting differs.
    fn stands_as(&self, other: &Self) -> bool {
        self.state == other.state && self.camera == other.camera && self.size == other.size
    }
}

#[derive(Default)]
pub struct CachedPicture {
    pub renderer: Renderer,
    image: Image,
    drawn: Option<(PictureInputs, PosedScene)>,
    /// The picture at a fraction of its size, while that is the one on show.
    coarse: Image,
    is_coarse: bool,
    /// When the model, the camera or the size last changed, in seconds.
    changed: Option<f64>,
}

impl CachedPicture {
    /// What the picture shows, unless it is out of date.
    pub fn posed(&self) -> Option<&PosedScene> {
        self.drawn.as_ref().map(|(_, posed)| posed)
    }

    /// The gap is drawn over the picture, so a new one needs no new picture.
    pub fn relabel(&mut self, clashes: Option<ClashMarks>) {
        if let Some((_, posed)) = &mut self.drawn {
            posed.clashes = clashes;
        }
    }

    pub fn invalidate(&mut self) {
        self.drawn = None;
    }

    /// When a coarse picture is to be drawn again, sharp.
    pub fn sharpens_at(&self) -> Option<f64> {
        self.changed.filter(|_| self.is_coarse).map(|changed| changed + AT_REST)
    }

    /// Copies the picture into `image`, and first draws it if the inputs have changed. A large one that moves is drawn
    /// coarse if the machine `is_slow`. Returns whether it was drawn in full.
    pub fn draw(
        &mut self,
        inputs: PictureInputs,
        pose: impl FnOnce() -> PosedScene,
        (now, is_slow): (f64, bool),
        image: &mut Image,
    ) -> bool {
        let (size, scale) = (inputs.size, inputs.size[1].div_ceil(FULL_HD));
        let has_changed = self.drawn.as_ref().is_none_or(|(drawn, _)| *drawn != inputs);
        let must_draw = has_changed || self.sharpens_at().is_some_and(|time| time <= now);
        if has_changed {
            let is_still = self.drawn.as_ref().is_some_and(|(drawn, _)| drawn.stands_as(&inputs));
            let is_moving = !is_still && self.changed.replace(now).is_some_and(|changed| now - changed < MOVING);
            (self.drawn, self.is_coarse) = (Some((inputs, pose())), is_slow && is_moving && scale > 1);
        } else if must_draw {
            self.is_coarse = false;
        }
        let (cached, scale) = if self.is_coarse { (&mut self.coarse, scale) } else { (&mut self.image, 1) };
        if let Some((inputs, posed)) = self.drawn.as_ref().filter(|_| must_draw) {
            cached.resize(size.map(|side| side.div_ceil(scale)));
            let camera = Camera { shift: inputs.camera.shift / scale as f64, ..inputs.camera };
            draw_model(&mut self.renderer, posed, (&camera, &inputs.render_settings), None, cached);
        }
        image.resize(size);
        enlarge(cached, scale, image);
        must_draw && !self.is_coarse
    }
}

/// Copies a picture, with each pixel repeated `scale` times across and down.
fn enlarge(from: &Image, scale: usize, to: &mut Image) {
    let width = to.width;
    let rows = to.pixels_mut().par_chunks_mut(width * scale).zip(from.pixels().par_chunks(from.width));
    rows.with_min_len(128).for_each(|(rows, pixels)| {
        let (first, others) = rows.split_at_mut(width);
        match scale {
            1 => first.copy_from_slice(pixels),
            // Pairs have a loop of their own, which the compiler vectorises.
            2 if width.is_multiple_of(2) => {
                first.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(pair, &pixel)| *pair = [pixel; 2])
            }
            _ => first.chunks_mut(scale).zip(pixels).for_each(|(run, &pixel)| run.fill(pixel)),
        }
        others.chunks_exact_mut(width).for_each(|row| row.copy_from_slice(first));
    });
}

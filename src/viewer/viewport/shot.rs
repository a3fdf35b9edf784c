//! The picture in the model's part of the window, with no controls around it, for saving.

use super::camera::ViewCamera;
use crate::canvas::Rect;
use crate::limits::PICTURE_SIDE;
use crate::model::View;
use crate::render::Camera;
use crate::scene::{PictureOptions, PosedScene};

/// A still picture's camera, and what that sees.
pub struct Shot {
    pub camera: Camera,
    pub posed: PosedScene,
    /// The model's part of the picture.
    pub space: Rect,
    /// How many of its pixels lie across one of the window's.
    pub enlargement: f64,
}

impl Shot {
    /// Also gives the picture's size.
    pub(super) fn new(camera: &ViewCamera, margin: f64, posed: PosedScene) -> ([usize; 2], Self) {
        let (space, camera) = cropped(camera);
        let size = [space[0] + margin as usize, space[1]];
        let factor = if size.iter().all(|side| 2 * side <= PICTURE_SIDE.most) { 2 } else { 1 };
        let camera = Camera { shift: [-margin * factor as f64 / 2.0, 0.0].into(), ..camera };
        let space = Rect::of_size(space.map(|side| side * factor));
        (size.map(|side| side * factor), Self { camera, posed, space, enlargement: factor as f64 })
    }
}

/// The size of the model's space, and a camera that sees just what is in it.
fn cropped(camera: &ViewCamera) -> ([usize; 2], Camera) {
    let space = camera.space;
    let fov = 2.0 * (space.height() / 2.0 / camera.lens().screen_distance).atan().to_degrees();
    let size = [space.width(), space.height()].map(|side| (side as usize).max(1));
    (size, Camera { fov, shift: Default::default(), ..camera.current })
}

/// The options that give that picture.
pub fn options(camera: &ViewCamera, options: &PictureOptions) -> PictureOptions {
    let (size, Camera { eye, target, fov, projection, .. }) = cropped(camera);
    let view =
        View { eye: Some(eye), target: Some(target), fov: Some(fov), projection: Some(projection), ..options.view };
    PictureOptions { size, view, ..*options }
}

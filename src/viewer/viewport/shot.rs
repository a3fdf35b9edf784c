//! The picture in the model's part of the window, with no controls around it, for saving.

use super::camera::ViewCamera;
use crate::model::View;
use crate::render::Camera;
use crate::scene::PictureOptions;

/// The size of the model's space, and a camera that sees just what is in it.
pub fn cropped(camera: &ViewCamera) -> ([usize; 2], Camera) {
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

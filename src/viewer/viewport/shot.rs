//! The picture in the model's part of the window, with no controls around it, for saving.

use super::camera::ViewCamera;
use super::picture::Posed;
use crate::model::{Model, View};
use crate::render::{Camera, Image, Look, Renderer};
use crate::scene::{Marks, PictureOptions};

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

pub fn draw(
    renderer: &mut Renderer,
    model: &Model,
    posed: &Posed,
    camera: &ViewCamera,
    look: &Look,
    marks: Marks,
) -> Image {
    let (size, camera) = cropped(camera);
    let mut image = Image::new(size);
    renderer.draw(&posed.list, &camera, look, &mut image);
    marks.draw_on_picture(&mut image, model, &posed.frames, (&posed.list, &camera.lens(size), look.style));
    image
}

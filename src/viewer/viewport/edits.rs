//! What a save has changed, as far as the view is concerned.

use crate::geometry::Bounds;
use crate::model::{Model, View};
use crate::scene::MotionEnvelope;

/// Drops each of the user's choices whose key in `[VIEW]` has been edited, so that the edit shows.
pub fn drop_edited(chosen: &mut View, was: &View, is: &View) {
    chosen.eye.take_if(|_| was.eye != is.eye);
    chosen.from.take_if(|_| (was.from, was.eye) != (is.from, is.eye));
    if (was.ground, was.has_ground) != (is.ground, is.has_ground) {
        (chosen.ground, chosen.has_ground) = (None, None);
    }
    chosen.target.take_if(|_| was.target != is.target);
    chosen.fov.take_if(|_| was.fov != is.fov);
    chosen.projection.take_if(|_| was.projection != is.projection);
    chosen.style.take_if(|_| was.style != is.style);
    chosen.background.take_if(|_| was.background != is.background);
    chosen.shading.take_if(|_| was.shading != is.shading);
}

/// Whether the file now asks to be seen from somewhere else.
pub fn has_new_viewpoint(old: &Model, new: &Model) -> bool {
    let viewpoint = |model: &Model| (model.view.eye, model.view.target, model.view.from, model.up);
    viewpoint(old) != viewpoint(new)
}

/// Whether the box around the model's movement has changed by more than rounding.
pub fn has_new_extent(old: &MotionEnvelope, new: &MotionEnvelope) -> bool {
    let [was, is] = [old, new].map(|envelope| Bounds::of(envelope.hull.iter().copied()));
    (was.low - is.low).amax().max((was.high - is.high).amax()) > 1e-5 * was.size()
}

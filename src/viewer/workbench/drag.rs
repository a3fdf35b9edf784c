//! Moves a joint so that a point of the model follows the pointer.

use crate::canvas::Pixel;
use crate::model::{Attachment, DofId};
use crate::viewer::slider::JointSlider;
use crate::viewer::viewport::Viewport;

/// A ball turns as a whole, and a free or a planar joint slides.
pub fn follow(viewport: &mut Viewport, point: Attachment, handle: DofId, pointer: Pixel) {
    let model = viewport.editor.mechanism.model.clone();
    let joint = &model.joints[model.dofs[handle].joint];
    if joint.dofs().len() == 1 {
        return turn(viewport, point, handle, pointer);
    }
    let drivable: Vec<_> = joint.dofs().filter(|&id| model.dofs[id].is_drivable()).collect();
    let moved = drivable.iter().filter(|&&id| model.dofs[id].quantity == model.dofs[drivable[0]].quantity);
    let moved: Vec<_> = moved.filter_map(|&id| Some(model.driver(id).ok()?.variable)).collect();
    // The point's depth changes as it moves, and so does the place under the pointer.
    for _ in 0..8 {
        let target = viewport.lens().unproject(pointer, &viewport.to_world(point));
        viewport.editor.pull(point, target, |id| moved.contains(&id));
    }
}

/// Moves one joint until the grabbed point is as near to the pointer as it gets. It searches numerically, so it works
/// through couplings and loops too.
fn turn(viewport: &mut Viewport, point: Attachment, joint: DofId, pointer: Pixel) {
    let (lens, editor) = (viewport.lens(), &mut viewport.editor);
    let (mechanism, model) = (&editor.mechanism, editor.model());
    let Ok(line) = model.driver(joint) else { return };
    let miss = |state: &crate::State| {
        lens.project(&point.to_world(&mechanism.world_frames(state)))
            .map_or(f64::INFINITY, |pixel| (pixel - pointer).norm_squared())
    };
    let (mut best, mut step) = (
        (editor.state.clone(), miss(&editor.state)),
        model.dofs[line.variable].quantity.choose(8.0, JointSlider::of(model, line.variable).stroke() / 16.0),
    );
    let mut stopped = None;
    for _ in 0..if model.objects.len() < 2000 { 60 } else { 16 } {
        let mut tried = best.0.clone();
        let value = model.dofs[line.variable].range.clamp(tried.value(line.variable) + step);
        let stop = mechanism.travel(&mut tried, &[(line.variable, value)]).err();
        match miss(&tried) {
            // Ignore tiny gains, or a point on the axis would spin the joint.
            missed if missed < best.1 - 0.01 => (best, stopped) = ((tried, missed), stop),
            _ => step *= -0.6,
        }
    }
    let stopped = stopped.map(|stop| stop.explain(model));
    editor.drive(joint, line.apply(best.0.value(line.variable)));
    editor.stopped = stopped;
}

//! The page for an orthographic drawing that is to print at a stated scale.

use crate::appearance::Projection;
use crate::diagnostic::{Checked, Diagnostic, significant};
use crate::geometry::{Bounds, Point, round_step};
use crate::limits::PICTURE_SIDE;
use crate::model::Unit;
use crate::render::Camera;

/// The millimetres to a pixel, at the 96 to an inch that SVG takes.
pub const PIXEL: f64 = 25.4 / 96.0;
/// In millimetres. The margin holds the caption.
const MARGIN: f64 = 10.0;
const LEAST_WIDTH: f64 = 40.0;
/// What a sheet of A4 or Letter leaves within those margins and the printer's.
const SHEET: [f64; 2] = [240.0, 170.0];

/// A camera that looks from the same side and shows some points at `scale`, and the size of page that then holds them.
pub fn page(
    camera: &Camera,
    points: impl Iterator<Item = Point>,
    unit: Unit,
    scale: f64,
) -> Checked<(Camera, [usize; 2])> {
    if !(scale.is_normal() && scale > 0.0) {
        return Err(Diagnostic::error("a scale must be more than 0"));
    }
    let view = camera.view();
    let bounds = Bounds::of(points.map(|point| view * point));
    let (millimetres, extent) = (unit.metres() * 1000.0, bounds.extent());
    let sides = [extent.x, extent.y].map(|side| side * millimetres * scale);
    let size = [sides[0].max(LEAST_WIDTH), sides[1]].map(|side| ((side + 2.0 * MARGIN) / PIXEL).ceil());
    let longest = sides[0].max(sides[1]);
    let problem = if PICTURE_SIDE.is_passed_by(size[0].max(size[1])) {
        format!("and a page is at most {} mm", (PICTURE_SIDE.most as f64 * PIXEL).floor())
    } else if longest < 1.0 || longest.is_nan() {
        "which is too small to see".into()
    } else {
        let target = view.inverse_transform_point(&bounds.centre());
        let height = size[1] * PIXEL / (millimetres * scale);
        let distance = height / 2.0 / (camera.fov.to_radians() / 2.0).tan();
        let eye = target + (camera.eye - camera.target).normalize() * distance;
        let camera = Camera { eye, target, projection: Projection::Orthographic, shift: Default::default(), ..*camera };
        return Ok((camera, size.map(|side| side as usize)));
    };
    let long = significant(longest, 3, 1e-4);
    let fault = Diagnostic::error(format!("at {} this drawing is {long} mm long, {problem}", ratio(scale)));
    let fits = scale * (SHEET[0] / longest).min(SHEET[1] / sides[0].min(sides[1]));
    let hint = || format!("{} fits A4; the model's `Unit` is{}", ratio(round_step(fits)), unit.suffix());
    Err(if fits.is_normal() { fault.hint(hint()) } else { fault })
}

/// Such as `1:20` or `5:1`.
pub fn ratio(scale: f64) -> String {
    let number = |value| significant(value, 6, 1e-4);
    if scale < 1.0 { format!("1:{}", number(scale.recip())) } else { format!("{}:1", number(scale)) }
}
